"""Figures from papers that can fairly stand beside a run's."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import yaml

from keybench.files import PACKAGE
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


def published_figures(sheets: Sequence[Sheet], columns: Sequence[Column | None]) -> list[Publication]:
    by_name = {sheet.facts.name: sheet for sheet in sheets}
    ours = [column and _setting(by_name[column.dataset], column) for column in columns]
    found = []
    for paper in publications():
        places = [paper["columns"].index(each) if each in paper["columns"] else None for each in ours]
        if any(place is not None for place in places):
            figures = {
                system: ["" if place is None else values[place] for place in places]
                for system, values in paper["systems"].items()
            }
            found.append(Publication(paper["source"], paper["bibtex"], figures))
    return found
