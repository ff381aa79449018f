"""A user's own function of solutions, as `--where` and `--by` name it: how it is found, recorded and called.

Only a job that is being run loads one. A recipe records its source, and nothing ever runs that.
"""

import contextlib
import functools
import hashlib
import importlib
import inspect
import os
import pickle
import sys
import tokenize
import traceback
import types
from collections.abc import Callable, Iterator
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator

from gridmill.base.errors import FunctionError, UsageError
from gridmill.base.quantities import plural
from gridmill.base.supplies import Supply
from gridmill.jobs.descriptions import description_of
from gridmill.store.encoding import Grids

Function = Callable[[Grids], Any]
FILE_MODULE = "__gridmill_function__"  # the `__name__` of a user's file, which so is not its `__main__`


def _checked(function: object) -> object:
    if not (isinstance(function, str) or callable(function)):
        raise ValueError("write file.py:name or module:name; in Python it may be the function itself")
    return function


def _label_of(function: str | Function) -> str:
    """It has no folder, so that a recipe is the same from any working folder."""
    if isinstance(function, str):
        return os.path.basename(function)
    return str(getattr(_innermost(function), "__name__", type(function).__name__))


FunctionOption = Annotated[str | Function, PlainValidator(_checked), PlainSerializer(_label_of)]


def _innermost(function: Function) -> Any:
    while isinstance(function, functools.partial):
        function = function.func
    return inspect.unwrap(function)


class UserFunction(Supply):
    """As a supply, it goes to each worker once, with the code and the data that it refers to."""

    def __init__(self, flag: str, given: str | Function) -> None:
        self._flag, self._name = flag, _label_of(given).rpartition(":")[2]
        self._folder = os.getcwd()
        self._file: str | None = None
        self._function = self._load(given) if isinstance(given, str) else given
        inner = _innermost(self._function)
        code = getattr(inner, "__code__", None) or getattr(type(inner).__call__, "__code__", None)
        self._file = self._file or (code.co_filename if code else None)
        self._line = code.co_firstlineno if code and code.co_filename == self._file else None
        self._module = getattr(inner, "__module__", None) or ""
        self._is_named = isinstance(given, str)

    def _load(self, name: str) -> Function:
        place, _, attribute = name.rpartition(":")
        if not (place and attribute):
            raise UsageError(f"{self._flag} cannot be {name}: write file.py:name or module:name")
        if is_file := place.endswith(".py") or os.sep in place:
            self._file = os.path.abspath(os.path.expanduser(place))
            self._folder = os.path.dirname(self._file)
            if not os.path.isfile(self._file):
                raise UsageError(f"{self._flag} cannot be {name}: there is no file {place}")
        with self._blaming(f"{self._flag} cannot load {place}"), _importing_from(self._folder):
            if is_file:
                names = vars(module := types.ModuleType(FILE_MODULE))
                names["__file__"] = self._file
                with tokenize.open(str(self._file)) as file, _listed(module):
                    exec(compile(file.read(), str(self._file), "exec"), names)
            else:
                names = vars(importlib.import_module(place))
        if not callable(function := names.get(attribute)):
            raise UsageError(f"{self._flag} cannot be {name}: {place} has no function {attribute}")
        return function  # type: ignore[no-any-return]

    def identity(self) -> dict[str, Any]:
        """For a name, the source is its whole file. For a callable, the hash covers what it refers to."""
        source = None
        with contextlib.suppress(OSError, TypeError):
            if self._is_named and self._file:
                with tokenize.open(self._file) as file:
                    source = file.read()
            else:
                source = inspect.getsource(_innermost(self._function))
        described = (
            source.encode() if self._is_named and source else description_of(self._function, self._module)
        )
        return {"source": source, "sha256": hashlib.sha256(described).hexdigest()}

    def __call__(self, grids: Grids, kinds: str, wanted: str) -> NDArray[Any]:
        """Its result, which must have one value for each solution, of one of NumPy's `kinds`."""
        with self._blaming(f"the {self._flag} function {self._name} failed"):
            result = np.asarray(self._function(grids))
        fits = result.shape == (len(grids),) and result.dtype.kind in kinds
        if not fits or (result.dtype == np.uint64 and result.max() > np.iinfo(np.int64).max):
            found = (
                "None"
                if result.shape == () and result.item() is None
                else f"{result.dtype} of shape {result.shape}"
            )
            place = f"\n  {self._file}, line {self._line}" if self._line else ""
            raise FunctionError(
                f"the {self._flag} function {self._name} must return {wanted} for each solution; given "
                f"{plural(len(grids), 'solution')}, shape {grids.shape}, it returned {found}{place}"
            )
        return result

    @contextlib.contextmanager
    def _blaming(self, what: str) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if frame.filename == self._file][-1:]
            place = "".join(f"\n  {one.filename}, line {one.lineno}: {one.line}".rstrip(": ") for one in own)
            raise FunctionError(f"{what}: {type(error).__name__}: {error}{place}") from error

    @functools.cached_property
    def _pickled(self) -> bytes:
        """Its own module goes by value, so that a cluster's nodes need not have it."""
        import cloudpickle

        module = sys.modules.get(self._module)
        is_installed = "site-packages" in (getattr(module, "__file__", None) or "site-packages")
        with contextlib.ExitStack() as stack:
            if not (is_installed or self._module in cloudpickle.list_registry_pickle_by_value()):
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
            with self._blaming(f"the {self._flag} function needs --engine inline, as it cannot go to Ray"):
                return bytes(cloudpickle.dumps(self._function))

    @property
    def sha256(self) -> str:
        return hashlib.sha256(pickle.dumps(self.__getstate__())).hexdigest()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_pickled": self._pickled, "_function": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _function=self._unpickle_and_call)

    def _unpickle_and_call(self, grids: Grids) -> Any:
        """On first use, so that a module which a node lacks is reported like any other error."""
        with _importing_from(self._folder):
            self._function = pickle.loads(self._pickled)
        return self._function(grids)

    def __len__(self) -> int:
        return 1


@contextlib.contextmanager
def _importing_from(folder: str) -> Iterator[None]:
    sys.path.insert(0, folder)
    try:
        yield
    finally:
        sys.path.remove(folder)


@contextlib.contextmanager
def _listed(module: types.ModuleType) -> Iterator[None]:
    """A dataclass looks its module up. Afterwards it is not listed, so that its functions go by value."""
    sys.modules[module.__name__] = module
    try:
        yield
    finally:
        del sys.modules[module.__name__]
