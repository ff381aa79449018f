"""Large data that a family's options name but do not hold, such as a word list."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar


class Supply(ABC):
    """A recipe knows it by its hash, not by where it came from, and Ray sends it to each worker once.

    A worker keeps it from task to task, with whatever it has cached on it.
    """

    noun: ClassVar[str]
    options: ClassVar[tuple[str, ...]]
    """Those that it is made from. They can change a row only by changing it."""

    @property
    @abstractmethod
    def sha256(self) -> str: ...

    @abstractmethod
    def __len__(self) -> int: ...

    def identity(self) -> dict[str, Any]:
        return {"name": self.noun, "entries": len(self), "sha256": self.sha256, "options": list(self.options)}
