"""The Python calls: their signatures, the values that they take, and how their messages name options."""

import doctest
import inspect
import pickle
import pydoc

import pytest

import gridmill
from gridmill import api
from gridmill.base.wording import with_keywords
from gridmill.families import BUILT_IN, family_named
from gridmill.jobs.registry import JOBS, jobs_of
from tools import signatures


def test_the_written_signatures_are_up_to_date():
    assert signatures.PATH.read_text() == signatures.text(), "run: make signatures"


@pytest.mark.parametrize("family", BUILT_IN)
def test_every_option_is_a_keyword_argument(family):
    for job, model in jobs_of(family_named(family)).items():
        parameters = inspect.signature(getattr(gridmill, job)).parameters
        assert {*model.model_fields, *JOBS[job].options.model_fields, "out"} <= set(parameters)


def test_help_shows_types_and_defaults():
    text = pydoc.render_doc(gridmill.generate, renderer=pydoc.plaintext)
    assert all(part in text for part in ("seed: int = 0", "rows: int = 5", "distinct random puzzles"))


def test_the_examples_in_docstrings_hold():
    failed, attempted = doctest.testmod(api)
    assert (failed, attempted) == (0, len(JOBS))


@pytest.mark.parametrize(
    ("given", "written_out"),
    [
        ({"clues": range(28, 33)}, {"clues": "28-32"}),
        ({"difficulty": ["easy", "hard"]}, {"difficulty": "easy=0.5,hard=0.5"}),
        ({"difficulty": ["hard"]}, {"difficulty": "hard"}),
        ({"n": 1e1}, {"n": 10}),
        ({"n": "1.2e1"}, {"n": 12}),
    ],
)
def test_python_values_mean_what_their_text_does(given, written_out):
    one, other = (gridmill.generate("sudoku", **{"n": 6} | options) for options in (given, written_out))
    assert one.to_arrow() == other.to_arrow()
    assert one.manifest["recipe"] == other.manifest["recipe"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": 0}, "n cannot be 0"),
        ({"n": "1.5e0"}, "n cannot be 1.5"),
        ({"max_nodes": -1}, "max_nodes cannot be -1"),
        ({"unique": False}, "unique=False needs `clues`"),
        ({"clues": range(28, 33, 2)}, "clues cannot be"),
        ({"difficulty": []}, "difficulty cannot be"),
        ({"time_limit": 5}, "time_limit needs `out`"),
        ({"engine": "inline", "address": "127.0.0.1:1"}, "engine='inline' uses none"),
    ],
)
def test_errors_name_keyword_arguments(options, message):
    with pytest.raises(gridmill.UsageError) as raised:
        gridmill.generate("sudoku", **{"n": 1} | options)
    assert message in str(raised.value)
    assert " --" not in f" {raised.value}"


def test_errors_take_any_arguments_as_other_exceptions_do():
    assert str(gridmill.JobError(KeyError("lost"))) == "'lost'"
    assert str(gridmill.UsageError("row", 2)) == "('row', 2)"


@pytest.mark.parametrize(
    "error", [gridmill.UsageError("raise --max-nodes"), gridmill.TimeLimitError("stopped", {"done": 3})]
)
def test_errors_can_pass_between_processes(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))


def test_only_options_are_rewritten():
    text = "cannot read my--seed.txt, or a-n, or --not-an-option 5"
    assert with_keywords(text) == text
