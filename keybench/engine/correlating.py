"""Metrics against people's ratings: from a set of ratings to correlations, and tests between the metrics."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Annotated, Any, NamedTuple

import numpy as np

from keybench.arrays import Floats
from keybench.config.scoring import check_scoring, evaluator_for, require_applied
from keybench.config.settings import Settings
from keybench.data.ratings.model import Ratings
from keybench.errors import InputError, unknown_name
from keybench.metrics.base import Direction
from keybench.metrics.correlation import COEFFICIENTS, Bootstrap, Coefficient, Estimate, Level
from keybench.metrics.significance import holm
from keybench.parameters import Range
from keybench.progress import progress

MEAN = "mean of aspects"


@dataclass(frozen=True)
class CorrelationSettings:
    aspects: tuple[str, ...] | None = None  # None: all the columns of numbers that aren't metrics
    level: Level | None = None  # of the table and the plots, as is `coefficient`; the CSV files have all
    coefficient: Coefficient = "spearman"
    resamples: Annotated[int, Range(100, 100_000)] = 1000
    plots: bool = True
    columns: Mapping[str, str] = field(default_factory=dict)  # of a user's table, by role


class Scored(NamedTuple):
    """One metric on all the rated predictions."""

    values: Floats  # (documents, systems), with NaN where there is none
    signature: str
    direction: Direction = "higher"
    bibtex: str = ""


class Key(NamedTuple):
    aspect: str
    level: Level
    coefficient: Coefficient


class Difference(NamedTuple):
    metric: str
    other: str
    estimate: Estimate
    p: float
    p_holm: float  # corrected for all pairs of metrics under one key


@dataclass(frozen=True)
class Agreement:
    """How far each metric agrees with each aspect of the ratings."""

    ratings: Ratings
    metrics: Mapping[str, Scored]
    estimates: Mapping[Key, Mapping[str, Estimate]]  # by metric; with MEAN, where there are several aspects
    settings: CorrelationSettings
    notes: Sequence[str]

    def oriented(self, key: Key) -> dict[str, Estimate]:
        """Those that are defined, turned so that higher agrees more. Without a direction, either sign is agreement."""

        def is_turned(direction: Direction, estimate: Estimate) -> bool:
            return direction == "lower" or (direction == "neither" and estimate.value < 0)

        return {
            name: estimate.negated() if is_turned(self.metrics[name].direction, estimate) else estimate
            for name, estimate in self.estimates[key].items()
            if not np.isnan(estimate.value)
        }

    def differences(self, key: Key) -> list[Difference]:
        estimates = self.oriented(key)
        pairs = {
            (one, other): estimates[one].minus(estimates[other]) for one, other in combinations(estimates, 2)
        }
        p_values = [difference.p_value() for difference in pairs.values()]
        return [
            Difference(*pair, difference, p, corrected)
            for (pair, difference), p, corrected in zip(
                pairs.items(), p_values, holm(p_values).tolist(), strict=True
            )
        ]


def agreement(ratings: Ratings, settings: Settings, own: CorrelationSettings) -> Agreement:
    """A metric that is named like a column of the ratings' table is taken from there."""
    ratings = ratings.first(settings.limit) if settings.limit else ratings
    asked = settings.metrics or ()
    given = {
        name: Scored(ratings.aspects[name], "values:given")
        for name in asked
        if isinstance(name, str) and name in ratings.aspects
    }
    ratings = replace(ratings, aspects=_aspects(ratings, own.aspects, given))
    levels = _levels(ratings)
    if own.level not in (None, *levels):
        raise InputError(
            f"level={own.level} needs several systems' predictions for a document, and their names. "
            f"For {ratings.dataset.name}, choose from: {', '.join(levels)}."
        )
    others = tuple(entry for entry in asked if not (isinstance(entry, str) and entry in given))
    computed, notes = _scored(ratings, replace(settings, metrics=others)) if others or not given else ({}, [])
    metrics = computed | given

    bootstrap = Bootstrap.draw(*ratings.shape, own.resamples, settings.seed)
    estimates: dict[Key, dict[str, Estimate]] = {}
    with progress("Resampling", len(metrics)) as advance:
        for name, metric in metrics.items():
            for key, estimate in _estimates(bootstrap, metric.values, ratings.aspects, levels):
                estimates.setdefault(key, {})[name] = estimate
            advance(1)
    own = replace(own, level=own.level or levels[0])
    return Agreement(ratings, metrics, estimates, own, [*ratings.dataset.notes, *notes])


def _aspects(ratings: Ratings, named: Sequence[str] | None, metrics: Mapping[str, Any]) -> dict[str, Floats]:
    for name in named or ():
        if name not in ratings.aspects:
            raise unknown_name("aspect", name, ratings.aspects)
    names = named or [name for name in ratings.aspects if name not in metrics]
    if not names:
        raise InputError(
            "Every column of numbers is named as a metric, so no ratings are left to compare them with."
        )
    return {name: ratings.aspects[name] for name in names}


def _levels(ratings: Ratings) -> list[Level]:
    possible: dict[Level, bool] = {
        "document": any(len(own) > 1 for own in ratings.predictions),
        "pooled": True,
        "system": ratings.has_systems and len(ratings.systems) > 1,
    }
    return [level for level, is_possible in possible.items() if is_possible]


def _scored(ratings: Ratings, settings: Settings) -> tuple[dict[str, Scored], list[str]]:
    """The metrics' values, and their notes."""
    dataset = ratings.dataset
    check_scoring(settings, [dataset.task])
    if not ratings.has_predictions:
        raise InputError(
            f"{dataset.name} has no column for what was rated, or an empty one. Call it 'prediction' or "
            "'summary', or name it with --column predictions=NAME. If the table has a metric's values, name "
            "their column in metrics=[...]."
        )
    changes = {name: value for name, value in settings.protocol.items() if value is not None}
    protocol = changes if "name" in changes else {**ratings.protocol, **changes}
    _, evaluator = evaluator_for(replace(settings, protocol=protocol), dataset, None)
    require_applied(settings, [evaluator])
    if not evaluator.metrics:
        raise InputError(
            f"{dataset.name} has no references. Add a column 'reference', or name metrics that need none."
        )
    # Documents that have the same systems are scored together, so that no metric sees a gap.
    groups: dict[tuple[int, ...], list[int]] = {}
    for document, own in enumerate(ratings.predictions):
        groups.setdefault(tuple(sorted(own)), []).append(document)
    grids = {name: np.full(ratings.shape, np.nan) for name in evaluator.metrics}
    flags: Counter[str] = Counter()
    for systems, documents in groups.items():
        tallies = evaluator.evaluate(
            [dataset.documents[at] for at in documents],
            {
                ratings.systems[system]: [ratings.predictions[at][system] for at in documents]
                for system in systems
            },
        )
        for system, tally in zip(systems, tallies.values(), strict=True):
            flags += tally.flags
            for name, grid in grids.items():
                grid[documents, system] = tally.values(name, evaluator.aggregation(name))
    rated = sum(map(len, ratings.predictions))
    for name, grid in grids.items():
        flags[f"{name} has no value without a reference"] = rated - int(np.isfinite(grid).sum())
    facts = {name: evaluator.facts(name) for name in grids}
    return (
        {
            name: Scored(grids[name], evaluator.signature(name), own.direction, own.bibtex)
            for name, own in facts.items()
        },
        [f"{note}: {count:,} of {rated:,} predictions." for note, count in flags.items() if count],
    )


def _estimates(
    bootstrap: Bootstrap, values: Floats, aspects: Mapping[str, Floats], levels: Sequence[Level]
) -> Iterator[tuple[Key, Estimate]]:
    for level in levels:
        by_aspect = {
            aspect: bootstrap.correlate(level, values, ratings) for aspect, ratings in aspects.items()
        }
        for coefficient in COEFFICIENTS:
            found = {aspect: estimates[coefficient] for aspect, estimates in by_aspect.items()}
            if len(found) > 1:
                found[MEAN] = Estimate.mean(list(found.values()))
            yield from ((Key(aspect, level, coefficient), estimate) for aspect, estimate in found.items())
