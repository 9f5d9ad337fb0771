"""Where batches are worked on. A job carries all its input and returns all its output, so no disk is shared."""

import logging
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from keybench.config.settings import ExecutorSettings
from keybench.engine.fingerprints import versions
from keybench.errors import InputError, require_extra

if TYPE_CHECKING:
    from keybench.engine.workers import Workers

logger = logging.getLogger(__name__)

Context = TypeVar("Context")
Job = Callable[[], Any]
Jobs = Iterable[tuple[Context, Job | None]]

_SECONDS_WORTH_WORKERS = 8.0  # each worker imports the libraries and loads the tagger again
_CONNECT_SECONDS = 10


class Executor:
    """Runs jobs one after the other, in this process."""

    def map(
        self, jobs: Jobs[Context], count: int | None = None, eager: bool = False
    ) -> Iterator[tuple[Context, Any]]:
        """Each context with its job's result (None without a job), in order. There are about `count` jobs.

        Workers get a few jobs at a time, which bounds memory. If `eager`, they get them all before this returns.
        """
        return ((context, job and job()) for context, job in jobs)

    def expect(self, seconds: float) -> None:
        """A rough notice of the CPU time that the jobs to come will take."""

    def close(self) -> None:
        pass


def _through(
    submit: Callable[[Job], Any], workers: int, jobs: Jobs[Context], eager: bool
) -> Iterator[tuple[Context, Any]]:
    submitted = ((context, job and submit(job)) for context, job in jobs)
    waiting = deque(submitted if eager else ())

    def results() -> Iterator[tuple[Context, Any]]:
        while True:
            waiting.extend(islice(submitted, max(2 * workers - len(waiting), 0)))
            if not waiting:
                return
            context, future = waiting.popleft()
            yield context, future and future.result()

    return results()


class LocalExecutor(Executor):
    """Starts in this process, and moves to one process a core once there is work that is worth their start-up."""

    def __init__(self, workers: int | None) -> None:
        self._workers = workers
        self._pool: Workers | None = None
        self._seconds_here = 0.0

    def map(
        self, jobs: Jobs[Context], count: int | None = None, eager: bool = False
    ) -> Iterator[tuple[Context, Any]]:
        if self._workers is None:
            return self._here_at_first(iter(jobs), count or 0, eager)
        if self._workers == 1:
            return super().map(jobs)
        return _through(self._submit, self._workers, jobs, eager)

    def _here_at_first(
        self, jobs: Iterator[tuple[Context, Job | None]], count: int, eager: bool
    ) -> Iterator[tuple[Context, Any]]:
        times = []
        while self._workers is None:
            if (taken := next(jobs, None)) is None:
                return
            (context, job), start = taken, time.process_time()
            result, count = job and job(), count - 1
            if job is not None:
                times.append(time.process_time() - start)
                self._seconds_here += times[-1]
            yield context, result
            # The first job also pays for imports, so it decides only if it is very slow.
            if count > 1 and (len(times) > 1 or sum(times) > _SECONDS_WORTH_WORKERS):
                self.expect(min(times) * count)
            self.expect(self._seconds_here / 2)  # many short stages add up
        yield from self.map(jobs, eager=eager)

    def expect(self, seconds: float) -> None:
        if self._workers is None and seconds > _SECONDS_WORTH_WORKERS:
            from joblib.externals import loky

            self._workers = loky.cpu_count()

    def _submit(self, job: Job) -> "Future[Any]":
        from keybench.engine.workers import Workers

        self._pool = self._pool or Workers(self._workers or 1)
        return self._pool.submit(job)

    def close(self) -> None:
        if self._pool is not None:
            self._pool.kill()


@dataclass(frozen=True)
class _Sealed:
    """A result that Dask must pickle whole. It sends plain containers in a form that loses named tuples' types."""

    value: Any


def _checked(job: Job, expected: dict[str, str]) -> _Sealed:
    """A worker with other code would put other results under our cache keys."""
    differing = [name for name in expected.keys() & versions().keys() if expected[name] != versions()[name]]
    if set(differing) - {"python"}:
        raise InputError(
            f"A Dask worker has other versions of: {', '.join(sorted(differing))}. Install the same on all."
        )
    return _Sealed(job())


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
        self._had_workers = True

    def map(
        self, jobs: Jobs[Context], count: int | None = None, eager: bool = False
    ) -> Iterator[tuple[Context, Any]]:
        threads = sum(self._client.nthreads().values())
        if self._had_workers and not threads:
            logger.warning(
                "The Dask scheduler has no workers. The run waits for one: start it with `dask worker`."
            )
        self._had_workers = bool(threads)
        results = _through(self._submit, max(threads, 2), jobs, eager)
        return ((context, sealed and sealed.value) for context, sealed in results)

    def _submit(self, job: Job) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")  # scattered data is lost with its worker
            return self._client.submit(_checked, job, versions(), pure=False)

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
