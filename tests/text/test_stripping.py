import json
import random
import shutil
import subprocess

import pytest

from fsalgos import fit_model, load_model
from fsalgos.errors import InputError
from fsalgos.text.normalise import normalise
from fsalgos.text.strip_rules import checked_rule, for_javascript
from fsalgos.text.stripping import strip_text


def test_a_rule_typed_with_full_width_marks_matches_normalised_text():
    rules = [checked_rule(r"（记者\w+）"), checked_rule("责任编辑：.*")]
    assert strip_text(normalise("下雨（记者李四）了。\n责任编辑：张三"), rules) == "下雨 了。"


def test_a_rule_is_kept_in_a_spelling_that_older_pythons_read():
    assert checked_rule(r"Reuter\z") == r"Reuter\Z"
    assert checked_rule(r"C:\\zip") == r"C:\\zip"


@pytest.mark.parametrize(
    ("rule", "why"), [("(a", "missing \\)"), ("a*", "no text at all"), (r"(a)\1", "back references")]
)
def test_a_bad_rule_is_refused_with_its_fault(rule, why):
    with pytest.raises(InputError, match=why):
        checked_rule(rule)


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_javascript_removes_just_what_python_does():
    rules = [
        r"\w+:",
        r"^\d.",
        r"\b[a球]\B",
        r"(?i)a[^\W\d]?$",
        r"(?s)-.{1,3}?\s",
        r"\A\S|[\D:]\Z",
        r"(?<!a)[^-]😀",
    ]
    pick = random.Random(0)
    texts = ["".join(pick.choices("aAé球٣1_:- \n\u2028😀", k=12)) for _ in range(300)]
    script = """const [rules, texts] = JSON.parse(require("fs").readFileSync(0, "utf8"));
        console.log(JSON.stringify(rules.map(([source, flags]) => texts.map((text) =>
          text.replace(new RegExp(source, flags), " ").replace(/^[ \\t\\n]+|[ \\t\\n]+$/g, "")))));"""
    given = json.dumps([list(map(for_javascript, rules)), texts]).encode()
    answer = subprocess.run(["node", "-e", script], input=given, capture_output=True, check=True).stdout
    assert json.loads(answer) == [[strip_text(text, [rule]) for text in texts] for rule in rules]


@pytest.mark.parametrize("terms", ["words", "mixed"])
def test_a_saved_model_neither_learns_nor_sees_stripped_text(tmp_path, terms):
    texts = [
        f"{story} {n}\nBy {name}" for n in range(9) for story, name in [("goal", "Ann"), ("bank", "Bob")]
    ]
    fit_model(texts, ["sport", "money"] * 9, k=50, terms=terms, strip="^By .*").save(tmp_path / "model")
    model = load_model(tmp_path / "model")
    assert not [term for term in model.terms if "ann" in term or "bob" in term]
    assert (model.predict_proba(["goal\nBy bank bank"]) == model.predict_proba(["goal"])).all()
