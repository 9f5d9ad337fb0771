"""Several runs as one, in which only like is compared with like."""

import json
import shutil
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path
from typing import Any

from keybench.errors import InputError, name_some
from keybench.files import atomic
from keybench.runs import folder
from keybench.runs.examples import Examples
from keybench.runs.results import Cell, DatasetFacts, Results
from keybench.runs.scores import Score

Traits = dict[tuple[str, ...], Any]  # the key's first part names the trait in a label


@dataclass
class _Claim:
    """One run's use of a name."""

    name: str
    scope: str  # equal names in different scopes never meet
    run: int
    evidence: dict[Hashable, Any]  # two claims mean the same thing if they agree wherever both have a value
    traits: list[Traits]  # what to tell them apart by otherwise, the most telling first


def flatten(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested values under dotted names. An empty group is a value."""
    flat: dict[str, Any] = {}
    for name, value in values.items():
        is_group = isinstance(value, Mapping) and value
        flat |= flatten(value, f"{prefix}{name}.") if is_group else {f"{prefix}{name}": value}
    return flat


def spelled(value: Any) -> str:
    """A value much as an override would give it."""
    return (
        value
        if isinstance(value, str)
        else json.dumps(value, separators=(",", ":"), default=str).replace('"', "")
    )


def _traits(values: Mapping[str, Any]) -> Traits:
    return {(name,): value for name, value in values.items()}


def _variants(claims: list[_Claim]) -> list[list[_Claim]]:
    variants: list[list[_Claim]] = []
    for claim in claims:
        for variant in variants:
            if all(
                other.evidence.get(key, value) == value
                for other in variant
                for key, value in claim.evidence.items()
            ):
                variant.append(claim)
                break
        else:
            variants.append([claim])
    return variants


def _suffixes(claims: list[_Claim]) -> list[str]:
    for tier in zip(*(claim.traits for claim in claims), strict=True):
        shared = [key for key in tier[0] if all(key in traits for traits in tier)]
        if differing := [key for key in shared if len({spelled(traits[key]) for traits in tier}) > 1]:
            return [
                ",".join(dict.fromkeys(f"{key[0]}={spelled(traits[key])}" for key in differing))
                for traits in tier
            ]
    return [f"run={claim.run + 1}" for claim in claims]


def _separate(claims: list[_Claim]) -> None:
    """Rename claims until each name means one thing."""
    while True:
        groups: dict[tuple[str, str], list[_Claim]] = {}
        for claim in claims:
            groups.setdefault((claim.scope, claim.name), []).append(claim)
        clashes = [variants for variants in map(_variants, groups.values()) if len(variants) > 1]
        if not clashes:
            return
        for variants in clashes:
            for variant, suffix in zip(
                variants, _suffixes([variant[0] for variant in variants]), strict=True
            ):
                for claim in variant:
                    claim.name = (
                        f"{claim.name[:-1]},{suffix}]"
                        if claim.name.endswith("]")
                        else f"{claim.name}[{suffix}]"
                    )


def _dataset_claim(run: int, results: Results, facts: DatasetFacts) -> _Claim:
    evidence: dict[Hashable, Any] = {
        ("signature", score.metric): score.signature
        for score in results.scores
        if score.dataset == facts.name
    }
    evidence |= {name: getattr(facts, name) for name in ("task", "hash", "language", "budget")}
    evidence |= {("protocol", name): value for name, value in facts.protocol_fields.items()}
    named = {name: getattr(facts, name) for name in ("split", "gold", "language", "protocol", "budget")}
    named["limit"] = facts.limit or "none"
    tiers = [{"task": facts.task}, named, facts.protocol_fields, {"data": facts.hash[:8]}]
    return _Claim(facts.name, "", run, evidence, list(map(_traits, tiers)))


def _method_claim(
    run: int, results: Results, task: str, cells: list[Cell], columns: dict[str, str]
) -> _Claim:
    """`columns` gives the merged name of each of the run's data sets."""
    first, datasets = cells[0], {cell.dataset for cell in cells}
    fitted = [cell for cell in cells if cell.failure is None]
    identity = (fitted or cells)[0].identity
    stored: Traits = {(name, "parameter"): value for name, value in flatten(first.parameters).items()}
    stored |= {(name,): value for name, value in identity.items() if name not in ("method", "inputs")}
    # A run's seed parts two results only where it changed one, which their scores show.
    evidence: dict[Hashable, Any] = {key: value for key, value in stored.items() if key != ("seed",)}
    evidence |= {name: identity[name] for name in ("method", "inputs") if name in identity}
    evidence |= {("train", columns[cell.dataset]): cell.training_hash for cell in fitted}
    for score in results.scores:
        if score.method == first.method and score.dataset in datasets:
            evidence["score", columns[score.dataset], score.metric] = repr(score.value), score.n
            if counts := results.counts.get(score[:3]):
                evidence["counts", columns[score.dataset], score.metric] = sha256(
                    counts.rows.tobytes()
                ).digest()
    training: list[Traits] = [
        {("train", columns[cell.dataset]): cell.fitted_on for cell in fitted},
        {("train", columns[cell.dataset]): (cell.training_hash or "")[:8] for cell in fitted},
    ]
    return _Claim(
        first.method, task, run, evidence, [_traits({"method": identity.get("method")}), stored, *training]
    )


def _names(runs: Sequence[Results]) -> tuple[list[dict[str, str]], list[dict[tuple[str, str], str]]]:
    """For each run, the merged names of its data sets, and of its methods by data set and label."""
    datasets = [
        {facts.name: _dataset_claim(run, results, facts) for facts in results.datasets}
        for run, results in enumerate(runs)
    ]
    _separate([claim for claims in datasets for claim in claims.values()])
    columns = [{name: claim.name for name, claim in claims.items()} for claims in datasets]
    claims: list[_Claim] = []
    methods = []
    for run, results in enumerate(runs):
        tasks = {facts.name: facts.task for facts in results.datasets}
        groups: dict[tuple[str, str], list[Cell]] = {}
        for cell in results.cells:
            groups.setdefault((tasks[cell.dataset], cell.method), []).append(cell)
        own = {key: _method_claim(run, results, key[0], cells, columns[run]) for key, cells in groups.items()}
        claims += own.values()
        methods.append(
            {(cell.dataset, cell.method): own[key] for key, cells in groups.items() for cell in cells}
        )
    _separate(claims)
    return columns, [{key: claim.name for key, claim in own.items()} for own in methods]


def merge(runs: Sequence[Results]) -> Results:
    """All the runs' cells. A name that would mean two things gains what differs, as in `singlerank[window=2]`.

    A repeated cell is kept once, and a success replaces a failure.
    """
    for run in runs:
        if strays := {score[:2] for score in run.scores} - {
            (cell.dataset, cell.method) for cell in run.cells
        }:
            raise InputError(
                f"A run's scores.csv has rows that its run.json doesn't know: {name_some(sorted(strays))}. "
                "Undo the edit, or run it again."
            )
    config = {
        key: value
        for key, value in runs[0].config.items()
        if all(run.config.get(key) == value for run in runs)
    }
    packages = dict.fromkeys(name for run in runs for name in run.versions)
    versions = {
        name: " / ".join(dict.fromkeys(run.versions[name] for run in runs if name in run.versions))
        for name in packages
    }
    merged = Results(config, runs[0].seed, versions, wall_seconds=sum(run.wall_seconds for run in runs))
    datasets: dict[str, DatasetFacts] = {}
    cells: dict[tuple[str, str], Cell] = {}
    scores: dict[tuple[str, str, str], Score] = {}
    for run, columns, labels in zip(runs, *_names(runs), strict=True):
        for facts in run.datasets:
            name = columns[facts.name]
            kept = datasets.setdefault(name, replace(facts, name=name))
            kept.metrics = list(dict.fromkeys(kept.metrics + facts.metrics))
            kept.metric_facts = facts.metric_facts | kept.metric_facts
            kept.notes = list(dict.fromkeys(kept.notes + facts.notes))
            if facts.name in run.examples:
                own = run.examples[facts.name]
                merged.examples[name] = max(merged.examples.get(name, own), own, key=Examples.completeness)
        for cell in run.cells:
            key = columns[cell.dataset], labels[cell.dataset, cell.method]
            if key not in cells or cells[key].failure is not None:
                cells[key] = replace(cell, dataset=key[0], method=key[1])
            cells[key].predictions = cells[key].predictions or cell.predictions
            cells[key].seed_predictions = cells[key].seed_predictions or cell.seed_predictions
        for score in run.scores:
            renamed = score._replace(
                dataset=columns[score.dataset], method=labels[score.dataset, score.method]
            )
            scores.setdefault(renamed[:3], renamed)
            if score[:3] in run.counts:
                merged.counts.setdefault(renamed[:3], run.counts[score[:3]])
    merged.datasets, merged.cells, merged.scores = [*datasets.values()], [*cells.values()], [*scores.values()]
    return merged


def is_merged(path: Path) -> bool:
    return (path / "config.yaml").exists() and "merged" in folder.read_config(path)


def save_merged(results: Results, destination: Path, sources: Sequence[Path]) -> None:
    """Make a run folder that stands alone. It may replace an earlier merge, and nothing else."""
    if (destination / "run.json").exists() and not is_merged(destination):
        raise InputError(f"{destination} holds a run, which would be overwritten. Choose another --out.")
    folder.claim(destination, {"merged": list(map(str, sources))}, ["merged"])
    for cell in results.cells:
        files = cell.seed_predictions or list(filter(None, [cell.predictions]))
        for system, source in zip_longest(cell.systems, files):
            path = folder.predictions_path(destination, cell.dataset, str(system))
            if source is None:
                path.unlink(missing_ok=True)  # from an earlier merge
            else:
                with atomic(path) as unfinished:
                    shutil.copyfile(source, unfinished)
    folder.save(results, destination)
    if any(map(folder.is_superseded, sources)):
        folder.mark_pending(destination)
