"""A book's text in other scripts."""

import sys
from pathlib import Path

import matplotlib
import numpy as np
import pypdfium2
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen

import gridmill
from gridmill.exports.book.fonts import Fonts
from gridmill.exports.book.scripts import words_in
from tests.exports.books import ink_on, pages_of

DEJAVU = str(Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSans.ttf")
RUSSIAN, POLISH = "\u0421\u0443\u0434\u043e\u043a\u0443", "\u0141\u00f3d\u017a"
SALAM, SHALOM = "\u0633\u0644\u0627\u0645", "\u05e9\u05dc\u05d5\u05dd"


@pytest.fixture
def book(made, tmp_path):
    def write(**options):
        gridmill.export(made("tenner"), tmp_path / "book.pdf", limit=1, layout="book", **options)
        return tmp_path / "book.pdf"

    return write


@pytest.fixture
def shaping():
    for name in ("uharfbuzz", "bidi"):
        pytest.importorskip(name)


def title_ink(path):
    """The title's line, cut to its ink."""
    ink = ink_on(pypdfium2.PdfDocument(path)[0], scale=4)
    ink = ink[ink.any(axis=1).argmax() :]
    ink = ink[: ink.any(axis=1).argmin()]
    columns = np.flatnonzero(ink.any(axis=0))
    return ink[:, columns[0] : columns[-1] + 1]


def test_a_font_prints_what_the_built_in_one_refuses(book):
    with pytest.raises(gridmill.UsageError, match=r"U\+0421 CYRILLIC CAPITAL LETTER ES.*`font`"):
        book(title=RUSSIAN)
    with pytest.raises(gridmill.UsageError, match=r"U\+017A"):
        book(author=POLISH)
    with pytest.raises(gridmill.UsageError, match=r"DejaVuSans.ttf has \u6771"):
        book(title="\u6771", font=DEJAVU)
    assert pages_of(book(title=RUSSIAN, author=POLISH, subtitle="", font=DEJAVU))[0].split() == [
        RUSSIAN,
        POLISH,
    ]


def test_a_damaged_font_is_named(book, tmp_path):
    (tmp_path / "cut.ttf").write_bytes(Path(DEJAVU).read_bytes()[:2000])
    with pytest.raises(gridmill.UsageError, match=r"cannot use the font .*cut\.ttf"):
        book(font=tmp_path / "cut.ttf")


@pytest.mark.parametrize(("module", "package"), [("uharfbuzz", "uharfbuzz"), ("bidi", "python-bidi")])
@pytest.mark.usefixtures("shaping")
def test_arabic_is_never_printed_unshaped(module, package, book, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(gridmill.GridmillError, match=f"pip install {package}"):
        book(title=SALAM, font=DEJAVU)


@pytest.mark.usefixtures("shaping")
def test_arabic_is_joined_and_runs_from_the_right(book, monkeypatch):
    """The reference is Unicode's presentation forms, put in order by hand and printed one by one."""
    shaped = title_ink(book(title=f"{SALAM} (12)", font=DEJAVU))
    monkeypatch.setattr("gridmill.exports.book.scripts._has_right_to_left", lambda _: False)
    by_hand = title_ink(book(title="(12) \ufee1\ufefc\ufeb3", font=DEJAVU))
    height, width = np.minimum(shaped.shape, by_hand.shape)
    assert shaped.shape == pytest.approx(by_hand.shape, abs=3)
    assert (shaped[:height, :width] != by_hand[:height, :width]).sum() < 0.25 * by_hand.sum()


@pytest.mark.usefixtures("shaping")
def test_a_wrapped_line_keeps_its_paragraphs_direction():
    fonts = Fonts([DEJAVU])
    lines = fonts.wrapped(f"{SHALOM} {SHALOM} abc {SHALOM}", 48, 10)
    assert lines == [f"\u200f{SHALOM} {SHALOM}", f"\u200fabc {SHALOM}"]


def test_japanese_breaks_between_characters_but_not_before_a_stop():
    assert words_in("\u6771\u4eac\u3002\u300c\u732b\u300d cat nap") == [
        *("\u6771", "\u4eac\u3002", "\u300c\u732b\u300d ", "cat ", "nap")
    ]


@pytest.mark.usefixtures("shaping")
def test_a_font_with_postscript_outlines(book, tmp_path):
    """Its one character is a solid bar, twice as wide as it is high."""
    pen, builder = T2CharStringPen(1000, None), FontBuilder(1000, isTTF=False)
    pen.moveTo((0, 0))
    for corner in ((1000, 0), (1000, 500), (0, 500)):
        pen.lineTo(corner)
    pen.closePath()
    names = [".notdef", "bar"]
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({0x6771: "bar"})
    builder.setupCFF("Bar", {}, dict.fromkeys(names, pen.getCharString()), {})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    builder.setupHorizontalHeader()
    builder.setupOS2(usWeightClass=700)
    builder.save(tmp_path / "bar.otf")
    ink = title_ink(book(title="\u6771" * 3, font=tmp_path / "bar.otf"))
    assert ink.mean() > 0.97
    assert ink.shape[1] / ink.shape[0] == pytest.approx(6, rel=0.05)
