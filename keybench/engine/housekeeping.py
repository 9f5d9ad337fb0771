"""What lies in keybench's cache folder, and how it is kept within its limit.

A file is keybench's only if its whole path has one of the forms below, so a user's own files are never touched.
"""

import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from keybench.errors import InputError

DEFAULT_LIMIT = "2GB"
DAY = 24 * 60 * 60
_ABANDONED_DAYS = 30  # after which a stopped training's checkpoints go
_BLOCK = 4096  # bytes: a file takes a whole number of these
_PRUNED_TO = 0.8  # of the limit, so that a full cache isn't searched again at the next write
_LEDGER = ".keybench-blocks"
_UNITS = {"B": 1, "KB": 10**3, "MB": 10**6, "GB": 10**9, "TB": 10**12}
_SIZE = re.compile(r"(\d{1,15}(?:\.\d{1,15})?) ?([KMGT]?B)")


class Kind(NamedTuple):
    holds: str
    goes: str
    paths: str  # a pattern for those within the cache folder


_VERSION, _KEY, _PART = "results/[0-9a-f]{16}", "[0-9a-f]{32,64}", r"\.[0-9a-f]{32}\.part"
KINDS = {  # the forms without a version are those of 0.1.0
    "results": Kind(
        "tags, fitted states, predictions and plots",
        "by itself, past the limit",
        f"({_VERSION}|results/[0-9a-f]{{2}}|report)/({_KEY}|{_PART})",
    ),
    "checkpoints": Kind(
        "of trainings that were stopped",
        f"by itself, after {_ABANDONED_DAYS} days",
        f"({_VERSION}|results)/checkpoints/{_KEY}/.+",
    ),
    "downloads": Kind(
        "data sets, WordNet and compiled code",
        "only if you name it",
        rf"downloads/([0-9a-f]{{16}}-[^/]+|{_PART})|nltk_data/corpora/wordnet\.zip|compiled/.+\.nb[ci]",
    ),
    "answers": Kind(
        "costly methods' answers and states, costly metrics' values",
        "only if you name it",
        rf"({_VERSION}/)?answers/((metric-)?{_KEY}\.jsonl|states/({_KEY}|{_PART}|checkpoints/{_KEY}/.+))",
    ),
}
_FOLDERS = ("results", "report", "downloads", "nltk_data", "compiled", "answers")
_ANY_KIND = "|".join(f"(?P<{name}>{kind.paths})" for name, kind in KINDS.items())


class CachedFile(NamedTuple):
    last_used: float
    size: int  # on disk
    kind: str
    path: Path


def parse_size(text: str, place: str) -> int:
    if text.strip() == "0":
        return 0
    if (match := _SIZE.fullmatch(text.strip().upper())) is None:
        raise InputError(f"{place} must be a size with its unit, such as 500MB or 20GB, not {text[:40]!r}.")
    return round(float(match[1]) * _UNITS[match[2]])


def size_limit() -> int:
    return parse_size(os.environ.get("KEYBENCH_CACHE_LIMIT") or DEFAULT_LIMIT, "KEYBENCH_CACHE_LIMIT")


def cached_files(root: Path) -> Iterator[CachedFile]:
    any_kind = re.compile(_ANY_KIND)
    for folder, _, names in (step for top in _FOLDERS for step in os.walk(root / top)):
        within = Path(folder).relative_to(root).as_posix()
        for name in names:
            if match := any_kind.fullmatch(f"{within}/{name}"):
                with suppress(FileNotFoundError):  # another run has just pruned it
                    status = (path := Path(folder, name)).lstat()
                    size = _blocks(status.st_size) * _BLOCK
                    yield CachedFile(status.st_mtime, size, str(match.lastgroup), path)


def note_written(root: Path, size: int, limit: int) -> None:
    """Prune, if this result takes the cache past its limit.

    The ledger has a byte for each block of results. So one append tells any of several runs the total.
    """
    with (root / _LEDGER).open("ab", buffering=0) as ledger:
        written = ledger.write(bytes(_blocks(size)))
        total = ledger.tell()
    if total * _BLOCK > limit:
        prune(root, round(limit * _PRUNED_TO))
    elif total == written:  # a new ledger, which doesn't know what is there
        prune(root, limit)


def prune(root: Path, most: int, days: float = float("inf")) -> int:
    """Keep the most recently used results that fit into `most` bytes and were used within `days`. Gives bytes freed."""
    files, now = sorted(cached_files(root), reverse=True), time.time()
    gone, total, kept = _abandoned(files, now - _ABANDONED_DAYS * DAY), 0, 0
    for file in (file for file in files if file.kind == "results"):
        total += file.size
        is_being_written = file.path.suffix == ".part" and now - file.last_used < DAY
        if is_being_written or (total <= most and now - file.last_used <= days * DAY):
            kept += file.size
        else:
            gone.append(file)
    freed = remove(root, gone)
    if (root / _LEDGER).exists():
        os.truncate(root / _LEDGER, kept // _BLOCK)
    return freed


def _abandoned(files: Iterable[CachedFile], before: float) -> list[CachedFile]:
    """A training's files go together, by the latest of them."""
    trainings: dict[str, list[CachedFile]] = {}
    for file in (file for file in files if file.kind == "checkpoints"):
        trainings.setdefault(re.findall(f"checkpoints/({_KEY})/", file.path.as_posix())[0], []).append(file)
    return [file for own in trainings.values() if max(own).last_used < before for file in own]


def remove(root: Path, files: Iterable[CachedFile]) -> int:
    """With the folders that this leaves empty. Gives the bytes freed."""
    freed, folders = 0, set()
    for file in files:
        with suppress(FileNotFoundError):
            file.path.unlink()
            freed += file.size
        folders.add(file.path.parent)
    for folder in folders:
        with suppress(OSError):  # at the first that isn't empty
            for inner in folder.relative_to(root), *folder.relative_to(root).parents[:-2]:
                if len(inner.parts) > 1:
                    (root / inner).rmdir()
    return freed


def _blocks(size: int) -> int:
    return -(-size // _BLOCK)
