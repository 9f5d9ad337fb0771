"""Gold that stands in a text as a list, whatever its label and separators, or without any."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, compress, count, pairwise
from typing import NamedTuple

from keybench.data.keyword_lines.labels import KEYWORDS
from keybench.data.keyword_lines.wording import FIRM_SEPARATOR, SEPARATOR, Span, Wording, is_prose

Gold = Mapping[str, int]  # the letters of each form, and the number of its phrase

_REACH = 120  # characters around and between a list's gold phrases
_NO_WORDS = re.compile(r"(?:e?s\b)?(?:[\W_]|\d{1,2}[.)])*+")
_CONJUNCTION = re.compile(r"(?:e?s)?\W++(?:and|et|und|y|e|и)\s++")
_BOUNDARY = re.compile(r"\n|[.!?](?:\s|\Z)|。")
_COLON = re.compile("[:：]")
_ANY_LABEL = re.compile(r"\W*+(?:\w++[ -]){0,2}\w++\W{0,3}[:：—](?:[\W_]|\d{1,2}[.)])*+")
_LAST_LABEL = re.compile(r"\b[a-z]++: *+\Z")
_OWN_LABEL = rf"{KEYWORDS}[\W_]*+\Z"
_MOST_OTHERS = 2  # entries in a row that aren't gold
_MOST_IN_PROSE = 4  # gold phrases in a row at the end or the start of a sentence
_LONGEST_LABEL = 40
_ENDING = 2  # letters between two entries: a plural ending, or a number


class _Hit(NamedTuple):
    start: int
    end: int
    phrase: int


class _Edge(NamedTuple):
    """Where a list meets the end of a line or a sentence."""

    position: int
    others: int  # entries between there and the nearest gold
    is_labelled: bool = False


def bare_lists(wording: Wording, phrases: Sequence[Sequence[str]], labelled: Sequence[Span]) -> list[Span]:
    """Also the gold with which a labelled list goes on, where its layout hides its end.

    `phrases` holds the letters of each gold phrase's forms.
    """
    gold = {form: number for number, forms in enumerate(phrases) for form in forms}
    hits, copy = _hits(wording.letters, gold), _copy(wording.letters, phrases)
    if not (labelled or copy or any(second.start - first.end <= _ENDING for first, second in pairwise(hits))):
        return []
    text, gold_count = wording.lowered, len(set(gold.values()))
    position = list(compress(count(), map(str.isalnum, text)))  # of each letter in the text
    hits, copy = (
        [_Hit(position[start], position[end - 1] + 1, phrase) for start, end, phrase in each]
        for each in (hits, copy)
    )
    found = [
        _rest_of_labelled(text, run, labelled) or _bare_list(text, run, gold_count)
        for run in _runs(text, hits)
    ]
    return [span for span in (*found, copy and _copied_list(text, copy)) if span]


def _copy(letters: str, phrases: Sequence[Sequence[str]]) -> list[_Hit]:
    """All the gold in its own order, where the text last has it so."""
    forms = [forms[0] for forms in phrases if forms and forms[0]]
    start = letters.rfind("".join(forms))
    edges = accumulate(map(len, forms), initial=start) if start >= 0 else ()
    return [_Hit(*span, number) for number, span in enumerate(pairwise(edges))]


def _copied_list(text: str, copy: list[_Hit]) -> Span | None:
    """Prose may name two or three phrases in the gold's order too, with commas between them."""
    gaps, start, end = _gaps(text, copy), _with_label(text, copy[0].start), copy[-1].end
    after = text[end : end + _REACH].lstrip(" .)")
    if start < copy[0].start:
        return (start, end) if after[:1] in "\n" else None
    is_firm = all("\n" in gap or FIRM_SEPARATOR.search(gap) for gap in gaps)
    label = _LAST_LABEL.search(text, max(start - _LONGEST_LABEL, 0), start)
    fewest = 2 if is_firm else _MOST_IN_PROSE if after.strip() else 2 if label else 3
    if len(copy) < fewest or not _are_separated(gaps):
        return None
    return label.start() if label else start, end


def _hits(letters: str, gold: Gold) -> list[_Hit]:
    """From left to right, the longest phrase that starts after the one before."""
    longest: dict[int, str] = {}
    for phrase in sorted(filter(None, gold), key=len):
        start = letters.find(phrase)
        while start >= 0:
            longest[start] = phrase
            start = letters.find(phrase, start + len(phrase))
    hits, end = [], 0
    for start in sorted(longest):
        if start >= end:
            end = start + len(longest[start])
            hits.append(_Hit(start, end, gold[longest[start]]))
    return hits


def _runs(text: str, hits: list[_Hit]) -> Iterator[list[_Hit]]:
    """Gold phrases that follow each other as a list's entries do."""
    run: list[_Hit] = []
    for hit in hits:
        if run and _others_between(text[run[-1].end : hit.start]) is None:
            yield run
            run = []
        run.append(hit)
    if run:
        yield run


def _others_between(gap: str) -> int | None:
    """How many other entries stand between two phrases of one list. None if they aren't of one list."""
    if len(gap) > _REACH or _COLON.search(gap):
        return None
    if _NO_WORDS.fullmatch(gap) or _CONJUNCTION.fullmatch(gap):
        return 0
    first, *entries = SEPARATOR.split(gap)
    if (
        "\n\n" in gap
        or len(entries) < 2
        or not (_NO_WORDS.fullmatch(first) and _NO_WORDS.fullmatch(entries.pop()))
    ):
        return None
    is_list = len(entries) <= _MOST_OTHERS and not any(map(is_prose, entries))
    return len(entries) if is_list else None


def _left_edge(text: str, hit: _Hit) -> _Edge | None:
    reach = max(hit.start - _REACH, 0)
    start = max((boundary.end() for boundary in _BOUNDARY.finditer(text, reach, hit.start)), default=reach)
    lead = text[start : hit.start]
    if start == reach > 0 and lead.strip():
        return None
    if _ANY_LABEL.fullmatch(lead):
        return _Edge(start, 0, is_labelled=True)
    others = _others_between(f";{lead}")
    return None if others is None or _CONJUNCTION.fullmatch(f";{lead}") else _Edge(start, others)


def _right_edge(text: str, hit: _Hit) -> _Edge | None:
    boundary = _BOUNDARY.search(text, hit.end, hit.end + _REACH)
    tail = text[hit.end : boundary.start() if boundary else hit.end + _REACH]
    others = _others_between(f"{tail};") if tail.strip() else 0
    if others is None:
        return None
    return _Edge(hit.end + len(tail.rstrip()) + bool(boundary and boundary[0] != "\n"), others)


def _rest_of_labelled(text: str, run: list[_Hit], labelled: Sequence[Span]) -> Span | None:
    """The labelled list that the run belongs to, with the gold that follows it up to where prose resumes."""
    index = bisect_right(labelled, (run[-1].start, 0)) - 1
    if index < 0:
        return None
    start, end = labelled[index]
    reached = end
    for hit in (hit for hit in run if hit.end > labelled[index][1]):
        gap = text[reached : hit.start]
        if len(gap) > _REACH or not _NO_WORDS.fullmatch(gap):
            break
        edge = _right_edge(text, hit)
        if edge and not edge.others:
            end = edge.position
        elif hit.start < end or (reached == end and SEPARATOR.search(gap) and "\n" not in gap):
            end = hit.end  # the last entry, with prose right after it
        reached = hit.end
    return (start, end) if run[0].start < end else None


def _bare_list(text: str, run: list[_Hit], gold_count: int) -> Span | None:
    """The run may start with the last words of one sentence, and end with the first of another."""
    if _count(run) < 2:
        return None
    span, inner = None, run
    lefts = ((n, _left_edge(text, hit)) for n, hit in enumerate(run[:_MOST_IN_PROSE]))
    rights = ((n, _right_edge(text, hit)) for n, hit in enumerate(reversed(run[-_MOST_IN_PROSE:])))
    left = next(((n, edge) for n, edge in lefts if edge and (not n or edge.position >= run[n - 1].end)), None)
    right = next(
        ((n, edge) for n, edge in rights if edge and (not n or edge.position <= run[-n].start)), None
    )
    if left and right:
        inner = run[left[0] : len(run) - right[0]]
        if _is_list(text, inner, gold_count, left[1], right[1]):
            span = _with_label(text, left[1].position), right[1].position
    if (span is None or _count(inner) < _count(run)) and _is_whole_gold(text, run, gold_count):
        # A list names each phrase once, so a repeated one at its open end belongs to the prose.
        if _count(run) < len(run):
            run = run[:-1] if text[run[-1].end : run[-1].end + _REACH].strip(" \n.") else run[1:]
        return _with_label(text, run[0].start), run[-1].end
    return span


def _count(run: list[_Hit]) -> int:
    return len({hit.phrase for hit in run})


def _gaps(text: str, run: list[_Hit]) -> list[str]:
    return [text[first.end : second.start] for first, second in pairwise(run)]


def _are_separated(gaps: list[str]) -> bool:
    return all(SEPARATOR.search(gap) or "\n" in gap for gap in gaps)


def _is_list(text: str, run: list[_Hit], gold_count: int, left: _Edge, right: _Edge) -> bool:
    """Whether whole lines or sentences hold so much gold, and so little else, that they are no part of the prose."""
    gaps, found = _gaps(text, run), _count(run)
    others = left.others + right.others + sum(_others_between(gap) or 0 for gap in gaps)
    is_most = 2 * found >= gold_count
    if _are_separated(gaps) and not others and not any(map(_CONJUNCTION.fullmatch, gaps)):
        return found >= 2 and (is_most or (found >= 3 and not left.is_labelled))
    # A title or a sentence may be little but gold too, joined by spaces, commas and "and".
    opens_later_line = text[left.position - 1 : left.position] == "\n"
    stands_apart = opens_later_line or all(map(FIRM_SEPARATOR.search, gaps))
    return stands_apart and is_most and found >= max(3, 2 * others)


def _is_whole_gold(text: str, run: list[_Hit], gold_count: int) -> bool:
    """Whether nearly all the gold opens or closes the text, run together with its prose."""
    gaps, found = _gaps(text, run), _count(run)
    start, end = run[0].start, run[-1].end
    if 4 * found < 3 * gold_count or not all(map(_NO_WORDS.fullmatch, gaps)):
        return False
    if _with_label(text, start) < start:
        return True
    before = text[max(start - _REACH, 0) : start].rstrip()
    is_introduced = before.endswith((":", ",", ";", "("))  # by a sentence, of which they are then a part
    if is_introduced or (found < 3 and not all(map(FIRM_SEPARATOR.search, gaps))):
        return False
    return _are_separated(gaps) if not before else not text[end : end + _REACH].strip(" \n.") and all(gaps)


def _with_label(text: str, start: int) -> int:
    label = re.compile(_OWN_LABEL).search(text, max(start - _LONGEST_LABEL, 0), start)
    return label.start() if label else start
