"""Training documents as labelled candidates, in bounded memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from keybench.arrays import Ints, segment_sum
from keybench.errors import InputError, name_some
from keybench.methods.base import Training
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.keyphrase.shared.supervised.labels import match_gold
from keybench.methods.keyphrase.shared.supervised.memory import Labelled, Memory, fit_memory
from keybench.methods.shared.sampling import draw
from keybench.methods.state import State
from keybench.metrics.phrases import PhraseNormalizer

MOST_CHARACTERS = 25_000_000  # of training text: about 22,000 abstracts or 500 papers
MOST_ROWS = 300_000


class Examples:
    """The two passes of a fit: `state` counts the gold, and `rows` then gives what to learn from."""

    def __init__(self, training: Training, selection: CandidateSelection, views: Sequence[str]) -> None:
        self._sample = draw(
            (each for each in training.documents if each.keyphrases), training.seed, MOST_CHARACTERS
        )
        documents = self._sample.documents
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
        self.state.update(self._sample.report("Trained on", "labelled documents"))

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
        if is_used.sum() < len(order):
            note = (
                f"Counted phrases in {self._sample.describe('labelled documents')}, "
                f"and fitted the ranker on a seeded sample of {is_used.sum():,} of those."
            )
            self.state["report"] = {"notes": [note]}
        done = 0
        for whole in self._labelled():
            kept = is_used[done + whole.candidates.item]
            done += len(whole.documents)
            if kept.any():
                batch = Labelled(whole.candidates.only(kept), whole.is_gold[kept], whole.documents)
                yield batch, Memory(self.state, batch)
