import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from keybench.arrays import Floats, rounded
from keybench.data.tasks import Budget
from keybench.errors import InputError
from keybench.methods.base import Keyphrase, Keyphrases
from keybench.methods.keyphrase.shared.diversity import marginal_relevance
from keybench.methods.model_based import TRUNCATED, EmbeddingMethod
from keybench.methods.state import State
from keybench.parameters import Fraction, Positive
from keybench.text.corpus import Corpus

Spans = dict[str, list[tuple[int, int]]]  # where each phrase occurs

_WORD = re.compile(r"\w\w+")  # as in scikit-learn


class _Word(NamedTuple):
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class KeyBert(EmbeddingMethod):
    """The words or n-grams whose embeddings are nearest to the document's (Grootendorst, 2020).

    As in the package `keybert`, phrases are lower-cased, and n-grams are formed after the stop words are gone.
    """

    task = "keyphrases"
    citations = ("grootendorst2020",)
    version = "1"

    min_words: Positive = 1
    max_words: Positive = 1
    diversity: Fraction = 0.0  # above 0, the phrases are picked by maximal marginal relevance
    picks: Positive | None = None  # the package's `top_n`; None: as many as are asked for

    def __post_init__(self) -> None:
        if self.min_words > self.max_words:
            raise InputError(
                f"keybert's min_words ({self.min_words}) is above its max_words ({self.max_words})."
            )

    def predict(self, corpus: Corpus, state: State, budget: Budget) -> list[list[Keyphrase]]:
        encoder = self.loaded(corpus.language)
        texts = [item.text for item in corpus.items]
        found = [self._ngrams(_words(corpus, item), corpus.vocabulary.space) for item in range(len(corpus))]
        vectors = encoder.embed([*texts, *(phrase for spans in found for phrase in spans)])
        documents, *phrases = np.split(vectors, np.cumsum([len(texts), *map(len, found)])[:-1])
        return [
            Keyphrases(
                self._best(spans, own, document, budget.size), () if encoder.fits(text) else (TRUNCATED,)
            )
            for text, spans, own, document in zip(texts, found, phrases, documents, strict=True)
        ]

    def _ngrams(self, words: list[_Word], space: str) -> Spans:
        spans: Spans = defaultdict(list)
        for first in range(len(words)):
            for after in range(first + self.min_words, min(first + self.max_words, len(words)) + 1):
                phrase = space.join(word.text for word in words[first:after])
                spans[phrase].append((words[first].start, words[after - 1].end))
        return spans

    def _best(self, spans: Spans, vectors: Floats, document: Floats, top: int) -> list[Keyphrase]:
        phrases, cosines, picks = list(spans), rounded(vectors @ document), self.picks or top
        picked = np.arange(len(phrases))
        if self.diversity:
            turns = marginal_relevance(vectors, cosines, self.diversity, least_overlap=-1.0)
            picked = np.array([index for index, _ in islice(turns, picks)], int)
        best = picked[np.argsort(-cosines[picked], kind="stable")][: min(picks, top)]
        return [Keyphrase(phrases[each], float(cosines[each]), tuple(spans[phrases[each]])) for each in best]


def _words(corpus: Corpus, item: int) -> list[_Word]:
    """Without stop words. The package knows only English ones, so other languages take the analyzer's words."""
    if corpus.language == "en":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        words = (_Word(word[0].lower(), *word.span()) for word in _WORD.finditer(corpus.items[item].text))
        return [word for word in words if word.text not in ENGLISH_STOP_WORDS]
    tokens = np.arange(*corpus.item_bounds[item : item + 2])
    tokens = tokens[corpus.is_content[tokens]]
    texts = [text.lower() for text in corpus.texts_of(tokens, tokens + 1)]
    return list(map(_Word, texts, corpus.start[tokens].tolist(), corpus.end[tokens].tolist()))
