"""Writes finished pages as a PDF file, with its fonts embedded and all its ink in shades of black."""

from collections.abc import Sequence
from typing import IO

from reportlab.pdfgen.canvas import Canvas

from gridmill.exports.book.fonts import Fonts
from gridmill.exports.book.pages import LEFT, RIGHT, Board, Page, Stroke, Text, line_within
from gridmill.exports.book.pen import ROUND, PdfPen
from gridmill.exports.book.style import Style
from gridmill.exports.credits import Credits, in_words
from gridmill.puzzle.painting import paint

FOLIO_WIDTH = 6  # ems


def print_pages(pages: Sequence[Page], file: IO[bytes], style: Style, title: str, credits: Credits) -> None:
    board_fonts = style.fonts.for_boards()
    canvas = Canvas(file, style.paper, invariant=True, initialFontName=board_fonts.first_name)
    _describe(canvas, title, credits)
    for number, page in enumerate(pages, 1):
        left, top = style.left_of(number), style.paper[1] - style.margin
        last_line = [] if page.is_bare else _last_line(number, style, title, credits)
        for item in [*page.head, *last_line, *page.items]:
            _draw(canvas, item, left, top, board_fonts if isinstance(item, Board) else style.fonts)
        for index, (name, is_main) in enumerate(page.bookmarks):
            canvas.bookmarkPage(key := f"{number}.{index}")
            canvas.addOutlineEntry(name, key, level=int(not is_main))
        canvas.showPage()
    canvas.save()


def _describe(canvas: Canvas, title: str, credits: Credits) -> None:
    """PDF has no field for a copyright, so that is the subject."""
    canvas.setTitle(title)
    canvas.setAuthor(credits.author)
    canvas.setSubject(credits.copyright)
    canvas.setCreator("gridmill")
    if day := credits.date:
        canvas.setDateFormatter(lambda *_: f"D:{day.year:04}{day:%m%d}120000Z")


def _last_line(number: int, style: Style, title: str, credits: Credits) -> list[Text]:
    """A book has its page number at the outer edge. Sheets have no imprint, so they carry the credits."""
    size = style.type.foot
    if style.is_book:
        folio, text, outer = str(number), title, RIGHT if number % 2 else LEFT
    else:
        author = credits.author * (credits.author not in credits.copyright)
        parts = [author, credits.copyright, in_words(credits.date) if credits.date else ""]
        folio, text, outer = f"Page {number}", " \N{MIDDLE DOT} ".join(filter(None, parts)), RIGHT
    y = style.height - 0.25 * size  # so that descenders stay out of the margin
    inner = line_within(style, 0, y, text, size, room=max(style.width - FOLIO_WIDTH * size, size))
    return [
        inner._replace(x=(1 - outer) * style.width, anchor=1 - outer),
        Text(outer * style.width, y, folio, size, style.is_book, outer),
    ]


def _draw(canvas: Canvas, item: Text | Stroke | Board, left: float, top: float, fonts: Fonts) -> None:
    match item:
        case Text(x, y, text, size, bold, anchor):
            x -= anchor * fonts.width(text, size, bold=bold)
            fonts.draw(canvas, left + x, top - y, text, size, bold=bold)
        case Stroke(start, end, y, is_dotted):
            canvas.saveState()
            canvas.setLineWidth(0.9 if is_dotted else 0.75)
            if is_dotted:
                canvas.setLineCap(ROUND)
                canvas.setDash([0, 4])
            canvas.line(left + end, top - y, left + start, top - y)  # from the right, so that dots line up
            canvas.restoreState()
        case Board(x, y, cell, picture):
            canvas.saveState()
            paint(picture, PdfPen(canvas, fonts, left + x, top - y, cell))
            canvas.restoreState()
