"""The content-addressed store. An artifact is a folder of Parquet files and a manifest of their digests.

It is written under another name and renamed when whole, and checked against the manifest before each
reuse. So anything missing, damaged or half-written is simply computed again.
"""

import errno
import json
import os
import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from fsalgos.digests import file_digest
from fsalgos.methods import Method
from tasks.store.fingerprint import digest
from tasks.store.leases import lock

FORMAT = 1
MANIFEST = "manifest.json"
DRAFTS = ".drafts"
_LONGEST_LIST_SHOWN = 20


@dataclass(frozen=True)
class Artifact[Facts]:
    """A reference, which is all that tasks pass to each other."""

    path: Path
    facts: Facts

    @property
    def key(self) -> str:
        return self.path.name

    def __hash__(self) -> int:
        return hash(self.path)

    def read(self, name: str, columns: list[str] | None = None) -> pa.Table:
        with pq.ParquetFile(self.path / f"{name}.parquet") as file:
            return file.read(columns, use_threads=False)


@dataclass(frozen=True)
class Draft:
    path: Path
    settings: dict[str, Any]

    def write(self, name: str, table: pa.Table, **options: Any) -> None:
        about = {"fsalgos": json.dumps({"format": FORMAT, "settings": self.settings})}
        options = {"compression": "lz4", "use_dictionary": False, "write_statistics": False} | options
        pq.write_table(table.replace_schema_metadata(about), self.path / f"{name}.parquet", **options)


class Store:
    """One task's access to one stage of the store. It counts what was computed and what was found."""

    def __init__(self, root: Path, stage: str) -> None:
        self.root, self.stage = root, stage
        self.computed = self.cached = 0

    def get[Facts](
        self, inputs: Any, settings: Any, code: str, compute: Callable[[Draft], Facts]
    ) -> Artifact[Facts]:
        """The artifact for these inputs. If need be, `compute` fills a draft and returns its facts."""
        settings = plain(settings)
        path = self.root / self.stage / digest(FORMAT, inputs, settings, code)
        if path.is_dir():
            with lock(self.root / "store.lock"), suppress(FileNotFoundError):
                os.utime(path)  # tells `prune` that a run is using it
            if found := _verified(path):
                self.cached += 1
                return found
        draft = Draft(self.root / DRAFTS / uuid.uuid4().hex, settings)
        try:
            draft.path.mkdir(parents=True)
            facts = compute(draft)
            files = {file.name: file_digest(file) for file in draft.path.iterdir()}
            content = json.dumps({"format": FORMAT, "settings": settings, "facts": facts, "files": files})
            manifest = json.loads(content)
            (draft.path / MANIFEST).write_text(json.dumps(manifest | {"seal": digest(path.name, manifest)}))
            os.utime(draft.path)
            self.computed += 1
            return self._commit(draft.path, path) or Artifact(path, manifest["facts"])
        finally:
            shutil.rmtree(draft.path, ignore_errors=True)

    def _commit(self, draft: Path, path: Path) -> Artifact | None:
        """Put the draft in place, or return the artifact with which another run was quicker."""
        path.parent.mkdir(exist_ok=True)
        try:
            draft.rename(path)
        except OSError as error:
            if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
                raise
            with lock(self.root / "store.lock"):
                if found := _verified(path):
                    return found
                discard(path)
            return self._commit(draft, path)
        return None


def plain(settings: Any) -> Any:
    """Settings objects, whole, as JSON. A long list, such as a stop list, stands as its digest."""
    if isinstance(settings, Method):
        return {"name": settings.name, "options": settings.options}
    if is_dataclass(settings):
        settings = {field.name: getattr(settings, field.name) for field in fields(settings)}
    if isinstance(settings, dict):
        return {name: plain(value) for name, value in settings.items()}
    if isinstance(settings, list | tuple):
        return digest(settings) if len(settings) > _LONGEST_LIST_SHOWN else list(map(plain, settings))
    return settings


def discard(path: Path) -> None:
    """Moved aside first, so that an artifact put in its place is never half-deleted with it."""
    with suppress(FileNotFoundError):
        aside = path.rename(path.with_name(f"discarded-{uuid.uuid4().hex}"))
        shutil.rmtree(aside, ignore_errors=True)


def _verified(path: Path) -> Artifact | None:
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        whole = manifest.pop("seal") == digest(path.name, manifest) and all(
            file_digest(path / name) == expected for name, expected in manifest["files"].items()
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None
    return Artifact(path, manifest["facts"]) if whole else None
