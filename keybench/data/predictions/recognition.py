"""Documents, recognised by their own words where a file of predictions repeats their text, title or gold."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from keybench.data.model import Document
from keybench.data.read.cells import is_list
from keybench.data.read.columns import Row

Words = tuple[str, ...]

_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W_\u3040-\u30ff\u4e00-\u9fff]+")
_OPENING = 8  # words that show a text inside a prompt, or one that was cut short
_CHARACTERS_READ = 20_000
_ROWS_TRIED = 20


class Recogniser:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents

    def first_column(self, rows: Sequence[Row], columns: Sequence[Any]) -> tuple[Any, list[list[int]]] | None:
        """The column in which most rows show a document, with the documents that each row could show."""
        tried = rows[:_ROWS_TRIED]

        def shown(column: Any) -> int:
            return len({tuple(self._find(row.values.get(column))) for row in tried} - {()})

        best = max(columns, key=shown, default=None)
        if best is None or 2 * shown(best) <= min(len(tried), len(self._documents)):
            return None
        return best, [self._find(row.values.get(best)) for row in rows]

    def _find(self, value: Any) -> list[int]:
        words = _words(str(value)) if isinstance(value, str | dict) or is_list(value) else ()
        if not any(word.isalpha() for word in words):
            return []
        wholes, openings = self._index
        if words in wholes:
            return list(wholes[words])
        starts = range(len(words) - _OPENING + 1)
        return sorted(
            {found for start in starts for found in openings.get(words[start : start + _OPENING], ())}
        )

    @cached_property
    def _index(self) -> tuple[dict[Words, dict[int, None]], dict[Words, list[int]]]:
        wholes: dict[Words, dict[int, None]] = defaultdict(dict)
        openings = defaultdict(list)
        for position, document in enumerate(self._documents):
            title, body = _words(document.title), _words(document.item("summaries").text)
            gold = [" ".join(forms[0] for forms in document.keyphrases or ()), *document.references()]
            for words in (title, body, title + body, *map(_words, gold)):
                wholes[words][position] = None
            openings[body[:_OPENING]].append(position)
        return wholes, openings


def _words(text: str) -> Words:
    """Without case or punctuation, which tokenisers change."""
    return tuple(_WORD.findall(text[:_CHARACTERS_READ].casefold()))
