"""The `pdf` format: a book to print, with the solutions at the back.

Lengths are in points. Text is drawn literally, and never read as markup.
"""

from collections.abc import Sequence
from typing import IO

from gridmill.base.errors import UsageError
from gridmill.base.quantities import plural
from gridmill.exports.book import front_matter
from gridmill.exports.book.chapters import Chapter, Puzzle, chapters_of, puzzles_of
from gridmill.exports.book.front_matter import Entry
from gridmill.exports.book.pages import Page, Side, board_pages
from gridmill.exports.book.panels import Panel, puzzle_panel, solution_panel
from gridmill.exports.book.printing import print_pages
from gridmill.exports.book.style import Style
from gridmill.exports.characters import one_line
from gridmill.exports.clues import Clues
from gridmill.exports.credits import Credits, day_in
from gridmill.exports.options import ExportOptions
from gridmill.exports.source import Source
from gridmill.puzzle.phrases import listed

SHEET_PAPERS = ("a4", "letter")
MOST_KINDS_NAMED = 4


def write_pdf(source: Source, file: IO[bytes]) -> int:
    options, clues = source.options, Clues(source)
    style = Style.of(options, is_book=_is_book(options, len(source.parts)))
    source = source.solved(uniquely=True)
    puzzles = puzzles_of(source)
    clues.require_all(source)
    families = {puzzle.row.part.family.title for puzzle in puzzles}
    title = one_line(options.title or (min(families) if len(families) == 1 else "Puzzles"))
    first_day = min(filter(None, (day_in(puzzle.row.date) for puzzle in puzzles)), default=None)
    credits = Credits.of(options, options.date or first_day)
    if style.is_book:
        pages = _book(chapters_of(puzzles), clues, style, title, options.subtitle, credits)
    else:
        credits = credits._replace(date=day_in(options.date))  # the first row's would be on every page
        pages = _sheets(puzzles, clues, style, title, is_mixed=len(families) > 1)
    print_pages(pages, file, style, title, credits)
    style.fonts.warn_of_respelling()
    clues.warn_of_missing()
    return len(puzzles)


def _is_book(options: ExportOptions, datasets: int) -> bool:
    if options.layout == "sheets" and options.subtitle:
        raise UsageError("--subtitle is for a title page, and --layout sheets has none; drop one of them")
    if options.layout:
        return options.layout == "book"
    has_parts_of_book = options.author or options.subtitle or options.gutter
    return bool(has_parts_of_book or datasets > 1 or options.paper not in SHEET_PAPERS)


def _sheets(
    puzzles: Sequence[Puzzle], clues: Clues, style: Style, title: str, *, is_mixed: bool
) -> list[Page]:
    """The puzzles in their order, with the rules at the foot of each page."""
    panels = [puzzle_panel(puzzle, clues, style.fonts, names_family=is_mixed) for puzzle in puzzles]
    return [
        *board_pages(panels, style, style.puzzles, title),
        *board_pages(list(map(solution_panel, puzzles)), style, style.solutions, f"{title}: Solutions"),
    ]


def _book(
    chapters: Sequence[Chapter],
    clues: Clues,
    style: Style,
    title: str,
    subtitle: str | None,
    credits: Credits,
) -> list[Page]:
    body: list[Page] = []
    entries: list[Entry] = []
    for chapter in chapters:
        pages, own = _chapter(chapter, clues, style)
        body += pages
        entries += own
    for chapter in chapters:
        panels = list(map(solution_panel, chapter.puzzles))
        body += (pages := board_pages(panels, style, style.solutions, "Solutions", chapter.title))
        entries += [Entry("Solutions", pages[0], is_main=True)] * (chapter is chapters[0])
        entries += [Entry(chapter.title, pages[0])] * (len(chapters) > 1)
    subtitle = _summary(chapters) if subtitle is None else subtitle
    opening = [
        front_matter.title_page(style, title, subtitle, credits),
        front_matter.imprint(style, title, credits),
    ]
    # The contents take the same room whatever their page numbers are.
    first = len(opening) + len(front_matter.contents(style, entries)) + 1
    body = _numbered(body, first)
    for entry in entries:
        entry.page.bookmarks.append((entry.title, entry.is_main))
    pages = [*opening, *front_matter.contents(style, entries), *body]
    return pages + [Page(is_bare=True)] * (len(pages) % 2)  # a leaf has two sides


def _chapter(chapter: Chapter, clues: Clues, style: Style) -> tuple[list[Page], list[Entry]]:
    """The rules come first. A page repeats only those that the chapter's puzzles do not all have."""
    panels = [
        [puzzle_panel(one, clues, style.fonts) for one in section.puzzles] for section in chapter.sections
    ]
    rules = [panel.rules for section in panels for panel in section]
    shared = [rule for rule in rules[0] if all(rule in others for others in rules)]

    def without_shared(panel: Panel) -> Panel:
        return panel._replace(rules=[rule for rule in panel.rules if rule not in shared])

    pages = front_matter.chapter_opening(style, chapter, shared)
    opening, entries = len(pages), [Entry(chapter.title, pages[0], is_main=True)]
    for section, own in zip(chapter.sections, panels, strict=True):
        added = board_pages(list(map(without_shared, own)), style, style.puzzles, chapter.title, section.name)
        entries += [Entry(section.name, added[0])] * bool(section.title)
        pages += added
    if pages[opening].side == Side.LEFT:  # so that a blank page comes before the chapter, and not in it
        pages[opening - 1].side = Side.RIGHT
    return pages, entries


def _numbered(pages: Sequence[Page], first: int) -> list[Page]:
    """A blank page goes before one that would be on the wrong side."""
    numbered: list[Page] = []
    for page in pages:
        if page.side not in (None, Side((first + len(numbered)) % 2)):
            numbered.append(Page(is_bare=True))
        page.number = first + len(numbered)
        numbered.append(page)
    return numbered


def _summary(chapters: Sequence[Chapter]) -> str:
    count = plural(sum(len(chapter.puzzles) for chapter in chapters), "puzzle")
    titles = [chapter.title for chapter in chapters]
    if len(chapters) > MOST_KINDS_NAMED:
        return f"{count} of {len(chapters)} kinds"
    return f"{count}: {listed(titles)}" if len(titles) > 1 else f"{count} with solutions"
