"""Shows datasets to people: the `info`, `show` and `report` commands."""

from gridmill.base.extras import require
from gridmill.store.dataset import Dataset
from gridmill.store.output import atomic_file


def write_report(dataset: Dataset, out: str, title: str | None) -> None:
    require("matplotlib", "report")
    from gridmill.reports.page import page_for

    with atomic_file(out, [dataset]) as file:
        file.write(page_for(dataset, title).encode(errors="replace"))
