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
    assert caplog.text.count("é as E") == 1 - (b"cafe 70" in data)
    assert "skipped" not in caplog.text


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ("emu;7\nCat;999999999\nox;0\nEMU;012", {"CAT": 999_999_999, "EMU": 12, "OX": 0}),
        (f"ox\n{'z' * 25}\nOx\n\n", {"OX": 50, "Z" * 25: 50}),
        ("Word\nox\nemu\n", {"OX": 50, "EMU": 50}),
        ("ox;5\nemu\n", {"OX": 5, "EMU": 50}),
    ],
    ids=["scores", "no scores", "a header", "some scores"],
)
def test_a_plain_list_is_read_like_one_with_a_comment(text, scores, folder):
    for content in (text, f"# mine\n{text}"):
        (folder / "mine.txt").write_text(content)
        words = crossword.word_list("mine.txt")
        assert dict(words) == {word: words.score_of(word) for word in words} == scores


def test_skipped_entries_are_counted_by_reason(folder, caplog):
    (folder / "mine.txt").write_text(f"œuvre\nit's\nb2b\n猫舌\na\n{'z' * 26}\ncat;high\n", "utf-8")
    assert list(crossword.word_list("mine.txt")) == ["OEUVRE"]
    assert caplog.messages == [
        'mine.txt: skipped 6 entries: 1 with an apostrophe and no score, such as "it\'s"; '
        "1 with digits or symbols, such as 'b2b'; "
        "1 with letters outside A-Z, such as '猫舌'; 2 not of 2 to 25 letters, such as 'a'; "
        "1 with a score that is no number, such as 'cat;high'",
        "mine.txt: read œ as OE, so that 'œuvre' is OEUVRE",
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
    assert caplog.messages == ['left out "it\'s", an entry with an apostrophe and no score']


def test_a_remark_cannot_add_a_second_line(folder, caplog):
    assert add_words("mine.txt", ["cat;5;a pet\ndog;9", "emu"]) == (1, 1)
    assert (folder / "mine.txt").read_text() == "emu\n"
    assert "of several lines" in caplog.text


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


@pytest.mark.parametrize(
    ("name", "text", "words", "notice"),
    [
        ("a.tsv", "CAT\tPurring pet\nOWL\tBird; it hoots", "CAT 50 OWL 50", "as CAT;50"),
        ("a.tsv", "CAT\tPet\t60\nOWL\t70\tBird", "OWL 70", "1 with a score that is no number"),
        ("a.tsv", "CAT\tPet\nTEN\t10\nOWL\tBird", "CAT 50 OWL 50 TEN 50", "as CAT;50"),
        ("a.tsv", "Purring pet\tCAT\nHooter\tOWL", "CAT 50 OWL 50", "as CAT;50"),
        ("a.tsv", "cat\tNN\t60\nrun\tVB\t70", "RUN 70 CAT 60", "as CAT;60"),
        ("a.tsv", "Word\tFREQcount\ncat\t60\nowl\t70", "OWL 70 CAT 60", "as CAT;60"),
        ("a.csv", "10/31/2021,CAT,Pet\n11/01/2021,OWL,Bird", "CAT 50 OWL 50", "as CAT;50"),
        ("a.txt", "cat - a small pet\nice age - a cold time", "CAT 50 ICEAGE 50", "as CAT;50"),
        ("a.txt", "cat       60  Pet\nice age   70  Era", "CAT 60 ICEAGE 70", "only the letters"),
        ("a.txt", "    120 the\n      3 cat", "THE 120 CAT 3", "as THE;120"),
        ("a.txt", "word;;a unit\ncat;60;a pet", "CAT 60 WORD 50", ""),
        ("a.txt", "cat;60\nemu;80\nbee;5\nowl, 70, a bird", "EMU 80 OWL 70 CAT 60 BEE 5", ""),
        ("a.txt", "Oslo;60;CITY\nNile;70;RIVER", "NILE 70 OSLO 60", ""),
        ("a.txt", "1. owl\n2. cat", "CAT 50 OWL 50", "as OWL;50"),
        ("a.txt", "the 5.3e-02\ncat 6.1e-05", "THE 5300 CAT 6", "0.053 is 5300"),
        ("a.txt", "cat\n" * 300 + "owl;70\nemu\t60", "OWL 70 EMU 60 CAT 50", ""),
        ("a.csv", 'CAT,"Pet,\nthat purrs",60\nOWL,Bird,70', "OWL 70 CAT 60", "as CAT;60"),
        ("a.txt", "cat|60\nowl|70\nemu;80", "EMU 80 OWL 70 CAT 60", ""),
        ("a.txt", "cat: 60\nowl: 70", "OWL 70 CAT 60", ""),
        ("a.txt", "cat;60,a pet\nowl;70\nemu;7O", "OWL 70 CAT 60", "1 with a score that is no number"),
        ("a.txt", "60;cat\n70;owl", "OWL 70 CAT 60", "'60;cat' as CAT;60"),
        ("a.txt", "word count\ncat 60\nice age 70", "CAT 60 ICEAGE 70", "1 in the header"),
        ("a.txt", "ice age;60\nT-shirt;55\nwell, I;5", "WELLI 5 ICEAGE 60 TSHIRT 55", "'ice age' is ICEAGE"),
        ("a.txt", "o\u2019clock;60\nrock 'n' roll", "OCLOCK 60 ROCKNROLL 50", "only the letters"),
        ("a.txt", "cat\ncat's\nowl\nwell, I", "CAT 50 OWL 50 WELLI 50", "1 with an apostrophe"),
        ("a.csv", "the,5000000000\ncat,400000\nemu,1", "THE 500000000 CAT 40000 EMU 1", "is 500000000"),
        ("a.tsv", "the\t1,200,000\ncat\t950", "THE 1200000 CAT 950", ""),
        ("a.txt", "cat;0.2\nowl;0.4\nemu", "EMU 50 OWL 40 CAT 20", "0.4 is 40"),
        ("a.txt", "cat;0,251\nowl;0,252", "OWL 252 CAT 251", "0.252 is 252"),
        ("a.txt", "cat 0.05\nowl\t1e-05", "CAT 5000 OWL 1", "0.05 is 5000"),
        ("a.txt", "cat;60.4\nowl;70", "OWL 70 CAT 60", "60.4 is 60"),
        ("a.csv", "word\nlamp\nrope", "LAMP 50 ROPE 50", "1 in the header, such as 'word'"),
        ("a.txt", "Word\nlamp\nrope", "LAMP 50 ROPE 50", "1 in the header"),
        ("a.txt", "WORD\nLAMP", "LAMP 50 WORD 50", "'WORD' as a word"),
        ("a.csv", "word,60\nlamp,70", "LAMP 70 WORD 60", ""),
        ("a.tsv", "WORD\tPromise\nLAMP\tLight", "LAMP 50 WORD 50", "as WORD;50"),
        ("a.txt", "cat\nowl\nemu\nterm\tmeaning", "CAT 50 EMU 50 OWL 50 TERM 50", "as TERM;50"),
        ("a.csv", "My list,\n\nScore,Word\n60,cat\n70,owl", "OWL 70 CAT 60", "2 in the header"),
        ("a.txt", "My list\ncat;60\nowl;70", "OWL 70 CAT 60", "1 in the header"),
        ("a.csv", "Details,Values\nword,score\ncat,60", "CAT 60", "2 in the header"),
        ("a.txt", "cat\nword count\nowl", "CAT 50 OWL 50 WORDCOUNT 50", "only the letters"),
        ("a.txt", "cat;Pet\nanswer;Points\nowl;Bird", "CAT 50 OWL 50 ANSWER 50", "as CAT;50"),
        ("a.csv", ",word,score\n0,cat,60\n1,owl,70", "OWL 70 CAT 60", "1 in the header"),
        ("a.csv", ",word\n0,cat\n1,owl", "CAT 50 OWL 50", "1 in the header"),
        ("a.csv", "word,length\ncat,3\nlamp,4", "CAT 50 LAMP 50", "1 in the header"),
        ("a.txt", "Wort;Punkte\nTag;60\nEis;70", "EIS 70 TAG 60", "skipped 1 entry"),
        ("a.txt", "año;80\nBa\u0308r;70", "ANO 80 BAR 70", "ñ as N, so that 'año' is ANO; ä as A"),
    ],
)
def test_each_form_of_list(name, text, words, notice, folder, caplog):
    (folder / name).write_text(text, "utf-8")
    assert " ".join(f"{word} {score}" for word, score in crossword.word_list(name).items()) == words
    assert notice in caplog.text if notice else not caplog.text


@pytest.mark.parametrize(
    ("text", "encoding", "alphabet"),
    [
        ("кит\nлюди\ntv", "cp1251", "Cyrillic"),
        ("кот;60", "koi8-r", "Cyrillic"),
        ("γάτα", "cp1253", "Greek"),
    ],
)
def test_a_list_in_another_alphabet_is_refused(text, encoding, alphabet, folder):
    (folder / "a.txt").write_text(text, encoding)
    for read in (lambda: crossword.word_list("a.txt"), lambda: add_words("a.txt", ["cat"])):
        with pytest.raises(gridmill.UsageError, match=r"another code page \(see `encoding`"):
            read()
    with pytest.raises(gridmill.UsageError, match=f"the {alphabet} alphabet"):
        crossword.word_list("a.txt", encoding=encoding)


def test_a_dataset_remembers_the_encoding_of_its_list(folder):
    (folder / "a.txt").write_text("łąka\nżółw", "cp1250")
    options = {"words": "a.txt", "encoding": "cp1250"}
    for made in (
        gridmill.generate("crossword", n=2, pattern="....", out="a", **options),
        gridmill.enumerate("crossword", "....", out="b", **options),
    ):
        assert {row["solution"] for row in made} == {"LAKA", "ZOLW"}
        assert gridmill.verify(made)


def test_adding_keeps_spellings_and_leaves_a_table_alone(folder):
    (folder / "a.txt").write_text("word;score\nIce age;0,5\naño;0.25", "utf-8")
    add_words("a.txt", ["T-shirt;0.1"])
    assert (folder / "a.txt").read_text("utf-8") == "word;score\naño;0.25\nice age;0,5\nt-shirt;0.1\n"
    for text in ("word\nlamp\n", "cat\tPet\n"):
        (folder / "a.csv").write_text(text)
        with pytest.raises(gridmill.UsageError, match="not a plain list"):
            add_words("a.csv", ["emu"])
        assert (folder / "a.csv").read_text() == text
