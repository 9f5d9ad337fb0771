"""A list under a label such as "Keywords". It ends where prose resumes. The gold plays no part."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from keybench.data.keyword_lines.labels import Label, labels
from keybench.data.keyword_lines.wording import FIRM_SEPARATOR, SEPARATOR, Span, Wording, is_prose

_STRETCH = re.compile(
    r"(?P<gap>\s*+)(?P<bullet>(?:[-*+•●▪◦–]|\(?\d{1,2}[.)])[ \t]++)?"
    r"(?P<text>(?:[^\n.!?。]++|[.!?](?=\S))*+)(?P<stop>[.!?。]?)"
)
_SECTION = r"(?i:introdu[ck]\w+|abstract|background|references|resumen|résumé|resumo|введение)"
_HEADING = re.compile(rf"#|©|\d[\d.]*+ ++[A-Z][a-z]|[IVX]++$|{_SECTION}\W*+$|[^:：;,]{{1,40}}[:：]")
_RUN_IN_HEADING = re.compile(rf" (?:(?:1|I)\.? {{1,9}}{_SECTION}|1$|INTRODUCTION|ABSTRACT)")
_ABBREVIATION = re.compile(r"\b(?:\w|[A-Z][a-z]|vs|spp?|Inc|Ltd|Corp)\Z")
_CAPITAL_WORD = re.compile(r"(?<=\S) ++(?=\w)")
_LONGEST_ENTRY = 15  # words before a firm separator


class _Stretch(NamedTuple):
    """A line, or a sentence of one."""

    start: int
    end: int
    text: str  # without its bullet and its stop
    breaks: int  # before it: none, a line break, or two for a blank line
    has_bullet: bool
    has_stop: bool


def labelled_lists(wording: Wording) -> list[Span]:
    found = labels(wording)
    limits = [*(label.start for label in found[1:]), len(wording.text)]
    ends = (_list_end(wording.text, label, limit) for label, limit in zip(found, limits, strict=False))
    return [(label.start, end) for label, end in zip(found, ends, strict=True) if end is not None]


def _list_end(text: str, label: Label, limit: int) -> int | None:
    end = _end_of_terms(_stretches(text, label.end, limit))
    return end if end and (label.is_sure or _are_surely_terms(text[label.end : end].strip())) else None


def _end_of_terms(stretches: Iterator[_Stretch]) -> int | None:
    first = next(stretches, None)
    if first is None or not (terms := _before_prose(first.text)):
        return None
    if terms != first.text:  # under a heading, a paragraph may open with a short clause
        return first.start + len(terms) if not first.breaks or _ends_a_list(terms, first) else None
    so_far = _List(first)
    for stretch in stretches:
        terms = _before_prose(stretch.text)
        if terms != stretch.text:
            goes_on = _ends_a_list(terms, stretch) and so_far.goes_on_with(stretch._replace(text=terms))
            return stretch.start + len(terms) if goes_on else so_far.last.end
        if not so_far.goes_on_with(stretch):
            break
        so_far.add(stretch)
    return so_far.last.end


def _ends_a_list(terms: str, stretch: _Stretch) -> bool:
    """Whether what precedes a stretch's prose is terms, and not the start of its sentence."""
    is_before_sentence = terms[:1].islower() and not SEPARATOR.match(terms[-1])
    is_before_heading = _RUN_IN_HEADING.match(stretch.text, len(terms))
    return bool(terms and (is_before_sentence or is_before_heading or FIRM_SEPARATOR.search(terms)))


def _stretches(text: str, start: int, limit: int) -> Iterator[_Stretch]:
    for found in _STRETCH.finditer(text, start, limit):
        if wording := found["text"].rstrip():
            breaks = min(found["gap"].count("\n"), 2)
            yield _Stretch(
                found.start("text"), found.end(), wording, breaks, bool(found["bullet"]), bool(found["stop"])
            )


def _are_surely_terms(terms: str) -> bool:
    """Not so in "Keywords help readers, editors and indexers." or "Keywords, titles and abstracts"."""
    separators = len(SEPARATOR.findall(terms))
    if SEPARATOR.match(terms) or not separators:
        return False
    is_unlike_a_sentence = terms[0].isupper() or not terms.endswith((".", ",", "，", "、", "。"))
    return (
        bool(FIRM_SEPARATOR.search(terms))
        or is_unlike_a_sentence
        or (separators > 2 and " and " not in terms)
    )


def _before_prose(text: str) -> str:
    """The leading terms. A text that lost its line breaks runs on from the last of them into a sentence."""
    if heading := _RUN_IN_HEADING.search(text):
        text = text[: heading.start()]
    start = 0
    for separator in (*SEPARATOR.finditer(text), None):
        entry = text[start : separator.start() if separator else None]
        is_closed = separator and FIRM_SEPARATOR.match(text, separator.start())
        if len(entry.split()) > _LONGEST_ENTRY if is_closed else is_prose(entry):
            return text[: start + _last_term_length(entry)] if start or entry[0].islower() else ""
        start = separator.end() if separator else start
    return text


def _last_term_length(entry: str) -> int:
    """Up to the capital that starts the sentence, if one does."""
    spaces = (space for space in _CAPITAL_WORD.finditer(entry) if entry[space.end()].isupper())
    length = next((space.start() for space in spaces), 0)
    return 0 if is_prose(entry[:length]) else length


class _List:
    """How a list is laid out so far, which shows whether the next stretch belongs to it."""

    def __init__(self, first: _Stretch) -> None:
        self.first = self.last = first
        self.is_firm = self.is_inline = False
        self.breaks: int | None = None  # between its stretches
        self.capitals = 0  # how many more entries start with a capital than without
        self.add(first)

    def add(self, stretch: _Stretch) -> None:
        entries = [entry for piece in SEPARATOR.split(stretch.text) if (entry := piece.strip())]
        self.is_inline |= len(entries) > 1
        self.is_firm |= bool(FIRM_SEPARATOR.search(stretch.text))
        self.capitals += sum(-1 if entry[0].islower() else 1 for entry in entries)
        if stretch is not self.first:
            self.last, self.breaks = stretch, stretch.breaks

    def goes_on_with(self, stretch: _Stretch) -> bool:
        if _HEADING.match(stretch.text):
            return False
        if self.first.has_bullet:
            return stretch.has_bullet or (stretch.breaks < 2 and stretch.text[0].islower())
        if stretch.breaks == 0 and _ABBREVIATION.search(self.last.text[-6:]):
            return True
        is_open = self.last.text[-1] == "-" or SEPARATOR.match(self.last.text[-1])
        if stretch.breaks < 2 and not self.last.has_stop and (is_open or SEPARATOR.match(stretch.text)):
            return True
        return self._wraps_into(stretch) if self.is_inline else self._has_next_entry(stretch)

    def _wraps_into(self, stretch: _Stretch) -> bool:
        """For a list with separators between its entries."""
        initial, has_separator = stretch.text[0], SEPARATOR.search(stretch.text)
        is_firm = self.is_firm and FIRM_SEPARATOR.search(stretch.text)
        if stretch.breaks == 2:
            return bool(initial.islower() and has_separator and not self.last.has_stop)
        if is_firm or self.last.has_stop:
            return bool(is_firm)
        if initial.islower():
            return True
        if stretch.has_stop and not initial.isupper():  # a sentence in a script without capitals
            return False
        if has_separator:
            return not self.is_firm
        return self.capitals > 0 and len(stretch.text.split()) <= (1 if stretch.has_stop else 3)

    def _has_next_entry(self, stretch: _Stretch) -> bool:
        """For a list with an entry a line, or with a stop after each."""
        if stretch.breaks == 1 and not self.last.has_stop and FIRM_SEPARATOR.search(stretch.text):
            return True  # it was only wrapped inside its first entry
        if self.breaks not in (None, stretch.breaks) and not self.first.has_stop:
            return False
        if self.last.has_stop:
            return self.first.has_stop and stretch.breaks < 2 and len(stretch.text.split()) <= 5
        if stretch.text[0].islower():
            return True
        return not stretch.has_stop and (self.capitals > 0 or len(stretch.text.split()) <= 4)
