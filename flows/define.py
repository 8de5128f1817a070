"""Makes a Prefect flow whose flat parameters are the fields of an options class."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any
from uuid import UUID

from prefect import Flow, get_client
from prefect.context import get_run_context

from flows.options.checks import check_options
from flows.options.config_files import resolve_options
from flows.options.declarations import FlowOptions, PluginOptions, RunOptions
from flows.options.users_code import users_code_loaded
from flows.outcome import IncompleteRun
from flows.pipeline import Pipeline
from flows.runtime.form import call_signature, form_signature, with_parameter_names
from flows.runtime.run_page import show_result
from flows.runtime.session import Session, open_session
from fsalgos.errors import InputError
from tasks.tracking.addresses import tracking_uri


def pipeline_flow(kind: type[RunOptions]) -> Callable[[Callable[[Pipeline, Any], Any]], Flow[..., Any]]:
    """For a flow that starts by ingesting its one corpus."""

    def decorate(wiring: Callable[[Pipeline, Any], Any]) -> Flow[..., Any]:
        return session_flow(kind)(
            wraps(wiring)(lambda session, options: wiring(Pipeline(session, options), options))
        )

    return decorate


def session_flow(kind: type[FlowOptions]) -> Callable[[Callable[[Session, Any], Any]], Flow[..., Any]]:
    """Makes a flow of `wiring(session, options)`, which gets its options resolved and checked."""

    def decorate(wiring: Callable[[Session, Any], Any]) -> Flow[..., Any]:
        def run(**given: Any) -> Any:
            deployment = get_run_context().flow_run.deployment_id  # type: ignore[union-attr]
            if not deployment:
                return execute(given.pop("config", None), given)
            try:
                given = _with_saved(deployment, given)
                config = given.pop("config", None)
                _require_absolute(kind, given, config)
                return execute(config, given)
            except InputError as error:
                raise InputError(with_parameter_names(kind, str(error))) from None

        def execute(config: str | None, given: dict[str, Any]) -> Any:
            with users_code_loaded(given) as named:
                return wire(resolve_options(kind, named, config))

        def wire(options: FlowOptions) -> Any:
            check_options(options)
            with open_session(options) as session:
                try:
                    outcome = wiring(session, options)
                except IncompleteRun as incomplete:
                    show_result(session, incomplete.outcome)
                    raise
                show_result(session, outcome)
                return outcome

        run.__signature__ = call_signature(kind)  # type: ignore[attr-defined]
        for name in ("__name__", "__qualname__", "__module__", "__doc__"):
            setattr(run, name, getattr(wiring, name))
        # The options check their own values, with messages that match the command line's.
        flow = Flow(run, validate_parameters=False, persist_result=False)
        flow.__signature__ = form_signature(kind)  # type: ignore[attr-defined]
        return flow

    return decorate


def _with_saved(deployment: UUID, given: dict[str, Any]) -> dict[str, Any]:
    """A field left empty must hide neither what the deployment has saved, nor what a config file says."""
    with get_client(sync_client=True) as client:
        saved = client.read_deployment(deployment).parameters
    return {
        name: value for values in (saved, given) for name, value in values.items() if value not in (None, "")
    }


def _require_absolute(kind: type[FlowOptions], given: dict[str, Any], config: str | None) -> None:
    """A worker runs in a temporary folder, where a relative `out` would be deleted with it."""
    options = kind.parse(given)
    for name, path in [
        *options.named_files(),
        *(("plugin", path) for path in PluginOptions.of(options).plugin_files()),
        *([("config", Path(config).expanduser())] if config else []),
    ]:
        if not path.is_absolute():
            raise InputError(f"A deployment needs an absolute path for {name}, not '{path}'.")
    if (uri := os.environ.get("MLFLOW_TRACKING_URI")) and uri != tracking_uri():
        raise InputError(f"A worker needs an absolute path in MLFLOW_TRACKING_URI, not '{uri}'.")
