from gridmill_kernels.core.arena import Arena
from gridmill_kernels.core.findings import Findings
from gridmill_kernels.core.search import Problem
from gridmill_kernels.core.sinks import Sink
from gridmill_kernels.core.texts import TextBuffer

UNLIMITED: int

class Sweep:
    @property
    def problem(self) -> Problem: ...
    @property
    def done(self) -> int: ...
    @property
    def wants_room(self) -> bool: ...
    @property
    def depends_on_max_nodes(self) -> bool: ...
    @property
    def ticks(self) -> int: ...
    @property
    def is_half_done(self) -> bool: ...
    def __init__(
        self,
        problem: Problem,
        arena: Arena,
        findings: Findings,
        *,
        budget: int,
        limit: int = ...,
        max_nodes: int = ...,
        count: int | None = None,
        any_order: bool = False,
        plain_nodes: int = ...,
        unsplit_ticks: int = ...,
    ) -> None: ...
    def narrow(self, start: tuple[int, ...], stop: tuple[int, ...] | None) -> None: ...
    def run(
        self, solutions: TextBuffer | None = None, ticks_per_byte: float = 0, sink: Sink | None = None
    ) -> None: ...
    def cut_short(self) -> None: ...
    def next_path(self) -> tuple[int, ...]: ...
    def remainder(self) -> list[tuple[tuple[int, ...], float]]: ...
