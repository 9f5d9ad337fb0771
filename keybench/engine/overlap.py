"""Training items that repeat, or nearly repeat, an evaluated one."""

import unicodedata
from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np
import regex

from keybench.arrays import Fingerprints, ranges
from keybench.data.model import Document
from keybench.data.tasks import Task

_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\w--[\p{Han}\p{Hiragana}\p{Katakana}]]+", regex.V1)
_SHINGLE = 4  # words
_SHARED = 0.6  # of the shorter text's shingles
_FEWEST_SHINGLES = 8  # shorter texts must be equal
_MOST_HOLDERS = 50  # a shingle in more texts than this is boilerplate
_CHARACTERS_IN_FULL = 30_000_000  # beyond this, shingles are sampled by their hash
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def _words(text: str) -> Fingerprints:
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint64, len(words))


def _texts(document: Document) -> Iterable[str]:
    """A cluster's sources each stand alone. Titles are left aside, since copies of a text differ in having one."""
    if len(document.sources) > 1:
        return document.sources
    body = " ".join([*document.sources, *(text for _, text in document.sections)])
    return [body if body.strip() else document.title]


class Overlap:
    """An index of the evaluated texts by their runs of four words (characters, in Chinese and Japanese)."""

    def __init__(self, documents: Sequence[Document], task: Task) -> None:
        self._task = task
        self._sampling = np.uint64(
            1 + sum(len(text) for d in documents for text in _texts(d)) // _CHARACTERS_IN_FULL
        )
        self._whole_texts: set[int] = set()
        shingles = [np.zeros(0, np.uint64)]
        for document in documents:
            for words in map(_words, _texts(document)):
                self._whole_texts.add(hash(words.tobytes()))
                shingles.append(self._shingles(words))
        self._references = {
            reference for document in documents for reference in self._references_of(document)
        }
        self._sizes = np.array(list(map(len, shingles)))
        flat = np.concatenate(shingles)
        order = np.argsort(flat)
        self._index, self._holder = (
            flat[order],
            np.repeat(np.arange(len(shingles), dtype=np.int32), self._sizes)[order],
        )

    def repeats(self, document: Document) -> bool:
        """Whether the document shares most of a text, or a whole reference summary, with an evaluated one."""
        if not self._references.isdisjoint(self._references_of(document)):
            return True
        return any(self._repeats_text(words) for words in map(_words, _texts(document)) if len(words))

    def _repeats_text(self, words: Fingerprints) -> bool:
        if hash(words.tobytes()) in self._whole_texts:
            return True
        shingles = self._shingles(words)
        first = np.searchsorted(self._index, shingles)
        holders = np.searchsorted(self._index, shingles, side="right") - first
        holders[holders > _MOST_HOLDERS] = 0
        text, shared = np.unique(self._holder[ranges(first, holders)], return_counts=True)
        shorter = np.minimum(self._sizes[text], len(shingles))
        return bool(((shorter >= _FEWEST_SHINGLES) & (shared >= _SHARED * shorter)).any())

    def _shingles(self, words: Fingerprints) -> Fingerprints:
        count = max(len(words) - _SHINGLE + 1, 0)
        hashes = np.zeros(count, np.uint64)
        for place in range(_SHINGLE):
            hashes = (hashes + words[place : place + count]) * _MIXER
        return np.unique(hashes[(hashes >> np.uint64(32)) % self._sampling == 0])

    def _references_of(self, document: Document) -> list[bytes]:
        references = map(_words, document.summaries or ()) if self._task == "summaries" else ()
        return [words.tobytes() for words in references if len(words) > _SHINGLE]
