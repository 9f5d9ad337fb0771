"""Training on a part of a large corpus."""

import heapq
import math
from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

from keybench.data.model import Document


class Sample(NamedTuple):
    documents: list[Document]  # in their original order
    total: int  # that they were drawn from

    def describe(self, kind: str = "documents") -> str:
        """Such as "all 144 documents"."""
        if len(self.documents) == self.total:
            return f"all {self.total:,} {kind}"
        return f"a seeded sample of {len(self.documents):,} of the {self.total:,} {kind}"

    def report(self, use: str, kind: str = "documents") -> dict[str, dict[str, list[str]]]:
        """The entry of a State that says what was used, if that is not everything."""
        is_whole = len(self.documents) == self.total
        return {} if is_whole else {"report": {"notes": [f"{use} {self.describe(kind)}."]}}


def draw(documents: Iterable[Document], seed: int, characters: int, most: float = math.inf) -> Sample:
    """A uniform sample of at most so many characters and documents, and of at least one document.

    It is drawn in one pass and before any analysis, so a large corpus costs little more than reading it.
    """
    kept: list[tuple[int, int, Document]] = []
    size = total = 0
    threshold = -1  # the lot of the last one dropped; without it, short documents would fill the gaps
    for total, document in enumerate(documents, 1):
        if (lot := _lot(document, seed)) < threshold:
            continue
        heapq.heappush(kept, (lot, total, document))
        size += document.characters
        while len(kept) > 1 and (len(kept) > most or size > characters):
            threshold, _, dropped = heapq.heappop(kept)
            size -= dropped.characters
    return Sample([document for _, _, document in sorted(kept, key=lambda entry: entry[1])], total)


def _lot(document: Document, seed: int) -> int:
    """From the text, so that the order of a file doesn't matter."""
    return int.from_bytes(blake2b(f"{seed} {document.text}".encode(errors="replace"), digest_size=8).digest())
