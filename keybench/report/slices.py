"""The ways to divide a data set's documents."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from keybench.data.model import length_in
from keybench.data.tasks import Unit
from keybench.runs.examples import Example
from keybench.runs.results import DatasetFacts
from keybench.text.languages import UNSPACED

LENGTH, PHRASE_LENGTH, PRESENCE = "length", "phrase_length", "presence"
_MOST_VALUES = 50  # past this, numbers fall into quartiles, and rare values into one slice
_BLANK, _OTHER = "(blank)", "(other)"


class Slices(NamedTuple):
    ids: dict[str, list[str]]  # by the slice's name
    is_ordered: bool


def breakdown_names(facts: DatasetFacts) -> list[str]:
    return [LENGTH, *([PHRASE_LENGTH, PRESENCE] if facts.task == "keyphrases" else []), *facts.columns]


def _quartiles(numbers: dict[str, float], unit: str = "") -> dict[str, list[str]]:
    """Equal numbers stay together, so there may be fewer than four."""
    ids, values = np.array(list(numbers), dtype=object), np.array(list(numbers.values()))
    quartile = np.searchsorted(np.quantile(values, [0.25, 0.5, 0.75], method="lower"), values)
    slices = {}
    for members in (quartile == each for each in np.unique(quartile)):
        ends = dict.fromkeys(f"{end:.12g}" for end in (values[members].min(), values[members].max()))
        slices[f"{' to '.join(ends)} {unit}".strip()] = ids[members].tolist()
    return slices


def by_length(examples: Iterable[Example], language: str) -> Slices:
    unit: Unit = "characters" if language in UNSPACED else "words"
    return Slices(_quartiles({each.id: length_in(unit, each.text) for each in examples}, unit), True)


def _numbers(values: Iterable[str]) -> dict[str, float] | None:
    try:
        numbers = {value: float(value) for value in values}
    except ValueError:
        return None
    return numbers if all(map(math.isfinite, numbers.values())) else None


def _grouped(values: dict[str, str], order: Sequence[str]) -> dict[str, list[str]]:
    slices: dict[str, list[str]] = {value: [] for value in order}
    for name, value in values.items():
        slices.setdefault(value if value in slices else _OTHER, []).append(name)
    return slices


def by_column(examples: Iterable[Example], column: str) -> Slices:
    values = {example.id: example.columns.get(column, "").strip() for example in examples}
    blank = [name for name, value in values.items() if not value]
    values = {name: value for name, value in values.items() if value}
    counts = Counter(values.values())
    if not (numbers := _numbers(counts)):
        slices = _grouped(values, [value for value, _ in counts.most_common(_MOST_VALUES)])
    elif len(numbers) > _MOST_VALUES:
        slices = _quartiles({name: numbers[value] for name, value in values.items()})
    else:
        slices = _grouped(values, sorted(numbers, key=numbers.__getitem__))
    return Slices(slices | ({_BLANK: blank} if blank else {}), bool(numbers) and not blank)
