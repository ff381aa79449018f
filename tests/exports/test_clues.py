"""Clues and credits, in crossword files and in books."""

import datetime
import html
import json
import re

import ipuz
import puz
import pypdfium2
import pytest

import gridmill
from tests.exports.books import margins_of, pages_of, panels_in

CLUE = "\u201cCr\u00e8me\u201d \u2014 it\u2019s 1\u20132 <b>&amp;</b> \u0141o\u0301d\u017a\u2026"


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
    assert "prints \u017a as z; to avoid that, use" in caplog.text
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


def words_in(dataset):
    return sorted({word for row in dataset for word in row["across"] + row["down"]})


def test_clues_that_would_crowd_their_grid_face_it(made, tmp_path):
    dataset, clues = made("crossword"), tmp_path / "clues.tsv"
    clues.write_text("".join(f"{word}\t{word[::-1]} {'and so on ' * 18}\n" for word in words_in(dataset)))
    gridmill.export(dataset, tmp_path / "book.pdf", clues=clues, paper="a5", limit=2)
    pages = [" ".join(page.split()) for page in pages_of(tmp_path / "book.pdf")]
    for number in (1, 2):
        (index,) = (index for index, page in enumerate(pages) if f"Puzzle {number}" in page)
        assert index % 2 == 1, "it is a left-hand page"
        assert all(f"{word[::-1]} and" in pages[index + 1] for word in words_in([dataset[number - 1]]))
    book = pypdfium2.PdfDocument(tmp_path / "book.pdf")
    assert min(min(margins) for margins in map(margins_of, book) if margins) > 34


@pytest.mark.parametrize("format", ["pdf", "json", "ipuz", "puz"])
def test_strict_lists_the_words_to_clue_until_none_is_left(format, made, tmp_path):
    dataset, listed = made("crossword"), tmp_path / "out-missing-clues.tsv"
    words = words_in(dataset)

    def refused(name, *clues):
        with pytest.raises(gridmill.UsageError, match=f"no clue for(.|\n)*{name}"):
            gridmill.export(dataset, tmp_path / "out", format=format, strict=True, clues=clues)
        assert not (tmp_path / "out").exists()
        return (tmp_path / name).read_text()

    assert refused(listed.name) == refused(listed.name, listed) == "".join(f"{word}\t\n" for word in words)
    begun = listed.read_text().replace("\t\n", "\t1984 hit\n", len(words) - 2)
    listed.write_text(begun)
    rest = tmp_path / "out-missing-clues-2.tsv"
    assert refused(rest.name, listed) == f"{words[-2]}\t\n{words[-1]}\t\n"
    assert listed.read_text() == begun
    rest.write_text(rest.read_text().replace("\n", "Last\n"))
    assert gridmill.export(dataset, tmp_path / "out", format=format, strict=True, clues=[rest, listed]) == 7


def test_each_dataset_spells_the_clue_file_in_its_own_way(tmp_path):
    (words := tmp_path / "words.txt").write_text("b\u00e4r\n")
    (clues := tmp_path / "clues.tsv").write_text("b\u00e4r\tBear\n")
    plain = gridmill.solve("crossword", ["..."], words=words)
    folded = gridmill.solve("crossword", ["...."], words=words, fold="\u00e4=ae")
    gridmill.export([plain, folded], tmp_path / "out.json", clues=clues, strict=True)
    entries = [puzzle["entries"][0] for puzzle in json.loads((tmp_path / "out.json").read_text())]
    assert [(entry["answer"], entry["clue"]) for entry in entries] == [("BAR", "Bear"), ("BAER", "Bear")]


@pytest.mark.parametrize(
    ("daily", "options", "day", "notice"),
    [
        (None, {"date": datetime.date(2031, 3, 2)}, "2031-03-02", "\u00a9 2031 Q & A"),
        ("2030-12-31", {"date": "2031-03-02", "copyright": "CC0"}, "2030-12-31", "CC0"),
    ],
)
def test_files_have_the_credits(daily, options, day, notice, tmp_path):
    dataset = gridmill.generate("crossword", n=1, daily=daily)
    for name in ("ipuz", "puz", "pdf"):
        gridmill.export(dataset, tmp_path / name, format=name, author="Q & A", **options)
    document = ipuz.read((tmp_path / "ipuz/crossword-00000.ipuz").read_text())
    assert [html.unescape(document[name]) for name in ("author", "copyright")] == ["Q & A", notice]
    assert datetime.datetime.strptime(document["date"], "%m/%d/%Y").date().isoformat() == day
    lite = puz.read(tmp_path / "puz/crossword-00000.puz")
    assert (lite.author, lite.copyright, lite.notes) == ("Q & A", notice, day)
    assert lite.title == document["title"] == "Crossword" + ", Tuesday, 31 December 2030" * bool(daily)
    facts, pages = pypdfium2.PdfDocument(tmp_path / "pdf").get_metadata_dict(), pages_of(tmp_path / "pdf")
    assert (facts["Author"], facts["Subject"], facts["CreationDate"][:10]) == ("Q & A", notice, "D:20310302")
    assert "Q & A" in pages[0]
    assert pages[1].splitlines() == ["Crossword", notice, "2 March 2031"]
    assert ("Tue 31 Dec 2030" in "".join(pages)) == bool(daily)
