"""The named sets on the Hugging Face hub. Their manifests say which column is which."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from keybench.data.catalog.collections.cleaning import lines_of, paragraphs, single_phrases, squeeze
from keybench.data.catalog.hub import snapshot
from keybench.data.catalog.hub_layout import DEFAULT
from keybench.data.catalog.hub_rows import HubSplit, hub_split
from keybench.data.catalog.manifest import HubSource
from keybench.data.model import Document
from keybench.data.read.cells import as_text
from keybench.data.read.columns import ReadOptions, Row
from keybench.errors import InputError, name_some

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class NamedHubSplit:
    """One split's documents at one commit, streamed afresh each time they are iterated."""

    source: HubSource
    split: HubSplit

    @classmethod
    def find(cls, source: HubSource, name: str, notice: str) -> "NamedHubSplit":
        """`notice` is logged if the split has yet to be downloaded."""
        found = snapshot(source.repository)
        is_only_one = list(found.layout) == [DEFAULT]
        split = hub_split(found, None if is_only_one else source.configuration, name)
        if not found.is_cached(split.files[0]):
            logger.info(notice)
        return cls(source, split)

    def sibling(self, name: str) -> "NamedHubSplit | None":
        found = self.split.sibling(name)
        return NamedHubSplit(self.source, found) if found else None

    def __iter__(self) -> Iterator[Document]:
        """Without an id column, the id is the row's position."""
        for position, row in enumerate(self.split.rows(ReadOptions())):
            cells = self._cells(row)
            summary = "\n".join(filter(None, map(squeeze, lines_of(cells.get("summary", "")))))
            lines = lines_of(cells["text"])
            yield Document(
                cells.get("id", str(position)),
                (paragraphs(lines) if self.source.lines_are_paragraphs else squeeze(cells["text"]),),
                squeeze(cells.get("title", "")),
                keyphrases=single_phrases(cells["keyphrases"]) if "keyphrases" in cells else None,
                summaries=(summary,) if "summary" in cells else None,
            )

    def _cells(self, row: Row) -> Mapping[str, Any]:
        columns = self.source.columns
        if missing := [name for name in columns.values() if name not in row.values]:
            raise self._changed(row, f"lacks {name_some(missing)}, and has {name_some(row.values, 8)}")
        cells: dict[str, Any] = {}
        for role, name in columns.items():
            value = row.values[name]
            if role != "keyphrases":
                cells[role] = as_text(value, row.place, name)
            elif isinstance(value, list):
                cells[role] = [as_text(phrase, row.place, "keyphrase") for phrase in value]
            else:
                raise self._changed(row, f"has no list under {name!r}")
        return cells

    def _changed(self, row: Row, fault: str) -> InputError:
        return InputError(
            f"{row.place} {fault}, so it is not the data set that keybench knows. "
            f"To read it as it is, use --data hf://{self.source.repository}."
        )
