"""Intervals and tests for systems that ran with several seeds.

Documents and seeds are both samples, so a mean varies with each, and the two variances add up (Clark, 1973).
A few seeds show their variance only roughly. Each variance therefore gets the quantile of Student's t for its
own degrees of freedom (Banerjee, 1961), which keeps the level whichever of the two is larger.

`runs` is always (seeds, documents, width).
"""

import numpy as np

from keybench.arrays import Floats, Ints, divide
from keybench.metrics.aggregate import aggregate, bootstrap_interval, per_document

METHOD = "variances over documents and over seeds added, each with its own t quantile"
CITATIONS = ("clark1973", "banerjee1961")
_SMALLEST_P = 1e-9
_HALVINGS = 24


def _quantile(freedom: Floats | int, p: Floats | float) -> Floats:
    """What |t| exceeds with probability p."""
    from scipy.special import stdtrit

    return -stdtrit(freedom, p / 2)


def scores_by_seed(aggregation: str, runs: Floats) -> Floats:
    return aggregate(aggregation, np.ascontiguousarray(runs).sum(axis=1), runs.shape[1])


def interval(aggregation: str, runs: Floats, seed: int) -> tuple[float, float]:
    """The 95% interval of the mean over seeds: the bootstrap's over documents, widened by the seeds' own."""
    low, high = bootstrap_interval(aggregation, runs, seed)
    if len(runs) == 1 or not runs.size:
        return low, high
    scores = scores_by_seed(aggregation, runs)
    mean, of_seeds = scores.mean(), _quantile(len(runs) - 1, 0.05) * scores.std(ddof=1) / np.sqrt(len(runs))
    floor = 0 if runs.min() >= 0 else -np.inf
    ceiling = 1 if max(per_document(aggregation, runs).max(), high, mean) <= 1 else np.inf
    low, high = mean - np.hypot(mean - low, of_seeds), mean + np.hypot(high - mean, of_seeds)
    return float(max(low, floor)), float(min(high, ceiling))


def _without_each_document(aggregation: str, runs: Floats) -> Floats:
    """(documents,): the mean over seeds when that document is left out, for the jackknife."""
    others = runs.sum(axis=1, keepdims=True) - runs
    others[np.abs(others) < 1e-9] = 0  # rounding must not turn a sum of nothing into a tiny divisor
    return aggregate(aggregation, others, runs.shape[1] - 1).mean(axis=0)


def _welch(scores: list[Floats], first: Ints, second: Ints) -> tuple[Floats, Floats]:
    """For each pair, the variance that seeds give the difference of its means, and its degrees of freedom."""
    freedom = np.array([max(len(each) - 1, 1) for each in scores])
    of_mean = np.array([each.var() for each in scores]) / freedom
    variance, uncertainty = of_mean[first] + of_mean[second], of_mean**2 / freedom
    return variance, divide(variance**2, uncertainty[first] + uncertainty[second])


def _paired(scores: list[Floats], first: Ints, second: Ints) -> tuple[Floats, Floats]:
    """The same from each seed's own difference, in which what a seed does to both systems cancels."""
    differences = np.array(scores)[first] - np.array(scores)[second]
    runs = differences.shape[1]
    return differences.var(axis=1, ddof=1) / runs, np.full(len(first), runs - 1.0)


def p_values(aggregation: str, systems: list[Floats], first: Ints, second: Ints, same_seeds: bool) -> Floats:
    """For each pair, the least p at which its difference lies outside the interval of both variances."""
    documents = systems[0].shape[1]
    if documents < 2:
        return np.ones(len(first))
    scores = [scores_by_seed(aggregation, runs) for runs in systems]
    means = np.array([each.mean() for each in scores])
    seed_variance, seed_freedom = (_paired if same_seeds else _welch)(scores, first, second)
    left_out = np.cov([_without_each_document(aggregation, runs) for runs in systems], bias=True)
    spread = left_out[first, first] + left_out[second, second] - 2 * left_out[first, second]
    document_variance = (documents - 1) * np.maximum(spread, 0)

    squared_difference = (means[first] - means[second]) ** 2
    too_small, enough = np.full(len(first), _SMALLEST_P), np.ones(len(first))
    for _ in range(_HALVINGS):
        p = np.sqrt(too_small * enough)
        squared_margin = (
            _quantile(documents - 1, p) ** 2 * document_variance
            + _quantile(np.maximum(seed_freedom, 1), p) ** 2 * seed_variance
        )
        is_outside = squared_difference > squared_margin
        too_small, enough = np.where(is_outside, too_small, p), np.where(is_outside, p, enough)
    return enough
