"""Pearson's r, Spearman's rho and Kendall's tau-b, in this order, for many samples at once.

A coefficient is NaN where either side is constant. Values that agree to nine digits are ties.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from keybench.arrays import Floats, Ints, rounded

_VALUES_AT_ONCE = 200_000


def quotient(numerator: Floats, denominator: Floats) -> Floats:
    """NaN where the denominator is 0."""
    return numerator / np.where(denominator > 0, denominator, np.nan)


def _parts(count: int, size_of_each: int) -> Iterator[slice]:
    step = max(1, _VALUES_AT_ONCE // size_of_each)
    return (slice(start, start + step) for start in range(0, count, step))


def within_rows(x: Floats, y: Floats) -> Floats:
    """(3, rows), for two grids that have NaN in the same places.

    Each coefficient is a cosine: of the centred values, of the centred ranks, and of the signs of all differences.
    """

    def forms(grid: Floats) -> list[Floats]:
        tied = rounded(grid)
        signs = np.nan_to_num(np.sign(tied[:, :, None] - tied[:, None, :]))
        means = quotient(np.nansum(grid, axis=1), (~np.isnan(grid)).sum(axis=1))
        centred = np.nan_to_num(grid - means[:, None]) * signs.any(axis=(1, 2)).reshape(-1, 1)
        return [centred, signs.sum(axis=2), signs.reshape(len(grid), -1)]

    def cosine(a: Floats, b: Floats) -> Floats:
        return quotient(np.vecdot(a, b), np.sqrt(np.vecdot(a, a) * np.vecdot(b, b)))

    parts = _parts(len(x), x.shape[1] ** 2)
    return np.hstack([list(map(cosine, forms(x[part]), forms(y[part]))) for part in parts])


def of_drawn_documents(x: Floats, y: Floats, document: Ints, counts: Floats) -> Floats:
    """(3, draws), for pairs (x, y) that each count as often as their document is drawn.

    `counts` is (documents, draws). The pairs are sorted once, for all draws.
    """
    if not len(x):
        return np.full((3, counts.shape[1]), np.nan)
    x_ranks, y_ranks = _Ranks(x, document, len(counts)), _Ranks(y, document, len(counts))
    bits = range(int(y_ranks.place.max()).bit_length())
    splits = [_Split(x_ranks.place, y_ranks.place >> bit, document, len(counts)) for bit in bits]
    by_x_value = csr_array((np.ones(len(x)), (x_ranks.place, np.arange(len(x)))))

    def ranked(drawn: Floats) -> Floats:
        x_centred, x_square, x_untied = x_ranks.under(drawn)
        y_centred, y_square, y_untied = y_ranks.under(drawn)
        product = _dot(x_centred, by_x_value @ (drawn[document] * y_centred[y_ranks.place]))
        concordance = sum((split.concordance(drawn) for split in splits), np.zeros(drawn.shape[1]))
        return quotient(np.array([product, concordance]), np.sqrt([x_square * y_square, x_untied * y_untied]))

    spearman, kendall = np.hstack(
        [ranked(counts[:, part].copy()) for part in _parts(counts.shape[1], len(x))]
    )
    pearson = _pearson(x - x.mean(), y - y.mean(), document, counts)
    return np.array([np.where(np.isnan(kendall), np.nan, pearson), spearman, kendall])


def _dot(a: Floats, b: Floats) -> Floats:
    """(draws,) from two arrays of (items, draws)."""
    return np.einsum("id,id->d", a, b)


def _pearson(x: Floats, y: Floats, document: Ints, counts: Floats) -> Floats:
    terms = (np.ones(len(x)), x, y, x * x, y * y, x * y)
    n, sum_x, sum_y, xx, yy, xy = (
        np.array([np.bincount(document, term, len(counts)) for term in terms]) @ counts
    )
    spreads = (n * xx - sum_x**2) * (n * yy - sum_y**2)
    return quotient(n * xy - sum_x * sum_y, np.sqrt(np.abs(spreads)))


class _Ranks:
    """The distinct values of one side, in order."""

    def __init__(self, values: Floats, document: Ints, documents: int) -> None:
        distinct, self.place = np.unique(rounded(values), return_inverse=True)
        self._in_documents = csr_array(
            (np.ones(len(values)), (self.place, document)), (len(distinct), documents)
        )

    def under(self, drawn: Floats) -> tuple[Floats, Floats, Floats]:
        """Each distinct value's centred rank, the sum of all ranks' squares, and the number of untied pairs."""
        tied = self._in_documents @ drawn
        up_to = np.cumsum(tied, axis=0)
        total = up_to[-1]
        centred = up_to - (tied + total) / 2
        return centred, _dot(tied * centred, centred), (total**2 - _dot(tied, tied)) / 2


class _Split:
    """The pairs of items whose y, a whole number, differs in its last bit alone.

    Any two different numbers form such a pair after one shift to the right, and no other. So the splits for all
    shifts count each untied pair once, in n log n steps.
    """

    def __init__(self, x: Ints, y: Ints, document: Ints, documents: int) -> None:
        is_higher = y % 2 == 1
        group_start = y // 2 * len(x)
        key = group_start + x
        order = np.argsort(key[~is_higher])
        lower_keys, self._lower_documents = key[~is_higher][order], document[~is_higher][order]
        # A higher item agrees with the lower ones from `start` to `below`, and disagrees from `above` to `end`.
        edges = (group_start, key, key + 1, group_start + len(x))
        start, below, above, end = (np.searchsorted(lower_keys, edge[is_higher]) for edge in edges)
        signs = np.repeat([-1.0, 1.0, 1.0, -1.0], is_higher.sum())
        cells = np.tile(document[is_higher], 4), np.concatenate([start, below, above, end])
        self._balance = csr_array((signs, cells), (documents, len(lower_keys) + 1))[
            :, 1:
        ]  # the sum of none is 0

    def concordance(self, drawn: Floats) -> Floats:
        """Concordant pairs less discordant ones, for each draw."""
        return _dot(drawn, self._balance @ np.cumsum(drawn[self._lower_documents], axis=0))
