"""How much of a summary is copied from its source. None of these measures has a better direction."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from keybench.arrays import Floats, divide
from keybench.metrics.base import Metric
from keybench.metrics.batch import Batch, Setup
from keybench.metrics.protocols import SummaryProtocol
from keybench.metrics.rouge.tokens import Tokenizer

Words = Sequence[str]
_PLAIN_WORDS = SummaryProtocol(stem=False)


def _words(batch: Batch) -> list[tuple[Words, list[Words]]]:
    """For each document, the words of its source and those of each summary."""
    words = Tokenizer(_PLAIN_WORDS, batch.setup.language).words
    return [
        (words(document.item("summaries").text), list(map(words, summaries)))
        for document, *summaries in zip(batch.documents, *batch.predictions, strict=True)
    ]


def _ngrams(words: Words, n: int) -> list[tuple[str, ...]]:
    return list(zip(*(words[start:] for start in range(n)), strict=False))


def fragment_lengths(source: Words, summaries: Sequence[Words]) -> list[list[int]]:
    """From each place in a summary, the longest run that the source shares; the next place is just past it.

    As in the published algorithm, the search of the source goes on after the end of each run that it finds.
    """
    places = defaultdict(list)
    for place, word in enumerate(source):
        places[word].append(place)

    def longest(summary: Words, start: int) -> int:
        best = searched = 0
        for place in places.get(summary[start], ()):
            if place >= searched:
                length, most = 1, min(len(summary) - start, len(source) - place)
                while length < most and summary[start + length] == source[place + length]:
                    length += 1
                best, searched = max(best, length), place + length
        return best

    def lengths(summary: Words) -> list[int]:
        found, start = [], 0
        while start < len(summary):
            found.append(longest(summary, start))
            start += max(found[-1], 1)
        return list(filter(None, found))

    return list(map(lengths, summaries))


def _fragments(batch: Batch) -> list[list[list[int]]]:
    return [fragment_lengths(source, summaries) for source, summaries in batch.once(_words)]


@dataclass(frozen=True)
class _Copying(Metric):
    name: str

    task = "summaries"
    direction = "neither"
    needs = ("source",)
    citations = ("grusky2018newsroom",)

    def choices(self, setup: Setup) -> dict[str, str]:
        return {"lang": setup.language, "tok": _PLAIN_WORDS.tokenizer, "stem": "none"}

    def _for_each_word(self, amounts: Sequence[Sequence[float]], batch: Batch) -> Floats:
        """Amounts by document and system, over the summaries' lengths. An empty summary has 0."""
        lengths = [list(map(len, summaries)) for _, summaries in batch.once(_words)]
        return divide(np.array(amounts), np.array(lengths)).T


@dataclass(frozen=True)
class Novel(_Copying):
    """The share of the summary's n-grams that the source lacks. Repeats count each time."""

    family = "novel"
    scale = 100
    citations = ()  # type: ignore[assignment]

    def rows(self, batch: Batch) -> Floats:
        n = int(self.name.removeprefix("novel-"))

        def shares(source: Words, summaries: Sequence[Words]) -> list[float]:
            known, written = set(_ngrams(source, n)), (_ngrams(summary, n) for summary in summaries)
            return [sum(ngram not in known for ngram in own) / max(len(own), 1) for own in written]

        return np.array([shares(*texts) for texts in batch.once(_words)]).T


@dataclass(frozen=True)
class FragmentCoverage(_Copying):
    """The share of the summary's words that lie in a copied fragment (Grusky et al., 2018)."""

    family = "fragment"
    scale = 100

    def rows(self, batch: Batch) -> Floats:
        return self._for_each_word([list(map(sum, document)) for document in batch.once(_fragments)], batch)


@dataclass(frozen=True)
class FragmentDensity(_Copying):
    """The mean length of the copied fragment that a summary's word lies in (Grusky et al., 2018)."""

    family = "fragment"

    def rows(self, batch: Batch) -> Floats:
        squares = [
            [sum(length**2 for length in lengths) for lengths in document]
            for document in batch.once(_fragments)
        ]
        return self._for_each_word(squares, batch)


@dataclass(frozen=True)
class Compression(_Copying):
    """The source's words for each of the summary's (Grusky et al., 2018)."""

    family = "compression"

    def rows(self, batch: Batch) -> Floats:
        return self._for_each_word([[len(source)] for source, _ in batch.once(_words)], batch)
