"""What marks each entry of a list: a bullet, a number or a score."""

import re
from string import ascii_uppercase
from typing import Any

_BULLET = r"[-*+·–—‣⁃←-⇿■-➿🌀-🫿]\ufe0f?\s++(?:\[[ x]\] )?|•\s*+"
MARKER = re.compile(
    rf"(?:{_BULLET}|\(?[a-z]\)\s++"
    r"|\*{0,2}(?i:key ?(?:word|phrase) )?\(?(?P<number>\d{1,3})(?:[.):]\*{0,2}\s++|[、)）．]|\.(?!\d)))(?=\S)"
)
# These may start a phrase too, so they mark a list only where they count all its entries.
_COUNTER = re.compile(
    r"[\[#]?(?P<count>\d{1,3}|[A-Z](?=[.)])|[ivx]{1,4}(?=[.)])|[①-⑳])(?:[\].)]| [-–])?\s++(?=\S)"
)
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv"]
_CIRCLED = [chr(ord("①") + number) for number in range(20)]
_NUMBER = r"(?:-?\d*+\.\d++(?:e-?\d++)?|\d{1,3}%)"
_SCORE = re.compile(
    rf"(?: ?[(\[](?i:[a-z]{{4,10}} ?[:=] ?)?{_NUMBER}[)\]]|(?:\t| ?= ?|[,:] | [-–] ){_NUMBER}| (?:0\.\d++|1\.0++))\.?$"
)
_LONGEST_SCORE = 50


def are_marked(items: list[Any]) -> bool:
    """Whether there are several items, all marked, and any numbers start at 1: "3. Liga" starts no list."""
    if len(items) < 2 or not isinstance(items[0], str) or not (first := MARKER.match(items[0])):
        return False
    are_all_marked = all(isinstance(item, str) and MARKER.match(item) for item in items)
    return first["number"] in (None, "0", "1") and are_all_marked


def with_bullets(items: list[str]) -> list[str]:
    """With a plain bullet for the likes of "[1] tide", "A. tide" and "-tide", where all the items are so."""
    if len(items) < 2:
        return items
    if all(item.startswith("-") and item[1:2].isalpha() for item in items):
        return [f"- {item[1:]}" for item in items]
    if not _COUNTER.match(items[0]):
        return items
    counters = [found for item in items if (found := _COUNTER.match(item))]
    counts = [found["count"] for found in counters]
    series = ([str(number) for number in range(1, len(items) + 1)], list(ascii_uppercase), _ROMAN, _CIRCLED)
    if len(counts) < len(items) or not any(counts == each[: len(items)] for each in series):
        return items
    return [f"- {found.string[found.end() :]}" for found in counters]


def without_scores(items: list[str]) -> list[str]:
    """Where each of several items ends in one."""
    bare = []
    for item in items:
        if len(items) < 2 or not (score := _SCORE.search(item, max(1, len(item) - _LONGEST_SCORE))):
            return items
        bare.append(item[: score.start()])
    return bare
