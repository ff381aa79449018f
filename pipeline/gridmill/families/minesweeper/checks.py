"""Checks Minesweeper's rules and its own columns, for `verify` and `score`."""

import numpy as np
import pyarrow as pa

from gridmill.base import columns
from gridmill.base.columns import Mask
from gridmill.families.minesweeper.boards import CLUES, MINE
from gridmill.families.minesweeper.levels import Cell, Minefield
from gridmill.families.minesweeper.replay import labels_of, opened_by
from gridmill.puzzle.checking import OPEN, Grids, Violations, around, codes_in, differs, lengths_of
from gridmill.puzzle.text import Row
from gridmill_kernels.core.arena import Arena


def broken_rules(grids: Grids) -> dict[str, Mask]:
    mines, numbers = grids.solutions == ord(MINE), grids.puzzles - ord("0")
    is_clue, is_open = numbers < len(CLUES), grids.puzzles == OPEN
    has_total = lengths_of(grids.suffixes) > 0
    totals = np.zeros(len(mines), np.int64)
    totals[has_total] = columns.to_int64(
        grids.suffixes.filter(columns.from_numpy(has_total)).cast(pa.int64())
    )
    wrong = {
        "has a foreign symbol": is_open & ~mines & (grids.solutions != OPEN),
        "does not give a clue its mines": is_clue & (around(mines) != numbers),
    }
    if not has_total.all():
        strays = is_open & mines & (around(is_clue) == 0)
        wrong["has a mine that no clue or total speaks of"] = strays & ~has_total[:, None, None]
    return {reason: cells.any(axis=(1, 2)) for reason, cells in wrong.items()} | {
        "has the wrong number of mines": has_total & (mines.sum(axis=(1, 2)) != totals)
    }


def check_labels(rows: pa.RecordBatch, arena: Arena) -> Violations:
    settled = np.arange(len(rows))
    if "status" in rows.schema.names:
        settled = np.flatnonzero(codes_in(rows["status"], ["gave_up"]) < 0)
    if len(settled):
        rows = rows.take(columns.from_numpy(settled))
        for name, labels in labels_of(rows["puzzle"], arena).items():
            yield f"has the wrong `{name}`", settled[differs(rows[name], labels)]


def opens_otherwise(grids: Grids, first_clicks: list[list[int] | None], asked: Cell | None) -> Mask:
    """Which puzzles differ from what their first click opens."""
    mines = grids.solutions == ord(MINE)
    clicks = np.zeros_like(mines)
    cells = {asked} if asked else set(np.ndindex(mines.shape[1:]))
    for board, click in enumerate(first_clicks):
        if click and tuple(click) in cells:
            clicks[board, click[0], click[1]] = True
    is_zero = (clicks & (grids.puzzles == ord("0"))).any(axis=(1, 2))
    return np.asarray(~is_zero | (opened_by(clicks, mines) != (grids.puzzles != OPEN)).any(axis=(1, 2)))


def fault_in_game(row: Row, field: Minefield, agent: str) -> str | None:
    """The first fault in a row of `simulate`."""
    height, width = field.size
    layout = row["solution"] or ""
    if [len(line) for line in layout.split("/")] != [width] * height or layout.count(MINE) != field.mines:
        return "has another size or mine total than its recipe"
    if None in row.values() or row["agent"] != agent or not 0 <= row["guesses"] < row["moves"]:
        return "has an `agent`, `moves` or `guesses` that cannot be"
    if not row["won"] and not row["guesses"]:
        return "is lost without a guess"
    if "trace" not in row:
        return None
    mines = np.array([[[cell == MINE for cell in line] for line in layout.split("/")]])
    moves, clicks = row["trace"], np.zeros_like(mines)
    if len(moves) != row["moves"] or sum(move["guess"] for move in moves) != row["guesses"]:
        return "has other `moves` or `guesses` than its trace"
    if not all(0 <= move["row"] < height and 0 <= move["column"] < width for move in moves):
        return "has a click outside the board"
    cells = (0, [move["row"] for move in moves], [move["column"] for move in moves])
    clicks[cells] = True
    is_cleared = bool((opened_by(clicks & ~mines, mines) | mines).all())
    hits = mines[cells].tolist()
    if (
        any(hits[:-1])
        or hits[-1] == row["won"]
        or is_cleared != row["won"]
        or (hits[-1] and not moves[-1]["guess"])
    ):
        return "has a trace that does not end as `won` says"
    return None
