"""From text to tokens."""

import re
import unicodedata
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import regex

from keybench.arrays import Ints
from keybench.text import segmenters
from keybench.text.markup.wording import SOFT_HYPHEN
from keybench.text.tags import Tag

_ELIDING = frozenset({"fr", "it", "ca"})
_PLAIN_FORMS = str.maketrans({"’": "'", "‘": "'", "‐": "-", "İ": "i", SOFT_HYPHEN: None})

# Each of these is one token, and never part of a phrase.
_NO_WORDS = [
    r"(?:https?://|www\.)[^\s<>\"]*[\w/]",
    r"\w++(?:[.+-]\w++){0,5}+@\w++(?:[.-]\w++)++",
    r"\w++(?:[.-]\w++){0,4}\.(?:com|org|net|edu|gov|io)/[\w/.#?=&%-]*[\w/]",
    r"(?:[a-z]/[a-z]|(?:[mk]?g|mmol|[km]?m)/[A-Za-z]{1,3})(?![\w/-])",  # w/o and mg/dL
    r"</?[a-z]++>",  # a placeholder, such as <digit> or <unk>
    r"\$\$[^$]{1,2000}+\$\$",
    r"\$(?=\S)[^$]{1,300}+(?<=\S)\$(?!\w)",  # but not "$5 or $6"
    r"\\[(\[](?:[^\\]|\\[^()\[\]]){1,2000}+\\[)\]]",
    r"\\[A-Za-z]++(?:\{[^{}\s]{0,30}+\})*+",
]
NO_WORD = re.compile("|".join(_NO_WORDS))
_JOINERS = [
    r"[-‐‑&·\u200c]",  # hyphenated words stay whole: splitting them costs 4 points of F1
    r"\.(?![A-Z][a-z])",  # 3.5 and node.js, but not a missing space
    r"(?<=\d),(?=\d{3}\b)",
    r"['’](?!(?i:s|re|ve|ll|d|m)\b)",
    r"(?<=[A-Z])/(?=[A-Z\d]{2}|[A-Z\d]\b)",  # TCP/IP and I/O
]
_ELISION = r"(?i:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|(?:d[ae]|a|ne|su|que)ll|quest|un)['’](?=\w)"
_WORDS = [
    r"(?<![^\s(])\.(?:[A-Z]{2,}+|Net)\b",
    rf"\w++(?:(?:{'|'.join(_JOINERS)})\w++)*+(?:(?:\+\+|(?<=\b[A-Za-z])\#|(?<=[A-Z\d])\+(?=[ ,.]))(?!\w))?",
    r"(?<=\w)['’](?i:s|re|ve|ll|d|m)\b",
]
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_WORD_OR_SPACE = regex.compile(r"[\w\s]")
_ABBREVIATION = r"(?:[A-Za-z]\.){2,}+(?!\w)"


class Tokens(NamedTuple):
    words: list[str]
    start: Ints
    tags: list[Tag] | None = None  # from segmenters, which tag as they cut


def fold(word: str, language: str = "en") -> str:
    """The form in which words are compared: lower case, with plain letters, hyphens and apostrophes."""
    if not word.isascii():
        word = unicodedata.normalize("NFKC", word).translate(_PLAIN_FORMS)
    return (word.replace("I", "ı") if language in ("tr", "az") else word).lower()


@cache
def _pattern(elides: bool, is_simple: bool) -> Any:
    alternatives = [_ABBREVIATION, *_NO_WORDS, *[_ELISION] * elides, *_WORDS, r"\S"]
    # The look-ahead and the first alternatives are short cuts, for spaces and for plain words and commas.
    source = rf"(?! )([A-Za-z][a-z]*+(?=[ ,]|\. )|,|{'|'.join(alternatives)})"
    # `re` is faster, but its \w lacks combining marks.
    return re.compile(source, re.ASCII) if is_simple else regex.compile(source)


def _is_simple(text: str) -> bool:
    """Whether its letters, digits and spaces are all ASCII. Curly quotes and dashes don't matter."""
    return text.isascii() or not any(_WORD_OR_SPACE.match(found[0]) for found in _NOT_ASCII.finditer(text))


def tokenize(text: str, language: str) -> Tokens:
    if SOFT_HYPHEN in text:
        return _across_soft_hyphens(text, language)
    if language in segmenters.SEGMENTERS:
        return _segmented(text, language)
    pieces = _pattern(language in _ELIDING, _is_simple(text)).split(text)  # gap, token, gap, ..., gap
    ends = np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()
    return Tokens(pieces[1::2], ends[:-1:2])


def _across_soft_hyphens(text: str, language: str) -> Tokens:
    """The tokens of the text without them, each as it stands in the text."""
    words, start, tags = tokenize(text.replace(SOFT_HYPHEN, ""), language)
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    offset = np.append(np.flatnonzero(codes != ord(SOFT_HYPHEN)), len(text))
    start, end = offset[start], offset[start + np.fromiter(map(len, words), np.int64, len(words))]
    return Tokens([text[a:b] for a, b in zip(start.tolist(), end.tolist(), strict=True)], start, tags)


def _segmented(text: str, language: str) -> Tokens:
    """A segmenter's words, except that Latin terms and addresses, such as COVID-19, stay whole."""
    whole_to = {
        found.start(): found.end()
        for found in _pattern(False, True).finditer(text)
        if len(found[0]) > 1 and found[0].isascii() and found[0].lower().islower()
    }
    words, starts, tags, end = [], [], [], 0
    for word, start, tag in zip(*segmenters.segment(text, language), strict=True):
        if start + len(word) <= end:
            continue
        if whole_to.get(start, 0) > start + len(word):
            word, tag = text[start : whole_to[start]], Tag.NOUN
        elif start < end:
            word, start = word[end - start :], end
        words.append(word)
        starts.append(start)
        tags.append(tag)
        end = start + len(word)
    return Tokens(words, np.array(starts, np.int64), tags)
