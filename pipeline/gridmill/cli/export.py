"""`report` and `export`."""

import json
import sys
import time
from typing import Annotated

import typer

from gridmill.base.quantities import duration, plural
from gridmill.cli.flags import AsJson, Directory, add_command, parameters_for
from gridmill.exports.formats import write_export
from gridmill.exports.options import ExportOptions
from gridmill.families import as_dataset
from gridmill.reports import write_report
from gridmill.store.output import STANDARD_OUTPUT


def report(
    directory: Directory,
    out: Annotated[
        str, typer.Option("-o", "--out", metavar="FILE", help="The page to write.")
    ] = "report.html",
    title: Annotated[str | None, typer.Option("--title", metavar="TEXT", help="The page's heading.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write one page of charts and sample boards, which needs no network."""
    began, dataset = time.monotonic(), as_dataset(directory)
    write_report(dataset, out, title)
    _conclude("wrote a report of", len(dataset), out, began, as_json)


def export(directory: Directory, as_json: AsJson = False, **flags: object) -> None:
    """Write a dataset in another format: for a spreadsheet, a trainer, an app or a printer."""
    began, options = time.monotonic(), ExportOptions.pick(flags)
    _conclude("wrote", write_export(as_dataset(directory), options), options.out, began, as_json)


def add_to(app: typer.Typer) -> None:
    add_command(app, "report", report, ["report puzzles -o report.html"])
    examples = [
        "export puzzles --format csv -o puzzles.csv",
        "export puzzles --format hrm --augment 10 -o arrays",
        "export puzzles --format pdf --limit 60 --per-page 4 --title 'Rainy days' -o book.pdf",
    ]
    add_command(app, "export", export, examples, parameters_for({"Export": ExportOptions}))


def _conclude(did: str, rows: int, out: str, began: float, as_json: bool) -> None:
    seconds = time.monotonic() - began
    facts = json.dumps({"rows": rows, "seconds": round(seconds, 3), "out": out})
    line = f"{did} {plural(rows, 'row')} to {out} in {duration(seconds)}"
    print(
        facts if as_json else line, file=sys.stderr if out in (STANDARD_OUTPUT, "/dev/stdout") else sys.stdout
    )
