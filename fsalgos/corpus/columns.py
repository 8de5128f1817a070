"""Which column plays which role: by the options, else as in training, else by name, else by content."""

import re

from fsalgos.corpus.column_names import CERTAIN, columns_called, role_of
from fsalgos.corpus.documents import KEPT
from fsalgos.corpus.formats.blocks import Block
from fsalgos.corpus.notes import Notes, quoted
from fsalgos.corpus.request import Request
from fsalgos.corpus.splits import split_named
from fsalgos.corpus.trained_columns import check_fields, follow_training
from fsalgos.errors import InputError

Roles = dict[str, list[str]]  # only the text may come from several columns

FILE_PER_CLASS = "give --format lines if each file is one class, with a document on each line or row"
_SAMPLE_ROWS = 500
_WORDY = re.compile(r"\w\W*\s\W*\w|[\u4e00-\u9fff]{2}")
_ROW_INDEX = re.compile(r"unnamed:? \d+|__index_level_\d+__|index", re.I)
_OTHER_TEXT = ("title", "summary", "keywords")
_TEXT = ("text", *_OTHER_TEXT)
_KEYS = ("id", "group", "time")


def choose_columns(block: Block, options: Request, notes: Notes, *, labelled: bool) -> Roles:
    """The columns for each role, and those to keep. A label that the block's place gives needs no column."""
    kept = {KEPT + name: _one_named(block, name, "--keep") for name in options.keep}
    roles = {
        role: _one_named(block, getattr(options, f"{role}_column"), f"--{role}-column") for role in _KEYS
    }
    if block.fixed:
        return {name: [name] for name in block.names} | _filled(roles) | kept
    ignored = _named(block, options.ignore_columns, "--ignore-columns", required=False)
    roles = {
        "text": _named(block, options.text_column, "--text-column"),
        "label": _one_named(block, options.label_column, "--label-column", required=labelled),
        "title": _one_named(block, options.title_column, "--title-column"),
    } | roles
    for role in ("label", "group", "time"):
        if shared := set(roles[role]) & {*roles["text"], *roles["title"]}:
            raise InputError(f"The column {shared.pop()!r} cannot be both the {role} and the text.")
    settled = follow_training(block, options.trained, roles, ignored)
    # The fields that the model knows may come under other names, and titles came from first lines too.
    known = {*options.trained.get("columns", ()), *["title"] * options.lifts_titles}
    chosen = settled or bool(roles["text"])

    def free() -> list[str]:
        return [
            name for name in block.names if not any(name in taken for taken in [ignored, *roles.values()])
        ]

    for role in ("text", "label", *_OTHER_TEXT, "id", "split"):
        closed = settled and role in _TEXT and role not in known
        if not roles.get(role):
            roles[role] = [] if closed else _by_name(block, role, free(), required=labelled or role == "text")
    needs_label = labelled and not block.label
    if not labelled and len(block.names) == 1 and not any(roles[role] for role in _TEXT):
        roles = {"text": block.names, "label": []}  # whatever its name suggests
    if not roles["text"] and not settled:
        roles["text"] = _text_by_content(block, free(), roles, one_is_label=labelled or bool(options.trained))
        _warn_of_guess(block, "text", roles, notes)
    if not roles["label"] and (needs_label or (not block.has_header and len(block.names) == 2)):
        roles["label"] = _label_by_content(block, free(), required=needs_label)
        _warn_of_guess(block, "label", roles, notes)
    check_fields(block, options.trained, roles, notes)
    if labelled and block.label and not roles["label"]:
        notes.warn("Tables with no label column were labelled by their folder (see --label-column).")

    # Of two columns, content tells the text from the label better than their order in another file.
    if not block.has_header and (len(block.names) > 2 or options.text_column):
        notes.width = len(block.names)
    notes.columns |= {role: names for role, names in _filled(roles).items() if role not in notes.columns}
    for name in [*ignored, *free()]:
        if (
            name not in notes.unused_columns
            and [name] not in kept.values()
            and (sample := _sample(block, name))
        ):
            notes.unused_columns.append(name)
            if not chosen and name not in ignored and _is_prose(sample):
                notes.unused_prose.append(name)
    return _filled(roles) | kept


def _filled(roles: Roles) -> Roles:
    return {role: names for role, names in roles.items() if names}


def _one_named(block: Block, wanted: str | None, flag: str, required: bool = True) -> list[str]:
    if len(found := _named(block, wanted, flag, required)) > 1:
        raise InputError(f"{flag} takes one column, not {quoted(found)}.")
    return found


def _named(block: Block, wanted: str | None, flag: str, required: bool = True) -> list[str]:
    """The columns that an option gives by name or by number."""
    if not wanted:
        return []
    if wanted in block.names:
        return [wanted]
    found = []
    for item in filter(None, map(str.strip, wanted.split(","))):
        matches = columns_called(item, block.names)
        if not matches and item.isdecimal() and 1 <= int(item) <= len(block.names):
            matches = [block.names[int(item) - 1]]
        if not matches and required:
            raise InputError(f"{flag} names {item!r}, but there is no such column. {_listing(block)}")
        found += matches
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


def _text_by_content(block: Block, free: list[str], roles: Roles, one_is_label: bool) -> list[str]:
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
        if len(prose) < 2 or ((one_is_label or not block.has_header) and bulk[longer] > 1.5 * bulk[shorter]):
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
        advice = "Name it with --label-column" if len(block.names) > 1 else "Name any --delimiter in the rows"
        if block.part and not block.split:
            advice += f", or {FILE_PER_CLASS}"
        raise InputError(f"No column holds the labels. {_listing(block)} {advice}.")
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
    if block.fixed:
        return "These documents are no table: they have only a text, and perhaps a label."
    if not block.has_header:
        return f"No header was found, so the columns go by number: {quoted(block.names)}."
    return f"The columns are {quoted(block.names)}."
