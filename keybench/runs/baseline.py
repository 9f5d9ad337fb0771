"""Baselines: the part of a run that the gate needs."""

import math
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from keybench.errors import InputError, name_some
from keybench.files import atomic
from keybench.runs import folder
from keybench.runs.results import Cell, Results
from keybench.runs.scores import Score

UPDATE = "keybench check RUN --baseline BASELINE --update"
_OF_ONE_EXECUTION = (
    *("fit_seconds", "predict_seconds", "wall_seconds", "batches", "cached_batches"),
    *("calls", "input_tokens", "output_tokens", "cost", "report", "notes"),
)


def require_whole(results: Results, what: str, cure: str) -> None:
    """Refuse a scores.csv that has lost or gained rows, since the gate would pass over them in silence."""
    # Joined runs may have measured different things. Their counts say what; a baseline has a row for each gap.
    due = results.counts.keys() or set(results.places)
    rows = Counter(score[:3] for score in results.scores)
    faults = {
        "has lost": [place for place in sorted(due) if place not in rows],
        "has no value for": [
            score[:3] for score in results.scores if score.n and not math.isfinite(score.value)
        ],
        "repeats": [place for place, times in rows.items() if times > 1],
        "has a stray row for": [score[:3] for score in results.scores if score.n and score[:3] not in due],
    }
    for fault, places in faults.items():
        if places:
            named = name_some((f"{metric} of {method} on {dataset}" for dataset, method, metric in places), 3)
            raise InputError(f"The {what} is damaged: its scores.csv {fault} {named}. {cure}")


def _timeless(cell: Cell) -> Cell:
    unspent = Cell(cell.dataset, cell.method)
    return replace(cell, **{name: getattr(unspent, name) for name in _OF_ONE_EXECUTION})


def save_baseline(run: Results, destination: Path, keep_counts: bool = False) -> None:
    """Write what `check` needs. Times are left out, so the files change only when the results or versions do."""
    require_whole(run, "run", "Run it again.")
    if run.failures or all(math.isnan(score.value) for score in run.scores):
        fault = (
            f"failed for {name_some(cell.method for cell in run.failures)}"
            if run.failures
            else "has no scores"
        )
        raise InputError(f"The run {fault}, so it can't be a baseline. Mend that, and run it again.")
    if destination.exists() and not destination.is_dir():
        raise InputError(f"{destination} is a file. --baseline names a folder.")
    if (destination / "config.yaml").exists() or (destination / "per_document.parquet").exists():
        raise InputError(
            f"{destination} holds a whole run, which --update would damage. Name another folder."
        )
    if any((destination / name).exists() for name in ("run.json", "scores.csv", "counts.parquet")):
        folder.load(destination)  # refuses a stranger's files
    keep_counts = keep_counts or (destination / "counts.parquet").exists()
    if keep_counts and not run.counts:
        raise InputError(
            f"The run holds scores alone, so {destination} can't keep counts. Update from a whole run."
        )
    scored = {score[:3] for score in run.scores}
    gaps = [Score(*place, math.nan, math.nan, math.nan, 0, "") for place in run.places if place not in scored]
    timeless = replace(
        run,
        datasets=[
            replace(
                facts,
                analysis_seconds=0.0,
                notes=[],
                bibtex="",
                metric_facts={name: known | {"bibtex": ""} for name, known in facts.metric_facts.items()},
            )
            for facts in run.datasets
        ],
        cells=list(map(_timeless, run.cells)),
        scores=[*run.scores, *gaps],
        counts=run.counts if keep_counts else {},
        examples={},
        wall_seconds=0.0,
    )
    with TemporaryDirectory() as scratch:
        folder.save(timeless, Path(scratch))
        for name in ["run.json", "scores.csv", *["counts.parquet"] * keep_counts]:
            with atomic(destination / name) as unfinished:
                shutil.copyfile(Path(scratch, name), unfinished)
