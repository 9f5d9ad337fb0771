"""Whether a difference between methods is more than chance."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from keybench.arrays import Floats
from keybench.metrics import seeds
from keybench.metrics.aggregate import aggregate

MOST_UNITS = 4096  # past this many documents, they are swapped in groups
_VALUES_AT_ONCE = 500_000
_ROUNDING = 1e-12


def resamples_for(tests: int, alpha: float) -> int:
    """Enough that the smallest possible p-value, once corrected for `tests` tests, is well below alpha."""
    return min(max(10_000, 1000 * math.ceil(3 * tests / alpha / 1000)), 200_000)


def _units(rows: Floats) -> Floats:
    """(at most MOST_UNITS, width): document i joins group i mod MOST_UNITS."""
    if len(rows) <= MOST_UNITS:
        return rows
    group = np.arange(len(rows)) % MOST_UNITS
    return np.column_stack([np.bincount(group, column) for column in rows.T])


def _swaps(units: int, resamples: int, seed: int, step: int) -> Iterator[Floats]:
    """Patterns of 0 and 1, as (at most step, units) at a time: all there are, if they are few enough."""
    if 2**units <= resamples:
        for start in range(0, 2**units, step):
            patterns = np.arange(start, min(start + step, 2**units))
            yield ((patterns[:, None] >> np.arange(units)) & 1).astype(float)
        return
    random, words = np.random.PCG64(seed), math.ceil(units / 64)
    for start in range(0, resamples, step):
        bits = random.random_raw((min(step, resamples - start), words)).astype("<u8").view(np.uint8)
        yield np.unpackbits(bits, axis=1, count=units).astype(float)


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
    rows = np.stack([_units(system) for system in systems], axis=1).astype(float)  # (units, systems, width)
    units, sums = len(rows), rows.sum(axis=0)
    first, second = np.array(pairs).T
    scores = aggregate(aggregation, sums, n)
    observed = np.abs(scores[first] - scores[second]) - _ROUNDING
    step = max(1, _VALUES_AT_ONCE // max(units, len(pairs) * rows.shape[2]))
    as_large = np.zeros(len(pairs))
    for swaps in _swaps(units, resamples, seed, step):
        leaving = (swaps @ rows.reshape(units, -1)).reshape(len(swaps), *sums.shape)
        moved = leaving[:, second] - leaving[:, first]  # (swaps, pairs, width)
        if aggregation == "mean":  # linear, so the difference needs no second aggregation
            difference = (sums[first] - sums[second] + 2 * moved)[..., 0] / n
        else:
            # Rounding must not turn a sum of nothing into a tiny divisor.
            swapped = sums[first] + moved, sums[second] - moved
            one, other = (aggregate(aggregation, np.where(abs(part) < 1e-9, 0, part), n) for part in swapped)
            difference = one - other
        as_large += (np.abs(difference) >= observed).sum(axis=0)
    return as_large / 2**units if 2**units <= resamples else (1 + as_large) / (1 + resamples)


def paired_test(
    aggregation: str,
    systems: Sequence[Floats],
    pairs: Sequence[tuple[int, int]],
    seed: int,
    resamples: int = 10_000,
) -> Floats:
    """Two-sided p-values for pairs of systems, each a (runs, documents, width) array over the same documents.

    Where either system has several runs, the difference must stand out from the seeds' variation too.
    """
    p = randomization_test(aggregation, [runs.mean(axis=0) for runs in systems], pairs, seed, resamples)
    if seeded := [at for at, pair in enumerate(pairs) if any(len(systems[each]) > 1 for each in pair)]:
        first, second = np.array(pairs)[seeded].T
        p[seeded] = np.maximum(p[seeded], seeds.p_values(aggregation, list(systems), first, second))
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
