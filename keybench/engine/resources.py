"""What the engine works with: its caches and its executor."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from keybench.config.settings import Settings
from keybench.digests import digest
from keybench.engine.cache import Cache, LimitedCache
from keybench.engine.executors import Executor, open_executor
from keybench.engine.fingerprints import versions
from keybench.methods.batches import BATCH_SIZE
from keybench.store import answers_folder


@dataclass(frozen=True)
class Resources:
    """By default nothing is kept, and all work is done in this process."""

    results: Cache = field(default_factory=Cache)  # of one version of keybench and its libraries
    answers: Path | None = None  # text methods' answers and states, which outlive an upgrade
    executor: Executor | None = None
    batch_size: int = BATCH_SIZE


@contextmanager
def open_resources(settings: Settings, own_folder: Path | None = None) -> Iterator[Resources]:
    """With `cache=false`, work is kept in `own_folder`, if at all, so that a stopped run can resume."""
    version = digest(versions())[:16]
    results = (
        LimitedCache(f"results/{version}") if settings.cache else Cache(own_folder and own_folder / version)
    )
    answers = answers_folder() if settings.cache else own_folder and own_folder / "answers"
    with open_executor(settings.executor) as executor:
        yield Resources(results, answers, executor, settings.batch_size)
