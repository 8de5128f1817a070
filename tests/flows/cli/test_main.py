import json

import pandas as pd
import pytest

from flows.options.config_files import resolve_options
from flows.options.declarations import InspectOptions
from fsalgos.selectors.registry import SELECTORS


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("compare missing.csv", "missing.csv"),
        ("compare news.csv --selectors chi,chi2", "Unknown selector 'chi2'. Choose from: sieve, iqr"),
        ("compare news.csv --selectors tfsidfp:thta=1", "Its options: "),
        ("compare news.csv --classifiers knn:neighbors=0", "at least 1"),
        ("compare news.csv --k 10,ten", "--k must be a whole number"),
        ("compare news.csv --selector chi", "unrecognized arguments"),
        ("compare news.csv --label-column 主题", "主题"),
        ("compare news.csv --weighting bm25", "okapi"),
        ("compare news.csv --user-dict nowhere.txt", "nowhere.txt"),
        ("compare news.csv --test news.csv --folds 3", "--folds"),
        ("compare --config typo.yaml", "Unknown option 'fold'"),
        ("compare one.csv", "only one class, '体育'"),
        ("compare news.csv --out mine", "summary.csv"),
        ("select news.csv --out news.csv", "--out"),
        ("train news.csv", "--out"),
        ("train --from mine --out model", "not the result folder"),
        ("predict mine news.csv", "not a model folder"),
        ("reproduce chi news.csv", "tdpig"),
        ("compare news.csv --seed 1 --seed 2", "--seed takes one value"),
        ("compare news.csv --repeats 100000000", "at most 100"),
        (f"compare news.csv --k {'9' * 23}", "at most 1,000,000,000"),
        ("compare news.csv --terms bigrams", "character-pairs"),
        ("train news.csv --classifier position --terms mixed --out model", "reads words only"),
        ("compare --config twice.yaml", "sets min_df more than once"),
        ("compare news.csv --selectors tfsidfp:theta=0.5:theta=0.6", "more than once"),
        ("compair", "invalid choice"),
    ],
)
def test_mistakes_get_one_line_before_any_server_starts(fresh_machine, news, arguments, message):
    folder = fresh_machine.folder
    news[news["label"] == "体育"].to_csv(folder / "one.csv", index=False)
    (folder / "typo.yaml").write_text("fold: 3")
    (folder / "twice.yaml").write_text("min_df: 3\nmin-df: 4")
    (folder / "mine").mkdir()
    (folder / "mine" / "summary.csv").write_text("my own")
    done = fresh_machine.run(*arguments.split(), status=2)
    assert message in done.stderr and done.stderr.count("\n") == 1 and done.stdout == ""
    assert not fresh_machine.home.exists()


@pytest.mark.parametrize(
    "arguments", ["--help", "compare --help", "methods", "inspect news.csv", "cache list"]
)
def test_light_commands_load_no_heavy_library(fresh_machine, news, arguments):
    done = fresh_machine.run(*arguments.split(), env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "argparse" in imported and not imported & {"prefect", "mlflow", "sklearn", "numba"}
    assert arguments != "methods" or all(f"\n  {name} " in done.stdout for name in SELECTORS)


def test_inspect(fresh_machine):
    rows = [
        ("a", "足球比赛"),
        ("a", "足球比赛"),
        ("b", "股票的比赛"),
        ("b", ""),
        ("", "无人认领"),
        ("b", "123"),
    ]
    pd.DataFrame(rows, columns=["label", "text"]).to_csv(fresh_machine.folder / "few.csv", index=False)
    facts = json.loads(fresh_machine.run("inspect", "few.csv", "--json").stdout)
    assert (facts["documents"], facts["classes"]) == (4, {"a": 2, "b": 2})
    assert (facts["duplicates"], facts["empty"], facts["without_terms"]) == (1, 1, 1)
    assert facts["top_terms"] == {"足球比赛": 2, "比赛": 1, "股票": 1}


def test_encodings_give_the_same_terms(fresh_machine):
    text = "label,text\n政治,朱镕基在会议上讲话，强调要继续推进改革。\n"
    text += "经济,朱镕基指出，今年的经济形势总体是好的。\n"
    terms = []
    for encoding in ("utf-8", "gb18030", "utf-16"):
        (fresh_machine.folder / "two.csv").write_text(text, encoding=encoding)
        terms.append(json.loads(fresh_machine.run("inspect", "two.csv", "--json").stdout)["top_terms"])
    assert terms[0]["朱镕基"] == 2 and terms[0] == terms[1] == terms[2]


def test_a_config_files_path_may_start_from_the_users_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "options.yaml").write_text("corpus: news.csv")
    assert resolve_options(InspectOptions, {}, "~/options.yaml").sources() == [tmp_path / "news.csv"]


def test_stop_lists_add_up(fresh_machine):
    (fresh_machine.folder / "few.csv").write_text("label,text\na,the oil price\nb,the corn price")
    (fresh_machine.folder / "ban.txt").write_text("price")
    done = fresh_machine.run(
        "inspect", "few.csv", "--json", "--stopwords", "default", "--stopwords", "ban.txt"
    )
    assert json.loads(done.stdout)["top_terms"] == {"corn": 1, "oil": 1}
