"""Scores, and scores.csv."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from keybench.arrays import Floats
from keybench.files import write_atomic

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


class Score(NamedTuple):
    """A row of scores.csv. The value and its interval are NaN where no document was scored."""

    dataset: str
    method: str
    metric: str
    value: float
    ci_low: float
    ci_high: float
    n: int
    signature: str


class Counts(NamedTuple):
    """What a score was aggregated from: one row of counts for each scored document."""

    ids: list[str]
    rows: Floats
    aggregation: str  # a name that metrics.aggregate knows


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    """CSV in which text that a spreadsheet would run as a formula gets a leading apostrophe, and NaN is empty."""

    def shown(value: Any) -> Any:
        if isinstance(value, str):
            return f"'{value}" if value.startswith(_FORMULA_STARTS) else value
        return "" if isinstance(value, float) and math.isnan(value) else value

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([shown(value) for value in row] for row in rows)
    return text.getvalue()


def write_scores(scores: Sequence[Score], folder: Path) -> None:
    write_atomic(folder / "scores.csv", csv_text([Score._fields, *scores]))


def read_scores(folder: Path) -> list[Score]:
    with (folder / "scores.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [
            {name: text.removeprefix("'") for name, text in row.items()}
            for row in csv.DictReader(file, restval="", restkey="")
        ]
    return [
        Score(
            row["dataset"],
            row["method"],
            row["metric"],
            float(row["value"] or "nan"),
            float(row["ci_low"] or "nan"),
            float(row["ci_high"] or "nan"),
            int(row["n"]),
            row["signature"],
        )
        for row in rows
    ]
