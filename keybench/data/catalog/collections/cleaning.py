"""What the readers share: white space, hard wrapping and the order of ids."""

import re
from collections.abc import Iterable

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|\n(?=[ \t]{2,})")


def squeeze(text: str) -> str:
    return " ".join(text.split())


def paragraphs(pieces: Iterable[str]) -> str:
    """Each piece on one line, with a blank line between them."""
    return "\n\n".join(filter(None, map(squeeze, pieces)))


def unwrap(text: str) -> str:
    """Hard-wrapped text, in which a blank line or an indent starts a paragraph."""
    return paragraphs(_PARAGRAPH_BREAK.split(text))


def lines_of(text: str) -> list[str]:
    """Unlike `str.splitlines`, this doesn't break at the separators that turn up inside a text."""
    return text.removesuffix("\n").split("\n")


def single_phrases(phrases: Iterable[str]) -> tuple[tuple[str, ...], ...]:
    """Gold without alternatives."""
    return tuple((phrase,) for phrase in map(squeeze, phrases) if phrase)


def with_alternatives(items: Iterable[Iterable[str]]) -> tuple[tuple[str, ...], ...]:
    cleaned = (tuple(filter(None, map(squeeze, alternatives))) for alternatives in items)
    return tuple(filter(None, cleaned))


def in_order(ids: Iterable[str]) -> list[str]:
    """Sorted, with C-2 before C-10."""
    return sorted(ids, key=lambda name: (re.sub(r"\d+", lambda run: run[0].zfill(20), name), name))
