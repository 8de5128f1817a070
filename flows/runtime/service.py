"""A background service that runs for exactly as long as somebody holds a lease on it.

Runs on one home share it, and it stops by itself when the last of them ends, however that happens.
"""

import json
import os
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil

from tasks.store.leases import Lease, held_and_abandoned, lock
from tasks.tracking.addresses import ServerError

_START_SECONDS = 180
# Ctrl-C, or closing the terminal, is for one run, which other users of the service outlive.
_APART: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    _APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
# Given a port, the module to run, its arguments and its environment.
type Recipe = Callable[[int], tuple[list[str], Mapping[str, str]]]


class Service:
    def __init__(self, folder: Path, recipe: Recipe, preferred_port: int = 0) -> None:
        self.folder = folder
        self.log = folder / "log.txt"
        self._recipe, self._preferred_port = recipe, preferred_port
        self._child: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        with lock(self.folder / "guard.lock"):
            self._lease = Lease(self.folder / "users")
            if not (running := find_service(self.folder)):
                running = self._start()
            self._process, self.port = running
        return self

    def __exit__(self, *_: object) -> None:
        self._lease.end()
        deadline = time.monotonic() + 10
        while self.alive and not held_and_abandoned(self.folder / "users")[0] and time.monotonic() < deadline:
            time.sleep(0.01)
        if self._child:
            self._child.poll()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def alive(self) -> bool:
        return _alive(self._process)

    @property
    def listening(self) -> bool:
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=0.2):
            return True
        return False

    def wait_until_listening(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while self.alive and time.monotonic() < deadline:
            if self.listening:
                return
            time.sleep(0.02)
        raise self.failure("did not start")

    def failure(self, what: str) -> ServerError:
        lines = self.log.read_text(encoding="utf-8", errors="replace").strip().splitlines()
        cause = next((line for line in reversed(lines) if "Error" in line), "it gave no reason")
        return ServerError(f"The local {self.folder.name} {what}: {cause[:300]}. Its log is {self.log}.")

    def _start(self) -> tuple[psutil.Process, int]:
        port = _free_port(self._preferred_port)
        command, environment = self._recipe(port)
        token = uuid.uuid4().hex  # the keeper's own pid will not do: on Windows, python.exe may be a launcher
        ours = {"PYTHONSAFEPATH": "1", "PYTHONPATH": _import_path(), "PYTHONIOENCODING": "utf-8"}
        with self.log.open("wb") as log:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", "flows.runtime.keeper", str(self.folder), token, *command],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.folder,
                env={**environment, **ours},
                **_APART,
            )
        process = psutil.Process(self._child.pid)
        address = {"pid": process.pid, "created": process.create_time(), "port": port, "token": token}
        (self.folder / "address.json").write_text(json.dumps(address))
        return process, port


def find_service(folder: Path) -> tuple[psutil.Process, int] | None:
    """The running service's process and port."""
    with suppress(OSError, ValueError, psutil.Error):
        address = json.loads((folder / "address.json").read_bytes())
        process = psutil.Process(address["pid"])
        if abs(process.create_time() - address["created"]) < 2 and _alive(process):
            return process, address["port"]
    return None


def _alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _import_path() -> str:
    """The user's PYTHONPATH, still right from another working directory."""
    parts = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    return os.pathsep.join(str(Path(part).absolute()) for part in parts)


def _free_port(preferred: int) -> int:
    try:
        with socket.create_server(("127.0.0.1", preferred)) as probe:
            return probe.getsockname()[1]
    except OSError:
        if not preferred:
            raise
        return _free_port(0)
