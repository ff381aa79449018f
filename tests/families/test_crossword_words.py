"""Word lists: the default one, reading a user's, and adding to it."""

import gzip
import os
import re

import pytest

import gridmill
from gridmill import crossword
from gridmill.families.crossword.adding import add_words
from tests.support import ROOT

LIST = "Cat;60\ncafé;70\nEMU\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_default_list_has_plain_words_and_scores_the_common_ones_higher():
    words = crossword.word_list()
    assert len(words) > 70_000
    assert all(re.fullmatch("[A-Z]{3,15}", word) for word in words)
    assert words["house"] > words["hovel"] > words["hogback"]


def test_the_default_list_has_no_offensive_words():
    words = crossword.word_list()
    lines = (ROOT / "data" / "crossword" / "excluded.txt").read_text().splitlines()
    named = [word.strip("*") for line in lines if not line.startswith("#") for word in line.split()]
    assert len(named) > 400
    assert [word for word in [*named, "iii", "xiv", "lix", "mph", "etc", "tbsp"] if word in words] == []
    assert all(word in words for word in ("class", "cocktail", "grape", "title", "spice", "analyst", "mix"))


@pytest.mark.parametrize(
    "data",
    [
        LIST.encode(),
        LIST.replace("\n", "\r\n").encode("utf-8-sig"),
        LIST.replace("\n", "\r").encode("cp1252"),
        LIST.replace(";", "; ").encode("utf-16"),
        gzip.compress(LIST.encode()),
        "# mine\n\n cat ; 60 ;a pet\ncafe\u0301,70.0\n;;\nemu;\n".encode(),
        b'"cat"\t"60"\ncafe 70\nemu;10\nemu',
    ],
    ids=range(7),
)
def test_a_list_is_read_however_it_was_saved(data, folder, caplog):
    (folder / "mine.txt").write_bytes(data)
    assert dict(crossword.word_list("mine.txt")) == {"CAT": 60, "CAFE": 70, "EMU": 50}
    assert not caplog.messages


def test_skipped_entries_are_counted_by_reason(folder, caplog):
    (folder / "mine.txt").write_text(f"œuvre\nit's\nice cream\n猫舌\na\n{'z' * 26}\ncat;high\n", "utf-8")
    assert list(crossword.word_list("mine.txt")) == ["OEUVRE"]
    assert caplog.messages == [
        'mine.txt: skipped 6 entries: 2 with punctuation, spaces or digits, such as "it\'s"; '
        "1 with letters outside A-Z, such as '猫舌'; 2 not of 2 to 25 letters, such as 'a'; "
        "1 with a score that is no number, such as 'cat;high'"
    ]


def test_later_lists_win_and_then_words_are_left_out(folder):
    (folder / "mine.txt").write_text("house;5\nqwerty;95\nzzz;99")
    (folder / "never.txt").write_text("ZZZ\ncold;80")
    extended = crossword.word_list(["default", "mine.txt"])
    assert (extended["house"], extended["qwerty"], extended["cold"]) == (5, 95, crossword.word_list()["cold"])
    assert crossword.word_list(["mine.txt", "default"])["house"] == 90
    chosen = crossword.word_list(["default", "mine.txt"], min_score=90, ban=["never.txt", "Café", "world"])
    assert [word for word in ("house", "qwerty", "zzz", "cold", "world", "water") if word in chosen] == [
        "qwerty",
        "water",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"words": "empty.txt"}, "the word list empty.txt is empty"),
        ({"words": "numbers.txt"}, "has no usable entry; skipped 2 entries"),
        ({"words": "missing.txt"}, "cannot read the word list missing.txt: No such file"),
        ({"words": "."}, r"cannot read the word list \.: Is a directory"),
        ({"words": "binary"}, "the word list binary is not text"),
        ({"words": "cut.gz"}, "the word list cut.gz is a damaged"),
        ({"min_score": 91}, "min_score=91 leaves the word list empty: its best is 90"),
        ({"words": "one.txt", "ban": "cat"}, "`ban` leaves the word list empty"),
        ({"ban": "missing.txt"}, "neither a file nor one word"),
    ],
)
def test_each_bad_list_has_its_message(options, message, folder):
    files = {"empty.txt": b"\n", "numbers.txt": b"1\n2", "binary": b"cat\0", "one.txt": b"cat"}
    for name, data in (files | {"cut.gz": gzip.compress(b"cat")[:-5]}).items():
        (folder / name).write_bytes(data)
    with pytest.raises(gridmill.UsageError, match=message):
        gridmill.generate("crossword", n=1, **options)


def test_a_list_with_83521_words_of_one_length_is_counted(folder):
    letters = "ABCDEFGHIJKLMNOPQ"
    words = [a + b + c + d for a in letters for b in letters for c in letters for d in letters]
    (folder / "all.txt").write_text("\n".join(words))
    counts = gridmill.count("crossword", ["....", "A..."], words="all.txt")
    assert [row["count"] for row in counts] == [str(17**4), str(17**3)]


def test_match():
    words = crossword.word_list()
    assert words.match("c_l.?") == sorted(
        filter(re.compile("C.L..").fullmatch, words), key=lambda w: -words[w]
    )
    assert (words.match("cold"), words.match("QQ_"), words.match("_" * 30)) == (["COLD"], [], [])
    for pattern, message in (("CO#D", "has a black square"), ("CO*", r"has '\*'")):
        with pytest.raises(gridmill.UsageError, match=message):
            words.match(pattern)


def test_adding_sorts_and_keeps_scores_and_remarks(folder, caplog):
    (folder / "mine.txt").write_text("# mine\nZebra;70;striped\ncat;60\ncat\nemu;20\n")
    (folder / "mine.txt").chmod(0o600)
    assert add_words("mine.txt", ["Ant", "CAT", "emu;30", "it's", "ant"]) == (1, 4)
    assert (folder / "mine.txt").read_text() == "# mine\nant\ncat;60\nemu;30\nzebra;70;striped\n"
    assert (folder / "mine.txt").stat().st_mode & 0o777 == 0o600
    assert caplog.messages == ['left out "it\'s", an entry with punctuation, spaces or digits']


def test_a_failed_write_leaves_the_list_as_it_was(folder, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    (folder / "mine.txt").write_text("cat\n")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(gridmill.UsageError, match="No space left"):
        add_words("mine.txt", ["dog"])
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"mine.txt": "cat\n"}


def test_entries_are_across_and_then_down():
    expected = ["CAB", "ORE", "WET", "COW", "ARE", "BET"]
    for grid in (
        "CAB/ORE/WET",
        "c a b\no r e\nw e t\n",
        ["CAB", "ORE", "WET"],
        map(list, ["CAB", "ORE", "WET"]),
    ):
        assert crossword.entries(grid) == expected
    with pytest.raises(ValueError, match=r"an open cell in 4 across, O\.E"):
        crossword.entries("CAB/O.E/WET")
    with pytest.raises(ValueError, match="repeats CAT, at 1 across and 1 down"):
        crossword.entries("CAT/A##/T##")
    assert crossword.entries("CAT/A##/T##", allow_repeats=True) == ["CAT", "CAT"]
