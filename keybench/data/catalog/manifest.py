"""What is known of a data set before any of it is read: `datasets/NAME.yaml`."""

from dataclasses import dataclass, field
from functools import cache
from typing import Literal

import yaml

from keybench import plugins
from keybench.data.tasks import Budget, Task
from keybench.errors import unknown_name
from keybench.files import bundled

PLUGIN_GROUP = "keybench.datasets"


@dataclass(frozen=True)
class HubSource:
    """Where a set is on the Hugging Face hub."""

    repository: str
    columns: dict[str, str]  # for id, title, text, and keyphrases or summary
    configuration: str | None = None  # where there are several
    lines_are_paragraphs: bool = True


@dataclass(frozen=True)
class Manifest:
    name: str
    description: str
    task: Task | Literal["categories"]
    language: str
    splits: dict[str, int | None]  # documents in each; None where that depends on the user's copy
    labelled_by: str
    terms: str
    reader: str = ""  # MODULE.FUNCTION in keybench.data.catalog.collections
    hub: HubSource | None = None  # in place of a reader
    source: str = ""  # where it is published, or where to apply for it
    bibtex: str = ""
    gold: tuple[str, ...] = ()  # the gold sets, the default first; empty if there is just one
    stemmed_gold: dict[str, str] = field(default_factory=dict)  # split: the stemmer its gold went through
    train: str | None = None  # SPLIT, or DATASET/SPLIT
    protocol: str | None = None
    metrics: tuple[str, ...] | None = None
    budget: Budget | None = None
    one_sentence_per_line: bool = False
    notes: tuple[str, ...] = ()
    files: dict[str, dict[str, str]] = field(default_factory=dict)  # OWNER/REPO/COMMIT: {path: SHA-256}
    user_files: str = ""  # what the user has to supply

    @property
    def restricted(self) -> bool:
        return bool(self.user_files)

    @property
    def download_notice(self) -> str:
        return f"Downloading {self.name} from {self.source}. Terms: {self.terms}"

    @property
    def default_split(self) -> str:
        return "test" if "test" in self.splits else next(iter(self.splits))


def builtin_names() -> list[str]:
    return sorted(path.stem for path in bundled("datasets").glob("*.yaml"))


def plugin_names() -> list[str]:
    """Of the sets that installed packages add. A built-in name stays keybench's."""
    return sorted(set(plugins.references(PLUGIN_GROUP)) - set(builtin_names()))


def dataset_names() -> list[str]:
    return builtin_names() + plugin_names()


def is_named(name: object) -> bool:
    """Looks through installed packages only for a name that isn't built in."""
    return isinstance(name, str) and (name in builtin_names() or name in plugin_names())


@cache
def manifest(name: str) -> Manifest:
    if name not in builtin_names():
        raise unknown_name("data set", name, dataset_names())
    values = yaml.safe_load((bundled("datasets") / f"{name}.yaml").read_bytes())
    values |= {key: tuple(value) for key, value in values.items() if isinstance(value, list)}
    if "budget" in values:
        values["budget"] = Budget(**values["budget"])
    if "hub" in values:
        values["hub"] = HubSource(**values["hub"])
    return Manifest(name, **values)
