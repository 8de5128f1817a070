"""The two result files that quote documents: mistakes.csv, and excerpts.js, which the page reads."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from fsalgos.columnar import as_numpy
from fsalgos.evaluation.comparison import Comparison, Key
from fsalgos.features.locating import comparable, locate
from fsalgos.matrices import submatrix
from fsalgos.report.spreadsheet import write_csv
from fsalgos.shards import Matrix

MISTAKES, EXCERPTS = "mistakes.csv", "excerpts.js"
_MOST_LISTED, _MOST_SHOWN, _SHOWN_PER_CONFUSION = 50_000, 1500, 6  # mistakes
_MOST_TERMS, _PLACES_PER_TERM, _TERMS_PER_MISTAKE = 2500, 3, 20
_OPENING, _AROUND = 240, 40  # characters
_ROWS_PER_SEARCH, _MOST_SEARCHED = 2000, 100_000
_COLUMNS = ("id", "label", "predicted", "fold", "terms", "excerpt")


@dataclass(frozen=True)
class Sources:
    """What the comparison read."""

    texts: Callable[[np.ndarray], Iterator[str]]  # of these rising document numbers
    counts: Callable[[str], Matrix]  # that a selector chose from
    chosen: Callable[[str, int | None, int], pa.Table]  # a selector's terms at a budget, in a fold
    stemmed: bool = False


def write_excerpts(comparison: Comparison, advice: dict[str, Any], sources: Sources, folder: Path) -> None:
    """The mistakes are those of the recommended choice, in the first repeat."""
    choice = (advice["selector"], advice["k"], advice["classifier"])
    listed, shown = [], []
    for row, quoted in _mistakes(comparison, choice, sources):
        listed.append(row)
        shown += [quoted] if quoted else []
    listed.sort(key=lambda row: (row["label"], row["predicted"]))
    write_csv(pa.table({name: [row[name] for row in listed] for name in _COLUMNS}), folder / MISTAKES)
    content = {
        "choice": [*choice, advice["macro_f1"]],
        "mistakes": shown,
        "terms": _places(comparison, choice[:2], sources),
    }
    # A page opened from a folder may run a script beside it, but may not read a JSON file.
    script = f"window.fsalgosExcerpts = {json.dumps(content, ensure_ascii=False, separators=(',', ':'))};\n"
    (folder / EXCERPTS).write_text(script, encoding="utf-8", newline="\n")


def _mistakes(
    comparison: Comparison, choice: Key, sources: Sources
) -> Iterator[tuple[dict[str, Any], dict[str, Any] | None]]:
    """Each mistake's row for the table and, if it is one of the few that the page shows, its entry there."""
    trials = [t for t in comparison.series()[choice] if comparison.folds[t.fold].repeat == 0]
    documents = np.concatenate([comparison.folds[trial.fold].test for trial in trials])
    folds = np.concatenate([np.full(len(trial.predicted), trial.fold) for trial in trials])
    truth, predicted = comparison.labels[documents], np.concatenate([trial.predicted for trial in trials])
    wrong = np.flatnonzero(truth != predicted)
    wrong = wrong[np.argsort(documents[wrong])]
    turns, sizes = _turns(truth[wrong].astype(np.int64) * len(comparison.classes) + predicted[wrong])
    by_turn = np.lexsort((-sizes, turns))  # so that a limit leaves every confusion some examples
    shown = set(wrong[by_turn[turns[by_turn] < _SHOWN_PER_CONFUSION][:_MOST_SHOWN]].tolist())
    wrong = wrong[np.sort(by_turn[:_MOST_LISTED])]

    chosen = {trial.fold: sources.chosen(*choice[:2], trial.fold).combine_chunks() for trial in trials}
    columns = np.unique(np.concatenate([as_numpy(terms["column"]) for terms in chosen.values()]))
    counts = submatrix(sources.counts(choice[0]), documents[wrong], columns)
    ranks = {fold: _ranks(terms, columns) for fold, terms in chosen.items()}
    for number, (at, text) in enumerate(zip(wrong.tolist(), sources.texts(documents[wrong]), strict=True)):
        document, fold = int(documents[at]), int(folds[at])
        held = ranks[fold][counts.indices[counts.indptr[number] : counts.indptr[number + 1]]]
        held = np.sort(held[held >= 0])
        terms = chosen[fold].take(held if at in shown else held[:_TERMS_PER_MISTAKE])
        names = list(dict.fromkeys(terms["term"][:_TERMS_PER_MISTAKE].to_pylist()))
        id_, excerpt = comparison.ids[document].as_py(), _clipped(text)
        classes = [comparison.classes[code] for code in (truth[at], predicted[at])]
        row = dict(zip(_COLUMNS, (id_, *classes, fold, " | ".join(names), excerpt), strict=True))
        quoted = {"id": id_, "truth": int(truth[at]), "predicted": int(predicted[at]), "held": len(held)}
        yield row, quoted | _evidence(text, terms, classes, sources.stemmed) if at in shown else None


def _turns(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each, how many of its cell come before it, and how many the cell has."""
    order = np.argsort(cells, kind="stable")
    _, cell_of, sizes = np.unique(cells, return_inverse=True, return_counts=True)
    turns = np.empty(len(cells), np.int64)
    turns[order] = np.arange(len(cells)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return turns, sizes[cell_of]


def _ranks(terms: pa.Table, columns: np.ndarray) -> np.ndarray:
    ranks = np.full(len(columns), -1, np.int32)
    ranks[columns.searchsorted(as_numpy(terms["column"]))] = np.arange(len(terms))
    return ranks


def _clipped(text: str) -> str:
    opening = " ".join(text[: 2 * _OPENING].split())
    return opening[:_OPENING] + "…" * (len(opening) > _OPENING or len(text) > 2 * _OPENING)


def _evidence(text: str, terms: pa.Table, classes: list[str], stemmed: bool) -> dict[str, Any]:
    """A document's opening and the place of its best misleading term, with its chosen terms marked."""
    held = list(zip(*(terms[name].to_pylist() for name in ("term", "kind", "class")), strict=True))
    misleading = [(spelling, kind) for spelling, kind, label in held if label == classes[1]]
    excerpt, text = _clipped(text), " ".join(text.split())
    for spelling, kind in misleading[:1]:
        start, end = next(locate(comparable(text), spelling, kind, stemmed), (0, 0))
        if end > _OPENING:
            excerpt = text[: _OPENING - 2 * _AROUND] + "".join(_around(text, start, end))
    marks, searched = [""] * len(excerpt), comparable(excerpt)
    mark_of = dict(zip(classes, ("true", "predicted"), strict=True))
    for spelling, kind, label in held:  # where two overlap, the better one gives the mark
        for start, end in locate(searched, spelling, kind, stemmed):
            marks[start:end] = [
                mark_of.get(label, "term") if old in ("", "term") else old for old in marks[start:end]
            ]
    runs = groupby(zip(excerpt, marks, strict=True), lambda pair: pair[1])
    return {
        "parts": [["".join(character for character, _ in run), mark] for mark, run in runs],
        "misleading": list(dict.fromkeys(spelling for spelling, _ in misleading))[:10],
    }


def _places(comparison: Comparison, first: tuple[str, int | None], sources: Sources) -> dict[str, list]:
    """A few places for each of the best terms on the page, under `kind:term`."""
    lists = dict.fromkeys((trial.selector, trial.k) for trial in comparison.trials if trial.k)
    ranked = [
        (key != first, rank, key[0], term)
        for key in lists
        for rank, term in enumerate(sources.chosen(*key, 0).slice(0, _MOST_TERMS).to_pylist())
    ]
    wanted: dict[tuple[str, str], tuple[str, dict[str, Any]]] = {}
    for _, _, selector, term in sorted(ranked, key=lambda entry: entry[:2]):
        if len(wanted) < _MOST_TERMS:
            wanted.setdefault((term["term"], term["kind"]), (selector, term))
    holders: dict[int, list[tuple[str, str]]] = {}
    for selector in dict.fromkeys(selector for selector, _ in wanted.values()):
        terms = {name: term["column"] for name, (own, term) in wanted.items() if own == selector}
        for name, documents in zip(
            terms, _holders(sources.counts(selector), list(terms.values())), strict=True
        ):
            for document in documents:
                holders.setdefault(document, []).append(name)
    places: dict[str, list] = {}
    documents = sorted(holders)
    for document, text in zip(documents, sources.texts(np.array(documents, np.int64)), strict=True):
        text = " ".join(text.split())
        searched, id_ = comparable(text), comparison.ids[document].as_py()
        for spelling, kind in holders[document]:
            if span := next(locate(searched, spelling, kind, sources.stemmed), None):
                place = [id_, int(comparison.labels[document]), *_around(text, *span)]
                places.setdefault(f"{kind}:{spelling}", []).append(place)
    return places


def _holders(counts: Matrix, columns: list[int]) -> list[list[int]]:
    """The first documents that hold each term. Documents are in no order, so they are a fair sample."""
    found: list[list[int]] = [[] for _ in columns]
    for start in range(0, min(counts.shape[0], _MOST_SEARCHED), _ROWS_PER_SEARCH):
        if not (short := [i for i, rows in enumerate(found) if len(rows) < _PLACES_PER_TERM]):
            break
        rows = np.arange(start, min(start + _ROWS_PER_SEARCH, counts.shape[0]))
        block = submatrix(counts, rows, np.array(columns)[short]).tocsc()
        for i, first, end in zip(short, block.indptr, block.indptr[1:], strict=False):
            found[i] += (block.indices[first:end][: _PLACES_PER_TERM - len(found[i])] + start).tolist()
    return found


def _around(text: str, start: int, end: int) -> tuple[str, str, str]:
    before, after = text[max(0, start - _AROUND) : start], text[end : end + _AROUND]
    return "…" * (start > _AROUND) + before, text[start:end], after + "…" * (end + _AROUND < len(text))
