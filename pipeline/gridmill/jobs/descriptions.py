"""Tells two Python callables apart, even if they have the same source, or none."""

import io
import pickle
import types
from collections.abc import Iterator
from typing import Any


def description_of(function: object, module: str) -> bytes:
    """Bytes that change with the function's code, and with the values and the `module`'s other functions
    that it refers to, but not from run to run.
    """
    _Describer(described := io.BytesIO(), module).dump(function)
    return described.getvalue()


class _Describer(pickle.Pickler):
    def __init__(self, file: io.BytesIO, module: str) -> None:
        super().__init__(file)
        self._module, self._seen = module, set[int]()

    def persistent_id(self, part: Any) -> object:
        if isinstance(part, set | frozenset):
            return sorted(map(repr, part))  # their order changes from run to run
        return None

    def reducer_override(self, part: Any) -> Any:
        if part is list:
            return NotImplemented
        if isinstance(part, types.CodeType):
            return list, ([part.co_code, part.co_consts, part.co_names],)
        if (
            isinstance(part, types.FunctionType)
            and part.__module__ == self._module
            and id(part) not in self._seen
        ):
            self._seen.add(id(part))
            used = {name: part.__globals__.get(name) for name in _names_in(part.__code__)}
            captured = [cell.cell_contents for cell in part.__closure__ or ()]
            return list, ([part.__code__, part.__defaults__, part.__kwdefaults__, used, captured],)
        if isinstance(part, type | types.FunctionType | types.ModuleType):
            return list, ([part.__name__],)
        try:
            return part.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
        except TypeError:  # such as a file or a lock
            return list, ([type(part).__name__],)


def _names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names_in(constant)
