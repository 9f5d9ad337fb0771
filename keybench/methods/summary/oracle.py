import heapq
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from keybench.arrays import Floats, Ints, divide, rounded
from keybench.data.tasks import Budget
from keybench.methods.base import Batch, Oracle, Portable, Summary
from keybench.methods.summary.shared.budget import cut, sizes
from keybench.methods.summary.shared.sentences import Sentences
from keybench.metrics.protocols import SummaryProtocol
from keybench.metrics.rouge.encoding import Encoder
from keybench.metrics.rouge.tokens import Tokenizer
from keybench.parameters import Positive

_SHORTLIST = 100


@dataclass(frozen=True)
class SummaryOracle(Portable, Oracle):
    """A ceiling: the sentences with the best ROUGE-1 F plus ROUGE-2 F against the references.

    `references` says whether F is the mean over the references or that of the best one. `auto` takes the
    best one for a budget in sentences, where a summary can follow only one, and else the mean.
    """

    task = "summaries"
    references: Literal["auto", "mean", "best"] = "auto"
    beam: Positive = 16

    def predict_from_gold(self, batch: Batch, budget: Budget, gold_stemmer: str | None) -> list[Summary]:
        sentences = Sentences.of(batch.corpus)
        size = sizes(sentences, budget.unit)
        tokenizer = Tokenizer(SummaryProtocol(), batch.corpus.language)
        by_best = self.references == "best" or (self.references == "auto" and budget.unit == "sentences")
        summaries = []
        for document, (start, end) in zip(batch.documents, pairwise(sentences.bounds.tolist()), strict=True):
            distinct = start + np.sort(np.unique(sentences.wording[start:end], return_index=True)[1])
            members = distinct[sentences.length[distinct] > 0].tolist()
            references = document.references()
            if not (members and references):
                summaries.append(Summary(""))
                continue
            # Other methods cut a sentence that exceeds the budget, so the ceiling may too.
            texts = [
                sentences.texts[n] if size[n] <= budget.size else cut(sentences, n, budget) for n in members
            ]
            grams = _grams(tokenizer, [*texts, *references])
            overlap = _Overlap(grams[: len(texts)], grams[len(texts) :], by_best)
            chosen = _beam_search(overlap, size[members].clip(max=budget.size), budget.size, self.beam)
            summaries.append(Summary(sentences.joined({members[place]: texts[place] for place in chosen})))
        return summaries


Grams = Counter[tuple[int, ...]]


def _grams(tokenizer: Tokenizer, texts: Sequence[str]) -> list[Grams]:
    """The words and word pairs of each text, as ROUGE's default protocol has them."""
    encoded = Encoder(tokenizer).encode(texts)
    words = (encoded.term[start:end].tolist() for start, end in pairwise(encoded.bounds.tolist()))
    return [Counter([*zip(terms), *pairwise(terms)]) for terms in words]


class _Overlap:
    """Sentences as rows: their counts of the references' words and pairs, and last their length."""

    def __init__(self, sentences: list[Grams], references: list[Grams], by_best: bool) -> None:
        found = set().union(*sentences)
        grams = list(dict.fromkeys(gram for reference in references for gram in reference if gram in found))
        column = {gram: number for number, gram in enumerate(sorted(grams, key=len))}

        def rows(texts: list[Grams]) -> Ints:
            table = np.zeros((len(texts), len(column) + 1), np.int64)
            for row, counts in zip(table, texts, strict=True):
                held = [gram for gram in counts if gram in column]
                row[[column[gram] for gram in held]] = [counts[gram] for gram in held]
                row[-1] = sum(count for gram, count in counts.items() if len(gram) == 1)
            return table

        self.rows, self.references, self.by_best = rows(sentences), rows(references), by_best
        self.words = sum(len(gram) == 1 for gram in grams)

    def worth(self, summaries: Ints) -> Floats:
        """Sums of rows, (summaries, columns), to (ROUGE-1 F + ROUGE-2 F) / 2 of each."""
        matches = np.minimum(summaries[:, None], self.references)
        lengths = summaries[:, -1:] + self.references[:, -1]
        values = divide(matches[..., : self.words].sum(axis=2), lengths)
        values += divide(matches[..., self.words : -1].sum(axis=2), lengths - 2)
        return rounded(values.max(axis=1) if self.by_best else values.mean(axis=1))


def _beam_search(overlap: _Overlap, size: Ints, room: int, beam: int) -> list[int]:
    """Grow the `beam` best summaries by a sentence at a time, for as long as that improves them."""
    alone = overlap.worth(overlap.rows)
    shortlist = np.argsort(-alone, kind="stable")[: max(_SHORTLIST, 2 * room // int(np.median(size)))]
    grown = {(sentence,): float(alone[sentence]) for sentence in shortlist.tolist()}
    best, best_worth = (0,), -1.0
    while grown:
        leaders = heapq.nlargest(beam, grown.items(), key=lambda entry: entry[1])
        if leaders[0][1] > best_worth:
            best, best_worth = leaders[0]
        grown = {}
        for summary, worth in leaders:
            taken = list(summary)
            others = shortlist[(size[shortlist] <= room - size[taken].sum()) & ~np.isin(shortlist, taken)]
            values = overlap.worth(overlap.rows[others] + overlap.rows[taken].sum(axis=0))
            for other, value in zip(others.tolist(), values.tolist(), strict=True):
                if value > worth:
                    grown[tuple(sorted([*summary, other]))] = value
    return list(best)
