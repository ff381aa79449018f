"""Finished datasets, for people: `info`, `show` and `report`."""

from gridmill.base.extras import require
from gridmill.store.dataset import Dataset
from gridmill.store.output import whole_file


def write_report(dataset: Dataset, out: str, title: str | None) -> None:
    require("matplotlib", "report")
    from gridmill.reports.page import page_for

    with whole_file(out, dataset) as file:
        file.write(page_for(dataset, title).encode(errors="replace"))
