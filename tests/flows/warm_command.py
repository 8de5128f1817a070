"""The `fsalgos` command, forked for each line on stdin from a process that has done its imports.

They take most of a small run's time. Each run is still a process of its own, with nothing left from another.
"""

import gc
import json
import os
import signal
import sys
import threading
import warnings
from importlib import import_module

from flows.cli.main import main
from flows.cli.run_flow import quieten_prefect
from flows.runtime.launch import FLOWS, load_flow
from tasks.tracking.tracker import _import_mlflow

HEAVY = """mlflow.store.tracking.sqlalchemy_store mlflow.pyfunc alembic.script
fsalgos.classifiers.svm_kernel fsalgos.report.result_files matplotlib.figure scipy.stats"""

gc.disable()
quieten_prefect()
_import_mlflow()
for name in FLOWS:
    load_flow(name)
for name in HEAVY.split():
    import_module(name)
gc.freeze()
gc.enable()
assert threading.active_count() == 1  # the other thread is that of Arrow's allocator, which is safe to fork
warnings.filterwarnings("ignore", "This process .* is multi-threaded", DeprecationWarning)

for line in sys.stdin:
    os.environ["FSALGOS_HOME"], folder, sys.argv, streams = json.loads(line)
    if not (child := os.fork()):
        signal.alarm(400)
        os.chdir(folder)
        for number, path in enumerate([os.devnull, *streams]):
            os.dup2(os.open(path, os.O_RDWR | os.O_CREAT | os.O_TRUNC), number)
        main()
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
