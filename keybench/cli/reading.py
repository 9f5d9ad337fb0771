"""Arguments that say how to read a user's files."""

import argparse
import logging
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from keybench.data.model import Document
from keybench.data.read.columns import DOCUMENT_ALIASES
from keybench.errors import InputError, unknown_name

logger = logging.getLogger(__name__)
_ROLES = (*DOCUMENT_ALIASES, "predictions")
_DATA_SUFFIXES = (
    ".jsonl",
    ".ndjson",
    ".json",
    ".csv",
    ".tsv",
    ".xlsx",
    ".xls",
    ".parquet",
    ".zip",
    ".gz",
    ".tgz",
    ".tar",
)


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading your own files")
    group.add_argument(
        "--language", metavar="CODE", help="the texts' language, such as de or zh (default: en)"
    )
    group.add_argument("--encoding", metavar="NAME", help="the files' encoding, if it is misjudged")
    group.add_argument(
        "--column",
        metavar="ROLE=NAME",
        action="append",
        default=[],
        help=f"the column that holds a role: {', '.join(_ROLES)}",
    )
    group.add_argument("--separator", metavar="TEXT", help="what stands between the keyphrases in a cell")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")


def read_values(arguments: argparse.Namespace) -> dict[str, Any]:
    """The `read` settings that were given."""
    values = {name: getattr(arguments, name) for name in ("encoding", "separator", "sheet")}
    for column in arguments.column:
        role, equals, name = column.partition("=")
        if not equals:
            raise InputError(f"--column takes ROLE=NAME, such as text=Abstract, not {column!r}.")
        if role not in _ROLES:
            raise unknown_name("column role", role, _ROLES)
        values[role] = name
    return {name: value for name, value in values.items() if value is not None}


def is_data_file(name: str) -> bool:
    return Path(name).suffix.lower() in _DATA_SUFFIXES


def read_files(arguments: argparse.Namespace) -> list[list[Document]]:
    """Each FILE's documents: one for a text or for standard input, any number for a data file or a folder."""
    from keybench.data.read.user import ReadOptions, decode, read_documents, read_text

    def documents_of(name: str) -> list[Document]:
        if name == "-":
            return [
                Document("stdin", (decode(sys.stdin.buffer.read(), arguments.encoding, "Standard input"),))
            ]
        if Path(name).is_dir() or is_data_file(name):
            return read_documents(Path(name), ReadOptions(**read_values(arguments)))
        return [Document(Path(name).stem, (read_text(Path(name), arguments.encoding),))]

    files = [documents_of(name) for name in arguments.files]
    for name, documents in zip(arguments.files, files, strict=True):
        if not any(each.item("keyphrases").text.strip() for each in documents):
            logger.warning("%s has no text.", name)
    uses = Counter(document.id for documents in files for document in documents)
    return [
        [
            each
            if uses[each.id] == 1
            else replace(each, id=name if len(documents) == 1 else f"{name}:{each.id}")
            for each in documents
        ]
        for name, documents in zip(arguments.files, files, strict=True)
    ]
