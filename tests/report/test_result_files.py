import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

from fsalgos.report import predictions
from fsalgos.report.curves import draw_curves
from fsalgos.report.result_files import write_report


def test_every_shape_gives_readable_files(written, shape):
    comparison, folder, report = written(shape)
    expected_rows = {
        "results": len(comparison.trials),
        "summary": len(report["summary"]),
        "terms": comparison.terms.num_rows,
        "predictions": sum(len(trial.predicted) for trial in comparison.trials),
    }
    for name, n_rows in expected_rows.items():
        assert len(pd.read_parquet(folder / f"{name}.parquet")) == n_rows
        assert (
            json.loads(pq.read_metadata(folder / f"{name}.parquet").metadata[b"fsalgos"])["format_version"]
            == 1
        )
    assert len(pd.read_csv(folder / "summary.csv")) == len(report["summary"])
    assert (report["recommendation"] is None) == (not comparison.trials)
    ElementTree.parse(folder / "curves.svg")


def test_scores_can_be_recomputed_from_the_predictions(written):
    comparison, folder, report = written("ordinary")
    rows = pd.read_parquet(folder / "predictions.parquet")
    label_of = dict(
        zip(comparison.ids.to_pylist(), np.array(comparison.classes)[comparison.labels], strict=True)
    )
    assert rows["id"].map(label_of).tolist() == rows["label"].tolist()
    assert rows["k"].isna().equals(rows["selector"] == "all")

    query = "selector == 'ig' and k == 10 and classifier == 'svm'"
    rows = rows.query(query)
    by_fold = [
        f1_score(part["label"], part["predicted"], average="macro") for _, part in rows.groupby("fold")
    ]
    assert pd.read_parquet(folder / "results.parquet").query(query)["macro_f1"].tolist() == pytest.approx(
        by_fold
    )
    per_class = pd.read_parquet(folder / "per_class.parquet").query(query)
    expected = precision_recall_fscore_support(rows["label"], rows["predicted"], average=None)
    np.testing.assert_allclose(per_class[["precision", "recall", "f1", "support"]].T, expected)

    pooled = report["classes"]["results"][pd.DataFrame(report["summary"]).query(query).index[0]]
    matrix = np.diag(pooled["hits"])
    for truth, predicted, count in np.reshape(pooled["mistakes"], (-1, 3)):
        matrix[truth, predicted] = count
    np.testing.assert_array_equal(matrix, confusion_matrix(rows["label"], rows["predicted"]))


def test_term_lists_and_overlap_follow_the_terms_table(written):
    comparison, _, report = written("ordinary")
    terms = comparison.terms.to_pandas().query("k == 10").groupby(["selector", "fold"])["term"].agg(list)
    listed = next(
        entry for entry in report["terms"]["lists"] if (entry["selector"], entry["k"]) == ("ig", 10)
    )
    assert [report["terms"]["catalogue"][place][0] for place in listed["terms"]] == terms["ig", 0]
    assert listed["folds"] == [sum(term in fold for fold in terms["ig"]) for term in terms["ig", 0]]
    shares = [len({*a} & {*b}) / len({*a, *b}) for a, b in zip(terms["chi"], terms["ig"], strict=True)]
    assert report["overlap"][0]["selectors"][:2] == ["chi", "ig"]
    assert report["overlap"][0]["jaccard"][0][1] == pytest.approx(np.mean(shares), abs=1e-3)


def test_predictions_are_streamed(make_comparison, tmp_path, monkeypatch):
    monkeypatch.setattr(predictions, "ROW_GROUP_ROWS", 250)
    predictions.write_predictions(make_comparison(repeats=2), tmp_path / "predictions.parquet", {})
    metadata = pq.read_metadata(tmp_path / "predictions.parquet")
    assert metadata.num_rows == 14 * 300 * 2
    assert max(metadata.row_group(number).num_rows for number in range(metadata.num_row_groups)) <= 250


@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
def test_the_same_results_give_the_same_bytes_without_warnings(written, tmp_path):
    comparison, folder, _ = written("awkward")
    write_report(comparison, tmp_path)
    assert [
        path.name for path in folder.iterdir() if path.read_bytes() != (tmp_path / path.name).read_bytes()
    ] == []


def test_the_figure_shows_the_summary(written):
    report = written("ordinary")[2]
    expected = [
        100 * row["macro_f1"]
        for row in report["summary"]
        if (row["selector"], row["classifier"]) == ("ig", "svm")
    ]
    assert draw_curves(report).axes[1].lines[1].get_ydata() == pytest.approx(expected)


def test_the_figure_prints_in_grey_at_an_articles_width(written):
    figure = draw_curves(written("wide")[2])
    looks = {
        (line.get_marker(), line.get_linestyle(), line.get_mfc() == "white") for line in figure.axes[0].lines
    }
    assert len(looks) == len(figure.axes[0].lines) == 26
    assert figure.get_figwidth() <= 345 / 72.27
    svg = (written("wide")[1] / "curves.svg").read_text(encoding="utf-8")
    assert min(map(float, re.findall(r"scale\((0\.\d+) -0\.", svg))) >= 0.07  # glyphs are 100 units high


def test_random_does_not_set_the_figures_scale(written):
    figure = draw_curves(written("long labels")[2])
    assert figure.axes[0].get_ylim()[0] > 10
    assert figure.legends[0].texts[2].get_text() == "random (off the scale)"


def test_a_cached_run_needs_no_heavy_library():
    code = "import sys; from fsalgos.report import page, spreadsheet, terminal; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"pandas", "matplotlib", "scipy", "plotly", "sklearn"} & set(loaded)
