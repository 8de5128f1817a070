"""JSON Lines, and JSON in the shapes that people and pandas write."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

from fsalgos.corpus import limits
from fsalgos.corpus.column_names import plain_name, role_name
from fsalgos.corpus.decoding import TextStream, split_lines
from fsalgos.corpus.formats.blocks import Block, cell_text, grouped
from fsalgos.corpus.formats.cell_rows import grid_blocks
from fsalgos.corpus.notes import Notes, place_in, quoted
from fsalgos.corpus.request import Request
from fsalgos.corpus.splits import split_named
from fsalgos.errors import InputError

# Numbers stay as typed, and raw tabs or NULs in a string do no harm.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
_PADDING = " \t\r\n\0\x1a\x1e\ufeff"
_GAP = re.compile(f"[{_PADDING}]*")
_OPENING = re.compile(rf'[{_PADDING}]*(\{{\s*"[^"\n]*"\s*:|\[\s*(\{{\s*"|\[\s*"|"[^"\n]*"\s*[,\]]))')
_WRAPPERS = ("data", "records", "rows", "documents", "items")


def is_json(head: str) -> bool:
    return _OPENING.match(head) is not None


def json_blocks(
    text: TextStream, part: str, options: Request, notes: Notes, *, labelled: bool
) -> Iterator[Block]:
    if _is_json_lines(text.head):
        notes.name_format("JSON Lines")
        yield from _blocks(_line_records(text, notes, part), "line", options, notes, labelled)
        return
    notes.name_format("JSON")
    values = list(_values(text.read(), first_line=1))
    for name, records in _tables(values[0] if len(values) == 1 else values, options).items():
        for block in _blocks(enumerate(records, 1), "record", options, notes, labelled):
            yield replace(block, part=name, split=split_named(name))


def _is_json_lines(head: str) -> bool:
    lines = list(
        islice((line for line in split_lines(head) if line.strip(_PADDING) and not _is_comment(line)), 2)
    )
    if len(lines) < 2:
        return _is_comment(head)
    try:
        _DECODER.decode(lines[0].strip(_PADDING).rstrip(","))
    except (ValueError, RecursionError):
        return False
    return True


def _is_comment(line: str) -> bool:
    return line.lstrip(_PADDING).startswith(("#", "//", "```"))


def _line_records(text: TextStream, notes: Notes, part: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text.lines(), 1):
        try:
            value, end = _DECODER.raw_decode(line)
            whole = not line[end:].strip()
        except (ValueError, RecursionError):
            whole = False
        if whole:
            yield number, value
        elif _is_comment(line):
            notes.remark("Comment lines, not read", place_in(part, "line", number))
        else:
            yield from ((number, value) for value in _values(line.rstrip(_PADDING + ","), number))


def _values(text: str, first_line: int) -> Iterator[Any]:
    """The JSON values that follow one another in a text."""
    at = 0
    while (gap := _GAP.match(text, at)) and gap.end() < len(text):
        try:
            value, at = _DECODER.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            line = first_line + error.lineno - 1
            problem = error.msg.removesuffix(" at").removesuffix(" starting")
            raise InputError(f"Line {line} is not valid JSON: {problem} at column {error.colno}.") from None
        except RecursionError:
            raise limits.nested_too_deeply(f"The JSON from line {first_line} on") from None
        yield value


def _tables(value: Any, options: Request) -> dict[str, list[Any]]:
    """The lists of records in a JSON document, by the name of their split if they have one."""
    if not isinstance(value, dict):
        return {"": value if isinstance(value, list) else [value]}
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(cell_text, value["columns"]))
        return {"": [dict(zip(names, row, strict=False)) for row in value["data"] if isinstance(row, list)]}
    lists = {key: item for key, item in value.items() if isinstance(item, list) and item}
    parts = {key: item for key, item in lists.items() if split_named(key) and isinstance(item[0], dict)}
    if len(parts) > 1:
        return parts
    named = any(role_name(key) or key in (options.text_column, options.label_column) for key in value)
    nested = [key for key, item in lists.items() if isinstance(item[0], dict)]
    texts = any(role_name(key) == "text" and isinstance(item, str) for key, item in value.items())
    if wrapped := [key for key in nested if key in _WRAPPERS] or ([] if texts else nested):
        if len(wrapped) > 1:
            raise InputError(f"It holds several lists of records: {quoted(wrapped)}. Save one on its own.")
        return {"": lists[wrapped[0]]}
    if value and all(isinstance(item, dict) for item in value.values()):
        if not named:
            return {"": [{"id": key, **record} for key, record in value.items()]}
        rows = dict.fromkeys(chain.from_iterable(value.values()))
        return {"": [{name: column.get(row) for name, column in value.items()} for row in rows]}
    if lists and len(lists) == len(value):
        is_text = any(role_name(key) in ("text", "title") for key in value) or options.text_column
        if is_text and len({len(item) for item in lists.values()}) == 1:
            return {"": [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]}
        if any(role_name(key) == "label" for key in value):
            raise InputError(f"Its lists {quoted(list(lists))} differ in length, so they are not columns.")
        return {"": [{"label": key, "text": text} for key, texts in lists.items() for text in texts]}
    return {"": [value]}


def _blocks(
    records: Iterable[tuple[int, Any]], unit: str, options: Request, notes: Notes, labelled: bool
) -> Iterator[Block]:
    records = iter(records)
    first = list(islice(records, 1))
    records = chain(first, records)
    if first and isinstance(first[0][1], list):
        rows = ((n, list(map(cell_text, row if isinstance(row, list) else [row]))) for n, row in records)
        yield from grid_blocks(rows, options, notes, labelled=labelled)
    else:
        yield from record_blocks(records, unit)


def record_blocks(records: Iterable[tuple[int, Any]], unit: str) -> Iterator[Block]:
    spellings: dict[str, list[str]] = {}  # a column's name, and the keys that mean it
    for numbers, block in grouped(((n, _flat(record, n, unit)) for n, record in records), _size):
        _learn_keys(block, spellings)
        yield Block(list(spellings), numbers, partial(_cells, block, spellings), unit)


def _flat(record: Any, number: int, unit: str) -> dict[str, Any]:
    """The record with nested keys spelled `outer.inner`."""
    if type(record) is not dict:
        if isinstance(record, list):
            raise InputError(f"{unit.capitalize()} {number} is a list, while the others are objects.")
        return {"text": record}
    while dict in map(type, record.values()):
        limits.check_nesting(record)
        pairs = (
            [(f"{key}.{inner}", item) for inner, item in value.items()]
            if type(value) is dict
            else [(key, value)]
            for key, value in record.items()
        )
        record = dict(chain.from_iterable(pairs))
    return record


def _size(record: dict[str, Any]) -> int:
    return sum([len(value) for value in record.values() if type(value) in (str, list)])


def _learn_keys(records: list[dict[str, Any]], spellings: dict[str, list[str]]) -> None:
    """`Text` and `text` are one column, unless a record has both."""
    known = set(chain.from_iterable(spellings.values()))
    columns = {plain_name(name): name for name in spellings}
    for key in dict.fromkeys(chain.from_iterable(records)):
        if key not in known:
            twin = columns.setdefault(plain_name(key), key)
            both = twin != key and any(key in record and twin in record for record in records)
            spellings.setdefault(key if both else twin, []).append(key)


def _cells(records: list[dict[str, Any]], spellings: dict[str, list[str]], name: str) -> list[Any]:
    cells = [record.get(name) for record in records]
    for key in spellings[name][1:]:
        cells = [record.get(key, cell) for record, cell in zip(records, cells, strict=True)]
    return cells
