"""The experiment of Ren, Yang, Yin and Ma (2012): information gain per class, on unequal classes."""

from fsalgos.evaluation.folds import Fold, Labelled
from fsalgos.papers.paper import Claim, Paper
from fsalgos.papers.sampling import class_pools, falling_sizes, hold_out
from fsalgos.papers.verdict import above

_TEST_SHARE, _IMBALANCE = 0.3, 10
_NO_GAP, _NO_FILTERS = "tdpig:min_gap=0", "tdpig:min_dispersion=0:min_gap=0"


def unequal_classes(documents: Labelled, *, repeats: int, seed: int) -> list[Fold]:
    """Every class, split 7:3. Training parts are thinned where they are more equal than 10:1."""
    pools = class_pools(documents)
    return hold_out(pools, _TEST_SHARE, repeats, seed, falling_sizes(pools, _TEST_SHARE, _IMBALANCE))


def _leads(name: str, statement: str, metric: str, selector: str, rival: str) -> Claim:
    return Claim(
        name,
        f"{statement} (points, mean over k)",
        lambda seen: seen.lead(metric, selector, rival, seen.budgets).mean(axis=0),
        above(0),
    )


PAPER = Paper(
    title="Information gain per class (Ren, Yang, Yin and Ma 2012)",
    protocol="unequal classes, with kNN and Okapi weights; its corpus and figures are lost.",
    choices="The 7:3 split, an imbalance of about 10:1 or more in training, the budgets and the number of "
    "neighbours are ours.",
    n_classes=None,
    n_train=None,
    sample=unequal_classes,
    selectors=["tdpig", _NO_GAP, _NO_FILTERS, "ig"],
    budgets=[25, 50, 100, 200, 400, 800, 1600],
    classifiers=lambda _: ["knn"],
    weighting="okapi",
    claims=[
        _leads("leads_in_f1", "TDpIG leads IG in macro-F1", "macro_f1", "tdpig", "ig"),
        _leads("leads_in_precision", "TDpIG leads IG in macro precision", "macro_precision", "tdpig", "ig"),
        _leads("leads_in_recall", "TDpIG leads IG in macro recall", "macro_recall", "tdpig", "ig"),
        _leads("per_class_helps", "Unfiltered, it leads IG in macro-F1", "macro_f1", _NO_FILTERS, "ig"),
        _leads("dispersion_helps", "The dispersion filter adds macro-F1", "macro_f1", _NO_GAP, _NO_FILTERS),
        _leads("gap_helps", "The gap filter adds more macro-F1", "macro_f1", "tdpig", _NO_GAP),
    ],
)
