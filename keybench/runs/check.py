"""The regression gate: a run against a baseline."""

import math
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

import numpy as np

from keybench.errors import InputError, name_some
from keybench.files import atomic
from keybench.metrics.aggregate import per_document
from keybench.metrics.names import display_scale
from keybench.metrics.significance import holm, randomization_test, resamples_for
from keybench.runs import folder
from keybench.runs.results import Results
from keybench.runs.scores import Score

TOLERANCE = 0.01  # in points: less than one lost phrase costs F1@10 on 500 abstracts
UPDATE = "keybench check RUN --baseline BASELINE --update"
_DOCUMENTS_NAMED = 5
_ROUNDING = 1e-9

Status = Literal["unchanged", "improved", "tolerated", "not significant", "regressed", "missing", "failed"]


class Drop(NamedTuple):
    id: str
    before: float
    after: float


@dataclass
class Finding:
    """What became of one of the baseline's scores."""

    before: Score
    after: float
    status: Status
    failure: str = ""
    p_holm: float | None = None
    worst: list[Drop] = field(default_factory=list)

    @property
    def fails(self) -> bool:
        return self.status in ("regressed", "missing", "failed")


class Verdict(NamedTuple):
    findings: list[Finding]
    tolerance: float
    alpha: float | None
    notes: list[str]

    @property
    def passed(self) -> bool:
        return not any(finding.fails for finding in self.findings)


def check(
    run: Results, baseline: Results, tolerance: float = TOLERANCE, alpha: float | None = None
) -> Verdict:
    """Compare each of the baseline's scores with the run's. `tolerance` is in points, as tables show them.

    With `alpha`, a fall counts only if it is significant too.
    """
    expected = [score for score in baseline.scores if not math.isnan(score.value)]
    if not expected:
        raise InputError("The baseline has no scores to check. Make it from a run on data with gold.")
    scores = {score[:3]: score for score in run.scores if not math.isnan(score.value)}
    _require_comparable(
        run, baseline, [(score, scores[score[:3]]) for score in expected if score[:3] in scores]
    )
    failures = {(cell.dataset, cell.method): cell.failure or "" for cell in run.failures}
    findings = []
    for before in expected:
        if before[:2] in failures:
            findings.append(Finding(before, math.nan, "failed", failures[before[:2]]))
        elif before[:3] not in scores:
            findings.append(Finding(before, math.nan, "missing"))
        else:
            after = scores[before[:3]].value
            findings.append(Finding(before, after, _status(before, after, tolerance)))
    if alpha is not None:
        _test(findings, run, baseline, alpha)
    for finding in findings:
        if finding.status == "regressed":
            finding.worst = _worst_documents(finding.before[:3], run, baseline)
    return Verdict(findings, tolerance, alpha, _notes(run, baseline, findings))


def _status(before: Score, after: float, tolerance: float) -> Status:
    change = (after - before.value) * display_scale(before.metric)
    if abs(change) <= _ROUNDING:
        return "unchanged"
    return "improved" if change > 0 else "tolerated" if -change <= tolerance + _ROUNDING else "regressed"


def _require_comparable(run: Results, baseline: Results, pairs: list[tuple[Score, Score]]) -> None:
    cure = f"Such scores can't be compared. Undo the change or, if you meant it, give: {UPDATE}"
    hashes = {facts.name: facts.hash for facts in run.datasets}
    for facts in baseline.datasets:
        if hashes.get(facts.name, facts.hash) != facts.hash:
            raise InputError(
                f"The data of {facts.name!r} has changed: its hash is {hashes[facts.name][:12]}, "
                f"and the baseline's {facts.hash[:12]}. {cure}"
            )
    for before, after in pairs:
        place = f"{before.metric} on {before.dataset!r}"
        if before.signature != after.signature:
            raise InputError(
                f"The signature of {place} has changed: it is {after.signature}, "
                f"and the baseline's {before.signature}. {cure}"
            )
        if before.n != after.n:
            raise InputError(
                f"{place} is over {after.n} documents, and the baseline's over {before.n}. {cure}"
            )


def _are_paired(key: tuple[str, str, str], run: Results, baseline: Results) -> bool:
    return key in run.counts and key in baseline.counts and run.counts[key].ids == baseline.counts[key].ids


def _test(findings: list[Finding], run: Results, baseline: Results, alpha: float) -> None:
    """Holm's correction is over the scores that changed."""
    if not all(
        _are_paired(finding.before[:3], run, baseline)
        for finding in findings
        if not math.isnan(finding.after)
    ):
        raise InputError(
            "--significant needs each document's counts (counts.parquet) in the run and in the baseline. "
            f"To keep them in the baseline, give: {UPDATE} --counts"
        )
    changed = [finding for finding in findings if finding.status in ("improved", "tolerated", "regressed")]
    resamples, p_values = resamples_for(len(changed), alpha), []
    for finding in changed:
        before, after = baseline.counts[finding.before[:3]], run.counts[finding.before[:3]]
        p_values += [
            *randomization_test(after.aggregation, [before.rows, after.rows], [(0, 1)], run.seed, resamples)
        ]
    for finding, p in zip(changed, holm(p_values).tolist(), strict=True):
        finding.p_holm = p
        if finding.status == "regressed" and p > alpha:
            finding.status = "not significant"


def _worst_documents(key: tuple[str, str, str], run: Results, baseline: Results) -> list[Drop]:
    if not _are_paired(key, run, baseline):
        return []
    before, after = (
        per_document(kept.aggregation, kept.rows) for kept in (baseline.counts[key], run.counts[key])
    )
    worst = np.argsort(after - before, kind="stable")[:_DOCUMENTS_NAMED]
    ids = run.counts[key].ids
    return [Drop(ids[at], float(before[at]), float(after[at])) for at in worst if after[at] < before[at]]


def _notes(run: Results, baseline: Results, findings: list[Finding]) -> list[str]:
    notes = []
    checked = {finding.before[:2] for finding in findings}
    if new := [cell for cell in run.cells if (cell.dataset, cell.method) not in checked]:
        names = (f"{cell.method} on {cell.dataset}{' (failed)' if cell.failure else ''}" for cell in new)
        notes.append(f"Not checked, as the baseline has no score for them: {name_some(names)}.")
    if any(finding.status != "unchanged" for finding in findings):
        before, after = {**baseline.versions, "seed": baseline.seed}, {**run.versions, "seed": run.seed}
        changed = [
            f"{name} {value} is now {after[name]}"
            for name, value in before.items()
            if after.get(name, value) != value
        ]
        if changed:
            notes.append(f"Since the baseline: {'; '.join(changed)}.")
    if any(finding.status == "regressed" for finding in findings) and not baseline.counts:
        notes.append(
            f"The baseline holds scores alone, so no documents are named. For those, make it with: {UPDATE} --counts"
        )
    return notes


def save_baseline(run: Results, destination: Path, keep_counts: bool = False) -> None:
    """Write what `check` needs. Times are left out, so the files change only when the results or versions do."""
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
    timeless = replace(
        run,
        datasets=[replace(facts, analysis_seconds=0.0, notes=[], bibtex="") for facts in run.datasets],
        cells=[
            replace(cell, fit_seconds=0.0, predict_seconds=0.0, batches=0, cached_batches=0, report={})
            for cell in run.cells
        ],
        counts=run.counts if keep_counts else {},
        examples={},
        wall_seconds=0.0,
    )
    with TemporaryDirectory() as scratch:
        folder.save(timeless, Path(scratch))
        for name in ["run.json", "scores.csv", *["counts.parquet"] * keep_counts]:
            with atomic(destination / name) as unfinished:
                shutil.copyfile(Path(scratch, name), unfinished)
