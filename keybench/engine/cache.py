"""Results by the digest of all that they depend on. Losing an entry costs time, and nothing else."""

import json
import logging
import os
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from keybench.engine.housekeeping import note_written, size_limit
from keybench.files import cache_folder, write_atomic

logger = logging.getLogger(__name__)
_CHECKSUM_BYTES = 32


class Entry(NamedTuple):
    facts: dict[str, Any]  # JSON values
    content: bytes


class Cache:
    """Entries are written atomically and checked when read, so that runs may share a cache, or be killed."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder  # None: nothing is kept

    def __contains__(self, key: str) -> bool:
        return self.folder is not None and os.path.isfile(self.folder / key)  # noqa: PTH113 (never raises)

    def get(self, key: str) -> Entry | None:
        if self.folder is None:
            return None
        try:
            with (self.folder / key).open("rb") as file:
                checksum, header, packed = file.read(_CHECKSUM_BYTES), file.readline(), file.read()
        except OSError:
            return None
        if checksum != _checksum(key, header, packed):
            return None
        with suppress(OSError):
            os.utime(self.folder / key)  # the least recently used go first
        size, facts = json.loads(header)
        return Entry(facts, _codec().decompress(packed, size, asbytes=True))

    def put(self, key: str, entry: Entry) -> None:
        if self.folder is None:
            return
        header = json.dumps([len(entry.content), entry.facts]).encode() + b"\n"
        packed = _codec().compress(entry.content, asbytes=True)
        stored = b"".join([_checksum(key, header, packed), header, packed])
        try:
            write_atomic(self.folder / key, stored)
            self._written(len(stored))
        except OSError as error:
            root = cache_folder()
            _warn_once(root if self.folder.is_relative_to(root) else self.folder, error.strerror)

    def _written(self, size: int) -> None:
        pass

    def workspace(self, key: str) -> Path | None:
        """A folder for a method's checkpoints, unless the cache can't be written."""
        if self.folder is None:
            return None
        folder = self.folder / "checkpoints" / key[:32]
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError:
            return None
        return folder


class LimitedCache(Cache):
    """A part of the user's cache folder, whose results share one limit on their size."""

    def __init__(self, part: str) -> None:
        self._root, self._limit = cache_folder(), size_limit()
        super().__init__(self._root / part)

    def _written(self, size: int) -> None:
        note_written(self._root, size, self._limit)


@cache
def _warn_once(folder: Path, cause: str | None) -> None:
    logger.warning("Results can't be cached in %s (%s). The run goes on without.", folder, cause)


def _codec() -> Any:
    import pyarrow

    return pyarrow.Codec("zstd", compression_level=1)


def _checksum(key: str, header: bytes, packed: bytes) -> bytes:
    hasher = sha256(packed)
    hasher.update(header + key.encode())
    return hasher.digest()
