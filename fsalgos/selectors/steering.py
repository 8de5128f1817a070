"""A person's say in a selection: terms to include, and terms to exclude."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pyarrow as pa

from fsalgos.columnar import as_numpy, string_column
from fsalgos.corpus.notes import quoted
from fsalgos.errors import InputError
from fsalgos.features.counting import CountSettings
from fsalgos.features.kinds import (
    LISTED,
    NAMED_KINDS,
    SEGMENTED_KINDS,
    WORD,
    WORD_PAIR,
    kinds_in,
    split_name,
    term_name,
)
from fsalgos.features.plain_terms import plain_terms
from fsalgos.features.text_options import ListName, entries
from fsalgos.methods import Method
from fsalgos.selectors.settings import SelectionSettings, terms_of
from fsalgos.selectors.term_list import read_term_list
from fsalgos.text.normalise import fold
from fsalgos.text.settings import TextSettings
from fsalgos.text.tokenizer import tokenize


def steer(
    method: Method, settings: SelectionSettings, text: TextSettings
) -> tuple[CountSettings, SelectionSettings]:
    """What the selector must have counted, and its settings with both lists as the names of terms.

    An entry to exclude stands for every kind with its spelling, unless it names one. An entry to include
    that none of the selector's kinds can spell is matched as a plain string.
    """
    terms = terms_of(method)
    kinds = kinds_in(terms)
    included, excluded = _named(with_lists_read(settings), kinds, text)
    if both := sorted(excluded & set(included)):
        raise InputError(f"'{split_name(both[0])[0]}' is both to be included and to be excluded.")
    listed = {spelling for spelling, kind in map(split_name, included) if kind == LISTED}
    if listed and method.view:
        raise InputError(
            f"{method.name} chooses among words, and '{min(listed)}' is not one. Add it to --user-dict, "
            "or take it off the stop list."
        )
    if not kinds & SEGMENTED_KINDS:  # otherwise the segmenter finds the user's words
        listed |= {fold(word) for word, frequency in text.user_words if frequency != 0} - {""}
    steered = replace(settings, include=list(dict.fromkeys(included)), exclude=sorted(excluded))
    return CountSettings(terms, tuple(sorted(listed)), text.simplify), steered


def with_lists_read(settings: SelectionSettings) -> SelectionSettings:
    """With each file replaced by its entries, so that `steer` need not read it for every selector."""
    return replace(settings, include=_read(settings.include), exclude=_read(settings.exclude))


def check_plan(
    selectors: list[Method],
    classifiers: list[Method],
    budgets: list[int],
    settings: SelectionSettings,
    text: TextSettings,
) -> list[str]:
    """Refuse what cannot work together, and return remarks on options that will have no effect."""
    settings = with_lists_read(settings)
    countings, steered = zip(*(steer(method, settings, text) for method in selectors), strict=True)
    if (n_included := len(steered[0].include or ())) > min(budgets):
        raise InputError(f"The {n_included:,} terms to include do not fit in --k {min(budgets):,}.")
    if not any(counting.is_words for counting in countings):
        for classifier in classifiers:
            if classifier.view:
                raise InputError(f"The classifier {classifier.name} reads words only. Add --terms words.")
    if any(counting.needs_segmenter for counting in countings):
        return text.remarks()
    plain = TextSettings()
    shaping = {"--segmenter": text.segmenter != plain.segmenter, "--stem": text.stem}
    shaping["--stopwords"] = text.stop_words not in (plain.stop_words, ())
    if unused := [name for name, given in shaping.items() if given]:
        return [
            f"{' and '.join(unused)} shape words only, and terms={countings[0].terms} reads none. "
            "Add --terms words, or ban terms with --exclude."
        ]
    return []


def missing_terms(vocabulary: pa.Array, settings: SelectionSettings) -> list[str]:
    """A remark, if some terms to include are in no document."""
    names = list(settings.include or ())
    known = set(vocabulary.take(named_columns(vocabulary, names)).to_pylist()) if names else set()
    missing = [split_name(name)[0] for name in names if name not in known]
    return (
        [f"These terms are in no document, so they were not included: {quoted(missing)}."] if missing else []
    )


def named_columns(vocabulary: pa.Array, names: Iterable[str]) -> np.ndarray:
    """The columns of those names that the vocabulary has, in their order."""
    import pyarrow.compute as pc

    wanted = string_column(list(names)).cast(vocabulary.type)
    places = pc.index_in(vocabulary, wanted)
    columns = as_numpy(pc.indices_nonzero(places.is_valid())).astype(np.int64)
    return columns[np.argsort(as_numpy(places.drop_null()))] if len(columns) else columns


def _read(word_list: str | list[str] | None) -> list[str]:
    return [
        entry
        for item in word_list or ()
        for entry in (read_term_list(item)[0] if isinstance(item, ListName) else [item])
    ]


@lru_cache(maxsize=8)  # naming segments each entry, and a run asks several times for each selector
def _named(
    settings: SelectionSettings, kinds: frozenset[str], text: TextSettings
) -> tuple[tuple[str, ...], frozenset[str]]:
    """The terms to include, in order, and those to exclude, from lists that have been read."""
    include, exclude = (
        filter(None, map(fold, entries(word_list, text.simplify)))
        for word_list in (settings.include, settings.exclude)
    )
    included = tuple(_name(entry, kinds, text) for entry in include)
    return included, frozenset(name for entry in exclude for name in _every_name(entry, kinds, text))


def _name(entry: str, kinds: frozenset[str], text: TextSettings) -> str:
    spelling, kind = split_name(entry)
    if spelling != entry and (kind in kinds or kind == LISTED):
        return term_name(spelling, kind)
    if kinds & SEGMENTED_KINDS:
        tokens = tokenize([[spelling]], text)
        words = [tokens.vocabulary[term] for term in tokens.terms]
        is_whole = "".join(words) == spelling.replace(" ", "") or (text.stem and spelling.isalpha())
        if len(words) == 1 and WORD in kinds and is_whole:
            return words[0]
        if len(words) == 2 and WORD_PAIR in kinds and is_whole:
            return term_name(" ".join(words), WORD_PAIR)
    own = [kind for found, kind in plain_terms(spelling) if found == spelling and kind in kinds]
    return term_name(spelling, own[0] if own else LISTED)


def _every_name(entry: str, kinds: frozenset[str], text: TextSettings) -> set[str]:
    spelling, kind = split_name(entry)
    if spelling != entry:
        return {term_name(spelling, kind)}
    return {_name(entry, kinds, text), *(term_name(spelling, kind) for kind in NAMED_KINDS)}
