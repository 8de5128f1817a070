"""A shipped model on new labelled documents: its scores, its mistakes, and drift since training."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from scipy.special import bdtr

from fsalgos.corpus.formats.blocks import cell_text
from fsalgos.corpus.options import ReadOptions
from fsalgos.corpus.reader import CorpusReader
from fsalgos.evaluation.holdout import Row, confidence_scores, holdout_scores
from fsalgos.features.kinds import split_name
from fsalgos.model.answers import decide
from fsalgos.model.model import Model

_DRIFT_FACTOR, _DRIFT_ALPHA = 3, 0.05


class Assessment(NamedTuple):
    figures: dict[str, Any]
    mistakes: pa.Table  # with their texts, the most confident first


def assess(
    model: Model, corpus: Any, options: ReadOptions, wanted_accuracy: list[float], workers: int | None
) -> Assessment:
    """A label that the model does not know counts as a mistake."""
    reader = CorpusReader(corpus, options, trained=model.layout, workers=workers)
    numbers = {cell_text(label): number for number, label in enumerate(model.classes)}
    parts, wrong = [], []
    by_term = np.zeros((2, len(model.terms)), np.int64)  # outside the test part, and in it
    for documents, rows in model.weighted(reader, workers):
        truth = np.array(
            [numbers.setdefault(label, len(numbers)) for label in documents["label"].to_pylist()]
        )
        is_test = np.array([split == "test" for split in documents["split"].to_pylist()])
        predicted, confidence = decide(model, rows)
        n_terms = np.diff(rows.indptr)
        np.add.at(by_term, (np.repeat(1 * is_test, n_terms), rows.indices), 1)
        confidence = np.full(len(truth), np.nan) if confidence is None else confidence
        parts.append((truth, predicted, confidence, n_terms, is_test))
        wrong.append(documents.select(["id", "title", "text"]).filter(truth != predicted))
    truth, predicted, confidence, n_terms, is_test = map(np.concatenate, zip(*parts, strict=True))

    remarks, scored, seen = [], np.ones(len(truth), bool), by_term.sum(axis=0)
    if _were_trained_on(model, seen, len(truth)):
        remarks.append("These are the documents that the model was trained on. New ones will score lower.")
    elif _were_trained_on(model, by_term[0], int(np.sum(~is_test))):
        remarks.append(f"The {np.sum(~is_test):,} documents that the model was trained on are left out.")
        scored, seen = is_test, by_term[1]

    classes, is_wrong = list(numbers), truth != predicted
    figures = holdout_scores(truth[scored], predicted[scored], classes)
    if model.calibration:
        figures |= confidence_scores(confidence[scored], ~is_wrong[scored], wanted_accuracy)
    unknown = Counter(classes[number] for number in truth[scored & (truth >= len(model.classes))])
    figures |= {
        "sentence": _sentence(figures),
        "unknown_labels": dict(unknown.most_common()),
        "drift": _drift(model, seen, n_terms[scored]),
        "remarks": remarks,
        "reading": reader.notes,
    }
    names, texts = pa.array(classes), pa.concat_tables(wrong)
    mistakes = pa.table(
        {
            "id": texts["id"],
            "label": names.take(truth[is_wrong]),
            "predicted": names.take(predicted[is_wrong]),
            "confidence": pa.array(confidence[is_wrong], from_pandas=True),
            "terms_found": n_terms[is_wrong],
            "title": texts["title"],
            "text": texts["text"],
        }
    )
    return Assessment(figures, mistakes.filter(scored[is_wrong]).sort_by([("confidence", "descending")]))


def _were_trained_on(model: Model, by_term: np.ndarray, n_documents: int) -> bool:
    """No other documents hold each term exactly as often."""
    known = model.training
    return bool(known and n_documents == known.by_class.sum() and np.array_equal(by_term, known.by_term))


def _drift(model: Model, by_term: np.ndarray, n_terms: np.ndarray) -> Row:
    """A term has drifted if its share of documents changed threefold, and by more than chance allows."""
    drift: Row = {"without_terms": float(np.mean(n_terms == 0))}
    if model.training is None:
        return drift
    before, n_before, n_now = model.training.by_term, int(model.training.by_class.sum()), len(n_terms)
    then, now, both = before / n_before, by_term / n_now, before + by_term
    level, share_now = _DRIFT_ALPHA / (2 * max(1, len(both))), n_now / (n_now + n_before)

    def listed(chance: np.ndarray, changed: np.ndarray) -> list[Row]:
        return [
            dict(zip(("term", "kind"), split_name(model.terms[term]), strict=True))
            | {"training_share": float(then[term]), "share": float(now[term])}
            for term in np.argsort(-abs(now - then), kind="stable")
            if changed[term] and chance[term] < level
        ]

    return drift | {
        "without_terms_in_training": model.training.without_terms / n_before,
        "vanished": listed(bdtr(by_term, both, share_now), _DRIFT_FACTOR * now <= then),
        "surged": listed(bdtr(before, both, 1 - share_now), now >= _DRIFT_FACTOR * then),
    }


def _sentence(figures: Row) -> str:
    def stated(name: str) -> str:
        low, high = figures[f"{name}_interval"]
        return f"{100 * figures[name]:.1f} ({100 * low:.1f} to {100 * high:.1f})"

    return (
        f"Accuracy {stated('accuracy')} and macro-F1 {stated('macro_f1')} on {figures['documents']:,} "
        "documents, with 95% intervals."
    )
