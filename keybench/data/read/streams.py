"""Large data, read a block at a time, so that it is never held whole."""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

from keybench.data.limits import DOCUMENT_CHARACTERS
from keybench.data.model import Document
from keybench.data.read.columns import ReadOptions, Row
from keybench.data.read.decisions import Decisions
from keybench.data.read.folders import files_of, paths_at
from keybench.data.read.formats import part_rows, parts_of, rows_in
from keybench.data.read.reading import Reading
from keybench.data.read.records import documents_from_rows
from keybench.data.read.tables import find_delimiter, parquet_batches
from keybench.data.tasks import TASKS, Task
from keybench.errors import InputError

HELD_BYTES = 20_000_000  # on disk. Smaller data is read whole
BLOCK_BYTES = 4_000_000
_FIRST_DOCUMENTS = 100
_LONGEST_LINE = 20 * DOCUMENT_CHARACTERS  # bytes


@dataclass(frozen=True)
class StreamedDocuments:
    """Read afresh each time that they are iterated."""

    path: Path
    options: ReadOptions
    task: Task | None = None

    def __iter__(self) -> Iterator[Document]:
        return self.read(Decisions())

    def read(self, decisions: Decisions) -> Iterator[Document]:
        count = 0
        for rows in filter(None, self._blocks(self._reading(decisions))):
            yield from documents_from_rows(
                rows, str(self.path), self.options, decisions, self.task, count + 1
            )
            count += len(rows)

    def _reading(self, decisions: Decisions) -> Reading:
        return Reading(self.options.roles(), "text", self.options, decisions)

    def _blocks(self, reading: Reading) -> Iterator[list[Row]]:
        paths, place = paths_at(self.path), str(self.path)
        if paths is None:
            yield from file_blocks(self.path, place, reading)
            return
        for part in parts_of(files_of(paths), place, reading):
            if len(part) == 1:
                yield from file_blocks(paths[part[0]], str(paths[part[0]]), reading)
            else:
                yield from _aligned_blocks({name: paths[name] for name in part}, place, reading)


def streamed_documents(
    path: Path, options: ReadOptions, decisions: Decisions, task: Task | None
) -> StreamedDocuments | None:
    """None unless the data is large, and in a form that can be cut. The `decisions` are those of its first block."""
    paths, reading = paths_at(path), Reading(options.roles(), "text", options, Decisions())
    if sum(each.stat().st_size for each in (paths or {"": path}).values() if each.is_file()) <= HELD_BYTES:
        return None
    if paths is None and not _is_parquet(path) and _header(path, reading) is None:
        return None
    if paths is not None and not parts_of(files_of(paths), str(path), reading):
        return None
    first = list(islice(StreamedDocuments(path, options, task).read(decisions), _FIRST_DOCUMENTS))
    if not first:
        raise InputError(f"{path} holds no documents.")
    tasks = [each for each in TASKS if any(document.gold(each) for document in first)]
    return StreamedDocuments(path, options, task or (tasks[0] if len(tasks) == 1 else None))


def _opened(path: Path) -> IO[bytes] | gzip.GzipFile:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def _is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def _header(path: Path, reading: Reading) -> bytes | None:
    """What each block must start with: a table's first line, or nothing. None if lines aren't the file's rows."""
    try:
        with _opened(path) as file:
            first = file.readline(_LONGEST_LINE)
        line = first.decode("utf-8-sig")
        if line.startswith("{"):
            return b"" if reading.roles.candidates("text", json.loads(line)) else None
    except (ValueError, OSError, EOFError, RecursionError, zlib.error):
        return None
    if path.name.lower().removesuffix(".gz").endswith((".csv", ".tsv")):
        return first if find_delimiter(line, reading.roles)[1] > 1 else None
    return b"" if reading.options.lines else None


def file_blocks(path: Path, place: str, reading: Reading) -> Iterator[list[Row]]:
    """A file that can't be cut is one block."""
    if _is_parquet(path):
        yield from parquet_batches(path, place)
    elif (header := _header(path, reading)) is None:
        yield part_rows({path.name: path.read_bytes()}, place.removesuffix(path.name)[:-1] or ".", reading)
    else:
        line = 1
        for block in _line_blocks(path, header):
            rows = rows_in(header + block, _part(place, line), reading, path.name)
            assert not isinstance(rows, str)  # `_header` has seen to that
            yield rows
            line += block.count(b"\n")


def _line_blocks(path: Path, header: bytes) -> Iterator[bytes]:
    """Whole lines. A table's block doesn't end inside a quoted cell."""
    try:
        with _opened(path) as file:
            file.read(len(header))
            while block := file.read(BLOCK_BYTES) + file.readline(_LONGEST_LINE):
                lines, quotes = [block], block.count(b'"') if header else 0
                while quotes % 2 and (line := file.readline(_LONGEST_LINE)):
                    lines.append(line)
                    quotes += line.count(b'"')
                yield b"".join(lines)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is damaged or cut off ({error}). Save or copy it again.") from None


def _aligned_blocks(paths: dict[str, Path], place: str, reading: Reading) -> Iterator[list[Row]]:
    with ExitStack() as stack:
        source, *golds = (stack.enter_context(path.open("rb")) for path in paths.values())
        line = 1
        while True:
            lines = source.readlines(BLOCK_BYTES)
            count = len(lines) or None  # after the last, whatever gold is left over
            blocks = [b"".join(lines), *(b"".join(islice(gold, count)) for gold in golds)]
            if not any(blocks):
                return
            yield part_rows(dict(zip(paths, blocks, strict=True)), _part(place, line), reading)
            line += len(lines)


def _part(place: str, line: int) -> str:
    return place if line == 1 else f"{place} (counting from line {line:,})"
