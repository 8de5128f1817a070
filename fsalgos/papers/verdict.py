"""The one rule that turns a figure, measured once per seed, into a verdict."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

HOLDS, FAILS, INCONCLUSIVE, UNTESTABLE = "holds", "does not hold", "inconclusive", "not testable"
CONFIDENCE = 0.95
RULE = (
    f"A claim holds if the {CONFIDENCE:.0%} t-interval of our mean over the seeds lies wholly within what "
    "it needs, does not hold if the interval lies wholly outside, and is otherwise inconclusive."
)
_DIGITS = 9  # so that rounding error cannot turn a tie into a win


@dataclass(frozen=True)
class Range:
    """The values under which a claim is true."""

    low: float = -math.inf
    high: float = math.inf
    strict: bool = False  # whether the ends are ruled out

    def __contains__(self, value: float) -> bool:
        return self.low < value < self.high if self.strict else self.low <= value <= self.high

    def __str__(self) -> str:
        if self.high == math.inf:
            return f"{'>' if self.strict else '≥'} {self.low:g}"
        if self.low == -math.inf:
            return f"{'<' if self.strict else '≤'} {self.high:g}"
        return f"{self.low:g} to {self.high:g}"


def above(value: float) -> Range:
    return Range(low=value, strict=True)


def below(value: float) -> Range:
    return Range(high=value, strict=True)


def about(value: float) -> Range:
    """Within a quarter of a positive value."""
    return Range(0.75 * value, 1.25 * value)


@dataclass(frozen=True)
class Estimate:
    mean: float
    std: float
    low: float  # the ends of the mean's confidence interval
    high: float


def estimate(by_seed: np.ndarray) -> Estimate:
    n_seeds = len(by_seed)
    if n_seeds < 2:
        raise ValueError("a spread needs at least two seeds")
    mean, std = float(np.mean(by_seed)), float(np.std(by_seed, ddof=1))
    margin = float(stdtrit(n_seeds - 1, (1 + CONFIDENCE) / 2)) * std / math.sqrt(n_seeds)
    return Estimate(*(round(value, _DIGITS) + 0.0 for value in (mean, std, mean - margin, mean + margin)))


def judge(ours: Estimate, needed: Range) -> str:
    if ours.low in needed and ours.high in needed:
        return HOLDS
    overlaps = ours.low in needed or ours.high in needed or ours.low <= needed.low < needed.high <= ours.high
    return INCONCLUSIVE if overlaps else FAILS
