"""A text's own list of keywords, which would hand the gold to every method."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from keybench.data.keyword_lines.bare import bare_lists
from keybench.data.keyword_lines.labelled import labelled_lists
from keybench.data.keyword_lines.labels import KEYWORDS
from keybench.data.keyword_lines.wording import Span, Wording, letters_of, spellings
from keybench.data.model import Document

__all__ = ["KEYWORDS", "WithoutKeywordLines", "keyword_lists", "without_keyword_line"]

_HEADING = re.compile(rf"[\W\d]*+(?i:author )?(?P<label>{KEYWORDS})\W*+")


def without_keyword_line(document: Document) -> Document:
    """Each list becomes spaces, so that spans still point into the user's text. Without any, the same object."""
    spans = _spans(document)
    if not any(spans):
        return document
    texts = list(map(_blanked, _texts(document), spans))
    sources, bodies = texts[: len(document.sources)], texts[len(document.sources) :]
    headings = [heading for heading, _ in document.sections]
    return replace(document, sources=tuple(sources), sections=tuple(zip(headings, bodies, strict=True)))


@dataclass(frozen=True)
class WithoutKeywordLines:
    """Of a stream, which may be iterated again."""

    documents: Iterable[Document]

    def __iter__(self) -> Iterator[Document]:
        return map(without_keyword_line, self.documents)


def keyword_lists(document: Document) -> list[str]:
    """What `without_keyword_line` blanks."""
    return [
        text[start:end]
        for text, spans in zip(_texts(document), _spans(document), strict=True)
        for start, end in spans
    ]


def _texts(document: Document) -> list[str]:
    return [*document.sources, *(text for _, text in document.sections)]


def _spans(document: Document) -> list[list[Span]]:
    gold = [
        [letters_of(each) for form in forms for each in spellings(form)]
        for forms in document.keyphrases or ()
    ]
    headings = [""] * len(document.sources) + [heading for heading, _ in document.sections]
    return [_lists(text, heading, gold) for text, heading in zip(_texts(document), headings, strict=True)]


def _lists(text: str, heading: str, gold: list[list[str]]) -> list[Span]:
    """In order, and apart from each other. A heading that is a label stands before its section's text."""
    named = _HEADING.fullmatch(heading)
    label = f"{named['label']}: " if named else ""
    wording = Wording(label + text)
    labelled = labelled_lists(wording)
    merged: list[Span] = []
    for start, end in sorted(labelled + bare_lists(wording, gold, labelled)):
        start, end = max(start - len(label), 0), end - len(label)
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged


def _blanked(text: str, spans: list[Span]) -> str:
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], re.sub(".", " ", text[start:end])]
        position = end
    return "".join([*pieces, text[position:]])
