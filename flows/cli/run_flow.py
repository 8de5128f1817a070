"""`compare`, `study`, `select`, `train` and `reproduce`: run the flow, then print its result."""

import csv
import logging
import os
import sys
from typing import Any

from flows.outcome import IncompleteRun, Outcome
from flows.runtime.launch import run
from flows.runtime.streams import visible


def main(flow: str, **given: Any) -> int:
    quieten_prefect()
    try:
        outcome = run(flow, **given)
    except IncompleteRun as incomplete:
        outcome = incomplete.outcome
    if outcome.content is not None:
        _print(flow, outcome)
    for problem in outcome.problems:
        print(f"fsalgos: {problem}", file=sys.stderr)
    return 1 if outcome.problems else 0


def quieten_prefect() -> None:
    """Its log still reaches its UI. With our own server, it keeps out of the user's Prefect home too."""
    from flows.runtime.prefect_server import users_api_url
    from tasks.store.home import home_path

    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    os.environ.setdefault("PREFECT_LOGGING_INTERNAL_LEVEL", "CRITICAL")
    logging.raiseExceptions = False  # or each log line that a lost server misses is reported
    if not users_api_url():
        os.environ["PREFECT_HOME"] = str(home_path() / "prefect")
        for name in ("PREFECT_PROFILE", "PREFECT_PROFILES_PATH"):
            os.environ.pop(name, None)


def _print(flow: str, outcome: Outcome) -> None:
    from flows.runtime.progress import TextConsole
    from fsalgos.report.spreadsheet import csv_cell
    from fsalgos.report.terminal import print_report
    from fsalgos.study.printout import print_standings

    if flow == "compare":
        print_report(outcome.content, TextConsole())
    elif flow == "study":
        print_standings(outcome.content, TextConsole())
    elif flow == "select" and outcome.out:
        print(visible(outcome.answer()))
    elif flow == "select":
        table = outcome.content
        rows = [table.column_names, *(row.values() for row in table.to_pylist())]
        csv.writer(sys.stdout, lineterminator="\n").writerows(
            [csv_cell(str(cell)) for cell in row] for row in rows
        )
    else:
        print(outcome.content)
    sys.stdout.flush()
    computed, cached = (
        sum(tally[kind] for tally in outcome.stages.values()) for kind in ("computed", "cached")
    )
    print(f"Artifacts: {computed:,} computed, {cached:,} from the cache.", file=sys.stderr)
    if outcome.out:
        saved = outcome.out / "report.html" if flow in ("compare", "study") else outcome.out
        print(f"Saved: {saved}", file=sys.stderr)
