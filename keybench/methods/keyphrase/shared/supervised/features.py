"""The feature table, and its five families."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from keybench.errors import InputError
from keybench.methods.keyphrase.shared.supervised import (
    external,
    relatedness,
    statistical,
    structural,
    syntactic,
)
from keybench.methods.keyphrase.shared.supervised.shortlist import PLAIN_VIEWS, Columns, Shortlist

Matrix = NDArray[np.float32]

_FAMILIES = {
    "statistical": statistical.statistical,
    "structural": structural.structural,
    "syntactic": syntactic.syntactic,
    "external": external.external,
    "relatedness": relatedness.relatedness,
}
_VIEWS = {"statistical": statistical.VIEWS, "syntactic": syntactic.VIEWS}


@dataclass(frozen=True)
class Features:
    """Which families the table has. The external one is empty without `lists`."""

    statistical: bool = True
    structural: bool = True
    syntactic: bool = True
    external: bool = True
    relatedness: bool = True
    lists: tuple[Path, ...] = ()

    def __post_init__(self) -> None:
        if set(self.families) <= {"external"} and not self.used_lists:
            raise InputError(
                "No feature is left. Set a family of `features` to true, or give features.lists."
            )

    @property
    def families(self) -> list[str]:
        return [family for family in _FAMILIES if getattr(self, family)]

    @property
    def used_lists(self) -> tuple[Path, ...]:
        return self.lists if self.external else ()

    @property
    def uses_tags(self) -> bool:
        return self.syntactic or self.relatedness

    @property
    def views(self) -> list[str]:
        """What training has to count, for the shortlist and for the families."""
        return sorted({*PLAIN_VIEWS, *(view for family in self.families for view in _VIEWS.get(family, ()))})

    def table(self, shortlist: Shortlist) -> tuple[list[str], Matrix]:
        """The features' names, and their values as (listed candidates, features)."""
        columns: Columns = {}
        for family in self.families:
            columns |= _FAMILIES[family](shortlist)
        return list(columns), np.stack(list(columns.values()), axis=1, dtype=np.float32)
