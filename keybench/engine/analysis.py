"""One analysis of each text, for all the methods of a run.

Only tags are kept on disk: tokens take less time to find again than to load.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from keybench.data.model import Document, Item, Task
from keybench.engine.cache import Cache, Entry
from keybench.engine.executors import Executor, Job
from keybench.engine.fingerprints import analyzer_digest, digest, item_digest
from keybench.methods.base import Batch
from keybench.methods.batches import in_batches
from keybench.progress import Advance
from keybench.text.analysis import Analyzer
from keybench.text.corpus import Corpus

_TOKENS_KEPT = 1_300_000  # in analyzed batches, which each method's fit would otherwise build again


class Texts(NamedTuple):
    """A batch as methods may see it."""

    items: list[Item]
    digests: list[bytes]
    key: str


class Tagged(NamedTuple):
    tags: list[bytes]  # of each item
    seconds: float


def analyzed(
    analyzer: Analyzer, items: Sequence[Item], tags: bytes | None, needs_tags: bool
) -> tuple[Corpus, Tagged | None]:
    """The corpus, and its tags if they had to be computed."""
    start, corpus = time.process_time(), analyzer.analyze(items)
    if tags is not None:
        corpus.known_tags = np.frombuffer(tags, np.uint8)
    if not needs_tags or corpus.known_tags is not None:
        return corpus, None
    flat = corpus.tag.tobytes()
    return corpus, Tagged(
        [flat[first:after] for first, after in pairwise(corpus.item_bounds.tolist())],
        time.process_time() - start,
    )


def _tag(analyzer: Analyzer, items: Sequence[Item]) -> Tagged | None:
    return analyzed(analyzer, items, None, needs_tags=True)[1]


class Analysis:
    def __init__(
        self, analyzer: Analyzer, task: Task, batch_size: int, cache: Cache, executor: Executor
    ) -> None:
        self.analyzer, self.key, self.batch_size = analyzer, analyzer_digest(analyzer), batch_size
        self._task, self._cache, self._executor = task, cache, executor
        self._tags: dict[bytes, bytes] = {}  # by item, since cross-validation regroups them
        self._seconds: dict[str, float] = {}
        self._kept: dict[str, Corpus] = {}

    @property
    def seconds(self) -> float:
        """CPU time of the tagging, whenever it was done."""
        return sum(self._seconds.values())

    def texts(self, documents: Sequence[Document]) -> Texts:
        items = [document.item(self._task) for document in documents]
        digests = list(map(item_digest, items))
        return Texts(items, digests, digest("analysis", self.key, b"".join(digests).hex()))

    def known_tags(self, texts: Texts) -> bytes | None:
        if not all(item in self._tags for item in texts.digests):
            if (entry := self._cache.get(texts.key)) is None:
                return None
            tags = [entry.content[first:after] for first, after in pairwise(entry.facts["bounds"])]
            self._remember(texts, Tagged(tags, entry.facts["seconds"]))
        return b"".join(self._tags[item] for item in texts.digests)

    def store(self, texts: Texts, tagged: Tagged | None) -> None:
        if tagged is not None:
            self._remember(texts, tagged)
            bounds = np.cumsum([0, *map(len, tagged.tags)]).tolist()
            self._cache.put(
                texts.key, Entry({"bounds": bounds, "seconds": tagged.seconds}, b"".join(tagged.tags))
            )

    def _remember(self, texts: Texts, tagged: Tagged) -> None:
        self._tags.update(zip(texts.digests, tagged.tags, strict=True))
        self._seconds[texts.key] = tagged.seconds

    def tag_ahead(self, documents: Iterable[Document], advance: Advance) -> None:
        """Tag what isn't yet, on the executor."""

        def jobs() -> Iterator[tuple[Texts, Job | None]]:
            for texts in map(self.texts, in_batches(documents, self.batch_size)):
                yield (
                    texts,
                    partial(_tag, self.analyzer, texts.items) if self.known_tags(texts) is None else None,
                )

        for texts, tagged in self._executor.map(
            jobs(), sum(1 for _ in in_batches(documents, self.batch_size))
        ):
            self.store(texts, tagged)
            advance(len(texts.items))

    def batches(self, documents: Iterable[Document]) -> Iterator[Batch]:
        for batch in in_batches(documents, self.batch_size):
            texts = self.texts(batch)
            if (corpus := self._kept.get(texts.key)) is None:
                corpus = self.analyzer.analyze(texts.items)
                if sum(len(kept.word) for kept in self._kept.values()) < _TOKENS_KEPT:
                    self._kept[texts.key] = corpus
            if corpus.known_tags is None and (tags := self.known_tags(texts)) is not None:
                corpus.known_tags = np.frombuffer(tags, np.uint8)
            yield Batch(corpus, batch)
            corpus.release()

    def forget_batches(self) -> None:
        self._kept.clear()
