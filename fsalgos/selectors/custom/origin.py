"""Telling the user's code from installed code, and pointing at it in messages."""

import linecache
import sys
import sysconfig
import traceback
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import FrameType, ModuleType

_OURS = [Path(__file__).parents[3] / package for package in ("fsalgos", "tasks", "flows")]
_NOT_THE_USERS = [*_OURS, Path(sysconfig.get_path("stdlib"))]


@cache
def is_users_file(name: str) -> bool:
    path = Path(name)
    installed = name.startswith("<frozen") or {"site-packages", "dist-packages"} & set(path.parts)
    return not (installed or any(path.is_relative_to(folder) for folder in _NOT_THE_USERS))


def is_users_module(module: ModuleType) -> bool:
    found = vars(module)
    place = found.get("__file__") or next(iter(found.get("__path__") or ()), None)
    if found.get("__name__") in sys.stdlib_module_names and not str(place).endswith(".py"):
        return False  # Windows keeps Python's compiled modules apart from the rest
    return is_users_file(str(place)) if place else found.get("__name__") == "__main__"


def describe_line(file: str, number: int) -> str:
    """Without the folder, since reports are sent to others."""
    source = linecache.getline(file, number).strip()
    return f"{Path(file).name}, line {number}" + (f" (`{source}`)" if source else "")


def users_line(frames: Iterable[tuple[FrameType, int]]) -> str | None:
    """The first of these frames that is in the user's code."""
    lines = ((frame.f_code.co_filename, number) for frame, number in frames)
    return next((describe_line(file, number) for file, number in lines if is_users_file(file)), None)


def describe_failure(error: BaseException) -> str:
    line = users_line(reversed(list(traceback.walk_tb(error.__traceback__))))
    return f"{type(error).__name__}{f' at {line}' if line else ''}: {error}"
