"""ROUGE (Lin, 2004): precision = hits / the summary's units, recall = hits / the reference's units."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise, starmap
from typing import NamedTuple

import numpy as np

from keybench.arrays import Floats, Ints, divide, ranges
from keybench.errors import InputError
from keybench.metrics.aggregate import f_measure
from keybench.metrics.rouge.arrays import Texts, lengths_of, runs, starts_of
from keybench.metrics.rouge.encoding import Encoder
from keybench.metrics.rouge.lcs import lcs_lengths
from keybench.metrics.rouge.pairs import Pairs
from keybench.metrics.rouge.tokens import Tokenizer
from keybench.metrics.rouge.union_lcs import union_lcs_hits

MAX_LCS_TOKENS = 30_000
_BLOCK_CHARACTERS = 2_500_000  # few enough for the arrays to stay in the processor's cache
# Having freed this much at once, glibc keeps a block's memory for the next, and doesn't fetch each page anew.
_KEPT_BYTES = 30_000_000


class Counts(NamedTuple):
    """By pair, or by summary once the references are combined."""

    hits: Ints
    summary: Ints
    reference: Ints

    def values(self) -> dict[str, Floats]:
        precision, recall = divide(self.hits, self.summary), divide(self.hits, self.reference)
        return {"P": precision, "R": recall, "F": f_measure(precision, recall)}


class _Block:
    """The counts of some summaries' pairs. A summary's pairs lie together, in the order of its references."""

    def __init__(self, texts: Texts, per_item: Ints, systems: int) -> None:
        """The texts are the references, by item, and then the summaries, by item and system."""
        self.sizes = per_item.repeat(systems)  # by summary, as is `first`
        self.first = starts_of(self.sizes)
        self.summary = np.arange(len(self.sizes)).repeat(self.sizes)  # by pair
        reference, references = ranges(starts_of(per_item).repeat(systems), self.sizes), per_item.sum()
        self.pairs = Pairs(
            texts.take(np.arange(references)), texts.take(references + self.summary), reference
        )
        self.lengths = np.array([self.pairs.summaries.lengths, self.pairs.references.lengths[reference]])

    def counts(self, family: str) -> Counts:
        pairs = self.pairs
        if family.isdigit():
            n = int(family)
            return Counts(pairs.ngrams(n).hits(), *self._units([n - 1]))
        if family in ("L", "Lsum"):
            return Counts(self._lcs if family == "L" else self._union_lcs(), *self.lengths)
        gap = int(family.lstrip("SU"))
        hits, distances = pairs.skip_bigrams(gap).hits(), list(range(1, gap + 2))
        if family.startswith("SU"):  # ROUGE-1.5.5 leaves out each text's last word
            hits, distances = hits + pairs.words_but_the_last().hits(), [1, *distances]
        return Counts(hits, *self._units(distances))

    def _units(self, distances: list[int]) -> list[Ints]:
        """How many tokens of each text have another at each of these distances after them."""
        return list(np.add.reduce([np.maximum(self.lengths - distance, 0) for distance in distances]))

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
        wanted = (pairs.summaries.sentences > 1) | (pairs.references.sentences > 1)[pairs.reference_of]
        if not wanted.any():
            return self._lcs
        hits = union_lcs_hits(pairs, wanted)
        return hits if wanted.all() else np.where(wanted, hits, self._lcs)

    def values(self, family: str, references: str) -> dict[str, Floats]:
        """P, R and F by summary."""
        counts = self.counts(family)
        if references == "pooled":
            return Counts(*(np.add.reduceat(column, self.first) for column in counts)).values()
        values = counts.values()
        if len(self.summary) == len(self.sizes):
            return values
        if references == "mean":
            return {part: np.bincount(self.summary, each) / self.sizes for part, each in values.items()}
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
        highest = np.maximum.reduceat(values, self.first)
        best = (values == highest[self.summary]).nonzero()[0]
        return best[best.searchsorted(self.first)]


def _blocks(
    encoder: Encoder, systems: Sequence[Sequence[str]], references: Sequence[Sequence[str]], by_sentence: bool
) -> Iterator[_Block]:
    per_item = lengths_of(references)
    of_references = lengths_of(list(map("".join, references)))
    of_pairs = sum(map(lengths_of, systems)) * per_item + of_references * len(systems)
    cuts = runs(starts_of(of_pairs + 1) // _BLOCK_CHARACTERS).tolist()
    if len(cuts) > 1:
        np.empty(_KEPT_BYTES, np.uint8)
    for items in starmap(slice, pairwise([*cuts, len(references)])):
        summaries = zip(*(own[items] for own in systems), strict=True)
        texts = list(chain(*references[items], *summaries))
        yield _Block(encoder.encode(texts, by_sentence), per_item[items], len(systems))


def rouge(
    tokenizer: Tokenizer,
    metrics: Sequence[str],
    systems: Sequence[Sequence[str]],
    references: Sequence[Sequence[str]],
) -> dict[str, Floats]:
    """By metric, (systems, items). Every item has a summary from each system, and a reference."""
    parsed = {name: name.split("-")[1:] for name in metrics}  # ROUGE-Lsum-R is Lsum and R
    families = dict.fromkeys(family for family, _ in parsed.values())
    if not (systems and metrics and references):
        return {name: np.zeros((len(systems), len(references))) for name in metrics}
    found = [
        {family: block.values(family, tokenizer.protocol.multi_reference) for family in families}
        for block in _blocks(Encoder(tokenizer), systems, references, "Lsum" in families)
    ]
    return {
        name: np.concatenate([values[family][side] for values in found]).reshape(-1, len(systems)).T
        for name, (family, side) in parsed.items()
    }
