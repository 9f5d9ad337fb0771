"""Which faults pass, and how long to wait before trying again."""

import logging
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from typing import Any

from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_random_exponential

from keybench.redaction import without_secrets

logger = logging.getLogger(__name__)

ATTEMPTS = 6
_LONGEST_WAIT = 300.0
_QUIET_SECONDS = 10.0  # before a fault is told again: all calls in flight meet it at once
_PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504, 529)
_PASSING_NAMES = (
    "Timeout",
    "TimedOut",
    "Connect",
    "RateLimit",
    "TooManyRequests",
    "RemoteProtocol",
    "Overloaded",
)
_back_off = wait_random_exponential(multiplier=1, min=0.25, max=30)
_last_told = ("", 0.0)  # a fault, and when


def is_passing(error: BaseException | None) -> bool:
    """Rate limits, server errors, time-outs and lost connections, as any HTTP client raises or wraps them."""
    if not isinstance(error, Exception):
        return False
    if (status := _status(error)) is not None:
        return status in _PASSING_STATUSES
    names = " ".join(kind.__name__ for kind in type(error).__mro__)
    said = str(error)[:200].lower()
    return (
        any(name in names for name in (*_PASSING_NAMES, "IncompleteRead", "ChunkedEncoding"))
        or any(words in said for words in ("too many requests", "rate limit", "http 429"))
        or is_passing(error.__cause__ or getattr(error, "reason", None))
    )


def retrying(sleep: Callable[[float], Any] = time.sleep) -> Retrying:
    """`retrying()(function, *arguments)` tries again after passing faults, heeding `Retry-After`."""
    return Retrying(
        sleep=sleep,
        retry=retry_if_exception(is_passing),
        stop=stop_after_attempt(ATTEMPTS),
        wait=_wait,
        before_sleep=_tell,
        reraise=True,
    )


def _status(error: Exception) -> int | None:
    holders = error, getattr(error, "response", None)
    found = (getattr(holder, name, None) for holder in holders for name in ("status_code", "status", "code"))
    return next((status for status in found if isinstance(status, int) and 100 <= status < 600), None)


def _wait(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    headers = (
        getattr(error, "headers", None) or getattr(getattr(error, "response", None), "headers", None) or {}
    )
    asked = str(headers.get("Retry-After") or headers.get("retry-after"))
    for seconds in (float, lambda date: parsedate_to_datetime(date).timestamp() - time.time()):
        try:
            return min(max(0.0, seconds(asked)), _LONGEST_WAIT)
        except ValueError:
            continue
    return _back_off(state)


def _tell(state: RetryCallState) -> None:
    global _last_told
    error = state.outcome and state.outcome.exception()
    said = without_secrets(f"{type(error).__name__}: {error}")[:200]
    if said != _last_told[0] or time.monotonic() > _last_told[1] + _QUIET_SECONDS:
        _last_told = said, time.monotonic()
        logger.warning("Trying again in %.1f s after %s", state.upcoming_sleep, said)
