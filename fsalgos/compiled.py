"""Numba kernels that cost nothing until they are called, so commands that need none start quickly."""

import re
import sys
from collections.abc import Callable
from functools import cache, cached_property, partial, update_wrapper
from pathlib import Path
from typing import Any, ClassVar

import xxhash

_STEPS_WORTH_NUMBA = 600_000  # Python takes about as long over these as Numba takes to load
_LIBRARY, _IMPORT = Path(__file__).parent, re.compile(rb"^from fsalgos\.([\w.]+) import", re.MULTILINE)


def worth_compiling(steps: int) -> bool:
    return "numba" in sys.modules or steps > _STEPS_WORTH_NUMBA


@cache
def _source_digest(path: Path) -> str:
    """Of a file, and of all of the library that it imports at its top."""
    source = path.read_bytes()
    imported = (_LIBRARY / f"{name.decode().replace('.', '/')}.py" for name in _IMPORT.findall(source))
    marks = "".join(_source_digest(file) for file in imported if file.is_file())
    return xxhash.xxh3_128_hexdigest(source + marks.encode())


class kernel:
    """Compile a function of arrays and numbers on first use: cached on disk, and without the GIL."""

    _options: ClassVar[dict[str, Any]] = {"nogil": True, "error_model": "numpy"}

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        update_wrapper(self, function)

    @cached_property
    def dispatcher(self) -> Any:
        import numba.extending

        # This lets one kernel call another.
        numba.extending.typeof_impl.register(kernel, lambda called, _: numba.typeof(called.dispatcher))
        compiled = partial(numba.njit, self._function, **self._options)
        try:
            cached = compiled(cache=True)
        except RuntimeError:  # no folder can be written, so each process compiles its own
            return compiled()
        # Numba notices edits only to a kernel's own file, though it compiles in what that imports.
        cached._cache._cache_file._source_stamp = _source_digest(Path(self._function.__code__.co_filename))
        return cached

    def __call__(self, *arguments: Any) -> Any:
        return self.dispatcher(*arguments)

    def for_steps(self, steps: int) -> Callable[..., Any]:
        """The function as it is, if the work is too little to load Numba for. It must call no kernel."""
        return self.dispatcher if worth_compiling(steps) else self._function


class inner_kernel(kernel):
    """For another kernel's hottest loop. It may make no array, so Numba need not count references to any."""

    _options: ClassVar[dict[str, Any]] = kernel._options | {"forceinline": True, "_nrt": False}
