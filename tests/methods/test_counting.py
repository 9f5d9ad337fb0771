from collections import Counter
from itertools import count

import numpy as np
import pytest

from keybench.methods.shared import counting
from keybench.methods.shared.frequencies import Frequencies


@pytest.mark.parametrize("in_memory", [20, 10**6])
@pytest.mark.parametrize("most", [1, 40, 10**6])
@pytest.mark.parametrize("batches", [1, 30])
def test_counts_are_exact_and_keep_the_commonest_keys_that_fit(monkeypatch, in_memory, most, batches):
    monkeypatch.setattr(counting, "_KEYS_IN_MEMORY", in_memory)
    monkeypatch.setattr(counting, "MOST_KEYS", most)
    keys = np.random.default_rng(0).zipf(1.3, 2000).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    summed = counting.Counting()
    for batch in np.array_split(keys, batches):
        summed.add(Frequencies.count([batch]))
    table, floor = summed.total()

    naive = Counter(keys.tolist())
    assert floor == next(least for least in count(1) if sum(n >= least for n in naive.values()) <= most)
    assert list(zip(table.fingerprints.tolist(), table.counts.tolist(), strict=True)) == sorted(
        (key, n) for key, n in naive.items() if n >= floor
    )


def test_nothing_counted_is_an_empty_table():
    table, floor = counting.Counting().total()
    assert (len(table), floor) == (0, 1)
