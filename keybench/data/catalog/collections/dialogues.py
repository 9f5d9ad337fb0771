"""Dialogues."""

import json
from collections.abc import Iterator

from keybench.data.catalog.collections.cleaning import lines_of, squeeze
from keybench.data.catalog.manifest import Manifest
from keybench.data.catalog.storage import downloaded
from keybench.data.model import Document


def dialogsum(manifest: Manifest, split: str, gold: str) -> Iterator[Document]:
    """A speaker's turn is a line, and counts as one sentence."""
    for line in lines_of(downloaded(manifest, f".{split}.jsonl").read_text("utf-8")):
        record = json.loads(line)
        summaries = tuple(squeeze(text) for name, text in record.items() if name.startswith("summary"))
        yield Document(
            record["fname"],
            ("\n".join(filter(None, map(squeeze, lines_of(record["dialogue"])))),),
            summaries=summaries[:1] if gold == "first" else summaries,
            one_sentence_per_line=manifest.one_sentence_per_line,
        )
