"""Workers: threads for compiled code, and processes for what holds the GIL, such as segmenting."""

import atexit
import multiprocessing.connection
import multiprocessing.util
import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from itertools import chain, islice
from typing import Any, NoReturn

_IDLE_SECONDS = 60  # a comparison needs them again at its end
_started: list[Any] = []


def available_cores() -> int:
    """The cores that this process may use, within any container's limit."""
    import loky

    return loky.cpu_count()


def in_process[T](function: Callable[..., T], *arguments: Any, workers: int | None) -> T:
    pool = _pool(workers)
    with _explaining_kills():
        return _result(pool, pool.submit(function, *arguments)) if pool else function(*arguments)


def map_in_processes[T](
    function: Callable[[Any], T], items: Iterable[Any], workers: int | None
) -> Iterator[T]:
    """Results in order, reading only a little ahead. A single item is not worth a process."""
    with _explaining_kills():
        yield from _in_order(function, items, workers, _pool, _result)


def map_in_threads[T](function: Callable[[Any], T], items: Iterable[Any], workers: int | None) -> Iterator[T]:
    """Like `map_in_processes`."""
    with ExitStack() as stack:

        def start(count: int | None) -> Executor:
            return stack.enter_context(ThreadPoolExecutor(count or available_cores()))

        yield from _in_order(function, items, workers, start, lambda _, future: future.result())


def side_by_side(jobs: Sequence[Callable[[], Any]], workers: int | None) -> list[Any]:
    return list(map_in_threads(lambda job: job(), jobs, workers))


def _in_order[T](
    function: Callable[[Any], T],
    items: Iterable[Any],
    workers: int | None,
    start: Callable[[int | None], Executor | None],
    result: Callable[[Executor, Future[T]], T],
) -> Iterator[T]:
    items = iter(items)
    first = [] if workers == 1 or _is_worker() else list(islice(items, 2))
    pool = start(workers) if len(first) > 1 else None
    if pool is None:
        yield from map(function, chain(first, items))
        return
    pending: deque[Future[T]] = deque()
    ahead = 2 * (workers or available_cores())
    for item in chain(first, items):
        pending.append(pool.submit(function, item))
        if len(pending) > ahead:
            yield result(pool, pending.popleft())
    while pending:
        yield result(pool, pending.popleft())


def _result[T](pool: Any, future: Future[T]) -> T:
    """If a worker is killed while it sends a result, loky waits for the rest for ever.

    This is all that we use of loky's internals.
    """
    while not wait([future], timeout=1).done:
        workers = list(pool._processes.values())
        with suppress(OSError, ValueError, AttributeError):  # loky has noticed, and is closing these itself
            ended = [each for each in workers if multiprocessing.connection.wait([each.sentinel], 0)]
            if any(each.pid in pool._processes for each in ended):  # one that retires is struck off first
                for worker in workers:
                    worker.terminate()
                pool._result_queue._writer.close()  # with no writer left, the wait ends in an error
    return future.result()


@contextmanager
def _explaining_kills() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise ChildProcessError(
            "A worker process was killed, most likely for lack of memory. Free some, or use fewer workers"
        ) from error


def _is_worker() -> bool:
    """Inside somebody else's worker (joblib's, Dask's), the cores are already shared out."""
    return bool(multiprocessing.parent_process() or multiprocessing.current_process().daemon)


def _pool(workers: int | None) -> Executor | None:
    if workers == 1 or _is_worker():
        return None
    import loky

    # loky replaces a worker that was idle for long, and loses no job by it.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    # Unlike multiprocessing, loky does not run the caller's script again in each worker.
    owner = _owner(os.getpid())
    pool = owner.submit(
        loky.get_reusable_executor,
        workers or available_cores(),
        timeout=_IDLE_SECONDS,
        initializer=_follow_parent,
        initargs=(os.getpid(),),
        env={"PYTHONSAFEPATH": "1", "OPENBLAS_NUM_THREADS": "1"},
    ).result()
    _started[:] = [pool]
    return pool


@cache
def _owner(process: int) -> Executor:
    """loky keeps a pool for each thread that asks, so only this one does. A forked process needs its own."""
    return ThreadPoolExecutor(1)


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""

    def watch() -> None:
        import psutil

        try:
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@atexit.register
def _stop_workers() -> None:
    """A pool that outlives loky's own module prints a traceback."""
    while _started:
        _started.pop().shutdown(kill_workers=True)


def exit_at_once(status: int) -> NoReturn:
    """Without Python's slow teardown, apart from freeing the pool's semaphores, or loky reports a leak."""
    _stop_workers()
    multiprocessing.util._run_finalizers(0)  # type: ignore[attr-defined]
    os._exit(status)
