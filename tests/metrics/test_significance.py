import numpy as np
import pytest
from scipy import stats

from keybench.metrics import significance
from keybench.metrics.aggregate import total
from keybench.metrics.significance import (
    critical_difference,
    friedman_test,
    holm,
    randomization_test,
    ranks,
    resamples_for,
)

WIDTHS = {"mean": 1, "ratio": 2, "f-of-means": 2, "bleu": 10, "nist": 12}


def p_value(one, other, aggregation="mean", seed=0, resamples=10_000):
    systems = [np.reshape(rows, (len(rows), -1)).astype(float) for rows in (one, other)]
    return randomization_test(aggregation, systems, [(0, 1)], seed, resamples)[0]


def scipy_p_value(one, other, aggregation, resamples):
    rows = np.concatenate([one, other])
    return stats.permutation_test(
        (np.arange(len(one)), np.arange(len(one), len(rows))),
        lambda first, second: abs(total(aggregation, rows[first]) - total(aggregation, rows[second])),
        permutation_type="samples",
        alternative="greater",
        n_resamples=resamples,
        rng=1,
    ).pvalue


@pytest.mark.parametrize("aggregation", WIDTHS)
def test_the_exact_p_value_is_scipys(aggregation):
    one, other = np.random.default_rng(3).integers(0, 9, (2, 8, WIDTHS[aggregation])).astype(float)
    assert p_value(one, other, aggregation) == pytest.approx(scipy_p_value(one, other, aggregation, np.inf))


@pytest.mark.parametrize("aggregation", ["mean", "ratio"])
def test_the_sampled_p_value_is_near_scipys(aggregation):
    one, other = np.random.default_rng(5).random((2, 80, WIDTHS[aggregation]))
    expected = scipy_p_value(one, other, aggregation, 4000)
    assert 0.05 < expected < 0.95
    assert p_value(one, other, aggregation) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("aggregation", WIDTHS)
@pytest.mark.parametrize("documents", [1, 6, 300])
def test_two_systems_with_the_same_output_have_p_1(aggregation, documents):
    rows = np.random.default_rng(0).random((documents, WIDTHS[aggregation]))
    assert p_value(rows, rows, aggregation, resamples=500) == 1


def test_winning_all_of_five_documents_has_p_two_in_thirty_two():
    assert p_value([0.3, 0.2, 0.7, 0.1, 0.9], [0] * 5) == 2 / 32


def test_a_difference_on_one_document_is_never_significant():
    rows = np.random.default_rng(0).random(500)
    assert p_value(rows, [0, *rows[1:]]) == 1


def test_a_pooled_metric_is_tested_on_its_counts_not_on_the_mean_of_its_ratios():
    one = np.array([[1, 1]] * 5 + [[10, 100]] * 5)  # each has a mean ratio of 0.55
    other = np.array([[100, 100]] * 5 + [[1, 10]] * 5)
    assert p_value(one[:, 0] / one[:, 1], other[:, 0] / other[:, 1]) == 1
    assert p_value(one, other, "ratio") == 2 / 1024


@pytest.mark.parametrize(("aggregation", "most_units"), [("mean", 4096), ("ratio", 4096), ("mean", 20)])
def test_about_one_test_in_twenty_rejects_where_there_is_no_difference(aggregation, most_units, monkeypatch):
    monkeypatch.setattr(significance, "MOST_UNITS", most_units)
    random, trials, p_values = np.random.default_rng(11), 1500, []
    for seed in range(trials):
        difficulty, gold = random.random(60), random.integers(3, 30, 60)
        found = random.binomial(gold, difficulty, (2, 60))
        rows = [np.column_stack([own, gold]) if aggregation == "ratio" else own / gold for own in found]
        p_values.append(p_value(*rows, aggregation, seed, resamples=399))
    assert np.mean(np.array(p_values) <= 0.05) == pytest.approx(0.05, abs=0.015)


def test_swapping_groups_of_many_documents_agrees_with_a_t_test():
    one, other = np.random.default_rng(2).random((2, 50_000))
    other += one.mean() - other.mean() + 0.003
    assert p_value(one, other, resamples=4000) == pytest.approx(stats.ttest_rel(one, other).pvalue, abs=0.02)


def test_a_pairs_p_value_depends_on_the_seed_and_not_on_the_other_systems():
    systems = list(np.random.default_rng(4).random((30, 70, 1)))
    pairs = [(one, other) for one in range(30) for other in range(one)]
    among_all = randomization_test("mean", systems, pairs, 0)[0]
    assert among_all == p_value(systems[1], systems[0]) != p_value(systems[1], systems[0], seed=1)


def test_there_are_enough_resamples_for_a_corrected_test_to_reject():
    for tests, alpha in [(1, 0.05), (300, 0.05), (780, 0.01)]:
        assert tests / (1 + resamples_for(tests, alpha)) < alpha / 2


def test_holm_multiplies_by_the_tests_that_remain_and_keeps_the_order():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.9, 0.6]).tolist() == [1, 1]
    assert holm([]).tolist() == []


@pytest.mark.parametrize("seed", range(5))
def test_ranks_and_friedmans_test_are_scipys_with_ties_too(seed):
    scores = np.random.default_rng(seed).integers(0, 5, (7, 4)) / 10
    assert ranks(scores) == pytest.approx(stats.rankdata(-scores, axis=1))
    assert friedman_test(scores) == pytest.approx(tuple(stats.friedmanchisquare(*scores.T)))


def test_methods_that_always_tie_have_a_friedman_p_of_1():
    assert friedman_test([[0.1 + 0.2, 0.3, 0.3], [0.5, 0.5, 0.5]]) == (0, 1)


def test_the_critical_difference_for_two_methods_is_the_normal_quantile_over_root_n():
    assert critical_difference(2, 16, 0.05) == pytest.approx(stats.norm.ppf(0.975) / 4)
    assert critical_difference(4, 14, 0.05) == pytest.approx(1.25, abs=0.005)


def test_stopping_early_gives_the_full_tests_p_values(monkeypatch):
    random = np.random.default_rng(0)
    systems = [random.normal(gain, 0.1, (80, 1)) for gain in (0, 0.01, 0.04, 0.06, 0.5)]
    pairs = [(0, other) for other in range(5)]
    early = randomization_test("mean", systems, pairs, 0, 50_000)
    monkeypatch.setattr(significance, "_ALWAYS_IN_FULL", 50_000)
    assert early == pytest.approx(randomization_test("mean", systems, pairs, 0, 50_000), rel=0.2)
