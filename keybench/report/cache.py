"""Plots, p-values and the explorer's data, kept by their content so that a repeated run doesn't compute them."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from hashlib import sha256

from keybench.files import PACKAGE, cache_folder, write_atomic

_SOURCES = ("report/*.py", "metrics/**/*.py", "text/*.*")
Cache = Callable[[Iterable[bytes], Callable[[], bytes]], bytes]


@cache
def _source_hash() -> bytes:
    paths = sorted(path for pattern in _SOURCES for path in PACKAGE.glob(pattern))
    return sha256(b"".join(path.read_bytes() for path in paths)).digest()


def cached(inputs: Iterable[bytes], make: Callable[[], bytes]) -> bytes:
    """`make()`, which must depend on nothing but `inputs` and this package's source."""
    key = sha256(_source_hash())
    for part in inputs:
        key.update(sha256(part).digest())
    path = cache_folder() / "report" / key.hexdigest()
    with suppress(OSError):
        stored = path.read_bytes()
        if stored[:32] == sha256(stored[32:]).digest():
            return stored[32:]
    content = make()
    with suppress(OSError):  # a cache that can't be written costs only time
        write_atomic(path, sha256(content).digest() + content)
    return content


def uncached(inputs: Iterable[bytes], make: Callable[[], bytes]) -> bytes:
    return make()
