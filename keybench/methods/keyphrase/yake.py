from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice

import numpy as np

from keybench.arrays import Floats, Ints, bounds_of_owners, divide, segment_reduce, segment_sum
from keybench.data.tasks import Budget
from keybench.methods.base import Keyphrase, Portable
from keybench.methods.keyphrase.shared.base import KeyphraseMethod
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.keyphrase.shared.terms import Terms
from keybench.methods.shared.graph import Window
from keybench.methods.state import State
from keybench.parameters import Fraction
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class Yake(Portable, KeyphraseMethod):
    """Five statistics of each word within its one document (Campos et al., 2020).

    A phrase costs S = Π S(w) / (count * (1 + Σ S(w))) over its words, and scores 1 / S. A stop word inside it
    gives 2 - b to the product and b - 1 to the sum, with b = P(it | the word before) P(it | the word after).
    """

    citations = ("campos2020",)
    candidates: CandidateSelection = CandidateSelection("inner_stop_ngrams", max_words=3, min_characters=3)
    window: Window = 2
    max_similarity: Fraction | None = None  # of a phrase's letters to those of any better one

    @property
    def uses_tags(self) -> bool:
        return self.candidates.uses_tags

    def predict(self, corpus: Corpus, state: State, budget: Budget) -> list[list[Keyphrase]]:
        if self.max_similarity is None:
            return super().predict(corpus, state, budget)
        rankings = super().predict(corpus, state, budget._replace(size=len(self.candidates.select(corpus))))
        return [list(islice(_unlike(phrases, self.max_similarity), budget.size)) for phrases in rankings]

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        terms = Terms.of(corpus, corpus.is_word)
        term = terms.per_token(np.arange(len(terms))).astype(np.int64)
        has_letter = corpus.vocabulary.has_letter[corpus.word]
        stretch = np.cumsum(corpus.starts_sentence | ~corpus.is_word)  # no window crosses punctuation
        pairs = []
        for lag in range(1, min(self.window, len(term) + 1)):
            first = np.flatnonzero(has_letter[:-lag] & has_letter[lag:] & (stretch[:-lag] == stretch[lag:]))
            pairs.append((first, term[first] * len(terms) + term[first + lag]))
        edges, edge, weight = np.unique(
            np.concatenate([keys for _, keys in pairs]), return_inverse=True, return_counts=True
        )
        variety = sum(
            divide(np.bincount(side, minlength=len(terms)), np.bincount(side, weight, len(terms)))
            for side in np.divmod(edges, max(len(terms), 1))
        )
        cost = terms.per_token(_word_costs(terms, np.asarray(variety)))

        neighbours = pairs[0][0]
        with_next, count = np.zeros(len(term)), terms.per_token(terms.count)
        with_next[neighbours] = weight[edge[: len(neighbours)]]
        bond = np.minimum(
            divide(np.roll(with_next, 1) * with_next, np.roll(count, 1) * np.roll(count, -1)), 1
        )
        tokens, bounds = candidates.tokens, candidates.token_bounds
        is_link = (corpus.is_stop | ~corpus.is_word)[tokens]
        is_link[bounds[:-1]] = is_link[bounds[1:] - 1] = False
        product = np.multiply.reduceat(np.where(is_link, 2 - bond[tokens], cost[tokens]), bounds[:-1])
        total = segment_sum(np.where(is_link, bond[tokens] - 1, cost[tokens]), bounds)
        return divide(candidates.count * (1 + total), product)


def _unlike(phrases: list[Keyphrase], max_similarity: float) -> Iterator[Keyphrase]:
    kept: list[str] = []
    for phrase in phrases:
        if not get_close_matches(phrase.text.lower(), kept, 1, min(max_similarity + 1e-9, 1)):
            kept.append(phrase.text.lower())
            yield phrase


def _word_costs(terms: Terms, variety: Floats) -> Floats:
    """S(w) = relatedness * position / (casing + (frequency + spread) / relatedness): low for a keyword.

    `variety` is the share of a word's left neighbours that are distinct, plus that of its right ones.
    """
    corpus, count, item, bounds = terms.corpus, terms.count, terms.item, terms.bounds
    is_acronym = corpus.vocabulary.is_acronym[corpus.word]
    is_name = corpus.vocabulary.is_capitalized[corpus.word] & ~is_acronym & ~corpus.starts_sentence
    marked = np.maximum(terms.sum_over_occurrences(is_acronym), terms.sum_over_occurrences(is_name))
    casing = marked / (1 + np.log(count))

    sentences, median = _sentences_of(terms)
    position = np.log(np.log(3 + median))
    spread = sentences / np.diff(corpus.item_sentences)[item]

    counted = ~corpus.is_stop[terms.first_token]
    mean = divide(segment_sum(count * counted, bounds), segment_sum(counted, bounds))[item]
    variance = divide(segment_sum((count - mean) ** 2 * counted, bounds), segment_sum(counted, bounds))[item]
    frequency = divide(count, mean + np.sqrt(variance))

    relatedness = 1 + variety * count / segment_reduce(np.maximum, count, bounds)[item]
    return relatedness * position / (casing + (frequency + spread) / relatedness)


def _sentences_of(terms: Terms) -> tuple[Ints, Floats]:
    """For each term, the number of sentences that hold it, and their median place, counted from 0."""
    corpus, total = terms.corpus, len(terms.corpus.sentence_bounds)
    held = np.sort(terms.term * total + corpus.sentence[terms.tokens])
    term, sentence = np.divmod(held[np.diff(held, prepend=-1) > 0], total)
    bounds = bounds_of_owners(term, len(terms))
    middle = bounds[:-1] + bounds[1:]
    median = (sentence[(middle - 1) // 2] + sentence[middle // 2]) / 2
    return np.diff(bounds), median - corpus.item_sentences[terms.item]
