"""Which row of another system's predictions belongs to which document."""

import logging
from collections import Counter
from collections.abc import Sequence
from numbers import Real
from typing import Any

from keybench.data.model import Document
from keybench.data.read.cells import as_text, is_missing
from keybench.data.read.columns import Row
from keybench.data.read.records import cell
from keybench.errors import InputError, name_some

logger = logging.getLogger(__name__)


def column_of_ids(rows: Sequence[Row], columns: Sequence[Any], documents: Sequence[Document]) -> list[Any]:
    """The first of the columns that holds the data's ids, whatever it is called. A running count holds none."""
    known = {document.id for document in documents}
    counts = [[str(number) for number in range(first, first + len(rows))] for first in (0, 1)]
    for column in columns:
        values = [row.values.get(column) for row in rows]
        if not all(isinstance(value, str | Real) for value in values):
            continue
        ids = [as_text(value, "", "id") for value in values]
        # Small numbers equal some ids by chance.
        is_named = any(key in known and not key.isdigit() for key in ids)
        if is_named or (ids not in counts and len(known.intersection(ids)) == len(rows)):
            return [column]
    return []


def aligned(rows: list[Row], id_columns: list[Any], documents: Sequence[Document], place: str) -> list[Row]:
    """A row for each document: by id or, without ids, by position. A missing one is empty."""
    if not id_columns:
        if len(rows) != len(documents):
            raise InputError(
                f"{place} has {len(rows):,} predictions without ids for {len(documents):,} documents. "
                "Give one for each document, in the data's order, or give each its id."
            )
        logger.info("%s has no ids, so its predictions are taken in the data's order.", place)
        return rows
    ids = [as_text(cell(row, id_columns), row.place, "id") for row in rows]
    if "" in ids:
        raise InputError(f"{rows[ids.index('')].place} has no id. Add the id of its document.")
    if repeated := [key for key, count in Counter(ids).items() if count > 1]:
        raise InputError(f"{place} repeats these ids: {name_some(repeated)}. Keep one prediction for each.")
    by_id, known = dict(zip(ids, rows, strict=True)), {document.id for document in documents}
    if unknown := [key for key in ids if key not in known]:
        raise InputError(
            f"{place} has ids that the data doesn't: {name_some(unknown)}. The data's ids are "
            f"{name_some((document.id for document in documents), 3)}. Check the data set and its split."
        )
    return [by_id.get(document.id, Row(place, {})) for document in documents]


def check_complete(
    rows: list[Row], columns: list[Any], documents: Sequence[Document], place: str, allow_missing: bool
) -> None:
    """A null, which a failed call leaves, is as missing as no row. An empty list or text is a prediction."""
    missing = {
        document.id: row
        for document, row in zip(documents, rows, strict=True)
        if all(is_missing(row.values.get(column)) for column in columns)
    }
    if missing:
        null = next((f" ({row.place} holds null)" for row in missing.values() if row.values), "")
        lack = f"{place} has no prediction for {name_some(missing)}{null}."
        if not allow_missing:
            raise InputError(f"{lack} Add them, or score them as 0 with --allow-missing.")
        logger.warning("%s They score 0.", lack)
