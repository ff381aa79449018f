"""A book's pages of text: the title, the imprint, the contents, and the opening of each chapter."""

from collections.abc import Sequence
from typing import NamedTuple

from gridmill.base.errors import UsageError
from gridmill.exports.book.chapters import Chapter
from gridmill.exports.book.pages import CENTRE, LEFT, RIGHT, Page, Stroke, Text, bottom_of, line_within
from gridmill.exports.book.scripts import words_in
from gridmill.exports.book.style import Style
from gridmill.exports.credits import Credits, in_words

LINE = 1.45  # ems
MEASURE = 36  # the longest line that is easy to read, in ems
TITLE_SHARE = 1 / 11  # of the page's width, for the size of the title
SHRINKING = (1, 0.85, 0.7, 0.55, 0.4, 0.3)


class Entry(NamedTuple):
    """A line of the contents."""

    title: str
    page: Page
    is_main: bool = False


class _Flow:
    """Sets lines one under another, in a column in the middle of as many pages as they need."""

    def __init__(self, style: Style, top: float = 0, scale: float = 1) -> None:
        self.style, self.pages, self.y, self._scale = style, [Page()], top * style.height, scale
        self.width = min(style.width, MEASURE * style.type.body)
        self.left = (style.width - self.width) / 2

    def next_line(self, size: float) -> float:
        """Returns its baseline."""
        if self.y + LINE * size > bottom_of(self.style):
            self.pages.append(Page())
            self.y = 0
        self.y += LINE * size
        return self.y - (LINE - 1) * size

    def paragraph(self, text: str, size: float, *, bold: bool = False, anchor: float = CENTRE) -> None:
        fonts, size = self.style.fonts, size * self._scale
        text = fonts.printable(text)
        longest_word = max((fonts.width(word, size, bold=bold) for word in words_in(text)), default=1)
        size *= max(min(self.width / max(longest_word, 1), 1), 0.5)
        for line in fonts.wrapped(text, self.width, size, bold=bold) if text else ():
            y = self.next_line(size)
            self.add(Text(self.left + anchor * self.width, y, line, size, bold, anchor))

    def divider(self, gap: float) -> None:
        self.add(Stroke(self.left + 0.35 * self.width, self.left + 0.65 * self.width, self.y + gap))
        self.y += 2 * gap

    def add(self, *items: Text | Stroke) -> None:
        self.pages[-1].items += items


def _display_size(style: Style) -> float:
    return max(min(style.width, style.height) * TITLE_SHARE, 1.4 * style.type.body)


def title_page(style: Style, title: str, subtitle: str, credits: Credits) -> Page:
    size = _display_size(style)
    lesser = max(0.42 * size, style.type.body)
    for scale in SHRINKING:
        flow = _Flow(style, 0.2, scale)
        flow.width, flow.left = style.width, 0
        flow.paragraph(title, size, bold=True)
        flow.divider(0.6 * size)
        flow.paragraph(subtitle, lesser)
        flow.y = max(flow.y + size, 0.75 * bottom_of(style))
        flow.paragraph(credits.author, 1.2 * lesser)
        if len(flow.pages) == 1:
            return Page(flow.pages[0].items, is_bare=True)
    raise UsageError("the title page is too full; shorten --title, --subtitle or --author")


def imprint(style: Style, title: str, credits: Credits) -> Page:
    """The back of the title page."""
    lines = [credits.copyright, in_words(credits.date).partition(", ")[2] if credits.date else ""]
    for top in (0.8, 0.5, 0):
        flow = _Flow(style, top)
        for line in [title, *lines] if any(lines) else ():
            flow.paragraph(line, style.type.foot)
        if len(flow.pages) == 1:
            return Page(flow.pages[0].items, is_bare=True)
    raise UsageError("--copyright does not fit on a page; shorten it")


def contents(style: Style, entries: Sequence[Entry]) -> list[Page]:
    flow, size = _Flow(style, 0.04), style.type.body
    flow.paragraph("Contents", 0.7 * _display_size(style), bold=True)
    right = flow.left + flow.width
    for entry in entries:
        flow.y += 0.7 * size * entry.is_main
        if entry.is_main and flow.y + 2 * LINE * size > bottom_of(style):  # it stays with the next line
            flow.y = style.height
        x, y = flow.left + 1.2 * size * (not entry.is_main), flow.next_line(size)
        room = right - x - 3 * size
        name = line_within(style, x, y, entry.title, size, bold=entry.is_main, room=room)
        end = x + style.fonts.width(name.text, name.size, bold=name.bold) + 0.5 * size
        number = Text(right, y, str(entry.page.number), size, entry.is_main, RIGHT)
        flow.add(name, Stroke(end, max(right - 2.4 * size, end), y, is_dotted=True), number)
    return flow.pages


def chapter_opening(style: Style, chapter: Chapter, rules: Sequence[str]) -> list[Page]:
    """The chapter's title, its rules, and a list of its sections."""
    size, display = style.type.body, _display_size(style)
    for top in (0.16, 0):
        flow = _Flow(style, top)
        flow.paragraph(chapter.title, 0.85 * display, bold=True)
        flow.divider(0.6 * display)
        flow.paragraph("How to play", 1.1 * size, bold=True, anchor=LEFT)
        for rule in rules:
            flow.y += 0.5 * size
            flow.paragraph(rule, size, anchor=LEFT)
        flow.y += 1.5 * size
        for section in (section for section in chapter.sections if section.title):
            y, numbers = flow.next_line(1.1 * size), style.fonts.width(section.numbers, size)
            name = line_within(
                style, flow.left, y, section.name, size, room=max(flow.width - numbers - size, size)
            )
            flow.add(name, Text(flow.left + flow.width, y, section.numbers, size, anchor=RIGHT))
        if len(flow.pages) == 1:
            break
    return flow.pages
