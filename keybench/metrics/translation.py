"""Metrics from machine translation: BLEU, METEOR and NIST."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from keybench.metrics.aggregate import NIST_ORDER
from keybench.metrics.porter import porter
from keybench.text.wordnet import wordnet

Ngrams = Counter[tuple[str, ...]]


def ngram_counts(words: Sequence[str], n: int) -> Ngrams:
    return Counter(zip(*(words[start:] for start in range(n)), strict=False))


def bleu_rows(references: Sequence[str], summaries: Iterable[str], tokenizer: str) -> list[list[float]]:
    """For each summary of one item: its length, the closest reference's, and matched and total n-grams."""
    from sacrebleu.metrics import BLEU

    bleu = BLEU(tokenize=tokenizer, references=[[" ".join(text.split())] for text in references])
    scores = (bleu.corpus_score([" ".join(text.split())], None) for text in summaries)
    return [[score.sys_len, score.ref_len, *score.counts, *score.totals] for score in scores]


@lru_cache(maxsize=1 << 16)
def _synsets(word: str) -> list[Any]:
    with wordnet() as reader:
        return reader.synsets(word)


def meteor(references: Sequence[Sequence[str]], words: Sequence[str], stem: bool, synonyms: bool) -> float:
    """NLTK's METEOR against the best reference: 10 P R / (R + 9 P) * (1 - (chunks / matches)^3 / 2)."""
    from nltk.translate.meteor_score import meteor_score

    return meteor_score(
        references,
        words,
        preprocess=str,
        stemmer=SimpleNamespace(stem=porter if stem else str),
        wordnet=SimpleNamespace(synsets=_synsets if synonyms else lambda word: []),
    )


class NistWeights:
    """NIST (Doddington, 2002) as NLTK's corpus_nist computes it, but as a row per item.

    An n-gram is worth log2(count of its first n - 1 words / its own count), over all the references.
    """

    def __init__(self, references: Iterable[Sequence[str]]) -> None:
        self.counts: Ngrams = Counter()
        for words in references:
            self.counts[()] += len(words)
            for n in range(1, NIST_ORDER + 1):
                self.counts.update(ngram_counts(words, n).elements())

    def _information(self, shared: Ngrams) -> float:
        counts = self.counts
        return sum(math.log(counts[gram[:-1]] / counts[gram], 2) * times for gram, times in shared.items())

    def rows(
        self, references: Sequence[Sequence[str]], summaries: Iterable[Sequence[str]]
    ) -> list[list[float]]:
        """For each summary of one item: its length, its references', and information and n-grams by order."""
        orders = range(1, NIST_ORDER + 1)
        prepared = {n: [(ngram_counts(words, n), len(words)) for words in references] for n in orders}
        rows = []
        for words in summaries:
            own = {n: ngram_counts(words, n) for n in orders}
            best = [
                max((self._information(own[n] & grams), size) for grams, size in prepared[n]) for n in orders
            ]
            information, lengths = zip(*best, strict=True)
            rows.append(
                [len(words), sum(lengths) / NIST_ORDER, *information, *(own[n].total() for n in orders)]
            )
        return rows
