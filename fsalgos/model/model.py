"""A trained model: raw texts in, labels and their confidence out."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from fsalgos.classifiers.fitting import weigh
from fsalgos.classifiers.linear import Linear
from fsalgos.compiled import worth_compiling
from fsalgos.corpus.inputs import are_few_strings, read_texts
from fsalgos.corpus.options import ReadOptions
from fsalgos.errors import InputError
from fsalgos.features.term_counter import TermCounter
from fsalgos.model.calibration import Calibration
from fsalgos.model.display import model_html
from fsalgos.model.parts import ModelParts
from fsalgos.model.saving import save_model

if TYPE_CHECKING:
    from fsalgos.model.few_texts import FewTexts, Scored

Reasons = list[tuple[str, float]]
NO_CONFIDENCE = "This model is from a release that gave no confidence. Train it again."
_SCORES_AT_ONCE = 1 << 22


@dataclass(frozen=True, repr=False)
class Model(ModelParts):
    def predict(self, texts: Any, *, workers: int | None = None, **columns: Any) -> np.ndarray:
        """A label for each of a sequence of strings, or for each row of a data frame of fields.

        `columns` takes reading options such as `text_column`, for a frame with other names than in training.
        """
        if self._are_few(texts, columns):
            return self._labels.take(self._few_texts.score(texts)[0].argmax(1))
        numbers = [self.predictor.predict(rows) for rows in self._rows(texts, workers, columns)]
        return self._labels[np.concatenate([np.zeros(0, np.intp), *numbers])]

    def predict_proba(self, texts: Any, *, workers: int | None = None, **columns: Any) -> np.ndarray:
        """A row of calibrated probabilities for each text, in the order of `classes`."""
        if self._are_few(texts, columns):
            return self._calibration.probabilities(*self._few_texts.score(texts))
        parts = (self._calibration.probabilities(*part) for part in self._scored(texts, workers, columns))
        return np.concatenate([np.zeros((0, len(self.classes))), *parts])

    def answers(self, texts: Any, *, workers: int | None = None, **columns: Any) -> list[dict[str, Any]]:
        """For each text: `predicted`, `confidence`, `terms_found`, and `probabilities` by class."""
        is_few = self._are_few(texts, columns)
        parts = [self._few_texts.score(texts)] if is_few else self._scored(texts, workers, columns)
        return [
            {
                "predicted": self.classes[shares.index(max(shares))],
                "confidence": max(shares),
                "terms_found": n_terms,
                "probabilities": dict(zip(self.classes, shares, strict=True)),
            }
            for scores, found in parts
            for shares, n_terms in zip(
                self._calibration.probabilities(scores, found).tolist(), found.tolist(), strict=True
            )
        ]

    def explain(
        self, texts: Any, *, top: int = 5, workers: int | None = None, **columns: Any
    ) -> list[Reasons]:
        """For each text, the terms that did most for its label, with how much."""
        return [
            reasons for rows in self._rows(texts, workers, columns) for reasons in self.reasons(rows, top)
        ]

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the folder that `load_model` and `fsalgos predict` open."""
        save_model(self, Path(folder))

    def weighted(
        self, batches: Iterable[pa.Table], workers: int | None
    ) -> Iterator[tuple[pa.Table, sparse.csr_array]]:
        """Runs of documents with their rows, ready for the predictor and for `reasons`."""
        step = max(1, _SCORES_AT_ONCE // len(self.classes))
        for documents, counts in self._counter.count_batches(batches, workers):
            rows = weigh(counts, self.weighting)
            for start in range(0, len(documents), step):
                yield (
                    documents.slice(start, step),
                    rows if len(documents) <= step else rows[start : start + step],
                )

    def reasons(self, rows: sparse.csr_array, top: int) -> list[Reasons]:
        shares = self.predictor.contributions(rows)
        result = []
        for start, end in zip(rows.indptr[:-1].tolist(), rows.indptr[1:].tolist(), strict=True):
            best = start + np.argsort(-shares[start:end], kind="stable")[:top]
            result.append([(self.terms[rows.indices[i]], float(shares[i])) for i in best if shares[i] > 0])
        return result

    def __repr__(self) -> str:
        return (
            f"{self.classifier.name} on {len(self.terms):,} terms from {self.trained_on['selector']}, "
            f"trained on {self.trained_on['documents']:,} documents in {len(self.classes):,} classes"
        )

    def _repr_html_(self) -> str:
        return model_html(repr(self), self.terms, self.classes, self.predictor)

    def _rows(self, texts: Any, workers: int | None, columns: dict[str, Any]) -> Iterator[sparse.csr_array]:
        reader = read_texts(texts, ReadOptions.parse(columns), self.layout)
        return (rows for _, rows in self.weighted(reader, workers))

    def _scored(self, texts: Any, workers: int | None, columns: dict[str, Any]) -> Iterator["Scored"]:
        return (
            (self.predictor.scores(rows), np.diff(rows.indptr))
            for rows in self._rows(texts, workers, columns)
        )

    def _are_few(self, texts: Any, columns: dict[str, Any]) -> bool:
        """Whether they can be scored without the cost of starting a reader."""
        if columns or not self._reads_strings or not are_few_strings(texts):
            return False
        return next(self._calls) > 0 or worth_compiling(0)  # a script that asks once need not wait for Numba

    @cached_property
    def _few_texts(self) -> "FewTexts":
        from fsalgos.model.few_texts import FewTexts

        assert self.weighting and isinstance(self.predictor, Linear)
        return FewTexts(self._counter.compiled, self.text, self.weighting, self.predictor)

    @cached_property
    def _calibration(self) -> Calibration:
        if self.calibration is None:
            raise InputError(NO_CONFIDENCE)
        return self.calibration

    @cached_property
    def _reads_strings(self) -> bool:
        is_plain = self.terms and not self._counter.needs_segmenter and not self.layout.get("title_line")
        return bool(is_plain and self.weighting and isinstance(self.predictor, Linear))

    @cached_property
    def _calls(self) -> Iterator[int]:
        return iter(range(sys.maxsize))

    @cached_property
    def _labels(self) -> np.ndarray:
        return np.array(self.classes, object if isinstance(self.classes[0], str) else None)

    @cached_property
    def _counter(self) -> TermCounter:
        return TermCounter(self.terms, self.text, self.classifier.bound_view())
