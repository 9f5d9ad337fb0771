"""The seven features of Zhang and Liu's sentence scorer."""

from collections.abc import Callable, Iterable
from typing import Literal

import numpy as np

from keybench.arrays import Floats, divide, number_by_first_use, ranks_per_segment
from keybench.methods.summary.shared.sentences import Sentences

Normalisation = Literal["none", "length", "sigmoid"]

FEATURES = ("tfidf", "length", "entities", "top_words", "position", "numbers", "capitals")
_NOT_COUNTS_OF_WORDS = ("length", "position")


def sentence_features(
    sentences: Sentences, names: Iterable[str], normalisation: Normalisation, top_words: int
) -> dict[str, Floats]:
    """`length` divides the counts by the sentence's length; `sigmoid` squashes their z-scores in the item."""
    corpus, words, vocabulary = sentences.corpus, sentences.words, sentences.corpus.vocabulary
    tfidf = _tfidf(sentences)
    count = sentences.sum_over_tokens
    # Built on demand, since entities cost a tagging.
    builders: dict[str, Callable[[], np.ndarray]] = {
        "tfidf": lambda: words.presence @ tfidf,
        "length": lambda: sentences.length,
        "entities": lambda: count(corpus.starts_entity),
        "top_words": lambda: words.presence @ (ranks_per_segment(tfidf, words.bounds) < top_words),
        "position": lambda: 1 / (1 + sentences.position),
        "numbers": lambda: count(corpus.is_word & ~vocabulary.has_letter[corpus.word]),
        "capitals": lambda: count(vocabulary.is_capitalized[corpus.word] & ~corpus.starts_sentence),
    }

    def normalised(name: str) -> Floats:
        values = builders[name]().astype(np.float64)
        if normalisation == "sigmoid":
            deviation = (values - sentences.item_mean(values)).round(9)
            z_scores = divide(deviation, np.sqrt(sentences.item_mean(deviation**2)))
            return sigmoid(z_scores)
        if normalisation == "length" and name not in _NOT_COUNTS_OF_WORDS:
            return divide(values, sentences.length)
        return values

    return {name: normalised(name) for name in names}


def _tfidf(sentences: Sentences) -> Floats:
    """Of each word: 1 + ln(count), summed over the item's texts, times its inverse sentence frequency."""
    words = sentences.words
    source = sentences.source[sentences.corpus.sentence[words.tokens]]
    in_source, first = number_by_first_use(source * len(words) + words.term)
    frequency = np.bincount(words.term[first], 1 + np.log(np.bincount(in_source)), len(words))
    return frequency * sentences.inverse_sentence_frequency


def sigmoid(values: Floats) -> Floats:
    return (1 + np.tanh(values / 2)) / 2
