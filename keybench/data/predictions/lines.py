"""Plain text with a line for each document, as rows."""

import re
from collections.abc import Sequence
from pathlib import Path

from keybench.data.catalog.collections.cleaning import lines_of
from keybench.data.read.columns import Row

KEY_COLUMN = "key"
_KEYED = re.compile(r"(?=[^\s\d]*+\d)(\S++)\t(.*)")


def line_rows(text: str, path: Path, column: str, counts: Sequence[int]) -> list[Row]:
    """Blank lines at the end count as far as they make up one of the `counts`.

    Every line may start with a key and a tab.
    """
    lines = lines_of(text) if text else []
    while lines and len(lines) not in counts and not lines[-1].strip():
        lines.pop()
    keyed = [found for line in lines if (found := _KEYED.fullmatch(line))]
    if len(keyed) == len(lines):
        cells = [{KEY_COLUMN: found[1], column: found[2]} for found in keyed]
    else:
        cells = [{column: line} for line in lines]
    return [Row(f"{path}, line {number}", values) for number, values in enumerate(cells, 1)]
