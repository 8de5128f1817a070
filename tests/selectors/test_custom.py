import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import Annotated

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_selection import RFE, SelectFromModel, SelectKBest, VarianceThreshold, chi2
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from fsalgos import TextVectorizer, count_filter, fit_model, make_selector, term_selector
from fsalgos.corpus.sample import sample_path
from fsalgos.errors import InputError
from fsalgos.methods import expand_sweep
from fsalgos.selectors import table, user_registry
from fsalgos.selectors.custom.calling import SelectorError
from fsalgos.selectors.custom.plugins import plugins_loaded
from fsalgos.selectors.registry import parse_selector
from fsalgos.selectors.training import Candidates, Training

y = np.arange(60) % 3
X = np.random.default_rng(0).poisson(np.random.default_rng(1).gamma(1, 1, (3, 15))[y])
PLUGIN = """from fsalgos import count_filter
from my_helper import sign

@count_filter("mine")
def mine(t):
    return sign() * t.df[:, 0]
"""


@pytest.fixture(autouse=True)
def forgetting(monkeypatch):
    monkeypatch.setattr(user_registry, "_defined", {})


@pytest.fixture(scope="module")
def news():
    return pd.read_csv(sample_path()).iloc[::3]


def ranking(spec, k=5):
    return make_selector(spec, k).fit(X, y).ranking_.tolist()


def test_a_filter_has_options_and_sees_all_terms_at_once(monkeypatch):
    @count_filter("share")
    def share(t, plain=1, *, power: "float" = 1.0, flip=False, fixed=(1, 2)):
        return plain * ((t.A / t.A.sum(axis=0)) ** power).max(axis=1)

    monkeypatch.setattr(table, "_CELLS_PER_BLOCK", 6)
    A = np.array([(X[y == c] > 0).sum(axis=0) for c in range(3)]).T
    fitted = make_selector("share:power=2:plain=0.5").fit(X, y)
    assert fitted.scores_ == pytest.approx(0.5 * (A / A.sum(axis=0)).max(axis=1) ** 2)
    assert parse_selector("share").options == {"plain": 1, "power": 1.0, "flip": False, "terms": "words"}
    assert pickle.loads(pickle.dumps(fitted)).fit(X, y).scores_ == pytest.approx(fitted.scores_)
    with pytest.raises(InputError, match="share:power must be a number"):
        parse_selector("share:power=high")


def test_a_name_means_its_latest_definition():
    count_filter("mine")(lambda t: t.df)
    assert ranking("mine") == ranking("df")
    count_filter("mine")(lambda t: -t.df)
    assert ranking("mine") == np.argsort((X > 0).sum(axis=0), kind="stable")[:5].tolist()


def test_a_method_gets_its_own_copy_and_is_cut_to_the_budget():
    @term_selector("rude")
    def rude(training, k):
        training.labels[:] = 0
        training.table.counts.data[:] = 0
        return range(training.n_terms - 1, -1, -1)

    training = Training(Candidates.find(sparse.csr_array(X), y))
    assert parse_selector("rude")(training, 3).terms.tolist() == [14, 13, 12]
    assert parse_selector("chi")(training, 5).terms.tolist() == ranking("chi")
    assert training.labels.tolist() == y.tolist()


def by_class(t):
    return t.tpr


def divides(t):
    lift = (t.A - t.A) / (t.B - t.B)
    return lift.max(axis=1)


def misspells(t):
    return t.tprs.max(axis=1)


@pytest.mark.parametrize(
    ("score", "message"),
    [
        (by_class, r"test_custom.py, line \d+ \(`return t.tpr`\) returned .* \(15, 3\).* .max\(axis=1\)"),
        (divides, r"NaN or infinity for 15 of 15 terms, such as 'x0'. The first came from .*`lift = "),
        (misspells, r"AttributeError at test_custom.py, line \d+ \(`return t.tprs.max"),
        (lambda t: None, "returned None"),
        (lambda t: sys.exit(3), "raised SystemExit"),
    ],
)
def test_a_mistake_is_shown_at_the_users_line(score, message):
    count_filter("mine")(score)
    with pytest.raises(SelectorError, match=message):
        ranking("mine")


@pytest.mark.parametrize("answer", [[1, 1], [-1], [15], [0.5], np.ones(15, bool), [[1], [2, 3]]])
def test_what_is_not_a_list_of_positions_is_refused(answer):
    term_selector("mine")(lambda training, k: answer)
    with pytest.raises(SelectorError, match="positions"):
        ranking("mine")


@pytest.mark.parametrize(
    ("name", "score", "message"),
    [
        ("chi", by_class, "built-in"),
        ("a:b", by_class, "letters, digits"),
        (by_class, by_class, "letters, digits"),
        ("mine", lambda t, power: t, "options with defaults"),
        ("mine", lambda t, k=2: t, "Rename"),
    ],
)
def test_a_bad_definition_is_refused(name, score, message):
    with pytest.raises(InputError, match=message):
        count_filter(name)(score)


@pytest.mark.parametrize(
    ("given", "alone"),
    [
        (SelectKBest(chi2), SelectKBest(chi2, k=9)),
        (RFE(RidgeClassifier(tol=1e-9)), RFE(RidgeClassifier(), n_features_to_select=9)),
        (
            SelectFromModel(RidgeClassifier(tol=1e-9)),
            SelectFromModel(RidgeClassifier(), threshold=0, max_features=9),
        ),
        (VarianceThreshold(), SelectKBest(lambda X, y: X.var(axis=0), k=9)),
    ],
)
def test_a_scikit_learn_selector_meets_the_budget(given, alone):
    term_selector("theirs")(given)
    assert sorted(ranking("theirs", 9)) == alone.fit(X, y).get_support(indices=True).tolist()


def test_a_vectorizer_takes_the_users_selectors_also_to_other_processes(news):
    @count_filter("mine")
    def mine(t):
        return abs(t.tpr - t.fpr).max(axis=1)

    def scores(selector, **options):
        pipeline = make_pipeline(TextVectorizer(selector, 30, terms="characters"), MultinomialNB())
        return cross_val_score(pipeline, news["text"], news["label"], cv=2, error_score="raise", **options)

    assert scores("mine", n_jobs=2).tolist() == scores(mine).tolist() == scores("acc2").tolist()
    assert scores(SelectKBest(chi2)).tolist() == scores("sklearn-chi2").tolist()


def test_a_model_needs_the_selector_no_longer(news, tmp_path):
    count_filter("mine")(lambda t: abs(t.tpr - t.fpr).max(axis=1))
    model = fit_model(news["text"], news["label"], selector="mine:terms=mixed", k=40, classifier="nb")
    model.save(tmp_path / "model")
    script = (
        "import fsalgos, sys; print(fsalgos.load_model('model').predict(['球队赢了比赛'])[0] == sys.argv[1])"
    )
    command = [sys.executable, "-c", script, model.predict(["球队赢了比赛"])[0]]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).strip() == "True"


def test_a_plugin_and_its_helper_are_read_anew_and_travel_by_value(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    for sign in ("+1", "-1"):
        (tmp_path / "my_helper.py").write_text(f"def sign():\n    return {sign}\n")
        with plugins_loaded([tmp_path / "mine.py"]):
            sent = pickle.dumps(make_selector("mine"))
        with pytest.raises(InputError, match=r"Unknown selector 'mine'.*--plugin"):
            parse_selector("mine")
        assert pickle.loads(sent).fit(X, y).scores_.tolist() == (int(sign) * (X > 0).sum(axis=0)).tolist()


ANNOTATED = """from dataclasses import dataclass
from typing import TYPE_CHECKING
from fsalgos import count_filter

if TYPE_CHECKING:
    from fsalgos.selectors.table import Cells

type Sign = int

@dataclass
class Counted:
    t: {cells}
    sign: Sign

    def signed(self) -> {cells}:
        return self.sign * self.t.df[:, 0]

@count_filter("mine")
def mine(t: {cells}, *, flip: bool | None = None):
    return Counted(t, -1 if flip else 1).signed()
"""


@pytest.mark.parametrize(
    "cells",
    [
        "object",
        pytest.param("Cells", marks=pytest.mark.skipif(sys.version_info < (3, 14), reason="not deferred")),
    ],
)
def test_annotations_stop_a_plugin_neither_loading_nor_travelling(tmp_path, cells):
    (tmp_path / "mine.py").write_text(ANNOTATED.format(cells=cells))
    with plugins_loaded([tmp_path / "mine.py"]):
        sent = pickle.dumps(make_selector("mine"))
    arrived = pickle.loads(sent).set_params(flip="false")
    assert arrived.fit(X, y).scores_.tolist() == (X > 0).sum(axis=0).tolist()


def test_an_option_may_be_annotated_in_any_way():
    @count_filter("mine")
    def mine(t, a: Annotated[int, "a remark"] = 1, b: None | float = None, c: Callable[[int], int] = None):  # noqa: RUF013, RUF036
        return t.df

    assert parse_selector("mine:a=2:b=0.5").options == {"a": 2, "b": 0.5, "c": None, "terms": "words"}
    with pytest.raises(InputError, match="mine:a must be a whole number"):
        parse_selector("mine:a=0.5")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1", "defines no selector"),
        ("\nx = (", r"SyntaxError.*mine.py, line 2"),
        ("\nimport not_there", r"ModuleNotFoundError at mine.py, line 2"),
    ],
)
def test_a_broken_plugin_says_where(tmp_path, source, message):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(InputError, match=message), plugins_loaded([tmp_path / "mine.py"]):
        pass


def test_a_sweep_is_every_combination():
    assert expand_sweep("m:a=1/2/1:b=x:c=3/4") == [f"m:a={a}:b=x:c={c}" for a in (1, 2) for c in (3, 4)]
    assert expand_sweep("chi") == ["chi"]
