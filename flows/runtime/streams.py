"""Output in which users' text stays text: a label that holds an escape code must not steer the terminal."""

import errno
import os
import re
import sys
from collections.abc import Iterable
from typing import Any, TextIO

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def visible(text: str) -> str:
    """Control characters are spelt as JSON spells them, so JSON stays valid."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


class _Guarded:
    def __init__(self, stream: TextIO, exact: bool) -> None:
        self.unguarded, self._exact = stream, exact

    def write(self, text: str) -> int:
        self._attempt(self.unguarded.write, text if self._exact else visible(text))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.write("".join(lines))

    def flush(self) -> None:
        self._attempt(self.unguarded.flush)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unguarded, name)

    @staticmethod
    def _attempt(operation: Any, *arguments: str) -> None:
        try:
            operation(*arguments)
        except OSError as error:
            if error.errno == errno.EINVAL:  # how Windows reports a reader that left
                raise BrokenPipeError from None
            raise


def guard_streams(prints_data: bool) -> None:
    """For a whole command. Data, such as CSV, stays exact unless it goes to a terminal."""
    # A closed stream's number would go to the next file opened. Only stderr's stand-in works.
    for name, access in (("stdin", os.O_WRONLY), ("stdout", os.O_RDONLY), ("stderr", os.O_WRONLY)):
        if getattr(sys, name) is None:
            number = os.open(os.devnull, access)
            os.set_inheritable(number, True)
            setattr(sys, name, os.fdopen(number, "r" if name == "stdin" else "w"))
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        setattr(sys, name, _Guarded(stream, prints_data and name == "stdout" and not stream.isatty()))
    os.environ["PYTHON_COLORS"] = "0"  # or the colours of argparse and tracebacks would be spelt out too
