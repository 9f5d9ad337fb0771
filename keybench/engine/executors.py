"""Where batches are worked on. A job carries all its input and returns all its output, so no disk is shared."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from keybench.config.settings import ExecutorSettings
from keybench.engine.fingerprints import versions
from keybench.errors import InputError, require_extra

if TYPE_CHECKING:
    from keybench.engine.workers import Workers

logger = logging.getLogger(__name__)

Context = TypeVar("Context")
Job = Callable[[], Any]

_SECONDS_WORTH_WORKERS = 8.0  # each worker imports the libraries and loads the tagger again
_CONNECT_SECONDS = 10


class Executor:
    """Runs jobs one after the other, in this process."""

    def map(self, jobs: Iterable[tuple[Context, Job | None]], count: int) -> Iterator[tuple[Context, Any]]:
        """Each context with its job's result (None without a job), in order. There are about `count` jobs."""
        for context, job in jobs:
            yield context, job and job()

    def close(self) -> None:
        pass


def _through(
    submit: Callable[[Job], Any], width: int, jobs: Iterable[tuple[Context, Job | None]]
) -> Iterator[tuple[Context, Any]]:
    """Keep `width` jobs under way: enough for every worker, and a bound on memory."""
    waiting: deque[tuple[Context, Any]] = deque()

    def oldest() -> tuple[Context, Any]:
        context, future = waiting.popleft()
        return context, future and future.result()

    for context, job in jobs:
        waiting.append((context, job and submit(job)))
        if len(waiting) >= width:
            yield oldest()
    while waiting:
        yield oldest()


class LocalExecutor(Executor):
    """Starts in this process, and moves to one process a core once the work left is worth their start-up."""

    def __init__(self, workers: int | None) -> None:
        self._workers = workers
        self._pool: Workers | None = None

    def map(self, jobs: Iterable[tuple[Context, Job | None]], count: int) -> Iterator[tuple[Context, Any]]:
        remaining, fastest, timed = iter(jobs), float("inf"), 0
        while count <= 1 or not (self._pool or self._workers):
            if (taken := next(remaining, None)) is None:
                return
            (context, job), start = taken, time.perf_counter()
            result, count = job and job(), count - 1
            if job is not None:
                fastest, timed = min(fastest, time.perf_counter() - start), timed + 1
            yield context, result
            # The first job also pays for imports, so it decides only if it is very slow.
            if (
                timed
                and fastest * count > _SECONDS_WORTH_WORKERS
                and count > 1
                and (timed > 1 or fastest > _SECONDS_WORTH_WORKERS)
            ):
                break
        yield from self._in_processes(remaining)

    def _in_processes(self, jobs: Iterable[tuple[Context, Job | None]]) -> Iterator[tuple[Context, Any]]:
        from joblib.externals import loky

        from keybench.engine.workers import Workers

        workers = self._workers or loky.cpu_count()
        if workers == 1:
            return super().map(jobs, 0)
        self._pool = self._pool or Workers(workers)
        return _through(self._pool.submit, 2 * workers, jobs)

    def close(self) -> None:
        if self._pool is not None:
            self._pool.kill()


def _checked(job: Job, expected: dict[str, str]) -> Any:
    """A worker with other code would put other results under our cache keys."""
    differing = [name for name in expected.keys() & versions().keys() if expected[name] != versions()[name]]
    if set(differing) - {"python"}:
        raise InputError(
            f"A Dask worker has other versions of: {', '.join(sorted(differing))}. Install the same on all."
        )
    return job()


class DaskExecutor(Executor):
    """Dask runs a job again if its worker dies."""

    def __init__(self, address: str) -> None:
        require_extra("dask", "distributed", "executor=dask")
        from distributed import Client

        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, or check the address."
            ) from error

    def map(self, jobs: Iterable[tuple[Context, Job | None]], count: int) -> Iterator[tuple[Context, Any]]:
        threads = sum(self._client.nthreads().values())
        if not threads:
            logger.warning(
                "The Dask scheduler has no workers. The run waits for one: start it with `dask worker`."
            )
        return _through(
            lambda job: self._client.submit(_checked, job, versions(), pure=False), 2 * max(threads, 2), jobs
        )

    def close(self) -> None:
        self._client.close()


@contextmanager
def open_executor(settings: ExecutorSettings) -> Iterator[Executor]:
    if settings.address is not None:
        executor: Executor = DaskExecutor(settings.address)
    else:
        executor = LocalExecutor(settings.workers) if settings.name == "local" else Executor()
    try:
        yield executor
    except BrokenExecutor as error:
        raise OSError(
            "A worker process died, perhaps for lack of memory. Finished work is kept: run again with executor=serial."
        ) from error
    finally:
        executor.close()
