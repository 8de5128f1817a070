"""A corpus on disk: finding it, and telling whether it has changed."""

import os
from pathlib import Path
from typing import IO

import xxhash

from fsalgos.corpus.files import folder_files, plain_errors, suffix_of
from fsalgos.corpus.formats.detection import SUFFIX_FORMATS
from fsalgos.errors import InputError


def existing_path(path: str | os.PathLike[str]) -> Path:
    """The path with `~` expanded, or a message that it leads nowhere."""
    expanded = Path(path).expanduser()
    with plain_errors(str(path)):
        found = bool(os.fspath(path)) and expanded.exists()
    if not found:
        raise InputError(f"There is no file or folder at {os.fspath(path)!r}.")
    return expanded


def source_digest(path: str | os.PathLike[str]) -> str:
    """A digest of all that reading depends on. The corpus's own name and location are no part of it."""
    path = existing_path(path)
    digest = xxhash.xxh3_128()
    with plain_errors(str(path)):
        if path.is_dir():
            files = folder_files(path)
            for name in files.names:
                with files.open(name) as stream:
                    digest.update(name.encode() + b"\0" + _content_digest(stream))
        else:
            with path.open("rb") as stream:
                kind = SUFFIX_FORMATS.get(suffix_of(path.name), "")
                digest.update(f"/{kind}\0".encode() + _content_digest(stream))
    return digest.hexdigest()


def _content_digest(stream: IO[bytes]) -> bytes:
    digest = xxhash.xxh3_128()
    while chunk := stream.read(1 << 17):
        digest.update(chunk)
    return digest.digest()
