import re
import sys
from collections import Counter
from html.parser import HTMLParser

import numpy as np
import pyarrow as pa
import pytest

import gridmill
from gridmill.reports.figures import frequencies_in, load_of, win_rates_in
from gridmill.reports.info import describe
from gridmill.reports.survey import Survey
from gridmill.store.unit_log import SCHEMA


class Page(HTMLParser):
    def __init__(self, dataset, folder, **options):
        super().__init__()
        self.tags, self.links, self.texts = Counter(), [], []
        gridmill.report(dataset, folder / "report.html", **options)
        self.source = (folder / "report.html").read_text()
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("sudoku", ["difficulty", "clues", "rating", "Sample boards"]),
        ("positions", ["clues", "10 mines"]),
        ("crossword", ["score"]),
        ("layouts", ["How often each cell holds a mine.", "5 solutions of puzzle 1"]),
        ("played", ["Win rate", "By guesses", "games played"]),
        ("compared", ["Side by side", "backtrack", "propagate", "1,000"]),
        ("estimated", ["status"]),
        ("nothing", []),
    ],
)
def test_the_page_has_the_jobs_sections_and_needs_no_other_file(name, texts, made, tmp_path):
    page = Page(made(name), tmp_path)
    assert {*texts, "Worker load"} <= set(page.texts)
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert not re.search(r"https?://|url\([^#]|@import", page.source)


def test_a_users_text_is_escaped(tmp_path):
    text = "<script>alert(1)</script> $\\frac$ & <img src=x>"
    table = pa.table(
        {"puzzle": [text, "." * 16], "technique": [text[:8] + "$\\frac$", "東"], "rating": ["a", "b"]}
    )
    folder = tmp_path / "<img src=y>"
    gridmill.solve("sudoku", table, skip_invalid=True, keep=["technique", "rating"], out=folder)
    page = Page(folder, tmp_path, title=text)
    assert not page.tags["script"] + page.tags["img"]
    assert (page.texts.count(text), page.texts.count(folder.name)) == (3, 1)
    assert "<script>$\\frac$" in page.texts


def test_a_mines_frequency_is_its_exact_chance():
    boards = ["1...../..2.../....../.....1:5", ".1./...:1"]
    maps = frequencies_in(gridmill.enumerate("minesweeper", boards))
    assert maps[0].solutions > 1000
    for found, row in zip(maps, gridmill.solve("minesweeper", boards), strict=True):
        assert found.shares["a mine"].ravel() == pytest.approx(
            [chance or 0 for chance in row["probabilities"]]
        )


def test_many_puzzles_are_mapped_by_size(tmp_path):
    dataset = gridmill.enumerate("sudoku", ["." * 16] * 4 + ["." * 36], limit=288)
    small, large = frequencies_in(dataset)
    assert (small.of, small.solutions, large.solutions) == ("the 4x4 puzzles", 4 * 288, 288)
    assert list(small.shares) == list("1234")
    assert (np.array(list(small.shares.values())) == 0.25).all()
    assert "288 solutions of the 6x6 puzzles" in Page(dataset, tmp_path).texts


def test_win_rates_are_those_of_the_rows(tiny_units):
    tiny_units()
    dataset = gridmill.simulate("minesweeper", n=200)
    assert len(list(dataset.iter_batches())) > 1
    won, guesses = dataset.to_numpy("won"), dataset.to_numpy("guesses")
    running, by_guesses = win_rates_in(dataset, "won", "guesses")
    assert (running.wins, running.games[-1]) == ([won[:games].sum() for games in running.games], 200)
    assert by_guesses.wins == [won[guesses == level].sum() for level in by_guesses.points]
    assert by_guesses.games == [(guesses == level).sum() for level in by_guesses.points]


def test_each_algorithm_has_its_own_figures(made):
    dataset = made("compared")
    found = {name: amounts.mean for name, amounts in Survey(dataset).by_contender["checks"].items()}
    assert found == pytest.approx(dataset.to_pandas().groupby("algorithm")["checks"].mean().to_dict())


def test_load_leaves_out_long_pauses():
    units = [("a", 0, 2), ("b", 1, 1), ("a", 1002, 2)]
    rows = [
        {"worker": worker, "started": start * 10**6, "seconds": length} for worker, start, length in units
    ]
    load = load_of(pa.Table.from_pylist(rows, SCHEMA))
    assert (load.seconds, load.pauses) == (4, 1)
    assert load.busy.reshape(2, 4, -1).mean(axis=2) == pytest.approx(np.array([[1, 1, 1, 1], [0, 1, 0, 0]]))


def test_a_missing_extra_names_the_install_command(made, tmp_path, monkeypatch):
    for package in ("matplotlib", "reportlab"):
        monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(gridmill.GridmillError, match="pip install matplotlib"):
        gridmill.report(made("tenner"), tmp_path / "report.html")
    with pytest.raises(gridmill.GridmillError, match="pip install reportlab"):
        gridmill.export(made("tenner"), tmp_path / "book.pdf")
    assert not list(tmp_path.iterdir())


def test_no_page_tells_where_the_files_are(tmp_path):
    (tmp_path / "mine.txt").write_text("cat\ndog\n")
    (tmp_path / "by.py").write_text("def first(grids):\n    return grids[:, 0, 0]\n")
    options = {"words": tmp_path / "mine.txt", "by": f"{tmp_path}/by.py:first", "out": tmp_path / "pets"}
    dataset = gridmill.tally("crossword", ["..."], **options)
    page, card = Page(dataset, tmp_path), (dataset.path / "README.md").read_text()
    assert "pets" in page.texts
    for text in (page.source, card):
        assert [part in text for part in (tmp_path.name, "mine.txt", "by.py:first")] == [False, True, True]
    assert gridmill.verify(dataset)


@pytest.mark.parametrize(
    "asked", [{}, {"difficulty": "easy"}, {"difficulty": "easy,medium"}, {"trace": True}]
)
def test_an_implied_rate_is_shown_though_the_recipe_lacks_it(asked, tmp_path):
    manifest = gridmill.generate("sudoku", n=2, out=tmp_path / "old", **asked).path / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"rate": true', '"rate": false'))
    dataset = gridmill.open(tmp_path / "old")
    for text in (describe(dataset, "old"), Page(dataset, tmp_path).source):
        assert ("rate=true" if asked else "rate=false") in text
