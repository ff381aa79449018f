import itertools
from collections import Counter

import pytest

import gridmill
from gridmill.families.sudoku.clue_patterns import orbits_of
from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.texts import Texts
from gridmill_kernels.sudoku import kernel
from tests.reference import sudoku as reference


@pytest.mark.parametrize("symmetry", ["none", "rotate180", "rotate90"])
def test_the_completions_are_the_fillings_that_only_one_solution_has(symmetry):
    orbits, completed = orbits_of(symmetry, 9), 0
    for puzzle in gridmill.generate("sudoku", 2, symmetry=symmetry, clues="32-36")["puzzle"]:
        boards = [
            "".join("." if cell in orbit else symbol for cell, symbol in enumerate(puzzle))
            for orbit in orbits
            if puzzle[orbit[0]] != "."
        ]
        expected = []
        for board in boards:
            solutions, own = list(itertools.islice(reference.solutions(board), 13)), []
            for orbit in orbits if 1 < len(solutions) <= 12 else ():
                fillings = Counter(tuple(solution[cell] for cell in orbit) for solution in solutions)
                added = (dict(zip(orbit, f, strict=True)) for f in sorted(fillings) if fillings[f] == 1)
                own += ["".join(new.get(cell, symbol) for cell, symbol in enumerate(board)) for new in added]
            expected += own[:64]
        found, _ = kernel.completions(Texts.of(boards), Arena(1 << 20), orbits=orbits, most_solutions=12)
        assert [board.tobytes().decode() for board in found] == expected
        completed += len(expected)
    assert completed > 20


@pytest.mark.parametrize(
    "options", [{"clues": 20, "per_walk": 3}, {"rating": "8.9-10", "symmetry": "mirror"}]
)
def test_the_kernels_of_a_walk_give_puzzles_with_one_solution(options):
    made = gridmill.generate("sudoku", 3, engine="inline", **options)
    assert gridmill.rate("sudoku", made, deep=True)["status"] == ["unique"] * 3
