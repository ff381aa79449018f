"""Pictures and JSON, for every family."""

import functools
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import gridmill
from gridmill.families import BUILT_IN
from tests.exports.books import panels_in

SMALL = {
    "minesweeper": {"kind": "static"},
    "nonogram": {"size": "5x7"},
    "sudoku": {"variant": "killer", "size": 6},
}
SHADED = {("nonogram", "-solution"), ("slitherlink", "-solution")}
SVG = "{http://www.w3.org/2000/svg}"


@functools.cache
def one_of(name):
    return gridmill.generate(name, n=1, **SMALL.get(name, {}))


def exported(datasets, tmp_path, **options):
    gridmill.export(datasets, tmp_path / "out.json", **options)
    return json.loads((tmp_path / "out.json").read_text())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Has the same puzzles in each format."""
    folder, datasets = tmp_path_factory.mktemp("pictures"), list(map(one_of, BUILT_IN))
    for format, options in {"svg": {"width": 800}, "png": {"width": 800}, "pdf": {}}.items():
        assert gridmill.export(datasets, folder / format, format=format, **options) == len(datasets)
    return folder


@pytest.mark.parametrize(("id", "name"), list(enumerate(BUILT_IN)))
def test_the_three_formats_show_the_same_solution(id, name, folder):
    """The PNG has ink wherever the SVG has a line or text, and is otherwise mostly white."""
    for ending in ("", "-solution"):
        svg = ElementTree.parse(folder / f"svg/{name}-{id:05}{ending}.svg").getroot()
        image = Image.open(folder / f"png/{name}-{id:05}{ending}.png")
        assert image.size == (800, int(svg.get("height"))) == (int(svg.get("width")), image.height)
        left, top, width, _ = map(float, svg.get("viewBox").split())
        greys, scale = np.asarray(image), 800 / width

        def around(x, y, reach, greys=greys, scale=scale, left=left, top=top):
            x, y, reach = round((x - left) * scale), round((y - top) * scale), round(reach * scale) + 1
            return greys[max(y - reach, 0) : y + reach, max(x - reach, 0) : x + reach]

        for text in svg.iter(SVG + "text"):
            size = float(text.get("font-size"))
            assert np.ptp(around(float(text.get("x")), float(text.get("y")) - 0.36 * size, 0.35 * size)) > 90
        for line in svg.iter(SVG + "line"):
            assert around(float(line.get("x1")), float(line.get("y1")), 1).min() < 170
        assert np.median(greys) == 255 or name == "kakuro" or (name, ending) in SHADED
    shown = "".join(text.text for text in svg.iter(SVG + "text"))
    assert sorted(solutions_in(folder / "pdf")[id + 1].replace(" ", "")) == sorted(shown.replace(" ", ""))


@functools.cache
def solutions_in(path):
    return panels_in(path, "Solution")


def test_an_svg_has_each_given_in_its_cell_and_no_answer(made, tmp_path):
    gridmill.export(made("sudoku"), tmp_path, format="svg", limit=1)
    gridmill.export(made("sudoku"), tmp_path, format="svg", limit=1, overwrite=True)
    row = made("sudoku")[0]
    for path, board in zip(sorted(tmp_path.iterdir()), (row["solution"], row["puzzle"]), strict=True):
        cells = ["."] * 81
        for text in ElementTree.parse(path).iter(SVG + "text"):
            cells[int(text.get("y")) // 100 * 9 + int(text.get("x")) // 100] = text.text
        assert "".join(cells) == board


@pytest.mark.parametrize("name", BUILT_IN)
def test_json_has_the_boards_as_arrays(name, tmp_path):
    (puzzle,), row = exported(one_of(name), tmp_path), one_of(name)[0]
    assert (puzzle["id"], puzzle["family"], puzzle["key"]) == (0, name, str(row["key"]))
    assert puzzle.get("difficulty") == row.get("difficulty")
    for field, column in (("cells", "puzzle"), ("solution", "solution")):
        assert np.shape(puzzle[field]) == (puzzle["height"], puzzle["width"])
        cells = "".join(cell or "." for line in puzzle[field] for cell in line)
        assert cells == row[column].partition(":")[0].replace("/", "")


def towers_seen(heights):
    return len(set(np.maximum.accumulate(heights)))


def test_an_app_can_check_a_solution_by_the_rules_in_json(tmp_path):
    names = [
        "sudoku",
        "kakuro",
        "futoshiki",
        "skyscrapers",
        "nonogram",
        "starbattle",
        "tenner",
        "minesweeper",
    ]
    for puzzle in exported(list(map(one_of, names)), tmp_path):
        grid, kinds = np.array(puzzle["solution"]), set()
        for rule in puzzle["rules"]:
            cells, numbers = [grid[y, x] or "." for y, x in rule["cells"]], rule["numbers"]
            kinds.add(rule["kind"])
            match rule["kind"]:
                case "cage":
                    assert [sum(map(int, cells))] == numbers
                case "less":
                    assert cells[0] < cells[1]
                case "visible":
                    assert [towers_seen(list(map(int, cells)))] == numbers
                case "runs":
                    assert list(map(len, re.findall("X+", "".join(cells)))) == numbers
                case "regions":
                    assert cells.count("X") == 1
                case "sums":
                    assert grid.astype(int).sum(axis=0).tolist() == numbers
                case "mines":
                    assert [(grid == "M").sum()] == numbers
                case kind:
                    assert (kind, numbers) == ("stars", [1])
        assert kinds
        assert puzzle.get("box") == ({"width": 3, "height": 2} if puzzle["family"] == "sudoku" else None)


def test_json_has_a_crosswords_entries_clues_and_date(tmp_path):
    dataset = gridmill.generate("crossword", n=2, daily="2030-12-31")
    (tmp_path / "clues.tsv").write_text(f'{dataset[0]["across"][0]}\t<\u732b>\u2028"\n')
    puzzles = exported(dataset, tmp_path, clues=tmp_path / "clues.tsv")
    assert [puzzle["date"] for puzzle in puzzles] == ["2030-12-31", "2031-01-01"]
    assert [entry["clue"] for entry in puzzles[0]["entries"][:2]] == ['<\u732b> "', None]
    for puzzle, row in zip(puzzles, dataset, strict=True):
        assert [entry["answer"] for entry in puzzle["entries"]] == row["across"] + row["down"]
        for entry in puzzle["entries"]:
            y, x, grid = entry["row"], entry["column"], np.array(puzzle["solution"])
            line = grid[y, x:] if entry["direction"] == "across" else grid[y:, x]
            assert "".join(line).split("#")[0] == entry["answer"]


@pytest.mark.parametrize(("name", "rows"), [("games", 9), ("counted", 2), ("rated", 1), ("fills", 5)])
def test_json_takes_any_dataset_of_puzzles(name, rows, made, tmp_path):
    assert len(exported(made(name), tmp_path)) == rows


@pytest.mark.parametrize(("name", "rows", "solutions"), [("games", 9, 9), ("counted", 2, 0), ("rated", 1, 1)])
def test_pictures_take_any_dataset_of_puzzles(name, rows, solutions, made, tmp_path):
    assert gridmill.export(made(name), tmp_path, format="svg") == rows
    assert len(list(tmp_path.iterdir())) == rows + solutions
    assert len(list(tmp_path.glob("*-solution.svg"))) == solutions


@pytest.mark.parametrize("name", ["compared", "played"])
def test_pictures_need_a_row_for_each_puzzle(name, made, tmp_path):
    with pytest.raises(gridmill.UsageError, match="needs a row for each puzzle, as"):
        gridmill.export(made(name), tmp_path, format="svg")


def test_json_without_rows_is_an_empty_array(made, tmp_path):
    assert exported(made("tenner"), tmp_path, filter="clues=0") == []
