"""Runs every comparison with another program. docs/performance.md gives the method and the results."""

import crossword
import enumeration
import hard_boards
import minesweeper
import rules
import sudoku
import sudoku_grades
import sudoku_rare
import tenner
from measure import run_benchmarks

SUITES = (sudoku, enumeration, hard_boards, sudoku_grades, sudoku_rare, minesweeper, tenner, crossword, rules)

if __name__ == "__main__":
    benchmarks = {
        f"{suite.__name__}.{name}": benchmark
        for suite in SUITES
        for name, benchmark in suite.BENCHMARKS.items()
    }
    run_benchmarks(__doc__, benchmarks, *(suite.add_options for suite in SUITES))
