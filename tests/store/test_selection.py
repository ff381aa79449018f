"""Parts of a dataset, and its arrays."""

import math
import re
import string
import tomllib

import numpy as np
import pyarrow.compute as pc
import pytest

import gridmill

CODES = {  # copied from the manual
    "sudoku": {".": 0} | {symbol: int(symbol, 36) for symbol in "123456789ABCDEFGHIJKLMNOP"},
    "tenner": {".": 10} | {digit: int(digit) for digit in string.digits},
    "minesweeper": {".": 9, "M": 10, "S": 11} | {digit: int(digit) for digit in "012345678"},
    "crossword": {".": 0, "#": 27} | {letter: ord(letter) - 64 for letter in string.ascii_uppercase},
}


def slowly_decoded(board, family):
    cells = board.partition(":")[0]
    rows = re.findall("." * math.isqrt(len(cells)), cells) if family == "sudoku" else cells.split("/")
    return [[CODES[family][cell] for cell in row] for row in rows]


def test_arrays_follow_the_documented_encoding(any_dataset):
    family = any_dataset.manifest["recipe"]["family"]
    dataset = any_dataset.filter(puzzle_id=0) if "puzzle_id" in any_dataset.columns else any_dataset
    for column in {"puzzle", "solution", "deduced"} & set(dataset.columns):
        grids = dataset.to_numpy(column)
        assert (grids.dtype, grids.ndim, len(grids)) == (np.uint8, 3, len(dataset))
        for grid, row in zip(grids, dataset, strict=True):
            if row[column] is None or row.get("status") == "invalid":
                assert (grid == 255).all()
            else:
                assert grid.tolist() == slowly_decoded(row[column], family)


@pytest.mark.parametrize(
    "boards", [["1../...", "./././1"], ["1../...", "1......"], ["1../...", "1./..:1"], ["1.", "1./.."]]
)
def test_boards_of_two_sizes_make_no_array(boards):
    for ordered in (boards, boards[::-1]):
        with pytest.raises(gridmill.UsageError, match="boards of one size"):
            gridmill.count("minesweeper", ordered).to_numpy("puzzle")


def test_suffixes_of_any_length_and_other_columns(made):
    boards = ["1..:1", "2..", "...:100"]
    assert gridmill.count("minesweeper", boards).to_numpy("puzzle")[:, 0, 0].tolist() == [1, 2, 9]
    tenner = made("tenner")
    assert tenner.to_numpy("sums").tolist() == tenner.to_numpy("solution").sum(axis=1).tolist()
    assert tenner.to_numpy("clues").tolist() == (tenner.to_numpy("puzzle") != 10).sum(axis=(1, 2)).tolist()


def test_split_filter_and_select_agree_with_plain_python(made):
    dataset = made("sudoku")
    rows = list(dataset)
    assert dataset.splits == ["train", "test"]
    assert list(dataset.split("test")) == [row for row in rows if row["split"] == "test"]
    part = (
        dataset.split("train")
        .filter(pc.field("clues") < 26, difficulty=["medium", "hard"])
        .select("key", "id")
    )
    wanted = [
        {"key": row["key"], "id": row["id"]}
        for row in rows
        if row["split"] == "train" and row["clues"] < 26 and row["difficulty"] in ("medium", "hard")
    ]
    assert 0 < len(part) == len(wanted) < 30
    assert list(part) == part.to_polars().to_dicts() == part.to_pandas().to_dict("records") == wanted
    assert (part[-1], part.schema.names) == (wanted[-1], ["key", "id"])
    assert dataset.select(["id"])[3] == {"id": rows[3]["id"]}
    assert len(dataset.filter(clues=99).to_arrow()) == len(dataset.filter(clues=99).to_numpy("puzzle")) == 0
    assert [row["id"] for row in made("solved").filter(solution=None)] == [1, 2]
    assert len(gridmill.solve("sudoku", dataset.split("test"))) == 10
    assert len(dataset) == 40


def test_a_part_reads_only_the_files_and_row_groups_that_it_needs(tiny_units, tmp_path):
    tiny_units()
    dataset = gridmill.generate("sudoku", n=600, split="train=0.5,test=0.5", out=tmp_path)
    first = dataset[0]
    *_, later = sorted(tmp_path.glob("data/test-*"))
    for path in [later, *tmp_path.glob("data/train-*")]:  # zero their pages, keep their footers
        data = path.read_bytes()
        footer = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
        path.write_bytes(data[:4] + bytes(footer - 4) + data[footer:])
    assert list(dataset.split("test").filter(id=first["id"])) == [first]
    assert len(dataset.filter(split="validation")) == 0
    with pytest.raises(gridmill.GridmillError, match="is damaged"):
        len(dataset.filter(clues=24))


def test_what_cannot_be_selected(made):
    dataset = made("sudoku")
    for fault, message in {
        (lambda: dataset.select("kee")): "no column 'kee'",
        (lambda: dataset.select("id").to_numpy("puzzle")): "no column 'puzzle', only id",
        (lambda: dataset.split("dev")): "no split 'dev', only train, test",
        (lambda: made("tenner").split("test")): "made without `split`",
        (lambda: dataset.filter(grade="hard")): "no column 'grade'",
        (lambda: dataset.filter(clues="many")): "cannot filter",
        (lambda: dataset.filter(pc.field("grade") > 1)): "cannot filter",
        (lambda: dataset.filter("clues < 25")): "column=value",
    }.items():
        with pytest.raises(gridmill.UsageError, match=message):
            fault()


def test_a_misspelt_category_is_an_error_but_an_absent_one_is_not(made, tmp_path):
    gridmill.generate("sudoku", n=3, difficulty="easy", out=tmp_path)
    for dataset in (gridmill.open(tmp_path), made("sudoku").filter(difficulty="easy")):
        for misspelt in ("hrad", ["easy", "hrad"], np.array(["hrad"])):
            with pytest.raises(gridmill.UsageError, match="no difficulty 'hrad'; did you mean hard"):
                dataset.filter(difficulty=misspelt)
        assert len(dataset.filter(difficulty="hard")) == len(dataset.filter(status="unsolvable")) == 0


def test_a_misspelt_split_is_an_error_but_an_empty_usual_or_kept_one_is_not():
    dataset = gridmill.generate("sudoku", n=2, split="train=0.99,holdout=0.01")
    for misspelt in ("trian", ["holdout", "trian"]):
        with pytest.raises(gridmill.UsageError, match="no split 'trian'; did you mean train"):
            dataset.filter(split=misspelt)
    assert [len(dataset.filter(split=name)) for name in ("train", "holdout", "test")] == [2, 0, 0]
    assert len(gridmill.solve("sudoku", dataset, keep="split").filter(split="other")) == 0


def test_every_value_that_a_job_writes_can_be_filtered_by(any_dataset):
    for column in any_dataset.columns:
        texts = [value for value in any_dataset[column] if isinstance(value, str)]
        assert len(any_dataset.filter(**{column: texts})) == len(texts)


def test_a_kept_column_may_hold_any_value():
    dataset = gridmill.solve("sudoku", [{"puzzle": "." * 16, "difficulty": "fiendish"}], keep="difficulty")
    assert len(dataset.filter(difficulty="fiendish")) == 1


def test_any_collection_matches_each_of_its_values(made):
    for ids in ([1, 3], {1, 3}, np.array([1, 3]), range(1, 4, 2), iter([1, 3])):
        assert made("sudoku").filter(id=ids)["id"] == [1, 3]
    assert made("sudoku").filter(difficulty=[])[:] == []


def test_every_column_has_a_meaning(any_dataset):
    assert list(any_dataset.manifest["meanings"]) == any_dataset.columns


def test_the_card_keeps_a_users_text_as_text(tmp_path):
    words = tmp_path / "```\n<img src=x> \N{BOMB}.txt"
    words.write_text("cat\ndog")
    table = tmp_path / "grids.csv"
    table.write_text("puzzle,<b>|[x](y),score\n...,1,2\n")
    gridmill.solve("crossword", table, words=words, keep=["<b>|[x](y)", "score"], out=tmp_path / "d")
    card = (tmp_path / "d" / "README.md").read_text()
    prose, recipe, _ = card.split("```")
    assert tomllib.loads(recipe.removeprefix("toml"))["words"] == [words.name]
    assert "<" not in card
    assert "](" not in prose
    assert {line.count("|") for line in prose.splitlines() if line.startswith("|")} == {4}
    assert "| `nodes` | int64 | The branches" in prose
    assert "entries' scores" not in prose  # this `score` is the user's
    assert "`.` is 0, `A` to `Z` are 1 to 26, `#` is 27" in prose
