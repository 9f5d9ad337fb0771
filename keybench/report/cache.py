"""Plots, p-values and the explorer's data, kept by their content so that a repeated run doesn't compute them."""

from collections.abc import Callable, Iterable
from functools import cache
from hashlib import sha256

from keybench.engine.cache import Entry, LimitedCache
from keybench.files import PACKAGE

_SOURCES = ("report/*.py", "metrics/**/*.py", "text/*.*")
Cache = Callable[[Iterable[bytes], Callable[[], bytes]], bytes]


@cache
def _source_hash() -> bytes:
    paths = sorted(path for pattern in _SOURCES for path in PACKAGE.glob(pattern))
    return sha256(b"".join(path.read_bytes() for path in paths)).digest()


def cached() -> Cache:
    """It returns `make()`, which must depend on nothing but `inputs` and this package's source."""
    store = LimitedCache("report")

    def kept(inputs: Iterable[bytes], make: Callable[[], bytes]) -> bytes:
        key = sha256(_source_hash())
        for part in inputs:
            key.update(sha256(part).digest())
        if (entry := store.get(key.hexdigest())) is None:
            store.put(key.hexdigest(), entry := Entry({}, make()))
        return entry.content

    return kept


def uncached(inputs: Iterable[bytes], make: Callable[[], bytes]) -> bytes:
    return make()
