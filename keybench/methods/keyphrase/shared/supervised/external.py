"""Features from the user's lists of phrases, such as Wikipedia's titles or a query log."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from keybench.data.read.decoding import read_text
from keybench.errors import InputError
from keybench.methods.keyphrase.shared.selection import phrase_fingerprints
from keybench.methods.keyphrase.shared.supervised.shortlist import Columns, Shortlist
from keybench.methods.shared.frequencies import Frequencies
from keybench.methods.state import State

_LINES_AT_ONCE = 100_000
_COUNT = re.compile(r"\s*\d{1,15}")


def read_lists(paths: Sequence[Path], language: str) -> State:
    """The lists as entries of a State, so that a saved model needs no files."""
    state = State(lists=len(paths))
    for number, path in enumerate(paths):
        state.update(read_list(path, language).entries(f"list{number}"))
    return state


def read_list(path: Path, language: str) -> Frequencies:
    """A phrase a line, with underscores for spaces, and perhaps a tab and a count. Repeats add up."""
    lines = read_text(path).split("\n")
    fingerprints, counts = [], []
    for first in range(0, len(lines), _LINES_AT_ONCE):
        entries = [line.strip().partition("\t") for line in lines[first : first + _LINES_AT_ONCE]]
        for number, (_, _, count) in enumerate(entries, first + 1):
            if count and not _COUNT.fullmatch(count):
                raise InputError(
                    f"{path}, line {number}: {count[:40]!r} is not a count. A line holds a phrase, "
                    "or a phrase, a tab and a whole number, and there is no header."
                )
        fingerprints.append(phrase_fingerprints([entry[0].replace("_", " ") for entry in entries], language))
        counts.append(np.array([int(entry[2] or 1) for entry in entries]))
    distinct, index = np.unique(np.concatenate(fingerprints), return_inverse=True)
    totals = np.bincount(index, np.concatenate(counts)).astype(np.int64)
    if not distinct.any():
        raise InputError(f"{path} holds no phrases. Give it one a line.")
    return Frequencies(distinct[distinct > 0], totals[distinct > 0])


def external(shortlist: Shortlist) -> Columns:
    state = shortlist.memory.state
    columns: Columns = {}
    for number in range(state["lists"]):
        counts = Frequencies.stored(state, f"list{number}").of(shortlist.candidates.fingerprint)
        columns |= {f"in_list{number}": counts > 0, f"count_in_list{number}": np.log1p(counts)}
    return columns
