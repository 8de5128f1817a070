from unittest.mock import Mock

import pandas as pd
import pytest

from fsalgos import TextVectorizer, fit_model
from fsalgos.corpus.sample import sample_path
from fsalgos.errors import InputError
from fsalgos.report.spreadsheet import csv_cell
from fsalgos.selectors import steering
from fsalgos.selectors.registry import SELECTORS
from fsalgos.selectors.settings import SelectionSettings
from fsalgos.selectors.term_list import read_term_list
from fsalgos.text.settings import TextSettings

NEWS = pd.read_csv(sample_path())


def chosen(selector, k=12, **options):
    terms = TextVectorizer(selector, k, **options).fit(NEWS["text"], NEWS["label"]).terms_
    return list(zip(terms["term"], terms["kind"], strict=True))


@pytest.mark.parametrize("name", sorted(set(SELECTORS) - {"all"}))
def test_every_selector_opens_with_what_is_included_and_shuns_what_is_excluded(name):
    best = chosen(name)[0]
    steered = chosen(name, include=["今天", "下午"], exclude=[best[0]])
    assert steered[:2] == [("今天", "word"), ("下午", "word")]
    assert best not in steered and 2 < len(set(steered)) == len(steered) <= 12


def test_an_entry_finds_its_kind_or_is_matched_as_a_string():
    steered = chosen("chi:terms=mixed", include=["球", "比赛", "主教练", "， (symbol)"], exclude=["赛"])
    assert steered[:4] == [
        ("球", "character"),
        ("比赛", "character-pair"),
        ("主教练", "listed"),
        (",", "symbol"),
    ]
    assert ("赛", "character") in set(chosen("chi:terms=mixed", 40)) - set(steered)


@pytest.mark.parametrize("name", ["mrmr", "cmim"])
def test_the_rest_is_chosen_knowing_what_is_included(name):
    texts, labels = ["aa bb"] * 6 + ["cc"] * 4 + ["dd"] * 4, [0] * 6 + [1] * 4 + [2] * 4
    assert set(TextVectorizer(name, 2, include=["bb"]).fit(texts, labels).vocabulary_) == {"bb", "cc"}


def test_a_list_is_read_and_segmented_once_for_all_selectors_but_an_edit_is_seen(tmp_path, monkeypatch):
    for name in ("read_term_list", "tokenize"):
        monkeypatch.setattr(steering, name, Mock(wraps=getattr(steering, name)))
    banned, text = tmp_path / "banned.txt", TextSettings()
    banned.write_text("walrus")
    settings = SelectionSettings(exclude=banned)
    steering.check_plan([SELECTORS["chi"], SELECTORS["ig"]], [], [10], settings, text)
    assert steering.read_term_list.call_count == steering.tokenize.call_count == 1
    banned.write_text("otter")
    assert "otter" in steering.steer(SELECTORS["chi"], settings, text)[1].exclude


@pytest.mark.parametrize(
    ("content", "entries"),
    [
        ("long\nterm\nloan", ["long", "term", "loan"]),
        ("\nTerm\nloan", ["loan"]),
        ("sep=;\nrank;term\n1;loan", ["loan"]),
    ],
)
def test_the_word_term_in_a_plain_list_is_no_header(tmp_path, content, entries):
    (tmp_path / "list.txt").write_text(content)
    assert read_term_list(str(tmp_path / "list.txt"))[0] == entries


def test_mistakes_in_steering():
    with pytest.raises(InputError, match="both"):
        chosen("chi", include=["比赛"], exclude=["比赛"])
    with pytest.raises(InputError, match="do not fit"):
        chosen("chi", 1, include=["比赛", "今天"])
    with pytest.warns(UserWarning, match="in no document.*量子纠缠"):
        chosen("chi", include=["量子纠缠"])
    with pytest.warns(UserWarning, match="--stopwords shape words only"):
        chosen("chi:terms=mixed", stopwords=["比赛"])
    with pytest.warns(UserWarning, match="618"):
        chosen("chi", segmenter="jieba", user_dict=["618"])


@pytest.mark.parametrize(
    ("encoding", "delimiter"), [("utf-8-sig", ","), ("gb18030", ","), ("utf-8", ";"), ("utf-16", "\t")]
)
def test_a_model_has_just_the_terms_of_an_edited_list(tmp_path, encoding, delimiter):
    texts, labels = NEWS["text"] + ["=", '"', ";", ""] * 50, NEWS["label"]
    listed = TextVectorizer(k=30, include=["=", '"', ";"]).fit(texts, labels).terms_.drop(index=[5, 6])
    expected = {f"{term} ({kind})" for term, kind in zip(listed["term"], listed["kind"], strict=True)}
    edited = pd.concat([listed.assign(term=listed["term"].map(csv_cell)), pd.DataFrame({"term": ["主教练"]})])
    edited.to_csv(
        tmp_path / "terms.csv", index=False, sep=delimiter, encoding=encoding, lineterminator="\r\n"
    )
    assert set(fit_model(texts, labels, term_list=tmp_path / "terms.csv").terms) == expected | {
        "主教练 (listed)"
    }
