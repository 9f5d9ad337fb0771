"""Rows of a user's data, as documents."""

import json
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

from keybench.data.limits import check_characters
from keybench.data.markers import has_markers, title_and_text, without_markers
from keybench.data.model import PART_SEPARATOR, Document
from keybench.data.read.cells import are_tokens, as_label, as_list, as_text, is_missing
from keybench.data.read.choice import Choice, choose_columns
from keybench.data.read.columns import DOCUMENT_ALIASES, INDEX, KEPT_INDEX, ReadOptions, Row, folded
from keybench.data.read.decisions import Decisions
from keybench.data.read.long_form import joined
from keybench.data.read.notices import without_notice
from keybench.data.read.phrase_lists import phrase_lists
from keybench.data.tasks import Task
from keybench.errors import InputError, name_some

logger = logging.getLogger(__name__)

_FEWEST_TOKENS = 10  # fewer single words could be a cluster, or several references
_MULTI_NEWS_SEPARATOR = "|||||"
_NO_ABSTRACT = "[No abstract available]"  # as Scopus says it
_SEPARATOR_CURE = "Use one separator throughout, or name it with --separator."


def documents_from_rows(
    rows: Sequence[Row],
    place: str,
    options: ReadOptions,
    decisions: Decisions | None = None,
    task: Task | None = None,
    first_number: int = 1,
) -> list[Document]:
    """`task` says what gold under a name such as `target` is. Rows without ids are numbered."""
    if not rows:
        raise InputError(f"{place} holds no documents.")
    decisions = Decisions() if decisions is None else decisions
    decisions.used.update(DOCUMENT_ALIASES)
    choice = choose_columns(rows, place, options, task)
    columns, is_unclear = choice.columns, choice.columns["keyphrases"] == choice.columns["summaries"]
    _state_columns(columns, decisions)
    id_columns = columns["id"] or ([INDEX] if options.id is None and _has_labels(rows) else [])
    ids = [_id(row, id_columns) for row in rows] if id_columns else map(str, count(first_number))
    cure = _SEPARATOR_CURE + " If these are summaries, add task=summaries." * is_unclear
    phrases = phrase_lists(rows, columns["keyphrases"], choice.options, cure, decisions)
    documents = [_document(*entry, choice, decisions) for entry in zip(rows, ids, phrases, strict=False)]
    documents = documents if INDEX in id_columns else _with_index(documents, rows)
    documents = joined(documents, rows, decisions, None if id_columns else first_number)
    if empty := [
        entry.id for entry in documents if not (any(entry.sources) or entry.title or entry.sections)
    ]:
        logger.warning("%s: these documents have no text, and still count: %s.", place, name_some(empty))
        decisions.state(f"These documents have no text, and still count: {name_some(empty)}.")
    if bare := [
        entry.id for entry in documents if entry.title and not (any(entry.sources) or entry.sections)
    ]:
        decisions.state(f"These documents have only a title, and still count: {name_some(bare)}.")
    return documents


def _state_columns(columns: Mapping[str, Sequence[Any]], decisions: Decisions) -> None:
    """Those that aren't simply called what they are."""
    chosen = [
        f"{role} from {name_some(found)}"
        for role, found in columns.items()
        if any(folded(column).rstrip("0123456789") != role for column in found)
    ]
    if chosen:
        decisions.state(f"The columns give {'; '.join(chosen)}.")


def cell(row: Row, columns: Sequence[Any]) -> Any:
    for column in columns:
        if column in row.values:
            return row.values[column]
    return None


def _has_labels(rows: Sequence[Row]) -> bool:
    """Whether a data frame's index names the rows, and doesn't just number them."""
    labels = {label for row in rows if isinstance(label := row.values.get(INDEX), str) and label.strip()}
    return len(labels) == len(rows) and not all(map(str.isdigit, labels))


def _with_index(documents: list[Document], rows: Sequence[Row]) -> list[Document]:
    """Predictions that were made from the same data frame carry its index, which is then no row number."""
    labels = [as_label(row.values.get(INDEX)) for row in rows] if INDEX in rows[0].values else [""]
    if not all(labels) or is_count(labels):
        return documents
    return [
        replace(document, columns=(*document.columns, (KEPT_INDEX, label)))
        for document, label in zip(documents, labels, strict=True)
    ]


def is_count(labels: Sequence[str]) -> bool:
    return any(labels == list(map(str, range(first, first + len(labels)))) for first in (0, 1))


def _id(row: Row, columns: Sequence[Any]) -> str:
    key = as_text(cell(row, columns), row.place, "id")
    if not key:
        raise InputError(f"{row.place} has no id. Give every row one, or number them all with --column id=.")
    return key


def _document(row: Row, key: str, phrases: list[Any], choice: Choice, decisions: Decisions) -> Document:
    place, columns = row.place, choice.columns
    if not any(column in row.values for column in columns["text"]):
        raise InputError(f"{place} has no {columns['text'][0]!r}. Add the text, or remove the row.")
    texts = _texts(cell(row, columns["text"]), place, "text")
    if choice.is_bibliography and (abstracts := [*map(without_notice, texts)]) != texts:
        texts = abstracts
        decisions.state("The publishers' copyright notices at the ends of abstracts are left out.")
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
    others = tuple((str(name), label) for name in choice.others if (label := as_label(row.values.get(name))))
    document = Document(
        key,
        sources,
        title,
        sections,
        gold or None,
        tuple(summaries) or None,
        category or None,
        columns=others,
    )
    check_characters(document.characters, place)
    if any(map(has_markers, (*sources, *summaries))):
        decisions.state("Markers such as <eos> and <t> are read as the ends of titles and sentences.")
        return _without_markers(document)
    return document


def _without_markers(document: Document) -> Document:
    """`title <eos> abstract` is how keyphrase sets hold a title. A summarizer would never see it."""
    summaries = tuple(filter(None, map(without_markers, document.summaries or ())))
    if len(document.sources) == 1 and not document.title and not summaries:
        title, text = title_and_text(document.sources[0])
        if title:
            return replace(document, title=" ".join(title.split()), sources=(text,))
    sources = tuple(without_markers(text, PART_SEPARATOR) for text in document.sources)
    return replace(document, sources=sources, summaries=summaries or None)


def _texts(value: Any, place: str, role: str) -> list[str]:
    entries = as_list(value)
    return [
        text for entry in ([value] if entries is None else entries) if (text := as_text(entry, place, role))
    ]


def _sources(texts: list[str], place: str) -> tuple[str, ...]:
    if len(texts) == 1 and _MULTI_NEWS_SEPARATOR in texts[0]:
        texts = _texts(texts[0].split(_MULTI_NEWS_SEPARATOR), place, "text")
    return tuple(texts) if texts and texts != [_NO_ABSTRACT] else ("",)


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
