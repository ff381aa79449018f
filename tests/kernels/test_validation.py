"""Kernels trust nothing that they are handed. Under `make sanitize`, a stray read fails these too."""

import importlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridmill.families import BUILT_IN, family_named
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Ending, Findings
from gridmill_kernels.core.sweep import UNLIMITED, Sweep
from gridmill_kernels.core.texts import TextBuffer, Texts, split_lines
from gridmill_kernels.minesweeper.kernel import GameMaker, ProbabilityAgent, Referee
from gridmill_kernels.sudoku.kernel import DifficultyAdjuster, Rater

KITS = [importlib.import_module(f"tests.kits.{name}").KIT for name in BUILT_IN]
LIMITS = {"budget": UNLIMITED, "max_nodes": 20}
GRID = "1234341221434321"


@st.composite
def damaged(draw, boards):
    text = draw(st.sampled_from(boards))
    start = draw(st.integers(0, len(text)))
    patch = draw(st.text("./:,#_x0189MPZ\0\x7f\u00ff", max_size=2)) * draw(st.sampled_from([1, 1, 1, 300]))
    return text[:start] + patch + text[start + draw(st.sampled_from([0, 1, 2, 999])) :]


@pytest.mark.parametrize("kit", KITS, ids=lambda kit: kit.name)
@settings(max_examples=40)
@given(data=st.data())
def test_unchecked_text_reaches_every_kernel_safely(kit, data):
    texts = Texts.of(data.draw(st.lists(damaged(kit.boards), min_size=1, max_size=4)))
    trusted, arena = np.ones(len(texts), np.bool_), Arena(64 << 20)
    family, given = family_named(kit.name), {**kit.options, "max_nodes": 20}
    for model in filter(None, [family.rater, family.comparer]):
        arena.reset()
        assert model.pick(given).tabulate(texts, trusted, 0, arena, UNLIMITED).done == len(texts)
    assert len(family.keys(texts, UNLIMITED)) == len(texts)
    rules = family.options.pick(given)
    valid = rules.read(texts)[1]
    for tuned in (family.solver, family.counter, family.lister):
        arena.reset()
        findings = Findings(texts)
        if kernel := tuned.answer or tuned.batch:
            kernel(rules, findings, arena, LIMITS)
        Sweep(family.problem_for(rules, tuned), arena, findings, limit=2, **LIMITS).run()
        for index, text in enumerate(texts):
            if valid[index] and rules.read(Texts.of([text]))[0][0] == text:
                assert findings.endings[index] != Ending.INVALID
            if not text or "\0" in text:
                assert findings.endings[index] == Ending.INVALID


@given(st.text("a \t\n", max_size=20))
def test_lines_are_split_as_python_splits_them(text):
    lines, starts = split_lines(text.encode())
    assert list(lines) == [line.strip() for line in text.split("\n")[:-1]]
    assert starts.tolist() == [0, *(index + 1 for index, mark in enumerate(text) if mark == "\n")]


def referee(mines=10, first_click=(0, 0)):
    agent = ProbabilityAgent(Arena(1 << 24), size=(9, 9), mines=10, max_nodes=9)
    return Referee(agent, mines=mines, first_click=first_click, opens_zero=True)


def maker(first_click):
    return GameMaker(Arena(1 << 24), size=(9, 9), mines=10, first_click=first_click, ceiling=0, max_nodes=9)


def rate(puzzle, *solutions):
    return Rater(Arena(1 << 24), 9).rate(Texts.of([puzzle]), [True], solutions=Texts.of(solutions))


def adjust(puzzle, solution):
    orbits = [[cell] for cell in range(81)]
    adjuster = DifficultyAdjuster(
        Rater(Arena(1 << 24), 9), (3, 3), ratings=(0, 9), orbits=orbits, targets=[], make_easier=True
    )
    return adjuster.adjust(Texts.of([puzzle]), Texts.of([solution]), 0, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Texts([0, 1 << 32], b"abc"), "offsets"),
        (lambda: Texts([[0, 1], [2, 3]], b"abc"), "offsets"),
        (lambda: Texts([0.5, 1.5], b"abc"), "offsets"),
        (lambda: TextBuffer(-1, 10), "text buffer"),
        (lambda: referee(first_click=(10**6, 0)), "not on the board"),
        (lambda: referee(first_click=(0, 10)), "not on the board"),
        (lambda: referee(mines=-1), "another number of mines"),
        (lambda: maker((-3, 0)), "not on the board"),
        (lambda: rate("." * 16), "full grid"),
        (lambda: rate("." * 16, "12"), "full grid"),
        (lambda: rate("." * 16, "." * 16), "full grid"),
        (lambda: rate("2" + "." * 15, GRID), "full grid"),
        (lambda: adjust("." * 16, GRID), "full grid"),
    ],
    ids=range(13),
)
def test_a_false_argument_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
