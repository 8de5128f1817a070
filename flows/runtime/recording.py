"""Calling a flow so that Prefect records all of it, and so that losing Prefect costs only the record."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

import httpx
from prefect import get_client
from prefect.settings import get_current_settings

from flows.outcome import IncompleteRun, Outcome
from flows.runtime import prefect_internals
from flows.runtime.recovery import close_run, crash, hold_run_lease
from flows.runtime.service import Service
from fsalgos import __version__
from tasks.tracking.addresses import ServerError, is_reachable

_FINISHED = {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED", "CANCELLED"]}}
_RECORDING_SECONDS = 20
_RESTART_SECONDS = 8  # how long the user's server may be away


@dataclass
class Progress:
    """What a flow tells its caller directly, since an error of Prefect's would replace its result."""

    flow_run: UUID | None = None
    tasks_begun: int = 0
    outcome: Outcome | None = None
    killed_runs: list[dict[str, Any]] = field(default_factory=list)  # earlier ones, closed at the start


_progress: ContextVar[Progress] = ContextVar("progress")


def progress() -> Progress:
    """Of the flow that is running. Under a worker, nobody reads it."""
    return _progress.get(Progress())


def call_recorded(flow: Any, values: dict[str, Any], run_name: str, local: Service | None) -> Outcome:
    """Holds a lease on the run until its last task is on record."""
    named = flow.with_options(flow_run_name=run_name)
    # Prefect creates a run under a random name and renames it later, but stores the version at once.
    named.version = f"{__version__}+{run_name}"
    lease = hold_run_lease(run_name, values["experiment"], flow_version=named.version)
    seen = Progress()
    token = _progress.set(seen)
    try:
        with _watching(local):
            outcome = named(**values)
    except BaseException as error:
        if isinstance(error, Exception) and (reason := _why_prefect_failed(error, local)):
            prefect_internals.drop_queued_records()
            failure = ServerError(
                f"Prefect at {get_current_settings().api.url} {reason}, so its record of this run is "
                f"incomplete. {'The results are whole' if seen.outcome else 'Finished steps are cached'}."
            )
            if seen.outcome is None:
                raise failure from None
            seen.outcome.problems.append(str(failure))
            raise IncompleteRun(seen.outcome) from None
        with suppress(Exception):  # this must not hide what went wrong
            _settle_records(seen, local)
            close_run(lease.note)
        raise
    else:
        with suppress(Exception):  # nor this lose what went right
            _settle_records(seen, local)
            lease.end()
        return outcome
    finally:
        _progress.reset(token)
        lease.abandon()  # a request cut short may yet be recorded, so the next run looks again


@contextmanager
def _watching(local: Service | None) -> Iterator[None]:
    """Prefect's client would retry a lost server in silence, for minutes."""
    settings, seen, ended = get_current_settings(), progress(), threading.Event()

    def watch() -> None:
        answered = time.monotonic()
        while not ended.wait(0.1 if local else 1):
            # The user's server is needed again only at the end, and may be back by then.
            is_there = local.alive if local else (not seen.outcome or is_reachable(str(settings.api.url)))
            if is_there:
                answered = time.monotonic()
            elif local or time.monotonic() > answered + _RESTART_SECONDS:
                prefect_internals.stop_retrying(settings)

    if settings.api.url:
        threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def _why_prefect_failed(error: Exception, local: Service | None) -> str | None:
    url = get_current_settings().api.url
    is_there = local.alive if local else (not url or is_reachable(str(url)))
    if not is_there:
        return "stopped answering"
    cause = error.__cause__ if isinstance(error.__cause__, httpx.HTTPError) else error
    if isinstance(cause, httpx.HTTPError):
        return f"failed ({(str(cause) or type(cause).__name__).splitlines()[0]})"
    return None


def _settle_records(seen: Progress, local: Service | None) -> None:
    """The server stores task events late, and in order. Once ours are in, so are a killed run's last."""
    _wait_for_task_records(seen, local)
    for flow_runs in seen.killed_runs:
        crash(flow_runs)


def _wait_for_task_records(seen: Progress, local: Service | None) -> None:
    """Task runs reach the server as events, which it would drop if it stopped now."""
    if local is None:
        return
    if not local.alive:
        prefect_internals.drop_queued_records()
        raise local.failure("stopped")
    prefect_internals.send_queued_records(_RECORDING_SECONDS)
    deadline = time.monotonic() + _RECORDING_SECONDS
    query = {"flow_runs": {"id": {"any_": [str(seen.flow_run)]}}, "task_runs": {"state": _FINISHED}}
    with get_client(sync_client=True) as client:
        while seen.tasks_begun and time.monotonic() < deadline:
            if client.request("POST", "/task_runs/count", json=query).json() >= seen.tasks_begun:
                break
            time.sleep(0.05)
