"""Rated predictions, as a grid of documents and systems."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from keybench.arrays import Floats
from keybench.data.model import Dataset


@dataclass(frozen=True)
class Ratings:
    dataset: Dataset
    systems: Sequence[str]  # the names of the grids' columns
    predictions: Sequence[Mapping[int, Any]]  # for each document, by column
    aspects: Mapping[str, Floats]  # (documents, systems), with NaN where there is no rating
    has_systems: bool = True  # False: a column is no system, only a document's first, second... prediction
    has_predictions: bool = True  # False: the table holds numbers alone
    protocol: Mapping[str, Any] = field(default_factory=dict)  # of the published figures: `name`, and fields

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.predictions), len(self.systems)

    def first(self, documents: int) -> "Ratings":
        """With a note that says so, unless these are all."""
        total = len(self.predictions)
        if documents >= total:
            return self
        note = f"Only the first {documents:,} of {total:,} documents count, so these are not the whole set's figures."
        dataset = replace(
            self.dataset, documents=self.dataset.documents[:documents], notes=(*self.dataset.notes, note)
        )
        aspects = {name: grid[:documents] for name, grid in self.aspects.items()}
        return replace(self, dataset=dataset, predictions=self.predictions[:documents], aspects=aspects)
