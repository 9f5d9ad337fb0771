import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from keybench.metrics.correlation import COEFFICIENTS, LEVELS, Bootstrap

SCIPY = {"pearson": stats.pearsonr, "spearman": stats.spearmanr, "kendall": stats.kendalltau}


def naive_pair(name, x, y):
    kept = ~np.isnan(x + y)
    x, y = x[kept].round(9), y[kept].round(9)
    return SCIPY[name](x, y).statistic if len(set(x)) > 1 and len(set(y)) > 1 else np.nan


def mean_of_defined(values):
    defined = [value for value in values if not np.isnan(value)]
    return np.mean(defined) if defined else np.nan


def naive(level, name, x, y):
    x, y = x + 0 * y, y + 0 * x
    if level == "document":
        return mean_of_defined([naive_pair(name, *rows) for rows in zip(x, y, strict=True)])
    if level == "system":
        return naive_pair(
            name, *(np.array([mean_of_defined(column) for column in grid.T]) for grid in (x, y))
        )
    return naive_pair(name, x.ravel(), y.ravel())


@given(st.integers(1, 5), st.integers(1, 5), st.sampled_from([1, 2, 5, 40]), st.integers(0, 999))
def test_values_and_resamples_equal_scipys_with_ties_and_gaps(documents, systems, distinct, seed):
    random = np.random.default_rng(seed)
    x, y = random.integers(distinct, size=(2, documents, systems)) / 10
    x[random.random(x.shape) < 0.1] = y[random.random(x.shape) < 0.1] = np.nan
    bootstrap = Bootstrap.draw(documents, systems, 1, seed)
    rows = np.arange(documents).repeat(bootstrap.document_counts[:, 1].astype(int))
    for level in LEVELS:
        columns = bootstrap.drawn_systems[:, 1] if level == "system" else np.arange(systems)
        for name, estimate in bootstrap.correlate(level, x, y).items():
            expected = naive(level, name, x, y), naive(level, name, x[rows][:, columns], y[rows][:, columns])
            assert (estimate.value, *estimate.resampled) == pytest.approx(expected, abs=1e-7, nan_ok=True)


def test_the_levels_can_disagree():
    ratings = np.array([[1.0, 2, 3], [11, 12, 13], [21, 22, 23]])
    values = np.array([[3.0, 2, 1], [13, 12, 11], [23, 22, 21]])
    bootstrap = Bootstrap.draw(3, 3, 10, 0)
    found = {level: bootstrap.correlate(level, values, ratings)["kendall"] for level in LEVELS}
    assert [each.value for each in found.values()] == [-1, -1, (27 - 9) / 36]
    assert [each.n for each in found.values()] == [3, 3, 9]


def noisy(seed, noises, documents=25, systems=8):
    """Ratings, and metrics that err by system and by summary."""
    random = np.random.default_rng(seed)

    def varied():
        return random.normal(size=systems) / 2 + random.normal(size=(documents, systems))

    ratings = varied()
    return ratings, [ratings + noise * varied() for noise in noises]


@pytest.mark.parametrize("level", LEVELS)
def test_a_metric_is_no_better_than_a_rescaled_copy_but_beats_noise(level):
    ratings, (good, bad) = noisy(0, [0.1, 30], systems=20)
    bootstrap = Bootstrap.draw(*ratings.shape, 200, 0)
    one, copy, other = (bootstrap.correlate(level, each, ratings) for each in (good, 4 * good, bad))
    assert one["spearman"].minus(copy["spearman"]).p_value() == 1
    for name in COEFFICIENTS:
        difference = one[name].minus(other[name])
        assert difference.p_value() < 0.05
        assert 0 < difference.interval()[0] < difference.value < difference.interval()[1]


@pytest.mark.parametrize("level", LEVELS)
def test_equally_good_metrics_seldom_differ_significantly(level):
    alarms = 0
    for seed in range(60):
        random = np.random.default_rng(seed)
        ratings, *noises = random.normal(size=(3, 20, 8))
        bootstrap = Bootstrap.draw(20, 8, 100, seed)
        one, other = (bootstrap.correlate(level, ratings + noise, ratings)["pearson"] for noise in noises)
        alarms += one.minus(other).p_value() < 0.05
    assert alarms <= 7


def test_two_documents_prove_nothing_and_one_has_no_interval():
    ratings = np.array([[1.0, 2, 3], [1, 2, 3]])
    bootstrap = Bootstrap.draw(2, 3, 50, 0)
    right, wrong = (bootstrap.correlate("document", each, ratings)["pearson"] for each in (ratings, -ratings))
    assert right.minus(wrong).p_value() == 0.5
    alone = Bootstrap.draw(1, 3, 50, 0).correlate("document", ratings[:1], ratings[:1])["pearson"]
    assert np.isnan(alone.interval()).all()
