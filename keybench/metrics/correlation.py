"""How well a metric agrees with people: correlations, their bootstrap intervals, and a test between two metrics.

Values and ratings are grids of (documents, systems), with NaN where there is none.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from keybench.arrays import Floats, Ints
from keybench.metrics.coefficients import of_drawn_documents, quotient, within_rows

Level = Literal["document", "system", "pooled"]
Coefficient = Literal["pearson", "spearman", "kendall"]
LEVELS: tuple[Level, ...] = ("document", "system", "pooled")
COEFFICIENTS: tuple[Coefficient, ...] = ("pearson", "spearman", "kendall")


class Estimate(NamedTuple):
    """A correlation, or a difference of two. The value is NaN where it is not defined."""

    value: float
    resampled: Floats
    n: int  # the documents, systems or summaries behind the value
    units: int  # the independent ones among them: documents, or systems

    @classmethod
    def mean(cls, estimates: Sequence["Estimate"]) -> "Estimate":
        values, resampled, n, units = zip(*estimates, strict=True)
        return cls(float(np.mean(values)), np.mean(resampled, axis=0), min(n), min(units))

    def interval(self) -> tuple[float, float]:
        """The 95% percentile interval."""
        defined = self.resampled[~np.isnan(self.resampled)]
        if self.units < 2 or not len(defined):
            return math.nan, math.nan
        low, high = np.percentile(defined, [2.5, 97.5])
        return float(low), float(high)

    def negated(self) -> "Estimate":
        return self._replace(value=-self.value, resampled=-self.resampled)

    def minus(self, other: "Estimate") -> "Estimate":
        """The two are paired, if one `Bootstrap` made them."""
        n, units = min(self.n, other.n), min(self.units, other.units)
        return Estimate(self.value - other.value, self.resampled - other.resampled, n, units)

    def p_value(self) -> float:
        """Two-sided, for a true value of 0: the value over its bootstrap standard error, as Student's t.

        Counting resamples beyond 0 could give no p below 2 / resamples, which a correction for many tests outgrows.
        """
        from scipy.special import stdtr

        defined = self.resampled[~np.isnan(self.resampled)]
        if self.units < 2 or not len(defined) or self.value == 0:
            return 1.0
        error = defined.std() * math.sqrt(self.units / (self.units - 1))
        t = abs(self.value) / error if error else math.inf
        all_agree_by_chance = 2.0 ** (1 - self.units)
        return max(float(2 * stdtr(self.units - 1, -t)), all_agree_by_chance)


@dataclass(frozen=True)
class Bootstrap:
    """One set of resamples for all metrics and aspects. The first column of draws is the data as it stands."""

    document_counts: Floats  # (documents, 1 + resamples): how often each is drawn
    drawn_systems: Ints  # (systems, 1 + resamples)

    @classmethod
    def draw(cls, documents: int, systems: int, resamples: int, seed: int) -> "Bootstrap":
        random = np.random.default_rng(seed)
        counts = random.multinomial(documents, np.full(documents, 1 / documents), resamples)
        drawn = random.integers(systems, size=(resamples, systems))
        return cls(
            np.column_stack([np.ones(documents), counts.T]), np.column_stack([np.arange(systems), drawn.T])
        )

    def correlate(self, level: Level, values: Floats, ratings: Floats) -> dict[Coefficient, Estimate]:
        """Only summaries that have both a value and a rating count."""
        absent = np.isnan(values) | np.isnan(ratings)
        x, y = np.where(absent, np.nan, values), np.where(absent, np.nan, ratings)
        at_level = {"document": self._within_documents, "system": self._of_systems, "pooled": self._pooled}
        found, n, units = at_level[level](x, y)
        found = np.round(found, 12) + 0.0  # the last bits must not part equal correlations, nor sign a zero
        return {
            name: Estimate(float(row[0]), row[1:], n, units)
            for name, row in zip(COEFFICIENTS, found, strict=True)
        }

    def _within_documents(self, x: Floats, y: Floats) -> tuple[Floats, int, int]:
        """The mean over the documents in which neither side is constant."""
        each = within_rows(x, y)
        defined = ~np.isnan(each[0])
        counts = self.document_counts[defined]
        return quotient(each[:, defined] @ counts, counts.sum(axis=0)), len(counts), len(counts)

    def _of_systems(self, x: Floats, y: Floats) -> tuple[Floats, int, int]:
        """Systems are resampled as well as documents, since the claim is about systems to come."""
        present = ~np.isnan(x)
        sizes = present.T @ self.document_counts

        def means(grid: Floats) -> Floats:
            by_system = quotient(np.nan_to_num(grid).T @ self.document_counts, sizes)
            return np.take_along_axis(by_system, self.drawn_systems, axis=0).T

        systems = int(present.any(axis=0).sum())
        return within_rows(means(x), means(y)), systems, systems

    def _pooled(self, x: Floats, y: Floats) -> tuple[Floats, int, int]:
        """A document's summaries are drawn together, since they are not independent."""
        present = ~np.isnan(x)
        document = present.nonzero()[0]
        found = of_drawn_documents(x[present], y[present], document, self.document_counts)
        return found, len(document), len(np.unique(document))
