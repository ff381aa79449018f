"""Clue files, and the parts of .puz and ipuz files that a plain grid cannot hold."""

import json

import puz
import pytest

import gridmill
from gridmill.families.crossword.word_files import read_clues

RING = "CAB/O#E/TOT"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text("cab\ntot\ncot\nbet")
    return tmp_path


def board_in(name, column=None):
    return gridmill.count("crossword", name, column=column, words="words.txt")[0]["puzzle"]


@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize("order", ["012", "021", "102", "120", "201", "210"])
@pytest.mark.parametrize(("name", "mark"), [("a.txt", "\t"), ("a.csv", ","), ("a.txt", ";")])
def test_clue_columns_in_any_order(name, mark, order, header, folder, caplog):
    rows = [["Word", "Score", "Clue"]] * header + [
        ["CAB", "50", "Taxi"],
        ["TOT", "0.4", "Small child"],
        ["COT", "", "Bed"],
    ]
    (folder / name).write_text("\n".join(mark.join(row[int(i)] for i in order) for row in rows))
    assert read_clues(name) == {"CAB": "Taxi", "TOT": "Small child", "COT": "Bed"}
    assert ("1 in the header" if header else "CAB has the clue 'Taxi'") in caplog.text


@pytest.mark.parametrize(
    ("text", "clues"),
    [
        ("ten\t10\ncab\tTaxi\ncot\t\tBed", {"TEN": "10", "CAB": "Taxi", "COT": "Bed"}),
        ("ten\t10\ncab\t50\tTaxi", {"CAB": "Taxi"}),
        ("cab\t50\tTaxi\ncot\tBed\nbet\tWager", {"CAB": "Taxi", "COT": "Bed", "BET": "Wager"}),
        ("answer\tclue\tscore\nten\t10\t50", {"TEN": "10"}),
        ("ice age\tera\ncab\ttaxi", {"ICEAGE": "era", "CAB": "taxi"}),
        ("Cat\tpet", {"CAT": "pet"}),
        ("Taxi\tcab\nSmall child\ttot", {"CAB": "Taxi", "TOT": "Small child"}),
        ("WORD\tPromise\nTERM\tMeaning", {"WORD": "Promise", "TERM": "Meaning"}),
        ("My clues\n\nword\tclue\ncab\tTaxi; hack", {"CAB": "Taxi; hack"}),
    ],
)
def test_numbers_and_headings_as_clues(text, clues, folder):
    (folder / "a.tsv").write_text(text)
    assert read_clues("a.tsv") == clues


@pytest.mark.parametrize(
    ("text", "clues"),
    [
        ("Braunes Raubtier\tBär\nFahrzeug\tTaxi", {"BAER": "Braunes Raubtier", "TAXI": "Fahrzeug"}),
        ("Cab\tTaxi\nPetz\tBär", {"BAER": "Petz", "TAXI": "Cab"}),
        ("a cab\ttaxi\n\u718a\tbär", {"BAER": "\u718a", "TAXI": "a cab"}),
        ("Taxi\tCab\nPetz\tBär", {"BAER": None, "TAXI": "Cab"}),
        ("CAB\tTaxi\nPETZ\tBär", {"BAER": None, "TAXI": None}),
        ("word\tclue\nCab\tTaxi", {"BAER": None, "TAXI": None}),
    ],
)
def test_the_crosswords_words_tell_the_columns_apart(text, clues, folder):
    (folder / "a.tsv").write_text(text, "utf-8")
    dataset = gridmill.solve("crossword", ["BAER", "TAXI"], accept_given=True, words="words.txt", fold="ä=ae")
    gridmill.export(dataset, "out.json", clues="a.tsv")
    entries = [row["entries"][0] for row in json.loads((folder / "out.json").read_text())]
    assert {entry["answer"]: entry["clue"] for entry in entries} == clues


def test_a_scored_list_is_no_clue_file(folder):
    (folder / "a.tsv").write_text("cab\t50\ncot\t60")
    with pytest.raises(gridmill.UsageError, match="has no clue"):
        read_clues("a.tsv")


def test_clues_in_a_named_encoding(folder):
    (folder / "a.tsv").write_text("cat\tКошка", "cp1251")  # noqa: RUF001
    gridmill.export(
        gridmill.solve("crossword", ["CAT"]), "out", format="puz", clues="a.tsv", encoding="cp1251"
    )
    assert puz.read("out/crossword-00000.puz").clues == ["Кошка"]


def write_puz(solution="CABO.ETOT", state=puz.SolutionState.Unlocked, **extensions):
    file = puz.Puzzle()
    file.width = file.height = 3
    file.solution, file.fill, file.clues, file.solution_state = solution, "----.----", list("abcd"), state
    file.extensions = {code.encode(): data for code, data in extensions.items()}
    file.save("a.puz")
    return "a.puz"


def test_a_puz_rebus_is_not_cut_to_a_letter():
    assert board_in(write_puz(GRBS=bytes(9)), "solution") == RING
    assert board_in(write_puz(GRBS=b"\2" + bytes(8), RTBL=b" 1:CR;")) == ".../.#./..."
    with pytest.raises(gridmill.UsageError, match="rebus"):
        board_in("a.puz", "solution")
    with pytest.raises(gridmill.UsageError, match="rebus"):
        board_in(write_puz(RUSR=b"CR" + bytes(9)))


@pytest.mark.parametrize(
    ("solution", "state", "notice"),
    [("XXXX.XXXX", 2, "no solution"), ("XXXX.XXXX", 0, "no solution"), ("QWER.TYUI", 4, "scrambled")],
)
def test_a_puz_without_its_solution_has_only_a_grid(solution, state, notice, caplog):
    assert board_in(write_puz(solution, state)) == ".../.#./..."
    assert notice in caplog.text
    with pytest.raises(gridmill.UsageError, match="has only the columns puzzle, title"):
        board_in("a.puz", "solution")


def ipuz_with(corner=1, answer="C", **fields):
    puzzle, solution = [[corner, 0, 2], [0, "#", 0], [3, 0, 0]], [[answer, "A", "B"], [*"O#E"], [*"TOT"]]
    kind = ["http://ipuz.org/crossword#1"]
    return {
        "kind": kind,
        "dimensions": {"width": 3, "height": 3},
        "puzzle": puzzle,
        "solution": solution,
    } | fields


@pytest.mark.parametrize(
    ("file", "board"),
    [
        (ipuz_with({"cell": 1, "style": {"barred": "TL", "shapebg": "circle"}}), RING),
        (ipuz_with(puzzle=[[1, 0, 2], [0, None, 0], [3, 0, 0]]), RING),
        (ipuz_with(answer=None), ".AB/O#E/TOT"),
        (ipuz_with(puzzle=[[0] * 3] * 3, kind=["http://ipuz.org/crossword/diagramless#1"]), RING),
    ],
)
def test_ipuz_cells(file, board, folder):
    (folder / "a.ipuz").write_text(json.dumps(file))
    assert board_in("a.ipuz", "solution") == board
    assert board_in("a.ipuz") == board.translate(dict.fromkeys(range(ord("A"), ord("Z")), "."))


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (ipuz_with({"cell": 1, "style": {"barred": "R"}}), "barred crossword, with a bar at row 1, column 1"),
        (ipuz_with({"style": "wall"}, styles={"wall": {"barred": "B"}}), "barred"),
        (ipuz_with(answer="CR"), "rebus"),
        (ipuz_with(answer=["C", "D"]), "rebus"),
        (ipuz_with(answer={"Across": "C", "Down": "D"}), "rebus"),
        (ipuz_with(kind=["http://ipuz.org/wordsearch#1"]), "its kind is http://ipuz.org/wordsearch"),
        (ipuz_with(solution=[[*"CAB"]]), "is not an ipuz crossword"),
        ({"size": {"rows": 1, "cols": 3}, "grid": [*"CAB"], "gridnums": [1, 0, 0]}, "XWord Info"),
    ],
)
def test_what_a_grid_cannot_hold_is_refused_by_name(file, message, folder):
    (folder / "a.ipuz").write_text(json.dumps(file))
    with pytest.raises(gridmill.UsageError, match=message):
        board_in("a.ipuz", "solution")


def test_ipuz_and_pattern_files_in_a_named_encoding(folder):
    options = {"words": "words.txt", "encoding": "cp1251"}
    (folder / "a.ipuz").write_text(json.dumps(ipuz_with(title="Кошка"), ensure_ascii=False), "cp1251")
    assert gridmill.count("crossword", "a.ipuz", keep="title", **options)[0]["title"] == "Кошка"
    (folder / "a.txt").write_text("# Ѓ and Ќ are not in Windows-1252\nCA.\n.#.\n...", "cp1251")
    assert gridmill.generate("crossword", n=1, pattern="a.txt", **options)[0]["solution"] == RING
