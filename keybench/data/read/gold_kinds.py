"""Whether gold under a name that fits both kinds, such as `target`, is keyphrases or summaries."""

import re
from collections.abc import Sequence
from statistics import median
from typing import Any

from keybench.data.markers import between_markers
from keybench.data.read.cells import are_tokens, as_list
from keybench.data.tasks import Task

_SAMPLE = 500  # cells
_CLEAR = 0.75  # of the cells
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")
_BETWEEN_PHRASES = re.compile(r"[;；|\t\n]")
_COMMA = re.compile("[,，、]")
_CITATION = re.compile(r"\((?:19|20)\d\d\)|\b10\.\d{4,9}/|https?://|\bpp?\. ?\d|(?:19|20)\d\d, [A-Z]")
_PHRASE_WORDS, _SUMMARY_WORDS = 4, 6  # the most in a usual phrase, and the fewest in a usual headline
_HEADLINE_WORDS = 3  # the fewest in any, as in "Storm hits coast"


def gold_kind(values: Sequence[Any]) -> Task | None:
    """None unless most cells are plainly of one kind, and more than plainly of the other."""
    kinds = [_kind(entries) for value in values[:_SAMPLE] if (entries := _entries(value))]
    phrases, summaries = kinds.count("keyphrases"), kinds.count("summaries")
    if 2 * max(phrases, summaries) <= len(kinds) or max(phrases, summaries) < _CLEAR * (phrases + summaries):
        return None
    return "keyphrases" if phrases > summaries else "summaries"


def are_citations(values: Sequence[Any]) -> bool:
    """Whether the cells are the papers' bibliographies, or links."""
    cells = [" ".join(entries) for value in values[:_SAMPLE] if (entries := _entries(value))]
    return 2 * sum(bool(_CITATION.search(cell)) for cell in cells) > len(cells)


def words_in(text: str) -> float:
    """Two characters count as a word in the scripts that have no spaces."""
    spaced, characters = _UNSPACED.subn(" ", text)
    return sum(not word.isspace() and any(map(str.isalnum, word)) for word in spaced.split()) + characters / 2


def _entries(value: Any) -> list[str]:
    listed = as_list(value)
    entries = [value] if listed is None else [(as_list(entry) or [entry])[0] for entry in listed]
    texts = [text for entry in entries if isinstance(entry, str) for text in between_markers(entry[:5000])]
    return [" ".join(texts)] if are_tokens(texts, 2) and texts[-1] in ".!?" else texts


def _kind(entries: list[str]) -> Task | None:
    pieces = [piece for entry in entries for each in _BETWEEN_PHRASES.split(entry) if (piece := each.strip())]
    if not pieces:
        return None
    are_sentences = all(piece.endswith((".", "!", "?", "。", '."')) for piece in pieces)
    if are_sentences and not _COMMA.search(pieces[0]):
        return "summaries"
    if len(pieces) == 1:
        pieces = _COMMA.split(pieces[0])
        if len(pieces) == 2:  # as often a sentence as a list
            return "summaries" if sum(map(words_in, pieces)) > 2 * _PHRASE_WORDS else None
    words = median(map(words_in, pieces))
    if len(pieces) > 1 and words <= _PHRASE_WORDS and max(map(words_in, pieces)) <= 2 * _PHRASE_WORDS:
        may_be_headlines = words >= _HEADLINE_WORDS and all(piece.strip()[:1].isupper() for piece in pieces)
        return None if are_sentences or may_be_headlines else "keyphrases"
    return "summaries" if words >= _SUMMARY_WORDS or are_sentences else None
