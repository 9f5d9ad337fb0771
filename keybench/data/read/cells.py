"""The value in one cell or JSON field, as text or as a list."""

import ast
import datetime
import json
import re
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from numbers import Real
from statistics import median
from typing import Any
from uuid import UUID

from keybench.data.read.decoding import unix_lines
from keybench.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_NUMBER = r"-?\d+(?:\.\d*)?(?:e[-+]?\d+)?"
_LIST_TOKEN = re.compile(rf"{_QUOTED}|[\[\](){{}}]|(?<!\w){_NUMBER}", re.DOTALL)
# Strings and numbers in brackets, as Python, NumPy (which leaves out the commas) and R print them.
_PRINTED_LIST = re.compile(rf"(?:c?\(|[\[{{])(?:{_QUOTED}|{_NUMBER}|np\.\w+|[\[\](){{}}\s,])*+", re.DOTALL)
_DEEPEST = 10  # lists within lists
_SURROGATE = re.compile("[\ud800-\udfff]")


def is_missing(value: Any) -> bool:
    """None, or one of the ways in which pandas says so. The words "NA" and "null" are text."""
    is_nan = isinstance(value, Real) and value != value
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def as_text(value: Any, place: str, role: str) -> str:
    if isinstance(value, str):
        text = unix_lines(value).strip()
        # Half an emoji, left by a tool that cut a JSON string short, can't be written to any file.
        return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
    if is_missing(value):
        return ""
    if isinstance(value, Real) and not isinstance(value, bool):
        return str(value).removesuffix(".0")  # spreadsheets and pandas hold 7 as 7.0
    if isinstance(value, bool | Decimal | UUID | datetime.date | datetime.time | datetime.timedelta):
        return str(value)
    raise InputError(f"{place}: the {role} must be text, not {value!r:.60}.")


def as_label(value: Any) -> str:
    """The text of a single value. Empty for lists and objects."""
    is_single = isinstance(value, str | Real | Decimal | UUID | datetime.date | datetime.time)
    return as_text(value, "", "") if is_single else ""


def as_list(value: Any) -> list[Any] | None:
    """A list, or a list printed into a cell. None for anything else."""
    if isinstance(value, str):
        if value == "character(0)":  # R's empty list
            return []
        return _printed_list(value.strip()) if value.lstrip()[:2].lstrip("c")[:1] in ("[", "(", "{") else None
    if isinstance(value, Set):
        return sorted(value, key=str)
    return list(value) if is_list(value) else None


def are_tokens(texts: list[str], fewest: int) -> bool:
    """Whether the entries are the words of one tokenised text, rather than texts of their own."""
    return len(texts) >= fewest and median(map(len, texts)) <= 10 and not any(" " in text for text in texts)


def _printed_list(text: str) -> list[Any] | None:
    if not _PRINTED_LIST.fullmatch(text) or not (text == "[]" or "'" in text or '"' in text):
        return None
    open_lists: list[list[Any]] = [[]]
    try:
        for token in _LIST_TOKEN.findall(text):
            if token in ("[", "(", "{"):
                if len(open_lists) > _DEEPEST:
                    return None
                open_lists.append([])
            elif token in ("]", ")", "}"):
                finished = open_lists.pop()
                open_lists[-1].append(finished)
            else:
                open_lists[-1].append(_unquote(token) if token[0] in "'\"" else float(token))
        ((result,),) = open_lists
    except (IndexError, ValueError, SyntaxError):
        return None
    return list(result)


def _unquote(token: str) -> str:
    if "\\" not in token:
        return token[1:-1]
    try:
        return str(json.loads(token, strict=False))
    except ValueError:
        return str(ast.literal_eval(token))  # one quoted string, so nothing is run
