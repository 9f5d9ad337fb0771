"""Where phrases stand in a text, as offsets into it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

import regex

from keybench.metrics.folding import SPACED_WORD, UNSPACED_CHARACTER
from keybench.metrics.phrases import PARAGRAPH_BREAK, PhraseNormalizer

_CHUNK = re.compile(rf"{PARAGRAPH_BREAK.pattern}|\S+")
_PIECE = regex.compile(rf"{UNSPACED_CHARACTER}|{SPACED_WORD}|\S", regex.V1)


def _placed_tokens(text: str, normalizer: PhraseNormalizer) -> Iterator[tuple[str, int, int]]:
    """The scorer's tokens, each with its [start, end)."""
    for chunk in _CHUNK.finditer(text):
        tokens = normalizer.tokens(chunk[0].strip() or normalizer.paragraph_break.strip())
        spans = [chunk.span()] * len(tokens)
        if not chunk[0].isalnum() or len(tokens) > 1:
            pieces = _PIECE.finditer(text, *chunk.span())
            exact = [piece.span() for piece in pieces for _ in normalizer.tokens(piece[0])]
            spans = exact if len(exact) == len(tokens) else spans  # not so for C++, whose signs are its own
        yield from ((token, *span) for token, span in zip(tokens, spans, strict=True))


def occurrences(
    phrases: Sequence[Sequence[str]], text: str, normalizer: PhraseNormalizer
) -> list[list[tuple[int, int]]]:
    """For each phrase, given as its alternatives' keys, the runs of whole tokens that spell one."""
    placed, space = list(_placed_tokens(text, normalizer)), "" if normalizer.is_unspaced else " "
    joined = "".join(token + space for token, _, _ in placed)
    edges = [0, *accumulate(len(token + space) for token, _, _ in placed)]

    def spans(key: str) -> Iterator[tuple[int, int]]:
        start = -1
        while (start := joined.find(key + space, start + 1)) >= 0:
            end = start + len(key + space)
            first, after = bisect_left(edges, start), bisect_right(edges, end) - 1
            if (edges[first], edges[after]) == (start, end):
                yield placed[first][1], placed[after - 1][2]

    return [sorted({span for key in keys for span in spans(key)}) for keys in phrases]
