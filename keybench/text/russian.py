"""Russian tags: each word's likeliest reading in pymorphy3's dictionary (Korobov, 2015)."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from keybench.text.corpus import Corpus, Tags
from keybench.text.tags import Tag, by_prefix

_coarse = by_prefix(
    {
        Tag.NOUN: "NOUN LATN UNKN ROMN",
        Tag.ADJECTIVE: "ADJF",
        Tag.VERB: "VERB INFN GRND ADJS PRTS",
        Tag.PARTICIPLE: "PRTF",
        Tag.ADVERB: "ADVB COMP PRED",
        Tag.NUMBER: "NUM",
        Tag.ADPOSITION: "PREP",
        Tag.PRONOUN: "NPRO",
        Tag.CONJUNCTION: "CONJ",
    }
)
_LONGEST_WORD = 40  # the ending decides the tag


@cache
def _analyzer() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()


@lru_cache(maxsize=300_000)
def _look_up(word: str) -> tuple[Tag, bool]:
    """The likeliest tag, and whether the word may be a noun."""
    readings = [str(reading) for reading in _analyzer().tag(word[-_LONGEST_WORD:])] or ["UNKN"]
    likeliest = Tag.DETERMINER if "Apro" in readings[0] else _coarse(readings[0][:4])
    return likeliest, any(reading.startswith("NOUN") for reading in readings)


def tag(corpus: Corpus) -> Tags:
    looked_up = np.array(list(map(_look_up, corpus.vocabulary.folded)), np.uint8)
    tags, may_be_noun = looked_up[corpus.word, 0], looked_up[corpus.word, 1].astype(bool)
    before, after = corpus.before(tags, Tag.PUNCTUATION), corpus.after(tags, Tag.PUNCTUATION)
    expects_noun = (before == Tag.ADJECTIVE) | (before == Tag.ADPOSITION)
    tags[may_be_noun & expects_noun & (tags == Tag.VERB)] = Tag.NOUN  # "из стали"
    tags[may_be_noun & (tags == Tag.ADJECTIVE) & (after > Tag.ADJECTIVE)] = Tag.NOUN  # "данные"
    tags[(tags == Tag.PARTICIPLE) & (after == Tag.NOUN) & (before != Tag.PUNCTUATION)] = Tag.ADJECTIVE
    is_name = corpus.vocabulary.is_capitalized[corpus.word] & ~corpus.starts_sentence & corpus.is_content
    tags[is_name & (tags != Tag.ADJECTIVE)] = Tag.PROPER_NOUN
    return tags
