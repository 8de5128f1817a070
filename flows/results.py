"""The end of a flow: its result folder, and logging that must not cost it its results."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from flows.options.config_files import CONFIG, RUN_INDEX, config_text, result_settings
from flows.options.declarations import RunOptions
from flows.outcome import IncompleteRun, Outcome
from flows.pipeline import Pipeline
from flows.runtime.recording import progress
from flows.runtime.session import Session
from fsalgos import __version__
from tasks.store.fingerprint import digest
from tasks.store.home import home
from tasks.store.publish import staged_folder
from tasks.store.sweep import Sweep
from tasks.tracking.addresses import ServerError
from tasks.tracking.tracker import TrackedRun, slug

FORMAT = 2
_PRIVATE_FACTS = ("shards", "boilerplate")  # the second quotes documents


def result_folder(pipeline: Pipeline) -> Path:
    """`out`, or a folder in the home that only a repeat of this very run replaces."""
    name = f"{slug(pipeline.title)}-{digest(result_settings(pipeline.options), pipeline.facts['digest'])[:8]}"
    return pipeline.options.paths().get("out") or home() / "results" / name


@contextmanager
def publishing(pipeline: Pipeline, command: str, out: Path, extra: dict[str, Any]) -> Iterator[Path]:
    """A folder to fill, to which this adds `config.yaml` and `run.json`."""
    with staged_folder(out, RUN_INDEX) as staging:
        yield staging
        corpus = {name: value for name, value in pipeline.facts.items() if name not in _PRIVATE_FACTS}
        about = {"segmenter": pipeline.text.segmenter, "corpus": corpus} | extra
        write_index(staging, pipeline.session, pipeline.options, command, about)


def write_index(
    folder: Path, session: Session, options: RunOptions, command: str, about: dict[str, Any]
) -> None:
    """`config.yaml`, and `run.json`, which lists the files before it."""
    (folder / CONFIG).write_text(config_text(options, command), "utf-8", newline="\n")
    index = {
        "format": FORMAT,
        "version": __version__,
        "command": command,
        "name": session.name,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        **about,
        "stages": session.stages,
        "files": sorted(path.name for path in folder.iterdir()),
    }
    (folder / RUN_INDEX).write_text(json.dumps(index, ensure_ascii=False, indent=1), "utf-8", newline="\n")


@contextmanager
def finishing(outcome: Outcome) -> Iterator[None]:
    """Around logging, once the results are safe. Fails the flow if anything went wrong, but keeps them."""
    progress().outcome = outcome
    try:
        yield
    except ServerError as error:
        outcome.problems.append(str(error))
    if outcome.problems:
        raise IncompleteRun(outcome)


def require_results(pipeline: Pipeline, command: str, sweep: Sweep) -> list[str]:
    """A line for each selector that failed. If all did, only MLflow hears more, and earlier results stay."""
    problems = [f"The selector {name} failed: {error}" for name, error in sweep.failures.items()]
    if not sweep.terms:
        params = pipeline.params()
        runs = [
            TrackedRun(name, params | {"selector": name}, error=why) for name, why in sweep.failures.items()
        ]
        with finishing(Outcome(None, problems=problems)):
            pipeline.track(command, runs)
    return problems
