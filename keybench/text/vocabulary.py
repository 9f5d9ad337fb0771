"""The distinct words of a batch, each stemmed and classified once."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import blake2b

import numpy as np

from keybench.arrays import Fingerprints, Flags, Ints
from keybench.text.languages import UNSPACED, is_written_in_latin, quoted_language, snowball
from keybench.text.tokens import NO_WORD, fold
from keybench.text.word_lists import stop_words, term_words

_BASE = 0x9E3779B97F4A7C15
_MODULUS = 2**64
_LETTER = re.compile(r"[^\W\d_]")
_COINED = re.compile(r"[^\W\d]++-?\d|\d[A-Z]|[a-z]++[A-Z]|\.\w|\w++[+#]|[^\W_]*+_")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_LONGEST_QUOTED_TERM = 6  # characters, in a script without spaces
_TRAITS = 9
_MOST_REMEMBERED = 300_000  # words of one language


class _Numbering(dict[str, int]):
    def __missing__(self, key: str) -> int:
        self[key] = number = len(self)
        return number


def number_strings(strings: Iterable[str]) -> tuple[list[str], Ints]:
    """The distinct strings in order of first use, and each string's index among them."""
    numbering = _Numbering()
    numbers = np.fromiter(map(numbering.__getitem__, strings), np.int64)
    return list(numbering), numbers


class _Spellings(dict[str, tuple[str, bytes]]):
    """Each word's folded form and traits, remembered from batch to batch."""

    def __init__(self, language: str) -> None:
        self._language, self._is_latin = language, is_written_in_latin(language)
        self._stops, self._foreign, self._units = (
            stop_words(language),
            term_words("foreign"),
            term_words("unit"),
        )

    def __missing__(self, word: str) -> tuple[str, bytes]:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        folded, is_plain, is_lower = fold(word, self._language), word.isalpha(), word.islower()
        has_letter = is_plain or (bool(_LETTER.search(folded)) and not NO_WORD.fullmatch(folded))
        traits = (  # in the order in which Vocabulary names them
            is_plain or bool(_LETTER_OR_DIGIT.search(word)),
            has_letter,
            self._is_stop(folded) or (is_lower and folded in self._foreign),
            is_lower,
            word[0].isupper(),
            len(word) > 1 and word.isupper() and word[1] not in "'’",
            has_letter and not (is_plain and is_lower) and bool(_COINED.match(word)),
            (is_lower and len(word) <= 2 and word.isascii()) or folded in self._units,
            word[-1] == "s",
        )
        self[word] = known = folded, bytes(traits)
        return known

    def _is_stop(self, folded: str) -> bool:
        if folded in self._stops or folded.removesuffix("'") in self._stops:
            return True
        if (self._is_latin and folded.isascii()) or not (quoted := quoted_language(folded, self._language)):
            return False
        is_clause = quoted in UNSPACED and len(folded) > _LONGEST_QUOTED_TERM
        return is_clause or folded in stop_words(quoted)


spellings = cache(_Spellings)


def _hash(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=8).digest()


@dataclass(eq=False, repr=False)
class Vocabulary:
    """`words` are as written. Arrays have one entry for each word, or for each stem if named `stem_*`."""

    words: list[str]
    language: str

    def __post_init__(self) -> None:
        known = list(map(spellings(self.language).__getitem__, self.words))
        self.folded = [folded for folded, _ in known]
        self.length = np.fromiter(map(len, self.words), np.int64, len(self.words))
        table = np.frombuffer(b"".join([traits for _, traits in known]), bool).reshape(-1, _TRAITS)
        (
            self.is_word,  # or a number
            self.has_letter,  # false for punctuation, numbers, addresses, formulas and placeholders
            self.is_stop,  # a function word, also of a language that the text quotes
            self.is_lower,
            self.is_capitalized,
            self.is_acronym,
            self.is_coined,  # a name that no dictionary has, such as p53, COVID-19, mRNA, C++ or __init__
            self.is_unit,  # if it follows a number
            self.ends_in_s,
        ) = table.T.copy()

    @property
    def space(self) -> str:
        """What stands between the words of a phrase."""
        return "" if self.language in UNSPACED else " "

    def among(self, words: Container[str]) -> Flags:
        """Whether each word's folded form is one of these."""
        return np.fromiter(map(words.__contains__, self.folded), bool, len(self.words))

    @cached_property
    def _stemming(self) -> tuple[list[str], Ints]:
        stem_words = snowball(self.language)
        if stem_words is None:
            return number_strings(self.folded)
        stems = zip(self.folded, stem_words(self.folded), strict=True)
        return number_strings([stem if len(word) > 2 else word for word, stem in stems])  # "us" is not "u"

    @property
    def stems(self) -> list[str]:
        return self._stemming[0]

    @property
    def stem_of_word(self) -> Ints:
        return self._stemming[1]

    @cached_property
    def stem_fingerprint(self) -> Fingerprints:
        """A phrase's fingerprint grows by `fingerprint * stem_shift + stem_fingerprint` with each stem.

        Where words aren't spaced, it runs over characters, and so doesn't depend on the segmentation.
        """
        if self.space:
            return np.frombuffer(b"".join(map(_hash, self.stems)), "<u8")
        values = [sum(ord(c) * _BASE**power for power, c in enumerate(stem[:-65:-1])) for stem in self.stems]
        return np.array([value % _MODULUS for value in values], np.uint64)

    @cached_property
    def stem_shift(self) -> Fingerprints:
        if self.space:
            return np.full(len(self.stems), _BASE, np.uint64)
        return np.array([pow(_BASE, len(stem), _MODULUS) for stem in self.stems], np.uint64)
