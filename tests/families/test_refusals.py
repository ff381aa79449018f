"""A hopeless request is refused after a bounded number of ticks, with advice that works."""

import math
import re

import pytest

import gridmill
from gridmill.base.options import LARGEST
from gridmill.families.crossword import generator as crossword
from gridmill.families.crossword.odds import log_expected_fills
from gridmill.families.crossword.word_list import WordList
from gridmill.families.minesweeper import generator as minesweeper
from gridmill.jobs.generate import rounds
from gridmill_kernels.core.arena import Arena

PATIENCE = 10**8


@pytest.fixture(autouse=True)
def short_patience(monkeypatch):
    monkeypatch.setattr(rounds, "PATIENCE_TICKS", PATIENCE)
    for family in (crossword, minesweeper):
        monkeypatch.setattr(family, "HOPELESS_TICKS", PATIENCE)


def open_grid(side):
    return "/".join(["." * side] * side)


def attempt(generator, first=0, count=1):
    return generator.attempt(1, first, count, Arena(256 << 20), LARGEST)


def boards(**options):
    return minesweeper.MinesweeperGenerator.pick(options)


def fills(**options):
    return crossword.CrosswordGenerator.pick(options)


@pytest.mark.parametrize("mines", [22_000, 30_000, 60_000, 65_020])
def test_a_try_at_a_hopeless_density_ends_with_the_patience(mines):
    tried = attempt(boards(size="255x255", mines=mines))
    assert not tried.accepted.any()
    assert tried.ticks < 1.5 * PATIENCE


def test_each_try_has_its_own_ticks():
    generator = boards(size="100x100", mines=4_600)
    singly = [attempt(generator, first).ticks for first in range(3)]
    assert attempt(generator, count=3).ticks == sum(singly) >= 3 * PATIENCE


def test_a_try_at_a_possible_density_may_outlast_the_patience():
    tried = attempt(boards(size="100x100", mines=3_000))
    assert tried.accepted.all()
    assert tried.ticks > 2 * PATIENCE


def test_a_static_puzzle_with_few_numbers_costs_ticks_for_all_its_cells():
    assert attempt(boards(size="255x255", mines=65_000, kind="static")).ticks > 20 * 255 * 255


@pytest.mark.parametrize("size", ["16x30", "9x255", "100x100"])
def test_the_advised_number_of_mines_works(size, monkeypatch):
    mines = math.prod(map(int, size.split("x"))) * 7 // 10
    with pytest.raises(gridmill.JobError, match="too dense") as refusal:
        gridmill.generate("minesweeper", n=1, size=size, mines=mines)
    advised = int(re.search(r"lower `mines` to (\d+)", str(refusal.value))[1])
    monkeypatch.undo()
    assert len(gridmill.generate("minesweeper", n=3, size=size, mines=advised)) == 3


def test_no_number_of_mines_is_promised_for_a_grade():
    assert (
        boards(size="255x255", mines=30_000, difficulty="easy")
        .advice(1)
        .endswith("lower --mines, or drop --difficulty")
    )


def test_a_narrow_board_is_advised_to_widen():
    with pytest.raises(gridmill.JobError, match="lower `mines`, or widen `size`"):
        gridmill.generate("minesweeper", n=1, size="2x255", mines=127)


@pytest.mark.parametrize("difficulty", ["expert", "easy=0.5,expert=0.5"])
def test_a_large_static_puzzle_is_never_expert(difficulty):
    with pytest.raises(gridmill.JobError, match="more than 1,024 cells is never expert"):
        gridmill.generate("minesweeper", n=2, kind="static", size="33x32", mines=200, difficulty=difficulty)


@pytest.mark.parametrize(
    ("board", "expected"), [("../..", 16), ("A./..", 8), ("AB/BA", 1), ("..#/#..", 16), ("C./..", 0)]
)
def test_the_estimate_is_exact_when_letters_are_independent(board, expected):
    words = WordList(dict.fromkeys(["AA", "AB", "BA", "BB"], 50))
    assert 10 ** log_expected_fills(board, words) == pytest.approx(expected)


@pytest.mark.parametrize("side", [8, 10])
def test_a_try_at_a_hopeless_grid_ends_with_the_patience(side):
    tried = attempt(fills(pattern=open_grid(side)))
    assert not tried.accepted.any()
    assert tried.ticks < 1.5 * PATIENCE


def test_a_hopeless_grid_blames_the_word_list():
    with pytest.raises(gridmill.JobError, match=r"word list is probably too small .* add black squares"):
        gridmill.generate("crossword", n=1, pattern=open_grid(8))


def test_max_nodes_lifts_the_limit_on_a_hopeless_grid():
    assert attempt(fills(pattern=open_grid(8), max_nodes=3_000)).ticks > 2 * PATIENCE


@pytest.mark.parametrize(
    "options",
    [
        {"pattern": open_grid(6)},
        {"pattern": "s" + open_grid(6)[1:].replace(".", "_")},
        {"pattern": open_grid(7), "allow_repeats": True},
        {"pattern": [open_grid(6), open_grid(8)]},
    ],
    ids=["open", "as typed", "word square", "beside a hopeless one"],
)
def test_a_grid_that_may_have_a_fill_gets_all_its_nodes(options, monkeypatch):
    monkeypatch.setattr(crossword, "HOPELESS_TICKS", 1)
    assert attempt(fills(**options)).accepted.all()
