"""Every job, by name."""

from typing import Any

from gridmill.jobs.generate.job import GENERATE
from gridmill.jobs.job import Job
from gridmill.jobs.keys.overlap import OVERLAP
from gridmill.jobs.search.count import COUNT
from gridmill.jobs.search.enumeration import ENUMERATE
from gridmill.jobs.search.estimate import ESTIMATE
from gridmill.jobs.search.sample import SAMPLE
from gridmill.jobs.search.solve import SOLVE
from gridmill.jobs.search.tally.job import TALLY
from gridmill.jobs.tables.puzzles import COMPARE, RATE
from gridmill.jobs.tables.simulate import SIMULATE
from gridmill.puzzle.family import Family
from gridmill.puzzle.text import FamilyOptions

_ALL: list[Job[Any, Any]] = [
    GENERATE,
    SOLVE,
    COUNT,
    ENUMERATE,
    TALLY,
    SAMPLE,
    ESTIMATE,
    RATE,
    SIMULATE,
    COMPARE,
    OVERLAP,
]
JOBS = {job.name: job for job in _ALL}


def jobs_of(family: Family[Any]) -> dict[str, type[FamilyOptions]]:
    """The jobs that a family has, with the options that it adds to each."""
    return {name: model for name, job in JOBS.items() if (model := job.family_options(family))}
