"""Large data that a family's options name but do not hold, such as a word list."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar


class Supply(ABC):
    """A recipe records the data's hash, not its path, and Ray sends the data to each worker once.

    A worker keeps the object between tasks, so anything that is cached on it is kept too.
    """

    noun: ClassVar[str]
    options: ClassVar[tuple[str, ...]]
    """The options that the data is made from. They affect rows only through the data."""

    @property
    @abstractmethod
    def sha256(self) -> str: ...

    @abstractmethod
    def __len__(self) -> int: ...

    def identity(self) -> dict[str, Any]:
        return {"name": self.noun, "entries": len(self), "sha256": self.sha256, "options": list(self.options)}
