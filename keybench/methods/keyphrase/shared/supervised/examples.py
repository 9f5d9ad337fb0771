"""Training documents as labelled candidates, in bounded memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np

from keybench.arrays import Ints
from keybench.data.model import Document
from keybench.errors import InputError, name_some
from keybench.methods.base import Batch, Training
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.keyphrase.shared.supervised.labels import match_gold
from keybench.methods.keyphrase.shared.supervised.memory import Counted, Labelled, Memory, fit_memory
from keybench.metrics.phrases import PhraseNormalizer

MOST_ROWS = 300_000


@dataclass(frozen=True)
class _Labeller:
    selection: CandidateSelection
    normalizer: PhraseNormalizer

    def label(self, batch: Batch) -> Labelled:
        candidates = self.selection.select(batch.corpus)
        is_gold = match_gold(candidates, batch.documents, self.normalizer) >= 0
        return Labelled(candidates, is_gold, batch.documents)

    def count(self, views: Sequence[str], batch: Batch) -> Counted:
        return self.label(batch).count(views)


class Examples:
    """The two passes of a fit: `state` counts over all documents, and `rows` then gives what to learn from."""

    def __init__(self, training: Training, selection: CandidateSelection, views: Sequence[str]) -> None:
        self._training = training
        if (first := next(self._with_gold(), None)) is None:
            raise InputError(
                "No training document has keyphrases, and a supervised method learns from them. "
                "Name labelled documents with --train PATH or train=DATASET."
            )
        self._labeller = _Labeller(selection, PhraseNormalizer(training.language, training.gold_stemmer))
        counted = replace(training, documents=self._with_gold()).map(partial(self._labeller.count, views))
        self.state, self._sizes = fit_memory(counted)
        if not self._sizes.any():
            first_gold = [forms[0] for forms in first.keyphrases or ()]
            raise InputError(
                f"No candidate in the {len(self._sizes):,} training documents matches any gold keyphrase "
                f"(the first document has {name_some(first_gold, 3)}), so there is nothing to learn from. "
                "Likely causes: the keyphrases don't occur in the texts, or are not split into single "
                f"phrases; the language is not {training.language!r}; the gold is stemmed but not marked "
                "so; or the `candidates` setting is too narrow."
            )
        if floor := self.state.get("floors", {}).get("phrase.seen"):
            self._note(
                f"To bound memory, a phrase in fewer than {floor} training documents counts as unseen."
            )

    def _with_gold(self) -> Iterator[Document]:
        return (document for document in self._training.documents if document.keyphrases)

    def _note(self, note: str) -> None:
        self.state.setdefault("report", {"notes": []})["notes"].append(note)

    def rows(
        self, per_document: Callable[[Ints], Ints], most: int = MOST_ROWS
    ) -> Iterator[tuple[Labelled, Memory]]:
        """Documents with a gold candidate, each with a memory that leaves it out.

        `per_document` turns numbers of candidates into numbers of rows. Past `most` rows, a seeded choice.
        """
        sizes = per_document(self._sizes)
        order = np.random.default_rng(self._training.seed).permutation(np.flatnonzero(sizes))
        is_used = np.zeros(len(sizes), bool)
        is_used[order[np.cumsum(sizes[order]) - sizes[order] < most]] = True
        if is_used.sum() < len(order):
            self._note(
                f"Counted phrases in all {len(sizes):,} labelled documents, "
                f"and fitted the ranker on a seeded sample of {is_used.sum():,} of those."
            )
        for batch in self._training.analyze(list(compress(self._with_gold(), is_used))):
            labelled = self._labeller.label(batch)
            yield labelled, Memory(self.state, labelled)
