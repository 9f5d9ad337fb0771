"""A split on the hub, as a stream of rows. Each file is downloaded when the stream reaches it."""

import gzip
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from keybench.data.catalog.hub import Snapshot
from keybench.data.catalog.hub_layout import DEFAULT, SPLIT_WORDS, file_format
from keybench.data.read.columns import ReadOptions, Row
from keybench.data.read.formats import read_rows
from keybench.errors import InputError, unknown_name

_BATCH_ROWS = 256


@dataclass(frozen=True)
class HubSplit:
    snapshot: Snapshot
    configuration: str
    name: str

    def __str__(self) -> str:
        """The address that names exactly this data."""
        return f"{self.snapshot}/{self.configuration}/{self.name}"

    @property
    def files(self) -> list[str]:
        return self.snapshot.layout[self.configuration][self.name]

    def sibling(self, name: str) -> "HubSplit | None":
        """Another split of the configuration, under that name or one that means the same, as `dev` does."""
        names = (name, *next((words for words in SPLIT_WORDS.values() if name in words), ()))
        found = next((each for each in names if each in self.snapshot.layout[self.configuration]), None)
        return None if found is None else HubSplit(self.snapshot, self.configuration, found)

    def rows(self, options: ReadOptions) -> Iterator[Row]:
        for file in self.files:
            path, place = self.snapshot.download(file), f"hf://{self.snapshot.repository}/{file}"
            try:
                yield from _rows(path, place, options)
            except InputError:
                raise
            except (OSError, ValueError, EOFError, RecursionError, NotImplementedError, zlib.error) as error:
                raise InputError(
                    f"{place} is damaged ({error}). Delete {path.resolve()} and try again."
                ) from None


def hub_split(
    snapshot: Snapshot, configuration: str | None, split: str | None, usual: str = "test"
) -> HubSplit:
    """By default the only configuration or the stated default, and the `usual` split or the only one."""
    layout, address = snapshot.layout, f"hf://{snapshot.repository}"
    if configuration is None:
        if len(layout) > 1 and DEFAULT not in layout:
            raise InputError(
                f"{address} has several configurations: {', '.join(layout)}. "
                f"Name one, as in {address}/{next(iter(layout))}."
            )
        configuration = DEFAULT if DEFAULT in layout else next(iter(layout))
    if configuration not in layout:
        raise unknown_name(f"configuration of {address}", configuration, layout)
    splits = list(layout[configuration])
    first = HubSplit(snapshot, configuration, splits[0])
    if found := first.sibling(split or usual):
        return found
    if split is not None:
        raise unknown_name(f"split of {address}", split, splits)
    if len(splits) > 1:
        raise InputError(
            f"{address} has no {usual} split, but {', '.join(splits)}. "
            f"Name one, as in {address}/{configuration}/{splits[-1]}."
        )
    return first


def _rows(path: Path, place: str, options: ReadOptions) -> Iterator[Row]:
    if file_format(path.name) == ".parquet":
        from pyarrow import parquet

        with parquet.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as table:
            batches = table.iter_batches(_BATCH_ROWS, use_threads=False)
            records = (record for batch in batches for record in batch.to_pylist())
            yield from (Row(f"{place}, row {number}", record) for number, record in enumerate(records, 1))
    elif _is_json_lines(path):
        for number, line in enumerate(_lines(path), 1):
            if line.strip():
                record = json.loads(line)
                yield Row(f"{place}, line {number}", record if isinstance(record, dict) else {})
    else:
        rows = read_rows(path, options.roles(), "text", options)
        yield from () if isinstance(rows, str) else rows


def _is_json_lines(path: Path) -> bool:
    """The hub has JSON Lines under the name .json, too."""
    if file_format(path.name) not in (".jsonl", ".ndjson", ".json"):
        return False
    lines = _lines(path)
    first, second = next(lines, b"").strip(), next(lines, b"").strip()
    return first.endswith(b"}") and second.startswith(b"{")


def _lines(path: Path) -> Iterator[bytes]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        yield from file
