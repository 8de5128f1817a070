"""What the files of a folder or archive are: documents in class folders, or the parts of a table."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from fsalgos.corpus.column_names import role_of, same_name
from fsalgos.corpus.files import suffix_of
from fsalgos.corpus.formats.detection import SUFFIX_FORMATS
from fsalgos.corpus.notes import Notes, quoted
from fsalgos.corpus.options import ReadOptions
from fsalgos.corpus.splits import split_named
from fsalgos.errors import InputError

_NOT_TEXT = re.compile(
    r"\.(pdf|docx?|pptx?|rtf|odt|wps|caj|jpe?g|png|gif|bmp|webp|svg|ico|tiff?|mp[34]|wav|avi|css|js|py|ipynb"
    r"|zip|rar|7z|tar|tgz|exe|dll|lnk|db|pkl|np[yz]|bin|arrow|bak|tmp)"
)
_ABOUT_THE_CORPUS = re.compile(
    r"(readme|licen[sc]e|copying|citation|dataset_infos?|dataset_dict|说明)([._-][^/]*)?", re.I
)
_NO_CLASSES = (
    "The folder has no class folders and no table. Put each class's documents in a folder of its own, "
    "or, if each file is one class with a document on each line, give --format lines."
)


class Entry(NamedTuple):
    """A file, with what its place says about its documents."""

    name: str
    label: str = ""
    split: str = ""


@dataclass
class Layout:
    """Names are relative to `root`, the folders that merely wrap the corpus."""

    root: str
    tables: list[Entry] = field(default_factory=list)
    documents: Iterable[Entry] = ()


def find_layout(names: list[str], options: ReadOptions, notes: Notes, *, labelled: bool) -> Layout:
    root, names = _unwrapped(names, notes)
    if not names:
        raise InputError("There are no text files or tables in it.")
    tables = _tables(names, options, labelled)
    if not tables:
        return Layout(root, documents=_documents(names, notes, labelled))
    for name in sorted(set(names) - set(tables)):
        notes.remark("Files beside the tables, not read", name)
    return Layout(root, tables=_table_entries(tables, options))


def _unwrapped(names: list[str], notes: Notes) -> tuple[str, list[str]]:
    root = ""
    others = [name for name in names if _NOT_TEXT.fullmatch(suffix_of(name))]
    names = sorted(set(names) - set(others)) if others else names
    while names := [name for name in names if not _ABOUT_THE_CORPUS.fullmatch(name)]:
        top = names[0].partition("/")[0] + "/"
        if "=" in top or not all(name.startswith(top) for name in names):
            break
        inner = [name.removeprefix(top) for name in names]
        # A lone folder of documents is a class, and the user should hear that there is only one.
        if not any("/" in name or _is_table(name) or split_named(name) for name in inner):
            break
        root, names = root + top, inner
    for name in others:
        notes.remark("Files that are not text, not read", name.removeprefix(root))
    return root, names


def _is_table(name: str) -> bool:
    return SUFFIX_FORMATS.get(suffix_of(name), "document") != "document"


def _tables(names: list[str], options: ReadOptions, labelled: bool) -> list[str]:
    """The files to read as tables. None means that each file is a document."""
    if options.format == "document":
        return []
    tables = names if options.format else [name for name in names if _is_table(name)]
    texts = [] if options.format else [name for name in names if not _is_table(name)]
    if sum("/" in name for name in texts if not split_named(name.rpartition("/")[2])) > len(tables):
        return []
    if len(tables) < len(texts) > 10:  # a list of the documents, lying among them
        tables = tables if labelled else []
    parts = [name for name in tables or texts if _table_split(name)]
    splits = {_table_split(name) for name in parts}
    if not tables:
        # Text files are tables only as `train.txt` and its like, or as the one file that could hold labels.
        flat = all(name.count("/") == bool(split_named(name.rpartition("/")[0])) for name in texts)
        if flat and "train" in splits and (labelled or len(splits) > 1):
            return parts
        return texts if labelled and len(texts) == 1 and flat else []
    if "train" in splits and len(splits) > 1:
        return parts
    kinds = {SUFFIX_FORMATS.get(suffix_of(name)) for name in tables}
    if options.format in kinds:
        return [name for name in tables if SUFFIX_FORMATS.get(suffix_of(name)) == options.format]
    if len(kinds) > 1 and not options.format:
        raise InputError(
            f"It holds tables of several formats: {quoted(tables)}. Give one file, or choose with --format."
        )
    return tables


def _table_split(name: str) -> str:
    for part in name.split("/"):
        key, equals, value = part.partition("=")
        if split := split_named(value if key.lower() == "split" else "" if equals else part):
            return split
    return ""


def _table_entries(tables: list[str], options: ReadOptions) -> list[Entry]:
    splits = [_table_split(name) for name in tables]
    if not all(splits) or len(set(splits)) < 2:
        splits = [""] * len(tables)
    return [Entry(n, _table_label(n, s, options), s) for n, s in zip(tables, splits, strict=True)]


def _table_label(name: str, split: str, options: ReadOptions) -> str:
    """The label of a table's rows if it has no column for one: `label=x/`, a class folder or the file's name."""
    *folders, file = name.split("/")
    for key, equals, value in (folder.partition("=") for folder in folders):
        role = role_of(key)
        wanted = same_name(key, options.label_column) if options.label_column else role and role[0] == "label"
        if equals and wanted:
            return " " if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
    classes = [folder for folder in folders if "=" not in folder and not (split and split_named(folder))]
    if not classes and options.format == "lines":
        return file.removesuffix(".gz").rsplit(".", 1)[0]
    return classes[0] if classes else ""


def _documents(names: list[str], notes: Notes, labelled: bool) -> Iterator[Entry]:
    folders = {tuple(folder.split("/")) for folder in {name.rpartition("/")[0] for name in names} if folder}
    if labelled and not folders:
        raise InputError(_NO_CLASSES)
    level = _split_level(folders)
    notes.name_format("folder per class" if folders else "folder of documents")
    for name in names:
        path = name.split("/")[:-1]
        split = _folder_split(path.pop(level)) if level is not None and len(path) > level else ""
        if labelled and level is not None and not split:
            notes.set_aside("outside the train and test folders", name)
        elif _is_table(name) and not path:
            notes.remark("Tables beside the documents, not read", name)
        else:
            if labelled and len(path) > 1:
                notes.remark("Documents in subfolders, labelled by their top folder", name)
            yield Entry(name, path[0] if path else "", split)


def _split_level(folders: set[tuple[str, ...]]) -> int | None:
    """0 for `train/class/`, 1 for `class/train/`. A class that is merely called `test` gives neither."""
    nested = [folder for folder in folders if len(folder) > 1]
    for level in (0, 1):
        splits = {_folder_split(folder[level]) for folder in nested}
        if "train" in splits and splits & {"test", "validation"}:
            return level
    return None


def _folder_split(name: str) -> str:
    return "test" if name.lower() == "answer" else split_named(name)  # as in the Fudan corpus
