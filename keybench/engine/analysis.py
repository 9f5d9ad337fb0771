"""One analysis of each text, for all the methods of a run.

Only tags are kept on disk: tokens take less time to find again than to load.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from keybench.data.model import Document, Item, Task
from keybench.engine.cache import Entry
from keybench.engine.executors import Job
from keybench.engine.fingerprints import analyzer_digest, digest, item_digest
from keybench.engine.resources import Resources
from keybench.methods.base import Batch
from keybench.methods.batches import in_batches
from keybench.progress import progress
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
    return corpus, Tagged(_tags_by_item(corpus), time.process_time() - start)


def _tags_by_item(corpus: Corpus) -> list[bytes]:
    flat = corpus.tag.tobytes()
    return [flat[first:after] for first, after in pairwise(corpus.item_bounds.tolist())]


def _tag(analyzer: Analyzer, items: Sequence[Item]) -> Tagged | None:
    return analyzed(analyzer, items, None, needs_tags=True)[1]


class Analysis:
    def __init__(self, analyzer: Analyzer, task: Task, resources: Resources) -> None:
        self.analyzer, self.task, self.resources = analyzer, task, resources
        self._cache = resources.results
        self._tags: dict[bytes, bytes] = {}  # by item, since cross-validation regroups them
        self._seconds: dict[str, float] = {}
        self._kept: dict[str, Corpus] = {}
        self._tagged: list[Iterable[Document]] = []
        self._last: Corpus | None = None

    @cached_property
    def key(self) -> str:
        return analyzer_digest(self.analyzer)

    @property
    def seconds(self) -> float:
        """CPU time of the tagging, whenever it was done."""
        return sum(self._seconds.values())

    def texts(self, documents: Sequence[Document]) -> Texts:
        items = [document.item(self.task) for document in documents]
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

    def tag_ahead(self, documents: Iterable[Document]) -> None:
        """Tag on the executor what isn't yet. Without one, `batches` tags as it goes, which saves a pass."""
        if self.resources.executor is None or any(documents is each for each in self._tagged):
            return
        self._tagged.append(documents)
        sizes = list(map(len, in_batches(documents, self.resources.batch_size)))

        def jobs() -> Iterator[tuple[Texts, Job | None]]:
            for texts in map(self.texts, in_batches(documents, self.resources.batch_size)):
                is_known = self.known_tags(texts) is not None
                yield texts, None if is_known else partial(_tag, self.analyzer, texts.items)

        with progress("Tagging", sum(sizes)) as advance:
            for texts, tagged in self.resources.executor.map(jobs(), len(sizes)):
                self.store(texts, tagged)
                advance(len(texts.items))

    def batches(self, documents: Iterable[Document]) -> Iterator[Batch]:
        """A second pass reuses the tags, the tokens of the first batches, and the whole of a lone one."""
        for batch in in_batches(documents, self.resources.batch_size):
            texts = self.texts(batch)
            if (corpus := self._kept.get(texts.key)) is None:
                corpus = self.analyzer.analyze(texts.items)
                if sum(len(kept.word) for kept in self._kept.values()) < _TOKENS_KEPT:
                    self._kept[texts.key] = corpus
            if corpus is not self._last:
                self.release()
                self._last = corpus
            if corpus.known_tags is None and (tags := self.known_tags(texts)) is not None:
                corpus.known_tags = np.frombuffer(tags, np.uint8)
            yield Batch(corpus, batch)
            if corpus.known_tags is not None and texts.key not in self._kept:
                self._tags.update(zip(texts.digests, _tags_by_item(corpus), strict=True))

    def release(self) -> None:
        """Let go of what methods have worked out for the last batch."""
        if self._last is not None:
            self._last.release()

    def forget_batches(self) -> None:
        self.release()
        self._kept.clear()
        self._last = None
