"""The experiment of Zhang and Miao (2009): a rough-set reduct against CHI, on small samples."""

import numpy as np

from fsalgos.evaluation.folds import Fold, Labelled
from fsalgos.papers.observations import Observations
from fsalgos.papers.paper import Claim, Paper
from fsalgos.papers.sampling import class_pools, draw_classes, generators, join_fold
from fsalgos.papers.verdict import Range, above, below

_COMBINATIONS, _CLASSES, _TRAIN, _TEST = 4, 4, 30, 50
_BUDGETS = range(40, 201, 20)
_IQR, _REDUCT = "iqr:reduct_share=1", "iqr:reduct_share=1:fill=false"


def class_combinations(documents: Labelled, *, repeats: int, seed: int) -> list[Fold]:
    """Four draws of four classes per seed. Smaller classes shrink alike, and keep the ratio 3:5."""
    pools, folds = class_pools(documents), []
    for repeat, random in generators(seed, repeats):
        for _ in range(_COMBINATIONS):
            drawn = draw_classes(pools, _CLASSES, _TRAIN + _TEST, random)
            size = min(_TRAIN + _TEST, *map(len, drawn))
            cut = round(size * _TRAIN / (_TRAIN + _TEST))
            folds.append(
                join_fold([pool[:cut] for pool in drawn], [pool[cut:size] for pool in drawn], repeat)
            )
    return folds


def _reduct_size(seen: Observations) -> np.ndarray:
    return np.array([trial.n_terms for trial in seen.trials(_REDUCT, _BUDGETS[-1])])


def _reduct_f1(seen: Observations) -> np.ndarray:
    return seen.percent("micro_f1", _REDUCT, _BUDGETS[-1])


def _best_f1(seen: Observations) -> np.ndarray:
    """One budget for all folds: each fold's own best would pick up its noise."""
    return max((seen.percent("micro_f1", _IQR, k) for k in seen.budgets), key=lambda f1: f1.mean())


PAPER = Paper(
    title="Improved quick reduction (Zhang and Miao 2009)",
    protocol="4 combinations of 4 classes, with 30 training and 50 test documents a class.",
    choices="The paper's classifier is lost; naive Bayes stands in.",
    n_classes=_CLASSES,
    n_train=_CLASSES * _TRAIN,
    sample=class_combinations,
    selectors=[_IQR, _REDUCT, "chi"],
    budgets=_BUDGETS,
    classifiers=lambda _: ["nb"],
    min_df=1,
    metric="micro_f1",
    claims=[
        Claim("reduct_is_small", "The reduct has fewer than 20 terms", _reduct_size, below(20), "11 or 12"),
        Claim(
            "reduct_as_published",
            "The reduct has no more terms than the published ones",
            _reduct_size,
            Range(high=12),
            "11 or 12",
        ),
        Claim(
            "reduct_f1",
            "The reduct alone reaches the published micro-F1",
            _reduct_f1,
            Range(low=66.5),
            "66.5 to 74.5",
        ),
        Claim(
            "fill_helps",
            "Filling the reduct up to 40 terms raises micro-F1 (points)",
            lambda seen: seen.percent("micro_f1", _IQR, 40) - _reduct_f1(seen),
            above(0),
            "from about 70 to over 80",
        ),
        Claim(
            "f1_at_40",
            "Micro-F1 exceeds 80 with 40 terms",
            lambda seen: seen.percent("micro_f1", _IQR, 40),
            above(80),
            "over 80",
        ),
        Claim("best_f1", "Micro-F1 exceeds 90 at the best k", _best_f1, above(90), "over 90"),
        Claim(
            "beats_chi",
            "IQR leads CHI in micro-F1 (points, mean over k)",
            lambda seen: seen.lead("micro_f1", _IQR, "chi", seen.budgets).mean(axis=0),
            above(0),
            "slightly",
        ),
    ],
)
