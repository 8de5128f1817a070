import math
import unicodedata
from collections import Counter
from itertools import groupby, pairwise

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from fsalgos.classifiers.linear import Linear
from fsalgos.errors import InputError
from fsalgos.features.counting import CountSettings, count_kinds
from fsalgos.features.kinds import PLAIN_KINDS, check_kinds, split_name, term_name
from fsalgos.features.plain_terms import BY_CHARACTER, plain_terms
from fsalgos.features.term_counter import TermCounter
from fsalgos.features.weighting import Weighting
from fsalgos.model.few_texts import FewTexts
from fsalgos.text.normalise import fold, normalise
from fsalgos.text.settings import TextSettings
from fsalgos.text.tokenizer import tokenize

LISTED = ("不好吃", "aa", "b 1")
PIECES = [*"不好吃球𠀀カ한ก aabé1٣'’!。👍€\n\u200b\u0301İΣ", "free", "governments", "7" * 25, "b 1"]
TEXTS = st.lists(
    st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=30).map("".join), max_size=6
)


def literal_counts(text):
    """The definition in the manual, a character at a time."""

    def sort_of(at):
        category = unicodedata.category(text[at])
        if category[0] == "Z" or category in ("Cc", "Cf"):
            return "gap"
        if BY_CHARACTER.match(text[at]) and category[0] not in "PS" and category != "Nd":
            return "character"
        if text[at] == "'" and 0 < at < len(text) - 1 and "'" not in (text[at - 1], text[at + 1]):
            return "letter" if sort_of(at - 1) == sort_of(at + 1) == "letter" else "symbol"
        return "letter" if category[0] in "LM" else "digit" if category[0] == "N" else "symbol"

    sorts = [sort_of(at) for at in range(len(text))]
    terms = [(text[at], sort) for at, sort in enumerate(sorts) if sort in ("character", "symbol")]
    terms += [
        (text[at : at + 2], "character-pair")
        for at, two in enumerate(pairwise(sorts))
        if set(two) == {"character"}
    ]
    terms += [("#" * min(20, len(list(run))), "number") for sort, run in groupby(sorts) if sort == "digit"]
    runs = [list(run) for _, run in groupby(range(len(text)), lambda at: sorts[at] in ("letter", "digit"))]
    words = [(run[0], run[-1] + 1) for run in runs if any(sorts[at] == "letter" for at in run)]
    terms += [(text[start:end], "plain-word") for start, end in words]
    terms += [
        (text[start : start + n], "beginning")
        for start, end in words
        for n in (3, 4, 5, 6)
        if n <= end - start
    ]
    terms += [(text[a:d], "plain-pair") for (a, b), (c, d) in pairwise(words) if text[b:c] == " "]
    terms += [(word, "listed") for word in LISTED for at in range(len(text)) if text.startswith(word, at)]
    return Counter(terms)


def table(*fields):
    return pa.table({str(number): texts for number, texts in enumerate(fields)})


def rows(names, matrix):
    return [
        {split_name(name): n for name, n in zip(names, row, strict=True) if n} for row in matrix.toarray()
    ]


@settings(max_examples=200)
@given(TEXTS, st.sets(st.sampled_from(PLAIN_KINDS), min_size=1))
def test_every_counter_gives_the_literal_counts(texts, kinds):
    texts = [normalise(text) for text in [*texts, "不好吃 aaa"]]
    everything = [literal_counts(fold(text)) for text in texts]
    assert [Counter(plain_terms(fold(text), LISTED)) for text in texts] == everything

    expected = [{term: n for term, n in row.items() if term[1] in {*kinds, "listed"}} for row in everything]
    names, matrix = count_kinds(
        table(texts), None, CountSettings("+".join(f"{kind}s" for kind in kinds), LISTED)
    )
    assert rows(names.to_pylist(), matrix) == expected

    some = sorted(names.to_pylist())[::2]
    known = TermCounter(some, TextSettings()).count(table(texts))
    assert rows(some, known) == [{t: n for t, n in row.items() if term_name(*t) in some} for row in expected]


@settings(max_examples=200)
@given(
    st.lists(
        st.lists(st.sampled_from([*PIECES, *"\0\r\t\u3000ＡＡ，…", "&amp;"]), max_size=9).map("".join),
        min_size=1,
        max_size=3,
    )
)
def test_a_few_raw_texts_are_counted_as_their_normalised_forms_are(texts):
    expected = [literal_counts(fold(normalise(text))) for text in texts]
    names = sorted({term_name(*term) for row in expected for term in row} | {"球 (character)"})
    n, text = len(names), TextSettings()
    identity = Linear(sparse.eye_array(n, format="csr"), np.zeros(n), np.zeros(n))
    few = FewTexts(TermCounter(names, text).compiled, text, Weighting("tf", np.ones(n), 1.0), identity)
    unit_rows, n_terms = few.score(texts)
    lengths = np.array([[math.hypot(*row.values())] for row in expected])
    assert rows(names, sparse.csr_array((unit_rows * lengths).round(3))) == expected
    assert n_terms.tolist() == list(map(len, expected))


def test_a_text_with_more_terms_than_any_buffer():
    text = "".join(chr(0x4E00 + n * n % 20000) for n in range(50_000))
    names, matrix = count_kinds(table(["a", text]), None, CountSettings("mixed"))
    assert rows(names.to_pylist(), matrix)[1] == literal_counts(text)


def counted(terms, title, text):
    fields = [[title], [""], [""], [""], ["加粗"], [text]]
    names, matrix = count_kinds(table(*fields), tokenize(fields, TextSettings()), CountSettings(terms))
    again = TermCounter(names.to_pylist(), TextSettings()).count(table(*fields))
    assert (matrix != again).nnz == 0
    return set(names.filter(matrix.toarray()[0] > 0).to_pylist())


def test_a_pair_spans_no_sentence_field_or_dropped_word():
    title, text = "oil price", "rose sharply. Wheat of Kansas fell 3 points"
    pairs = {"oil price", "rose sharply", "kansas fell"}
    assert counted("word-pairs", title, text) == {f"{pair} (word-pair)" for pair in pairs}
    pairs |= {"wheat of", "of kansas"}
    assert counted("plain-pairs", title, text) == {f"{pair} (plain-pair)" for pair in pairs}
    assert counted("character-pairs", "足球", "篮球。股票") == {
        f"{p} (character-pair)" for p in ("足球", "篮球", "股票")
    }


def test_two_kinds_with_one_spelling_stay_apart():
    assert counted("words+characters", "", "球") == {"球", "球 (character)"}


def test_kinds_have_one_spelling():
    assert check_kinds("terms", "Characters + words") == "words+characters"
    assert check_kinds("terms", "symbols+mixed") == "mixed"
    with pytest.raises(InputError, match="character-pairs"):
        check_kinds("terms", "bigrams")
