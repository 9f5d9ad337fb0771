"""Per-document values and the counts behind them, as Parquet files."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from keybench.files import atomic
from keybench.runs.scores import Counts

CountsByCell = Mapping[tuple[str, str, str], Counts]
_LABELS = ("dataset", "method", "id", "metric")


def _schema(name: str, kind: Any) -> Any:
    import pyarrow as pa

    return pa.schema([*((label, pa.string()) for label in _LABELS), (name, kind)])


def _labels(key: tuple[str, str, str], counts: Counts) -> list[Any]:
    import pyarrow as pa

    dataset, method, metric = (pa.repeat(label, len(counts.ids)) for label in key)
    return [dataset, method, pa.array(counts.ids, pa.string()), metric]


def per_document_table(counts: CountsByCell) -> Any:
    """An Arrow table with the columns dataset, method, id, metric and value."""
    import pyarrow as pa

    schema = _schema("value", pa.float64())
    batches = [
        pa.record_batch([*_labels(key, cell), pa.array(cell.per_document())], schema=schema)
        for key, cell in counts.items()
    ]
    return pa.Table.from_batches(batches, schema)


def write_counts(counts: CountsByCell, folder: Path) -> None:
    """per_document.parquet is for people. counts.parquet is for tests of significance."""
    import pyarrow as pa
    from pyarrow import parquet

    values = _schema("value", pa.float64())
    index = [[*key, cell.aggregation, *cell.rows.shape[-2:], *cell.seeds] for key, cell in counts.items()]
    rows = pa.schema(
        [("id", pa.string()), ("counts", pa.list_(pa.float64()))], metadata={"cells": json.dumps(index)}
    )
    with atomic(folder / "per_document.parquet") as path, parquet.ParquetWriter(path, values) as writer:
        for key, cell in counts.items():
            writer.write_table(per_document_table({key: cell}))
    with atomic(folder / "counts.parquet") as path, parquet.ParquetWriter(path, rows) as writer:
        for cell in counts.values():
            ids = cell.ids * len(cell.runs)  # one seed's rows after another's
            offsets = np.arange(len(ids) + 1, dtype=np.int32) * cell.rows.shape[-1]
            lists = pa.ListArray.from_arrays(offsets, np.ascontiguousarray(cell.rows, np.float64).ravel())
            writer.write_table(pa.table([pa.array(ids, pa.string()), lists], schema=rows))


def read_counts(folder: Path) -> dict[tuple[str, str, str], Counts]:
    if not (folder / "counts.parquet").exists():
        return {}
    import pyarrow as pa
    from pyarrow import parquet

    # No Python object may reach Arrow's threads: one that releases it while Python exits aborts the process.
    with pa.OSFile(str(folder / "counts.parquet")) as file:
        table = parquet.ParquetFile(file).read(use_threads=False)
    counts, start = {}, 0
    ids: list[str] = []
    for dataset, method, metric, aggregation, size, width, *seeds in json.loads(
        table.schema.metadata[b"cells"]
    ):
        part = table.slice(start, size * (len(seeds) or 1))
        listed = part["id"][:size].to_pylist()
        ids = ids if listed == ids else listed  # most cells share one list
        shape = (len(seeds), size, width) if seeds else (size, width)
        rows = part["counts"].combine_chunks().flatten().to_numpy().reshape(shape)
        counts[dataset, method, metric] = Counts(ids, rows, aggregation, tuple(seeds))
        start += len(part)
    return counts
