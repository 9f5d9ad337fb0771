"""Figures from papers that can fairly stand beside a run's."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from typing import Any, NamedTuple

import yaml

from keybench.files import PACKAGE
from keybench.report.options import ReportOptions
from keybench.report.sheets import Column, Sheet


class Publication(NamedTuple):
    source: str
    bibtex: str
    figures: dict[str, list[str]]  # by system, one for each column asked about; empty where there is none


@cache
def publications() -> list[dict[str, Any]]:
    return yaml.safe_load((PACKAGE / "report" / "published.yaml").read_bytes())


def published_systems() -> list[str]:
    return [system for paper in publications() for system in paper["systems"]]


def _setting(sheet: Sheet, column: Column) -> dict[str, Any]:
    facts = sheet.facts
    return {
        "dataset": facts.name.partition("[")[0],  # merging may add a suffix
        "split": facts.split,
        "gold": facts.gold,
        "documents": facts.documents,
        "metric": column.metric,
        "signature": column.signature,
    }


def _rounded(figure: str, column: Column) -> str:
    """To the column's digits. A figure never gains digits that its source lacks."""
    if len(figure.partition(".")[2]) <= column.digits:
        return figure
    return str(Decimal(figure).quantize(Decimal(10) ** -column.digits, ROUND_HALF_UP))


def published_figures(
    sheets: Sequence[Sheet], columns: Sequence[Column | None], options: ReportOptions
) -> list[Publication]:
    """The papers that have a figure for one of the columns, with the systems that `options` asks for."""
    if not options.published:
        return []
    by_name = {sheet.facts.name: sheet for sheet in sheets}
    ours = [column and _setting(by_name[column.dataset], column) for column in columns]
    found = []
    for paper in publications():
        places = [paper["columns"].index(each) if each in paper["columns"] else None for each in ours]
        figures = {
            system: [
                "" if place is None or column is None else _rounded(values[place], column)
                for place, column in zip(places, columns, strict=True)
            ]
            for system, values in paper["systems"].items()
            if options.published is True or system in options.published
        }
        if any(map(any, figures.values())):
            found.append(Publication(paper["source"], paper["bibtex"], figures))
    return found
