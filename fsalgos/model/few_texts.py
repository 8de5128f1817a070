"""Scoring a few plain strings, as a service sends them, where each call costs as much as a headline does.

Importing this module imports Numba.
"""

from typing import Any

import numpy as np

from fsalgos.classifiers.linear import Linear, score_rows
from fsalgos.compiled import kernel
from fsalgos.features.plain_kernel import NORMALISING_AND_FOLDING, KnownTerms, fold_and_count
from fsalgos.features.weighting import Weighting, weigh_rows
from fsalgos.text.code_points import points_of
from fsalgos.text.normalise import normalise, simplify
from fsalgos.text.settings import TextSettings
from fsalgos.text.stripping import strip_text

type Scored = tuple[np.ndarray, np.ndarray]  # each text's scores, and its number of the model's terms


class FewTexts:
    def __init__(self, terms: KnownTerms, text: TextSettings, weighting: Weighting, linear: Linear) -> None:
        self._terms, self._text, self._weighting, self._linear = terms, text, weighting, linear
        self._arguments = terms.arguments, weighting.arguments, linear.arguments

    def score(self, texts: list[str]) -> Scored:
        if not (self._text.strip or self._text.simplify):
            scored = NORMALISING_AND_FOLDING.run(_score_raw, points_of(texts), *self._arguments)
            # Otherwise some character depends on its neighbours, or a text holds a 0 of its own.
            if len(scored[1]) == len(texts):
                return scored
        counts = self._terms.count(points_of(list(map(self._prepared, texts))))
        return self._linear.scores(self._weighting.weigh(counts, np.float32)), np.diff(counts.indptr)

    def _prepared(self, text: str) -> str:
        text = strip_text(normalise(text), self._text.strip) if self._text.strip else normalise(text)
        return simplify(text) if self._text.simplify else text


@kernel
def _score_raw(
    points: np.ndarray, entries: np.ndarray, terms: Any, weighting: Any, linear: Any
) -> Scored | None:
    rows = fold_and_count(points, entries, *terms)
    if rows is None:
        return None
    counts, columns, starts = rows
    weights = np.empty(len(counts), np.float32)
    weigh_rows(counts, columns, starts, weights, *weighting)
    return score_rows(weights, columns, starts, *linear), starts[1:] - starts[:-1]
