"""Results by the digest of all that they depend on. Losing an entry costs time, and nothing else."""

import json
import logging
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from keybench.files import write_atomic

logger = logging.getLogger(__name__)
_CHECKSUM_BYTES = 32


class Entry(NamedTuple):
    facts: dict[str, Any]  # JSON values
    content: bytes


class Cache:
    """Entries are written atomically and checked when read, so that runs may share a cache, or be killed."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder  # None: nothing is kept
        self._has_warned = False

    def get(self, key: str) -> Entry | None:
        if self.folder is None:
            return None
        try:
            stored = (self.folder / key[:2] / key[2:]).read_bytes()
        except OSError:
            return None
        checksum, body = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != _checksum(key, body):
            return None
        facts, _, content = body.partition(b"\n")
        return Entry(json.loads(facts), content)

    def put(self, key: str, entry: Entry) -> None:
        if self.folder is None:
            return
        body = json.dumps(entry.facts).encode() + b"\n" + entry.content
        try:
            write_atomic(self.folder / key[:2] / key[2:], _checksum(key, body) + body)
        except OSError as error:
            if not self._has_warned:
                logger.warning(
                    "Results can't be cached in %s (%s). The run goes on without.",
                    self.folder,
                    error.strerror,
                )
            self._has_warned = True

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


def _checksum(key: str, body: bytes) -> bytes:
    return sha256(key.encode() + body).digest()
