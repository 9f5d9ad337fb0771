"""Sentence boundaries."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise

import regex
import sentencex

from keybench.text.markup.layout import BULLET, HEADING, RULE
from keybench.text.markup.wording import BREAK
from keybench.text.word_lists import stop_words

_WINDOW = 6_000  # characters; sentencex's time is quadratic in quotation marks
_SHORT_LINE = 0.6  # of the usual line's length
_NARROW, _WIDE = 40, 120  # the widths between which prose is usually wrapped
_STOP = regex.compile(r"\p{Sentence_Terminal}(?<!^\s*\d+\.)(?![a-z\d])")
_INNER_STOP = regex.compile(r"[.!?](?<=\p{L}.) +\w|[。，、]\w")
_LINE_OF_ITS_OWN = re.compile(rf"{HEADING}|{RULE}|```|~~~|\|.*\|$")
_BULLET = re.compile(BULLET)
_NUMBERED = re.compile(r"(?:\d{1,3}[.)]|\(\d{1,2}\)|\(?[a-z]\))[ \t]|\d{1,3}、")
_NUMBERING = re.compile(r"\s*(\d+\.)+\s*")
_BEFORE_A_NUMBER = re.compile(
    r"\b(approx|ca|ch|eqs?|figs?|nos?|pp?|refs?|sect?|tab|vol)\.\s*$", re.IGNORECASE
)
# Titles and ordinal numbers that sentencex takes for a sentence's end.
_BEFORE_A_NAME = {
    "de": re.compile(
        r"\b(?i:d(?:er|ie|as|e[mns])|[aiu]m|vom|zu[mr]|beim|[ai]ns|(?:[ms]?ein|ihr|unser|jed|dies)(?:e[mnrs]?)?)"
        r"\s+(?:\d{1,3}\.\s*(?:und|oder|bis|[-–/,])\s*)?\d{1,3}\.\s*$"
    ),
    "fr": re.compile(r"\b(?:M|MM|Mmes?|Mlles?|Me|Mgr|Dr|Pr|Prof|Ste?)\.\s*$"),
    "nl": re.compile(r"\b(?i:mevr|mw)\.\s*$"),
}
_BREAK = re.compile(BREAK)
_THAI_BREAK = re.compile(f"{BREAK}|(?<=[ก-๛]) +(?=[ก-ฮเ-ไ])")  # Thai ends a clause with a space
_ORDINAL = re.compile(r"\b\d{1,3}\.\s*$")
# A quotation is matched whole, so that the mark which closes it is not taken for inches.
_FALSE_QUOTE = re.compile(
    r"""["'‘](?:(?<=\w")"?|(?<=")("?+[^"]*+"+)|(?<!\w.)(?<!")(?=(?:\d\ds?|em|til|tis|cause)\b))"""
)


def _runs_on(before: str, after: str, is_prose: bool, full_width: float, language: str) -> bool:
    """Whether a line's sentence may go on in the next line."""
    if _LINE_OF_ITS_OWN.match(before) or _LINE_OF_ITS_OWN.match(after) or _BULLET.match(after):
        return False
    if _NUMBERED.match(after):  # unless it ends a sentence of wrapped prose, as in "see Table" and "2. Next"
        is_item = _NUMBERED.match(before) or _BULLET.match(before)
        return is_prose and not is_item and len(before) >= max(full_width, _NARROW) and before[-1].isalpha()
    if before.endswith((",", "-")) or before.rpartition(" ")[2] in stop_words(language):
        return True
    if after[0].islower():
        return is_prose or len(before) >= _NARROW
    return is_prose and len(before) >= full_width


def _block_starts(text: str, language: str) -> list[int]:
    """The start, and the line breaks that the author meant, as against those of hard wrapping."""
    lines = text.splitlines(keepends=True)
    if len(lines) <= 1:
        return [0]
    widths = sorted(len(line.rstrip()) for line in lines if not line.isspace())
    usual = widths[len(widths) * 3 // 4] if widths else 0
    is_wrapped = usual <= _WIDE and (usual >= _NARROW or _INNER_STOP.search(text))
    full_width = _SHORT_LINE * usual if is_wrapped else len(text)
    starts, offset = [0], 0
    for is_blank, group in groupby(lines, str.isspace):
        paragraph, before = list(group), ""
        if is_blank:
            offset += sum(map(len, paragraph))
            continue
        is_prose = any(map(_STOP.search, paragraph))
        for line in paragraph:
            after = line.strip().lstrip("> ")
            if not (before and after and _runs_on(before, after, is_prose, full_width, language)):
                starts.append(offset)
            before, offset = after, offset + len(line)
    return starts


def _is_false_end(block: str, start: int, language: str) -> bool:
    """After a heading's or a list's number, a title or an ordinal, or within the likes of "Eq. 2"."""
    if start <= 12 and _NUMBERING.fullmatch(block, 0, start):
        return True
    following, before = block[start : start + 1], _BEFORE_A_NAME.get(language)
    if following.isdigit():
        before = _BEFORE_A_NUMBER
    elif following.islower() and language != "en":
        before = _ORDINAL
    return bool(before and before.search(block, max(start - 24, 0), start))


def _flat(block: str) -> str:
    """On one line, and without the marks in '90s and 27" that sentencex would take to open a quotation."""
    if '"' in block or "'" in block or "‘" in block:
        block = _FALSE_QUOTE.sub(lambda match: match[0] if match[1] else "x" * len(match[0]), block)
    return block.replace("\n", " ").replace("\r", " ")


def _later_starts(block: str, language: str) -> Iterator[int]:
    """Of all sentences but the first. sentencex reads a long block in windows, each from the last start."""
    offset = 0
    while True:
        found = sentencex.get_sentence_boundaries(language, block[offset : offset + _WINDOW])
        starts = [offset + each["start_index"] for each in found[1:]]
        yield from starts
        if offset + _WINDOW >= len(block):
            return
        offset = starts[-1] if starts and starts[-1] > offset else offset + _WINDOW


def sentence_starts(text: str, source: str, language: str, one_per_line: bool = False) -> list[int]:
    """The offsets at which the text's sentences start. A sentence runs to the next offset, and may be blank.

    `source` is the same text with its markup, and gives the layout.
    """
    if one_per_line:
        return [0, *accumulate(map(len, source.splitlines(keepends=True)))]
    starts, breaks = [], (_THAI_BREAK if language == "th" else _BREAK).finditer(text)
    blocks = sorted({*_block_starts(source, language), *(found.end() for found in breaks)})
    for offset, end in pairwise([*blocks, len(text)]):
        flat = _flat(text[offset:end].rstrip())
        found = _later_starts(flat, language)
        starts += [offset, *(offset + start for start in found if not _is_false_end(flat, start, language))]
    return starts


def split_sentences(text: str, language: str) -> list[str]:
    bounds = [*sentence_starts(text, text, language), len(text)]
    return list(filter(None, (text[start:end].strip() for start, end in pairwise(bounds))))
