import pytest

from fsalgos.evaluation.recommendation import recommend


def row(selector, k, macro_f1, classifier="svm", n_terms=None):
    facts = {"selector": selector, "k": k, "classifier": classifier, "n_terms": n_terms or k or 12345}
    return facts | {"macro_f1": macro_f1, "macro_f1_std": 0.01}


SELECTIONS = [row("chi", 50, 0.8), row("chi", 200, 0.91), row("ig", 200, 0.912), row("chi", 800, 0.922)]


@pytest.mark.parametrize(
    ("tolerance", "expected"),
    [(0, ("chi", 800)), (0.99, ("chi", 800)), (1, ("ig", 200)), (2, ("ig", 200)), (20, ("chi", 50))],
)
def test_smallest_budget_within_the_tolerance(tolerance, expected):
    choice = recommend([*SELECTIONS, row("all", None, 0.99)], tolerance)
    assert (choice["selector"], choice["k"]) == expected


@pytest.mark.parametrize(
    ("baselines", "ending"),
    [
        ([], "(92.2)."),
        ([row("all", None, 0.93)], ", giving up 1.8 points against all 12,345 terms."),
        ([row("all", None, 0.9)], ", gaining 1.2 points against all 12,345 terms."),
        ([row("all", None, 0.9121)], ", giving up nothing against all 12,345 terms."),
        (
            [row("all", None, 0.8), row("all", None, 0.93, "nb")],
            "1.8 points against all 12,345 terms with nb.",
        ),
    ],
)
def test_the_sentence_states_the_cost(baselines, ending):
    choice = recommend(SELECTIONS + baselines)
    assert choice["sentence"].startswith("Use ig with 200 terms and svm: macro-F1 91.2, the smallest budget")
    assert choice["sentence"].endswith(ending)
    assert "optimistic" in choice["caveat"]


def test_an_unfilled_budget_is_said():
    assert "k = 200 (150 terms in use)" in recommend([row("local-chi", 200, 0.9, n_terms=150)])["sentence"]


def test_without_selections():
    assert recommend([]) is None
    assert recommend([row("all", None, 0.8), row("all", None, 0.9, "nb")])["classifier"] == "nb"


@pytest.mark.parametrize("tolerance", [-1, float("nan")])
def test_a_senseless_tolerance_is_refused(tolerance):
    with pytest.raises(ValueError, match="tolerance"):
        recommend(SELECTIONS, tolerance)
