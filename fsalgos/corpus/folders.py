"""What the files of a folder or archive are: documents in class folders, or the parts of a table."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from fsalgos.corpus.columns import FILE_PER_CLASS
from fsalgos.corpus.files import stem_of, suffix_of
from fsalgos.corpus.formats.detection import SUFFIX_FORMATS
from fsalgos.corpus.notes import Notes, quoted
from fsalgos.corpus.request import Request
from fsalgos.corpus.splits import split_named
from fsalgos.errors import InputError

_NOT_TEXT = re.compile(
    r"\.(pdf|docx?|pptx?|rtf|odt|wps|caj|jpe?g|png|gif|bmp|webp|svg|ico|tiff?|mp[34]|wav|avi|css|js|py|ipynb"
    r"|zip|rar|7z|tar|tgz|exe|dll|lnk|db|pkl|np[yz]|bin|arrow|bak|tmp)"
)
_ABOUT_THE_CORPUS = re.compile(
    r"(readme|licen[sc]e|copying|citation|dataset_infos?|dataset_dict|说明)([._-][^/]*)?", re.I
)
_MOST_SIDE_FILES = 10  # such as a list of classes or a vocabulary
_CLASS_LIST = re.compile(r"(class(es)?|labels?|categories)(_names)?\.txt", re.I)


class Entry(NamedTuple):
    """A file, with what its place says about its documents."""

    name: str
    label: str = ""
    split: str = ""


@dataclass
class FolderContents:
    """Names are relative to `root`, the folders that merely wrap the corpus."""

    root: str
    tables: list[Entry] = field(default_factory=list)
    documents: Iterable[Entry] = ()
    class_list: str = ""  # the file beside the tables that names their numbered classes


def folder_contents(names: list[str], options: Request, notes: Notes, *, labelled: bool) -> FolderContents:
    root, names = _unwrapped(names, notes)
    if not names:
        raise InputError("There are no text files or tables in it.")
    class_list = next(filter(_CLASS_LIST.fullmatch, names), "")
    if class_list and not any(_table_split(name) or _is_table(name) for name in names):
        class_list = ""
    tables = _tables([name for name in names if name != class_list], options, labelled)
    if not tables:
        return FolderContents(root, documents=_documents(names, notes, labelled))
    for name in sorted(set(names) - {*tables, class_list}):
        notes.remark("Files beside the tables, not read", name)
    notes.tables = tables
    return FolderContents(root, tables=_table_entries(tables, options), class_list=class_list)


def _unwrapped(names: list[str], notes: Notes) -> tuple[str, list[str]]:
    root = ""
    others = [name for name in names if _NOT_TEXT.fullmatch(suffix_of(name))]
    names = sorted(set(names) - set(others)) if others else names
    while True:
        for name in filter(_ABOUT_THE_CORPUS.fullmatch, names):
            notes.remark("Files about the corpus, not read", name)
        if not (names := [name for name in names if not _ABOUT_THE_CORPUS.fullmatch(name)]):
            break
        top = names[0].partition("/")[0] + "/"
        if "=" in top or not all(name.startswith(top) for name in names):
            break
        inner = [name.removeprefix(top) for name in names]
        # A lone folder of documents is a class, and the user should hear that there is only one.
        if (
            len(inner) > 1
            and not any("/" in name or _is_table(name) for name in inner)
            and not _text_tables(inner, True)
        ):
            break
        root, names = root + top, inner
    for name in others:
        notes.remark("Files that are not text, not read", name.removeprefix(root))
    return root, names


def _is_table(name: str) -> bool:
    return SUFFIX_FORMATS.get(suffix_of(name), "document") != "document"


def _tables(names: list[str], options: Request, labelled: bool) -> list[str]:
    """The files to read as tables. If there are none, each file is a document."""
    if options.format == "document":
        return []
    if options.format:
        tables = [name for name in names if SUFFIX_FORMATS.get(suffix_of(name)) == options.format] or names
        return _split_parts(tables) or tables
    tables = [name for name in names if _is_table(name)]
    texts = [name for name in names if not _is_table(name)]
    if not tables:
        return _text_tables(texts, labelled) or (texts if options.delimiter else [])
    in_folders = any("/" in name for name in texts)
    if len(texts) > len(tables) and (in_folders or not labelled or len(texts) > _MOST_SIDE_FILES):
        return []
    tables = _split_parts(tables) or tables
    if len({SUFFIX_FORMATS[suffix_of(name)] for name in tables}) > 1 and not _one_for_each_split(tables):
        raise InputError(
            f"It holds tables of several formats: {quoted(tables)}. Give one file, or choose with --format."
        )
    return tables


def _text_tables(texts: list[str], labelled: bool) -> list[str]:
    """Text files are tables only as `train.txt` and its like, or as the one file that could hold labels."""
    in_classes = any(not split_named(folder) for name in texts for folder in name.split("/")[:-1])
    if in_classes or len(texts) > _MOST_SIDE_FILES:
        return []
    if (parts := _split_parts(texts)) and _one_for_each_split(parts):
        return parts
    only = [name for name in texts if split_named(name) == "train"] or texts
    return only if labelled and len(only) == 1 else []


def _split_parts(names: list[str]) -> list[str]:
    """The files named for several splits, provided that training is one or that there are no other files."""
    splits = set(map(_table_split, names))
    several = len(splits - {""}) > 1 and ("train" in splits or "" not in splits)
    return [name for name in names if _table_split(name)] if several else []


def _one_for_each_split(names: list[str]) -> bool:
    return len(set(map(_table_split, names)) - {""}) == len(names)


def _table_split(name: str) -> str:
    return next(filter(None, (split_named(part) for part in name.split("/") if "=" not in part)), "")


def _table_entries(tables: list[str], options: Request) -> list[Entry]:
    has_splits = _split_parts(tables) == tables
    entries = []
    for name in tables:
        *folders, file = name.split("/")
        classes = [f for f in folders if "=" not in f and not (has_splits and split_named(f))]
        if options.format == "lines":
            classes.append(stem_of(file))
        entries.append(Entry(name, classes[0] if classes else "", _table_split(name) if has_splits else ""))
    return entries


def partition_columns(name: str) -> dict[str, str]:
    """The columns that Spark and pandas move into folder names, as in `label=sport/part-0.parquet`."""
    pairs = (folder.split("=", 1) for folder in name.split("/")[:-1] if "=" in folder)
    return {
        unquote(key): "" if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value) for key, value in pairs
    }


def _documents(names: list[str], notes: Notes, labelled: bool) -> Iterator[Entry]:
    folders = {tuple(folder.split("/")) for folder in {name.rpartition("/")[0] for name in names} if folder}
    if labelled and not folders:
        advice = "give the table's file itself" if any(map(split_named, names)) else FILE_PER_CLASS
        raise InputError(
            "The folder has no class folders, and no table that could be told from its other files. "
            f"Put each class's documents in a folder of its own, or {advice}."
        )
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
    for level in (0, 1):
        splits = {_folder_split(folder[level]) for folder in folders if len(folder) > level}
        nested = {_folder_split(folder[level]) for folder in folders if len(folder) > 1}
        if "train" in nested and (len(nested - {""}) > 1 or (len(splits) > 1 and "" not in splits)):
            return level
    return None


def _folder_split(name: str) -> str:
    return "test" if name.lower() == "answer" else split_named(name)  # as in the Fudan corpus
