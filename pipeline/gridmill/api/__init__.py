"""The jobs as Python calls. Keyword arguments have the names of the flags, with `_` for `-`."""

import inspect
import os
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from gridmill.api import signatures
from gridmill.api.signatures import Input, StrPath
from gridmill.base.options import standard_names
from gridmill.exports.options import ExportOptions
from gridmill.families import as_dataset
from gridmill.jobs.recipe import read_recipe
from gridmill.jobs.request import Request
from gridmill.jobs.runner import run_request
from gridmill.jobs.verify.faults import Verification
from gridmill.jobs.verify.run import verify_dataset
from gridmill.reports import write_report
from gridmill.reports.show import draw_rows
from gridmill.reports.unfinished import facts_at
from gridmill.store.dataset import Dataset

Call = TypeVar("Call", bound=Callable[..., object])


def _declared_as(signature: Call) -> Callable[[Callable[..., object]], Call]:
    """Shows a function's `**options` to `help` and to editors as the keyword arguments that they are."""

    def declare(function: Any) -> Any:
        function.__signature__ = inspect.signature(signature)
        function.__doc__ = f"{inspect.getdoc(function)}\n\n{inspect.getdoc(signature) or ''}".strip()
        return function

    return declare


@_declared_as(signatures.generate)
def generate(family: str, n: int, **options: object) -> Dataset:
    """Make `n` distinct random puzzles, each with its solution.

    >>> len(generate("sudoku", n=10, seed=1, clues="28-32"))
    10
    """
    return _run("generate", family, n=n, **options)


@_declared_as(signatures.solve)
def solve(family: str, input: Input, **options: object) -> Dataset:
    """Find one solution of each puzzle, and whether it is the only one.

    >>> solve("sudoku", ["1.3..4..2......1"])[0]["status"]
    'unique'
    """
    return _run("solve", family, input=input, **options)


@_declared_as(signatures.count)
def count(family: str, input: Input, **options: object) -> Dataset:
    """Count the solutions of each puzzle. `count` is a decimal string, as counts can pass 2**64.

    >>> count("sudoku", "." * 16)[0]["count"]
    '288'
    """
    return _run("count", family, input=input, **options)


@_declared_as(signatures.enumerate)
def enumerate(family: str, input: Input, **options: object) -> Dataset:
    """List every solution of each puzzle, or at most `limit` of them.

    >>> len(enumerate("sudoku", "." * 81, limit=5))
    5
    """
    return _run("enumerate", family, input=input, **options)


@_declared_as(signatures.tally)
def tally(family: str, input: Input, **options: object) -> Dataset:
    """Count how often each symbol falls in each cell of each puzzle's solutions, or else each value of `by`.

    >>> tally("sudoku", "." * 16)[0]
    {'puzzle_id': 0, 'cell': 0, 'symbol': '1', 'count': '72', 'share': 0.25}
    """
    return _run("tally", family, input=input, **options)


@_declared_as(signatures.sample)
def sample(family: str, input: Input, n: int, **options: object) -> Dataset:
    """Draw `n` solutions of each puzzle, independently, and each with exactly the same chance.

    >>> len(sample("sudoku", "." * 81, n=5))
    5
    """
    return _run("sample", family, input=input, n=n, **options)


@_declared_as(signatures.rate)
def rate(family: str, input: Input, **options: object) -> Dataset:
    """Grade each puzzle by the techniques that a person needs for it.

    >>> rate("sudoku", ["1.3..4..2......1"])[0]["difficulty"]
    'easy'
    """
    return _run("rate", family, input=input, **options)


@_declared_as(signatures.simulate)
def simulate(family: str, n: int, **options: object) -> Dataset:
    """Have an agent play `n` games. The win rate is in the manifest's `totals`.

    >>> simulate("minesweeper", n=100, level="beginner", agent="probability").manifest["totals"]["wins"] > 75
    True
    """
    return _run("simulate", family, n=n, **options)


@_declared_as(signatures.estimate)
def estimate(family: str, input: Input, **options: object) -> Dataset:
    """Estimate each puzzle's `solutions`, and the `cpu_seconds` and `bytes` that listing them would take.

    >>> estimate("sudoku", "." * 16)[0]["solutions"]
    288.0
    """
    return _run("estimate", family, input=input, **options)


@_declared_as(signatures.compare)
def compare(family: str, input: Input | None = None, **options: object) -> Dataset:
    """Run textbook search algorithms on each puzzle; with no input, on `n` random ones.

    >>> [row["algorithm"] for row in compare("tenner", rows=3, seed=1)]
    ['backtrack', 'forward', 'mrv', 'propagate']
    """
    return _run("compare", family, input=input, **options)


@_declared_as(signatures.overlap)
def overlap(family: str, a: Input, b: Input, **options: object) -> Dataset:
    """The puzzles of `b` that are equivalent to one in `a`: a row for each, with the first such one.

    >>> overlap("sudoku", ["1..............."], ["12..............", "...............4"])[0]["b_id"]
    1
    """
    return _run("overlap", family, a=a, b=b, **options)


def run(recipe: StrPath, **options: object) -> Any:
    """Run a TOML recipe, and return its `Dataset`; or, if it has several jobs, a dict of them by name.

    Options given here replace the file's.
    """
    if isinstance(asked := read_recipe(recipe, options), Request):
        return run_request(asked)
    from gridmill.exports.mixes import MixRun

    mix = MixRun(asked)
    datasets = {name: run_request(request) for name, request in mix.requests()}
    mix.export()
    return datasets


def open(path: StrPath) -> Dataset:
    """The finished dataset in a folder."""
    return as_dataset(path)


def info(dataset: StrPath | Dataset) -> dict[str, Any]:
    """What `gridmill info --json` prints: `rows`, `seconds`, `path`, and all of the manifest.

    For an unfinished run, `finished` is false, and the other keys say how far it has got.
    """
    return facts_at(dataset)


def show(dataset: StrPath | Dataset, *, id: int | None = None, n: int = 1) -> None:
    """Print `n` rows as boards: from that `id` on, or at random."""
    print(draw_rows(as_dataset(dataset), id, n))


def report(dataset: StrPath | Dataset, out: StrPath = "report.html", *, title: str | None = None) -> None:
    """Write one self-contained page of charts and sample boards. It needs the extra `report`."""
    write_report(as_dataset(dataset), os.fspath(out), title)


@_declared_as(signatures.export)
def export(dataset: StrPath | Dataset | Sequence[StrPath | Dataset], out: StrPath, **options: object) -> int:
    """Write one dataset or several to the file or folder `out` in a `format`. Returns the number of rows."""
    from gridmill.exports.formats import write_export

    given = standard_names(options, ExportOptions.model_fields, "export")
    return write_export(dataset, ExportOptions.pick(given | {"out": out}))


@_declared_as(signatures.verify)
def verify(dataset: StrPath | Dataset, **options: object) -> Verification:
    """Check the files against the manifest, then every row, or a random `sample` of rows, against its claims.

    The result is true if there is no fault. Each of its `faults` names a file, a row and a reason.
    """
    return verify_dataset(dataset, options)


def _run(job: str, family: str, /, **options: object) -> Dataset:
    return run_request(Request.of(job, family, options))
