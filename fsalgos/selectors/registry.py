"""Every selector's name. Commands, messages, estimators and tests all derive from this table."""

from fsalgos.methods import Method, parse_method
from fsalgos.selectors.by_class import chi_round_robin, local_chi
from fsalgos.selectors.filters import FILTERS
from fsalgos.selectors.references import all_terms, random_terms, sklearn_chi2

ALL = "all"

SELECTORS = {
    method.name: method
    for method in [
        Method("local-chi", local_chi, nested=False),
        *FILTERS,
        Method("round-robin", chi_round_robin),
        Method("sklearn-chi2", sklearn_chi2),
        Method("random", random_terms),
        Method(ALL, all_terms),
    ]
}


def parse_selector(spec: str) -> Method:
    return parse_method(spec, SELECTORS, "selector")
