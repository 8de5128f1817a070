"""The documents at a path: a file, a folder or a zip archive."""

import os
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from typing import IO

from fsalgos.corpus import limits
from fsalgos.corpus.decoding import TextStream, decode_and_judge
from fsalgos.corpus.documents import RawDocuments
from fsalgos.corpus.files import (
    Files,
    archive_files,
    decompressed,
    folder_files,
    plain_errors,
    suffix_of,
)
from fsalgos.corpus.folders import Entry, FolderContents, folder_contents, partition_columns
from fsalgos.corpus.formats.blocks import BLOCK_SIZE, text_block
from fsalgos.corpus.formats.detection import SUFFIX_FORMATS, is_archive, is_binary, table_blocks
from fsalgos.corpus.labels import numbered_classes
from fsalgos.corpus.notes import Notes
from fsalgos.corpus.pages import as_page
from fsalgos.corpus.request import Request
from fsalgos.corpus.source import existing_path
from fsalgos.corpus.tables import table_documents
from fsalgos.workers import map_in_processes

_FileBytes = list[tuple[Entry, bytes]]


def path_documents(
    source: str | os.PathLike[str], options: Request, notes: Notes, *, labelled: bool, workers: int | None
) -> Iterator[RawDocuments]:
    path = existing_path(source)
    reading = _Reading(options, notes, labelled, workers)
    with plain_errors(os.fspath(source)):
        if path.is_dir():
            yield from reading.folder(folder_files(path, options.encoding, notes))
            return
        with path.open("rb") as stream:
            if not is_archive(stream):
                yield from reading.table(stream, Entry(path.name), part="")
                return
            with zipfile.ZipFile(stream) as archive:
                files = archive_files(archive, options.encoding, notes)
                if len(files.names) == 1 and "/" not in files.names[0]:  # packed only to save space
                    with files.open(files.names[0]) as only:
                        yield from reading.table(only, Entry(files.names[0]), part="")
                else:
                    yield from reading.folder(files)


@dataclass
class _Reading:
    options: Request
    notes: Notes
    labelled: bool
    workers: int | None

    def folder(self, files: Files) -> Iterator[RawDocuments]:
        found = folder_contents(files.names, self.options, self.notes, labelled=self.labelled)
        if found.class_list and self.labelled:
            with plain_errors(found.class_list), files.open(found.root + found.class_list) as stream:
                names = TextStream(stream, self.options.encoding, Notes(), "").read().strip().splitlines()
            preview = replace(self, notes=Notes())._tables(files, found)
            self.notes.class_names = numbered_classes(names, (raw.column("label") for raw in preview))
        if found.class_list and not self.notes.class_names:
            self.notes.remark("Files beside the tables, not read", found.class_list)
        yield from self._tables(files, found)
        yield from self._documents(files, found.root, found.documents)

    def _tables(self, files: Files, found: FolderContents) -> Iterator[RawDocuments]:
        for entry in found.tables:
            with plain_errors(entry.name), files.open(found.root + entry.name) as stream:
                yield from self.table(stream, entry, part=entry.name if len(found.tables) > 1 else "")

    def table(self, stream: IO[bytes], entry: Entry, part: str) -> Iterator[RawDocuments]:
        partition = partition_columns(entry.name)
        needs_labels = self.labelled and not entry.label and not partition
        content = decompressed(stream)
        blocks = table_blocks(content, entry.name, part, self.options, self.notes, labelled=needs_labels)
        placed = (
            replace(
                block.with_constants(partition),
                part=":".join(filter(None, [part, block.part])),
                label=entry.label,
                split=block.split or entry.split,
            )
            for block in blocks
        )
        return table_documents(placed, self.options, self.notes, labelled=self.labelled)

    def _documents(self, files: Files, root: str, entries: Iterable[Entry]) -> Iterator[RawDocuments]:
        decode = partial(_decode_files, self.options.encoding)
        workers = 1 if self.options.encoding else self.workers  # only detection is slow
        for files_read in map_in_processes(decode, self._file_bytes(files, root, entries), workers):
            entries_read, texts, encodings, misread = zip(*files_read, strict=True)
            names, labels, splits = map(list, zip(*entries_read, strict=True))
            for name, encoding, wrong in zip(names, encodings, misread, strict=True):
                if not wrong:
                    self.notes.count_encoding(encoding, name)
            block = text_block(range(len(names)), "file", label=labels, text=texts)
            [raw] = table_documents([block], self.options, self.notes, labelled=self.labelled)
            columns = raw.columns | {"id": names} | ({"split": splits} if any(splits) else {})
            yield RawDocuments(columns, names.__getitem__, list(compress(range(len(names)), misread)))

    def _file_bytes(self, files: Files, root: str, entries: Iterable[Entry]) -> Iterator[_FileBytes]:
        held: _FileBytes = []
        size = 0
        for entry in entries:
            with plain_errors(entry.name), files.open(root + entry.name) as stream:
                data = _bounded_read(decompressed(stream))
            if is_binary(data):
                self.notes.remark("Files that are not text, not read", entry.name)
                continue
            held.append((entry, data))
            size += len(data) + len(entry.name)
            if size >= BLOCK_SIZE:
                yield held
                held, size = [], 0
        if held:
            yield held


def _decode_files(encoding: str | None, contents: _FileBytes) -> list[tuple[Entry, str, str, bool]]:
    """Each file with its text, the encoding that it was read in, and whether that was wrong."""
    decoded = []
    for entry, data in contents:
        text, used, misread = decode_and_judge(data, encoding)
        is_page = SUFFIX_FORMATS.get(suffix_of(entry.name)) == "document"
        decoded.append((entry, as_page(text) if is_page else text, used, misread))
    return decoded


def _bounded_read(stream: IO[bytes]) -> bytes:
    # Asking for the whole limit at once would allocate it for every small file.
    data = stream.read(1 << 16)
    if len(data) == 1 << 16:
        data += stream.read(limits.MAX_DOCUMENT_SIZE)
    if len(data) > limits.MAX_DOCUMENT_SIZE:
        raise limits.document_too_large("The file")
    return data
