"""Keyphrases as a list, or written into one cell with separators between them."""

import html
import re
from collections.abc import Sequence
from typing import Any

from keybench.data.markers import between_markers, has_markers
from keybench.data.read.cells import as_list, as_text
from keybench.data.read.columns import ReadOptions, Row
from keybench.data.read.decisions import Decisions
from keybench.errors import InputError

# From the surest to the weakest. The commas in "1,000" and "1,2-diol" separate nothing.
_SEPARATORS = {
    ";": re.compile("[;；]"),
    "<sep>": re.compile(r"<sep>|\[sep\]", re.IGNORECASE),
    "|": re.compile(r"\|"),
    "\t": re.compile(r"\t"),
    "\n": re.compile(r"\n"),
    "·": re.compile(r"\s[·•]\s"),
    ",": re.compile(r"[，、]|,(?!(?<=\d,)\d{3}\b|(?<=\b\d,)\d[\d,']{0,20}-)"),
}
# Where none of those occurs. Chinese and Japanese phrases have no spaces of their own.
_UNSPACED = "[\u3040-\u30ff\u4e00-\u9fff]"
_LAST_RESORTS = {
    re.compile(rf"\s/\s|(?<={_UNSPACED})[/／]|[/／](?={_UNSPACED})"): "slashes",
    re.compile(rf"(?<={_UNSPACED})\s+|(?<!\s)\s++(?={_UNSPACED})"): "spaces",
}
_ENTITY = re.compile(
    r"&(?:amp|lt|gt|quot|apos|nbsp|#\d{2,5}|#x[\da-fA-F]{2,4});"
)  # its ";" separates nothing
# Tokenised gold, as in "gm ( 1;1 )", was joined without regard to its brackets.
_ENCLOSED = re.compile(r'"(?! )[^"\n]*+"|“[^“”\n]*+”|\((?!;| [^()\n]*?;\S)[^()\n]*+\)')
_IN_QUOTES = re.compile(r'"[^"]*"|“[^”]*”|\'[^\']*\'|‘[^’]*’')
_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}[.)])\s+")
_LATER_NUMBER = re.compile(r"[2-9]|1\d")  # "2. Bundesliga" starts no list
_LABEL = re.compile(r"(?:key ?(?:words|phrases)|关键[词字]) ?[:：]\s*", re.IGNORECASE)
_NO_PHRASES = ("", "n/a", "#n/a", "-", "–", "—")  # what people and spreadsheets put in an empty cell
_BRACKETED = re.compile(r"\[([^\[\]]*)\]")
_BROKEN_LIST = re.compile(r"""\[\s*(?:['"\[{]|\(['"]|array\()""")


def phrase_lists(
    rows: Sequence[Row],
    columns: Sequence[Any],
    options: ReadOptions,
    cure: str,
    decisions: Decisions | None = None,
) -> list[list[Any]]:
    """Each row's entries: those of a list as they are, those of a text split at the separator. Markers go."""
    lists: list[list[Any]] = [[] for _ in rows]
    for column in columns:
        values = [row.values.get(column) for row in rows]
        listed = list(map(as_list, values))
        if _wraps_text(list(filter(None, listed))):
            values = [
                value if entries is None else next(iter(entries), None)
                for value, entries in zip(values, listed, strict=True)
            ]
            listed = [None] * len(rows)
        written, owners = [], []
        for row, found, value, entries in zip(rows, lists, values, listed, strict=True):
            if entries is not None:
                found += entries
            elif (text := as_text(value, row.place, "list of keyphrases")).strip().lower() not in _NO_PHRASES:
                written.append((row.place, text))
                owners.append(found)
        for found, phrases in zip(owners, split_cells(written, options, cure, decisions), strict=True):
            found += phrases
    return [[phrase for entry in entries for phrase in _without_markers(entry)] for entries in lists]


def _without_markers(entry: Any) -> list[Any]:
    return between_markers(entry) if isinstance(entry, str) and has_markers(entry) else [entry]


def _wraps_text(lists: Sequence[list[Any]]) -> bool:
    """Whether every list is one text of several phrases, such as ["tide; moon"]. One comma may be a phrase's."""
    if not all(len(entries) == 1 and isinstance(entries[0], str) for entries in lists):
        return False
    counts = [count_separators(text) for (text,) in lists]
    return any(";" in text for (text,) in lists) or (2 * counts.count(0) < len(counts) and sum(counts) > 1)


def split_cells(
    cells: Sequence[tuple[str, str]], options: ReadOptions, cure: str, decisions: Decisions | None = None
) -> list[list[str]]:
    """The phrases in each (place, text). One separator holds for all, so a phrase may contain the others."""
    places = [place for place, _ in cells]
    texts = [_bare(place, text) for place, text in cells]
    masked = list(map(_masked, texts))
    pattern = _named_separator(options, masked) or _find_separator(places, texts, masked, cure)
    if decisions is not None and cells:
        decisions.used.add("separator")
        if _cells_with(pattern, masked):
            names = {each: repr(name) for name, each in _SEPARATORS.items()} | _LAST_RESORTS
            decisions.state(f"Keyphrases are split at {names.get(pattern, repr(options.separator))}.")
    return [_tidy(_split(text, visible, pattern)) for text, visible in zip(texts, masked, strict=True)]


def count_separators(text: str) -> int:
    """How often the text's most frequent separator occurs."""
    masked = _masked(text.strip())
    return max(len(pattern.findall(masked)) for pattern in _SEPARATORS.values())


def _cells_with(separator: re.Pattern[str], cells: Sequence[str]) -> int:
    return sum(map(bool, map(separator.search, cells)))


def _named_separator(options: ReadOptions, cells: Sequence[str]) -> re.Pattern[str] | None:
    """As a hint, it holds only if no usual one is in more cells. On a tie, the surest usual one wins."""
    if not options.separator:
        return None
    name = options.separator.replace(r"\n", "\n").replace(r"\t", "\t")
    named = _SEPARATORS.get(name) or re.compile(re.escape(name))
    if not options.are_hints:
        return named
    commonest = max([*_SEPARATORS.values(), named], key=lambda rival: _cells_with(rival, cells))
    return named if commonest is named else None


def _find_separator(
    places: Sequence[str], texts: Sequence[str], masked: Sequence[str], cure: str
) -> re.Pattern[str]:
    """The one in the most cells. Phrases hold commas too often for those to outvote another separator."""
    everything, comma = "\0".join(masked), _SEPARATORS[","]
    found = [name for name in _SEPARATORS if name != "," and _SEPARATORS[name].search(everything)]
    if not found:
        resorts = {} if comma.search(everything) else _LAST_RESORTS
        return next((each for each in resorts if 2 * _cells_with(each, masked) > len(masked)), comma)
    separator = max(found, key=lambda name: _cells_with(_SEPARATORS[name], masked))
    chosen = _SEPARATORS[separator]
    # In tokenised gold, which a program joined with a bare ";", a spaced comma is a token like any other.
    is_tokenised = separator == ";" and 10 * everything.count("; ") < everything.count(";")
    for place, text, visible in zip(places, texts, masked, strict=True):
        visible = visible.replace(" , ", " ") if is_tokenised else visible
        if not chosen.search(visible) and any(pattern.search(visible) for pattern in _SEPARATORS.values()):
            example = next(place for place, text in zip(places, masked, strict=True) if chosen.search(text))
            raise InputError(
                f"{place}: {text!r:.80} could be one phrase or several, since {example} separates phrases "
                f"with {separator!r}. {cure}"
            )
    return chosen


def _bare(place: str, text: str) -> str:
    """Without HTML's entities, a label before the phrases, or brackets around them."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if _BROKEN_LIST.match(text):
        raise InputError(
            f"{place}: {text!r:.80} starts as a list but can't be read as one. Check its quotes."
        )
    if label := _LABEL.match(text):
        text = text[label.end() :]
    bracketed = _BRACKETED.fullmatch(text)
    return bracketed[1] if bracketed else text


def _masked(text: str) -> str:
    """The same length of text, with what stands in quotes or parentheses blanked out."""
    return _ENCLOSED.sub(lambda match: "x" * len(match[0]), text)


def _split(text: str, masked: str, separator: re.Pattern[str]) -> list[str]:
    if masked == text:
        return separator.split(text)
    edges = [0, *(edge for match in separator.finditer(masked) for edge in match.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _tidy(pieces: list[str]) -> list[str]:
    phrases = [phrase for piece in pieces if (phrase := " ".join(piece.split()).strip(",; "))]
    if len(phrases) > 1 and all(map(_BULLET.match, phrases)) and not _LATER_NUMBER.match(phrases[0]):
        phrases = [_BULLET.sub("", phrase) for phrase in phrases]
    phrases = [phrase.removeprefix("• ") for phrase in phrases]  # the first of a list on one line
    return [_unquoted(phrase) if phrase[0] in "\"'“‘" else phrase for phrase in phrases]


def _unquoted(phrase: str) -> str:
    return phrase[1:-1].strip() if _IN_QUOTES.fullmatch(phrase) else phrase
