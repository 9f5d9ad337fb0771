"""A pool of local processes that can be stopped at any moment, without a traceback from its threads or workers."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any

import psutil
from joblib.externals import loky

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_WATCH_SECONDS = 0.2
_FEEDER_SECONDS = 1  # a feeder that was writing to a killed worker never ends


@contextmanager
def _interrupts_postponed() -> Iterator[None]:
    """Ctrl-C takes effect after the block, and never reaches a process that the block starts."""
    with ExitStack() as postponed, ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            handler = signal.signal(
                signal.SIGINT, lambda number, _: postponed.callback(signal.raise_signal, number)
            )
            undo.callback(signal.signal, signal.SIGINT, handler)
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # now, since its start clears the mask
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # for Windows, which has no signal mask
    # loky takes a worker that grows by 300 MB for a leak, and replaces it with a warning. A fit grows by more.
    loky.process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed can't end its workers."""
    with suppress(psutil.Error):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_WATCH_SECONDS)
    os._exit(1)


def _feeders() -> set[threading.Thread]:
    return {thread for thread in threading.enumerate() if thread.name == "QueueFeederThread"}


class Workers:
    def __init__(self, count: int) -> None:
        self._latest: Future[Any] | None = None
        self._others_feeders = _feeders()
        with _interrupts_postponed():
            self._pool = loky.ProcessPoolExecutor(
                count,
                initializer=_start_worker,
                initargs=(os.getpid(),),
                env=_ONE_THREAD,
            )

    def submit(self, job: Callable[[], Any]) -> Future[Any]:
        with _interrupts_postponed():
            future = self._latest = self._pool.submit(job)
        return future

    def kill(self) -> None:
        # loky's manager thread crashes if it is told to kill before it has queued every job. It queues them in order.
        while self._latest and not (self._latest.running() or self._latest.done()):
            time.sleep(0.001)
        self._pool.shutdown(kill_workers=True)
        # The feeder frees the queue's semaphores as it ends. An exit in the middle of that reports them as leaked.
        for feeder in _feeders() - self._others_feeders:
            feeder.join(_FEEDER_SECONDS)
