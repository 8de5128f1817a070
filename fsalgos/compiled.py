"""Numba kernels that cost nothing until they are called, so commands that need none start quickly."""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any


class kernel:
    """Compile a function of arrays and numbers on first use: cached on disk, and without the GIL."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        update_wrapper(self, function)

    @cached_property
    def _dispatcher(self) -> Any:
        import numba

        return numba.njit(cache=True, nogil=True, error_model="numpy")(self._function)

    @property
    def _numba_type_(self) -> Any:
        """Lets one kernel call another."""
        return self._dispatcher._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return self._dispatcher(*arguments)
