"""`--up-to-symmetry` in every family, against classes that are found by trying every symmetry."""

import importlib
import random
from collections import Counter

import pytest

import gridmill
from tests.kits.crossword import MINI
from tests.reference import sudoku
from tests.reference.classes import classes_of
from tests.support import cells_in, rewrite


def empty(height, width=None):
    return "/".join(["." * (width or height)] * height)


def sparse_sudokus():
    rng = random.Random(0)
    sizes = [(2, 2, 0), (2, 2, 1), *[(2, 2, 2), (2, 2, 3)] * 4, (2, 3, 7), (3, 2, 7)]
    return [sudoku.random_board(rng, *size) for size in sizes]


BOARDS = {
    "sudoku": [
        *sparse_sudokus(),
        "123456456123" + "." * 24,
        "12....34....56....21....43....65....:3x2",
        "11..............",
        "." * 16 + ":diagonal",
        "1..............2:antiknight",
        "1..............2:diagonal",
        "." * 16 + ":sum5=r1c1r4c4",
        "." * 16 + ":renban=r1c1r1c2r2c1:cage=r3c3r4c4",
        "." * 16 + ":arrow=r1c1r1c2r2c1",
        "." * 16 + ":regions=AAABCABBCCDBCDDD",
        "123456" + "." * 24 + "654321:palindrome=r3c1r4c6",
    ],
    "minesweeper": [
        *(f"{empty(*size)}:{mines}" for size, mines in [((4,), 4), ((3, 5), 3), ((1, 6), 2), ((2,), 4)]),
        "...../...../..2../...../.....",
        "...../.1.1./...../.2.2./.....:4",
        "M.../..../..../...M:4",
        "1../.../...:2",
    ],
    "tenner": [
        "0246....../9753......:9,9,9,9,9,9,9,9,9,9",
        "02......79/97......20:9,9,9,9,9,9,9,9,9,9",
        "........../..........:3,15,6,12,9,9,12,6,15,3",
        "........../..........:5,13,5,13,9,9,13,5,13,5",
        "........../..........:1,17,1,17,5,13,9,9,5,13",
    ],
    "crossword": [MINI, "../..", "..."],
    "kenken": [empty(4), f"{empty(4)}:sum5=r1c1r1c2:sum5=r4c3r4c4"],
    "futoshiki": [empty(4), f"{empty(4)}:less=r1c2r1c3", "1..4/..../..../....", ".../.2./..."],
    "skyscrapers": [f"{empty(4)}:top=2..2", f"{empty(4)}:top=2...:left=2..."],
    "kakuro": [
        "###/#../#..:cage7=r2c2r2c3:cage7=r2c2r3c2:cage9=r2c3r3c3:cage9=r3c2r3c3",
        "###/#../#..:cage7=r2c2r2c3:cage7=r3c2r3c3:cage=r2c2r3c2:cage=r2c3r3c3",
        "..#/..#/###:cage=r1c1r1c2:cage=r1c1r2c1:cage5=r1c2r2c2:cage5=r2c1r2c2",
        "../..:cage7=r1c1r1c2:cage7=r2c1r2c2:cage7=r1c1r2c1:cage7=r1c2r2c2",
    ],
    "binairo": [empty(4), empty(4, 6), f"{empty(4)}:distinct", "0..1/..../..../...."],
    "nonogram": [f"{empty(4)}:rows=1/1/1/1:columns=1/1/1/1", f"{empty(2, 4)}:rows=2/2:columns=1/1/1/1"],
    "starbattle": [f"{empty(5)}:regions=AAAAA/BBBBB/CCCCC/DDDDD/EEEEE"],
    "lightup": [empty(4), "..../.#../..#./....", "...../..2../....."],
    "slitherlink": [empty(3), empty(3, 4), ".../.2./..."],
    "hitori": ["123/231/312", "1123/4567/89AB/CDEE", "121/343/121"],
}


@pytest.fixture(scope="module", params=BOARDS)
def case(request):
    """The family, its boards and options, and the true classes of each board."""
    family = request.param
    options = importlib.import_module(f"tests.kits.{family}").KIT.options if family == "crossword" else {}
    listed = [[] for _ in BOARDS[family]]
    for row in gridmill.enumerate(family, BOARDS[family], **options):
        listed[row["puzzle_id"]].append(row["solution"])
    truth = [classes_of(family, *pair) for pair in zip(BOARDS[family], listed, strict=True)]
    assert any(max(classes.values(), default=0) > 1 for classes in truth)
    return family, {"input": BOARDS[family], "up_to_symmetry": True, **options}, truth


def test_enumerate_gives_the_least_of_each_class_and_its_size(case, tmp_path, tiny_units):
    family, options, truth = case
    rows = gridmill.enumerate(family, **options, out=tmp_path)
    due = [(index, *pair) for index, classes in enumerate(truth) for pair in classes.items()]
    assert sorted(tuple(row.values()) for row in rows) == due
    verification = gridmill.verify(tmp_path)
    assert (verification.faults, verification.unproved) == ([], 0)
    tiny_units()
    assert gridmill.enumerate(family, **options).to_arrow() == rows.to_arrow()


def test_count_gives_the_classes_and_the_status_of_the_puzzle(case):
    family, options, truth = case
    rows = gridmill.count(family, **options)
    statuses = [("unsolvable", "unique", "multiple")[min(sum(classes.values()), 2)] for classes in truth]
    assert [int(count) for count in rows["count"]] == list(map(len, truth))
    assert rows["status"] == statuses
    assert gridmill.verify(rows)


def test_tally_counts_each_class_once_and_adds_up_the_orbits(case):
    family, options, truth = case
    rows = gridmill.tally(family, **options)
    due = []
    for index, classes in enumerate(truth):
        orbits = cells_in(Counter(classes).elements())
        due += [
            (index, *key, str(n), n / len(classes), str(orbits[key]))
            for key, n in sorted(cells_in(classes).items())
        ]
    assert [tuple(row.values()) for row in rows] == due
    assert gridmill.verify(rows)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda rows: rows.pop(), "whose orbits add up to"),
        (lambda rows: rows[0].update(orbit=7), "has the wrong `orbit`"),
        (lambda rows: rows[0].update(solution="4321214334121234"), "is not the least of its class"),
    ],
)
def test_verify_finds_a_wrong_class(change, fault, tmp_path):
    gridmill.enumerate("sudoku", "." * 16, up_to_symmetry=True, out=tmp_path)
    rewrite(tmp_path, change)
    assert any(fault in found.reason for found in gridmill.verify(tmp_path).faults)


def test_verify_finds_a_wrong_count_of_classes(tmp_path):
    gridmill.count("futoshiki", empty(4), up_to_symmetry=True, out=tmp_path)
    rewrite(tmp_path, lambda rows: rows[0].update(count="100", log10_count=2.0))
    assert [fault.reason for fault in gridmill.verify(tmp_path).faults] == ["has the wrong count"]


def test_the_search_is_pruned():
    """Listing the 28 million grids of 6x6, or the 6 million with this clue, would take far more nodes."""
    rows = gridmill.count("sudoku", ["." * 36, "1" + "." * 35], up_to_symmetry=True, max_nodes=100_000)
    assert rows["status"] == ["multiple", "multiple"]


@pytest.mark.parametrize(
    ("family", "board"),
    [
        ("sudoku", "." * 81 + ":diagonal"),
        ("sudoku", "." * 81 + ":antiking"),
        ("sudoku", ("1" + "." * 39 + "1").ljust(81, ".")),
        ("minesweeper", f"{empty(16, 30)}:99"),
        ("lightup", empty(14)),
        ("binairo", empty(12)),
        ("tenner", f"{empty(4, 10)}:{','.join(['18'] * 10)}"),
    ],
)
def test_the_first_classes_of_a_huge_board_come_at_once(family, board):
    rows = gridmill.enumerate(family, board, up_to_symmetry=True, limit=20, max_nodes=30_000)
    assert len(rows) == 20
    assert gridmill.verify(rows)


def test_a_puzzle_without_symmetries_is_still_counted_by_structure():
    board = "1" + "." * 29 + "/" + "..2" + "." * 27 + ("/" + "." * 30) * 14 + ":99"
    assert (
        gridmill.count("minesweeper", board, up_to_symmetry=True)["count"]
        == gridmill.count("minesweeper", board)["count"]
    )


@pytest.mark.parametrize("board", ["." * 256, "1" + "." * 143])
def test_a_group_that_is_too_large_is_refused(board):
    with pytest.raises(gridmill.UsageError, match="too many symmetries"):
        gridmill.enumerate("sudoku", board, up_to_symmetry=True, limit=1)
