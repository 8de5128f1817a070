"""Putting results where the user asked, without harming anything else that is there.

A result folder is recognised by its index: a JSON file whose `files` names what the run wrote.
"""

import json
import os
import shutil
import uuid
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from fsalgos.errors import InputError
from fsalgos.replacing import naming_if_open, replace_files, scratch_folder
from tasks.store.fingerprint import digest
from tasks.store.home import home
from tasks.store.leases import lock

_STAGING = ".fsalgos-staging-"


def check_folder(out: Path, index: str, names: Collection[str]) -> None:
    """Refuse a folder where writing these names would replace something that no run wrote."""
    _check_writable(out)
    ours = _previous_files(out, index)
    foreign = [name for name in {*names, index} if name not in ours and os.path.lexists(out / name)]
    if foreign:
        raise InputError(
            f"{out} holds {', '.join(sorted(foreign))}, which no earlier run of this command wrote. "
            "Choose another --out, or move them away."
        )


def check_file(out: Path, ours: str | Callable[[Path], bool]) -> None:
    """Refuse to replace a file unless it is empty or ours. `ours` is how our files begin, or a test."""
    _check_writable(out.parent)
    is_ours = partial(_opens_with, opening=ours) if isinstance(ours, str) else ours
    with naming_if_open(out):
        if out.exists() and not (out.is_file() and (out.stat().st_size == 0 or is_ours(out))):
            raise InputError(
                f"{out} exists, and no earlier run of this command wrote it. Choose another --out."
            )


@contextmanager
def staged_folder(out: Path, index: str) -> Iterator[Path]:
    """A folder to fill. Its files replace the previous run's only once all of them are whole."""
    with _staging(out) as staging:
        yield staging
        names = [path.name for path in staging.iterdir() if path.name != index]
        check_folder(out, index, names)
        replace_files(out, _previous_files(out, index), staging, index)


@contextmanager
def staged_file(out: Path, ours: str | Callable[[Path], bool]) -> Iterator[Path]:
    """A file to write, which replaces `out` once it is whole. This needs no home."""
    check_file(out, ours)
    out.parent.mkdir(parents=True, exist_ok=True)
    staging = out.with_name(f"{_STAGING}{uuid.uuid4().hex[:8]}")
    try:
        yield staging
        check_file(out, ours)
        with naming_if_open(out):
            staging.replace(out)
    finally:
        staging.unlink(missing_ok=True)


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    with lock(home() / "locks" / digest(str(folder.resolve()))):
        prefix = f"{_STAGING}{digest(str(home()))[:8]}-"  # only this home's runs hold the lock
        for left_behind in folder.glob(f"{prefix}*"):
            shutil.rmtree(left_behind, ignore_errors=True)
        with scratch_folder(folder, prefix) as staging:
            yield staging


def _previous_files(out: Path, index: str) -> set[str]:
    try:
        saved = json.loads((out / index).read_bytes())
        names = {name for name in saved["files"] if Path(name).name == name}
        return {index, *names} if isinstance(saved["format"], int) else set()
    except (OSError, ValueError, KeyError, TypeError):
        return set()


def _opens_with(path: Path, opening: str) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(len(opening)) in ("", opening)


def _check_writable(folder: Path) -> None:
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    if not existing.is_dir():
        raise InputError(f"{existing} is a file, not a folder. Choose another --out.")
    probe = existing / f"{_STAGING}{uuid.uuid4().hex[:8]}"
    try:
        probe.mkdir()
        probe.rmdir()
    except OSError as error:
        raise InputError(f"Cannot write in {existing}: {error.strerror}.") from None
