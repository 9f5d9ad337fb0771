"""Each row's predicted phrases, without a list's numbers, emphasis and explanations."""

import re
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

from keybench.data.model import Document
from keybench.data.predictions.answers import MARKER, are_marked, unclear, unwrapped
from keybench.data.read.cells import as_list, as_text
from keybench.data.read.columns import ReadOptions, Row, folded
from keybench.data.read.phrase_lists import count_separators, split_cells
from keybench.errors import InputError

_SEPARATOR_CURE = "Use one separator throughout, or write the phrases as JSON lists."
_PHRASE_KEYS = ("text", "phrase", "keyphrase", "keyword", "term", "word")
_EMPHASIS = re.compile(r"(\*{1,3}|`)(?=[^\s*])((?:(?!\1).)+?\*?)\1")
_QUOTES = re.compile(r"""["“]([^"“”]+)["”]|['‘]([^'‘’]+)['’]""")
_EXPLAINED = re.compile(r"(.+?)(?::\*{0,2}\s+|：|\s[-–—]\s|—|\s(?=\((?:\d*\.\d+|\S+(?: \S+){3,})\)\.?$))(.+)")
_ABBREVIATION = re.compile(r"(?:\b(?:\w\.\w|Ph\.D|Inc|Ltd|Corp|Co|Jr|Sr|St|al|spp?|etc)|\.)\.$")
_SCORE = re.compile(r"\(?\d*\.\d+\)?")
_LONGEST_PHRASE = 3  # in words, of what may be a phrase rather than an explanation


def predicted_phrases(
    rows: Sequence[Row], column: Any, documents: Sequence[Document], options: ReadOptions
) -> list[list[str]]:
    found: list[list[str]] = [[] for _ in rows]
    answers = {}
    for number, row in enumerate(rows):
        if "spans" in row.values and (own := as_list(row.values.get(column))) is not None:
            found[number] = [_phrase(entry, row.place) for entry in own]  # keybench's own: nothing to undo
        else:
            answers[number] = unwrapped(row.values.get(column), row.place)
    for number in _lists_in_one_entry(answers, rows, documents):
        answers[number] = unwrapped(answers[number][0], rows[number].place)

    file_is_marked = any(isinstance(entries, list) and _are_marked(entries) for entries in answers.values())
    texts = {number: answer for number, answer in answers.items() if answer and isinstance(answer, str)}
    cells = [(rows[number].place, _without_stop(text)) for number, text in texts.items()]
    for number, pieces in zip(texts, split_cells(cells, options, _SEPARATOR_CURE), strict=True):
        if len(pieces) == texts[number].count("\n") + 1 > 1:
            _check_a_phrase_a_line(pieces, rows[number].place, documents[number])
        if len(pieces) > 2:
            pieces[-1] = pieces[-1].removeprefix("and ")
        answers[number] = pieces
    for number, entries in answers.items():
        place = rows[number].place
        found[number] = [phrase for entry in entries if (phrase := _phrase(entry, place))]
        if all(isinstance(entry, str) for entry in entries):
            found[number] = _undecorated(found[number], place, documents[number], file_is_marked)
    return [list(filter(None, phrases)) for phrases in found]


def _check_a_phrase_a_line(lines: list[str], place: str, document: Document) -> None:
    """One comma in a few of the lines is part of a phrase."""
    doubtful = [line for line in lines if count_separators(line) and not _occur([line], document)]
    if 2 * sum(map(count_separators, doubtful)) >= len(lines):
        raise unclear(
            place, doubtful[0], "could be one phrase or several, since other lines follow or precede it"
        )


def _are_marked(entries: list[Any]) -> bool:
    return all(isinstance(entry, str) for entry in entries) and are_marked(entries)


def _occur(phrases: Sequence[str], document: Document) -> bool:
    """What stands in the document just so is a phrase, whatever it looks like."""
    text = " ".join(document.item("keyphrases").text.casefold().split())
    return all(phrase.casefold() in text for phrase in phrases)


def _lists_in_one_entry(
    answers: Mapping[int, list[Any] | str], rows: Sequence[Row], documents: Sequence[Document]
) -> list[int]:
    """The rows like ["tide, moon, rock"]. One comma in a few rows is part of a phrase."""
    lists = {number: answer for number, answer in answers.items() if answer and isinstance(answer, list)}
    counts = {
        number: count
        for number, (first, *others) in lists.items()
        if not others and isinstance(first, str) and (count := count_separators(first))
    }
    doubtful = [number for number in counts if not _occur(lists[number], documents[number])]
    if 2 * len(doubtful) > len(lists) and sum(counts.values()) > 1:
        return list(counts)
    certain = [number for number in doubtful if re.search(r"[;\n]", lists[number][0].strip())]
    for number in doubtful:
        if counts[number] > 1 and number not in certain:
            raise InputError(
                f"{rows[number].place}: {lists[number]!r:.80} could be one phrase or several. Give each phrase "
                'an entry of its own or, if it is one, write it as {"text": "the phrase"}.'
            )
    return certain


def _undecorated(phrases: list[str], place: str, document: Document, file_is_marked: bool) -> list[str]:
    """A list is changed only by what marks all of its entries, or by Markdown's emphasis around a whole one."""
    lone = MARKER.match(phrases[0]) if len(phrases) == 1 else None
    is_marked = are_marked(phrases) or bool(lone and file_is_marked and lone["number"] in (None, "1"))
    if is_marked and not _occur(phrases, document):
        phrases = [_unmarked(phrase) for phrase in phrases]
    phrases = _unexplained(phrases, place, document, is_marked)
    if is_marked or (len(phrases) > 1 and all(phrase.endswith(".") for phrase in phrases)):
        phrases = [_without_stop(phrase.rstrip(",;")) for phrase in phrases]
    phrases = [found[2] if (found := _EMPHASIS.fullmatch(phrase)) else phrase for phrase in phrases]
    if all(map(_QUOTES.fullmatch, phrases)):
        phrases = [phrase[1:-1] for phrase in phrases]
    return [phrase.strip() for phrase in phrases]


def _unmarked(item: str) -> str:
    marker = MARKER.match(item)
    is_in_bold = marker and marker[0].count("**") == 1  # as in "**1. tide**"
    return ("**" if is_in_bold else "") + item[marker.end() if marker else 0 :]


def _unexplained(phrases: list[str], place: str, document: Document, is_marked: bool) -> list[str]:
    """Without what follows each phrase, as in "tide: the sea's rise". One colon in a list is part of a phrase."""
    splits = list(map(_head_and_tail, phrases))
    explained = [split for split in splits if split]
    if not explained or _occur(phrases, document):
        return phrases
    is_usual = len(explained) > 1 and 2 * len(explained) > len(phrases)
    heads = []
    for phrase, split in zip(phrases, splits, strict=True):
        head, tail = split or (phrase, "")
        longest = max(len(piece.split()) for piece in re.split("[,;]", tail))
        if not tail or not (is_usual or _EMPHASIS.fullmatch(head)):
            heads.append(phrase)
        elif _SCORE.fullmatch(tail):
            heads.append(head)
        elif is_marked or _EMPHASIS.fullmatch(head):
            if count_separators(tail) and longest <= _LONGEST_PHRASE:
                raise unclear(place, phrase, "could be an explained phrase, or a heading with its phrases")
            heads.append(head)
        elif longest > _LONGEST_PHRASE and len(explained) == len(phrases):
            raise unclear(place, phrase, "could be one phrase, or a phrase with an explanation")
        else:
            heads.append(phrase)
    return heads


def _head_and_tail(phrase: str) -> tuple[str, str] | None:
    if bold := _EMPHASIS.match(phrase):
        tail = phrase[bold.end() :]
        is_explained = bold[2].endswith(":") or re.match(r"\s?[:：—]|\s[-–(]", tail)
        return (f"**{bold[2].removesuffix(':')}**", tail) if is_explained and tail else None
    found = _EXPLAINED.fullmatch(phrase)
    return (found[1], found[2]) if found else None


def _without_stop(text: str) -> str:
    return text if _ABBREVIATION.search(text) else text.removesuffix(".").removesuffix("。")


def _phrase(entry: Any, place: str) -> str:
    """The text of a phrase that may come with a score, which plays no part: list order is the ranking."""
    if isinstance(entry, Mapping):
        entry = next((value for key, value in entry.items() if folded(key) in _PHRASE_KEYS), entry)
    elif (
        isinstance(entry, list | tuple)
        and len(texts := [part for part in entry if not isinstance(part, Real | list | tuple)]) == 1
    ):
        entry = texts[0]
    return as_text(entry, place, "keyphrase")
