"""Writing runs and models to MLflow."""

import json
import logging
import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from tasks.store.home import home
from tasks.store.leases import lock
from tasks.tracking import mlflow_internals
from tasks.tracking.addresses import (
    ServerError,
    artifacts_uri,
    redact,
    require_reachable,
    sqlite_uri,
    tracking_uri,
)
from tasks.tracking.database import create_database, upgrade_database
from tasks.tracking.links import ID_TAG, charts_link

RUN_TAG = "fsalgos_run"
_NOTE = "mlflow.note.content"


@dataclass
class TrackedRun:
    name: str
    params: dict[str, Any]
    metrics: list[tuple[str, float, int]] = field(default_factory=list)  # key, value, step
    files: list[Path] = field(default_factory=list)
    error: str | None = None
    tags: dict[str, str] = field(default_factory=dict)


def check_tracking_server() -> None:
    if tracking_uri().startswith(("http://", "https://")):
        require_reachable("MLflow", tracking_uri(), "MLFLOW_TRACKING_URI")


def slug(text: str) -> str:
    """MLflow refuses most punctuation in a metric's key."""
    return re.sub(r"[^\w.-]+", "_", text).strip("._") or "_"


class Tracker:
    def __init__(self, experiment: str) -> None:
        with _plain_errors():
            self._client = _open(tracking_uri())
            with lock(home() / "locks" / "mlflow"):
                self.experiment_id = self._experiment(experiment)

    def log(self, runs: Sequence[TrackedRun], tags: Mapping[str, str]) -> list[str]:
        """Log in order: the UI lists the newest first, and charts only ten.

        A flow run that is retried replaces what it logged before, which stays among the deleted runs.
        """
        with _plain_errors():
            earlier = self._client.search_runs([self.experiment_id], f"tags.{ID_TAG} = '{tags[ID_TAG]}'")
            run_ids = [self._log(run, {**tags, **run.tags}) for run in runs]
            for run in earlier:
                self._client.delete_run(run.info.run_id)
            return run_ids

    def log_model(self, run_id: str, saved: Path, title: str) -> None:
        """List a saved MLflow model in the UI, with its run's parameters, metrics and data set."""
        from mlflow.entities import LoggedModelOutput, Metric

        with _plain_errors():
            client, run = self._client, self._client.get_run(run_id)
            name = re.sub(r"\W+", "-", f"{title[:100]} {run_id[:6]}")
            tags = {
                key: value for key, value in run.data.tags.items() if key not in (_NOTE, "mlflow.runName")
            }
            model_id = client.create_logged_model(
                self.experiment_id, name, run_id, tags, run.data.params
            ).model_id
            client.log_model_artifacts(model_id, str(saved))
            client.log_artifacts(run_id, str(saved), "model")  # where `runs:/ID/model` looks
            client.finalize_logged_model(model_id, "READY")
            client.log_outputs(run_id, [LoggedModelOutput(model_id, 0)])
            corpus, now = run.inputs.dataset_inputs[0].dataset, int(time.time() * 1000)
            step = int(run.data.params["k"])
            of_model = (model_id, corpus.name, corpus.digest)
            metrics = [Metric(key, value, now, step, *of_model) for key, value in run.data.metrics.items()]
            client.log_batch(run_id, metrics)

    def close_killed(self, run_name: str) -> None:
        with _plain_errors():
            wanted = f"tags.{RUN_TAG} = '{slug(run_name)}' and attributes.status = 'RUNNING'"
            for run in self._client.search_runs([self.experiment_id], wanted):
                self._client.set_terminated(run.info.run_id, "KILLED")

    def _log(self, run: TrackedRun, tags: dict[str, str]) -> str:
        from mlflow.entities import Metric, Param

        # The table of runs shows the source and the data set without being asked; a run's page, the note.
        mark = ", recommended" if "recommended" in tags else ""
        tags["mlflow.source.name"], tags["mlflow.source.type"] = f"fsalgos {tags['command']}{mark}", "LOCAL"
        tags[_NOTE] = (
            f"[Chart this run with those made with it]({charts_link(self.experiment_id, tags[ID_TAG])})"
        )
        if run.error:
            tags["error"] = redact(run.error)[:2000]
        run_id = self._client.create_run(self.experiment_id, tags=tags, run_name=run.name).info.run_id
        self._client.log_inputs(run_id, [_dataset(tags["corpus"], run.params)])
        now = int(time.time() * 1000)
        self._client.log_batch(
            run_id,
            metrics=[Metric(key, float(value), now, step) for key, value, step in run.metrics],
            params=[Param(key, redact(str(value))[:6000]) for key, value in run.params.items()],
        )
        for path in run.files:
            self._client.log_artifact(run_id, str(path))
        self._client.set_terminated(run_id, "FAILED" if run.error else "FINISHED")
        return run_id

    def _experiment(self, wanted: str) -> str:
        # Without a place of its own, a database's artifacts would land in the working directory.
        local = tracking_uri().startswith("sqlite")
        place = artifacts_uri() if local else None
        for number in count(1):  # a deleted experiment keeps its name
            name = wanted if number == 1 else f"{wanted}-{number}"
            found = self._client.get_experiment_by_name(name)
            if found is None:
                kind = {"mlflow.experimentKind": "custom_model_development"}
                return self._client.create_experiment(name, place, kind)
            if found.lifecycle_stage == "active":
                return found.experiment_id
        raise AssertionError


def _dataset(corpus: str, params: Mapping[str, Any]) -> Any:
    """Its name, place and digest, but none of its text."""
    from mlflow.entities import Dataset, DatasetInput

    source = json.dumps({"uri": str(params.get("corpus") or corpus)})
    digest = params.get("corpus_digest") or params.get("source_digest") or "-"
    return DatasetInput(Dataset(corpus[:500], digest[:12], "local", source))


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        reason = str(error).strip().partition("\n")[0][:300]
        raise ServerError(f"MLflow at {tracking_uri()} failed: {reason}") from None


@cache
def _import_mlflow() -> Any:
    for name, value in {
        "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "2",
        "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "1",
        "MLFLOW_HTTP_REQUEST_TIMEOUT": "30",
        "MLFLOW_LOGGING_LEVEL": "ERROR",
        "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
        "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
        "MLFLOW_DISABLE_AGENT_HINT": "1",
    }.items():
        os.environ.setdefault(name, value)
    import mlflow

    logging.getLogger("urllib3").setLevel(logging.ERROR)
    return mlflow


def _open(uri: str) -> Any:
    mlflow = _import_mlflow()
    database = home() / "mlflow.db"
    if uri != sqlite_uri(database):
        return mlflow.MlflowClient(uri)
    with lock(home() / "locks" / "mlflow"):
        if not database.exists():
            create_database(database)
        try:
            return mlflow.MlflowClient(uri)
        except mlflow.MlflowException as error:
            if not mlflow_internals.needs_upgrade(error):
                raise
        upgrade_database(database)
        return mlflow.MlflowClient(uri)
