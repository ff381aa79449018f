"""`info` and `show`."""

import json
import re
import statistics
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridmill
from gridmill.cli.app import run_command
from gridmill.reports import histograms
from gridmill.reports.histograms import Amounts, Categories


def rows_under(label, values):
    """What a reader would take a bar's label to cover."""
    low, *high = (float(number) for number in re.split(" to <?", label.replace(",", "")))
    return sum(
        low <= value < high[0] if "<" in label else low <= value <= max([low, *high]) for value in values
    )


@given(
    st.lists(st.integers(-50, 50), min_size=1)
    | st.lists(st.integers(0, 10**15), min_size=1)
    | st.lists(st.integers(10**6, 10**6 + 9), min_size=1)
    | st.lists(st.integers(0, 9000).map(lambda hundredths: hundredths / 100), min_size=1)
    | st.lists(st.floats(1e-3, 1.7e308).map(lambda value: float(f"{value:.3g}")), min_size=1),
    st.sampled_from([12, 30]),
)
def test_each_bar_counts_what_its_label_says(values, most):
    amounts = Amounts()
    for part in np.array_split(np.array(values), 3):
        amounts.add(part)
    bars = amounts.histogram("x", most).bars
    assert len(bars) <= most
    assert sum(bar.rows for bar in bars) == len(values)
    if len(set(values)) > 1:
        assert [bar.rows for bar in bars] == [rows_under(bar.label, values) for bar in bars]
    assert amounts.quantile(0.5) == statistics.median_low(values)
    assert amounts.mean == pytest.approx(statistics.mean(values))


def test_very_many_values_take_bounded_memory_and_give_the_same_bars(monkeypatch):
    values = np.random.default_rng(0).lognormal(12, 1, 60_000).astype(np.int64)
    exact, cut = Amounts(), Amounts()
    exact.add(values)
    monkeypatch.setattr(histograms, "MAX_DISTINCT_VALUES", 100)
    for part in np.split(values, 20):
        cut.add(part)
    assert len(cut.values) < len(exact.values) / 2
    assert cut.histogram("x", 30).bars == exact.histogram("x", 30).bars
    categories = Categories()
    categories.add(pa.array([f"\x1b{value}" for value in range(5000)]))
    assert categories.histogram("x", 3).bars == [(" 0", 1), (" 1", 1), ("(others)", 4998)]


def test_info_counts_what_the_rows_hold(any_dataset):
    found, rows = gridmill.info(any_dataset)["histograms"], list(any_dataset)
    json.dumps(found)
    for name in {"status", "difficulty", "split"} & set(any_dataset.columns):
        assert found.get(name, {}) == Counter(row[name] for row in rows if row[name])
    if "won" in any_dataset.columns:
        assert found["won"]["yes"] == any_dataset.manifest["totals"]["wins"]


def test_solutions_for_each_puzzle_are_counted_across_batches(tiny_units):
    tiny_units()
    puzzles = ["12" + "." * 14, "11" + "." * 14, "1234" + "." * 12, "34" + "." * 14] * 20
    dataset = gridmill.enumerate("sudoku", puzzles)
    assert len(list(dataset.iter_batches())) > 1
    bars = gridmill.info(dataset)["histograms"]["solutions for each puzzle"]
    assert {label: rows for label, rows in bars.items() if rows} == {"12 to 13": 20, "24 to 25": 40}


def test_info_draws_bars(tmp_path, capsys):
    clues = Counter(row["clues"] for row in gridmill.generate("sudoku", n=50, out=tmp_path))
    run_command(["info", str(tmp_path)])
    bars = re.findall(r"^  (\d+) +(\d+) +[\d.]+% (\S+)$", capsys.readouterr().out, re.M)
    assert {int(label): int(rows) for label, rows, _ in bars} == clues
    assert max(bars, key=lambda bar: int(bar[1]))[2] == "█" * 32


def test_every_row_can_be_shown(any_dataset, capsys):
    gridmill.show(any_dataset, n=10)
    headings = re.findall(r"^(?:id|row) \d+", capsys.readouterr().out, re.M)
    assert len(headings) == min(10, len(any_dataset))


def test_show_goes_by_id_and_numbers_a_crossword(made, capsys):
    for name, headings in {"sudoku": 1, "compared": 4}.items():
        gridmill.show(made(name), id=5)
        assert re.findall(r"^id (\d+)", capsys.readouterr().out, re.M) == ["5"] * headings
    gridmill.show(made("fills"), id=0)
    drawn = capsys.readouterr().out.splitlines()
    assert drawn[1:12:2] == [
        "+---+1--+2--+3--+4--+",
        "+---+5--+---+---+---+",
        "+6--+---+---+---+---+",
        "+7--+---+---+---+---+",
        "+8--+---+---+---+---+",
        "+---+---+---+---+---+",
    ]
    assert (drawn[2][:9], drawn[10][-5:]) == ("|###| C |", "|###|")


def test_an_enumeration_is_shown_with_its_puzzles(made, capsys):
    dataset = made("layouts")
    gridmill.show(dataset, id=len(dataset) - 1)
    assert [line[:6].strip() for line in capsys.readouterr().out.splitlines()[1:]] == [
        ". 1 .",
        ". . .",
        "1 mine",
    ]
    assert dataset.puzzle_of(0) == "1.../..2./....:3"
