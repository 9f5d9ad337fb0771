"""The evaluated documents, which a run folder keeps for the page and the break-downs."""

import gzip
import io
import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo

from keybench.files import atomic

_ARCHIVE, _VERSION_1 = EXAMPLE_FILES = ("examples.zip", "examples.json")
_INDEX = "index.json"
_VERSION_1_CHARACTERS = 4000  # it cut a longer text there, and added an ellipsis


class Example(NamedTuple):
    id: str
    text: str  # as the methods saw it
    gold: list[Any]  # each phrase's alternatives, or the references
    columns: Mapping[str, str] = {}
    is_cut: bool = False


@dataclass(frozen=True)
class Examples:
    """One data set's documents. They stay compressed until they are read, since most commands never do."""

    size: int
    lines: bytes = field(repr=False)  # gzipped JSON Lines
    is_whole: bool = True  # format version 1 kept only the openings of some documents

    @classmethod
    def of(cls, examples: Iterable[Example], is_whole: bool = True) -> "Examples":
        content, size = io.BytesIO(), 0
        with gzip.GzipFile(fileobj=content, mode="wb", compresslevel=1, mtime=0) as file:
            for example in examples:
                file.write(json.dumps(example._asdict()).encode() + b"\n")
                size += 1
        return cls(size, content.getvalue(), is_whole)

    def __iter__(self) -> Iterator[Example]:
        return self.at(range(self.size))

    def at(self, places: Collection[int]) -> Iterator[Example]:
        with gzip.GzipFile(fileobj=io.BytesIO(self.lines)) as file:
            yield from (Example(**json.loads(line)) for place, line in enumerate(file) if place in places)

    def completeness(self) -> tuple[bool, int]:
        return self.is_whole, self.size


def write_examples(examples: Mapping[str, Examples], folder: Path) -> None:
    examples = {
        name: kept if isinstance(kept, Examples) else Examples.of(kept) for name, kept in examples.items()
    }
    index = [
        {"dataset": name, "file": f"{number}.jsonl.gz", "size": kept.size, "is_whole": kept.is_whole}
        for number, (name, kept) in enumerate(examples.items())
    ]
    with atomic(folder / _ARCHIVE) as path, ZipFile(path, "w") as archive:
        archive.writestr(ZipInfo(_INDEX), json.dumps(index))  # ZipInfo leaves out the time
        for entry, kept in zip(index, examples.values(), strict=True):
            archive.writestr(ZipInfo(str(entry["file"])), kept.lines)
    (folder / _VERSION_1).unlink(missing_ok=True)


def read_examples(folder: Path) -> dict[str, Examples]:
    if not (folder / _ARCHIVE).exists():
        return _read_version_1(folder / _VERSION_1) if (folder / _VERSION_1).exists() else {}
    try:
        with ZipFile(folder / _ARCHIVE) as archive:
            return {
                entry["dataset"]: Examples(entry["size"], archive.read(entry["file"]), entry["is_whole"])
                for entry in json.loads(archive.read(_INDEX))
            }
    except BadZipFile as error:
        raise ValueError(f"{_ARCHIVE}: {error}") from error


def _read_version_1(path: Path) -> dict[str, Examples]:
    return {
        name: Examples.of(
            (Example(**record, is_cut=len(record["text"]) > _VERSION_1_CHARACTERS) for record in records),
            is_whole=False,
        )
        for name, records in json.loads(path.read_bytes()).items()
    }
