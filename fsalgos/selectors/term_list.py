"""A list of terms as `select` wrote it and a person edited it, perhaps in a spreadsheet."""

import csv

from fsalgos.corpus.word_lists import read_word_list
from fsalgos.errors import InputError
from fsalgos.features.kinds import KINDS, LISTED, spell_kinds, split_name

_SPREADSHEET_VALUES = {"#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#N/A"}


def read_term_list(path: str) -> tuple[list[str], str]:
    """The entries to include, and the kinds among them as a `terms=` value (empty if none is named)."""
    lines = read_word_list(path)
    rows = _table(lines) or [{"term": line} for line in lines if line.strip()]
    names = []
    for row in rows:
        term, kind = (row.get("term") or "").strip(), (row.get("kind") or "").strip().lower()
        if term in _SPREADSHEET_VALUES:
            raise InputError(f"{path} holds {term}: a spreadsheet took a term for a formula. Type it again.")
        if kind and kind not in (*KINDS, LISTED):
            raise InputError(
                f"In {path}, '{term}' has the kind '{kind}'. Leave it blank, or use: {', '.join(KINDS)}."
            )
        if term:
            # `select` put this apostrophe there, so that a spreadsheet would not run the term.
            term = term[1:] if term[:2] in ("'=", "'+", "'-", "'@") else term
            names.append(f"{term} ({kind})" if kind else term)
    named = {kind for name, (term, kind) in zip(names, map(split_name, names), strict=True) if term != name}
    return names, spell_kinds(frozenset(named))


def _table(lines: list[str]) -> list[dict[str, str]] | None:
    """The rows under a header that has `term`, whichever delimiter the spreadsheet chose."""
    for at, line in enumerate(lines[:10]):
        for delimiter in ",;\t":
            header = [cell.strip().lower() for cell in next(csv.reader([line], delimiter=delimiter), [])]
            # Alone on a later line, `term` is an entry of a plain list.
            if "term" in header and (len(header) > 1 or not "".join(lines[:at]).strip()):
                return list(csv.DictReader(lines[at + 1 :], header, delimiter=delimiter)) or [{}]
    return None
