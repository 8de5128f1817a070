import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tasks.store import fingerprint

ROOT = Path(__file__).parents[3]


def fresh_digest(*modules):
    """As a new process would find it."""
    for value in vars(fingerprint).values():
        if hasattr(value, "cache_clear"):
            value.cache_clear()
    return fingerprint.code_digest(*modules)


@pytest.fixture
def project(tmp_path, monkeypatch):
    def write(name, text=""):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())

    for name in ("__init__", "other", "room/__init__", "room/helper", "room/unused"):
        write(f"mine/{name}.py")
    monkeypatch.syspath_prepend(tmp_path)
    yield write
    fresh_digest()


@pytest.mark.parametrize(
    "source",
    [
        "import mine.room.helper",
        "import os, mine.room.helper as h",
        "import os; import mine.room.helper",
        "from . import helper",
        "from .helper import f",
        "from ..room.helper import *",
        "from mine.room import (  # (a note)\n    helper,\n)",
        "from mine.room \\\n    import helper",
        "from mine import exported",
        "class A:\n    def f(self):\n        if x: pass\n        else: import mine.room.helper",
        "try: pass\nexcept OSError: from . import helper",
        "match x:\n    case 1:\n        from . import helper",
    ],
)
def test_every_way_to_import_is_followed(project, source):
    project("mine/__init__.py", "from mine.other import exported")
    project("mine/other.py", "from mine.room.helper import f as exported\nimport mine.room.method")
    project("mine/room/method.py", source + "\n'''\nimport mine.room.unused\n'''")
    before = fresh_digest("mine.room.method")
    project("mine/room/unused.py", "x = 1")
    assert fresh_digest("mine.room.method") == before
    project("mine/room/helper.py", "x = 1")
    assert fresh_digest("mine.room.method") != before
    assert "mine" not in sys.modules


def test_line_endings_do_not_count(project):
    project("method.py", "x = 1\ny = 2\n")
    before = fresh_digest("method")
    project("method.py", "x = 1\r\ny = 2\r\n")
    assert fresh_digest("method") == before


@pytest.mark.parametrize(
    ("library", "counts"), [("sklearn.svm", True), ("dateutil", True), ("prefect", False)]
)
def test_a_librarys_version_counts_unless_it_only_runs_the_work(project, monkeypatch, library, counts):
    project("method.py", f"import {library}, not_installed")
    before = fresh_digest("method")
    real = fingerprint.metadata.version
    monkeypatch.setattr(fingerprint.metadata, "version", lambda name: real(name) + ".1")
    assert (fresh_digest("method") != before) == counts


def test_a_template_changes_the_reports_key_alone(tmp_path):
    for package in ("fsalgos", "tasks"):
        shutil.copytree(ROOT / package, tmp_path / package)

    def digests():
        script = "from tasks.store.fingerprint import code_digest as d\n"
        script += "print(d('tasks.report'), d('tasks.segment'))"
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).split()

    report, segment = digests()
    with next((tmp_path / "fsalgos" / "report").rglob("*.css")).open("a") as style:
        style.write("p {}")
    after = digests()
    assert after[0] != report and after[1] == segment


@pytest.mark.parametrize("stage", ["ingest", "select", "evaluate", "report"])
def test_a_stages_key_covers_all_that_another_tool_finds_it_to_import(monkeypatch, stage):
    import grimp

    covered, describe = set(), fingerprint._describe
    monkeypatch.setattr(fingerprint, "_describe", lambda module: covered.add(module) or describe(module))
    fresh_digest(f"tasks.{stage}")
    graph = grimp.build_graph("fsalgos", "tasks", cache_dir=None)
    own = {module for module in covered if module.startswith(("fsalgos", "tasks"))}
    assert own == {f"tasks.{stage}", *graph.find_upstream_modules(f"tasks.{stage}")}
