"""JSON and JSON Lines, as rows."""

import json
import re
from collections.abc import Iterator
from typing import Any

from keybench.data.read.cells import as_list
from keybench.data.read.columns import INDEX, Roles, Row
from keybench.errors import InputError, name_some

_BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff]+|(?://|#).*)*+")
_DECODER = json.JSONDecoder(strict=False)


def json_rows(text: str, place: str, roles: Roles, main_role: str, is_lines: bool) -> list[Row]:
    """A value that is no object stands for the `main_role` of a row."""
    values = list(_values(text, place))
    # The only line of JSON Lines is a record, even if all its fields are lists.
    is_whole = len(values) == 1 and not (is_lines and isinstance(values[0][1], dict))
    if is_whole and (records := _unpack(values[0][1], place, roles, main_role)) is not None:
        values = [(f"{place}, record {number}", record) for number, record in enumerate(records, 1)]
    main_column = roles.named.get(main_role, main_role)
    return [Row(where, value if isinstance(value, dict) else {main_column: value}) for where, value in values]


def _values(text: str, place: str) -> Iterator[tuple[str, Any]]:
    """Each top-level value, however it is spread over lines."""
    line, start, end = 1, 0, 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # An unfinished line of JSON Lines is only noticed on the next one.
            is_one_line = text.startswith('{"', start)
            raise InputError(
                f"{place}, line {line if is_one_line else error.lineno}: not valid JSON "
                f"({error.msg.removesuffix(' at')}). Check its quotes, commas and brackets."
            ) from None
        except (RecursionError, ValueError):
            raise InputError(f"{place}, line {line}: nested too deeply, or a number too long.") from None
        yield f"{place}, line {line}", value


def _unpack(value: Any, place: str, roles: Roles, main_role: str) -> list[Any] | None:
    """The records in a file's only value, or None if that value is a record itself."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else None
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        rows = value["data"]  # pandas' orient="split"
        if all(isinstance(row, list) and len(row) == len(value["columns"]) for row in rows):
            records = [dict(zip(map(str, value["columns"]), row, strict=True)) for row in rows]
            for record, label in zip(records, as_list(value.get("index")) or (), strict=False):
                record[INDEX] = label
            return records
    tables = [key for key, entry in value.items() if _holds_records(entry, roles, main_role)]
    if len(tables) > 1 and not roles.candidates(main_role, value):
        raise InputError(f"{place} holds several lists: {name_some(tables)}. Save each in a file of its own.")
    if len(tables) == 1 and not roles.candidates("id", value):
        return list(value[tables[0]])
    if not roles.candidates(main_role, value):
        return _by_id(value, roles, main_role)
    return by_column(value)


def _holds_records(entry: Any, roles: Roles, main_role: str) -> bool:
    first = entry[0] if isinstance(entry, list) and entry else None
    return isinstance(first, dict) and bool(roles.candidates(main_role, first))


def _by_id(value: dict[str, Any], roles: Roles, main_role: str) -> list[Any] | None:
    """{id: record} or {id: text}."""
    if roles.count(list(value)) or len({type(entry) for entry in value.values() if entry is not None}) > 1:
        return None
    main_column, id_column = (roles.named.get(role) or role for role in (main_role, "id"))
    records = {
        key: entry if isinstance(entry, dict) else {main_column: entry} for key, entry in value.items()
    }
    return [row if roles.candidates("id", row) else {id_column: key, **row} for key, row in records.items()]


def by_column(value: dict[str, Any]) -> list[Any] | None:
    """{column: {row: cell}}, as pandas writes by default, or {column: [cell, ...]}."""
    columns = list(value.values())
    if all(isinstance(column, dict) for column in columns):
        return [
            {INDEX: row, **{name: column.get(row) for name, column in value.items()}} for row in columns[0]
        ]
    if all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        return [dict(zip(value, cells, strict=True)) for cells in zip(*columns, strict=True)]
    return None
