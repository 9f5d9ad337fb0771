"""The bundled samples. One file holds a split's gold for both tasks."""

from collections.abc import Iterator
from dataclasses import replace

from keybench.data.catalog.manifest import Manifest
from keybench.data.model import Document
from keybench.data.read.user import ReadOptions, read_documents
from keybench.files import bundled


def samples(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    for document in read_documents(bundled("datasets") / "samples" / f"{split}.jsonl", ReadOptions("utf-8")):
        if manifest.task == "summaries":
            yield replace(document, keyphrases=None)
        elif document.keyphrases:
            yield replace(document, summaries=None)
