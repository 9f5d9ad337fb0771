"""One analysis of each text, for all the methods of a run.

Only tags are kept on disk: tokens take less time to find again than to load.
"""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import compress, pairwise
from typing import Any, NamedTuple
from uuid import UUID, uuid4

import numpy as np

from keybench.data.model import Document, Item
from keybench.data.tasks import Task
from keybench.engine.cache import Entry
from keybench.engine.executors import Executor, Job
from keybench.engine.fingerprints import analyzer_digest, digest, item_digest
from keybench.engine.resources import Resources
from keybench.engine.stopwatch import Stopwatch
from keybench.methods.base import Batch
from keybench.methods.batches import in_batches
from keybench.progress import progress
from keybench.text.analysis import Analyzer
from keybench.text.corpus import Corpus

_TOKENS_KEPT = 2_000_000  # in analyzed batches, which each method's fit would otherwise build again
_TAG_BYTES_KEPT = 60_000_000  # further tags are read from the cache, a batch at a time
_BYTES_AN_ITEM = 150  # beside its tags


class Texts(NamedTuple):
    """A batch as methods may see it."""

    items: list[Item]
    digests: list[bytes]
    key: str


class Tagged(NamedTuple):
    tags: list[bytes]  # of each item
    seconds: float


class Worked(NamedTuple):
    """What some work on a batch gave, and what it took without the tagging."""

    result: Any
    documents: int
    seconds: float
    wall_seconds: float


def analyzed(
    analyzer: Analyzer, items: Sequence[Item], tags: bytes | None, needs_tags: bool
) -> tuple[Corpus, Tagged | None]:
    """The corpus, and its tags if they had to be computed."""
    start, corpus = time.process_time(), analyzer.analyze(items)
    if tags is not None:
        corpus.known_tags = np.frombuffer(tags, np.uint8)
    return corpus, _tagged(corpus, start) if needs_tags and corpus.known_tags is None else None


def _tagged(corpus: Corpus, start: float) -> Tagged:
    return Tagged(_split_tags(corpus), time.process_time() - start)


def _split_tags(corpus: Corpus) -> list[bytes]:
    flat = corpus.tag.tobytes()
    return [flat[first:after] for first, after in pairwise(corpus.item_bounds.tolist())]


class _Kept(threading.local):
    """The batches, if few, of the analysis that this thread last worked for. A worker keeps them from job to job."""

    def __init__(self) -> None:
        self.owner: UUID | None = None
        self.corpora: dict[str, Corpus] = {}
        self.tokens = 0  # analyzed so far
        self.last: Corpus | None = None

    def corpus(self, owner: UUID, texts: Texts, analyzer: Analyzer) -> Corpus:
        if owner != self.owner:
            self.clear()
            self.owner = owner
        if (corpus := self.corpora.get(texts.key)) is None:
            corpus = analyzer.analyze(texts.items)
            if self.tokens >= _TOKENS_KEPT:  # a small share of a large set would save little
                self.corpora.clear()
            self.corpora[texts.key] = corpus
            self.tokens += len(corpus.word)
        if corpus is not self.last:
            self.release()
            self.last = corpus
        return corpus

    def release(self) -> None:
        if self.last is not None:
            self.last.release()

    def clear(self) -> None:
        self.release()
        self.corpora, self.tokens, self.last = {}, 0, None


_kept = _Kept()


class Analysis:
    def __init__(self, analyzer: Analyzer, task: Task, resources: Resources) -> None:
        self.analyzer, self.task, self.resources = analyzer, task, resources
        self.executor = resources.executor or Executor()
        self._id, self._cache = uuid4(), resources.results
        self._tags: dict[bytes, bytes] = {}  # by item, since cross-validation regroups them
        self._tag_bytes = 0
        self._seconds: dict[str, float] = {}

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

    def _texts_in_batches(self, documents: Iterable[Document]) -> Iterator[tuple[list[Document], Texts]]:
        return ((batch, self.texts(batch)) for batch in in_batches(documents, self.resources.batch_size))

    def known_tags(self, texts: Texts) -> bytes | None:
        tags = self._tags_by_item(texts)
        return None if tags is None else b"".join(tags)

    def _tags_by_item(self, texts: Texts) -> list[bytes] | None:
        if all(item in self._tags for item in texts.digests):
            return [self._tags[item] for item in texts.digests]
        if (entry := self._cache.get(texts.key)) is None:
            return None
        tags = [entry.content[first:after] for first, after in pairwise(entry.facts["bounds"])]
        self._seconds[texts.key] = entry.facts["seconds"]
        self._remember(texts, tags)
        return tags

    def store(self, texts: Texts, tagged: Tagged | None) -> None:
        if tagged is not None:
            self._seconds[texts.key] = tagged.seconds
            self._remember(texts, tagged.tags)
            bounds = np.cumsum([0, *map(len, tagged.tags)]).tolist()
            self._cache.put(
                texts.key, Entry({"bounds": bounds, "seconds": tagged.seconds}, b"".join(tagged.tags))
            )

    def _remember(self, texts: Texts, tags: Sequence[bytes]) -> None:
        if self._tag_bytes < _TAG_BYTES_KEPT:
            self._tags.update(zip(texts.digests, tags, strict=True))
            self._tag_bytes += sum(map(len, tags)) + _BYTES_AN_ITEM * len(tags)

    def for_job(self, documents: Iterable[Document]) -> "Analysis":
        """A copy that a job can carry: with the tags that these documents have so far, and no cache or executor."""
        return self._copy(texts for _, texts in self._texts_in_batches(documents))

    def _copy(self, batches: Iterable[Texts]) -> "Analysis":
        copy = Analysis(self.analyzer, self.task, Resources(batch_size=self.resources.batch_size))
        copy._id, copy.key = self._id, self.key
        for texts in batches:
            if (tags := self._tags_by_item(texts)) is not None:
                copy._remember(texts, tags)
        return copy

    def map(
        self, work: Callable[[Batch], Any], documents: Iterable[Document], needs_tags: bool
    ) -> Iterator[Worked]:
        """`work` of each batch, on the executor."""
        return self._map(work, self._texts_in_batches(documents), needs_tags)

    def _map(
        self,
        work: Callable[[Batch], Any],
        batches: Iterable[tuple[list[Document], Texts]],
        needs_tags: bool,
        count: int | None = None,
    ) -> Iterator[Worked]:
        def job(documents: list[Document], texts: Texts) -> Job:
            return partial(self._copy([texts] if needs_tags else [])._work_on, documents, work, needs_tags)

        jobs = ((texts, job(documents, texts)) for documents, texts in batches)
        for texts, (worked, tagged) in self.executor.map(jobs, count):
            self.store(texts, tagged)
            yield worked

    def _work_on(
        self, documents: list[Document], work: Callable[[Batch], Any], needs_tags: bool
    ) -> tuple[Worked, Tagged | None]:
        start, clock = time.process_time(), Stopwatch()
        corpus = self._corpus(self.texts(documents))
        with clock.paused():
            tagged = _tagged(corpus, start) if needs_tags and not self._tags else None
        return Worked(work(Batch(corpus, documents)), len(documents), *clock.lap()), tagged

    def tag_ahead(self, documents: Iterable[Document]) -> None:
        """Tag on the executor what isn't yet. Without one, `batches` tags as it goes, which saves a pass."""
        if self.resources.executor is None:
            return
        sizes = [
            len(batch) * (self._tags_by_item(texts) is None)
            for batch, texts in self._texts_in_batches(documents)
        ]
        if any(sizes):
            untagged = compress(self._texts_in_batches(documents), sizes)
            with progress("Tagging", sum(sizes)) as advance:
                for worked in self._map(bool, untagged, needs_tags=True, count=sum(map(bool, sizes))):
                    advance(worked.documents)

    def batches(self, documents: Iterable[Document]) -> Iterator[Batch]:
        """A second pass reuses the tags, the tokens of a small set, and the whole of a lone one."""
        for batch, texts in self._texts_in_batches(documents):
            corpus = self._corpus(texts)
            was_tagged = corpus.known_tags is not None
            yield Batch(corpus, batch)
            if corpus.known_tags is not None and not was_tagged:
                self._remember(texts, _split_tags(corpus))

    def _corpus(self, texts: Texts) -> Corpus:
        corpus = _kept.corpus(self._id, texts, self.analyzer)
        if corpus.known_tags is None and (tags := self.known_tags(texts)) is not None:
            corpus.known_tags = np.frombuffer(tags, np.uint8)
        return corpus

    def release(self) -> None:
        """Let go of what methods have worked out for the last batch."""
        _kept.release()

    def forget_batches(self) -> None:
        _kept.clear()
