"""Every selector, classifier and reader, through each way in."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from benchmarks.measure import Bench
from fsalgos import TextVectorizer
from fsalgos.classifiers.registry import CLASSIFIERS
from fsalgos.corpus.reader import CorpusReader
from fsalgos.selectors.registry import SELECTORS

_WRITERS: dict[str, tuple[Callable[[pd.DataFrame, Path], object], Callable[[Path], object]]] = {
    "parquet": (lambda frame, path: frame.to_parquet(path), pd.read_parquet),
    "csv": (lambda frame, path: frame.to_csv(path, index=False), pd.read_csv),
    "csv.zip": (lambda frame, path: frame.to_csv(path, index=False), pd.read_csv),
    "jsonl": (
        lambda frame, path: frame.to_json(path, orient="records", lines=True, force_ascii=False),
        lambda path: pd.read_json(path, lines=True),
    ),
    "xlsx": (
        lambda frame, path: frame.replace(r"[\x00-\x08\x0b-\x1f]", " ", regex=True).to_excel(
            path, index=False
        ),
        lambda path: pd.read_excel(path, engine="calamine"),
    ),
}


def interfaces(bench: Bench) -> None:
    """Seconds at k = 400 on 2 folds. The three ways in run one flow, so they differ only in start-up."""
    options = {"corpus": str(bench.corpus), "k": "400", "folds": "2", "out": str(bench.scratch / "out")}
    flags = [part for name, value in list(options.items())[1:] for part in (f"--{name}", value)]
    bench.time(
        "fsalgos", "compare", bench.corpus, *flags, "--selectors", ",".join(SELECTORS), "--classifiers", "nb"
    )
    print(
        "Selectors, a fold:", bench.results().groupby("selector")["select_seconds"].mean().round(2).to_dict()
    )
    bench.time(
        "fsalgos",
        "compare",
        bench.corpus,
        *flags,
        "--selectors",
        "chi",
        "--classifiers",
        ",".join(CLASSIFIERS),
    )
    print(
        "Classifiers, a fold:",
        bench.results().groupby("classifier")["evaluate_seconds"].mean().round(2).to_dict(),
    )

    frame = pd.read_parquet(bench.corpus)
    for suffix, (write, peer) in _WRITERS.items():
        write(frame, path := bench.scratch / f"corpus.{suffix}")
        print(
            f"Reading {suffix}: {_seconds(list, CorpusReader(path)):.2f}, pandas {_seconds(peer, path):.2f}"
        )
    print(f"TextVectorizer: {_seconds(TextVectorizer(k=400).fit_transform, frame, frame['label']):.1f}")

    home = Path(bench.env["FSALGOS_HOME"])
    with (bench.scratch / "ui.log").open("w+b") as log:
        ui = bench.start("fsalgos", "ui", output=log)
        try:
            while "Ready" not in (printed := Path(log.name).read_text()) and ui.poll() is None:
                time.sleep(0.5)
            time.sleep(5)  # for the worker's own start
            url = printed.partition("PREFECT_API_URL=")[2].split()[0]
            bench.env |= {
                "PREFECT_API_URL": url,
                "PREFECT_API_AUTH_STRING": (home / "prefect/password").read_text(),
            }
            parameters = [part for name, value in options.items() for part in ("-p", f"{name}={value}")]
            ways = {
                "command line": ["fsalgos", "compare", str(bench.corpus), *flags],
                "Python": ["python", "-c", f"import flows; flows.run('compare', **{options})"],
                "deployment": [
                    "prefect",
                    "deployment",
                    "run",
                    "compare/default",
                    *parameters,
                    "--watch",
                    "--watch-interval",
                    "1",
                ],
            }
            for way, (program, *arguments) in ways.items():
                shutil.rmtree(home / "artifacts")
                print(f"Default comparison, {way}: {bench.time(program, *arguments).seconds:.1f}")
        finally:
            ui.terminate()
            ui.wait()
            for name in ("PREFECT_API_URL", "PREFECT_API_AUTH_STRING"):
                bench.env.pop(name, None)


def _seconds(function: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started
