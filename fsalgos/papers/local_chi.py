"""The experiment of Liang, Li and Xu (2015): Local against Global CHI, on unequal classes."""

import numpy as np

from fsalgos.evaluation.folds import Fold, Labelled
from fsalgos.papers.observations import Observations
from fsalgos.papers.paper import Claim, Paper
from fsalgos.papers.sampling import class_pools, falling_sizes, hold_out
from fsalgos.papers.verdict import about, above, below

_CLASSES, _LARGEST, _SMALLEST, _TRAIN, _TEST = 9, 7819, 829, 36041, 6000
_NEIGHBOURS = 100


def nine_unequal_classes(documents: Labelled, *, repeats: int, seed: int) -> list[Fold]:
    """The nine largest classes, with their training parts thinned to the published imbalance."""
    pools, test_share = class_pools(documents)[:_CLASSES], _TEST / (_TRAIN + _TEST)
    limits = falling_sizes(pools, test_share, _LARGEST / _SMALLEST, _LARGEST)
    return hold_out(pools, test_share, repeats, seed, limits)


def _classifiers(n_train: int) -> list[str]:
    """In a small sample, 100 neighbours would always elect the largest class."""
    return [f"knn:neighbors={_NEIGHBOURS}" if n_train >= 10 * _NEIGHBOURS else "knn"]


def _lead(seen: Observations, *budgets: int, metric: str = "macro_f1") -> np.ndarray:
    return seen.lead(metric, "local-chi", "chi", budgets)


def _leads_throughout(metric: str, wording: str) -> Claim:
    return Claim(
        f"leads_in_{metric}",
        f"Local leads Global in {wording} at every k (points, smallest lead)",
        lambda seen: _lead(seen, *seen.budgets, metric=metric).min(axis=0),
        above(0),
    )


def _precision_change(seen: Observations, selector: str) -> np.ndarray:
    return seen.percent("macro_precision", selector, 800) - seen.percent("macro_precision", selector, 400)


PAPER = Paper(
    title="Class-based CHI (Liang, Li and Xu 2015)",
    protocol="9 Sogou classes, with 36,041 training documents (829 to 7,819 a class) and 6,000 to test.",
    choices="Training sizes fall geometrically to the published ratio, a seventh of each class is tested, "
    "and averages are macro. Below 1,000 training documents, kNN takes √N neighbours instead of 100.",
    n_classes=_CLASSES,
    n_train=_TRAIN,
    sample=nine_unequal_classes,
    selectors=["local-chi", "chi"],
    budgets=[50, 100, 200, 400, 600, 800],
    classifiers=_classifiers,
    weighting="raw-tfidf",
    claims=[
        _leads_throughout("macro_f1", "F1"),
        _leads_throughout("macro_precision", "precision"),
        _leads_throughout("macro_recall", "recall"),
        Claim(
            "most_at_small_k",
            "The F1 lead is larger at k = 50 than at 800 (points)",
            lambda seen: _lead(seen, 50)[0] - _lead(seen, 800)[0],
            above(0),
        ),
        Claim(
            "lead_above_200",
            "Above k = 200 the F1 lead is about 10 points (mean over k)",
            lambda seen: _lead(seen, 400, 600, 800).mean(axis=0),
            about(10),
            "about 10",
        ),
        Claim(
            "local_precision_rises",
            "Local's precision rises from k = 400 to 800 (points)",
            lambda seen: _precision_change(seen, "local-chi"),
            above(0),
        ),
        Claim(
            "global_precision_falls",
            "Global's precision falls from k = 400 to 800 (points)",
            lambda seen: _precision_change(seen, "chi"),
            below(0),
        ),
    ],
)
