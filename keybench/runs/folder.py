"""The run folder: writing it, and reading it back."""

import json
import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

from keybench.errors import InputError
from keybench.files import write_atomic
from keybench.runs.counts import read_counts, write_counts
from keybench.runs.examples import EXAMPLE_FILES, read_examples, write_examples
from keybench.runs.migration import has_same, identify_version_1
from keybench.runs.results import Cell, DatasetFacts, Results
from keybench.runs.scores import read_scores, write_scores

logger = logging.getLogger(__name__)

FORMAT_VERSION = 2
_PENDING = ".pending"
VERDICT_MARKDOWN, VERDICT_JUNIT = "check.md", "check.xml"
_VERDICT_OPENINGS = {
    VERDICT_MARKDOWN: re.compile(rb"## Check (?:passed|failed)\s"),
    VERDICT_JUNIT: re.compile(rb'<\?xml[^>]*>\s*<testsuites [^>]*name="keybench check"'),
}
REPORT_FILES = (
    "report.md",
    "report.html",
    "table.tex",
    "table.csv",
    "significance.csv",
    "references.bib",
    "slices.csv",
    "plots",
)
_RUN_FILES = (
    "config.yaml",
    "scores.csv",
    "per_document.parquet",
    "counts.parquet",
    "predictions",
    "models",
    ".unfinished",
)
_UNSAFE_IN_FILE_NAMES = re.compile(r'[\x00-\x1f%/\\:*?"<>|]|^\.|[. ]$')


def file_name(label: str) -> str:
    """A name that is safe on every system, and differs for different labels."""
    safe = _UNSAFE_IN_FILE_NAMES.sub(lambda found: f"%{ord(found[0]):02X}", label)
    return safe if len(safe.encode()) <= 200 else f"{safe[:40]}-{sha256(label.encode()).hexdigest()[:16]}"


def predictions_path(folder: Path, dataset: str, method: str) -> Path:
    return folder / "predictions" / file_name(dataset) / f"{file_name(method)}.jsonl"


def model_path(folder: Path, dataset: str, method: str) -> Path:
    return folder / "models" / file_name(dataset) / f"{file_name(method)}.npz"


def attach_predictions(cell: Cell, folder: Path, remove_failed: bool = False) -> None:
    """Point a result at its files there, if it has them all."""
    paths = [predictions_path(folder, cell.dataset, str(system)) for system in cell.systems]
    if cell.failure is None and all(path.exists() for path in paths):
        cell.predictions, cell.seed_predictions = paths[0], paths if cell.seeds else []
    for path in paths if remove_failed and cell.failure is not None else ():
        path.unlink(missing_ok=True)


def mark_pending(folder: Path) -> None:
    """Note that new scores are due. Until `save` brings them, the earlier run stays whole, but passes no check."""
    if (folder / "run.json").is_file() and (folder / "config.yaml").is_file():
        (folder / _PENDING).touch()
        remove_verdict(folder)


def is_superseded(folder: Path) -> bool:
    """Whether a later command than that of its scores was refused or stopped."""
    return (folder / _PENDING).exists() or not _read_record(folder).get("finished")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The lock ends with its process, however that ends."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. --out names a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another run is writing to {folder}. Wait for it, or choose another --out."
        ) from None
    try:
        yield
    finally:
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()


def remove_verdict(folder: Path) -> None:
    """Delete what a check wrote there. Someone else's files of those names stay."""
    for name, opening in _VERDICT_OPENINGS.items():
        if (path := folder / name).is_file() and opening.match(path.read_bytes()):
            path.unlink()


def require_free(folder: Path, config: Mapping[str, Any], may_differ: Iterable[str]) -> None:
    """Refuse a folder that holds anything in the way, except a run that differs at most in `may_differ`."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. --out names a folder.")
    if (folder / "run.json").exists():
        if _read_record(folder).get("finished") and not (folder / "config.yaml").exists():
            raise InputError(f"{folder} holds a baseline, which would be overwritten. Choose another --out.")
        earlier = read_config(folder) if (folder / "config.yaml").exists() else config
        changed = sorted(
            key for key in {*config, *earlier} - {*may_differ} if not has_same(key, earlier, config)
        )
        if changed:
            raise InputError(
                f"{folder} holds a run with a different configuration (in: {', '.join(changed)}). "
                "Choose another --out, or delete that folder."
            )
    elif taken := [name for name in (*_RUN_FILES, *EXAMPLE_FILES, *REPORT_FILES) if (folder / name).exists()]:
        raise InputError(
            f"{folder} is not a run folder, and its {taken[0]} would be overwritten. Choose another --out."
        )


def claim(folder: Path, config: Mapping[str, Any], may_differ: Iterable[str]) -> None:
    """Start or resume a run in `folder`. An earlier run's scores stay, marked, until `save` replaces them."""
    require_free(folder, config, may_differ)
    record = {"format_version": FORMAT_VERSION}
    if (folder / "run.json").exists():
        record = _read_record(folder)
        for left_by_a_kill in list(folder.rglob(".*.part")):
            left_by_a_kill.unlink(missing_ok=True)
    remove_verdict(folder)
    write_atomic(folder / "run.json", json.dumps({**record, "finished": False}, indent=1) + "\n")
    write_atomic(folder / "config.yaml", yaml.safe_dump(dict(config), sort_keys=False, allow_unicode=True))


def save(results: Results, folder: Path) -> None:
    """Write everything but the predictions. run.json comes last, and marks the run as finished."""
    write_atomic(folder / "run.json", json.dumps({"format_version": FORMAT_VERSION, "finished": False}))
    write_scores(results.scores, folder)
    write_counts(results.counts, folder)
    write_examples(results.examples, folder)
    record = {
        "format_version": FORMAT_VERSION,
        "finished": True,
        "seed": results.seed,
        "versions": results.versions,
        "wall_seconds": results.wall_seconds,
        "failures": [
            {"dataset": cell.dataset, "method": cell.method, "error": cell.failure}
            for cell in results.failures
        ],
        "datasets": [asdict(facts) for facts in results.datasets],
        "cells": [
            {key: value for key, value in asdict(cell).items() if not key.endswith("predictions")}
            for cell in results.cells
        ],
    }
    write_atomic(folder / "run.json", json.dumps(record, indent=1) + "\n")
    (folder / _PENDING).unlink(missing_ok=True)


def load(folder: Path, must_be_latest: bool = False) -> Results:
    """The last run that finished there. Only run.json and scores.csv are needed: they alone make a baseline."""
    record = _read_record(folder)
    is_latest = record.get("finished")
    if not is_latest:
        if must_be_latest or "cells" not in record:
            raise InputError(f"The run in {folder} did not finish. Give the same command again to resume it.")
        logger.warning("The last run in %s did not finish. These are the scores of the one before.", folder)
    if must_be_latest and (folder / _PENDING).exists():
        raise InputError(
            f"The last command that was to write to {folder} was refused or did not finish, so its scores are an "
            "earlier run's. Mend that command, and give it again."
        )
    try:
        results = Results(
            read_config(folder) if (folder / "config.yaml").exists() else {},
            record["seed"],
            record["versions"],
            [DatasetFacts(**facts) for facts in record["datasets"]],
            [Cell(**cell) for cell in record["cells"]],
            read_scores(folder),
            read_counts(folder),
            read_examples(folder),
            wall_seconds=record["wall_seconds"],
        )
        if record["format_version"] == 1:
            identify_version_1(results)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"The run folder {folder} is damaged ({type(error).__name__}: {error}). Run it again."
        ) from error
    for cell in results.cells if is_latest else ():  # a stopped run may have replaced some predictions
        attach_predictions(cell, folder)
    return results


def read_config(folder: Path) -> dict[str, Any]:
    path = folder / "config.yaml"
    try:
        config = yaml.safe_load(path.read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"{path} can't be read: {error}") from error
    if not isinstance(config, dict):
        raise InputError(f"{path} is not a run's configuration.")
    return config


def _read_record(folder: Path) -> dict[str, Any]:
    path = folder / "run.json"
    if not path.is_file():
        raise InputError(f"{folder} is not a run folder: it has no run.json.")
    try:
        record = json.loads(path.read_bytes())
        version = record["format_version"]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged, or was not written by keybench.") from error
    if version not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"{path} has format version {version}; this keybench reads up to {FORMAT_VERSION}. Upgrade keybench."
        )
    return record
