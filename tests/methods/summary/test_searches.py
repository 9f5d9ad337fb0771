"""The three searches, against brute force."""

from itertools import chain, combinations

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from keybench.methods.summary.clique import best_clique
from keybench.methods.summary.shared.max_coverage import Options, max_coverage
from keybench.methods.summary.stack_decoder import decode

UNBOUNDED = 10**9


def problem(seed, count=None):
    """Scores (some negative, many tied), sizes, which pairs are unlike, and the budget."""
    chance = np.random.default_rng(seed)
    count = count or chance.integers(1, 11)
    unlike = np.triu(chance.random((count, count)) < chance.choice([0.3, 0.6, 0.9]), 1)
    scores = chance.integers(-2, 10, count) * chance.choice([1.0, 0.37], count)
    return scores, chance.integers(1, 9, count), unlike | unlike.T, int(chance.integers(8, 25))


def allowed(sizes, unlike, room):
    subsets = chain.from_iterable(combinations(range(len(sizes)), count) for count in range(len(sizes) + 1))
    return [
        list(subset)
        for subset in subsets
        if sizes[list(subset)].sum() <= room and all(unlike[pair] for pair in combinations(subset, 2))
    ]


def coverage_problem(seed, count=None):
    bonus, sizes, unlike, room = problem(seed, count)
    chance = np.random.default_rng(seed)
    mentions = chance.poisson(0.6, (len(sizes), 12))
    worth = -np.sort(-chance.random((12, 3)))
    return Options(sparse.csr_array(mentions * 1.0), sizes, unlike, bonus * (seed % 2) / 3), worth, room


def test_the_stack_decoder_with_unbounded_queues_equals_brute_force():
    for seed in range(200):
        scores, sizes, unlike, room = problem(seed)
        chosen, subsets = decode(scores, sizes, ~unlike, room, UNBOUNDED), allowed(sizes, unlike, room)
        assert chosen in subsets
        assert scores[chosen].sum() == pytest.approx(max(scores[subset].sum() for subset in subsets))


def test_a_short_queue_can_lose_the_best_summary():
    clashes = np.zeros((70, 70), bool)
    clashes[0, 69] = clashes[69, 0] = True
    scores, sizes = np.array([3, 2, *[0] * 67, 9.0]), np.array([1] * 69 + [2])
    assert (decode(scores, sizes, clashes, 3, 1), decode(scores, sizes, clashes, 3, 2)) == ([69], [1, 69])


def test_the_clique_search_equals_enumeration():
    for seed in range(600):
        scores, sizes, unlike, room = problem(seed, 1 + seed % 16)
        fills = []
        for clique in nx.find_cliques(nx.from_numpy_array(unlike)):
            fills.append([])
            for sentence in sorted(clique):
                if sizes[fills[-1]].sum() + sizes[sentence] <= room:
                    fills[-1].append(sentence)
        chosen, finished = best_clique(scores, sizes, unlike, room, UNBOUNDED)
        assert finished
        assert chosen in fills
        assert scores[chosen].sum() == pytest.approx(max(scores[fill].sum() for fill in fills))


def test_maximum_coverage_equals_brute_force():
    for seed in range(200):
        options, worth, room = coverage_problem(seed)
        mentions, subsets = options.mentions.toarray(), allowed(options.size, options.unlike, room)
        values = [
            worth[np.arange(3) < mentions[subset].sum(axis=0)[:, None]].sum() + options.bonus[subset].sum()
            for subset in subsets
        ]
        chosen, finished = max_coverage(options, worth, room, UNBOUNDED)
        assert finished
        assert values[subsets.index(sorted(chosen))] == pytest.approx(max(values))


def test_a_search_that_runs_out_of_steps_says_so_and_still_answers():
    scores, sizes, unlike, room = problem(0, 60)
    for chosen, finished in (
        best_clique(scores, sizes, unlike, room, 1),
        max_coverage(*coverage_problem(0, 60), 1),
    ):
        assert not finished
        assert 0 < sizes[list(chosen)].sum() <= room
