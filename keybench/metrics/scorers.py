"""What scoring does for all the metrics of a task: cleaning, choosing the documents, measuring lengths."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from keybench.arrays import Floats
from keybench.data.markers import has_markers, without_markers
from keybench.data.model import Document, length_in
from keybench.data.tasks import Unit
from keybench.metrics.batch import Batch, Setup
from keybench.metrics.matching import golds, matcher_of, narrowed, normalized_texts, rankings
from keybench.metrics.protocols import Part
from keybench.metrics.rouge.tokens import sentences
from keybench.metrics.summaries import tokenizer_of
from keybench.text.languages import UNSPACED
from keybench.text.tokens import tokenize
from keybench.text.vocabulary import Vocabulary

OVER_BUDGET = "longer than the budget"


class KeyphraseScorer:
    length_unit: Unit = "phrases"

    def __init__(self, setup: Setup) -> None:
        self._setup, self._matcher = setup, matcher_of(setup)
        self._protocol = self._matcher.protocol
        self.part: Part = self._protocol.gold  # of a metric without a prefix
        self.citations = ["chan2019neural"] if self._protocol.tokens == "generation" else []

    def document(self, document: Document) -> Document:
        return document

    def predictions(self, predictions: Sequence[Any]) -> Sequence[Any]:
        most = self._protocol.max_phrases
        return [phrases[:most] for phrases in predictions] if most else predictions

    def choices(self, own: dict[str, str], part: Part, needs_gold: bool) -> dict[str, str]:
        """A metric's own choices, with those that are made for it here."""
        protocol = self._protocol
        choices = own.copy() if part == "all" else self._matcher.choices() | own
        if protocol.max_phrases:
            choices["first"] = str(protocol.max_phrases)
        choices["gold"] = part
        if part != "all":
            choices["pred"] = part if protocol.filter_predictions else "all"
        return choices | {"nogold": protocol.without_gold} if needs_gold else choices

    def with_gold(self, batch: Batch) -> tuple[bool, ...]:
        """The documents that a metric which needs gold scores."""
        if self._protocol.without_gold == "zero":
            return tuple(document.keyphrases is not None for document in batch.documents)
        return tuple(bool(gold.phrases) for gold in batch.once(golds))

    def lengths(self, batch: Batch) -> Floats:
        """(systems, documents). Taken in two halves, since the metrics have ranked one of them already."""
        batch = batch.once(narrowed, self.part)
        lengths, with_gold = np.zeros((len(batch.systems), len(batch.documents))), self.with_gold(batch)
        for half in with_gold, tuple(not each for each in with_gold):
            ranked = batch.once(Batch.where, half).once(rankings)
            lengths[:, np.flatnonzero(half)] = [list(map(len, own)) for own in ranked]
        return lengths

    def gold_counts(self, batch: Batch) -> tuple[int, int]:
        """The distinct gold phrases, and those of them that occur in the text."""
        if not (self._setup.has_source and self._setup.has_gold):
            return 0, 0
        presence = list(map(self._matcher.presence, batch.once(golds), batch.once(normalized_texts)))
        return sum(map(len, presence)), sum(map(sum, presence))


class SummaryScorer:
    part: Part = "all"
    citations: Sequence[str] = ()

    def __init__(self, setup: Setup) -> None:
        self._language, self._budget, self._tokenizer = setup.language, setup.budget, tokenizer_of(setup)
        usual: Unit = "characters" if setup.language in UNSPACED else "words"
        self.length_unit: Unit = setup.budget.unit if setup.budget else usual

    def document(self, document: Document) -> Document:
        if not any(map(has_markers, document.summaries or ())):
            return document
        return replace(document, summaries=tuple(map(without_markers, document.summaries or ())))

    def predictions(self, predictions: Sequence[Any]) -> Sequence[Any]:
        return list(map(without_markers, predictions))

    def choices(self, own: dict[str, str], part: Part, needs_gold: bool) -> dict[str, str]:
        return own

    def with_gold(self, batch: Batch) -> tuple[bool, ...]:
        return tuple(bool(document.references()) for document in batch.documents)

    def lengths(self, batch: Batch) -> Floats:
        """(systems, documents). A summary that is over the budget even as the protocol cuts it is flagged."""
        lengths = np.array(
            [list(map(self._length, own, batch.documents)) for own in batch.predictions], dtype=float
        )
        if self._budget:
            for system, at in np.argwhere(lengths > self._budget.size).tolist():
                scored = self._tokenizer.limited(batch.predictions[system][at])
                if self._length(scored, batch.documents[at]) > self._budget.size:
                    batch.flag(OVER_BUDGET, system, batch.documents[at])
        return lengths

    def gold_counts(self, batch: Batch) -> tuple[int, int]:
        return 0, 0

    def _length(self, text: str, document: Document) -> int:
        if self.length_unit == "sentences":
            count = sum(bool(sentence.strip()) for sentence in sentences(text, self._language))
            lines = list(filter(str.strip, text.splitlines()))
            if count > len(lines) and document.one_sentence_per_line:  # the data's own sentences count as one
                own = document.text.splitlines()
                if all(any(_is_taken_from(line, sentence) for sentence in own) for line in lines):
                    return len(lines)
            return count
        if self.length_unit == "words" and self._language in UNSPACED:  # as the budget counts them
            words = tokenize(text.encode(errors="replace").decode(), self._language).words
            return int(Vocabulary(words, self._language).is_word.sum())
        return length_in(self.length_unit, text)


def _is_taken_from(line: str, sentence: str) -> bool:
    """Whether the sentence has the line's words in order. It may have more, such as markup."""
    rest = iter(re.findall(r"\w+", sentence))
    return all(word in rest for word in re.findall(r"\w+", line))
