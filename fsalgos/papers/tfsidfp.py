"""The experiment of Chi, Zhao and Li: frequent patterns and the correlation degree, on Reuters topics."""

import numpy as np
from scipy.special import entr

from fsalgos.evaluation.folds import Fold, Labelled
from fsalgos.matrices import class_sums
from fsalgos.papers.mcnemar import mcnemar_outcome
from fsalgos.papers.observations import Observations, UnmeasurableError
from fsalgos.papers.paper import Claim, Measure, Paper, UntestableClaim
from fsalgos.papers.pattern_census import MAX_SENTENCES, THETAS, kept_shares
from fsalgos.papers.sampling import class_pools, hold_out
from fsalgos.papers.verdict import above, below

_CLASSES, _TEST_SHARE, _DOCUMENTS = 8, 0.3, 9980
_BUDGETS = (10, 50, 100, 200, 500, 1000, 2000)
_CLASSIFIERS = {"svm": "SVM", "knn:neighbors=1": "kNN", "nb": "naive Bayes"}
_CLASSICS = ("ig", "chi")
_NO_CORDEG = "tfsidfp:cordeg=false"
_ONLY = {kind: f"tfsidfp:keep={kind}" for kind in ("correlated", "general")}


def eight_topics(documents: Labelled, *, repeats: int, seed: int) -> list[Fold]:
    """The eight largest classes, split 7:3."""
    return hold_out(class_pools(documents)[:_CLASSES], _TEST_SHARE, repeats, seed)


def class_entropy(seen: Observations, selector: str, k: int) -> np.ndarray:
    """The mean over the top k terms of the entropy, in bits, of P(class | term) in the training part."""
    means = []
    for fold, ranking in zip(seen.folds, seen.ranking(selector), strict=True):
        if len(ranking) == 0:
            raise UnmeasurableError(f"{selector} chose no terms")
        rows, labels = seen.counts[fold.train][:, ranking[:k]], seen.comparison.labels[fold.train]
        holding = class_sums(rows, labels, len(seen.comparison.classes), presence=True).toarray()
        means.append(entr(holding / holding.sum(axis=1, keepdims=True)).sum(axis=1).mean() / np.log(2))
    return np.array(means)


def _percent_kept(seen: Observations, theta: float) -> np.ndarray:
    assert seen.census is not None
    documents, thetas, shares = (seen.census[name].to_numpy() for name in ("document", "theta", "share"))
    lacking = f"no training document of at most {MAX_SENTENCES} sentences has a frequent pattern"
    return 100 * seen.mean_over_training(documents[thetas == theta], shares[thetas == theta], lacking)


def _rise(seen: Observations, low_theta: float, high_theta: float) -> np.ndarray:
    return _percent_kept(seen, high_theta) - _percent_kept(seen, low_theta)


def _outcomes(seen: Observations, rival: str, k: int, classifier: str) -> np.ndarray:
    ours, theirs = (
        [trial.predicted == seen.comparison.truth(trial.fold) for trial in seen.trials(name, k, classifier)]
        for name in ("tfsidfp", rival)
    )
    return np.array(list(map(mcnemar_outcome, ours, theirs)))


def _beats_one_kind(kind: str) -> Claim:
    return Claim(
        f"both_beat_{kind}",
        f"Both kinds of term beat the {kind} ones alone (SVM macro-F1 points, largest k)",
        lambda seen: seen.lead("macro_f1", "tfsidfp", _ONLY[kind], _BUDGETS[-1:], "svm")[0],
        above(0),
    )


def _beats_classic(rival: str) -> Claim:
    def lead(seen: Observations) -> np.ndarray:
        leads = [seen.lead("macro_f1", "tfsidfp", rival, seen.budgets, name) for name in _CLASSIFIERS]
        return np.mean(leads, axis=(0, 1))

    statement = f"TFSIDFP leads {rival.upper()} in macro-F1 (points, mean over k and classifiers)"
    return Claim(f"beats_{rival}", statement, lead, above(0))


def _wins_mcnemar(classifier: str) -> Claim:
    def net_wins(seen: Observations) -> np.ndarray:
        outcomes = [_outcomes(seen, rival, k, classifier) for rival in _CLASSICS for k in seen.budgets]
        return np.sum(outcomes, axis=0)

    return Claim(
        f"mcnemar_{classifier.partition(':')[0]}",
        f"With {_CLASSIFIERS[classifier]} it wins McNemar's test against IG and CHI (wins − losses over k)",
        net_wins,
        above(0),
    )


PAPER = Paper(
    title="Inclusion degree and frequent patterns (Chi, Zhao and Li)",
    protocol="8 Reuters topics with 9,980 documents, split 7:3; its figures are lost.",
    choices="The names of its classic rivals are lost. IG and CHI stand in, also in McNemar's test, which "
    f"the paper ran against MPBTM. Patterns are counted in documents of at most {MAX_SENTENCES} sentences.",
    n_classes=_CLASSES,
    n_train=round(_DOCUMENTS * (1 - _TEST_SHARE)),
    sample=eight_topics,
    selectors=["tfsidfp", _NO_CORDEG, *_ONLY.values(), *_CLASSICS],
    budgets=_BUDGETS,
    classifiers=lambda _: list(_CLASSIFIERS),
    census=kept_shares,
    claims=[
        Claim(
            "filter_drops_most",
            "At θ = 0.7 the filter keeps a minority of a document's patterns (%)",
            lambda seen: _percent_kept(seen, 0.7),
            below(50),
        ),
        Claim(
            "kept_rises_with_theta",
            "The share kept rises from θ = 0.1 to 0.9 (points)",
            lambda seen: _rise(seen, 0.1, 0.9),
            above(0),
        ),
        Claim(
            "kept_settles",
            "It settles near 0.7: its rise over θ = 0.6 to 0.8, less that over 0.4 to 0.6 (points)",
            lambda seen: _rise(seen, 0.6, 0.8) - _rise(seen, 0.4, 0.6),
            below(0),
        ),
        Claim(
            "cordeg_lowers_entropy",
            "CorDeg lowers the mean class entropy of the top 200 terms (change in bits)",
            lambda seen: class_entropy(seen, "tfsidfp", 200) - class_entropy(seen, _NO_CORDEG, 200),
            below(0),
        ),
        Claim(
            "entropy_rises_with_k",
            "That entropy rises from the top 200 terms to the top 2,000 (bits)",
            lambda seen: class_entropy(seen, "tfsidfp", 2000) - class_entropy(seen, "tfsidfp", 200),
            above(0),
        ),
        *map(_beats_one_kind, _ONLY),
        *map(_beats_classic, _CLASSICS),
        *map(_wins_mcnemar, _CLASSIFIERS),
        UntestableClaim(
            "beats_newer_methods",
            "TFSIDFP beats MPBTM, MD and Cluster-BOW",
            "they are other papers' methods, which fsalgos does not have",
        ),
    ],
    measures=[
        Measure(
            "Patterns kept (% of a short document's frequent patterns)",
            "θ",
            lambda seen: {"tfsidfp": {theta: _percent_kept(seen, theta) for theta in THETAS}},
        ),
        Measure(
            "Mean class entropy of the top k terms (bits)",
            "k",
            lambda seen: {
                name: {k: class_entropy(seen, name, k) for k in seen.budgets}
                for name in ("tfsidfp", _NO_CORDEG)
            },
            digits=3,
        ),
        Measure(
            "McNemar's test at 0.05 (1 is a win, 0 a tie, -1 a loss)",
            "k",
            lambda seen: {
                f"against {rival}, {name}": {k: _outcomes(seen, rival, k, name) for k in seen.budgets}
                for rival in _CLASSICS
                for name in _CLASSIFIERS
            },
        ),
    ],
)
