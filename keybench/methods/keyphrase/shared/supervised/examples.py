"""Training documents as labelled candidates, in bounded memory."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b

import numpy as np

from keybench.arrays import Ints, segment_sum
from keybench.data.model import Document
from keybench.errors import InputError, name_some
from keybench.methods.base import Training
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.keyphrase.shared.supervised.labels import match_gold
from keybench.methods.keyphrase.shared.supervised.memory import Labelled, Memory, fit_memory
from keybench.methods.state import State
from keybench.metrics.phrases import PhraseNormalizer

MOST_BYTES = 25_000_000  # of training text: about 22,000 abstracts or 500 papers
MOST_ROWS = 300_000


def sample(documents: Iterable[Document], most_bytes: int, seed: int) -> tuple[list[Document], int]:
    """Those with gold, in order, and their number. Past `most_bytes`, the ones whose texts hash lowest."""
    heap: list[tuple[int, int, int, Document]] = []
    size = total = 0
    for total, document in enumerate((each for each in documents if each.keyphrases), 1):
        text = document.item("keyphrases").text.encode(errors="replace")
        lot = int.from_bytes(blake2b(b"%d %b" % (seed, text), digest_size=8).digest())
        heapq.heappush(heap, (-lot, total, len(text), document))
        size += len(text)
        while size > most_bytes and len(heap) > 1:
            size -= heapq.heappop(heap)[2]
    return [entry[3] for entry in sorted(heap, key=lambda entry: entry[1])], total


class Examples:
    """The two passes of a fit: `state` counts the gold, and `rows` then gives what to learn from."""

    def __init__(self, training: Training, selection: CandidateSelection, views: Sequence[str]) -> None:
        documents, total = sample(training.documents, MOST_BYTES, training.seed)
        if not documents:
            raise InputError(
                "No training document has keyphrases, and a supervised method learns from them. "
                "Name labelled documents with --train PATH or train=DATASET."
            )
        self._training, self._selection = replace(training, documents=documents), selection
        self._normalizer = PhraseNormalizer(training.language, training.gold_stemmer)
        self._sizes: list[int] = []  # each document's candidates; 0 if none of them is gold
        self.state: State = fit_memory(self._measured(), views)
        if not any(self._sizes):
            first_gold = [forms[0] for forms in documents[0].keyphrases or ()]
            raise InputError(
                f"No candidate in the {len(documents):,} training documents matches any gold keyphrase "
                f"(the first document has {name_some(first_gold, 3)}), so there is nothing to learn from. "
                "Likely causes: the keyphrases don't occur in the texts, or are not split into single "
                f"phrases; the language is not {training.language!r}; the gold is stemmed but not marked "
                "so; or the `candidates` setting is too narrow."
            )
        if len(documents) < total:
            note = f"Trained on a seeded sample of {len(documents):,} of the {total:,} labelled documents."
            self.state["report"] = {"notes": [note]}

    def _labelled(self) -> Iterator[Labelled]:
        for corpus, documents in self._training:
            candidates = self._selection.select(corpus)
            is_gold = match_gold(candidates, documents, self._normalizer) >= 0
            yield Labelled(candidates, is_gold, documents)

    def _measured(self) -> Iterator[Labelled]:
        for batch in self._labelled():
            bounds = batch.candidates.bounds
            self._sizes += (np.diff(bounds) * (segment_sum(batch.is_gold, bounds) > 0)).tolist()
            yield batch

    def rows(
        self, per_document: Callable[[Ints], Ints], most: int = MOST_ROWS
    ) -> Iterator[tuple[Labelled, Memory]]:
        """Documents with a gold candidate, each with a memory that leaves it out.

        `per_document` turns numbers of candidates into numbers of rows. Past `most` rows, a seeded choice.
        """
        sizes = per_document(np.array(self._sizes))
        order = np.random.default_rng(self._training.seed).permutation(np.flatnonzero(sizes))
        is_used = np.zeros(len(sizes), bool)
        is_used[order[np.cumsum(sizes[order]) - sizes[order] < most]] = True
        done = 0
        for whole in self._labelled():
            kept = is_used[done + whole.candidates.item]
            done += len(whole.documents)
            if kept.any():
                batch = Labelled(whole.candidates.only(kept), whole.is_gold[kept], whole.documents)
                yield batch, Memory(self.state, batch)
