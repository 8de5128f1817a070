"""From a classifier's scores to probabilities that mean what they say.

The probabilities are a softmax of the scores, so the likeliest class is always the classifier's label.
How sharp that softmax is depends on the document: on the winner's lead, its score, and the terms held.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsalgos.compiled import kernel

_PRIOR_DOCUMENTS = 20  # pull the confidence for texts without terms towards an even guess
_RIDGE = 0.5
DOUBT = 0.002  # spread over all classes, so that a few wrong labels cannot flatten every answer


@dataclass(frozen=True)
class Calibration:
    centre: float  # of the winning scores
    spread: float
    scale: float  # the usual lead of a winner over the runner-up
    weights: list[float]  # of four traits, on the logarithm of the sharpness
    without_terms: float  # the confidence for a text that holds none of the model's terms

    def probabilities(self, scores: np.ndarray, n_terms: np.ndarray) -> np.ndarray:
        return self._apply(scores, n_terms)[0]

    def _apply(self, scores: np.ndarray, n_terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The probabilities, and each document's traits."""
        return _apply.for_steps(10 * scores.size)(scores, n_terms, self._numbers)

    @cached_property
    def _numbers(self) -> np.ndarray:
        return np.array([self.centre, self.spread, self.scale, self.without_terms, *self.weights])


@kernel
def _apply(scores: np.ndarray, n_terms: np.ndarray, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    centre, spread, scale, without_terms = numbers[0], numbers[1], numbers[2], numbers[3]
    weights = numbers[4:]
    n_rows, n_classes = scores.shape
    result, traits = np.empty((n_rows, n_classes)), np.ones((n_rows, len(weights)))
    for row in range(n_rows):
        winner, top, second = 0, -np.inf, -np.inf
        for label in range(n_classes):
            second = max(second, min(top, scores[row, label]))
            if scores[row, label] > top:
                winner, top = label, scores[row, label]
        traits[row, 1], traits[row, 2] = (
            math.log1p((top - second) / scale),
            math.tanh((top - centre) / spread),
        )
        traits[row, 3] = 1 / math.sqrt(1 + n_terms[row])
        exponent = total = 0.0
        for trait in range(len(weights)):
            exponent += traits[row, trait] * weights[trait]
        sharpness = np.exp(exponent)
        for label in range(n_classes):
            result[row, label] = math.exp((scores[row, label] - top) / scale * sharpness)
            total += result[row, label]
        for label in range(n_classes):
            if n_terms[row]:
                result[row, label] = (1 - DOUBT) * result[row, label] / total + DOUBT / n_classes
            else:
                result[row, label] = (
                    without_terms if label == winner else (1 - without_terms) / (n_classes - 1)
                )
    return result, traits


def calibrate(scores: np.ndarray, n_terms: np.ndarray, truth: np.ndarray) -> Calibration:
    """Learn from the scores of documents that neither the selector nor the classifier saw."""
    from scipy.optimize import minimize

    n_classes, empty = scores.shape[1], n_terms == 0
    right = np.sum(scores[empty].argmax(axis=1) == truth[empty])
    without_terms = max(
        (right + _PRIOR_DOCUMENTS / n_classes) / (empty.sum() + _PRIOR_DOCUMENTS), 1.001 / n_classes
    )
    scores, n_terms, truth = scores[~empty], n_terms[~empty], truth[~empty]
    if len(truth) == 0:
        return Calibration(0.0, 1.0, 1.0, [0.0] * 4, float(without_terms))
    second, top = np.partition(scores, -2, axis=1)[:, -2:].T
    shape = float(top.mean()), float(2 * top.std()) or 1.0, float(np.mean(top - second)) or 1.0
    behind = (scores - top[:, None]) / shape[2]
    everyone, winner = np.arange(len(truth)), scores.argmax(axis=1)
    is_right = winner == truth

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        """Of the winner's probability alone, which is the one that users act on."""
        probabilities, traits = Calibration(*shape, weights.tolist(), 0)._apply(scores, n_terms)
        logits = behind * np.exp(traits @ weights)[:, None]
        confidence, shares = (
            probabilities[everyone, winner],
            (probabilities - DOUBT / n_classes) / (1 - DOUBT),
        )
        share = shares[everyone, winner]
        likelihood = np.where(is_right, confidence, 1 - confidence)
        slopes = np.where(is_right, 1, -1) * (1 - DOUBT) * share * (shares * logits).sum(axis=1) / likelihood
        return -np.log(likelihood).sum() + _RIDGE * weights @ weights, slopes @ traits + 2 * _RIDGE * weights

    fitted = minimize(loss, np.zeros(4), jac=True, method="L-BFGS-B", bounds=[(-8, 8)] * 4)
    return Calibration(*shape, fitted.x.round(6).tolist(), float(without_terms))
