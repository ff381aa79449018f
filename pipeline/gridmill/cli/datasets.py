"""The commands that read a dataset: `info`, `show`, `verify`, `report` and `export`."""

import json
import sys
import time
from typing import Annotated

import typer

from gridmill.base.options import RunOptions
from gridmill.base.quantities import duration, plural
from gridmill.base.wording import inert
from gridmill.cli.flags import AsJson, Directory, add_command, parameters_for
from gridmill.exports.formats import write_export
from gridmill.exports.options import PANELS, ExportOptions
from gridmill.families import as_dataset
from gridmill.jobs.verify.run import VERIFY_OPTIONS, VerifyOptions, verify_dataset
from gridmill.reports import write_report
from gridmill.reports.info import describe
from gridmill.reports.show import draw_rows
from gridmill.reports.unfinished import describe_standing, facts_at, standing_at
from gridmill.store.mix import members_of
from gridmill.store.output import STANDARD_OUTPUT

Id = Annotated[
    int | None, typer.Option("--id", metavar="N", help="The id, or else the position, of the first row.")
]
Directories = Annotated[
    list[str], typer.Argument(metavar="DIR...", help="Datasets, or a mix of them.", show_default=False)
]
Count = Annotated[int, typer.Option("-n", metavar="N", help="How many rows to draw.")]
Page = Annotated[
    str, typer.Option("-o", "--out", metavar="FILE", help="The page to write. It may be on s3://.")
]
Title = Annotated[str | None, typer.Option("--title", metavar="TEXT", help="The page's heading.")]


def info(directory: Directory, as_json: AsJson = False) -> None:
    """Say what a dataset holds and how it was made, or how far an unfinished run has got."""
    if (members := members_of(directory)) == [directory]:
        print(json.dumps(facts_at(directory)) if as_json else _described(directory))
    elif as_json:
        print(json.dumps({"datasets": {member: facts_at(member) for member in members}}))
    else:
        print("\n\n".join(f"{inert(member)}\n{_described(member)}" for member in members))


def _described(directory: str) -> str:
    standing = standing_at(directory)
    return describe_standing(standing) if standing else describe(as_dataset(directory), directory)


def show(directory: Directory, position: Id = None, count: Count = 1) -> None:
    """Draw a dataset's boards: random ones, or those from --id on."""
    print(draw_rows(as_dataset(directory), position, count))


def verify(directory: Directory, as_json: AsJson = False, **flags: object) -> None:
    """Check a dataset's files against its manifest, and prove what its rows claim."""
    found = {member: verify_dataset(member, flags) for member in members_of(directory)}
    if directory in found:
        print(json.dumps(found[directory].facts()) if as_json else found[directory].message)
    elif as_json:
        print(json.dumps({"datasets": {member: one.facts() for member, one in found.items()}}))
    else:
        print("\n".join(f"{inert(member)}: {one.message}" for member, one in found.items()))
    raise typer.Exit(0 if all(found.values()) else 1)


def report(
    directory: Directory, out: Page = "report.html", title: Title = None, as_json: AsJson = False
) -> None:
    """Write one page of charts and sample boards, which needs no network."""
    began, dataset = time.monotonic(), as_dataset(directory)
    write_report(dataset, out, title)
    _print_written("wrote a report of", len(dataset), out, began, as_json)


def export(directories: Directories, as_json: AsJson = False, **flags: object) -> None:
    """Write datasets in another format: for a spreadsheet, a trainer, an app or a printer."""
    began, options = time.monotonic(), ExportOptions.pick(flags)
    _print_written("wrote", write_export(directories, options), options.out, began, as_json)


def _print_written(did: str, rows: int, out: str, began: float, as_json: bool) -> None:
    seconds = time.monotonic() - began
    facts = json.dumps({"rows": rows, "seconds": round(seconds, 3), "out": out})
    line = f"{did} {plural(rows, 'row')} to {inert(out)} in {duration(seconds)}"
    stream = sys.stderr if out in (STANDARD_OUTPUT, "/dev/stdout") else sys.stdout
    print(facts if as_json else line, file=stream)


def add_to(app: typer.Typer) -> None:
    add_command(app, "info", info, ["info puzzles"])
    add_command(app, "show", show, ["show puzzles --id 7"])
    flags = parameters_for({"Checking": VerifyOptions, "Running": RunOptions})
    flags = [flag for flag in flags if flag.name in VERIFY_OPTIONS]
    add_command(app, "verify", verify, ["verify puzzles", "verify puzzles --sample 1000"], flags)
    add_command(app, "report", report, ["report puzzles -o report.html"])
    examples = [
        "export puzzles --format csv -o puzzles.csv",
        "export puzzles --format sft --shuffle 1 -o train.jsonl",
        "export puzzles --unfinished -o so-far.csv",
        "export puzzles --format hrm --augment 10 -o arrays",
        "export puzzles --format pdf --limit 60 --per-page 4 --title 'Rainy days' -o book.pdf",
        "export puzzles --paper 6x9in --title 'Rainy days' --author 'The Puzzle Desk' -o paperback.pdf",
        "export puzzles --format svg --limit 5 -o pictures",
    ]
    add_command(app, "export", export, examples, parameters_for(PANELS))
