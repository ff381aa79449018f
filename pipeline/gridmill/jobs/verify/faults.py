"""What `verify` finds."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from gridmill.base.quantities import duration, plural
from gridmill.base.wording import inert, with_keywords

MOST_NAMED = 1000  # further faults are only counted


@dataclass(frozen=True)
class Fault:
    file: str
    row: int | None
    """The row's position in the file, from 0. None if the fault concerns the whole file."""
    reason: str

    def __str__(self) -> str:
        row = "" if self.row is None else f"row {self.row} "
        return inert(f"{self.file}: {row}{self.reason}")


@dataclass(frozen=True)
class Verification:
    """The result of `verify`. It is true if there is no fault."""

    rows: int
    checked: int
    unproved: int
    """Claims that were neither proved nor refuted within the time and memory allowed."""
    fault_count: int
    faults: list[Fault]
    """The first 1,000 faults."""
    seconds: float

    @property
    def ok(self) -> bool:
        return self.fault_count == 0

    def __bool__(self) -> bool:
        return self.ok

    def facts(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {"ok": self.ok, **asdict(self)}

    def __str__(self) -> str:
        return with_keywords(self.message)

    @property
    def message(self) -> str:
        """What the command prints."""
        extent = plural(self.rows, "row")
        extent = f"all {extent}" if self.checked == self.rows else f"{self.checked:,} of {extent}"
        found = plural(self.fault_count, "fault") if self.fault_count else "no fault"
        lines = [*map(str, self.faults), f"{found} in the files and {extent}, in {duration(self.seconds)}"]
        if self.fault_count > len(self.faults):
            lines.insert(-1, f"and {self.fault_count - len(self.faults):,} more")
        if self.unproved:
            claims = plural(self.unproved, "claim")
            lines.append(f"{claims} could not be settled; a higher --patience may do it")
        return "\n".join(lines)


class RowFaults(NamedTuple):
    """The faults in some rows."""

    named: list[tuple[int, str]]
    """The first faults, each as a row's position and a reason."""
    faults: int
    unproved: int

    def plus(self, other: "RowFaults") -> "RowFaults":
        named = sorted([*self.named, *((position, reason) for position, reason in other.named)])
        return RowFaults(named[:MOST_NAMED], self.faults + other.faults, self.unproved + other.unproved)


@dataclass
class Faults:
    """Collects the faults of a whole dataset."""

    named: list[Fault] = field(default_factory=list)
    count: int = 0
    unproved: int = 0

    def add(self, file: str, row: int | None, reason: str) -> None:
        self.named.append(Fault(file, row, reason))
        self.count += 1

    def take(self, row_faults: RowFaults, locate: Callable[[int], tuple[str, int]]) -> None:
        self.named += [Fault(*locate(position), reason) for position, reason in row_faults.named]
        self.count += row_faults.faults
        self.unproved += row_faults.unproved

    def verification(self, rows: int, checked: int, seconds: float) -> Verification:
        named = sorted(self.named, key=lambda fault: (fault.row is not None, fault.file, fault.row or 0))
        return Verification(rows, checked, self.unproved, self.count, named[:MOST_NAMED], round(seconds, 3))
