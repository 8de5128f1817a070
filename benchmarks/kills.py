"""Killing runs at random moments."""

import random
import shutil
import signal
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

from benchmarks.measure import Bench

_KILLS = 30
_OPTIONS = "--selectors chi,tdpig --k 50,200 --folds 3 --out out"


def kills(bench: Bench) -> None:
    """Thirty kills, each followed by a rerun that must give the same results. Every fifth home is new."""
    command = ["fsalgos", "compare", str(bench.corpus), *_OPTIONS.split()]

    def results() -> object:
        return bench.results().drop(columns=["select_seconds", "evaluate_seconds"]).to_csv()

    bench.new_home()
    first, expected = bench.time(*command).seconds, results()
    bench.time("fsalgos", "cache", "prune")
    later = bench.time(*command).seconds
    moments, tally = (
        random.Random(0),
        {"hit a live run": 0, "identical": 0, "processes left": 0, "left running": 0},
    )
    for number in range(_KILLS):
        if number % 5 == 0:
            bench.new_home()
        home = Path(bench.env["FSALGOS_HOME"])
        shutil.rmtree(home / "artifacts", ignore_errors=True)
        process = bench.start(*command)
        time.sleep(moments.uniform(0.03, 0.95) * (later if number % 5 else first))
        if process.poll() is None:
            tally["hit a live run"] += 1
            process.send_signal(signal.SIGINT if number % 3 == 2 else signal.SIGKILL)
        process.wait()
        tally["processes left"] += _survivors(home)
        bench.time(*command)
        tally["identical"] += results() == expected
        tally["left running"] += _still_running(home)
    print(f"{_KILLS} kills: " + ", ".join(f"{name} {count}" for name, count in tally.items()))


def _survivors(home: Path) -> int:
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get("FSALGOS_HOME") == str(home):
                found.append(process)
    return sum(process.status() != psutil.STATUS_ZOMBIE for process in psutil.wait_procs(found, 5)[1])


def _still_running(home: Path) -> int:
    queries = [
        ("prefect/prefect.db", "select count(*) from flow_run where state_type in ('RUNNING', 'PENDING')"),
        ("prefect/prefect.db", "select count(*) from task_run where state_type in ('RUNNING', 'PENDING')"),
        ("mlflow.db", "select count(*) from runs where status = 'RUNNING'"),
    ]
    total = 0
    for database, query in queries:
        with closing(sqlite3.connect(home / database)) as connection:
            total += connection.execute(query).fetchone()[0]
    return total
