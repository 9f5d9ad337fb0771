"""Texts as an encoder reads them: in windows of word pieces, each with the spans that start in it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keybench.arrays import Ints, bounds_of_owners
from keybench.methods.neural.examples import padded
from keybench.text.corpus import Corpus
from keybench.text.markup import HIDDEN

Table = NDArray[np.float32]


class Choices(NamedTuple):
    """What is rated in a corpus: its phrases, or its sentences. Each occurs at one or more spans of tokens."""

    corpus: Corpus
    features: Table  # (choices, features)
    start: Ints  # each span's first token, in rising order
    after: Ints  # the token after its last
    choice: Ints  # what it is an occurrence of


class Window(NamedTuple):
    item: int
    pieces: Ints  # the tokenizer's ids, its special tokens included
    first: Ints  # each span's first piece
    last: Ints
    choice: Ints


class Stack(NamedTuple):
    """Windows that go through the network together."""

    pieces: Ints  # (windows, positions), padded
    lengths: Ints  # (windows,)
    window: Ints  # (spans,), as are the next three
    first: Ints
    last: Ints
    choice: Ints


def windows_of(choices: Choices, tokenizer: Any, size: int) -> Iterator[Window]:
    """The windows that hold a span, of at most `size` pieces each. A span is cut at the end of its window."""
    corpus = choices.corpus
    span_bounds = bounds_of_owners(corpus.item[choices.start], len(corpus))
    for item, (begin, end) in enumerate(pairwise(span_bounds.tolist())):
        if begin == end:
            continue
        opening, pieces, closing, offsets = _pieces(corpus.wordings[item], tokenizer)
        sentences = corpus.sentence_bounds[slice(*corpus.item_sentences[item : item + 2])]
        first, sentence_starts = (
            np.searchsorted(offsets[:, 1], corpus.start[tokens], "right").clip(max=len(pieces) - 1)
            for tokens in (choices.start[begin:end], sentences)
        )
        last = np.maximum(np.searchsorted(offsets[:, 0], corpus.end[choices.after[begin:end] - 1]) - 1, first)
        for low, high in pairwise(cuts(sentence_starts, len(pieces), size - len(opening) - len(closing))):
            inside = slice(*np.searchsorted(first, [low, high]))
            if inside.start < inside.stop:
                yield Window(
                    item,
                    np.concatenate([opening, pieces[low:high], closing]),
                    first[inside] - low + len(opening),
                    last[inside].clip(max=high - 1) - low + len(opening),
                    choices.choice[begin:end][inside],
                )


def cuts(sentence_starts: Ints, pieces: int, room: int) -> list[int]:
    """The bounds of stretches of at most `room` pieces. Only a sentence that is longer than that is divided."""
    bounds = [0]
    while (reach := bounds[-1] + room) < pieces:
        latest = int(sentence_starts[max(bisect_right(sentence_starts, reach) - 1, 0)])
        bounds.append(latest if bounds[-1] < latest <= reach else reach)
    return [*bounds, pieces]


def stacked(windows: Sequence[Window]) -> Stack:
    _, pieces, first, last, choice = zip(*windows, strict=True)
    return Stack(
        padded(pieces),
        np.array(list(map(len, pieces))),
        np.repeat(np.arange(len(windows)), list(map(len, first))),
        np.concatenate(first),
        np.concatenate(last),
        np.concatenate(choice),
    )


def _pieces(wording: str, tokenizer: Any) -> tuple[Ints, Ints, Ints, Ints]:
    """The special tokens before the text, its pieces, the special tokens after it, and the pieces' offsets."""
    text = wording.replace(HIDDEN, " ").encode(errors="replace").decode()  # tokenizers refuse surrogates
    # A final stop, so that a text of characters which the tokenizer drops still has a piece.
    text += "" if tokenizer.tokenize(text[:50]) else " ."
    encoded = tokenizer(text, return_offsets_mapping=True, return_special_tokens_mask=True, verbose=False)
    ids, own = np.array(encoded["input_ids"]), np.flatnonzero(np.equal(encoded["special_tokens_mask"], 0))
    begin, end = own[0], own[-1] + 1
    return ids[:begin], ids[begin:end], ids[end:], np.array(encoded["offset_mapping"][begin:end])
