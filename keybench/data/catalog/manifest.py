"""What is known of a data set before any of it is read: `datasets/NAME.yaml`."""

from dataclasses import dataclass, field
from functools import cache
from typing import Literal

import yaml

from keybench.data.model import Budget, Task
from keybench.errors import unknown_name
from keybench.files import bundled


@dataclass(frozen=True)
class Manifest:
    name: str
    description: str
    task: Task | Literal["categories"]
    language: str
    reader: str  # MODULE.FUNCTION in keybench.data.catalog.collections
    splits: dict[str, int | None]  # documents in each; None where that depends on the user's copy
    labelled_by: str
    terms: str
    source: str = ""  # where it is published, or where to apply for it
    bibtex: str = ""
    gold: tuple[str, ...] = ()  # the gold sets, the default first; empty if there is just one
    stemmed_gold: dict[str, str] = field(default_factory=dict)  # split: the stemmer its gold went through
    train: str | None = None  # SPLIT, or DATASET/SPLIT
    protocol: str | None = None
    metrics: tuple[str, ...] | None = None
    budget: Budget | None = None
    notes: tuple[str, ...] = ()
    files: dict[str, dict[str, str]] = field(default_factory=dict)  # OWNER/REPO/COMMIT: {path: SHA-256}
    user_files: str = ""  # what the user has to supply

    @property
    def restricted(self) -> bool:
        return bool(self.user_files)

    @property
    def default_split(self) -> str:
        return "test" if "test" in self.splits else next(iter(self.splits))


def dataset_names() -> list[str]:
    return sorted(path.stem for path in bundled("datasets").glob("*.yaml"))


@cache
def manifest(name: str) -> Manifest:
    if name not in dataset_names():
        raise unknown_name("data set", name, dataset_names())
    values = yaml.safe_load((bundled("datasets") / f"{name}.yaml").read_bytes())
    values |= {key: tuple(value) for key, value in values.items() if isinstance(value, list)}
    if "budget" in values:
        values["budget"] = Budget(**values["budget"])
    return Manifest(name, **values)
