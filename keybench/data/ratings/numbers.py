"""The columns of a table that hold ratings."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from statistics import fmean
from typing import Any
from unicodedata import normalize

import numpy as np

from keybench.data.read.cells import is_list, is_missing
from keybench.data.read.columns import Row
from keybench.errors import InputError

_NUMBER = re.compile(r"[-+]?(?:\d++[.,]?+\d*+|\.\d++)(?:e[-+]?\d{1,2})?")
_LIKE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_TOP_OF_ANY_SCALE = 100
_WORDS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0} | dict.fromkeys(
    ("", "-", "na", "n/a", "#n/a", "nan", "none", "null"), math.nan
)


def _number(value: Any) -> float | None:
    """NaN for an empty cell, and None for one that holds no number. Several raters' numbers give their mean."""
    if is_missing(value):
        return math.nan
    if isinstance(value, Real | Decimal | np.bool_):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, str):
        text = normalize("NFKC", value).strip().lower().replace("−", "-")
        if text.endswith("%") and _NUMBER.fullmatch(percent := text[:-1].rstrip()):
            return float(percent.replace(",", ".")) / 100
        if text.startswith("[") and text.endswith("]") and text.count("[") == 1:
            return _number(text[1:-1].replace(",", " ").split())
        return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else _WORDS.get(text)
    numbers = list(map(_number, value)) if is_list(value) else [None]
    return None if None in numbers else mean_of_given(numbers)


def mean_of_given(numbers: Sequence[Any]) -> float:
    given = [number for number in numbers if not math.isnan(number)]
    return fmean(given) if given else math.nan


def _flat(values: Mapping[Any, Any], taken: Collection[Any]) -> dict[str, Any]:
    """A record's other cells. A group such as {"scores": {"fluency": 4}} gives its own names."""
    cells: dict[str, Any] = {}
    for name, value in values.items():
        if name not in taken:
            group = value if isinstance(value, Mapping) else {name: value}
            cells |= {f"{name}.{key}" if key in cells else str(key): cell for key, cell in group.items()}
    return cells


def _doubtful_comma(cells: Sequence[Any], numbers: Sequence[Any]) -> int | None:
    """The place of a cell such as 1,234, if the column suggests that its comma may not be a decimal one."""
    texts = [cell.strip() if isinstance(cell, str) else "" for cell in cells]
    with_commas = [at for at, text in enumerate(texts) if "," in text]
    if not with_commas or not all(_LIKE_THOUSANDS.fullmatch(texts[at]) for at in with_commas):
        return None
    others = ((text, number) for text, number in zip(texts, numbers, strict=True) if "," not in text)
    is_doubtful = any("." in text or abs(number) > _TOP_OF_ANY_SCALE for text, number in others)
    return with_commas[0] if is_doubtful else None


def number_columns(
    rows: Sequence[Row], taken: Collection[Any], wanted: Collection[str] = ()
) -> dict[str, list[float]]:
    """The columns that hold mostly numbers, or only the `wanted` among them. A stray word in one is refused."""
    cells = [_flat(row.values, taken) for row in rows]
    columns: dict[str, Any] = {}
    for name in dict.fromkeys(name for row in cells for name in row if not wanted or name in wanted):
        numbers = [_number(row.get(name)) for row in cells]
        strays = [at for at, number in enumerate(numbers) if number is None]
        if sum(number is not None and not math.isnan(number) for number in numbers) <= len(strays):
            continue
        if strays:
            raise InputError(
                f"{rows[strays[0]].place}: {cells[strays[0]][name]!r:.40} in the column {name!r} is not a number. "
                "Mend or empty the cell, or name the columns of ratings with aspects=[...]."
            )
        if (at := _doubtful_comma([row.get(name) for row in cells], numbers)) is not None:
            raise InputError(
                f"{rows[at].place}: the comma of {cells[at][name]!r} in the column {name!r} may mark decimals or "
                "thousands. Save the numbers without commas, or name the columns of ratings with aspects=[...]."
            )
        columns[name] = numbers
    return columns
