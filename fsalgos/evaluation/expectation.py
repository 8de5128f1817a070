"""The score to expect from a winner that was picked on the predictions that scored it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fsalgos.evaluation.comparison import Key
from fsalgos.evaluation.influence import Influence
from fsalgos.evaluation.metrics import wilson
from fsalgos.evaluation.significance import ALPHA

RESAMPLES = 1000


class Expectation(NamedTuple):
    mean: float
    low: float
    high: float


def expect(
    influence: Influence, keys: list[Key], pick: Callable[[np.ndarray], np.ndarray], seed: int = 0
) -> Expectation:
    """Bootstrap bias correction (Tsamardinos, Greasidou and Borboudakis, 2018), with a 95% interval.

    Each resample of the test documents picks its own winner, which is scored on the documents that the
    resample left out. `pick` maps scores (resamples x keys) to each resample's winner.
    """
    rows = [influence.rows[key] for key in keys]
    means = np.array([row.by_fold.mean() for row in rows])
    observed = float(means[pick(means[None])[0]])
    n_units = len(influence.shares)
    if n_units < 2:
        return Expectation(observed, 0.0, 1.0)
    draws = np.random.default_rng([seed % 2**64, 1]).integers(n_units, size=(RESAMPLES, n_units))
    times = np.array([np.bincount(draw, minlength=n_units) for draw in draws], np.float64)
    times = times[(times == 0).any(axis=1)]
    left_out = times == 0
    by_unit = np.array([row.by_unit for row in rows])
    winners = pick(means + times @ by_unit.T / (times @ influence.shares)[:, None])
    # Scored from the pooled figure, since macro-F1 on a small fold misses or misjudges rare classes.
    scores = np.array([row.pooled for row in rows])[winners]
    scores += (left_out * by_unit[winners]).sum(axis=1) / (left_out @ influence.shares)
    # Resamples may prefer a larger budget, whose higher score is not the choice's to claim.
    scores -= max(0.0, scores.mean() - observed)
    mean = float(np.clip(scores.mean(), 0, observed))
    # A few documents without a mistake show no spread, so the interval is never narrower than a proportion's.
    narrowest = wilson(mean * influence.n_groups, influence.n_groups)
    bounds = [*np.quantile(scores, [ALPHA / 2, 1 - ALPHA / 2]), *narrowest]
    return Expectation(mean, max(0.0, float(min(bounds))), min(1.0, float(max(bounds))))
