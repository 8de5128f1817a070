"""Labels: one to a document, as typed, and few enough to be classes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable

from fsalgos.corpus import limits
from fsalgos.corpus.notes import Notes, quoted
from fsalgos.errors import InputError

# Joins the items of a label that its format gives as a list.
LIST_SEPARATOR = "\x1f"
_TYPED_SEPARATORS = re.compile(r"[,;|，；、]")
_EDGES = re.compile(r"^[\s\0\ufeff\u200b]+|[\s\0\ufeff\u200b]+$")
_FAILED_FORMULAS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}
_ADVICE = "Give --multi-label first, drop or keep (which makes each combination a class)."
# With fewer documents, a label apiece is no sign of an id. Part of a corpus needs more to be sure.
_FEWEST_TO_JUDGE, _FEWEST_TO_JUDGE_EARLY = 10, 500


def trimmed(label: str) -> str:
    return _EDGES.sub("", label)


def single_label(typed: str, rule: str | None, place: str) -> str | None:
    """The class of a document, which is "" if it has none, and None if the rule drops it."""
    label = trimmed(typed)
    if label in _FAILED_FORMULAS:
        return ""
    listed = LIST_SEPARATOR in label
    parts = _parts(label) if listed or rule in ("first", "drop") else [label]
    if len(parts) < 2:
        return parts[0] if parts else ""
    if rule is None:
        raise InputError(f"The document at {place} has several labels: {quoted(parts)}. {_ADVICE}")
    return {"first": parts[0], "drop": None, "keep": ",".join(sorted(parts))}[rule]


def numbered_classes(names: list[str], labels: Iterable[list[str]]) -> dict[str, str]:
    """The name for each number. Lists count from 0 or from 1, so labels are read until they show which."""
    names = list(map(trimmed, names))
    if len(set(names)) < len(names) or not all(name and "\t" not in name for name in names):
        return {}
    fitting = [{str(number): name for number, name in enumerate(names, start)} for start in (0, 1)]
    for block in labels:
        seen = set(map(trimmed, set(block))) - {""}
        if len(fitting := [numbering for numbering in fitting if seen <= numbering.keys()]) < 2:
            break
    return fitting[0] if len(fitting) == 1 and not set(names) & set(fitting[0]) else {}


def _parts(label: str) -> list[str]:
    if LIST_SEPARATOR in label:
        parts = label.split(LIST_SEPARATOR)
    elif label.startswith("[") and label.endswith("]"):  # a list, as pandas writes one to CSV
        parts = [part.strip(" '\"") for part in label[1:-1].split(",")]
    else:
        parts = _TYPED_SEPARATORS.split(label)
    return list(dict.fromkeys(filter(None, map(trimmed, parts))))


class Classes:
    """The labels seen so far, checked for signs that they are not classes."""

    def __init__(self, rule: str | None, notes: Notes) -> None:
        self._rule, self._notes = rule, notes
        self._counts: Counter[str] = Counter()

    def add(self, labels: list[str]) -> None:
        known = len(self._counts)
        self._counts.update(labels)
        if len(self._counts) == known:
            return
        if len(self._counts) == self._counts.total() >= _FEWEST_TO_JUDGE_EARLY:
            raise self._like_ids()
        if len(self._counts) > limits.MAX_CLASSES:
            raise InputError(
                f"There are more than {limits.MAX_CLASSES:,} classes, which is the limit. "
                "If the labels are ids, name the column of classes with --label-column."
            )
        for label, parts in self._combinations(all):
            raise InputError(f"The label {label!r} is several labels: {quoted(parts)}. {_ADVICE}")

    def finish(self) -> None:
        documents = self._counts.total()
        if documents >= _FEWEST_TO_JUDGE and len(self._counts) >= 0.9 * documents:
            raise self._like_ids()
        if doubtful := [label for label, _ in self._combinations(any)]:
            self._notes.warn(
                f"These may hold several labels (see --multi-label): {quoted(sorted(doubtful))}."
            )
        spellings: dict[str, list[str]] = {}
        for label in sorted(self._counts):
            spellings.setdefault(_plain_spelling(label), []).append(label)
        if alike := [label for group in spellings.values() if len(group) > 1 for label in group]:
            self._notes.warn(f"These labels look alike, but are separate classes: {quoted(alike)}.")

    def _combinations(self, enough: Callable[[Iterable[bool]], bool]) -> list[tuple[str, list[str]]]:
        """Labels such as `a,b` where all, or any, of the parts are labels in their own right."""
        if self._rule:
            return []
        split = {label: _parts(label) for label in self._counts}
        alone = {parts[0] for parts in split.values() if len(parts) == 1}
        return [
            (label, parts)
            for label, parts in split.items()
            if len(parts) > 1 and enough(part in alone for part in parts)
        ]

    def _like_ids(self) -> InputError:
        counts = f"{len(self._counts):,} different values in {self._counts.total():,} documents"
        if column := self._notes.columns.get("label"):
            return InputError(
                f"The label column {column[0]!r} looks like an id: it has {counts}. "
                "Name the column of classes with --label-column."
            )
        return InputError(f"The labels look like ids: they have {counts}. A class needs several documents.")


def _plain_spelling(label: str) -> str:
    folded = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return re.sub(r"^\+?(-?)0*(\d+?)(\.0+)?$", r"\1\2", folded)
