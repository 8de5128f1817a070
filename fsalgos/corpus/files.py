"""The files of a folder or a zip archive, read where they lie."""

import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from fsalgos.corpus import limits
from fsalgos.corpus.decoding import decode_names
from fsalgos.corpus.notes import Notes
from fsalgos.errors import InputError

_COMPRESSIONS = {b"\x1f\x8b\x08": "gzip", b"\xfd7zXZ\0": "lzma"} | {
    b"BZh%d1AY&SY" % level: "bz2" for level in range(1, 10)
}
_COMPRESSED_STARTS = tuple(_COMPRESSIONS)
_COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz")
_LITTER = {"__macosx", "thumbs.db", "desktop.ini", "_success", "_metadata", "_common_metadata", "icon\r"}
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1  # flags of a zip entry


@dataclass
class Files:
    """Relative names in sorted order, and the way to open each."""

    names: list[str]
    open: Callable[[str], IO[bytes]]


def suffix_of(name: str) -> str:
    """The lower-case suffix, looking through compression: `.csv` for `News.CSV.gz`."""
    name = _unpacked_name(name).lower()
    return name[name.rfind(".") :] if "." in name else ""


def stem_of(name: str) -> str:
    """What comes before that suffix: `News` for `News.CSV.gz`."""
    return _unpacked_name(name).rsplit(".", 1)[0]


def _unpacked_name(name: str) -> str:
    name = name.rpartition("/")[2]
    return name.rpartition(".")[0] if name.lower().endswith(_COMPRESSED_SUFFIXES) else name


def folder_files(folder: Path, encoding: str | None = None, notes: Notes | None = None) -> Files:
    found = list(_walk(str(folder), "", frozenset()))
    # An archive from Windows, unpacked elsewhere, leaves names that are not UTF-8.
    undecoded = [name for name in found if not name.isascii() and _has_surrogates(name)]
    decoded = dict(zip(undecoded, _names(list(map(os.fsencode, undecoded)), encoding, notes), strict=True))
    on_disk = {name: raw for raw, name in decoded.items()}
    return Files(
        sorted(decoded.get(name, name) for name in found),
        lambda name: open(f"{folder}/{on_disk.get(name, name)}", "rb"),  # noqa: PTH123 - a Path costs as much as the read
    )


def archive_files(archive: zipfile.ZipFile, encoding: str | None, notes: Notes) -> Files:
    check_archive(archive)
    entries = archive.infolist()
    unmarked = [e for e in entries if not e.flag_bits & _UTF8_NAME and not e.orig_filename.isascii()]
    raw_names = [entry.orig_filename.encode("cp437").partition(b"\0")[0] for entry in unmarked]
    decoded = dict(zip(unmarked, _names(raw_names, encoding, notes), strict=True))
    by_name: dict[str, zipfile.ZipInfo] = {}
    for entry in entries:
        path = decoded.get(entry, entry.filename).replace("\\", "/")
        parts = [part for part in path.split("/") if part not in ("", ".")]
        if ".." in parts:
            raise InputError(f"The archive's entry {path!r} points outside it. Pack the corpus again.")
        if parts and not path.endswith("/") and not any(map(_is_litter, parts)):
            name = "/".join(parts)
            if name in by_name:
                notes.remark("Files that the archive holds twice, read in their last version", name)
            by_name[name] = entry
    return Files(sorted(by_name), lambda name: archive.open(by_name[name]))


def check_archive(archive: zipfile.ZipFile) -> None:
    """zipfile never yields more than an entry declares, so the declared sizes can be trusted."""
    entries = archive.infolist()
    if any(entry.flag_bits & _ENCRYPTED for entry in entries):
        raise InputError("The archive has a password. Unpack it and give the result.")
    limits.check_unpacked_size(sum(e.file_size for e in entries), sum(e.compress_size for e in entries))


def opening_of(stream: Any) -> bytes:
    """The first bytes of a buffered stream, which stay unread."""
    return stream.peek(512)[:512]


def decompressed(stream: IO[bytes]) -> IO[bytes]:
    """The stream itself, or its content if it is compressed with gzip, bzip2 or xz."""
    opening = opening_of(stream)
    if not opening.startswith(_COMPRESSED_STARTS):
        return stream
    module = next(module for start, module in _COMPRESSIONS.items() if opening.startswith(start))
    return io.BufferedReader(_Unpacking(import_module(module).open(stream), stream))


def random_access(stream: IO[bytes]) -> IO[bytes]:
    """The stream in a form that seeks cheaply. A compressed one has to be held in memory for that."""
    return (
        stream if isinstance(stream, io.BufferedReader) and stream.seekable() else io.BytesIO(stream.read())
    )


@contextmanager
def plain_errors(name: str) -> Iterator[None]:
    """Turn whatever goes wrong in reading a file into one message that names the file."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except UnicodeError as error:
        raise InputError(f"{name}: Cannot decode it ({error}). Give its --encoding.") from None
    except (OSError, EOFError, NotImplementedError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read {error.filename or name}: {error.strerror}.") from None
        raise InputError(f"{name}: It is damaged, cut short or packed in an unknown way ({error}).") from None


class _Unpacking(io.RawIOBase):
    """Holds a compressed stream, which declares no size, to the limit as it unpacks."""

    def __init__(self, unpacked: Any, packed: IO[bytes]) -> None:
        self._unpacked, self._packed, self._size = unpacked, packed, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._unpacked.readinto(buffer)
        self._size += count
        limits.check_unpacked_size(self._size, self._packed.tell() if self._packed.seekable() else self._size)
        return count


def _walk(folder: str, prefix: str, ancestors: frozenset[str]) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in ancestors:  # a link that leads back up
        return
    with os.scandir(folder) as entries:
        for entry in entries:
            if _is_litter(entry.name):
                continue
            if entry.is_dir():
                yield from _walk(entry.path, f"{prefix}{entry.name}/", ancestors | {real})
            elif entry.is_file() or entry.is_symlink():  # a broken link is reported when it is opened
                yield prefix + entry.name


def _is_litter(name: str) -> bool:
    """Whether a system or an editor left this file or folder behind."""
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _LITTER


def _has_surrogates(name: str) -> bool:
    return name.encode("utf-8", "ignore").decode() != name


def _names(raw: list[bytes], encoding: str | None, notes: Notes | None) -> list[str]:
    if not raw:
        return []
    names, used = decode_names(raw, encoding)
    if notes and used != "utf-8" and not encoding:
        notes.warn(f"File names were read as {used}, as in {names[0]!r}. If wrongly, give --encoding.")
    return names
