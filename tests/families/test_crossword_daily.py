import datetime
import itertools

import pytest

import gridmill
from gridmill.jobs.generate import series
from tests.families.test_crossword_generator import NINE, PATTERNS, SCORES
from tests.reference import crossword as reference
from tests.support import ROOT, Crash, command, rewrite, rows_in

WEEK = list(PATTERNS.values())


def made(n, **options):
    return gridmill.generate("crossword", n=n, engine="inline", **options)


def words_in(row):
    return set(itertools.chain(*reference.entries(row["solution"])))


def assert_no_repeats(rows, days):
    last_seen = {}
    for day, row in enumerate(rows):
        words = words_in(row)
        assert not {word + "S" for word in words} & words
        assert all(day - last_seen[word] > days for word in words & last_seen.keys())
        last_seen |= dict.fromkeys(words, day)


@pytest.fixture
def few_words(tmp_path):
    """Options under which a row is one of five words."""
    (tmp_path / "five.txt").write_text("cat\ndog\nemu\nfox\ngnu\n")
    return {"words": tmp_path / "five.txt", "pattern": "..."}


def test_the_recipe_for_a_year_keeps_its_promises(tmp_path):
    dataset = gridmill.run(ROOT / "configs" / "generate-crossword-daily.toml", out=tmp_path, engine="inline")
    rows = rows_in(tmp_path).to_pylist()
    dates = [datetime.date(2027, 1, 1) + datetime.timedelta(day) for day in range(365)]
    assert [row["date"] for row in rows] == [date.isoformat() for date in dates]
    common = {word for word, score in SCORES.items() if score >= 60}
    for row, date in zip(rows, dates, strict=True):
        assert row["puzzle"] == PATTERNS[f"{date:%A}".lower()]
        assert reference.is_fill(row["solution"], row["puzzle"], common)
    assert len({min(row["solution"], reference.transposed(row["solution"])) for row in rows}) == 365
    assert_no_repeats(rows, 30)
    assert any(words_in(early) & words_in(late) for early, late in zip(rows, rows[31:], strict=False))
    assert gridmill.verify(dataset)


def test_the_command_prints_each_date_and_reads_its_own_lines(tmp_path):
    lines = command("generate", "crossword", "-n", 3, "--daily", "2028-02-28").stdout
    rows = list(made(3, daily=datetime.date(2028, 2, 28)))
    assert lines == "".join(f"{row['date']}\t{row['solution']}\n" for row in rows)
    assert [row["date"] for row in rows] == ["2028-02-28", "2028-02-29", "2028-03-01"]
    (tmp_path / "days.txt").write_text(lines)
    assert list(gridmill.count("crossword", tmp_path / "days.txt")["puzzle"]) == [
        row["solution"] for row in rows
    ]


@pytest.mark.parametrize("dedupe", ["symmetry", "exact"])
def test_duplicates_make_no_pattern_slip(dedupe, monkeypatch):
    monkeypatch.setattr(series, "STRETCH_ROWS", 16)
    patterns = [f"{letter}.." for letter in "ABCDFGH"]  # each has only a few dozen fills
    rows = list(made(140, daily="2027-01-06", pattern=patterns, dedupe=dedupe))  # from a Wednesday
    assert "".join(row["solution"][0] for row in rows) == "CDFGHAB" * 20
    assert len({row["solution"] for row in rows}) == 140


def test_other_numbers_of_patterns_take_turns_from_the_first_day():
    rows = list(made(6, daily="2027-01-06", no_repeat=5, pattern=[NINE, "friday"]))
    assert [row["puzzle"] for row in rows] == [NINE, PATTERNS["friday"]] * 3
    assert_no_repeats(rows, 5)


def test_without_dates_a_row_is_a_day(few_words):
    rows = list(made(21, no_repeat=20))
    assert ([row["puzzle"] for row in rows], "date" in rows[0]) == (WEEK * 3, False)
    assert_no_repeats(rows, 20)
    words = list(made(15, no_repeat=4, dedupe="none", **few_words)["solution"])
    assert (len(set(words)), words) == (5, words[:5] * 3)  # the only order that the window leaves


def test_no_days_still_bar_a_word_with_its_plural(tmp_path):
    (tmp_path / "words.txt").write_text("cat\ncats\ndogs\n")
    options = {"words": tmp_path / "words.txt", "pattern": "...#....", "dedupe": "none"}
    assert set(made(20, daily="2027-01-01", **options)["solution"]) == {"CAT#CATS", "CAT#DOGS"}
    assert set(made(20, no_repeat=0, **options)["solution"]) == {"CAT#DOGS"}


def test_a_later_days_theme_entry_is_saved_for_it(few_words):
    options = few_words | {"pattern": ["..."] * 4 + ["EMU"], "no_repeat": 4}
    assert all(made(5, seed=seed, **options)[4]["solution"] == "EMU" for seed in range(5))


def test_an_excluded_fill_is_replaced_on_its_own_day():
    options = {"daily": "2027-01-01", "no_repeat": 10}
    first = list(made(20, **options))
    rows = list(made(20, exclude=[reference.transposed(first[7]["solution"])], **options))
    assert (rows[:7], rows[7]["key"] != first[7]["key"]) == (first[:7], True)
    assert [(row["date"], row["puzzle"]) for row in rows] == [(row["date"], row["puzzle"]) for row in first]
    assert_no_repeats(rows, 10)


def test_rows_depend_on_neither_n_nor_the_units_nor_a_crash(tiny_units, crash_at, monkeypatch, tmp_path):
    options = {"daily": "2027-01-01", "no_repeat": 12, "exclude": ["CAB/ORE/WET"]}
    expected = made(50, **options).to_arrow()[:40]
    tiny_units()
    monkeypatch.setattr(series, "STRETCH_ROWS", 5)
    for deaths in itertools.count():
        crash_at(12 + deaths)
        try:
            made(40, **options, out=tmp_path)
            break
        except Crash:
            assert deaths < 100
    assert (rows_in(tmp_path), deaths > 1) == (expected, True)


def test_an_extension_keeps_the_window_across_the_join(tmp_path):
    options = {"daily": "2027-01-01", "no_repeat": 30}
    made(20, out=tmp_path, **options)
    assert list(made(45, out=tmp_path, extend=True, **options)) == list(made(45, **options))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"daily": "01/02/2027"}, "year-month-day"),
        ({"daily": 20270101}, "year-month-day"),
        ({"daily": "2027-02-29"}, "out of range"),
        ({"daily": "9999-12-01"}, "past the year 9999"),
        ({"daily": "2027-01-01", "split": "a=0.5,b=0.5"}, "one order, which `split` would break up"),
        ({"no_repeat": 3, "allow_repeats": True}, "drop one of them"),
        ({"no_repeat": -1}, "at least 0"),
        (
            {"no_repeat": 365},
            "366 days without a repeat need 834 words of 3 letters, and the word list has 612",
        ),
        ({"no_repeat": 200, "min_score": 80}, "words of 3 letters"),
        (
            {"no_repeat": 60, "min_score": 70, "pattern": "thursday"},
            r"thursday has no fill for day \d+, when",
        ),
        ({"no_repeat": 3, "pattern": ["monday", "QQ./.../..."]}, "has no fill from this word list"),
        ({"no_repeat": 2, "pattern": ["CAT#...", "...."]}, "on day 3, .* repeats CAT from 2 days before"),
        ({"no_repeat": 0, "pattern": "CAT#CATS"}, "has both CAT and CATS"),
        ({"daily": "2027-01-01", "pattern": "COL."}, "nothing for 2027-01-05 .* repeats\nask for n=4"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(options, message, monkeypatch):
    monkeypatch.setattr(series, "MOST_TRIES", 1000)
    with pytest.raises(gridmill.GridmillError, match=message):
        made(400, **options)


def test_verify_finds_each_broken_promise(tmp_path):
    (tmp_path / "words.txt").write_text("cat\ndog\nemu\nfox\ngnu\nhen\ncats\nants\nbees\ncows\nelks\nowls\n")
    options = {"words": tmp_path / "words.txt", "pattern": ["...#....", "....#..."], "dedupe": "none"}
    made(6, daily="2027-01-01", no_repeat=2, out=tmp_path / "out", **options)
    fills = ["DOG#ANTS", "CATS#CAT", "EMU#BEES", "COWS#DOG", "EMU#ELKS", "HEN#OWLS"]

    def change(rows):
        for row, fill in zip(rows, fills, strict=True):
            board = "#".join("." * len(word) for word in fill.split("#"))
            row |= {"puzzle": board, "solution": fill, "across": fill.split("#")}
            row["key"] = gridmill.crossword.key(fill)
        rows[0]["date"] = "2027-01-02"

    rewrite(tmp_path / "out", change)
    assert [(fault.row, fault.reason) for fault in gridmill.verify(tmp_path / "out").faults] == [
        (0, "does not have the `date` 2027-01-01"),
        (1, "has both CAT and CATS"),
        (4, "repeats EMU from 2 days before"),
        (5, "does not have the pattern of its day"),
    ]
