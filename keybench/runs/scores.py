"""Scores, and scores.csv."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from keybench.arrays import Flags, Floats, Ints
from keybench.data.tasks import TASK_FACTS
from keybench.files import write_atomic
from keybench.metrics import seeds
from keybench.metrics.aggregate import per_document
from keybench.metrics.base import MetricFacts

if TYPE_CHECKING:
    from keybench.runs.results import DatasetFacts

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


class Score(NamedTuple):
    """A row of scores.csv. The value and its interval are NaN where no document was scored."""

    dataset: str
    method: str
    metric: str
    value: float  # the mean over the runs
    ci_low: float
    ci_high: float
    n: int
    signature: str
    sd: float = math.nan  # of the runs' scores, where there are several
    runs: int = 1

    @classmethod
    def blank(cls, dataset: str, method: str, metric: str) -> "Score":
        return cls(dataset, method, metric, math.nan, math.nan, math.nan, 0, "")


class Counts(NamedTuple):
    """What a score was aggregated from: one row of counts for each scored document, and each seed."""

    ids: list[str]
    rows: Floats  # (documents, width); with seeds, (seeds, documents, width)
    aggregation: str  # a name that metrics.aggregate knows
    seeds: tuple[int, ...] = ()

    @property
    def runs(self) -> Floats:
        """(runs, documents, width), with seeds or without."""
        return self.rows if self.rows.ndim == 3 else self.rows[None]

    def by_seed(self) -> Floats:
        """Each run's score."""
        return (
            seeds.scores_by_seed(self.aggregation, self.runs) if self.ids else np.full(len(self.runs), np.nan)
        )

    def value(self) -> float:
        return float(self.by_seed().mean())

    def sd(self) -> float:
        """The sample standard deviation of the runs' scores."""
        return float(self.by_seed().std(ddof=1)) if len(self.runs) > 1 else math.nan

    def interval(self, seed: int) -> tuple[float, float]:
        return seeds.interval(self.aggregation, self.runs, seed)

    def per_document(self) -> Floats:
        """Each document's own score, as a mean over the runs."""
        return per_document(self.aggregation, self.runs).mean(axis=0)

    def take(self, places: Sequence[int] | Ints | Flags) -> "Counts":
        """Of some documents, given by their places or by a flag for each."""
        chosen = np.arange(len(self.ids))[places]
        return self._replace(ids=[self.ids[at] for at in chosen.tolist()], rows=self.rows[..., chosen, :])


def facts_of(dataset: "DatasetFacts", metric: str) -> MetricFacts:
    if metric in dataset.metric_facts:
        return MetricFacts(**dataset.metric_facts[metric])
    # Folders of format 1 store none. All their metrics are built in, and all but NIST are shares.
    if "NIST" in metric:
        return MetricFacts("higher", 1, 2)
    return MetricFacts("higher", 100, TASK_FACTS[dataset.task].decimals)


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
            float(row["sd"]) if row.get("sd") else math.nan,
            int(row.get("runs", 1)),
        )
        for row in rows
    ]
