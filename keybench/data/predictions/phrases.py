"""A list's phrases, without their numbers, emphasis, scores and explanations."""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Any

from keybench.data.predictions.marks import MARKER, are_marked, with_bullets, without_scores
from keybench.data.predictions.origin import Origin
from keybench.data.predictions.turns import SPECIAL_TOKEN
from keybench.data.predictions.wrappers import unenclosed
from keybench.data.read.cells import as_text
from keybench.data.read.columns import folded
from keybench.data.read.phrase_lists import count_separators

_PHRASE_KEYS = ("text", "phrase", "keyphrase", "keyword", "term", "word")
_EMPHASIS = re.compile(r"(\*{1,3}|`)(?=[^\s*])((?:(?!\1).)+?\*?)\1")
_QUOTES = re.compile(r"""["“][^"“”]++["”]|['‘][^'‘’]++['’]|_[^_]++_""")
_BEFORE_EXPLANATION = re.compile(
    r":\*{0,2}\s++|：|\s[-–—]\s|—|\s(?=\((?:\d*+\.\d++|[^\s()]++(?: [^\s()]++){3,}+)\)\.?$)"
)
# The stop of an abbreviation, of an ellipsis, or of tokenised text, where it is a token like any other.
_OWN_STOP = re.compile(r"(?:\b(?:\w\.\w|Ph\.D|Inc|Ltd|Corp|Co|Jr|Sr|St|al|spp?|etc)|[. ;])\.$")
_SCORE = re.compile(r"\(?\d*+\.\d++\)?")
_STRAY_MARKS = re.compile(r"^(?:#{1,6} |(?:\*\* ?){1,2})|\*\*$")
_ANY_DECORATION = re.compile(r"[^\w <>;]|_")
_LONGEST_PHRASE = 3  # in words, of what may be a phrase rather than an explanation


def phrase_texts(entries: list[Any], origin: Origin) -> list[str]:
    """The text of each entry. A score that comes with it plays no part: list order is the ranking."""
    if len(entries) > 1 and all(isinstance(entry, Real) for entry in entries):
        raise origin.unclear(entries, "holds numbers, not keyphrases")
    return [as_text(_without_score(entry), origin.place, "keyphrase") for entry in entries]


def without_tokens(phrases: list[str]) -> list[str]:
    """A token such as `<peos>`, which divides present from absent phrases, ends a phrase and is none."""
    pieces = (" ".join(piece.split()) for phrase in phrases for piece in SPECIAL_TOKEN.split(phrase)[::2])
    return list(filter(None, pieces))


def undecorated(phrases: list[str], origin: Origin, system_marks_lists: bool) -> list[str]:
    """A list loses only what marks all of its entries, and Markdown's emphasis around a whole entry."""
    if not _ANY_DECORATION.search(" ".join(phrases)):
        return phrases
    if (plain := with_bullets(without_scores(phrases))) != phrases and not origin.holds(*phrases):
        phrases = plain
    is_marked = are_marked(phrases) or _is_marked_alone(phrases, origin, system_marks_lists)
    if is_marked and not origin.holds(*phrases):
        phrases = list(map(_unmarked, phrases))
    phrases = _unexplained(phrases, origin, is_marked)
    if is_marked or (len(phrases) > 1 and all(phrase.endswith(".") for phrase in phrases)):
        phrases = [without_stop(phrase.rstrip(",;")) for phrase in phrases]
    phrases = _unquoted(list(map(unenclosed, _unquoted(phrases))))
    return [bare for phrase in phrases if (bare := _without_stray_marks(phrase, origin))]


def without_stop(text: str) -> str:
    return text if _OWN_STOP.search(text[-8:]) else text.removesuffix(".").removesuffix("。")


def _without_stray_marks(phrase: str, origin: Origin) -> str:
    """Emphasis that a separator has cut in two. The text may have `**kwargs`."""
    bare = _STRAY_MARKS.sub("", phrase).strip()
    return phrase.strip() if bare == phrase or origin.holds(phrase) else bare


def _unquoted(phrases: list[str]) -> list[str]:
    return [phrase[1:-1] for phrase in phrases] if all(map(_QUOTES.fullmatch, phrases)) else phrases


def _without_score(entry: Any) -> Any:
    if isinstance(entry, Mapping):
        return next((value for key, value in entry.items() if folded(key) in _PHRASE_KEYS), entry)
    if not isinstance(entry, list | tuple):
        return entry
    texts = [part for part in entry if not isinstance(part, Real | list | tuple)]
    return texts[0] if len(texts) == 1 else entry


def _is_marked_alone(phrases: list[str], origin: Origin, system_marks_lists: bool) -> bool:
    """ "1. FC Köln" may be a name. It is a list of one if others are marked, or the text has only the rest."""
    marker = MARKER.match(phrases[0]) if len(phrases) == 1 else None
    if not marker or marker["number"] not in (None, "1"):
        return False
    return system_marks_lists or marker["number"] is None or origin.holds(unenclosed(_unmarked(phrases[0])))


def _unmarked(item: str) -> str:
    marker = MARKER.match(item)
    is_in_bold = marker and marker[0].count("**") == 1  # as in "**1. tide**"
    return ("**" if is_in_bold else "") + item[marker.end() if marker else 0 :]


def _unexplained(phrases: list[str], origin: Origin, is_marked: bool) -> list[str]:
    """Without what follows each phrase, as in "tide: the sea's rise". One colon in a list is part of a phrase."""
    splits = list(map(_head_and_tail, phrases))
    explained = sum(bool(tail) for _, tail in splits)
    if not explained or origin.holds(*phrases):
        return phrases
    is_usual = explained > 1 and 2 * explained > len(phrases)
    heads = []
    for phrase, (head, tail) in zip(phrases, splits, strict=True):
        is_emphasised = bool(_EMPHASIS.fullmatch(head))
        is_long = max(len(piece.split()) for piece in re.split("[,;]", tail)) > _LONGEST_PHRASE
        if not tail or not (is_usual or is_emphasised):
            heads.append(phrase)
        elif _SCORE.fullmatch(tail):
            heads.append(head)
        elif is_marked or is_emphasised:
            if count_separators(tail) and not is_long:
                raise origin.unclear(phrase, "could be an explained phrase, or a heading with its phrases")
            heads.append(head)
        elif is_long and explained == len(phrases):
            raise origin.unclear(phrase, "could be one phrase, or a phrase with an explanation")
        else:
            heads.append(phrase)
    return heads


def _head_and_tail(phrase: str) -> tuple[str, str]:
    """The tail is empty where nothing follows the phrase."""
    if bold := _EMPHASIS.match(phrase):
        tail = phrase[bold.end() :]
        is_explained = bold[2].endswith(":") or re.match(r"\s?[:：—]|\s[-–(]", tail)
        return (f"**{bold[2].removesuffix(':')}**", tail) if is_explained else (phrase, "")
    found = _BEFORE_EXPLANATION.search(phrase, 1)
    return (phrase[: found.start()], phrase[found.end() :]) if found else (phrase, "")
