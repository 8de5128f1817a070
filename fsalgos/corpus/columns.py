"""Which column of a table plays which role: by the options, else by name, else by content."""

import re

from fsalgos.corpus.column_names import CERTAIN, role_of, same_name
from fsalgos.corpus.formats.blocks import Block
from fsalgos.corpus.notes import Notes, quoted
from fsalgos.corpus.options import ReadOptions
from fsalgos.corpus.splits import split_named
from fsalgos.errors import InputError

Roles = dict[str, list[str]]  # only the text may come from several columns

_SAMPLE_ROWS = 500
_WORDY = re.compile(r"\w\W*\s\W*\w|[\u4e00-\u9fff]{2}")
_ROW_INDEX = re.compile(r"unnamed:? \d+|__index_level_\d+__|index", re.I)
_OTHER_TEXT = ("title", "summary", "keywords")


def choose_columns(block: Block, options: ReadOptions, notes: Notes, *, labelled: bool) -> Roles:
    """The columns for each role. A label that the block's place gives needs no column."""
    if block.fixed:
        return {name: [name] for name in block.names if name in ("label", "text")}
    ignored = _named(block, options.ignore_columns, "--ignore-columns", required=False)
    roles = {
        "text": _named(block, options.text_column, "--text-column"),
        "label": _named(block, options.label_column, "--label-column", required=labelled),
        "title": _named(block, options.title_column, "--title-column"),
    }
    if len(roles["label"]) > 1 or len(roles["title"]) > 1:
        raise InputError("--label-column and --title-column each take one column.")
    if shared := set(roles["label"]) & {*roles["text"], *roles["title"]}:
        raise InputError(f"The column {shared.pop()!r} cannot be both the label and the text.")

    def free() -> list[str]:
        return [
            name for name in block.names if not any(name in taken for taken in [ignored, *roles.values()])
        ]

    for role in ("text", "label", *_OTHER_TEXT, "id", "split"):
        if not roles.get(role):
            roles[role] = _by_name(block, role, free(), required=labelled or role == "text")
    needs_label = labelled and not block.label
    if not roles["text"]:
        roles["text"] = _text_by_content(block, free(), roles)
        _warn_of_guess(block, "text", roles, notes)
    if not roles["label"] and (needs_label or (not block.has_header and len(block.names) == 2)):
        roles["label"] = _label_by_content(block, free(), required=needs_label)
        _warn_of_guess(block, "label", roles, notes)

    if labelled and block.label and not roles["label"]:
        notes.warn("Tables with no label column were labelled by their folder (see --label-column).")

    roles = {role: names for role, names in roles.items() if names}
    notes.columns |= {role: ",".join(names) for role, names in roles.items() if role not in notes.columns}
    notes.unused_columns += [
        n for n in [*ignored, *free()] if n not in notes.unused_columns and _sample(block, n)
    ]
    return roles


def _named(block: Block, wanted: str | None, flag: str, required: bool = True) -> list[str]:
    """The columns that an option gives by name or by number."""
    if not wanted:
        return []
    if wanted in block.names:
        return [wanted]
    found = []
    for item in filter(None, map(str.strip, wanted.split(","))):
        matches = [item] if item in block.names else [name for name in block.names if same_name(item, name)]
        if not matches and item.isdecimal() and 1 <= int(item) <= len(block.names):
            matches = [block.names[int(item) - 1]]
        if not matches and required:
            raise InputError(f"{flag} names {item!r}, but there is no such column. {_listing(block)}")
        found += matches[:1]
    return found


def _by_name(block: Block, role: str, free: list[str], required: bool) -> list[str]:
    ranked: dict[tuple[bool, bool, int], list[str]] = {}
    for name in free:
        suggested = role_of(name)
        nested = not suggested or suggested[0] != role
        if nested:
            suggested = role_of(name.rpartition(".")[2]) if role in ("text", "label") else None
        if not suggested or suggested[0] != role:
            continue
        sample = _sample(block, name)
        if role == "split" and suggested[1] != CERTAIN and not (sample and all(map(split_named, sample))):
            continue
        ranked.setdefault((nested, suggested[1] != CERTAIN, not sample), []).append(name)
    best = ranked[min(ranked)] if ranked else []
    if len(best) > 1 and role in ("text", "label"):
        if required:
            raise _ambiguous(role, best)
        return []
    return best[:1]


def _text_by_content(block: Block, free: list[str], roles: Roles) -> list[str]:
    samples = {name: sample for name in _unindexed(block, free) if (sample := _sample(block, name))}
    bulk = {name: _bulk(sample) for name, sample in samples.items()}
    prose = [name for name, sample in samples.items() if _is_prose(sample)]
    if named := [name for role in _OTHER_TEXT for name in roles[role]]:
        prose = [name for name in prose if bulk[name] > _bulk(_sample(block, named[0]))]
        if not prose:
            return []
    elif len(samples) == 1 and (len(block.names) == 1 or any(bulk.values())):
        return list(samples)
    elif len(samples) == 2 and not roles["label"]:
        shorter, longer = sorted(samples, key=bulk.__getitem__)
        if len(prose) < 2 or bulk[longer] > 1.5 * bulk[shorter]:
            return [longer]
    if len(prose) > 1:
        raise _ambiguous("text", prose)
    if not prose:
        raise InputError(f"No column holds the text. {_listing(block)} Name it with --text-column.")
    return prose


def _label_by_content(block: Block, free: list[str], required: bool) -> list[str]:
    samples = {name: sample for name in _unindexed(block, free) if (sample := _sample(block, name))}
    candidates = list(samples)
    if len(candidates) > 1 or block.has_header:
        repeating = [name for name, sample in samples.items() if len(set(sample)) < len(sample)]
        candidates = repeating or (candidates if len(block.numbers) < 10 else [])
    if len(candidates) > 1 and required:
        raise _ambiguous("label", candidates)
    if not candidates and required:
        raise InputError(f"No column holds the labels. {_listing(block)} Name it with --label-column.")
    return candidates[:1]


def _warn_of_guess(block: Block, role: str, roles: Roles, notes: Notes) -> None:
    if roles[role] and block.has_header and len(block.names) > 1:
        notes.warn(
            f"The {role} column was taken to be {roles[role][0]!r}. If it is not, give --{role}-column."
        )


def _sample(block: Block, name: str) -> list[str]:
    return [cell for cell in block.texts(name, limit=_SAMPLE_ROWS) if cell.strip()]


def _unindexed(block: Block, names: list[str]) -> list[str]:
    return [name for name in names if not (block.has_header and _ROW_INDEX.fullmatch(name))]


def _bulk(sample: list[str]) -> int:
    """Labels repeat, so counting each value once tells long labels from short texts."""
    return sum(len(cell) for cell in set(sample) if any(map(str.isalpha, cell)))


def _is_prose(sample: list[str]) -> bool:
    wordy = sum(bool(_WORDY.search(cell[:200])) and any(map(str.isalpha, cell)) for cell in sample)
    varied = 2 * len(set(sample)) > len(sample) or sum(map(len, sample)) > 40 * len(sample)
    return varied and 2 * wordy > len(sample)


def _ambiguous(role: str, names: list[str]) -> InputError:
    joining = ", or join several with commas" if role == "text" else ""
    return InputError(
        f"Several columns could be the {role}: {quoted(names)}. Choose one with --{role}-column{joining}."
    )


def _listing(block: Block) -> str:
    if not block.has_header:
        return f"No header was found, so the columns go by number: {quoted(block.names)}."
    garbled = any("\ufffd" in name or "\0" in name for name in block.names)
    return f"The columns are {quoted(block.names)}{' (if garbled, give --encoding)' if garbled else ''}."
