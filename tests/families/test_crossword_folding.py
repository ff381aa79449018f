import json
import unicodedata

import puz
import pytest

import gridmill
from gridmill import crossword
from gridmill.families.crossword.adding import add_words
from gridmill.families.crossword.folding import parse_folding
from tests.support import command

GERMAN = "ä=ae,ö=oe,ü=ue"
WORDS = "Bär;60\nbar;50\nÖL;40\nmühle;70\nStraße;55\nMAẞ;45\nCafé;30\n"
SCORES = {"BAER": 60, "BAR": 50, "OEL": 40, "MUEHLE": 70, "STRASSE": 55, "MASS": 45, "CAFE": 30}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "de.txt").write_text(WORDS, "utf-8")
    return tmp_path


def decomposed(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize("text", [WORDS, decomposed(WORDS), WORDS.lower(), WORDS.upper()])
@pytest.mark.parametrize(
    "fold", [GERMAN, decomposed("Ü = UE, Ä=Ae, Ö=oe"), {"ä": "ae", "ö": "oe", "ü": "ue"}]
)
def test_any_case_and_composition_give_the_same_list(folder, text, fold):
    (folder / "de.txt").write_text(text, "utf-8")
    assert dict(crossword.word_list("de.txt", fold=fold)) == SCORES


def test_bans_and_lookups_are_spelt_like_the_list(folder):
    (folder / "ban.txt").write_text("Mühle\n", "utf-8")
    words = crossword.word_list("de.txt", fold=f"{GERMAN},ß=sz", ban=["öl", "ban.txt"])
    assert set(words) == {"BAER", "BAR", "STRASZE", "MASZ", "CAFE"}
    assert (words["bär"], words.match("bä_")) == (60, ["BAER"])
    assert gridmill.score("crossword", "BÄ.", "B A E R", words=words) == 1
    assert command("words", "match", "MÜ___", "--words", "de.txt", "--fold", GERMAN).stdout == "MUEHLE\n"


def test_the_help_prints_where_there_are_no_umlauts():
    assert "--fold" in command("words", "match", "--help", env={"PYTHONIOENCODING": "ascii"}).stdout


def test_a_notice_names_the_option_until_every_umlaut_has_a_spelling(caplog):
    assert crossword.word_list("de.txt")["MUHLE"] == 70
    assert any("if the words are German" in notice and GERMAN in notice for notice in caplog.messages)
    for fold, is_told in {"ä=ae": True, GERMAN: False, "ä=a,ö=o,ü=u": False}.items():
        caplog.clear()
        crossword.word_list("de.txt", fold=fold)
        assert ("German" in caplog.text) == is_told


@pytest.mark.parametrize("text", ["BÄ./####/####", "# Für dich\nbä.\n####\n####\n"])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_grids_letters_are_spelt_like_the_list(folder, text, form):
    (folder / "grid.txt").write_text(text := unicodedata.normalize(form, text), "utf-8")
    options = {"words": "de.txt", "fold": GERMAN, "engine": "inline"}
    for rows in (
        gridmill.solve("crossword", "grid.txt", **options),
        gridmill.generate("crossword", n=1, pattern="grid.txt", **options),
        gridmill.generate("crossword", n=1, pattern=text, **options),
    ):
        assert (rows[0]["puzzle"], rows[0]["solution"]) == ("BAE./####/####", "BAER/####/####")


def test_the_tools_and_exclude_spell_grids_too():
    assert crossword.entries("BÄR", fold=GERMAN) == ["BAER"]
    assert crossword.key("bär", fold=GERMAN) == crossword.key("BAER")
    assert crossword.draw(decomposed("A Ñ O\n# é #"), fold="ñ=n,é=e") == crossword.draw("ANO/#E#")
    options = {"pattern": "....", "words": "de.txt", "fold": GERMAN, "exclude": ["BÄR", "MASS"]}
    assert list(gridmill.generate("crossword", n=1, **options)["solution"]) == ["CAFE"]


@pytest.mark.parametrize(
    ("grid", "fold", "message"),
    [
        ("BÄR/.../...", None, f"has 'Ä' in row 1.*fold='{GERMAN}'"),
        ("AÑO\n...\n...\n", GERMAN, "fold='ñ=n'"),
        ("BÄR/.../...", GERMAN, "ragged.*Ä is spelt AE, which takes 2 cells"),
        ("BÄR\n...\n...\n", GERMAN, "ragged.*Ä is spelt AE, which takes 2 cells"),
        ("B,Ä,R\n.,.,.\n.,.,.\n", GERMAN, "Ä is spelt AE, which takes 2 cells"),
        ("B Ä R\n. . .\n. . .\n", GERMAN, "Ä is spelt AE, which takes 2 cells"),
    ],
)
def test_a_grid_that_cannot_be_spelt_says_why(folder, grid, fold, message):
    (folder / "grid.txt").write_text(grid, "utf-8")
    with pytest.raises(gridmill.UsageError, match=message):
        gridmill.solve("crossword", "grid.txt", fold=fold)


@pytest.mark.parametrize("fold", ["ä", "ä=", "ä=ö", "äö=ae", "a=e", "1=one", "ä=ae;ö=oe", "ä=ae,Ä=a", 5])
def test_a_malformed_folding_is_refused(fold):
    with pytest.raises(gridmill.UsageError, match="fold cannot be"):
        crossword.word_list("de.txt", fold=fold)


def test_the_recipe_records_it_for_verify_and_for_the_clues(folder):
    made = gridmill.generate(
        "crossword", n=1, pattern="B...", words="de.txt", fold="Ü=UE,ä=ae,ö=oe", out="out"
    )
    assert json.loads((folder / "out" / "manifest.json").read_text())["recipe"]["options"]["fold"] == GERMAN
    assert gridmill.verify(made)
    (folder / "clues.tsv").write_text(decomposed("Bär\tPetz\nBar\tKneipe\n"), "utf-8")
    gridmill.export(made, "files", format="puz", clues="clues.tsv")
    (file,) = (folder / "files").iterdir()
    assert puz.read(file).clues == ["Petz"]


def test_adding_loses_no_word_that_a_folding_tells_apart(folder):
    (folder / "mine.txt").write_text("schön;60\nschon;70\n", "utf-8")
    assert add_words("mine.txt", ["Bär", "baer", "SCHÖN"]) == (2, 4)
    assert add_words("mine.txt", ["Schoen;65"], folding=parse_folding(GERMAN)) == (0, 3)
    assert dict(crossword.word_list("mine.txt", fold=GERMAN)) == {"BAER": 50, "SCHOEN": 65, "SCHON": 70}
