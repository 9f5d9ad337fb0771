"""Values that were computed elsewhere, such as people's ratings or another package's scores, as a metric."""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from keybench.arrays import Floats
from keybench.data.model import System
from keybench.data.read.columns import ReadOptions, Roles, Row
from keybench.data.read.formats import read_rows
from keybench.errors import InputError, name_some
from keybench.metrics.base import Direction, Metric
from keybench.metrics.batch import Batch, Setup

_COLUMNS = {
    "method": ("method", "system model"),
    "id": ("id", "docid documentid document"),
    "dataset": ("dataset",),
    "seed": ("seed",),
    "metric": ("metric",),
}


class Values(Metric):
    """A value for each method and document.

    `values` is {method: {id: value}}, a DataFrame, or a table's path. A table has the columns method, id and
    value, and may have dataset, seed and metric.
    """

    needs = ()

    def __init__(self, name: str, values: Any, direction: Direction = "higher", scale: float = 1) -> None:
        self.name, self.values, self.direction, self.scale = name, values, direction, scale

    def parameters(self) -> dict[str, Any]:
        return {"values": "given"}

    @property
    def datasets(self) -> list[str]:
        """Those that the table names."""
        return sorted({dataset for dataset, _, _ in self._table} - {""})

    def prepare(self, setup: Setup) -> None:
        if self.datasets and setup.name not in self.datasets:
            raise InputError(f"it has no values for {setup.name!r}, only for {name_some(self.datasets)}.")

    def rows(self, batch: Batch) -> Floats:
        ids = [document.id for document in batch.documents]
        return np.array(
            [[self._value(batch.setup.name, system, id) for id in ids] for system in batch.systems]
        )

    def _value(self, dataset: str, system: System, id: str) -> float:
        value = self._table.get((dataset, str(system), id), self._table.get(("", str(system), id)))
        if value is None:
            methods = name_some(dict.fromkeys(method for _, method, _ in self._table))
            raise InputError(
                f"it has no value for {str(system)!r} on document {id!r}. Its methods are {methods}."
            )
        return value

    @cached_property
    def _table(self) -> dict[tuple[str, str, str], float]:
        """By data set (empty for any), system and id."""
        roles, table = Roles(_COLUMNS | {"value": ("value", "score")}, {}), {}
        for place, row in self._rows(roles):
            cells = {role: row[found[0]] for role in roles.aliases if (found := roles.candidates(role, row))}
            cells.setdefault("value", row.get(self.name))
            method, id, dataset, seed, metric = (_text(cells.get(role)) for role in _COLUMNS)
            if metric not in ("", self.name):
                continue
            if not (method and id):
                raise InputError(f"{place} needs a method, an id and a value, and has {name_some(row)}.")
            key = dataset, f"{method}@{seed}" if seed else method, id
            if key in table:
                raise InputError(f"{place} is a second value for {key[1]!r} on document {id!r}.")
            table[key] = _number(cells["value"], f"{place}: the value for {key[1]!r} on document {id!r}")
        if not table:
            raise InputError(f"its table has no rows for a metric named {self.name!r}.")
        return table

    def _rows(self, roles: Roles) -> Iterator[Row]:
        if isinstance(self.values, str | Path):
            rows = read_rows(Path(self.values), roles, "value", ReadOptions())
            yield from () if isinstance(rows, str) else (Row(row.place, row.values) for row in rows)
        elif hasattr(self.values, "columns"):
            yield from (Row(f"row {at}", row) for at, row in enumerate(self.values.to_dict("records"), 1))
        elif isinstance(self.values, Mapping) and all(hasattr(own, "items") for own in self.values.values()):
            for method, own in self.values.items():
                yield from (
                    Row("values", {"method": method, "id": id, "value": each}) for id, each in own.items()
                )
        else:
            raise InputError("its values must be {method: {id: value}}, a DataFrame or a path.")


def _text(cell: Any) -> str:
    if isinstance(cell, float):  # a column of whole numbers with a gap, or any in a spreadsheet
        return "" if math.isnan(cell) else str(cell).removesuffix(".0")
    return "" if cell is None else str(cell).strip()


def _number(cell: Any, what: str) -> float:
    try:
        if math.isfinite(value := float(cell)):
            return value
    except (TypeError, ValueError):
        pass
    raise InputError(f"{what} must be a finite number, with a point for decimals, not {cell!r:.60}.")
