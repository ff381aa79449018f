"""Tells two Python callables apart, even if they have the same source, or none."""

import contextlib
import io
import pickle
import sys
import sysconfig
import types
from collections.abc import Iterator
from typing import Any


def is_installed(module: str | None) -> bool:
    """Whether a module is Python's or a package's, and so not the user's own."""
    if (module or "").partition(".")[0] in sys.stdlib_module_names:
        return True
    file = getattr(sys.modules.get(module or ""), "__file__", None) or ""
    return "site-packages" in file or file.startswith(sysconfig.get_path("purelib"))


def description_of(function: object) -> bytes:
    """Bytes that change with the function's code, and with the values and the user's other code that it
    refers to, but not from run to run.
    """
    _Describer(described := io.BytesIO()).dump(function)
    return described.getvalue()


class _Describer(pickle.Pickler):
    """Pickles code, classes and all that cannot be pickled as lists of what matters about them."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._seen = set[int]()

    def persistent_id(self, part: Any) -> object:
        if isinstance(part, set | frozenset):
            return sorted(map(repr, part))  # their order changes from run to run
        return None

    def reducer_override(self, part: Any) -> Any:
        if part is list:
            return NotImplemented
        if (parts := self._parts_of(part)) is not None:
            return list, (parts,)
        with contextlib.suppress(Exception):  # such as a file or a lock
            if not isinstance(reduced := part.__reduce_ex__(pickle.DEFAULT_PROTOCOL), str):
                return reduced
        return list, ([getattr(part, "__name__", type(part).__name__)],)

    def _parts_of(self, part: Any) -> list[object] | None:
        if isinstance(part, types.CodeType):
            return [part.co_code, part.co_consts, part.co_names]
        if isinstance(part, types.MethodType):
            return [part.__func__, part.__self__]
        if isinstance(part, types.ModuleType):
            return [part.__name__]
        if isinstance(part, property):
            return [part.fget]
        if not isinstance(part, type | types.FunctionType):
            is_wrapper = type(part).__module__ in ("functools", "builtins") and hasattr(part, "__wrapped__")
            return [part.__wrapped__] if is_wrapper else None
        if is_installed(part.__module__) or id(part) in self._seen:
            return [part.__qualname__]
        self._seen.add(id(part))
        if isinstance(part, type):
            return [
                part.__bases__,
                {name: one for name, one in vars(part).items() if name != "__slotnames__"},
            ]
        used = {name: part.__globals__.get(name) for name in _names_in(part.__code__)}
        return [part.__code__, part.__defaults__, part.__kwdefaults__, used, list(_captured_by(part))]


def _names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names_in(constant)


def _captured_by(function: types.FunctionType) -> Iterator[object]:
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # it is not assigned yet
            yield cell.cell_contents
