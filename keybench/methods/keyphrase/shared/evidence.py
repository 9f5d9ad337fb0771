"""What speaks for a phrase, in terms that mean the same in every language. `salience` weighs it.

Each function gives one array for each name, with a number for each candidate.
"""

from typing import Any

import numpy as np

from keybench.arrays import Flags, Floats, number_by_first_use
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.spans import HEAD_FIRST, linking
from keybench.text.tags import Tag

Evidence = dict[str, Any]

_OPENING = 250  # tokens: about a title and an abstract
_EARLY = 5  # added to positions, so that the very first words don't stand out


class Phrases:
    """Candidates, with sums over their occurrences and their words."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates, self.corpus = candidates, candidates.corpus
        occurrences = candidates.occurrences
        self.first, self.last = occurrences.start, occurrences.start + occurrences.length - 1
        self.tag_before = self.corpus.before(self.corpus.tag, Tag.PUNCTUATION)[self.first]
        self.tag_after = self.corpus.after(self.corpus.tag, Tag.PUNCTUATION)[self.last]
        self.words = np.maximum(self.sum_of_words(self.corpus.is_content), 1)
        self.is_compound = self.words > 1
        # An occurrence is whole if no noun or adjective stands next to it.
        self.whole_count = self.count(np.minimum(self.tag_before, self.tag_after) > Tag.ADJECTIVE)

    def count(self, flags: Flags) -> Floats:
        """(occurrences,) to (candidates,)."""
        counts = np.bincount(self.candidates.occurrences.candidate, flags, len(self.candidates))
        return np.asarray(counts, np.float64)

    def share(self, flags: Flags) -> Floats:
        return self.count(flags) / self.candidates.count

    def sum_of_words(self, values: Floats | Flags) -> Floats:
        """(tokens,) to (candidates,)."""
        return np.add.reduceat(values[self.candidates.tokens], self.candidates.token_bounds[:-1], dtype=float)

    def mean_of_words(self, values: Floats | Flags) -> Floats:
        """Without the stop words."""
        return self.sum_of_words(values * self.corpus.is_content) / self.words


def text_evidence(phrases: Phrases) -> Evidence:
    return _repetition(phrases) | _place(phrases) | _form(phrases) | _neighbours(phrases)


def _repetition(phrases: Phrases) -> Evidence:
    count, is_whole = np.log(phrases.candidates.count), phrases.whole_count > 0
    return {
        "count": count,
        "count squared": count * count,
        "count of a compound": count * phrases.is_compound,
        "count as a whole": np.log1p(phrases.whole_count),
        "ever whole": is_whole,
        "whole compound": is_whole & phrases.is_compound,
    }


def _place(phrases: Phrases) -> Evidence:
    corpus, candidates = phrases.corpus, phrases.candidates
    term, first_use = number_by_first_use(corpus.item * len(corpus.vocabulary.stems) + corpus.stem)
    in_first_sentence = corpus.in_first_sentence[first_use][term]
    return {
        "position": np.log(candidates.position + _EARLY),
        "relative position": candidates.position / corpus.item_sizes[candidates.item],
        "count in the opening": np.log1p(phrases.count(corpus.position[phrases.first] < _OPENING)),
        "words in the first sentence": phrases.mean_of_words(in_first_sentence),
        "count of its words": phrases.mean_of_words(np.log(np.bincount(term))[term]),
    }


def _form(phrases: Phrases) -> Evidence:
    corpus, start, first, last = phrases.corpus, phrases.candidates.start, phrases.first, phrases.last
    # Long words are rare words. Against the text's own mean, the script doesn't matter.
    is_foreign = corpus.vocabulary.is_foreign[corpus.word]
    is_ordinary = corpus.is_content & ~is_foreign & ~corpus.is_acronym
    letters = np.log(corpus.vocabulary.length)[corpus.word] * is_ordinary
    usual = np.bincount(corpus.item, letters) / np.maximum(np.bincount(corpus.item, is_ordinary), 1)
    is_capitalized = corpus.vocabulary.is_capitalized[corpus.word]
    in_name = is_capitalized & corpus.is_content & ~corpus.starts_sentence
    splits_name = (in_name & corpus.before(in_name, False))[first] | (in_name & corpus.after(in_name, False))[
        last
    ]
    is_linked = phrases.sum_of_words(linking(corpus)[0]) > 0
    return {
        "one word": ~phrases.is_compound,
        "four words": phrases.words >= 4,
        "length of its words": phrases.mean_of_words((letters - usual[corpus.item]) * is_ordinary),
        "name of one word": phrases.share(corpus.tag[first] == Tag.PROPER_NOUN) * ~phrases.is_compound,
        "capitals": phrases.share(is_capitalized[first] & (in_name & ~is_foreign)[last]),
        "in another script": phrases.mean_of_words(is_foreign & ~corpus.is_acronym),
        "splits a name": phrases.share(splits_name),
        "starts with an adjective": corpus.tag[start] == Tag.ADJECTIVE,
        "holds a verb": phrases.sum_of_words(corpus.tag == Tag.VERB) > 0,
        "linked": is_linked,
        "linked, where terms are built so": is_linked & (corpus.language in HEAD_FIRST),
    }


def _neighbours(phrases: Phrases) -> Evidence:
    corpus, before, after = phrases.corpus, phrases.tag_before, phrases.tag_after
    return {
        "ever ends a noun phrase": phrases.count(after > Tag.ADJECTIVE) > 0,
        "after a number": phrases.share(before == Tag.NUMBER),
        "after a preposition": phrases.share(before == Tag.ADPOSITION),
        "before a linking word": phrases.share(corpus.after(linking(corpus)[0], False)[phrases.last]),
        "beside a conjunction": phrases.share((before == Tag.CONJUNCTION) | (after == Tag.CONJUNCTION)),
    }
