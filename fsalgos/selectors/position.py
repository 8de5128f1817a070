"""Selection by position and class (Liu, Wang, Zhang and Yao 2008)."""

import numpy as np

from fsalgos.selectors.ranking import select_round_robin
from fsalgos.selectors.table import Cells, ratio
from fsalgos.selectors.training import Selection, Training


def position(training: Training, k: int) -> Selection:
    """Terms that a class favours in titles and openings (Liu, Wang, Zhang and Yao 2008).

    F(t,c) sums the term's position weights (see `position_weights`) over the class's documents, and
    p = F(t,c) / Σₜ F(t,c), over the candidates. Classes take turns by p·log(p / mean of p over classes).
    """
    assert training.evidence is not None
    sums = training.class_sums(training.evidence.matrix)
    totals = sums.sum(axis=0)

    def score(t: Cells) -> np.ndarray:
        share = ratio(sums[t.terms].toarray(), totals)
        lift = ratio(share, share.mean(axis=1, keepdims=True))
        # A term that every class favours alike must score 0, not rounding error.
        return share * np.log(lift, out=np.zeros_like(lift), where=(share > 0) & (abs(lift - 1) > 1e-12))

    selection = select_round_robin(training.table, score, k)
    facts = {"positioned_terms": float(np.count_nonzero(np.diff(sums.indptr)))}
    return Selection(selection.terms, selection.scores, facts)
