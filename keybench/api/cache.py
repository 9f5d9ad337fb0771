"""kb.cache_sizes, kb.prune_cache and kb.clear_cache."""

from keybench.engine import housekeeping
from keybench.engine.housekeeping import KINDS, cached_files, parse_size, size_limit
from keybench.errors import InputError, unknown_name
from keybench.files import cache_folder

__all__ = ["KINDS", "cache_sizes", "clear_cache", "prune_cache", "size_limit"]


def cache_sizes() -> dict[str, int]:
    """The bytes that the cache holds of each kind: results, checkpoints, downloads and answers."""
    sizes = dict.fromkeys(KINDS, 0)
    for file in cached_files(cache_folder()):
        sizes[file.kind] += file.size
    return sizes


def prune_cache(to: str | int | None = None, days: float | None = None) -> int:
    """Remove the least recently used results, and return the bytes freed.

    What stays fits into `to` ("500MB", or bytes; the cache's limit by default), and was used in the last `days`.
    """
    if days is not None and not days >= 0:
        raise InputError(f"The days must be 0 or more, not {days}.")
    most = (
        size_limit() if to is None else parse_size(f"{to}B" if isinstance(to, int) else str(to), "The size")
    )
    return housekeeping.prune(cache_folder(), most, float("inf") if days is None else days)


def clear_cache(*kinds: str) -> int:
    """Remove all of these kinds, or else the results, and return the bytes freed."""
    for kind in (kind for kind in kinds if kind not in KINDS):
        raise unknown_name("kind of cached file", kind, KINDS)
    root = cache_folder()
    chosen = [file for file in cached_files(root) if file.kind in (kinds or ("results",))]
    return housekeeping.remove(root, chosen)
