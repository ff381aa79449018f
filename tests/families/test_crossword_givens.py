"""`--accept-given`. The reference solver gets the grid's complete entries as further words."""

import itertools
import random

import pytest

import gridmill
from gridmill import crossword
from gridmill.families.crossword.drawing import print_solved
from gridmill.families.crossword.rules import CrosswordRules
from tests.kits.crossword import LARGE, MINI, UNCHECKED, WORDS, solutions
from tests.reference import crossword as reference
from tests.support import rewrite

THEMED = "#ELMO/#..../...../....#/....#"


def given_in(board):
    return {entry for entry in itertools.chain(*reference.entries(board)) if "." not in entry}


def printed(board, **options):
    (rows,) = gridmill.solve("crossword", [board], **options).iter_batches()
    return print_solved(CrosswordRules.pick(options), rows)


def themed(pattern, seed):
    """A board with some entries of a fill given, and a list that lacks them."""
    rng = random.Random(seed)
    fill, slots = rng.choice(solutions(pattern)), list(itertools.chain(*reference.slots(pattern)))
    cells = set(itertools.chain(*rng.sample(slots, rng.choice([1, 2, 3, len(slots)]))))
    board = "".join(fill[at] if at in cells else cell for at, cell in enumerate(pattern))
    return board, WORDS - set(sorted(given_in(board))[seed % 2 :])


@pytest.mark.parametrize("pattern", [MINI, UNCHECKED, LARGE])
@pytest.mark.parametrize("seed", range(4))
def test_every_job_agrees_with_the_reference(pattern, seed, tmp_path):
    board, words = themed(pattern, seed)
    (tmp_path / "words.txt").write_text("\n".join(sorted(words)))
    options = {"words": tmp_path / "words.txt", "accept_given": True, "engine": "inline"}
    fills = set(reference.solutions(board, words | given_in(board)))
    datasets = [
        listed := gridmill.enumerate("crossword", [board], **options),
        counted := gridmill.count("crossword", [board], **options),
        solved := gridmill.solve("crossword", [board], **options),
        drawn := gridmill.sample("crossword", [board], n=1, **options),
        made := gridmill.generate("crossword", n=len(fills), pattern=board, dedupe="exact", **options),
    ]
    assert sorted(listed["solution"]) == sorted(made["solution"]) == sorted(fills)
    assert counted[0]["count"] == str(len(fills))
    assert {solved[0]["solution"], drawn[0]["solution"]} <= fills
    assert solved[0]["status"] == ("unique" if len(fills) == 1 else "multiple")
    assert all((row["across"], row["down"]) == reference.entries(row["solution"]) for row in made)
    assert all(map(gridmill.verify, datasets))


def test_an_entry_is_a_word_only_where_it_is_given():
    boards = ["XQZ", "XQ.", "XQZ#XQ.", "XQZ#XQZ", "CAT#CA.", "QI#CAT", "QI#.."]
    options = {"accept_given": True, "skip_invalid": True}
    others = str(len(crossword.word_list().match("CA_")) - 1)
    counts = gridmill.count("crossword", boards, **options)["count"]
    assert list(counts) == ["1", "0", "0", "0", others, "1", None]
    counts = gridmill.count("crossword", boards[2:4], allow_repeats=True, **options)["count"]
    assert list(counts) == ["0", "1"]


def test_an_accepted_entry_has_the_lists_best_score():
    words = crossword.word_list(min_score=60)
    for row in gridmill.generate("crossword", n=5, pattern=THEMED, accept_given=True, min_score=60):
        scores = [90] + [words[entry] for entry in row["across"][1:] + row["down"]]
        assert (row["across"][0], row["score"], row["min_score"]) == ("ELMO", sum(scores) / 10, min(scores))
    assert "score 90.0, min_score 90" in printed("QI#XQZ", accept_given=True)


def test_it_changes_no_row_if_the_entry_is_listed():
    options = {"n": 5, "pattern": THEMED.replace("ELMO", "COLD")}
    assert list(gridmill.generate("crossword", accept_given=True, **options)) == list(
        gridmill.generate("crossword", **options)
    )


def test_verify_accepts_no_other_unlisted_entry(tmp_path):
    gridmill.solve("crossword", ["XQZ#..."], accept_given=True, out=tmp_path)
    rewrite(tmp_path, lambda rows: rows[0].update(solution="XQZ#ZQX"))
    (fault,) = gridmill.verify(tmp_path).faults
    assert fault.reason == "has a solution that has an entry that is not in the word list"


def test_without_it_the_messages_name_it():
    assert "no word fits 1 across, ELMO; to accept it as a word, pass --accept-given" in printed(THEMED)
    with pytest.raises(gridmill.JobError, match=r"1 across, ELMO; .* accept_given=True"):
        gridmill.generate("crossword", n=1, pattern=THEMED)
    with pytest.raises(gridmill.UsageError, match=r"QI is given, .* accept_given=True"):
        gridmill.count("crossword", ["QI#..."])


@pytest.mark.parametrize("job", [gridmill.count, gridmill.enumerate, gridmill.solve])
def test_an_unlisted_entry_gets_one_notice(job, caplog):
    boards = ["QQQ.", "CAT", "ELMO", "XKCD"]
    job("crossword", boards, accept_given=True)
    job("crossword", boards[:2])
    assert not caplog.messages
    job("crossword", boards)
    (notice,) = caplog.messages
    assert notice.startswith("puzzle 2 has no fill, as the word list lacks 1 across, ELMO; to accept it")
