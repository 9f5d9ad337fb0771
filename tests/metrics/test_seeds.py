import numpy as np
import pytest
from scipy import stats

from keybench.metrics import seeds
from keybench.metrics.aggregate import bootstrap_interval
from keybench.metrics.significance import paired_test, randomization_test
from keybench.runs.counts import read_counts, write_counts
from keybench.runs.scores import Counts

DOCUMENTS = 60


def system(random, difficulty, runs, seed_sd, gain=0.0):
    """Each system has its own luck with each document, with each seed, and with each pair of the two."""
    luck = random.normal(0, 0.05, DOCUMENTS) + random.normal(0, 0.05, (runs, DOCUMENTS))
    return (difficulty + gain + luck + random.normal(0, seed_sd if runs > 1 else 0, (runs, 1)))[..., None]


def rejected(runs, seed_sd, gain=0.0, trials=400):
    """The share of trials in which the test with seeds, and the test over documents alone, find a difference."""
    random = np.random.default_rng(0)
    difficulty = random.uniform(0.2, 0.6, DOCUMENTS)
    systems = [
        system(random, difficulty, count, seed_sd, own)
        for _ in range(trials)
        for count, own in zip(runs, (gain, 0), strict=True)
    ]
    pairs = [(2 * trial, 2 * trial + 1) for trial in range(trials)]
    over_documents = randomization_test("mean", [each.mean(axis=0) for each in systems], pairs, 0, 1000)
    return (paired_test("mean", systems, pairs, 0, 1000) <= 0.05).mean(), (over_documents <= 0.05).mean()


@pytest.mark.parametrize("runs", [(2, 2), (3, 3), (5, 3), (2, 1), (3, 1), (10, 10)])
@pytest.mark.parametrize("seed_sd", [0, 0.02, 0.2])
def test_equal_systems_differ_in_at_most_one_trial_of_twenty(runs, seed_sd):
    with_seeds, over_documents = rejected(runs, seed_sd)
    assert with_seeds <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / 400)
    assert over_documents > 0.5 or seed_sd < 0.2


@pytest.mark.parametrize("runs", [2, 3, 5])
@pytest.mark.parametrize("own_sd", [0, 0.02, 0.2])
def test_paired_seeds_keep_the_level_whatever_a_seed_does_to_both(runs, own_sd):
    assert rejected_in_pairs(runs, own_sd) <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / 400)


def rejected_in_pairs(runs, own_sd, gain=0.0, trials=400, same_seeds=True):
    random, systems = np.random.default_rng(0), []
    for _ in range(trials):
        common = random.uniform(0.2, 0.6, DOCUMENTS) + random.normal(0, 0.1, (runs, 1))
        systems += [system(random, common, runs, own_sd, own) for own in (gain, 0)]
    pairs = [(2 * trial, 2 * trial + 1) for trial in range(trials)]
    return (paired_test("mean", systems, pairs, 0, 1000, same_seeds) <= 0.05).mean()


def test_paired_seeds_show_a_loss_that_their_spread_would_hide():
    assert rejected_in_pairs(3, 0, gain=-0.08) > 0.9
    assert rejected_in_pairs(3, 0, gain=-0.08, same_seeds=False) < 0.2


def test_a_real_difference_is_found():
    assert rejected((3, 3), 0.01, gain=0.06)[0] > 0.9


def test_where_only_seeds_vary_the_test_is_welchs_and_the_interval_students():
    one, other = np.array([0.50, 0.53, 0.51]), np.array([0.44, 0.48, 0.40, 0.45])
    runs = [np.tile(scores[:, None, None], (1, 30, 1)) for scores in (one, other)]
    [p] = paired_test("mean", runs, [(0, 1)], 0)
    assert p == pytest.approx(stats.ttest_ind(one, other, equal_var=False).pvalue, rel=1e-4)
    assert seeds.interval("mean", runs[0], 0) == pytest.approx(
        stats.t.interval(0.95, 2, one.mean(), stats.sem(one))
    )


@pytest.mark.parametrize("aggregation", ["ratio", "f-of-means"])
def test_seeds_that_agree_change_neither_interval_nor_test(aggregation):
    one, other = np.random.default_rng(0).uniform(0.1, 1, (2, 200, 2))
    repeated = [np.stack([rows] * 3) for rows in (one, other)]
    assert seeds.interval(aggregation, repeated[0], 0) == pytest.approx(
        bootstrap_interval(aggregation, one, 0)
    )
    expected = randomization_test(aggregation, [one, other], [(0, 1)], 0)[0]
    assert paired_test(aggregation, repeated, [(0, 1), (0, 0)], 0) == pytest.approx([expected, 1], abs=0.02)


def test_the_score_is_the_mean_of_the_seeds_own_and_survives_the_folder(tmp_path):
    counts = Counts(
        ["a", "b"], np.array([[[1, 2], [0, 2]], [[3, 3], [0, 1]]], dtype=float), "ratio", (13, 42)
    )
    write_counts({("d", "m", "x"): counts, ("d", "n", "x"): counts.take([1])}, tmp_path)
    whole, part = read_counts(tmp_path).values()
    assert (whole.seeds, whole.by_seed().tolist(), whole.value()) == ((13, 42), [0.25, 0.75], 0.5)
    assert whole.sd() == pytest.approx(0.5 / np.sqrt(2))
    assert (whole.per_document().tolist(), part.ids, part.value()) == ([0.75, 0], ["b"], 0)
