"""Views of a candidate: keys, such as its last word or its tags, under which training gold is counted."""

from collections.abc import Callable
from functools import cached_property
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from keybench.arrays import Fingerprints, Flags, Ints, segment_reduce
from keybench.methods.keyphrase.shared.candidates import Candidates, span_fingerprints
from keybench.text.corpus import Corpus

_MIXER = np.uint64(0xA24BAED4963EE407)
_NO_TAG = 16


def combined(*keys: NDArray[Any]) -> Fingerprints:
    """One key for each tuple of keys."""
    mixed = np.ones(len(keys[0]), np.uint64)
    for key in keys:
        mixed = (mixed * _MIXER + key.astype(np.uint64)) * _MIXER
        mixed ^= mixed >> np.uint64(32)  # a linear mix would let keys that are themselves mixed collide
    return mixed


def octave(counts: Ints) -> Ints:
    """0, 1, 2-3, 4-7, ... give 0, 1, 2, 3, ..."""
    return np.frexp(counts)[1].astype(np.int64)


class Spans:
    """Token spans, and what stands beside them in their sentence."""

    def __init__(self, corpus: Corpus, start: Ints, length: Ints) -> None:
        self.corpus, self.first, self.last = corpus, start, start + length - 1

    @classmethod
    def all_of(cls, candidates: Candidates) -> "Spans":
        return cls(candidates.corpus, candidates.occurrences.start, candidates.occurrences.length)

    @classmethod
    def first_of(cls, candidates: Candidates) -> "Spans":
        return cls(candidates.corpus, candidates.start, candidates.length)

    @cached_property
    def _next(self) -> Ints:
        return (self.last + 1) % max(len(self.corpus.word), 1)  # token 0 starts a sentence

    def before(self, values: NDArray[Any], outside: Any = 0) -> NDArray[Any]:
        """(tokens,) to (spans,)."""
        return np.where(self.corpus.starts_sentence[self.first], outside, values[self.first - 1])

    def after(self, values: NDArray[Any], outside: Any = 0) -> NDArray[Any]:
        return np.where(self.corpus.starts_sentence[self._next], outside, values[self._next])

    def is_all(self, inside: Flags) -> Flags:
        others = np.cumsum(~inside)
        return inside[self.first] & (others[self.last] == others[self.first])

    def is_whole(self, inside: Flags) -> Flags:
        """Whether neither neighbour is `inside`."""
        return ~self.before(inside, False) & ~self.after(inside, False)


def find_spans(candidates: Candidates, start: Ints, length: Ints) -> Ints:
    """The candidate of the same item that has each span's stems, or -1."""
    keys = combined(candidates.item, candidates.fingerprint)
    wanted = combined(candidates.corpus.item[start], span_fingerprints(candidates.corpus, start, length))
    order = np.argsort(keys)
    found = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    return np.where(keys[found] == wanted, found, -1)


def count_where(candidates: Candidates, holds: Flags) -> Ints:
    """(occurrences,) to (candidates,)."""
    return np.bincount(candidates.occurrences.candidate[holds], minlength=len(candidates))


def _endings(corpus: Corpus, letters: int) -> Ints:
    """A key for each token's last letters, unstemmed; with 0, for all of them."""

    def keys() -> Ints:
        endings = (word[-letters:].encode(errors="replace") for word in corpus.vocabulary.folded)
        return np.fromiter(map(crc32, endings), np.int64)

    return corpus.shared((_endings, letters), keys)[corpus.word]


def _suffixes(corpus: Corpus) -> Ints:
    return _endings(corpus, 3 if corpus.vocabulary.space else 1)


def _frames(corpus: Corpus, shift: int = 0) -> Fingerprints:
    """For each token, what stands `shift` places on in its sentence: a content word's tag, or else the stem."""
    frames = np.where(corpus.is_content, corpus.tag + np.uint64(1), corpus.fingerprint)
    source = np.arange(len(frames)) + shift
    first, after = corpus.sentence_bounds[corpus.sentence], corpus.sentence_bounds[corpus.sentence + 1]
    return np.where((first <= source) & (source < after), np.roll(frames, -shift), 0)


def _repetition(candidates: Candidates) -> Fingerprints:
    alone = count_where(candidates, Spans.all_of(candidates).is_whole(candidates.corpus.is_content))
    return combined(candidates.length.clip(max=4), octave(candidates.count), octave(alone))


def _tag_sequence(candidates: Candidates) -> Fingerprints:
    place = (candidates.tokens - np.repeat(candidates.start, candidates.length)).astype(np.uint64)
    digits = (candidates.corpus.tag[candidates.tokens] + np.uint64(1)) * _MIXER**place
    return segment_reduce(np.add, digits, candidates.token_bounds)


def _tags_before(spans: Spans) -> Fingerprints:
    return combined(spans.before(spans.corpus.tag, _NO_TAG), spans.corpus.tag[spans.first])


def _tags_after(spans: Spans) -> Fingerprints:
    return combined(spans.after(spans.corpus.tag, _NO_TAG), spans.corpus.tag[spans.last])


# These differ from one occurrence to the next. Training counts each candidate's first.
CONTEXTS: dict[str, Callable[[Spans], Fingerprints]] = {
    "word_before": lambda s: s.before(s.corpus.fingerprint),
    "word_after": lambda s: s.after(s.corpus.fingerprint),
    "tags_before": _tags_before,
    "tags_after": _tags_after,
    "tags_around": lambda s: combined(_tags_before(s), _tags_after(s), (s.last - s.first).clip(max=2)),
    "frame_before": lambda s: combined(s.before(_frames(s.corpus)), s.before(_frames(s.corpus, -1))),
    "frame_after": lambda s: combined(s.after(_frames(s.corpus)), s.after(_frames(s.corpus, 1))),
    "frame_around": lambda s: combined(s.before(_frames(s.corpus)), s.after(_frames(s.corpus))),
}

VIEWS: dict[str, Callable[[Candidates], Fingerprints]] = {
    "phrase": lambda c: c.fingerprint,
    "first_word": lambda c: combined(c.corpus.fingerprint[c.start], c.length > 1),
    "last_word": lambda c: combined(c.corpus.fingerprint[c.start + c.length - 1], c.length > 1),
    "first_form": lambda c: combined(_endings(c.corpus, 0)[c.start]),
    "last_form": lambda c: combined(_endings(c.corpus, 0)[c.start + c.length - 1]),
    "repetition": _repetition,
    "position": lambda c: combined(octave(c.position // 4)),
    "tags": _tag_sequence,
    "first_suffix": lambda c: combined(_suffixes(c.corpus)[c.start], c.length > 1),
    "last_suffix": lambda c: combined(_suffixes(c.corpus)[c.start + c.length - 1]),
}


def keys_of(view: str, candidates: Candidates) -> Fingerprints:
    return CONTEXTS[view](Spans.first_of(candidates)) if view in CONTEXTS else VIEWS[view](candidates)
