"""What a dataset's columns mean. The families supply this; the store knows none of their columns."""

from collections.abc import Mapping
from typing import Literal, NamedTuple


class Column(NamedTuple):
    meaning: str
    role: Literal["board", "category", "amount", "outcome", "contender"] | None = None
    """How `info` and `report` show it. An outcome is a boolean, won or lost, and gets a win rate. A contender
    column names the algorithm that a row is about, and the amounts are then compared by algorithm."""
    values: tuple[str, ...] = ()
    """Every value that a category can have. `filter` refuses any other."""
    is_ordered: bool = False
    """Whether charts keep the order of `values`, instead of putting the commonest first."""


Glossary = Mapping[str, Column]
