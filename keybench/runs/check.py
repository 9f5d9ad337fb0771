"""The regression gate: a run against a baseline."""

import math
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

import numpy as np

from keybench.errors import InputError, name_some
from keybench.metrics.base import MetricFacts
from keybench.metrics.significance import holm, paired_test, resamples_for
from keybench.runs.baseline import UPDATE, require_whole
from keybench.runs.merge import flatten
from keybench.runs.results import Cell, DatasetFacts, Results
from keybench.runs.scores import Score, facts_of

TOLERANCE = 0.01  # in points: less than one lost phrase costs F1@10 on 500 abstracts
FINE_TOLERANCE = 0.0001  # the same, for a metric that tables show unscaled, to three places
_DOCUMENTS_NAMED = 5
_ROUNDING = 1e-9

# "changed" is for a metric that has no better direction.
Status = Literal[
    "unchanged", "changed", "improved", "tolerated", "not significant", "regressed", "missing", "failed"
]


class Drop(NamedTuple):
    id: str
    before: float
    after: float


@dataclass
class Finding:
    """What became of one of the baseline's scores."""

    before: Score
    facts: MetricFacts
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
    tolerance: float | None  # None: each metric's default
    alpha: float | None
    notes: list[str]
    has_seeds: bool

    @property
    def passed(self) -> bool:
        return not any(finding.fails for finding in self.findings)


def check(
    run: Results, baseline: Results, tolerance: float | None = None, alpha: float | None = None
) -> Verdict:
    """Compare each of the baseline's scores with the run's. `tolerance` is in points, as tables show them.

    With `alpha`, a change for the worse counts only if it is significant too.
    """
    require_whole(run, "run", "Run it again.")
    require_whole(baseline, "baseline", f"Restore it, or make it anew with: {UPDATE}")
    expected = [score for score in baseline.scores if not math.isnan(score.value)]
    if not expected:
        raise InputError("The baseline has no scores to check. Make it from a run on data with gold.")
    scores = {score[:3]: score for score in run.scores if not math.isnan(score.value)}
    _require_comparable(
        run, baseline, [(score, scores[score[:3]]) for score in expected if score[:3] in scores]
    )
    failures = {(cell.dataset, cell.method): cell.failure or "" for cell in run.failures}
    datasets, findings = {facts.name: facts for facts in baseline.datasets}, []
    for before in expected:
        facts = facts_of(datasets[before.dataset], before.metric)
        if before[:2] in failures:
            findings.append(Finding(before, facts, math.nan, "failed", failures[before[:2]]))
        elif before[:3] not in scores:
            findings.append(Finding(before, facts, math.nan, "missing"))
        else:
            after = scores[before[:3]].value
            findings.append(Finding(before, facts, after, _status(after - before.value, facts, tolerance)))
    if alpha is not None:
        _test(findings, run, baseline, alpha)
    for finding in findings:
        if finding.status == "regressed":
            finding.worst = _worst_documents(finding, run, baseline)
    has_seeds = any(score.runs > 1 for score in [*expected, *scores.values()])
    return Verdict(findings, tolerance, alpha, _notes(run, baseline, findings), has_seeds)


def default_tolerance(facts: MetricFacts) -> float:
    return TOLERANCE if facts.digits <= 2 else FINE_TOLERANCE


def _status(change: float, facts: MetricFacts, tolerance: float | None) -> Status:
    gain = change * facts.scale * facts.sign
    if abs(change * facts.scale) <= _ROUNDING:
        return "unchanged"
    if gain >= 0:
        return "improved" if facts.sign else "changed"
    allowed = default_tolerance(facts) if tolerance is None else tolerance
    return "tolerated" if -gain <= allowed + _ROUNDING else "regressed"


def _extent(facts: DatasetFacts) -> str:
    return (
        "all its documents"
        if facts.limit is None
        else f"its first {facts.limit} documents (limit={facts.limit})"
    )


def _require_comparable(run: Results, baseline: Results, pairs: list[tuple[Score, Score]]) -> None:
    cure = f"Such scores can't be compared. Undo the change or, if you meant it, give: {UPDATE}"
    datasets = {facts.name: facts for facts in run.datasets}
    for earlier in baseline.datasets:
        now = datasets.get(earlier.name, earlier)
        if now.limit != earlier.limit:
            raise InputError(
                f"The run scores {now.name!r} on {_extent(now)}, and the baseline on {_extent(earlier)}. {cure}"
            )
        if now.hash != earlier.hash:
            raise InputError(
                f"The data of {now.name!r} has changed: its hash is {now.hash[:12]}, "
                f"and the baseline's {earlier.hash[:12]}. {cure}"
            )
        for metric in (metric for metric in earlier.metrics if metric in now.metrics):
            if facts_of(now, metric).direction != facts_of(earlier, metric).direction:
                raise InputError(f"The better direction of {metric} is not the baseline's. {cure}")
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
        same_seeds = sorted(before.seeds) == sorted(after.seeds) and len(after.runs) > 1
        runs = [each.runs[np.argsort(each.seeds)] if same_seeds else each.runs for each in (before, after)]
        p_values += [*paired_test(after.aggregation, runs, [(0, 1)], run.seed, resamples, same_seeds)]
    for finding, p in zip(changed, holm(p_values).tolist(), strict=True):
        finding.p_holm = p
        if finding.status == "regressed" and p > alpha:
            finding.status = "not significant"


def _worst_documents(finding: Finding, run: Results, baseline: Results) -> list[Drop]:
    key = finding.before[:3]
    if not _are_paired(key, run, baseline):
        return []
    before, after = baseline.counts[key].per_document(), run.counts[key].per_document()
    gain, ids = (after - before) * finding.facts.sign, run.counts[key].ids
    worst = np.argsort(gain, kind="stable")[:_DOCUMENTS_NAMED]
    return [Drop(ids[at], float(before[at]), float(after[at])) for at in worst if gain[at] < 0]


def _settings(cell: Cell) -> dict[str, Any]:
    """Without files' paths, which differ between checkouts."""
    settings = {**cell.parameters, **cell.identity.get("inputs", {}), "version": cell.identity.get("version")}
    return {
        name: value for name, value in flatten(settings).items() if not PurePath(str(value)).is_absolute()
    }


def _changed_settings(run: Results, baseline: Results) -> list[str]:
    earlier = {(cell.dataset, cell.method): _settings(cell) for cell in baseline.cells}
    notes = []
    for cell in run.cells:
        before, after = earlier.get((cell.dataset, cell.method), {}), _settings(cell)
        if names := [name for name, value in before.items() if after.get(name, value) != value]:
            notes.append(f"Changed in {cell.method} since the baseline: {name_some(names)}.")
    return list(dict.fromkeys(notes))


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
        notes += _changed_settings(run, baseline)
        seeds = {(cell.dataset, cell.method): cell.seeds for cell in baseline.cells}
        if others := [
            cell.method
            for cell in run.cells
            if seeds.get((cell.dataset, cell.method), cell.seeds) != cell.seeds
        ]:
            notes.append(f"The seeds are not the baseline's for {name_some(dict.fromkeys(others))}.")
    if any(finding.status == "regressed" for finding in findings) and not baseline.counts:
        notes.append(
            f"The baseline holds scores alone, so no documents are named. For those, make it with: {UPDATE} --counts"
        )
    return notes
