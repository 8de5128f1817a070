"""A digest of the user's selector as it stands in memory, with everything that it reads.

A notebook has no file to hash, and a file may differ from what was imported. So this follows the objects
themselves: code, defaults, closures, the globals that the code names, and the user's modules and classes.
"""

import copyreg
import dis
import re
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from types import (
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    ModuleType,
)
from typing import Any, TypeAliasType, TypeVar

import numpy as np
import xxhash

from fsalgos.methods import Method
from fsalgos.selectors.custom.calling import UsersSelector
from fsalgos.selectors.custom.origin import is_users_module
from tasks.store.fingerprint import code_digest, digest

# Their answers depend on their arguments and their version. Any other library may read the world.
_COMPUTING = """
    __future__ _abc _bisect _collections _functools _heapq _operator abc array bisect builtins cmath
    collections copy copyreg dataclasses decimal enum fractions fsalgos functools heapq itertools math numba
    numbers numpy operator pandas pyarrow re reprlib scipy sklearn statistics string types typing warnings
""".split()  # noqa: SIM905
# Names, even within those, that reach files or variables which the code does not spell out.
_REACHING = re.compile(
    r"open|input|eval|exec|globals|__import__|__globals__|__builtins__|get_ipython|(open_)?memmap|DataSource"
    r"|(gen)?from(file|txt|regex)|(load|read|fetch)(_\w+|txt|mat|arff)?|mmread|\w+File|HDFStore"
    r"|memory_map|input_stream|dataset"
)
_ATOMS = (type(None), bool, int, float, complex, str, bytes, type(...), type(NotImplemented))
_BOOKKEEPING = re.compile(
    r"__(builtins|cached|doc|file|loader|spec|path|module|firstlineno|annotat\w+|dataclass_\w+|slotnames"
    r"|classdictcell|static_attributes|warningregistry)__|_abc_impl"
)


class Unknowable(Exception):
    """What the code depends on cannot be told. The message completes "it ..."."""


def users_code(method: Method) -> tuple[str | None, str | None]:
    """A digest of the user's selector, and the reason if it is one that no later run will match."""
    if not isinstance(method.function, UsersSelector):
        return None, None
    try:
        return live_digest([method.function.code, method.nested]), None
    except Unknowable as reason:
        return uuid.uuid4().hex, str(reason)


def live_digest(value: Any) -> str:
    try:
        return digest(sys.version, _Walk().mark(value))
    except RecursionError:
        raise Unknowable("reads data that is nested too deeply") from None


class _Walk:
    def __init__(self) -> None:
        self._marks: dict[int, tuple[str, Any]] = {}  # holds each object, so that its id is not reused

    def mark(self, value: Any) -> str:
        if type(value) in _ATOMS:
            return repr(value)
        if id(value) not in self._marks:
            self._marks[id(value)] = f"cycle {len(self._marks)}", value
            self._marks[id(value)] = digest(type(value).__name__, self._parts(value)), value
        return self._marks[id(value)][0]

    def _all(self, *values: Any) -> list[str]:
        return [self.mark(value) for value in values]

    def _parts(self, value: Any) -> Any:
        kind = type(value)
        if kind in (list, tuple):
            return self._all(*value)
        if kind in (dict, MappingProxyType):
            return self._all(*value, *value.values())
        if kind in (set, frozenset):
            return sorted(self._all(*value))
        if kind is np.ndarray and not value.dtype.hasobject:
            return str(value.dtype), value.shape, xxhash.xxh3_128_hexdigest(value.tobytes())
        if kind is CodeType:  # without names of files and lines: a cell that is run again gets new ones
            shape = value.co_argcount, value.co_kwonlyargcount, value.co_flags, value.co_exceptiontable
            names = value.co_names, value.co_varnames, value.co_freevars
            return self._all(value.co_code, *shape, *names, *value.co_consts)
        if isinstance(value, ModuleType):
            return self._module(value)
        if kind is FunctionType:
            return self._function(value)
        if isinstance(value, type):
            if _is_users(value.__module__) or (not _is_importable(value) and value.__module__ != "builtins"):
                return self._all(value.__name__, *value.__bases__), self._members(value)
            return _library(value.__module__, value.__qualname__)
        if kind in (staticmethod, classmethod):
            return self.mark(value.__func__)
        if kind is property:
            return self._all(value.fget, value.fset)
        if kind is cached_property:
            return self.mark(value.func)
        if kind is TypeVar:
            return value.__name__
        if kind is TypeAliasType:
            with suppress(NameError):  # it may name what only a type checker imports
                return self._all(value.__name__, value.__value__)
            return value.__name__
        return self._state(value)

    def _module(self, module: ModuleType) -> Any:
        if not is_users_module(module):
            return _library(module.__name__)
        if not (getattr(module, "__file__", None) or ".py").endswith(".py"):
            raise Unknowable(f"uses the compiled module {module.__name__}")
        return self._members(module)

    def _members(self, holder: Any) -> list[list[str]]:
        return [
            self._all(name, member)
            for name, member in sorted(vars(holder).items())
            if not _BOOKKEEPING.fullmatch(name)
            and not isinstance(member, GetSetDescriptorType | MemberDescriptorType)
        ]

    def _function(self, function: FunctionType) -> Any:
        home = function.__globals__.get("__name__") or "__main__"
        if not _is_users(function.__module__) and _is_importable(function):
            return _library(function.__module__, function.__qualname__)
        try:
            closure = [cell.cell_contents for cell in function.__closure__ or ()]
        except ValueError:
            raise Unknowable("reads a variable that has no value yet") from None
        own = self._all(
            function.__code__, function.__defaults__, function.__kwdefaults__, vars(function), *closure
        )
        return own, self._reads(function) if _is_users(home) else _library(home)

    def _reads(self, function: FunctionType) -> list[Any]:
        steps = list(_steps(function.__code__))
        names = {step.argval for step in steps if step.opcode in dis.hasname}
        if reaching := sorted(filter(_REACHING.fullmatch, names)):
            raise Unknowable(f"uses `{reaching[0]}`")
        if "random" in names and not names & {"default_rng", "RandomState"}:
            raise Unknowable("draws from a shared random state")
        reads: list[Any] = []
        for step in steps:
            if step.opname == "IMPORT_NAME":
                reads.append(_library(step.argval))
            elif step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in function.__globals__:
                reads.append(self._all(step.argval, function.__globals__[step.argval]))
        return reads

    def _state(self, value: Any) -> Any:
        """Any other object is what it would take to rebuild it."""
        try:
            reducer = copyreg.dispatch_table.get(type(value))
            recipe = reducer(value) if reducer else value.__reduce_ex__(4)
        except Exception:
            raise Unknowable(f"reads a {type(value).__name__}") from None
        if isinstance(recipe, str):  # just a name, as for a compiled or memoised function
            home = getattr(value, "__module__", None) or type(value).__module__
            if _is_users(home):
                raise Unknowable(f"calls `{recipe}`, which keeps a state of its own")
            return _library(home, recipe)
        return self._all(*(list(part) if isinstance(part, Iterator) else part for part in recipe))


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _steps(constant)


def _is_users(module: str | None) -> bool:
    return module == "__main__" or module not in sys.modules or is_users_module(sys.modules[module])


def _is_importable(value: Any) -> bool:
    found = sys.modules.get(value.__module__)
    for name in value.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is value


def _library(module: str, name: str = "") -> tuple[str, str, str]:
    if module.partition(".")[0] not in _COMPUTING:
        raise Unknowable(f"uses `{module or 'a relative import'}`")
    if _REACHING.fullmatch(name):
        raise Unknowable(f"uses `{name}`")
    return module, name, code_digest(module)
