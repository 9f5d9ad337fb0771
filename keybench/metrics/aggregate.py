"""From one row of counts per document to a score, and its bootstrap interval.

Every score is a function of the column sums of its rows, so resampling never touches text.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from keybench.arrays import Floats, Ints, divide

BLEU_ORDER = 4
NIST_ORDER = 5
# The counts in a document's row, by aggregation.
WIDTHS = {"mean": 1, "ratio": 2, "f-of-means": 2, "bleu": 2 + 2 * BLEU_ORDER, "nist": 2 + 2 * NIST_ORDER}
_NIST_BETA = np.log(0.5) / np.log(1.5) ** 2  # the penalty halves a text of two thirds the right length
_DRAWS_AT_ONCE = 2_000_000


def f_measure(precision: Floats, recall: Floats) -> Floats:
    return divide(2 * precision * recall, precision + recall)


def _bleu(sums: Floats, skip_empty_orders: bool = False) -> Floats:
    """Rows: summary length, reference length, then matched and total n-grams by order.

    As in sacreBLEU, the j-th order without a match counts as 1 / 2^j matches.
    """
    length, reference_length = sums[..., 0], sums[..., 1]
    matched, totals = sums[..., 2 : 2 + BLEU_ORDER], sums[..., 2 + BLEU_ORDER :]
    smoothed = np.where(matched > 0, matched, 0.5 ** np.cumsum(matched == 0, axis=-1))
    logs = np.log(np.where(totals > 0, divide(smoothed, totals), 1))
    orders = (totals > 0).sum(axis=-1)
    brevity = np.exp(np.minimum(0, 1 - divide(reference_length, length)))
    is_defined = (matched[..., 0] > 0) & (skip_empty_orders | (orders == BLEU_ORDER))
    return np.where(is_defined, brevity * np.exp(divide(logs.sum(axis=-1), orders)), 0.0)


def _nist(sums: Floats) -> Floats:
    """Rows: summary length, reference length, then matched information and total n-grams by order."""
    information = divide(sums[..., 2 : 2 + NIST_ORDER], sums[..., 2 + NIST_ORDER :]).sum(axis=-1)
    ratio = np.clip(divide(sums[..., 0], sums[..., 1]), 1e-300, 1)
    return information * np.exp(_NIST_BETA * np.log(ratio) ** 2)


_AGGREGATIONS: dict[str, Callable[[Floats, ArrayLike], Floats]] = {
    "mean": lambda sums, n: divide(sums[..., 0], n),
    "ratio": lambda sums, n: divide(sums[..., 0], sums[..., 1]),
    "f-of-means": lambda sums, n: f_measure(divide(sums[..., 0], n), divide(sums[..., 1], n)),
    "bleu": lambda sums, n: _bleu(sums),
    "nist": lambda sums, n: _nist(sums),
}


def aggregate(aggregation: str, sums: ArrayLike, n: ArrayLike) -> Floats:
    """Scores (...) from the sums (..., width) of n documents' rows."""
    return _AGGREGATIONS[aggregation](np.asarray(sums, dtype=float), n)


def total(aggregation: str, counts: Floats) -> float:
    """The score of the documents whose rows are `counts` (documents, width); NaN if there are none."""
    if len(counts) == 0:
        return float("nan")
    return float(aggregate(aggregation, np.ascontiguousarray(counts).sum(axis=0), len(counts)))


def per_document(aggregation: str, counts: Floats) -> Floats:
    """Each document's score on its own. For BLEU that is sacreBLEU's sentence BLEU."""
    return (
        _bleu(counts, skip_empty_orders=True) if aggregation == "bleu" else aggregate(aggregation, counts, 1)
    )


def _draws(n: int, resamples: int, seed: int) -> Iterator[Floats]:
    """How often each of n documents is drawn, as (some resamples, n) at a time."""
    random, step = np.random.default_rng(seed), max(1, _DRAWS_AT_ONCE // n)
    for done in range(0, resamples, step):
        drawn = random.integers(n, size=(min(step, resamples - done), n))
        yield np.array([np.bincount(row, minlength=n) for row in drawn], dtype=float)


@lru_cache(maxsize=4)
def _kept_draws(n: int, resamples: int, seed: int) -> list[Floats]:
    """All cells of a table share their draws, and drawing costs more than the rest."""
    return list(_draws(n, resamples, seed))


def _distinct_rows(counts: Floats) -> tuple[Floats, Ints]:
    ordered = counts[np.lexsort(counts.T)]
    starts = np.flatnonzero(np.r_[True, (ordered[1:] != ordered[:-1]).any(axis=1)])
    return ordered[starts], np.diff(starts, append=len(counts))


def _resampled_sums(counts: Floats, resamples: int, seed: int) -> Floats:
    """(resamples, width). einsum adds in a fixed order, where a matrix product depends on BLAS's threads."""
    n = len(counts)
    draws: Iterator[Floats]
    if n * resamples <= _DRAWS_AT_ONCE:
        draws = iter(_kept_draws(n, resamples, seed))
    else:
        rows, repeats = _distinct_rows(counts)
        if 8 * len(rows) < n:  # the same distribution, at the cost of the distinct rows alone
            random, counts = np.random.default_rng(seed), rows
            draws = (random.multinomial(n, repeats / n, size=1).astype(float) for _ in range(resamples))
        else:
            draws = _draws(n, resamples, seed)
    columns = np.ascontiguousarray(counts.T, dtype=float)
    return np.concatenate([np.einsum("rd,wd->rw", weights, columns) for weights in draws])


def bootstrap_interval(
    aggregation: str, counts: Floats, seed: int, resamples: int = 1000
) -> tuple[float, float]:
    """The 95% percentile interval of the score, with documents drawn with replacement.

    `counts` is (documents, width), or (runs, documents, width) for the mean of several runs' scores.
    """
    runs = counts if counts.ndim == 3 else counts[None]
    if not runs.size:
        return float("nan"), float("nan")
    if (runs == runs[:, :1]).all():  # rounding must not put the score outside an interval of no width
        score = float(np.mean([total(aggregation, rows) for rows in runs]))
        return score, score
    sums = _resampled_sums(np.hstack(list(runs)), resamples, seed).reshape(resamples, len(runs), -1)
    low, high = np.percentile(aggregate(aggregation, sums, runs.shape[1]).mean(axis=1), [2.5, 97.5])
    return float(low), float(high)
