"""Tables with a row for each reference, or for each keyphrase, in which a document is repeated."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from keybench.data.model import Document
from keybench.data.read.columns import Row
from keybench.data.read.decisions import Decisions
from keybench.errors import InputError


def joined(
    documents: list[Document], rows: Sequence[Row], decisions: Decisions, first_number: int | None
) -> list[Document]:
    """One document for the rows of one id or, where they are only numbered, of one text."""
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for index, document in enumerate(documents):
        is_a_piece = document.summaries or len(document.keyphrases or ()) == 1
        is_by_text = first_number is not None and is_a_piece and any(document.sources)
        groups[_wording(document) if is_by_text else document.id].append(index)
    if len(groups) == len(documents):
        return documents
    if first_number is not None and not _is_long_form(documents, groups):
        decisions.state(
            f"{len(documents) - len(groups):,} of its rows repeat an earlier text, and count as documents of "
            "their own. To join their gold, give them one id."
        )
        return documents
    if first_number is None:
        for group in groups.values():
            _check_one_document([documents[index] for index in group], [rows[index].place for index in group])
    whole = [_with_all_gold([documents[index] for index in group]) for group in groups.values()]
    decisions.state(
        f"Rows with the same {'id' if first_number is None else 'text'} are one document with all their gold: "
        f"{len(documents):,} rows make {len(whole):,} documents."
    )
    if first_number is None:
        return whole
    return [replace(document, id=str(number)) for number, document in enumerate(whole, first_number)]


def _gold(document: Document) -> tuple[Hashable, Hashable]:
    return document.keyphrases, document.summaries


def _wording(document: Document) -> Hashable:
    return document.title, document.sources, document.sections


def _is_long_form(documents: list[Document], groups: dict[Hashable, list[int]]) -> bool:
    """Whether it is the rule that a text has several references. A test set may hold a few texts twice by chance."""
    varied = (group for group in groups.values() if len({_gold(documents[index]) for index in group}) > 1)
    return len(groups) > 1 and 2 * sum(map(len, varied)) >= len(documents)


def _check_one_document(group: list[Document], places: list[str]) -> None:
    """Later rows may leave the text out, as merged cells do. Rows that only repeat the first are a mistake."""
    first = group[0]
    adds_gold = len(set(map(_gold, group))) > 1
    for document, place in zip(group[1:], places[1:], strict=True):
        if not adds_gold or (any(document.sources) and document.sources != first.sources):
            raise InputError(
                f"{place} repeats the id {first.id!r} of {places[0]}. "
                "Give each document its own, or number the rows with --column id=."
            )


def _with_all_gold(group: list[Document]) -> Document:
    first, *later = group
    return replace(
        first,
        keyphrases=tuple(phrase for each in group for phrase in each.keyphrases or ()) or None,
        summaries=tuple(summary for each in group for summary in each.summaries or ()) or None,
        columns=tuple(
            (name, value)
            for name, value in first.columns
            if all(dict(each.columns).get(name, value) == value for each in later)
        ),
    )
