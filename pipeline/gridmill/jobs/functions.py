"""A user's own function of solutions, as `--where` and `--by` name it: how it is found, recorded and called.

Only a job that is being run loads one. A recipe records its source, and nothing ever runs that.
"""

import contextlib
import functools
import hashlib
import importlib
import inspect
import pickle
import sys
import tokenize
import traceback
import types
from collections.abc import Callable, Iterator
from pathlib import Path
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
FILE_MODULE = "__gridmill_function__"  # the `__name__` of a user's file, so that its main block does not run
HOW_TO_NAME = "write file.py:name or module:name"


def _checked(function: object) -> object:
    if not (isinstance(function, str) or callable(function)):
        raise ValueError(f"{HOW_TO_NAME}; in Python it may be the function itself")
    return function


def _label_of(function: str | Function) -> str:
    """It has no folder, so that a recipe is the same from any working folder."""
    if isinstance(function, str):
        return Path(function).name
    return str(getattr(_innermost(function), "__name__", type(function).__name__))


FunctionOption = Annotated[str | Function, PlainValidator(_checked), PlainSerializer(_label_of)]


class UserFunction(Supply):
    """As a supply, it goes to each worker once, with the code and the data that it refers to."""

    def __init__(self, flag: str, given: str | Function) -> None:
        self._flag, self._name = flag, _label_of(given).rpartition(":")[2]
        self._folder = Path.cwd()  # where its imports are looked for first
        self._file = self._source = ""
        self._function = self._load(given) if isinstance(given, str) else given
        inner = _innermost(self._function)
        self._module = getattr(inner, "__module__", None) or ""
        code = getattr(inner, "__code__", None) or getattr(type(inner).__call__, "__code__", None)
        self._file = code.co_filename if code else self._file
        self._place = f"\n  {self._file}, line {code.co_firstlineno}" if code else ""

    def _load(self, name: str) -> Function:
        place, _, attribute = name.rpartition(":")
        if not (place and attribute):
            raise UsageError(f"{self._flag} cannot be {name}: {HOW_TO_NAME}")
        is_file = place.endswith(".py") or "/" in place
        if is_file and not Path(place).expanduser().is_file():
            raise UsageError(f"{self._flag} cannot be {name}: there is no file {place}")
        with self._blaming(f"{self._flag} cannot load {place}"):
            module = self._run_file(Path(place).expanduser().resolve()) if is_file else self._import(place)
        function: Function | None = getattr(module, attribute, None)
        if function is None or not callable(function):
            raise UsageError(f"{self._flag} cannot be {name}: {place} has no function {attribute}")
        return function

    def _import(self, name: str) -> types.ModuleType:
        with _importing_from(self._folder):
            module = importlib.import_module(name)
        with contextlib.suppress(OSError, TypeError):  # it is compiled
            self._source = inspect.getsource(module)
        return module

    def _run_file(self, path: Path) -> types.ModuleType:
        """A dataclass needs its module to be listed. Afterwards it is not, so its functions go by value."""
        self._folder, self._file = path.parent, str(path)
        with tokenize.open(path) as file:
            self._source = file.read()
        module = sys.modules[FILE_MODULE] = types.ModuleType(FILE_MODULE)
        module.__file__ = self._file
        try:
            with _importing_from(self._folder):
                exec(compile(self._source, path, "exec"), vars(module))
        finally:
            del sys.modules[FILE_MODULE]
        return module

    def identity(self) -> dict[str, Any]:
        """For a name, the source is its whole file. For a callable, the hash covers what it refers to."""
        source, hashed = self._source, self._source.encode() or description_of(self._function, self._module)
        with contextlib.suppress(OSError, TypeError):  # it was typed into a session, or is compiled
            source = source or inspect.getsource(_innermost(self._function))
        return {"source": source or None, "sha256": hashlib.sha256(hashed).hexdigest()}

    def __call__(self, grids: Grids, kinds: str, wanted: str) -> NDArray[Any]:
        """Its result, which must have one value for each solution, of one of NumPy's `kinds`."""
        with self._blaming(f"the {self._flag} function {self._name} failed"):
            returned = self._function(grids)
            result = np.asarray(returned)
        fits = result.shape == (len(grids),) and result.dtype.kind in kinds
        if not fits or (result.dtype == np.uint64 and result.max() > np.iinfo(np.int64).max):
            found = "None" if returned is None else f"{result.dtype} of shape {result.shape}"
            raise FunctionError(
                f"the {self._flag} function {self._name} must return {wanted} for each solution; given "
                f"{plural(len(grids), 'solution')}, shape {grids.shape}, it returned {found}{self._place}"
            )
        return result

    @contextlib.contextmanager
    def _blaming(self, what: str) -> Iterator[None]:
        """Names the last line of the user's file that ran."""
        try:
            yield
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            is_own = (frame for frame in frames if frame.filename == self._file or frame.name == "<module>")
            places = [f"\n  {own.filename}, line {own.lineno}: {own.line}".rstrip(": ") for own in is_own]
            raise FunctionError(f"{what}: {type(error).__name__}: {error}{''.join(places[-1:])}") from error

    @functools.cached_property
    def _pickled(self) -> bytes:
        """A module that is not installed goes by value, so that a cluster's nodes need not have it."""
        import cloudpickle

        module = sys.modules.get(self._module)
        is_installed = "site-packages" in (getattr(module, "__file__", None) or "site-packages")
        with contextlib.ExitStack() as stack:
            if not (is_installed or self._module in cloudpickle.list_registry_pickle_by_value()):
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
            with self._blaming(f"the {self._flag} function needs --engine inline, as it cannot go to Ray"):
                return bytes(cloudpickle.dumps(self._function))

    @functools.cached_property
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


def _innermost(function: Function) -> Any:
    while isinstance(function, functools.partial):
        function = function.func
    return inspect.unwrap(function)


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
