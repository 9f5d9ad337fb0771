"""Measuring and cutting sentences in the unit of a budget."""

import re
from collections.abc import Iterable
from itertools import islice

import numpy as np

from keybench.arrays import Ints
from keybench.data.tasks import Budget, Unit
from keybench.errors import InputError
from keybench.methods.summary.shared.sentences import Sentences

_PIECE = {"words": re.compile(r"\S+"), "characters": re.compile(r"\S")}


def sizes(sentences: Sentences, unit: Unit) -> Ints:
    """White space separates words, which Chinese and Japanese segment instead, and is no character."""
    if unit == "phrases":
        raise InputError("A summary's budget is in words, characters or sentences, not phrases.")
    if unit == "sentences":
        return np.ones(len(sentences), np.int64)
    if unit == "words" and not sentences.corpus.vocabulary.space:
        return sentences.length
    return sentences.corpus.shared((sizes, unit), lambda: measure(sentences.texts, unit))


def measure(texts: Iterable[str], unit: Unit) -> Ints:
    """The words between white space, or the characters, of each text."""
    pieces = map(str.split, texts)
    return np.fromiter(map(len, pieces if unit == "words" else map("".join, pieces)), np.int64)


def cut(sentences: Sentences, sentence: int, budget: Budget) -> str:
    """The opening of a sentence that is longer than the budget, which is at least 1."""
    corpus, text = sentences.corpus, sentences.texts[sentence]
    if budget.unit == "words" and not corpus.vocabulary.space:
        first, after = corpus.sentence_bounds[sentence : sentence + 2]
        last = first + np.flatnonzero(corpus.is_word[first:after])[budget.size - 1]
        return corpus.texts_of(np.array([first]), np.array([last + 1]))[0]
    return text[: next(islice(_PIECE[budget.unit].finditer(text), budget.size - 1, None)).end()]
