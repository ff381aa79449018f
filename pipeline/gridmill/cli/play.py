"""`gridmill play`: the games in a terminal. Everything heavy is imported only once one starts."""

import contextlib
import importlib.util
import itertools
import secrets
import sys
from collections.abc import Iterator, Mapping
from typing import Annotated

import typer

from gridmill.base.errors import UsageError
from gridmill.base.wording import flag_of
from gridmill.cli.flags import add_command
from gridmill.families.minesweeper.levels import Minefield
from gridmill.play.rows import rows_of
from gridmill.puzzle.text import Row

Input = Annotated[
    str | None,
    typer.Argument(metavar="INPUT", help="A dataset, a file or one puzzle. By default, fresh puzzles."),
]
First = Annotated[int | None, typer.Option("--id", metavar="N", help="The row of INPUT to start at, from 0.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same fresh puzzles.")]
Level = Annotated[str | None, typer.Option(metavar="NAME", help="beginner, intermediate or expert.")]
Size = Annotated[str | None, typer.Option(metavar="HxW", help="Rows x columns. It needs --mines.")]
Mines = Annotated[int | None, typer.Option(metavar="N", help="How many mines, if not the level's.")]
Grade = Annotated[
    str | None, typer.Option("--level", "--difficulty", metavar="NAME", help="easy, medium, hard or expert.")
]
Box = Annotated[str | None, typer.Option(metavar="HxW", help="The box's height x width. Default: 3x3.")]


def minesweeper(
    source: Input = None,
    first: First = None,
    level: Level = None,
    size: Size = None,
    mines: Mines = None,
    seed: Seed = None,
) -> None:
    """Reveal and flag cells, with an AI move and the exact odds to help."""
    _require_textual()
    from gridmill.play.minesweeper_app import MinesweeperApp
    from gridmill.play.minesweeper_game import MinesweeperGame

    fresh, seeds = {"level": level, "size": size, "seed": seed}, _seeds(seed)
    with _rows("minesweeper", source, first, fresh, {"mines": mines}) as rows:
        if rows is None:
            field = Minefield.pick(fresh | {"mines": mines})
            app = MinesweeperApp(lambda: MinesweeperGame(*field.size, field.mines, seed=next(seeds)))
        else:
            app = MinesweeperApp(lambda: MinesweeperGame.from_row(next(rows)))
        _require_terminal()
        app.run()
    raise typer.Exit(app.return_code or 0)


def sudoku(
    source: Input = None, first: First = None, level: Grade = None, box: Box = None, seed: Seed = None
) -> None:
    """Fill a grid, with clashes shown, undo and hints; or type one in and have it solved."""
    _require_textual()
    from gridmill.play.sudoku_app import SudokuApp
    from gridmill.play.sudoku_game import SudokuGame

    seeds = _seeds(seed)
    with _rows("sudoku", source, first, {"level": level, "seed": seed}, {"box": box}) as rows:

        def new_game(level: str, box: str | tuple[int, int]) -> SudokuGame:
            if rows is None:
                return SudokuGame(level, box, seed=next(seeds))
            if "puzzle" not in (row := next(rows)):
                raise UsageError(f"{source} has no column named puzzle")
            return SudokuGame.from_puzzle(row["puzzle"])

        app = SudokuApp(new_game(level or "easy", box or "3x3"), new_game, has_choices=rows is None)
        _require_terminal()
        app.run()
    raise typer.Exit(app.return_code or 0)


def add_to(app: typer.Typer) -> None:
    app.add_typer(group := typer.Typer(help="Play Minesweeper or Sudoku in a terminal."), name="play")
    add_command(group, "minesweeper", minesweeper, ["play minesweeper --level expert"])
    add_command(group, "sudoku", sudoku, ["play sudoku --level hard --box 2x3"])


def _rows(
    family: str,
    source: str | None,
    first: int | None,
    fresh: Mapping[str, object],
    flags: Mapping[str, object],
) -> contextlib.AbstractContextManager[Iterator[Row] | None]:
    """The rows of INPUT, or None. `fresh` has the options for new puzzles only, and `flags` the others."""
    if source is None:
        if first is not None:
            raise UsageError("--id picks a row of an input, and there is none")
        return contextlib.nullcontext()
    if unused := [name for name, value in fresh.items() if value is not None]:
        raise UsageError(f"{flag_of(unused[0])} is for when there is no input; drop one of them")
    return rows_of(family, source, first or 0, flags)


def _seeds(seed: int | None) -> Iterator[int]:
    return itertools.count(secrets.randbits(62) if seed is None else seed)


def _require_textual() -> None:
    if importlib.util.find_spec("textual") is None:
        raise UsageError("playing needs Textual; install it with: pip install textual")


def _require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError("playing needs a terminal; run it without a pipe or a redirection")
