"""Every command, and each option that adds work, through each way in."""

import json
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.measure import Bench, seconds
from fsalgos import TextVectorizer, fit_model

_PLUGIN = "import fsalgos\nfsalgos.count_filter('mine')(lambda t: (t.tpr - t.fpr).max(axis=1))"
_SMALL = "--k 400 --folds 2 --classifiers svm --selectors"
_LINES = [
    "inspect corpus.parquet",
    "select corpus.parquet --terms mixed --k 400 --out terms.csv",
    "train corpus.parquet --k 400 --strip boilerplate --out model",
    "train corpus.parquet --k 400 --include some.txt --exclude others.txt --group-column shop --out model",
    "train corpus.parquet --term-list terms.csv --out model",
    "train corpus.parquet --k 400 --out model",
    "predict model corpus.parquet --min-confidence 0.8 --keep shop --out labels.csv",
    "predict model corpus.parquet --explain --out labels.parquet",
    "evaluate model corpus.parquet --out checked",
    "export model --out classifier.mjs",
    f"compare corpus.parquet {_SMALL} chi --out out",
    f"compare corpus.parquet {_SMALL} chi --group-column shop --out out",
    f"compare corpus.parquet {_SMALL} chi --time-column day --out out",
    f"compare corpus.parquet {_SMALL} tdpig:min_gap=0/0.2 --plugin mine.py --reference mine --out out",
    f"study corpus.parquet half.parquet {_SMALL} chi,ig --out paper",
]


def commands(bench: Bench) -> None:
    """Seconds for each command and option, from an empty cache, while `fsalgos ui` runs."""
    frame, here = pd.read_parquet(bench.corpus), bench.scratch
    shops, days = np.random.default_rng(0).integers(1000, size=(2, len(frame)))
    frame.assign(shop=shops, day=days).to_parquet(here / "corpus.parquet")
    frame[::2].to_parquet(here / "half.parquet")
    for name, content in {"mine.py": _PLUGIN, "some.txt": "主教练\n球", "others.txt": "编辑"}.items():
        (here / name).write_text(content, encoding="utf-8")
    corpus, small = str(here / "corpus.parquet"), {"k": [400], "folds": 2, "classifiers": ["svm"]}
    flows: dict[str, dict[str, Any]] = {
        "train": {"corpus": corpus, "k": 400, "out": str(here / "model")},
        "evaluate": {"corpus": corpus, "model": str(here / "model")},
        "compare": {"corpus": corpus, "selectors": ["chi"], "out": str(here / "out"), **small},
    }

    def show(name: str, program: str, *arguments: str) -> None:
        shutil.rmtree(Path(bench.env["FSALGOS_HOME"]) / "artifacts", ignore_errors=True)
        print(f"{bench.time(program, *arguments).seconds:6.1f}  {name}")

    with _running_ui(bench):
        for line in _LINES:
            show(line, "fsalgos", *line.split())
        for flow, given in flows.items():
            show(f"flows.run: {flow}", "python", "-c", f"import flows; flows.run('{flow}', **{given})")
            watch = ["--params", json.dumps(given), "--watch", "--watch-interval", "1"]
            show(f"deployment: {flow}", "prefect", "deployment", "run", f"{flow}/default", *watch)

    texts, labels = frame.drop(columns="label"), frame["label"]
    model = fit_model(texts, labels, k=400)
    calls: dict[str, Callable[[], object]] = {
        "fit_model": lambda: fit_model(texts, labels, k=400),
        "fit_model, strip='boilerplate'": lambda: fit_model(texts, labels, k=400, strip="boilerplate"),
        "TextVectorizer.fit_transform": lambda: TextVectorizer(k=400).fit_transform(texts, labels),
        **{name: partial(getattr(model, name), texts) for name in ("predict_proba", "answers", "explain")},
    }
    for name, call in calls.items():
        print(f"{seconds(call):6.2f}  {name}, within a process")


@contextmanager
def _running_ui(bench: Bench) -> Iterator[None]:
    before = dict(bench.env)
    with (bench.scratch / "ui.log").open("w+b") as log:
        ui = bench.start("fsalgos", "ui", output=log)
        try:
            while "Ready" not in (printed := Path(log.name).read_text()) and ui.poll() is None:
                time.sleep(0.5)
            time.sleep(5)  # for the worker's own start
            bench.env["PREFECT_API_URL"] = printed.partition("PREFECT_API_URL=")[2].split()[0]
            bench.env["PREFECT_API_AUTH_STRING"] = Path(
                before["FSALGOS_HOME"], "prefect/password"
            ).read_text()
            yield
        finally:
            ui.terminate()
            ui.wait()
            bench.env = before
