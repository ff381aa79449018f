"""Sound datasets pass, and each planted fault is named, even with the checksums made to match."""

import json
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import gridmill
from gridmill import sudoku
from gridmill.families.sudoku.checks import check_steps
from gridmill.jobs.verify import inspection
from tests.support import PUZZLE, command, contents, rewrite

TENNER = "........../..........:5,5,10,10,5,13,12,8,5,17"
SUDOKUS = [PUZZLE, "1" + "." * 15, "11" + "." * 14, "?", "1.3..4..2......1", "." * 36 + ":3x2"]
MINES = ["1../2../...:3", "1../2../...", "8./..", "0./.."]
GRIDS = ["CAB/.#./T..", "QQ./.../...", "CAB/O#E/TO."]
JOBS = {
    "sudoku": ("generate", "sudoku", {"n": 12, "split": "train=0.5,test=0.5"}),
    "3x2": ("generate", "sudoku", {"n": 30, "box": "3x2", "symmetry": "rotate90", "clues": "12-16"}),
    "exact": ("generate", "sudoku", {"n": 60, "box": "2x2", "dedupe": "exact"}),
    "masked": ("generate", "sudoku", {"n": 30, "unique": False, "clues": 40, "rate": True}),
    "16x16": ("generate", "sudoku", {"n": 2, "box": "4x4", "clues": 140}),
    "graded": ("generate", "sudoku", {"n": 12, "trace": True, "difficulty": "easy=1/3,hard=1/3,expert=1/3"}),
    "tenner": ("generate", "tenner", {"n": 12, "rows": 3, "difficulty": "easy=0.25,hard=0.25,expert=0.5"}),
    "many games": ("generate", "minesweeper", {"n": 150, "size": "6x7", "mines": 10}),
    "game": ("generate", "minesweeper", {"n": 3, "size": "7x8", "mines": 12}),
    "static": ("generate", "minesweeper", {"n": 12, "size": "5x5", "mines": 6, "kind": "static"}),
    "pencil": (
        "generate",
        "minesweeper",
        {"n": 9, "kind": "static", "difficulty": "medium=1/3,easy=1/3,hard=1/3"},
    ),
    "position": ("generate", "minesweeper", {"n": 12, "kind": "position"}),
    "crossword": ("generate", "crossword", {"n": 8, "pattern": ["monday", "C../.../..."]}),
    "solve": ("solve", "sudoku", {"input": SUDOKUS, "skip_invalid": True, "keys": True}),
    "solve tenner": ("solve", "tenner", {"input": [TENNER], "max_nodes": 0}),
    "solve mines": ("solve", "minesweeper", {"input": MINES, "keys": True}),
    "solve crossword": ("solve", "crossword", {"input": GRIDS}),
    "count": ("count", "sudoku", {"input": SUDOKUS, "skip_invalid": True}),
    "count mines": ("count", "minesweeper", {"input": [*MINES, "/".join(["." * 20] * 20) + ":99"]}),
    "enumerate": ("enumerate", "sudoku", {"input": SUDOKUS[:5], "skip_invalid": True}),
    "limited": ("enumerate", "tenner", {"input": [TENNER, TENNER], "limit": 5}),
    "given up": ("enumerate", "sudoku", {"input": ["." * 16], "max_nodes": 50}),
    "nothing": ("enumerate", "sudoku", {"input": SUDOKUS[2:3]}),
    "list mines": ("enumerate", "minesweeper", {"input": MINES}),
    "list crossword": ("enumerate", "crossword", {"input": GRIDS, "allow_repeats": True}),
    "estimate": ("estimate", "sudoku", {"input": SUDOKUS[:3]}),
    "rate": ("rate", "sudoku", {"input": SUDOKUS, "skip_invalid": True, "trace": True}),
    "simulate": ("simulate", "minesweeper", {"n": 30, "trace": True}),
    "compare": ("compare", "tenner", {"n": 2}),
    "overlap": ("overlap", "sudoku", {"a": SUDOKUS[:3], "b": SUDOKUS[:2]}),
}


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    return tmp_path_factory.mktemp("originals")


@pytest.fixture
def copy_of(originals, tmp_path):
    def copy(name):
        job, family, options = JOBS[name]
        if not (originals / name).exists():
            getattr(gridmill, job)(family, **options, out=originals / name)
        return shutil.copytree(originals / name, tmp_path / name)

    return copy


def named(folder, **options):
    return "\n".join(map(str, gridmill.verify(folder, **options).faults))


@pytest.mark.parametrize("name", JOBS)
def test_a_sound_dataset_passes_untouched(name, copy_of):
    folder = copy_of(name)
    before, found = contents(folder), gridmill.verify(folder)
    assert (found.faults, found.unproved, found.checked) == ([], 0, len(gridmill.open(folder)))
    assert found
    assert contents(folder) == before


def put(board, index, symbol):
    return board[:index] + symbol + board[index + 1 :]


def misfilled(row, symbols="12"):
    """The solution with its first open cell changed."""
    index = row["puzzle"].index(".")
    return {"solution": put(row["solution"], index, symbols[row["solution"][index] == symbols[0]])}


def with_puzzle(row, puzzle):
    """With `key` and `clues` to match."""
    return {
        "puzzle": puzzle,
        "key": sudoku.key(puzzle),
        "clues": sum(map(str.isdigit, puzzle.partition(":")[0])),
    }


def one_clue_fewer(row):
    return with_puzzle(row, put(row["puzzle"], len(row["puzzle"]) - len(row["puzzle"].lstrip(".")), "."))


def one_clue_more(row):
    index = row["puzzle"].index(".")
    return with_puzzle(row, put(row["puzzle"], index, row["solution"][index]))


def columns_swapped(row):
    """Within one stack, and only in the first row."""
    return {"solution": row["solution"][1::-1] + row["solution"][2:]}


def regraded(row):
    return {"difficulty": "medium" if row["difficulty"] == "easy" else "easy"}


def both(row, change):
    return {name: change(row[name]) for name in ("puzzle", "solution")}


FAULTS = [
    ("sudoku", lambda row: {"id": 99}, "wrong id"),
    ("sudoku", misfilled, "lacks a digit in a row"),
    ("sudoku", columns_swapped, "lacks a digit in a column"),
    ("sudoku", lambda row: {"solution": "".join(str((i // 9 + i) % 9 + 1) for i in range(81))}, "in a box"),
    ("sudoku", lambda row: {"solution": sudoku.random_grid(seed=1)}, "changes a given"),
    ("sudoku", lambda row: {"solution": row["solution"][1:]}, "not of its puzzle's shape"),
    ("sudoku", lambda row: {"solution": None}, "has no solution"),
    ("sudoku", lambda row: {"puzzle": row["puzzle"].replace(".", "0")}, "malformed puzzle"),
    ("sudoku", lambda row: {"puzzle": None}, "malformed puzzle"),
    ("sudoku", lambda row: {"key": row["key"] + 1}, "wrong key"),
    ("sudoku", lambda row: {"clues": 17}, "`clues`"),
    ("sudoku", one_clue_fewer, "labelled unique, but has several"),
    ("sudoku", lambda row: one_clue_fewer(row) | {"status": "multiple"}, "not labelled unique"),
    ("sudoku", lambda row: {"status": "fine"}, "unknown `status`"),
    ("sudoku", one_clue_more, "labelled minimal, but a clue can go"),
    ("sudoku", lambda row: {"minimal": False}, "minimal, but not labelled"),
    ("sudoku", lambda row: {"split": "train"}, "another `split` than its file"),
    ("3x2", one_clue_more, "symmetry"),
    ("3x2", lambda row: with_puzzle(row, row["solution"] + ":3x2"), "not have the 12-16 clues"),
    ("graded", regraded, "wrong `difficulty`"),
    ("graded", lambda row: {"steps": row["steps"][1:]}, "wrong `steps`"),
    ("tenner", misfilled, "misses a column's sum"),
    ("tenner", lambda row: {"solution": "/".join(["0123456789"] * 3)}, "equal digits that touch"),
    ("tenner", misfilled, "lacks a digit in a row"),
    ("tenner", lambda row: {"sums": [0] * 10}, "wrong `sums`"),
    ("tenner", regraded, "wrong `difficulty`"),
    ("tenner", lambda row: {"puzzle": "/".join(["." * 10] * 3) + row["puzzle"][32:]}, "has several"),
    ("game", lambda row: {"solution": row["solution"].replace("M", ".", 1)}, "wrong number of mines"),
    ("game", lambda row: both(row, lambda board: board.replace("0", "1", 1)), "does not give a clue"),
    ("game", lambda row: {"solution": row["solution"].replace(".", "?", 1)}, "foreign symbol"),
    ("game", lambda row: {"first_click": [9, 9]}, "`first_click`"),
    ("game", lambda row: both(row, lambda board: board.replace("1", ".", 1)), "`first_click`"),
    ("game", lambda row: {"puzzle": "001./001.:1", "solution": "001M/001."}, "needs a guess"),
    ("game", lambda row: {"puzzle": "001./001.:1", "solution": "001M/001."}, "another size"),
    ("game", regraded, "wrong `difficulty`"),
    ("game", lambda row: {"key": 0}, "wrong key"),
    (
        "static",
        lambda row: both(row, lambda b: b[:29].replace("1", ".").replace("2", ".") + b[29:]),
        "several",
    ),
    ("pencil", lambda row: {"minimal": True}, "a clue can go"),
    ("position", lambda row: {"probabilities": [0.5] * 81}, "wrong `probabilities`"),
    ("crossword", lambda row: misfilled(row, "QX"), "not in the word list"),
    ("crossword", lambda row: {"puzzle": "C../.../...", "solution": "CAB/ARE/BET"}, "repeats a word"),
    ("crossword", lambda row: {"across": row["down"]}, "wrong `across`"),
    ("crossword", lambda row: {"score": 1.0}, "wrong `score`"),
    ("crossword", lambda row: {"puzzle": row["solution"]}, "pattern"),
    ("solve", lambda row: {"status": "unique"}, "labelled unique, but has several"),
    ("solve", lambda row: {"status": "unsolvable", "solution": None}, "labelled unsolvable"),
    ("solve", lambda row: {"status": "unsolvable"}, "against its `status`"),
    ("solve mines", lambda row: {"deduced": "1SS/2../..."}, "wrong `deduced`"),
    ("solve mines", lambda row: {"solution": put(row["solution"], 2, "M")}, "no clue or total"),
    ("count", lambda row: {"count": "73"}, "wrong count"),
    ("count", lambda row: {"puzzle": "." * 36, "count": "28200961"}, "wrong count"),
    ("count", lambda row: {"log10_count": 1.0}, "`log10_count`"),
    ("count", lambda row: {"status": "unique"}, "contradicts its count"),
    ("count mines", lambda row: {"count": "5"}, "wrong count"),
    ("enumerate", columns_swapped, "changes a given"),
    ("enumerate", lambda row: {"puzzle_id": 7}, "no puzzle has"),
    ("estimate", lambda row: {"solutions": 1e9}, "outside its own bounds"),
    ("estimate", lambda row: dict.fromkeys(["solutions", "solutions_low", "solutions_high"], 3.0), "exact"),
    ("rate", lambda row: {"rating": 1.2}, "wrong `rating`"),
    ("simulate", lambda row: {"won": not row["won"], "guesses": 1}, "trace"),
    ("simulate", lambda row: {"solution": row["solution"].replace("M", ".", 1)}, "mine total"),
    ("compare", misfilled, "lacks a digit"),
]


@pytest.mark.parametrize(("name", "change", "reason"), FAULTS, ids=[f"{n}: {why}" for n, _, why in FAULTS])
def test_a_false_claim_is_named(name, change, reason, copy_of):
    folder = copy_of(name)
    file = rewrite(folder, lambda rows: rows[1].update(change(rows[1])))
    found = gridmill.verify(folder)
    assert not found
    assert any((fault.file, fault.row) == (file, 1) and reason in fault.reason for fault in found.faults), (
        found
    )
    assert {fault.row for fault in found.faults} <= {1, None}


def test_duplicates_and_leaks_are_named_with_their_twins(copy_of, tiny_units, monkeypatch):
    split, exact = copy_of("sudoku"), copy_of("exact")
    tiny_units()
    monkeypatch.setattr(inspection, "UNIT_SECONDS", 0)
    twin = gridmill.open(split)[2]
    twin["puzzle"], twin["solution"] = sudoku.random_equivalent(twin["puzzle"], twin["solution"], seed=1)
    rewrite(split, lambda rows: rows[4].update(twin, id=10, split="train"), file=1)
    assert named(split).splitlines() == [
        "data/train-00000.parquet: row 4 has a key that belongs to the split test",
        "data/train-00000.parquet: row 4 is a duplicate of row 2 of data/test-00000.parquet",
    ]
    rewrite(exact, lambda rows: rows[50].update(rows[3], id=50))
    assert (
        named(exact) == "data/part-00000.parquet: row 50 is a duplicate of row 3 of data/part-00000.parquet"
    )


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("enumerate", lambda rows: rows.pop(9), "row 1 starts the 71 rows of puzzle 1, whose count is 72"),
        ("enumerate", lambda rows: rows.pop(0), "row 0 starts the 0 rows of puzzle 0, whose count is 1"),
        ("enumerate", lambda rows: rows[9].update(rows[8]), "row 9 is a duplicate of row 8"),
        ("limited", list.pop, "the 4 rows of puzzle 1, whose count is 5"),
        ("list mines", lambda rows: rows.pop(1), "of puzzle 0"),
        ("list crossword", lambda rows: rows.pop(1), "of puzzle 0"),
        ("exact", list.pop, "has 59 rows, and its recipe makes 60"),
        ("solve", list.pop, "has 5 rows, and its recipe makes 6"),
        ("sudoku", list.pop, "has splits of the sizes"),
        ("solve", lambda rows: rows[0].update(status="gave_up", solution=None), "has `status` as"),
        ("tenner", lambda rows: rows[0].update(regraded(rows[0])), "has `difficulty` as"),
        ("overlap", lambda rows: rows[1].update(rows[0]), "row 1 is a duplicate"),
    ],
)
def test_rows_that_are_missing_or_do_not_add_up(name, change, message, copy_of):
    folder = copy_of(name)
    rewrite(folder, change)
    assert message in named(folder)


def flip(path, place):
    data = bytearray(path.read_bytes())
    data[place] ^= 1
    path.write_bytes(data)


def edit(folder, change):
    manifest = json.loads((folder / "manifest.json").read_text())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


PART = "data/part-00000.parquet"
DAMAGE = {
    f"{PART}: is missing": lambda folder: (folder / PART).unlink(),
    f"{PART}: does not have the SHA-256": lambda folder: flip(folder / PART, 200),
    f"{PART}: row 0 and the 73 after it cannot be read": lambda folder: flip(folder / PART, 200),
    f"{PART}: cannot be read as Parquet": lambda folder: (folder / PART).write_bytes(b"PAR1"),
    f"{PART}: has 4 bytes": lambda folder: (folder / PART).write_bytes(b"PAR1"),
    f"{PART}: has no column solution": lambda f: pq.write_table(
        pq.read_table(f / PART, columns=["puzzle_id"]), f / PART
    ),
    f"{PART}: has 74 rows": lambda folder: edit(folder, lambda manifest: manifest["files"][0].update(rows=3)),
    f"{PART}: has other columns": lambda folder: edit(folder, lambda m: m["columns"].update(solution="int8")),
    "data/copy.parquet: is not in the manifest": lambda f: shutil.copy(f / PART, f / "data/copy.parquet"),
    "units.parquet: does not have the SHA-256": lambda folder: flip(folder / "units.parquet", 9),
    "puzzles.parquet: is missing": lambda folder: (folder / "puzzles.parquet").unlink(),
    "manifest.json: has 3 rows in its totals": lambda folder: edit(
        folder, lambda m: m["totals"].update(rows=3)
    ),
    "manifest.json: does not list each file once": lambda f: edit(f, lambda m: m["files"].extend(m["files"])),
    "manifest.json: is damaged": lambda folder: (folder / "manifest.json").write_text("{"),
    "has a faulty recipe": lambda folder: edit(folder, lambda m: m["recipe"]["options"].update(limit="x")),
    "is damaged, or": lambda folder: edit(folder, lambda manifest: manifest.pop("files")),
    "is not gridmill's": lambda folder: edit(folder, lambda manifest: manifest["files"][0].pop("rows")),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_damaged_files_are_named_and_left_alone(message, copy_of):
    folder = copy_of("enumerate")
    DAMAGE[message](folder)
    before = contents(folder)
    assert message in named(folder)
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("kind", "reason"), [("placements", "end on a grid"), ("eliminations", "a right digit")]
)
def test_a_trace_is_checked_without_the_rater(kind, reason, copy_of):
    table = gridmill.open(copy_of("graded")).to_arrow()
    rows = table.to_pylist()
    (move,) = rows[3]["steps"][-1]["placements"]
    rows[3]["steps"][-1][kind] = [move | {"digit": move["digit"] % 9 + 1} if kind == "placements" else move]
    violations = check_steps(pa.RecordBatch.from_pylist(rows, table.schema))
    assert {(reason in why, *places) for why, places in violations if len(places)} == {(True, 3)}


def test_a_sample_checks_so_many_rows(copy_of):
    folder = copy_of("exact")
    assert gridmill.verify(folder, sample=10**6).checked == 60
    rewrite(folder, lambda rows: [row.update(clues=0) for row in rows])
    found = gridmill.verify(folder, sample=9)
    assert (found.checked, found.fault_count, found.rows) == (9, 9, 60)
    assert found.faults[-1].row > 30


def test_what_is_too_hard_is_not_called_proved(copy_of):
    found = gridmill.verify(copy_of("count"), patience=1e-6)
    assert found.unproved > 0
    assert "could not be settled" in str(found)


def test_a_dataset_in_memory_and_one_with_kept_columns():
    assert gridmill.verify(gridmill.enumerate("sudoku", "." * 16)).checked == 288
    table = pa.table({"puzzle": [PUZZLE], "rating": [1], "Key": [2], "minimal": ["no"]})
    assert gridmill.verify(gridmill.solve("sudoku", table, keep=["rating", "key", "4"]))


@pytest.mark.parametrize(
    ("job", "options", "column", "forged"),
    [
        ("rate", {}, "difficulty", "expert"),
        ("rate", {}, "status", "multiple"),
        ("solve", {"keys": True}, "key", 1),
    ],
)
def test_a_kept_column_does_not_hide_the_jobs_own_of_that_name(tmp_path, job, options, column, forged):
    table = pa.table({"puzzle": ["1.3..4..2......1"], column: ["mine"]})
    getattr(gridmill, job)("sudoku", table, keep=column, out=tmp_path, **options)
    assert gridmill.verify(tmp_path)
    file = rewrite(tmp_path, lambda rows: rows[0].update({column: forged}))
    assert (file, 0) in [(fault.file, fault.row) for fault in gridmill.verify(tmp_path).faults]


def test_a_crossword_needs_its_own_words(tmp_path):
    (tmp_path / "a.txt").write_text("cab\ntot\ncot\nbet")
    dataset = gridmill.enumerate("crossword", ".../.#./...", words=tmp_path / "a.txt")
    (tmp_path / "a.txt").rename(tmp_path / "b.txt")
    for words in (None, "default"):
        with pytest.raises(gridmill.UsageError, match="name it with `words`"):
            gridmill.verify(dataset, words=words)
    assert gridmill.verify(dataset, words=tmp_path / "b.txt")


def test_the_command(copy_of, tmp_path):
    folder = copy_of("sudoku")
    assert json.loads(command("verify", folder, "--json").stdout).items() >= {"ok": True, "rows": 12}.items()
    rewrite(folder, lambda rows: rows[2].update(key=rows[2]["key"] + 1))
    assert command("verify", folder, status=1).stdout.startswith(
        "data/test-00000.parquet: row 2 has the wrong key\n1 fault"
    )
    with pytest.raises(gridmill.UsageError, match="not a gridmill dataset"):
        gridmill.verify(tmp_path)
