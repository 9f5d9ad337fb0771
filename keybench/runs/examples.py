"""The documents that a run folder keeps for its report."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from keybench.files import write_atomic


class Example(NamedTuple):
    """A document kept for the report's explorer: those on which the methods differ most."""

    id: str
    text: str  # its opening, if it is long
    gold: list[Any]  # each phrase's alternatives, or the references


def write_examples(examples: Mapping[str, Sequence[Example]], folder: Path) -> None:
    records = {name: [example._asdict() for example in kept] for name, kept in examples.items()}
    write_atomic(folder / "examples.json", json.dumps(records))


def read_examples(folder: Path) -> dict[str, list[Example]]:
    if not (folder / "examples.json").exists():
        return {}
    records = json.loads((folder / "examples.json").read_bytes())
    return {name: [Example(**example) for example in kept] for name, kept in records.items()}
