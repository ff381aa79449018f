"""PDF books, read back with PDFium, and crossword files."""

import html
import re

import ipuz
import puz
import pypdfium2
import pytest

import gridmill

CLUE = "\u201cCr\u00e8me\u201d \u2014 it\u2019s 1\u20132 <b>&amp;</b> \u0141o\u0301d\u017a\u2026"


def pages_of(path):
    return [page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(path)]


def panels_in(path, kind):
    """The text after each heading of this kind, by its number."""
    found = (re.findall(rf"{kind} (\d+)(.*?)(?={kind} \d|\Z)", page, re.S) for page in pages_of(path))
    return {int(number): " ".join(text.split()) for panels in found for number, text in panels}


def board_on(page, rows, columns):
    """Reads a page with one board: the characters and dots in each cell of its printed grid."""
    paths = [item.get_bounds() for item in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_PATH])]
    (left, bottom, *_), (*_, right, top) = (
        map(min, zip(*paths, strict=True)),
        map(max, zip(*paths, strict=True)),
    )
    cell, text = (right - left) / columns, page.get_textpage()
    assert (top - bottom) / rows == pytest.approx(cell, rel=0.05)  # the bounds include the lines' width
    marks = [(text.get_text_range(i, 1), text.get_charbox(i)) for i in range(text.count_chars())]
    marks += [("M", box) for box in paths if 0.4 < min(box[2] - box[0], box[3] - box[1]) / cell < 0.7]
    board = [["."] * columns for _ in range(rows)]
    for mark, (x0, y0, x1, y1) in marks:
        if mark.strip() and bottom < y0 < top and y1 - y0 > 0.3 * cell:
            board[int((top - (y0 + y1) / 2) // cell)][int(((x0 + x1) / 2 - left) // cell)] = mark
    return "/".join(map("".join, board))


@pytest.mark.parametrize("name", ["sudoku", "sudoku 6x6", "tenner", "static", "crossword"])
def test_every_symbol_is_in_its_cell(name, made, tmp_path):
    gridmill.export(made(name), tmp_path / "book.pdf", limit=1)
    row, shape = made(name)[0], made(name).to_numpy("puzzle").shape[1:]
    puzzle, solution = (board_on(page, *shape) for page in pypdfium2.PdfDocument(tmp_path / "book.pdf"))
    assert solution.replace("/", "") == row["solution"].replace("/", "").replace("#", ".")
    first, cells, suffix = pages_of(tmp_path / "book.pdf")[0], *row["puzzle"].partition(":")[::2]
    if name == "crossword":
        assert "".join(re.findall("[A-Z]", puzzle)) == max(row["across"], key=len)
        assert set(row["across"] + row["down"]) <= set(first.split())
    else:
        assert puzzle.replace("/", "") == cells.replace("/", "")
        assert {"tenner": suffix.replace(",", " "), "static": "6 mines"}.get(name, "") in first


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_a_book_is_numbered_and_graded_with_solutions_at_the_back(paper, size, made, tmp_path):
    book, title = tmp_path / "book.pdf", "<b>Zo\u00eb\u2019s</b> (book) \\ &amp;"
    gridmill.export(
        made("sudoku").select("puzzle", "solution"), book, per_page=4, limit=9, paper=paper, title=title
    )
    pages = pages_of(book)
    assert [page.count("Puzzle ") for page in pages] == [4, 4, 1] + [0] * len(pages[3:])
    assert [page.count("Solution ") > 0 for page in pages] == [False] * 3 + [True] * len(pages[3:])
    assert all(page.startswith(title) for page in pages)
    assert pypdfium2.PdfDocument(book)[0].get_size() == pytest.approx(size, abs=0.5)
    puzzles, solutions = panels_in(book, "Puzzle"), panels_in(book, "Solution")
    for number, row in zip(range(1, 10), made("sudoku"), strict=False):
        assert puzzles[number].replace(" ", "") == f"({row['difficulty']}){row['puzzle'].replace('.', '')}"
        assert solutions[number].replace(" ", "") == row["solution"]


def test_a_book_has_only_puzzles_with_one_solution(made, tmp_path):
    assert gridmill.export(made("solved"), tmp_path / "book.pdf") == 1
    assert list(panels_in(tmp_path / "book.pdf", "Puzzle")) == [1]


@pytest.fixture
def clue_file(made, tmp_path):
    """Each word's clue starts with the word backwards. The very last word has none."""
    words = [word for row in made("crossword") for word in row["across"] + row["down"]]
    path = tmp_path / "clues.tsv"
    path.write_text("".join(f"{word.lower()}\t{word[::-1]} {CLUE}\n" for word in words if word != words[-1]))
    return path


def test_clues_in_a_book_stay_on_the_page(made, clue_file, tmp_path, caplog):
    first = made("crossword")[0]["across"][0]
    clue_file.write_text(clue_file.read_text() + f"{first}\t{'W' * 90} \x07\n")
    gridmill.export(made("crossword"), tmp_path / "book.pdf", clues=clue_file)
    panels = panels_in(tmp_path / "book.pdf", "Puzzle")
    printed = CLUE.replace("o\u0301d\u017a", "\u00f3dz")
    assert all(f"{word[::-1]} {printed}" in panels[2] for word in made("crossword")[1]["down"])
    assert f"Across1{'W' * 90}" in panels[1].replace(" ", "")
    assert "prints \u017a as z; to keep accents, use" in caplog.text
    for page in pypdfium2.PdfDocument(tmp_path / "book.pdf"):
        left, bottom, right, _ = zip(*(item.get_bounds() for item in page.get_objects()), strict=True)
        assert min(*left, *bottom, page.get_width() - max(right)) > 40


def test_puz_and_ipuz_agree_with_puzpys_numbering(made, clue_file, tmp_path, caplog):
    dataset = made("crossword")
    for name in ("puz", "ipuz"):
        assert (
            gridmill.export(dataset, tmp_path / name, format=name, clues=clue_file, title="A <i> \u2014 B")
            == 7
        )
    assert "has no clue for 1 word" in caplog.text
    lacking = dataset[-1]["down"][-1]
    for row in dataset:
        lite = puz.read(tmp_path / "puz" / f"crossword-{row['id']:05}.puz")
        document = ipuz.read((tmp_path / "ipuz" / f"crossword-{row['id']:05}.ipuz").read_text())
        assert (lite.title, lite.version) == (f"A <i> -- B {row['id'] + 1}", b"1.3")
        assert document["title"] == f"A &lt;i&gt; \u2014 B {row['id'] + 1}"
        assert lite.solution == row["solution"].replace("/", "").replace("#", ".")
        assert lite.fill == re.sub("[A-Z]", "-", lite.solution)
        assert "/".join(map("".join, document["solution"])) == row["solution"]
        numbering, squares = lite.clue_numbering(), ["#" if cell == "." else 0 for cell in lite.solution]
        for direction in ("across", "down"):
            entries = getattr(numbering, direction)
            assert [entry.solution for entry in entries] == row[direction]
            for entry, (number, text) in zip(entries, document["clues"][direction.capitalize()], strict=True):
                squares[entry.cell], start = entry.number, entry.solution[::-1]
                assert number == entry.number
                if entry.solution == lacking:
                    assert entry.text == text == f"Clue for {number} {direction} ({len(lacking)} letters)"
                else:
                    assert entry.text == f'{start} "Cr\u00e8me" -- it\'s 1-2 <b>&amp;</b> L\u00f3dz...'
                    assert text == html.escape(f"{start} {CLUE}".replace("o\u0301", "\u00f3"))
        assert [square for line in document["puzzle"] for square in line] == squares


@pytest.mark.parametrize(
    ("content", "clue"),
    [
        (b'# mine\nword\tclue\n\ncat\tOld\nC-a t\t"Meow!"\t50\n', '"Meow!"'),
        (b'cat\t"""Meow!"", say"\r\n', '"Meow!", say'),
        (b'"cat"\t"Two\nlines"\n', "Two lines"),
        ("c\u00e2t\tCaf\u00e9 pet".encode("cp1252"), "Caf\u00e9 pet"),
        ("My clues\ncat\t\u732b \u2014 pet".encode("utf-16"), "\u732b \u2014 pet"),
    ],
)
def test_clue_files_as_people_save_them(content, clue, tmp_path):
    (tmp_path / "clues").write_bytes(content)
    gridmill.export(
        gridmill.solve("crossword", ["CAT"]), tmp_path / "out", format="puz", clues=tmp_path / "clues"
    )
    assert puz.read(tmp_path / "out" / "crossword-00000.puz").clues == [clue]


def test_a_file_without_clues_is_refused(made, tmp_path):
    (tmp_path / "clues").write_text("cat,Pet\n")
    with pytest.raises(gridmill.UsageError, match="a word, a tab and its clue"):
        gridmill.export(made("crossword"), tmp_path / "book.pdf", clues=tmp_path / "clues")
