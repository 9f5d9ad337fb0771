"""The files that `extract` and `summarize` are given. Importing this loads no reader."""

import logging
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from keybench.data.model import Document
from keybench.data.read.columns import DOCUMENT_ALIASES, ReadOptions
from keybench.data.read.decisions import Decisions
from keybench.errors import InputError

logger = logging.getLogger(__name__)

COLUMN_ROLES = (*DOCUMENT_ALIASES, "predictions")


class Inputs(NamedTuple):
    documents: list[Document]
    has_records: bool  # whether any are a table's rows or the like, and not files of their own


def read_inputs(names: Sequence[str], read: Mapping[str, Any]) -> Inputs:
    """The documents of files and folders, with ids that differ. The name - is standard input."""
    from keybench.data.read.user import read_texts

    options, decisions, files = ReadOptions(**read), Decisions(), []
    for name in names:
        content = sys.stdin.buffer.read() if name == "-" else None
        files.append(read_texts(Path("stdin" if name == "-" else name), options, decisions, content))
        if not any(each.text.strip() for each in files[-1]):
            logger.warning("%s has no text.", name)
    for message in options.idle(decisions.used):
        raise InputError(message)
    for note in decisions.encoding_notes():
        logger.warning(note)
    uses = Counter(document.id for documents in files for document in documents)
    named = [
        each if uses[each.id] == 1 else replace(each, id=name if len(documents) == 1 else f"{name}:{each.id}")
        for name, documents in zip(names, files, strict=True)
        for each in documents
    ]
    return Inputs(named, decisions.has_records)
