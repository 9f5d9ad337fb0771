from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from keybench.arrays import Floats, Ints, bounds_of_sizes, rounded, segment_sum
from keybench.data.tasks import Budget
from keybench.methods.base import Learns, Portable, Summary, Training
from keybench.methods.state import State
from keybench.methods.summary.shared.budget import measure, sizes
from keybench.methods.summary.shared.compression import shorter_wordings
from keybench.methods.summary.shared.concept_model import expected_mentions, fit_mentions
from keybench.methods.summary.shared.concepts import Concepts
from keybench.methods.summary.shared.max_coverage import Options, max_coverage
from keybench.methods.summary.shared.pool import Pool, pools
from keybench.methods.summary.shared.search import STOPPED
from keybench.methods.summary.shared.similarity import similarities
from keybench.parameters import Adjustable, Count, Fraction, Positive, Weight
from keybench.text.corpus import Corpus

_MENTIONS = 6  # of one word that can earn anything
_SENTENCE_WORDS = 20  # of a reference, for each sentence of the budget


@dataclass(frozen=True)
class Coverage(Portable):
    """The sentences that together cover the most words and word pairs of a likely reference.

    Maximum coverage (Gillick and Favre, 2009), where a pair is worth the chance that a reference has it, and
    mention k of a word `word_weight` times the chance that a reference has k or more. Two sentences whose cosine
    reaches `threshold` are never both taken.
    """

    task = "summaries"
    citations = ("gillick2009",)
    tuned_on = ("duc2003", "scitldr")
    learn: bool = True
    word_weight: Adjustable[Weight] = 0.35
    threshold: Adjustable[Fraction] = 0.5
    compress: Adjustable[bool] = False
    shortlist: Adjustable[Positive] = 30
    min_words: Adjustable[Count] = 8
    steps: Adjustable[Positive] = 3_000_000

    @property
    def learns(self) -> Learns:
        return "gold" if self.learn else "nothing"

    def fit(self, training: Training) -> State:
        return fit_mentions(training) if self.learn else State()

    def predict(self, corpus: Corpus, state: State, budget: Budget) -> list[Summary]:
        concepts = Concepts.of(corpus)
        sentences, counts = concepts.sentences, concepts.terms.counts
        worth = _chance_of_at_least(expected_mentions(concepts, state))
        worth = rounded(worth * np.where(concepts.is_pair, 1, self.word_weight)[:, None])
        worth[concepts.is_pair, 1:] = 0  # a phrase said twice reads as a repeat
        earned = worth.cumsum(axis=1)[counts.indices, counts.data.astype(np.int64).clip(max=_MENTIONS) - 1]
        alone = segment_sum(earned, counts.indptr)
        if budget.unit == "sentences":
            scores = alone / (sentences.length + _SENTENCE_WORDS * budget.size)
        else:
            scores = alone / sizes(sentences, budget.unit).clip(min=1)

        def choose(pool: Pool) -> Summary:
            if pool.sizes.sum() <= pool.room:
                return pool.summary(range(len(pool)))
            pool = pool.shortlist(self.shortlist, self.min_words)
            compresses = self.compress and corpus.language == "en" and budget.unit != "sentences"
            places, texts, mentioned = zip(*_wordings(pool, concepts, compresses), strict=True)
            place = np.array(places)
            mentions, used = _as_counts(mentioned)
            unlike = similarities(pool, "cosine").round(9) < self.threshold
            np.fill_diagonal(unlike, False)
            options = Options(
                mentions,
                measure(texts, budget.unit) if compresses else pool.sizes,
                unlike[np.ix_(place, place)],
                _length_bonus(pool, alone[pool.members])
                if budget.unit == "sentences"
                else np.zeros(len(place)),
            )
            chosen, finished = max_coverage(options, worth[used], pool.room, self.steps)
            lines = {int(pool.members[place[option]]): texts[option] for option in chosen or [0]}
            return Summary(pool.sentences.joined(lines), () if finished else (STOPPED,))

        return [choose(pool) if isinstance(pool, Pool) else pool for pool in pools(sentences, scores, budget)]


def _wordings(pool: Pool, concepts: Concepts, compresses: bool) -> Iterator[tuple[int, str, Ints]]:
    """Each sentence and its shorter forms: its place in the pool, the text, and the concepts mentioned."""
    corpus, terms = pool.sentences.corpus, concepts.terms
    starts, ends = np.searchsorted(concepts.sentence, [pool.members, pool.members + 1]).tolist()
    for place, sentence in enumerate(pool.members.tolist()):
        text, own = pool.sentences.texts[sentence], slice(starts[place], ends[place])
        yield place, text, terms.term[own]
        for shorter, dropped in shorter_wordings(text) if compresses else ():
            # Offsets that count only visible characters hold whether or not the sentence was wrapped.
            first, after = corpus.sentence_bounds[sentence : sentence + 2]
            offset = bounds_of_sizes(corpus.vocabulary.length[corpus.word[first:after]])
            begins, stops = offset[terms.tokens[own] - first], offset[concepts.last[own] + 1 - first]
            spans = measure((text[:edge] for span in dropped for edge in span), "characters").reshape(-1, 2)
            yield (
                place,
                shorter,
                terms.term[own][((stops <= spans[:, :1]) | (begins >= spans[:, 1:])).all(axis=0)],
            )


def _as_counts(rows: Sequence[Ints]) -> tuple[sparse.csr_array, Ints]:
    """Lists of concepts as a matrix of counts, with only the columns in use; and those columns."""
    used, columns = np.unique(np.concatenate(rows), return_inverse=True)
    bounds = bounds_of_sizes([len(row) for row in rows])
    counts = sparse.csr_array((np.ones(len(columns)), columns, bounds), (len(rows), len(used)))
    counts.sum_duplicates()
    return counts, used


def _chance_of_at_least(expected: Floats) -> Floats:
    """(concepts,) to (concepts, mentions): P(N ≥ 1), P(N ≥ 2)... where N is Poisson with that mean."""
    from scipy.special import gammainc

    return gammainc(np.arange(1, _MENTIONS + 1), expected[:, None])


def _length_bonus(pool: Pool, alone: Floats) -> Floats:
    """A budget in sentences would go to the longest ones. So a word costs what it would take from F.

    F is in proportion to matches / (length + the reference's length), and rises with whatever earns more for
    each word than that ratio, taken here at the best sentences. The constant keeps every sentence worth taking.
    """
    length, best = pool.sentences.length[pool.members], slice(pool.room)
    price = alone[best].sum() / (length[best].sum() + _SENTENCE_WORDS * pool.room)
    return price * (length.max() + 1 - length)
