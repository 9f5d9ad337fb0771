"""The distinct words of a batch, each stemmed and classified once."""

import re
from collections.abc import Iterable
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
_TRAITS = 10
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
        is_plain = (
            word.isalpha() and word.isascii() and self._is_latin
        )  # as most are, which saves the patterns
        folded, is_lower = fold(word, self._language), word.islower()
        has_letter = is_plain or (bool(_LETTER.search(folded)) and not NO_WORD.fullmatch(folded))
        quoted = None if self._is_latin and word.isascii() else quoted_language(folded, self._language)
        is_stop = folded in self._stops if is_plain else self._is_stop(folded, quoted)
        traits = (  # in the order in which Vocabulary names them
            is_plain or bool(_LETTER_OR_DIGIT.search(word)),
            has_letter,
            is_stop or (is_lower and folded in self._foreign),
            quoted is not None,
            is_lower,
            word[0].isupper(),
            not is_lower and len(word) > 1 and word.isupper() and word[1] not in "'’",
            has_letter and not (is_plain and (is_lower or word.istitle())) and bool(_COINED.match(word)),
            folded in self._units or (len(word) <= 2 and is_lower and word.isascii()),
            word[-1] == "s",
        )
        self[word] = known = folded, bytes(traits)
        return known

    def _is_stop(self, folded: str, quoted: str | None) -> bool:
        if folded in self._stops or folded.removesuffix("'") in self._stops:
            return True
        if quoted is None:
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
            self.is_foreign,  # in another script than the language's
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

    @cached_property
    def _forms(self) -> tuple[dict[str, int], Ints]:
        """The number of each distinct folded form, and that of each word."""
        numbers = {form: number for number, form in enumerate(dict.fromkeys(self.folded))}
        return numbers, np.fromiter(map(numbers.__getitem__, self.folded), np.int64, len(self.folded))

    def among(self, words: Iterable[str]) -> Flags:
        """Whether each word's folded form is one of these few."""
        numbers, form_of_word = self._forms
        is_listed = np.zeros(len(numbers), bool)
        is_listed[[numbers[word] for word in words if word in numbers]] = True
        return is_listed[form_of_word]

    @cached_property
    def _stemming(self) -> tuple[list[str], Ints]:
        forms, stem_words = list(self._forms[0]), snowball(self.language)
        if stem_words is None:
            return forms, self._forms[1]
        pairs = zip(forms, stem_words(forms), strict=True)
        stems, stem_of_form = number_strings(
            [stem if len(form) > 2 else form for form, stem in pairs]
        )  # "us" is not "u"
        return stems, stem_of_form[self._forms[1]]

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
