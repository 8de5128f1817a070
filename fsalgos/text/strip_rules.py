"""Checking a rule for `--strip`, and spelling it so that JavaScript matches just what Python does."""

import re
import unicodedata
import warnings
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from fsalgos.errors import InputError

BOILERPLATE = "boilerplate"

_SETS = {"DIGIT": r"\p{Nd}", "WORD": r"\p{L}\p{N}_", "SPACE": r"\p{White_Space}\x1c-\x1f"}
_LETTER = f"[{_SETS['WORD']}]"
_PLACES = {
    "AT_BEGINNING": r"(?<![^\n])",
    "AT_END": r"(?![^\n])",
    "AT_BEGINNING_STRING": "^",
    "AT_END_STRING": "$",
    "AT_BOUNDARY": f"(?:(?<={_LETTER})(?!{_LETTER})|(?<!{_LETTER})(?={_LETTER}))",
    "AT_NON_BOUNDARY": f"(?:(?<={_LETTER})(?={_LETTER})|(?<!{_LETTER})(?!{_LETTER}))",
}


def checked_rule(typed: str) -> str:
    """The user's expression, spelled as normalised texts are: a full-width `（` becomes `\\(`."""
    rule = re.sub(r"(?s)\\[\0-\x7f]|\\?([^\0-\x7f])", _normalised, unicodedata.normalize("NFC", typed))
    try:
        with warnings.catch_warnings(action="error"):
            re.compile(rule)
        if not _parser.parse(rule).getwidth()[0]:
            raise ValueError("it can match no text at all")
        for_javascript(rule)
    except (re.PatternError, ValueError, OverflowError, Warning) as error:
        raise InputError(
            f"--strip takes {BOILERPLATE} or a regular expression, and '{typed}' will not do: {error}."
        ) from None
    return rule


def _normalised(found: re.Match[str]) -> str:
    if found[0] == r"\z":  # new in Python 3.14, while a model or its export may run on an older one
        return r"\Z"
    return re.escape(unicodedata.normalize("NFKC", found[1])) if found[1] else found[0]


def for_javascript(rule: str) -> tuple[str, str]:
    """The source and flags for `new RegExp`. Its own `\\w`, `\\d`, `\\b`, `.` and `$` mean other things.

    >>> for_javascript(r"(?i)by \\d+")
    ('by (?:[\\\\p{Nd}]){1,}', 'giu')
    """
    tree = _parser.parse(rule)
    if tree.state.flags & re.ASCII:
        raise ValueError("exported models have no (?a)")
    return _spelled(tree, bool(tree.state.flags & re.DOTALL)), "giu" if tree.state.flags & re.I else "gu"


def _spelled(tree: Any, dot_is_all: bool) -> str:
    return "".join(_item(str(kind), value, dot_is_all) for kind, value in tree)


def _item(kind: str, value: Any, dot_is_all: bool) -> str:
    match kind:
        case "LITERAL":
            return _character(value)
        case "NOT_LITERAL":
            return f"[^{_character(value)}]"
        case "ANY":
            return r"[\s\S]" if dot_is_all else r"[^\n]"
        case "AT":
            return _PLACES[str(value)]
        case "IN":
            return _set([(str(part), content) for part, content in value])
        case "BRANCH":
            return f"(?:{'|'.join(_spelled(branch, dot_is_all) for branch in value[1])})"
        case "SUBPATTERN" if not value[1] and not value[2]:
            return f"(?:{_spelled(value[3], dot_is_all)})"
        case "MAX_REPEAT" | "MIN_REPEAT":
            least, most, repeated = value
            times = f"{{{least},{'' if most == _parser.MAXREPEAT else most}}}"
            return f"(?:{_spelled(repeated, dot_is_all)}){times}{'?' * (kind == 'MIN_REPEAT')}"
        case "ASSERT" | "ASSERT_NOT":
            opening = "<" * (value[0] < 0) + ("=" if kind == "ASSERT" else "!")
            return f"(?{opening}{_spelled(value[1], dot_is_all)})"
    raise ValueError("exported models have no back references, atomic groups, or flags inside a group")


def _set(parts: list[tuple[str, Any]]) -> str:
    members, complements = "", []
    for kind, value in parts:
        if kind == "LITERAL":
            members += _character(value)
        elif kind == "RANGE":
            members += "-".join(map(_character, value))
        elif kind == "CATEGORY" and "_NOT_" in str(value):
            complements.append(f"[^{_SETS[str(value).split('_')[-1]]}]")
        elif kind == "CATEGORY":
            members += _SETS[str(value).split("_")[-1]]
    is_negated = parts[0][0] == "NEGATE"
    if not complements:
        return f"[{'^' * is_negated}{members}]"
    either = "|".join([*complements, f"[{members}]"])
    return rf"(?:(?!{either})[\s\S])" if is_negated else f"(?:{either})"


def _character(code: int) -> str:
    return chr(code) if chr(code).isalnum() or code == ord(" ") else f"\\u{{{code:x}}}"
