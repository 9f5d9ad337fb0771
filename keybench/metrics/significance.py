"""Whether a difference between methods is more than chance."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from keybench.arrays import Floats, Ints
from keybench.metrics import seeds
from keybench.metrics.aggregate import aggregate

MOST_UNITS = 4096  # past this many documents, they are swapped in groups
_VALUES_AT_ONCE = 500_000
_PAIRS_AT_ONCE = 50  # few enough to stay in the processor's cache
_ROUNDING, _SINGLE_ROUNDING = 1e-12, 1e-5
_ALWAYS_IN_FULL = 20_000  # resamples; where a large table needs more, only the close calls get them all
_UNITS_IN_LARGE_TABLES = 256
_ENOUGH_AS_LARGE = 200  # such swaps give p to within 7% (Besag and Clifford, 1991)


def resamples_for(tests: int, alpha: float) -> int:
    """Enough that the smallest possible p-value, once corrected for `tests` tests, is well below alpha."""
    return min(max(10_000, 1000 * math.ceil(3 * tests / alpha / 1000)), 200_000)


def _units(rows: Floats, most: int) -> Floats:
    """(units, width): past `most` documents, document i joins group i mod `most`."""
    if len(rows) <= most:
        return rows
    group = np.arange(len(rows)) % most
    return np.column_stack([np.bincount(group, column) for column in rows.T])


def _swaps(units: int, resamples: int, seed: int, step: int) -> Iterator[NDArray[np.uint8]]:
    """Patterns of 0 and 1, as (at most step, units) at a time: all there are, if they are few enough."""
    if 2**units <= resamples:
        for start in range(0, 2**units, step):
            patterns = np.arange(start, min(start + step, 2**units))
            yield ((patterns[:, None] >> np.arange(units)) & 1).astype(np.uint8)
        return
    random, words = np.random.PCG64(seed), math.ceil(units / 64)
    for start in range(0, resamples, step):
        bits = random.random_raw((min(step, resamples - start), words)).astype("<u8").view(np.uint8)
        yield np.unpackbits(bits, axis=1, count=units)


def randomization_test(
    aggregation: str,
    systems: Sequence[Floats],
    pairs: Sequence[tuple[int, int]],
    seed: int,
    resamples: int = 10_000,
) -> Floats:
    """Two-sided p-values for pairs of systems, each a (documents, width) array over the same documents.

    The two systems' rows are swapped on a random half of the documents, and both scores are aggregated
    again. p = (1 + swaps that differ at least as much as the systems do) / (1 + resamples); where all
    2^n swaps can be tried, it is their exact share. Swapping whole groups of documents is an exact test too,
    and keeps the cost from growing with the data.
    """
    n = len(systems[0])
    if n == 0 or not pairs:
        return np.ones(len(pairs))
    most = MOST_UNITS if resamples <= _ALWAYS_IN_FULL else _UNITS_IN_LARGE_TABLES
    rows = np.stack([_units(system, most) for system in systems], axis=1).astype(
        float
    )  # (units, systems, width)
    units, (first, second) = len(rows), np.array(pairs).T
    scores = aggregate(aggregation, rows.sum(axis=0), n)
    observed = np.abs(scores[first] - scores[second]) - _ROUNDING
    is_exact = 2**units <= resamples
    stops_early = resamples > _ALWAYS_IN_FULL and not is_exact
    as_large, tried = np.zeros(len(pairs)), np.zeros(len(pairs))
    is_open = np.ones(len(pairs), dtype=bool)
    if stops_early and aggregation == "mean":
        is_open = _hoeffding_bound(rows[..., 0], first, second) > 1 / (1 + resamples)
        tried[~is_open] = resamples
        # Single precision is twice as fast. Its rounding is far below this allowance, so ties still count.
        rows = (rows - rows.mean(axis=1, keepdims=True)).astype(np.float32)
        observed = (observed - _SINGLE_ROUNDING * np.abs(rows).sum(axis=0).max() / n).astype(np.float32)
    step = max(1, _VALUES_AT_ONCE // max(units, len(systems) * rows.shape[2]))
    for swaps in _swaps(units, resamples, seed, step):
        if not is_open.any():
            break
        differences = _differences_after(swaps.astype(rows.dtype), aggregation, rows, n)
        for some in np.array_split(np.flatnonzero(is_open), math.ceil(is_open.sum() / _PAIRS_AT_ONCE)):
            is_as_large = np.abs(differences(first[some], second[some])) >= observed[some, None]
            as_large[some] += np.bitwise_count(np.packbits(is_as_large, axis=1)).sum(axis=1)
        tried[is_open] += len(swaps)
        if stops_early:
            is_open &= as_large < _ENOUGH_AS_LARGE
    return as_large / tried if is_exact else (1 + as_large) / (1 + tried)


def _differences_after(
    swaps: Floats, aggregation: str, rows: Floats, n: int
) -> Callable[[Ints, Ints], Floats]:
    """For two lists of systems, (pairs, swaps): by how much the first then outscores the second."""
    sums = rows.sum(axis=0)[:, None]
    leaving = (rows.reshape(len(rows), -1).T @ swaps.T).reshape(*rows.shape[1:], -1).swapaxes(1, 2)
    if aggregation == "mean":  # linear, so each system's share of a difference is worked out once
        share = (sums - 2 * leaving)[..., 0] / n
        return lambda first, second: share[first] - share[second]

    def score(system: Ints, other: Ints) -> Floats:
        swapped = sums[system] - leaving[system] + leaving[other]
        # Rounding must not turn a sum of nothing into a tiny divisor.
        return aggregate(aggregation, np.where(np.abs(swapped) < 1e-9, 0, swapped), n)

    return lambda first, second: score(first, second) - score(second, first)


def _hoeffding_bound(values: Floats, first: Ints, second: Ints) -> Floats:
    """The test's p for means is at most 2 exp(-(sum of d)^2 / (2 sum of d^2)), d being the units' differences."""
    centred = values - values.mean(axis=1, keepdims=True)
    products, sums = centred.T @ centred, centred.sum(axis=0)
    squares = products[first, first] + products[second, second] - 2 * products[first, second]
    return 2 * np.exp(-((sums[first] - sums[second]) ** 2) / (2 * np.maximum(squares, 0) + _ROUNDING))


def paired_test(
    aggregation: str,
    systems: Sequence[Floats],
    pairs: Sequence[tuple[int, int]],
    seed: int,
    resamples: int = 10_000,
    same_seeds: bool = False,
) -> Floats:
    """Two-sided p-values for pairs of systems, each a (runs, documents, width) array over the same documents.

    Where either system has several runs, the difference must stand out from the seeds' variation too.
    `same_seeds` pairs their runs, as those of two versions of one system.
    """
    p = randomization_test(aggregation, [runs.mean(axis=0) for runs in systems], pairs, seed, resamples)
    if seeded := [at for at, pair in enumerate(pairs) if any(len(systems[each]) > 1 for each in pair)]:
        first, second = np.array(pairs)[seeded].T
        p[seeded] = np.maximum(
            p[seeded], seeds.p_values(aggregation, list(systems), first, second, same_seeds)
        )
    return p


def holm(p_values: ArrayLike) -> Floats:
    """Holm's correction: the i-th smallest of m p-values is multiplied by m - i + 1, and their order kept."""
    values = np.asarray(p_values, dtype=float)
    order = np.argsort(values, kind="stable")
    corrected = np.empty_like(values)
    corrected[order] = np.maximum.accumulate(values[order] * np.arange(len(values), 0, -1))
    return np.minimum(corrected, 1)


def ranks(scores: ArrayLike) -> Floats:
    """(data sets, methods): 1 for each row's highest score; ties share the mean of their ranks."""
    values = np.round(np.asarray(scores, dtype=float), 12)
    own, others = values[:, :, None], values[:, None, :]
    return (others > own).sum(axis=2) + ((others == own).sum(axis=2) + 1) / 2


def friedman_test(scores: ArrayLike) -> tuple[float, float]:
    """Friedman's statistic, corrected for ties, and its chi-squared p-value, for (data sets, k methods).

    With ranks r centred on (k + 1) / 2, the statistic is (k - 1) * sum_j (sum_i r_ij)^2 / sum_ij r_ij^2.
    """
    from scipy.special import chdtrc

    ranked = ranks(scores)
    k = ranked.shape[1]
    centred = ranked - (k + 1) / 2
    if not centred.any():
        return 0.0, 1.0
    statistic = (k - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum()
    return float(statistic), float(chdtrc(k - 1, statistic))


def critical_difference(methods: int, datasets: int, alpha: float) -> float:
    """Nemenyi's least significant difference in average rank: q_alpha * sqrt(k (k + 1) / 12 N)."""
    from scipy.stats import studentized_range

    quantile = studentized_range.ppf(1 - alpha, methods, np.inf)
    return float(quantile * math.sqrt(methods * (methods + 1) / (12 * datasets)))
