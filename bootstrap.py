"""Installs the checkout into a virtual environment, and runs it. It needs only Python, on any system.

python bootstrap.py run     compare the methods on the sample
python bootstrap.py test    run the tests
python bootstrap.py lint    run the static checks
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).absolute().parent
VENV = ROOT / os.environ.get("VENV", ".venv")
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
PROGRAMS = VENV / SCRIPTS
# The newest Python for which every library has a build: see requires-python in pyproject.toml.
PYTHON = (ROOT / ".python-version").read_text().strip() if sys.platform == "linux" else "3.13"
COMMANDS = {
    "run": ["fsalgos compare --out fsalgos-results"],
    "test": ["pytest -q --numprocesses 2 --dist worksteal"],
    "lint": ["ruff check .", "ruff format --check .", "mypy", "lint-imports", "deptry ."],
}


def call(*command: object) -> None:
    if status := subprocess.call(list(map(str, command)), cwd=ROOT):
        sys.exit(status)


def create_environment() -> None:
    if sys.version.startswith(f"{PYTHON}."):
        call(sys.executable, "-m", "venv", VENV)
        return
    print(f"fsalgos runs on Python {PYTHON} here. uv will find it, or else download it.", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        tools = Path(folder, SCRIPTS)
        call(sys.executable, "-m", "venv", folder)
        call(tools / "python", "-m", "pip", "install", "--quiet", "uv")
        call(tools / "uv", "run", "--no-project", "--python", PYTHON, "python", "-m", "venv", VENV)


def install(with_tools: bool) -> None:
    stamps = [VENV / "installed", *([VENV / "installed-dev"] if with_tools else [])]
    changed = max((ROOT / name).stat().st_mtime for name in ("pyproject.toml", "constraints.txt"))
    if stamps[-1].exists() and stamps[-1].stat().st_mtime >= changed:
        return
    if not (VENV / "pyvenv.cfg").exists():
        create_environment()
    print(f"Installing into {VENV}. The first time, this takes a few minutes.", flush=True)
    wanted = ["--constraint", "constraints.txt", "--editable", ".[dev]" if with_tools else "."]
    call(PROGRAMS / "python", "-m", "pip", "install", "--quiet", *wanted)
    for stamp in stamps:
        stamp.touch()


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1] not in COMMANDS:
        sys.exit(__doc__)
    install(with_tools=sys.argv[1] != "run")
    for line in COMMANDS[sys.argv[1]]:
        program, *arguments = line.split()
        call(PROGRAMS / program, *arguments)


if __name__ == "__main__":
    main()
