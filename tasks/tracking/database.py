"""Creating and upgrading the local MLflow database, so that a kill never leaves it unusable."""

import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tasks.tracking import mlflow_internals
from tasks.tracking.addresses import artifacts_uri, sqlite_uri


def create_database(database: Path) -> None:
    """Under another name, until its last migration is done."""
    with _draft(database) as draft:
        mlflow_internals.create_tables(sqlite_uri(draft), artifacts_uri())
        draft.replace(database)


def upgrade_database(database: Path) -> None:
    """Bring the history up to a newer MLflow, on a copy."""
    with _draft(database) as draft:
        _copy(database, draft)
        command = [sys.executable, "-P", "-m", "mlflow", "db", "upgrade", sqlite_uri(draft)]
        subprocess.run(command, check=True, capture_output=True)
        _copy(draft, database)


def _copy(source: Path, target: Path) -> None:
    """In one transaction, and into the same file, which Windows would not replace while it is open."""
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


@contextmanager
def _draft(database: Path) -> Iterator[Path]:
    for left_behind in database.parent.glob("mlflow-draft-*"):
        left_behind.unlink()
    draft = database.with_name(f"mlflow-draft-{time.time_ns()}.db")
    yield draft
    draft.unlink(missing_ok=True)
