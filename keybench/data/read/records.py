"""Rows of a user's data, as documents."""

import json
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from keybench.data.limits import check_characters
from keybench.data.model import Document
from keybench.data.read.cells import are_tokens, as_list, as_text, is_missing
from keybench.data.read.columns import INDEX, ReadOptions, Row
from keybench.data.read.phrase_lists import phrase_lists
from keybench.errors import InputError, name_some

logger = logging.getLogger(__name__)

_FEWEST_TOKENS = 10  # fewer single words could be a cluster, or several references
_MULTI_NEWS_SEPARATOR = "|||||"
_SEPARATOR_CURE = "Use one separator throughout, or name it with --separator."


def documents_from_rows(rows: Sequence[Row], place: str, options: ReadOptions) -> list[Document]:
    if not rows:
        raise InputError(f"{place} holds no documents.")
    columns = options.roles().assign(rows, place)
    if not columns["text"]:
        raise InputError(
            f"{place} has no text column among {name_some(rows[0].values, 12)}. "
            "Call it 'text' in the header, or name it with --column text=NAME."
        )
    ids = row_ids(rows, columns["id"] or ([INDEX] if options.id is None and _has_labels(rows) else []))
    phrases = phrase_lists(rows, columns["keyphrases"], options, _SEPARATOR_CURE)
    documents = [_document(*entry, columns) for entry in zip(rows, ids, phrases, strict=True)]
    if empty := [
        entry.id for entry in documents if not (any(entry.sources) or entry.title or entry.sections)
    ]:
        logger.warning("%s: these documents have no text, and still count: %s.", place, name_some(empty))
    return documents


def cell(row: Row, columns: Sequence[Any]) -> Any:
    for column in columns:
        if column in row.values:
            return row.values[column]
    return None


def _has_labels(rows: Sequence[Row]) -> bool:
    """Whether a data frame's index names the rows, and doesn't just number them."""
    labels = {label for row in rows if isinstance(label := row.values.get(INDEX), str) and label.strip()}
    return len(labels) == len(rows) and not all(map(str.isdigit, labels))


def row_ids(rows: Sequence[Row], columns: Sequence[Any]) -> list[str]:
    """Without an id column, the rows are numbered from 1."""
    if not columns:
        return [str(number) for number in range(1, len(rows) + 1)]
    places: dict[str, str] = {}
    for row in rows:
        key = as_text(cell(row, columns), row.place, "id")
        if not key:
            raise InputError(f"{row.place} has no id. Give every row one, or none of them.")
        if key in places:
            raise InputError(f"{row.place} repeats the id {key!r} of {places[key]}. Give each row its own.")
        places[key] = row.place
    return list(places)


def _document(row: Row, key: str, phrases: list[Any], columns: Mapping[str, Sequence[Any]]) -> Document:
    place = row.place
    if not any(column in row.values for column in columns["text"]):
        raise InputError(f"{place} has no {columns['text'][0]!r}. Add the text, or remove the row.")
    texts = _texts(cell(row, columns["text"]), place, "text")
    is_tokenised = are_tokens(texts, _FEWEST_TOKENS)
    sources = (" ".join(texts),) if is_tokenised else _sources(texts, place)
    title = " ".join(as_text(cell(row, columns["title"]), place, "title").split())
    sections = _sections(cell(row, columns["sections"]), place) if columns["sections"] else ()
    summaries = []
    for name in columns["summaries"]:
        texts = _texts(row.values.get(name), place, "summary")
        summaries += [" ".join(texts)] if are_tokens(texts, 2 if is_tokenised else _FEWEST_TOKENS) else texts
    category = (
        ", ".join(_texts(cell(row, columns["category"]), place, "category")) if columns["category"] else ""
    )
    gold = tuple(filter(None, [_alternatives(entry, place) for entry in phrases]))
    document = Document(
        key, sources, title, sections, gold or None, tuple(summaries) or None, category or None
    )
    check_characters(document.characters, place)
    return document


def _texts(value: Any, place: str, role: str) -> list[str]:
    entries = as_list(value)
    return [
        text for entry in ([value] if entries is None else entries) if (text := as_text(entry, place, role))
    ]


def _sources(texts: list[str], place: str) -> tuple[str, ...]:
    if len(texts) == 1 and _MULTI_NEWS_SEPARATOR in texts[0]:
        texts = _texts(texts[0].split(_MULTI_NEWS_SEPARATOR), place, "text")
    return tuple(texts) or ("",)


def _sections(value: Any, place: str) -> tuple[tuple[str, str], ...]:
    if is_missing(value) or (isinstance(value, str) and not value.strip()):
        return ()
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if not isinstance(value, Mapping):
        raise InputError(
            f'{place}: sections must be written as {{"heading": "its text"}}, not {value!r:.60}. '
            "To ignore the column, add --column sections=."
        )
    sections = ((str(heading), as_text(text, place, "section")) for heading, text in value.items())
    return tuple((heading, text) for heading, text in sections if text)


def _alternatives(entry: Any, place: str) -> tuple[str, ...]:
    if isinstance(entry, str):
        phrase = " ".join((entry if entry.isascii() else as_text(entry, place, "keyphrase")).split())
        return (phrase,) if phrase else ()
    return tuple(" ".join(form.split()) for form in _texts(entry, place, "keyphrase"))
