"""ROUGE (Lin, 2004): precision = hits / the summary's units, recall = hits / the reference's units."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from keybench.arrays import Floats, Ints, divide
from keybench.errors import InputError
from keybench.metrics.aggregate import f_measure
from keybench.metrics.rouge.arrays import Texts
from keybench.metrics.rouge.lcs import lcs_lengths, union_lcs_hits
from keybench.metrics.rouge.pairs import Pairs
from keybench.metrics.rouge.tokens import Tokenizer

MAX_LCS_TOKENS = 30_000
_BLOCK_CHARACTERS = 4_000_000  # bounds the memory


class Counts(NamedTuple):
    """By pair, or by summary once the references are combined."""

    hits: Ints
    summary: Ints
    reference: Ints

    def values(self) -> dict[str, Floats]:
        precision, recall = divide(self.hits, self.summary), divide(self.hits, self.reference)
        return {"P": precision, "R": recall, "F": f_measure(precision, recall)}


class _Block:
    """The counts of some items' pairs."""

    def __init__(self, pairs: Pairs) -> None:
        self.pairs = pairs
        self.lengths = (pairs.summaries.lengths[pairs.summary], pairs.references.lengths[pairs.reference])

    def counts(self, family: str) -> Counts:
        pairs = self.pairs
        if family.isdigit():
            n = int(family)
            return Counts(pairs.overlap(pairs.ngrams(n)), *self._units([n - 1]))
        if family in ("L", "Lsum"):
            return Counts(self._lcs if family == "L" else self._union_lcs(), *self.lengths)
        gap = int(family.lstrip("SU"))
        hits, distances = pairs.overlap(pairs.skip_bigrams(gap)), list(range(1, gap + 2))
        if family.startswith("SU"):  # ROUGE-1.5.5 leaves out each text's last word
            hits, distances = hits + pairs.overlap(pairs.words_but_the_last()), [1, *distances]
        return Counts(hits, *self._units(distances))

    def _units(self, distances: list[int]) -> list[Ints]:
        """How many tokens of each text have another at each of these distances after them."""
        return [np.maximum(lengths - np.c_[distances], 0).sum(axis=0) for lengths in self.lengths]

    def _require_lcs_in_reach(self) -> None:
        summary, reference = self.lengths
        work = np.maximum(summary, reference) * reference
        if work.max() > MAX_LCS_TOKENS**2:
            raise InputError(
                f"A summary of {summary[work.argmax()]:,} tokens and a reference of "
                f"{reference[work.argmax()]:,} are too long for ROUGE-L and ROUGE-Lsum, which take up to "
                f"{MAX_LCS_TOKENS:,} each. Set the protocol's max_words, or use ROUGE-1 and ROUGE-2."
            )

    @cached_property
    def _lcs(self) -> Ints:
        self._require_lcs_in_reach()
        return lcs_lengths(self.pairs)

    def _union_lcs(self) -> Ints:
        """Between two single sentences this is the plain LCS, which needs no tracing back."""
        self._require_lcs_in_reach()
        pairs = self.pairs
        has_sentences = np.bincount(pairs.references.sentence_text)[pairs.reference] > 1
        wanted = np.logical_or.reduceat(has_sentences, pairs.first)
        wanted |= np.bincount(pairs.summaries.sentence_text) > 1
        if not wanted.any():
            return self._lcs
        hits = union_lcs_hits(pairs, wanted)
        return hits if wanted.all() else np.where(wanted[pairs.summary], hits, self._lcs)

    def values(self, family: str, references: str) -> dict[str, Floats]:
        """P, R and F by summary."""
        counts, pairs = self.counts(family), self.pairs
        if references == "pooled":
            return Counts(*(np.add.reduceat(column, pairs.first) for column in counts)).values()
        values = counts.values()
        if len(pairs.summary) == len(pairs.sizes):
            return values
        if references == "mean":
            return {part: np.bincount(pairs.summary, each) / pairs.sizes for part, each in values.items()}
        if references == "best-rouge1":
            best = self._best_by_rouge1
        else:
            best = self._first_best(values["F" if references == "best-f" else "R"])
        return {part: each[best] for part, each in values.items()}

    @cached_property
    def _best_by_rouge1(self) -> Ints:
        return self._first_best(self.counts("1").values()["F"])

    def _first_best(self, values: Floats) -> Ints:
        """By summary, the first of its pairs with the highest value."""
        highest = np.maximum.reduceat(values, self.pairs.first)
        best = (values == highest[self.pairs.summary]).nonzero()[0]
        return best[best.searchsorted(self.pairs.first)]


def _split(texts: Texts, first: int) -> tuple[Texts, Texts]:
    """The texts before the given one, and the rest."""
    sentences = texts.sentence_text.searchsorted(first)
    tokens = texts.sentence.searchsorted(sentences)
    return (
        Texts(
            texts.term[:tokens], texts.sentence[:tokens], texts.sentence_text[:sentences], texts.item[:first]
        ),
        Texts(
            texts.term[tokens:],
            texts.sentence[tokens:] - sentences,
            texts.sentence_text[sentences:] - first,
            texts.item[first:],
        ),
    )


def _blocks(summaries: Sequence[Sequence[str]], references: Sequence[Sequence[str]]) -> Iterator[slice]:
    start = size = 0
    for end, (own, others) in enumerate(zip(summaries, references, strict=True), 1):
        size += sum(map(len, own)) + sum(map(len, others))
        if size >= _BLOCK_CHARACTERS or end == len(references):
            yield slice(start, end)
            start, size = end, 0


def rouge(
    tokenizer: Tokenizer,
    metrics: Sequence[str],
    systems: Sequence[Sequence[str]],
    references: Sequence[Sequence[str]],
) -> dict[str, Floats]:
    """By metric, (systems, items). Every item has a summary from each system, and a reference."""
    parsed = {name: name.split("-")[1:] for name in metrics}  # ROUGE-Lsum-R is Lsum and R
    families = dict.fromkeys(family for family, _ in parsed.values())
    results = {name: np.zeros((len(systems), len(references))) for name in metrics}
    if not systems or not metrics:
        return results
    summaries = list(zip(*systems, strict=True))
    for items in _blocks(summaries, references):
        groups = [*references[items], *summaries[items]]
        sizes = [len(group) for group in groups]
        item = np.tile(np.arange(len(groups) // 2), 2).repeat(sizes)
        texts = tokenizer.encode([text for group in groups for text in group], item, "Lsum" in families)
        block = _Block(Pairs(*_split(texts, sum(sizes[: len(groups) // 2]))))
        values = {family: block.values(family, tokenizer.protocol.multi_reference) for family in families}
        for name, (family, side) in parsed.items():
            results[name][:, items] = values[family][side].reshape(-1, len(systems)).T
    return results
