"""The initials and possessives that hold a name together."""

from dataclasses import dataclass

import numpy as np

from keybench.arrays import Flags, Ints, bounds_of_sizes, ranges
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.text.corpus import Corpus

# After these, a letter is a label and may end its sentence.
_LABELS = ["appendix", "class", "figure", "group", "hepatitis", "model", "plan", "section", "type", "vitamin"]


@dataclass(frozen=True, eq=False)
class Links:
    """Spans of tokens that may stand in a candidate because of the word after them."""

    tokens: Ints
    leads_to: Ints  # for each of those, that word
    is_initial: Flags  # of each token
    words_before: Ints  # each token, and then the total; the links' marks are not words

    @classmethod
    def of(cls, corpus: Corpus) -> "Links":
        return corpus.shared("links", lambda: cls._find(corpus))

    @classmethod
    def _find(cls, corpus: Corpus) -> "Links":
        is_capitalized = corpus.vocabulary.is_capitalized[corpus.word]
        at = 1 + np.flatnonzero(is_capitalized[:-2] & (corpus.start[1:-1] == corpus.end[:-2]))
        at = at[~corpus.starts_sentence[at] & ~corpus.starts_sentence[at + 1]]
        at = at[corpus.vocabulary.among((".", "'s"))[corpus.word[at]]]
        if not len(at):
            return cls(at, at, np.zeros(len(corpus.word), bool), np.arange(len(corpus.word) + 1))
        marks = _folded(corpus, at)
        is_letter = corpus.end[at - 1] - corpus.start[at - 1] == 1
        first, after = _initials(corpus, at[(marks == ".") & is_letter] - 1, is_capitalized)
        possessives = _recurring(corpus, at[marks == "'s"])
        tokens = ranges(first, after - first)
        is_counted = np.ones(len(corpus.word), bool)
        is_counted[tokens[1::2]] = is_counted[possessives] = False
        leads_to = np.append(np.repeat(after, after - first), possessives + 1)
        is_initial = np.zeros(len(corpus.word), bool)
        is_initial[tokens[::2]] = True
        return cls(np.append(tokens, possessives), leads_to, is_initial, bounds_of_sizes(is_counted))

    def joining(self, inside: Flags) -> Flags:
        """The tokens that are `inside`, and the links to them. A possessive also needs its owner."""
        joined = inside | self.is_initial
        has_owner = joined[self.tokens - 1] | self.is_initial[self.tokens]
        joined[self.tokens] = inside[self.leads_to] & has_owner
        return joined


def _folded(corpus: Corpus, tokens: Ints) -> np.ndarray:
    return np.array([corpus.vocabulary.folded[word] for word in corpus.word[tokens].tolist()], object)


def _initials(corpus: Corpus, letters: Ints, is_capitalized: Flags) -> tuple[Ints, Ints]:
    """The first token and the following word of the initials in "John F. Kennedy", "J. K. Rowling" and "E. coli"."""
    first, after = letters[~np.isin(letters - 2, letters)], letters[~np.isin(letters + 2, letters)] + 2
    follows_word = ~corpus.starts_sentence[first] & corpus.is_content[first - 1]
    is_name = (follows_word & is_capitalized[first - 1]) | (after - first > 2) | ~is_capitalized[after]
    is_name &= corpus.is_content[after] & (corpus.end[after] - corpus.start[after] > 1)
    is_name &= ~(follows_word & np.isin(_folded(corpus, first - 1), _LABELS) & is_capitalized[after])
    return first[is_name], after[is_name]


def _recurring(corpus: Corpus, possessives: Ints) -> Ints:
    """As in "Alzheimer's disease". One that its item has only once is seldom a term, and would hide its noun."""
    phrases = Candidates.of_spans(corpus, possessives - 1, np.full(len(possessives), 3))
    return possessives[phrases.count[phrases.occurrences.candidate] > 1]
