"""The commands that look at a dataset: `info`, `show` and `verify`."""

import json
from typing import Annotated

import typer

from gridmill.base.options import RunOptions
from gridmill.cli.flags import AsJson, Directory, add_command, parameters_for
from gridmill.families import as_dataset
from gridmill.jobs.verify.run import VERIFY_OPTIONS, VerifyOptions, verify_dataset
from gridmill.reports.info import describe, facts_of
from gridmill.reports.show import draw_rows
from gridmill.reports.unfinished import describe_standing, standing_at


def info(directory: Directory, as_json: AsJson = False) -> None:
    """Say what a dataset holds and how it was made, or how far an unfinished run has got."""
    if standing := standing_at(directory):
        print(json.dumps(standing) if as_json else describe_standing(standing))
    else:
        dataset = as_dataset(directory)
        print(json.dumps(facts_of(dataset)) if as_json else describe(dataset, directory))


def show(
    directory: Directory,
    position: Annotated[
        int | None,
        typer.Option(
            "--id", metavar="N", help="The id of the row to draw, or else its position. By default, any."
        ),
    ] = None,
    count: Annotated[int, typer.Option("-n", metavar="N", help="How many rows to draw.")] = 1,
) -> None:
    """Draw a dataset's boards."""
    print(draw_rows(as_dataset(directory), position, count))


def verify(directory: Directory, as_json: AsJson = False, **flags: object) -> None:
    """Check a dataset's files against its manifest, and prove what its rows claim."""
    verification = verify_dataset(directory, flags)
    print(json.dumps(verification.facts()) if as_json else verification.message)
    raise typer.Exit(0 if verification else 1)


def add_to(app: typer.Typer) -> None:
    add_command(app, "info", info, ["info puzzles"])
    add_command(app, "show", show, ["show puzzles --id 7"])
    flags = parameters_for({"Proof": VerifyOptions, "Running": RunOptions})
    flags = [flag for flag in flags if flag.name in VERIFY_OPTIONS]
    add_command(app, "verify", verify, ["verify puzzles", "verify puzzles --sample 1000"], flags)
