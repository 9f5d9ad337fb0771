"""kb.describe: what a data set holds, and what in it could bend a score."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from keybench.config.settings import settings_from
from keybench.data.catalog.named_sets import is_named
from keybench.data.tasks import Task
from keybench.engine import describe as facts
from keybench.engine.loading import dataset_to_describe
from keybench.errors import InputError


def describe(
    data: Any,
    *,
    split: str | None = None,
    gold: str | None = None,
    task: Task | None = None,
    language: str | None = None,
    read: Mapping[str, Any] | None = None,
    train: str | PathLike[str] | None = None,
) -> facts.Facts:
    """Labels and their values, for a data set's name, a file, an address on the hub, a DataFrame or records."""
    values = {"task": task, "language": language, "read": read, "train": train and str(train)}
    if isinstance(data, str) and (is_named(data) or not (set(data) & set("./:") or Path(data).exists())):
        entry = {"dataset": data, "split": split, "gold": gold}
        return facts.describe(dataset_to_describe(settings_from(values | {"datasets": {data: entry}})))
    if split or gold:
        raise InputError("split= and gold= are for a standard data set. Leave them out.")
    return facts.describe(dataset_to_describe(settings_from(values), data))
