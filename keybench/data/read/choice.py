"""The columns of a table of documents. A name that could mean something else must be borne out by its cells."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

from keybench.data.read.cells import as_list
from keybench.data.read.columns import (
    DOCUMENT_ALIASES,
    INDEX,
    WEB_OF_SCIENCE_ALIASES,
    ReadOptions,
    Row,
    folded,
)
from keybench.data.read.gold_kinds import are_citations, gold_kind, words_in
from keybench.data.tasks import TASKS, Task
from keybench.errors import InputError, name_some

_SAMPLE = 200  # rows
_FEWEST_WORDS = 5  # in a text that doesn't end as a sentence does
_VAGUE = {role: DOCUMENT_ALIASES[role][-1].split() for role in ("text", "summaries")}
# In these databases' exports, `Source` is a journal or the database, and `References` a bibliography.
_DATABASE_COLUMNS = {"eid", "sourcetitle", "citedby", "utuniquewosid"}
_MANAGER_COLUMNS = {"typeofreference", "entrytype", "abstractnote"}  # of RIS, BibTeX and Zotero's table
_EXPORT_ALIASES = {**DOCUMENT_ALIASES, **{role: DOCUMENT_ALIASES[role][:-1] for role in _VAGUE}}


class Choice(NamedTuple):
    columns: dict[str, list[Any]]  # of each role
    others: list[Any]
    options: ReadOptions  # with what the kind of table settles
    is_bibliography: bool  # from a database or a reference manager


def choose_columns(rows: Sequence[Row], place: str, options: ReadOptions, task: Task | None) -> Choice:
    """Gold of an unclear kind is given both roles, so that a run asks for its task."""
    names = list({column: None for row in rows for column in row.values})
    is_tagged = "TI" in names and ("AB" in names or "DE" in names)
    is_database = is_tagged or not _DATABASE_COLUMNS.isdisjoint(map(folded, names))
    is_export = is_database or "authorkeywords" in map(folded, names)
    aliases = WEB_OF_SCIENCE_ALIASES if is_tagged else _EXPORT_ALIASES if is_export else DOCUMENT_ALIASES
    columns = options.roles(aliases).assign(rows, place)
    if not columns["text"]:
        raise InputError(
            f"{place} has no text column, such as 'text' or 'Abstract', among {name_some(names, 12)}. "
            "Add one, or name it with --column text=NAME."
            + " If the file is one text and no table, add --no-lines."
            * place.lower().endswith(".txt")
        )
    if _is_vague(columns, "text", options):
        _check_text(rows, place, columns, names)
    if _is_vague(columns, "summaries", options):
        columns |= _gold_columns(rows, columns, task)
    taken = {column for found in columns.values() for column in found} | {INDEX}
    others = [name for name in names if name not in taken and str(name).strip()]
    has_semicolons = is_database and options.separator is None
    is_bibliography = is_export or not _MANAGER_COLUMNS.isdisjoint(map(folded, names))
    settled = replace(options, separator=";") if has_semicolons else options
    return Choice(columns, others, settled, is_bibliography)


def _is_vague(columns: dict[str, list[Any]], role: str, options: ReadOptions) -> bool:
    names = {folded(column) for column in columns[role]}
    is_named = folded(getattr(options, role) or "") in names
    return not is_named and any(name.rstrip("0123456789") in _VAGUE[role] for name in names)


def _check_text(rows: Sequence[Row], place: str, columns: dict[str, list[Any]], names: list[Any]) -> None:
    """`source` may be where a text comes from, and `description` may be a remark about it."""
    chosen = columns["text"][0]
    texts = _texts(rows, chosen)
    is_prose = any(text.endswith((".", "!", "?", "。")) for text in texts) or _words(texts) >= _FEWEST_WORDS
    with_role = {column for role, found in columns.items() if role != "title" for column in found}
    longer = [name for name in names if name not in with_role and _words(_texts(rows, name)) > _words(texts)]
    if longer or not is_prose:
        raise InputError(
            f"{place}: the column {chosen!r} could be the text, but it holds the likes of "
            f"{next(iter(texts), '')!r:.60}{f', and {longer[0]!r} holds more' if longer else ''}. "
            f"Choose among {name_some(names, 12)} with --column text=NAME."
        )


def _texts(rows: Sequence[Row], column: Any) -> list[str]:
    cells = (row.values.get(column) for row in rows[:_SAMPLE])
    texts = (" ".join(each for each in as_list(cell) or [cell] if isinstance(each, str)) for cell in cells)
    return [text.strip() for text in texts if text.strip()]


def _words(texts: list[str]) -> float:
    return fmean(words_in(text[:2000]) for text in texts) if texts else 0


def _gold_columns(
    rows: Sequence[Row], columns: dict[str, list[Any]], task: Task | None
) -> dict[str, list[Any]]:
    vague = columns["summaries"]
    values = [row.values[column] for row in rows[:_SAMPLE] for column in vague if column in row.values]
    if folded(vague[0]).startswith("reference") and are_citations(values):
        return {"summaries": []}
    if columns["keyphrases"]:
        return {"summaries": vague if task == "summaries" else []}
    kind = task or gold_kind(values)
    return {role: vague if kind in (role, None) else [] for role in TASKS}
