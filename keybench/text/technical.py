"""The tokens of technical terms that stop lists and taggers get wrong: acronyms, and the 2 of "type 2"."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from keybench.arrays import Flags, segment_sum
from keybench.text.word_lists import term_words

if TYPE_CHECKING:
    from keybench.text.corpus import Corpus

_SHOUTED_SHARE = 0.7
_DESIGNATOR = re.compile(r"(?!(?:1[5-9]|20)\d\d$)\d{1,5}(?:\.\d{1,2}){0,2}[a-z]?|[A-Z]")  # but no year


@cache
def _never_numbered() -> frozenset[str]:
    return term_words("numbered") | term_words("calendar")


def acronyms(corpus: Corpus) -> Flags:
    """Words in capitals, unless their whole sentence is, or they are function words that are being stressed."""
    vocabulary, bounds = corpus.vocabulary, corpus.sentence_bounds
    in_capitals = vocabulary.is_acronym[corpus.word]
    if not in_capitals.any():
        return in_capitals
    capitals, words = (
        segment_sum(in_capitals, bounds),
        segment_sum(vocabulary.has_letter[corpus.word], bounds),
    )
    is_shouted = (capitals > 1) & (capitals > _SHOUTED_SHARE * words)
    is_stressed = vocabulary.is_stop & ((vocabulary.length > 3) | vocabulary.among(term_words("stressed")))
    return in_capitals & ~is_shouted[corpus.sentence] & ~is_stressed[corpus.word]


def designators(corpus: Corpus) -> Flags:
    """The numbers and letters that belong to the word before them: type 2, vitamin A, Windows 10, ISO 9001."""
    vocabulary, found = corpus.vocabulary, np.zeros(len(corpus.word), bool)
    is_plain = vocabulary.has_letter & ~vocabulary.is_stop
    at = np.flatnonzero(
        (vocabulary.is_word & ~is_plain & ~vocabulary.is_lower)[corpus.word] & ~corpus.starts_sentence
    )
    at = at[is_plain[corpus.word[at - 1]] & (corpus.start[at] == corpus.end[at - 1] + 1)]
    if not len(at):
        return found
    pairs = list(
        zip(*(each.tolist() for each in (corpus.item[at], corpus.word[at - 1], corpus.word[at])), strict=True)
    )
    count = Counter(pairs)
    for token, pair in zip(at.tolist(), pairs, strict=True):
        name, folded, mark = vocabulary.words[pair[1]], vocabulary.folded[pair[1]], vocabulary.words[pair[2]]
        has_next = token + 1 < len(found) and not corpus.starts_sentence[token + 1]
        following = vocabulary.folded[corpus.word[token + 1]] if has_next else ""
        is_measure = following in ("%", "/", "°") or following in term_words("unit")
        if is_measure or folded in _never_numbered() or not _DESIGNATOR.fullmatch(mark):
            continue
        if folded in term_words("label"):
            found[token] = len(mark) <= 2
        elif name != name.lower() and mark[0].isdigit():
            # A name before a count, as in "In Paris 300 people marched", is followed by what is counted.
            is_name = not corpus.starts_sentence[token - 1] and corpus.language != "de"
            is_counting = has_next and is_plain[corpus.word[token + 1]]
            is_coined = not name[1:].islower()
            found[token] = count[pair] > 1 or "." in mark or is_coined or (is_name and not is_counting)
    return found
