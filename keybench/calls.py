"""Calls to a slow, unreliable function: in batches, several at a time, retried, and never repeated."""

import asyncio
import inspect
import threading
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextvars import copy_context
from functools import cache
from typing import Any, NamedTuple

from keybench.errors import InputError, SetupError, described, name_some
from keybench.progress import Advance
from keybench.redaction import without_secrets
from keybench.retries import is_passing, retrying
from keybench.store import Store


class Request(NamedTuple):
    key: str  # of all in the input that can change the answer
    document: str  # its id, for messages
    input: Any


class CallError(InputError):
    """A lasting failure. Its message names the document, and reads on from the name of what was called."""

    def __init__(self, documents: Sequence[str], cause: str) -> None:
        self.where = f"document{'s' * (len(documents) > 1)} {name_some(documents)}"
        self.documents, self.cause = documents, without_secrets(cause)
        super().__init__(f"failed on {self.where}: {self.cause}")


def answers(
    function: Callable[[list[Any]], Any],
    requests: Sequence[Request],
    store: Store,
    batch: int = 1,
    concurrency: int = 1,
    advance: Advance = lambda steps: None,
    finish: Callable[[Any], Any] = lambda output: output,
    skips_failures: bool = False,
) -> list[Any]:
    """One answer for each request. Only those that the store lacks are asked for, and each is stored at once.

    `function` is plain or async, and takes a list of inputs. `finish` turns each of its outputs into a JSON value,
    or refuses it. After a lasting failure no new call starts, and those in flight are still stored. With
    `skips_failures`, a document that the function can't take gets None in place of an answer.
    """
    missing = list({each.key: each for each in requests if each.key not in store.values}.values())
    advance(len(requests) - len(missing))
    batches = [missing[start : start + batch] for start in range(0, len(missing), batch)]
    caller = _Caller(function, finish, store, advance, skips_failures)
    caller.work_through(batches, min(concurrency, len(batches)))
    return [store.values.get(each.key) for each in requests]


class _Stopped(BaseException):
    """Ends a wait between two attempts."""


class _Caller:
    def __init__(
        self,
        function: Callable[[list[Any]], Any],
        finish: Callable[[Any], Any],
        store: Store,
        advance: Advance,
        skips_failures: bool,
    ) -> None:
        self._function, self._finish, self._store, self._advance = function, finish, store, advance
        self._skips_failures = skips_failures
        self._stop = threading.Event()
        self._failures: list[BaseException] = []

    def work_through(self, batches: Sequence[Sequence[Request]], threads: int) -> None:
        queue = iter(batches)
        # Daemons, so that a call that hangs can't outlast Ctrl-C. A lone call stays in the caller's thread.
        helpers = [
            threading.Thread(target=copy_context().run, args=(self._work, queue), daemon=True)
            for _ in range(threads if threads > 1 else 0)
        ]
        try:
            for helper in helpers:
                helper.start()
            for helper in helpers:
                helper.join()
            self._work(queue)
        finally:
            self._stop.set()
        if self._failures:
            raise self._failures[0]

    def _work(self, queue: Iterator[Sequence[Request]]) -> None:
        try:
            while not self._stop.is_set() and (batch := next(queue, None)):
                self._answer(batch)
        except BaseException as failure:
            self._failures.append(failure)
            self._stop.set()

    def _answer(self, batch: Sequence[Request]) -> None:
        try:
            outputs = retrying(self._sleep)(self._call, [each.input for each in batch])
        except SetupError:
            raise
        except Exception as error:
            if is_passing(error) or (len(batch) == 1 and not self._skips_failures):
                raise _failure(batch, error) from error
            for request in batch if len(batch) > 1 else ():  # alone, to find the document at fault
                self._answer([request])
            return
        if not isinstance(outputs, list) or len(outputs) != len(batch):
            got = f"{len(outputs)} outputs" if isinstance(outputs, list) else f"{outputs!r:.60}"
            raise _failure(
                batch, InputError(f"it must return a list of {len(batch)}, one for each, not {got}.")
            )
        finished, refusals = {}, []
        for request, output in zip(batch, outputs, strict=True):
            try:
                finished[request.key] = self._finish(output)
            except InputError as error:
                refusals.append(_failure([request], error))
        self._store.add(finished)
        self._advance(len(finished))
        if refusals and not self._skips_failures:
            raise refusals[0]

    def _call(self, inputs: list[Any]) -> Any:
        try:
            return listed(self._function(inputs))
        except SystemExit as stop:  # which would end the run without scores, and perhaps with status 0
            raise SetupError(f"it called sys.exit({stop.code!r}).") from stop

    def _sleep(self, seconds: float) -> None:
        if self._stop.wait(seconds):
            raise _Stopped


def listed(result: Any) -> Any:
    """A call's outputs as a list, if they are any kind of sequence."""
    outputs = awaited(result)
    is_listing = isinstance(outputs, Iterable) and not isinstance(outputs, str | bytes | Mapping | Set)
    return list(outputs) if is_listing else outputs


def awaited(result: Any) -> Any:
    """The result of a plain or an async call. It works where a loop is already running, as in a notebook."""
    if not inspect.isawaitable(result):
        return result

    async def wait(awaitable: Awaitable[Any]) -> Any:
        return await awaitable

    with _LOOP_LOCK:
        loop = _loop()
    return asyncio.run_coroutine_threadsafe(wait(result), loop).result()


_LOOP_LOCK = threading.Lock()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """One for the process, since an async client stays bound to the first loop that it meets."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _failure(batch: Sequence[Request], error: Exception) -> CallError:
    return CallError([each.document for each in batch], described(error))
