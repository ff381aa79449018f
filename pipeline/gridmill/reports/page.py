"""Builds the report's HTML. `_tag` escapes all text; every other string joined here is markup."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from html import escape
from pathlib import PurePath

import numpy as np

from gridmill.base.quantities import duration, plural, wilson_interval
from gridmill.base.wording import inert
from gridmill.families import family_of
from gridmill.puzzle.pictures import legends_of
from gridmill.reports import charts
from gridmill.reports.figures import MAX_TALLIES, frequencies_in, load_of, values_in, win_rates_in
from gridmill.reports.info import summary_facts
from gridmill.reports.show import BOARD_COLUMNS, heading_of, rows_at
from gridmill.reports.survey import PER_PUZZLE, PUZZLE_ID, Survey, column_with_role, own_columns_of
from gridmill.reports.svg import BOARD_STYLE, svg_of
from gridmill.store.dataset import Dataset
from gridmill.store.manifest import shown_options

CHART_BARS, CHART_CATEGORIES = 30, 10
MAX_SAMPLES = 4
LARGEST_IN_FULL = 10**24
MAX_SAMPLE_CELLS = 4_000  # once the samples have so many cells, no more are drawn
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #30363d; background: #f5f7f9; margin: 0 }
main { max-width: 1080px; margin: auto; padding: 12px 20px 48px; overflow-wrap: anywhere }
h1 { font-size: 28px; margin: 18px 0 12px }
h2 { font-size: 19px; margin: 26px 0 10px }
h3 { font-size: 15px; margin: 0 }
p { color: #5c6670; font-size: 13px; margin: 0 0 8px }
dl, figure { background: white; border: 1px solid #e3e7ec; border-radius: 8px; margin: 0; padding: 12px 14px }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 18px; font-size: 14px }
dt { color: #5c6670 }
dd { margin: 0 }
section > div { display: grid; gap: 12px;
  grid-template-columns: repeat(auto-fill, minmax(min(420px, 100%), 1fr)) }
section > div:has(.board) { display: flex; flex-wrap: wrap }
figure:has(.board) { flex: 1 1 auto; max-width: 100%; box-sizing: border-box }
figure:has(.board) p { contain: inline-size }
.wide { grid-column: 1 / -1 }
.chart { display: block; width: 100% }
.chart text { font-family: system-ui, sans-serif !important }
.chart image { image-rendering: pixelated }
"""


def page_for(dataset: Dataset, title: str | None) -> str:
    recipe, survey = dataset.manifest["recipe"], Survey(dataset)
    title = title or f"{family_of(dataset).title}: {recipe['job']}"
    name = PurePath(dataset.path or "").name  # a page is passed on, so it does not tell where the folder is
    facts = {"dataset": name} | summary_facts(dataset)
    sections = {
        "Win rate": _win_rates(dataset),
        "Side by side": _comparisons(dataset, survey),
        "Heat map": _heat_maps(dataset),
        "Values": _values(dataset),
        "Distributions": _distributions(dataset, survey),
        "Sample boards": _samples(dataset),
        "Worker load": _load(dataset),
    }
    parts = [
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"{_tag('title', title)}<style>{STYLE}{BOARD_STYLE}</style></head>",
        f"<body><main>{_tag('h1', title)}<dl>",
        *(_tag("dt", name) + _tag("dd", text) for name, text in facts.items() if text),
        "</dl>",
        *(_section(heading, cards) for heading, cards in sections.items()),
        "</main></body></html>\n",
    ]
    return inert("\n".join(filter(None, parts)), keep="\n")


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>" if text else ""


def _section(heading: str, cards: Iterable[str]) -> str:
    content = "\n".join(cards)
    return content and f"<section>{_tag('h2', heading)}<div>{content}</div></section>"


def _card(heading: str, remark: str, drawing: str, *, wide: bool = False) -> str:
    opening = '<figure class="wide">' if wide else "<figure>"
    return f"{opening}<figcaption>{_tag('h3', heading)}{_tag('p', remark)}</figcaption>{drawing}</figure>"


def _distributions(dataset: Dataset, survey: Survey) -> Iterator[str]:
    """A chart for each column that has more than one value."""
    meanings = dataset.manifest.get("meanings", {}) | {PER_PUZZLE: "Of the puzzles that have any."}
    for histogram in survey.histograms(CHART_BARS, CHART_CATEGORIES):
        if histogram.name in survey.tallies and len(histogram.bars) > 1:
            chart = charts.amounts(histogram) if histogram.summary else charts.categories(histogram)
            spread = histogram.summary and f"From {histogram.summary}."
            yield _card(histogram.name, f"{meanings.get(histogram.name, '')} {spread}".strip(), chart)


def _win_rates(dataset: Dataset) -> Iterator[str]:
    if not (outcome := column_with_role(dataset, "outcome")) or not len(dataset):
        return
    amount = column_with_role(dataset, "amount")
    running, by_amount = win_rates_in(dataset, outcome, amount)
    wins, games = running.wins[-1], running.games[-1]
    low, high = wilson_interval(wins, games)
    remark = f"The 95% interval is {low:.2%} to {high:.2%}. The band shows how it narrowed."
    yield _card(f"{wins / games:.2%} of {plural(games, 'game')}", remark, charts.running_rate(running))
    if amount:
        remark = f"The win rate of the games with so many {amount}, and its 95% interval."
        yield _card(f"By {amount}", remark, charts.rates_by(amount, by_amount))


def _comparisons(dataset: Dataset, survey: Survey) -> Iterator[str]:
    for name, tallies in survey.by_contender.items():
        if ran := {contender: amounts for contender, amounts in tallies.items() if amounts}:
            meaning = dataset.manifest.get("meanings", {}).get(name, "")
            remark = f"{meaning} Range, quartiles and median, on a log scale."
            yield _card(name, remark, charts.side_by_side(ran))


def _heat_maps(dataset: Dataset) -> Iterator[str]:
    is_partial = {"limited", "gave_up"} & set(dataset.manifest["totals"]["status"])
    caveat = " Where the search stopped early, its first solutions are no fair sample." * bool(is_partial)
    own, options = own_columns_of(dataset), dataset.manifest["recipe"]["options"]
    if options.get("up_to_symmetry"):
        caveat += " Each class counts once, by its least solution."
    if "cell" in own and dataset.manifest["totals"]["puzzles"] > MAX_TALLIES:
        caveat += f" It covers the first {MAX_TALLIES:,} puzzles that have rows."
    is_mapped = {PUZZLE_ID, "solution"} <= own or {PUZZLE_ID, "cell", "symbol", "count", "share"} <= own
    for frequencies in frequencies_in(dataset) if is_mapped else ():
        what = "each symbol" if len(frequencies.shares) > 1 else "".join(frequencies.shares)
        heading = f"{_solutions(frequencies.solutions)} of {frequencies.of}"
        remark = f"How often each cell holds {what}.{caveat}"
        yield _card(heading, remark, charts.heat_maps(frequencies), wide=True)


def _solutions(count: int) -> str:
    return plural(count, "solution") if count < LARGEST_IN_FULL else f"{Decimal(count):.3g} solutions"


def _values(dataset: Dataset) -> Iterator[str]:
    is_by_value = {PUZZLE_ID, "value", "count", "share"} <= own_columns_of(dataset)
    for histogram in values_in(dataset, CHART_CATEGORIES) if is_by_value else ():
        function = shown_options(dataset.manifest["recipe"])["by"]
        yield _card(histogram.name, f"The commonest values of {function}.", charts.categories(histogram))


def _samples(dataset: Dataset) -> Iterator[str]:
    """Rows at even intervals instead of random ones, so that a dataset always gives the same page."""
    family, cells = family_of(dataset), 0
    positions = np.linspace(0, len(dataset) - 1, min(MAX_SAMPLES, len(dataset))).astype(int).tolist()
    for row in rows_at(dataset, positions):
        puzzle = str(row["puzzle"]) if "puzzle" in row else None
        boards = [str(row[name]) for name in BOARD_COLUMNS if row.get(name)]
        if row.get("status") == "invalid":
            yield _card("", heading_of(row), _tag("code", puzzle or ""))
        elif boards and "share" not in own_columns_of(dataset) and cells < MAX_SAMPLE_CELLS:
            pictures = [family.picture(board, puzzle) for board in boards]
            cells += len(boards[0].partition(":")[0])
            legend = _tag("p", " ".join(legends_of(pictures)))
            yield _card("", heading_of(row), "".join(map(svg_of, pictures)) + legend)


def _load(dataset: Dataset) -> Iterator[str]:
    units = dataset.units()
    if load := load_of(units):
        heading = f"{plural(len(units), 'unit')} on {plural(len(load.busy), 'worker')}"
        remark = f"Over {duration(load.seconds)}, a mean of {load.busy.sum(axis=0).mean():.2f} were busy."
        if load.pauses:
            remark += f" The time leaves out {plural(load.pauses, 'long pause')} in the run."
        yield _card(heading, remark, charts.worker_load(load), wide=True)
