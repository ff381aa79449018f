"""Splits, quotas, `--exclude` and `overlap`."""

import json
import random
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridmill
from gridmill import sudoku
from gridmill.jobs import budgets
from gridmill.jobs.generate import rounds
from gridmill.jobs.generate.shares import crossed, parse_shares
from tests.reference import minesweeper
from tests.support import PUZZLE, command, rows_in

SPLIT = "train=0.8,validation=0.1,test=0.1"
QUOTAS = "easy=0.25,medium=0.25,hard=0.5"
KINDS = {
    "sudoku": ("sudoku", {}),
    "tenner": ("tenner", {"rows": 3}),
    "game": ("minesweeper", {"size": "6x6", "mines": 7}),
    "static": ("minesweeper", {"size": "5x5", "mines": 6, "kind": "static"}),
    "crossword": ("crossword", {"pattern": ".../.../..."}),
}


def made(kind, n, **more):
    family, options = KINDS[kind]
    return gridmill.generate(family, n=n, **options, **more)


def plain(rows, **where):
    """Without what depends on a row's place."""
    chosen = (row for row in rows if where.items() <= row.items())
    return [{name: row[name] for name in row if name not in ("id", "split")} for row in chosen]


def split_of(key):
    """As the manual tells it: the names, in alphabetical order, divide the keys' range."""
    place = Fraction(key + 2**63, 2**64)
    return "test" if place < Fraction(1, 10) else "train" if place < Fraction(9, 10) else "validation"


@pytest.mark.parametrize("kind", KINDS)
def test_each_split_has_the_earliest_puzzles_whose_keys_fall_in_it(kind, tiny_units, tmp_path):
    unsplit = plain(made(kind, 250))
    if kind == "sudoku":
        tiny_units()
    dataset = made(kind, 57, split=SPLIT, out=tmp_path)
    rows, sizes = rows_in(tmp_path).to_pylist(), {"train": 45, "validation": 6, "test": 6}
    assert [row["id"] for row in rows] == list(range(57))
    assert dataset.manifest["totals"]["splits"] == sizes
    for name, size in sizes.items():
        assert plain(rows, split=name) == [row for row in unsplit if split_of(row["key"]) == name][:size]
        files = [file for file in dataset.manifest["files"] if file["split"] == name]
        assert [file["path"] for file in files] == [f"data/{name}-{i:05}.parquet" for i in range(len(files))]
        assert sum(file["rows"] for file in files) == size
        assert f"path: data/{name}-*.parquet" in (tmp_path / "README.md").read_text()


def test_equivalent_puzzles_stay_in_one_split_across_seeds_and_spellings():
    spellings = ["train=0.5,test=0.5", {"test": 1 / 2, "train": "50%"}, "train=1/2, test=.5, none=0"]
    homes = {
        (row["key"], row["split"])
        for seed, split in enumerate(spellings)
        for row in gridmill.generate("sudoku", n=400, box="2x2", dedupe="exact", seed=seed, split=split)
    }
    assert 25 < len(homes) == len(dict(homes)) <= 36


def test_a_split_without_rows_has_no_file(tmp_path):
    dataset = made("sudoku", 3, split=SPLIT, out=tmp_path)
    assert dataset.manifest["totals"]["splits"] == {"train": 3, "validation": 0, "test": 0}
    assert "test-" not in (tmp_path / "README.md").read_text()
    assert len(dataset.manifest["files"]) == 1


@pytest.mark.parametrize("kind", ["sudoku", "tenner", "game", "static"])
def test_a_quota_is_the_start_of_what_its_grade_alone_gives(kind):
    rows = list(made(kind, 21, difficulty=QUOTAS))
    for grade, size in {"easy": 5, "medium": 5, "hard": 11}.items():
        assert plain(rows, difficulty=grade) == plain(made(kind, size, difficulty=grade))
    assert Counter(row["difficulty"] for row in rows[:8]) == {"easy": 2, "medium": 2, "hard": 4}


def test_quotas_and_splits_combine_and_only_append(tiny_units, monkeypatch):
    smaller, larger = (list(made("tenner", n, difficulty=QUOTAS, split=SPLIT)) for n in (40, 120))
    assert Counter((row["split"], row["difficulty"]) for row in larger) == {
        (split, grade): size * part
        for split, size in {"train": 24, "validation": 3, "test": 3}.items()
        for grade, part in {"easy": 1, "medium": 1, "hard": 2}.items()
    }
    for name, size in {"train": 32, "validation": 4, "test": 4}.items():
        assert plain(larger, split=name)[:size] == plain(smaller, split=name)
    tiny_units()
    monkeypatch.setattr("gridmill.jobs.generate.output_files.BATCH_ROWS", 3)
    shredded = made("tenner", 40, difficulty=QUOTAS, split=SPLIT)
    assert (list(shredded), len(shredded.manifest["files"]) > 3) == (smaller, True)


def test_the_same_mines_do_not_come_under_two_grades():
    def keys(n, difficulty):
        rows = gridmill.generate("minesweeper", n=n, size="5x5", mines=4, difficulty=difficulty)
        return {row["key"] for row in rows}

    assert len(keys(80, "easy") | keys(80, "medium")) < len(keys(160, "easy=0.5,medium=0.5")) == 160


@given(
    st.lists(st.integers(1, 99), min_size=1, max_size=5),
    st.lists(st.integers(1, 9), min_size=1),
    st.integers(1, 500),
)
def test_sizes_are_exact_both_ways(first, second, n):
    def sizes(weights):
        return parse_shares({f"s{i}": weight / sum(weights) for i, weight in enumerate(weights)}).sizes(n)

    rows, columns = sizes(first), sizes(second)
    errors = [size - Fraction(n * weight, sum(first)) for size, weight in zip(rows, first, strict=True)]
    assert (sum(rows), max(errors) - min(errors) <= 1) == (n, True)
    table = crossed(rows, columns)
    assert (list(map(sum, table)), list(map(sum, zip(*table, strict=True)))) == (rows, columns)
    assert all(
        abs(table[i][j] * n - row * column) <= n
        for i, row in enumerate(rows)
        for j, column in enumerate(columns)
    )


@pytest.mark.parametrize(
    ("family", "options", "message"),
    [
        ("sudoku", {"split": "train=0.9,test=0.2"}, "add up to 1.1"),
        ("sudoku", {"split": "train=1.1,test=-0.1"}, "NAME=SHARE"),
        ("sudoku", {"split": 0.9}, "NAME=SHARE"),
        ("sudoku", {"split": "a=0.5,a=0.5"}, "a twice"),
        ("sudoku", {"split": "../a=1"}, "is no name"),
        ("sudoku", {"split": "all=1"}, "Hugging Face"),
        ("sudoku", {"difficulty": "easy=0.5,tough=0.5"}, "cannot be tough"),
        ("sudoku", {"difficulty": "easy=1,hard"}, "NAME=SHARE"),
        ("minesweeper", {"difficulty": QUOTAS, "kind": "position"}, "no meaning"),
        ("crossword", {"difficulty": "easy"}, "no grades"),
        ("sudoku", {"exclude": "missing.txt"}, "`exclude`: there is no file"),
        ("sudoku", {"exclude": iter([PUZZLE, "123"])}, "`exclude`: .*row 1 has 3 cells"),
    ],
)
def test_faulty_requests(family, options, message):
    with pytest.raises(gridmill.UsageError, match=message):
        gridmill.generate(family, n=4, **options)


def test_what_cannot_be_filled_is_named(monkeypatch):
    monkeypatch.setattr(rounds, "PATIENCE_TICKS", budgets.SECOND // 50)
    with pytest.raises(gridmill.JobError, match="found 0 of the 1 asked for in test"):
        gridmill.generate("sudoku", n=100, box="2x2", clues=16, dedupe="none", split="train=0.99,test=0.01")
    with pytest.raises(gridmill.JobError, match="0 of the 2 expert ones"):
        gridmill.generate("sudoku", n=4, box="2x2", difficulty="easy=0.5,expert=0.5")
    with pytest.raises(gridmill.JobError, match="only repeats or excluded"):
        gridmill.generate("sudoku", n=1, box="2x2", exclude=gridmill.generate("sudoku", n=36, box="2x2"))


def test_a_small_split_is_waited_for_as_long_as_its_share_needs(monkeypatch):
    monkeypatch.setattr(rounds, "PATIENCE_TICKS", 1)
    assert len(made("sudoku", 300, split="train=0.998,test=0.002")) == 300


@pytest.mark.parametrize("dedupe", ["symmetry", "exact", "none"])
def test_everything_equivalent_to_an_excluded_puzzle_stays_out(dedupe, tiny_units, tmp_path):
    options = {"box": "2x2", "dedupe": dedupe, "n": 20}
    rows = plain(gridmill.generate("sudoku", **options | {"n": 36 if dedupe == "symmetry" else 150}))
    (tmp_path / "a.txt").write_text(
        "\n".join(sudoku.random_equivalent(r["puzzle"], seed=1) for r in rows[:7])
    )
    tiny_units()
    kept = gridmill.generate("sudoku", **options, exclude=[tmp_path / "a.txt", rows[7]["puzzle"]])
    assert plain(kept) == [row for row in rows if row["key"] not in {row["key"] for row in rows[:8]}][:20]


def test_a_long_run_of_the_same_seed_is_passed_over(monkeypatch):
    rows = plain(made("sudoku", 2003))
    monkeypatch.setattr(rounds, "PATIENCE_TICKS", budgets.SECOND // 1000)
    assert plain(made("sudoku", 3, exclude=[row["puzzle"] for row in rows[:2000]])) == rows[2000:]


def test_the_recipe_knows_what_is_excluded_by_its_puzzles(tmp_path):
    (tmp_path / "a.txt").write_text(PUZZLE)
    (tmp_path / "r.toml").write_text('job="generate"\nfamily="sudoku"\nn=2\nexclude="a.txt"\n[split]\nx=1')
    first = gridmill.run(tmp_path / "r.toml", out=tmp_path / "d")
    assert made("sudoku", 2, split="x=1", exclude=PUZZLE, out=tmp_path / "d").manifest == first.manifest
    for other in (None, "." * 81):
        with pytest.raises(gridmill.UsageError, match="`exclude` had other puzzles"):
            made("sudoku", 2, split="x=1", exclude=other, out=tmp_path / "d")
    with pytest.raises(gridmill.UsageError, match="inside the output folder"):
        made("sudoku", 2, exclude=first, out=tmp_path / "d", overwrite=True)


@pytest.mark.parametrize("kind", KINDS)
def test_datasets_their_files_and_their_text_are_compared_alike(kind, tmp_path):
    family, whole = KINDS[kind][0], made(kind, 30)
    start = made(kind, 10, out=tmp_path / "start")
    column = "solution" if kind in ("game", "crossword") else "puzzle"
    (tmp_path / "start.txt").write_text("\n".join(row[column] for row in start))
    pairs = [{"a_id": row["id"], "b_id": row["id"], "key": row["key"]} for row in start]
    for source in (start, tmp_path / "start/data/part-00000.parquet", tmp_path / "start.txt"):
        assert (
            list(gridmill.overlap(family, source, whole))
            == list(gridmill.overlap(family, whole, source))
            == pairs
        )
        assert plain(made(kind, 20, exclude=source)) == plain(whole)[10:]


def test_games_are_compared_with_views_by_their_views(tiny_units):
    options, rng = {"size": "4x4", "mines": 3, "n": 40}, random.Random(0)
    games = gridmill.generate("minesweeper", **options)
    views = [minesweeper.random_image(row["puzzle"], rng) for row in games][:5]

    def is_listed(row):
        return bool(set(minesweeper.images(row["puzzle"])) & set(views))

    seen = [row["id"] for row in games if is_listed(row)]
    assert [pair["b_id"] for pair in gridmill.overlap("minesweeper", views, games)] == seen
    assert len(seen) > len(gridmill.overlap("minesweeper", games, views)) == 5
    exclude = [view.partition(":")[0] for view in views] + [games[39]["solution"]]
    kept = list(gridmill.generate("minesweeper", **options, exclude=exclude))
    assert not any(is_listed(row) or row["key"] == games[39]["key"] for row in kept)
    tiny_units()
    assert list(gridmill.generate("minesweeper", **options, exclude=exclude)) == kept


def test_overlap_pairs_each_puzzle_of_b_with_the_first_in_a(tiny_units, tmp_path):
    a, b = (gridmill.generate("sudoku", n=n, box="2x2", dedupe="none", seed=n) for n in (12, 300))
    firsts = {row["key"]: row["id"] for row in reversed(list(a))}
    pairs = [{"a_id": firsts[r["key"]], "b_id": r["id"], "key": r["key"]} for r in b if r["key"] in firsts]
    (tmp_path / "a.txt").write_text("\n".join(row["puzzle"] for row in a))
    text = "\n".join(row["puzzle"] for row in b)
    summary = json.loads(command("overlap", "sudoku", tmp_path / "a.txt", "-", "--json", input=text).stdout)
    assert (summary["overlap"], summary["a_puzzles"], summary["b_puzzles"]) == (len(pairs), 12, 300)
    assert len(gridmill.overlap("sudoku", a, [])) == len(gridmill.overlap("sudoku", [], b)) == 0
    assert len(gridmill.overlap("sudoku", ["?", PUZZLE], [PUZZLE, "?"], skip_invalid=True)) == 1
    tiny_units()
    gridmill.overlap("sudoku", a, b, out=tmp_path / "pairs")
    assert rows_in(tmp_path / "pairs").to_pylist() == pairs


def test_overlap_and_exclude_take_an_encoding(tmp_path):
    first, second = made("sudoku", 2)["puzzle"]
    (table := tmp_path / "book.csv").write_text(f"name,puzzle\nüber,{first}\n", encoding="cp500")
    assert gridmill.overlap("sudoku", table, table, a_column=2, encoding="cp500")["b_id"] == [0]
    rest = made("sudoku", 1, exclude=table, encoding="cp500")
    assert rest["puzzle"] == [second]
    assert "encoding" not in rest.manifest["recipe"]["options"]


def test_overlap_names_its_own_option_for_a_column():
    unclear = [{"first": PUZZLE, "second": PUZZLE[::-1]}]
    with pytest.raises(gridmill.UsageError, match="choose one with `a_column`"):
        gridmill.overlap("sudoku", unclear, PUZZLE)
    with pytest.raises(gridmill.UsageError, match="choose one with `b_column`"):
        gridmill.overlap("sudoku", PUZZLE, unclear)
