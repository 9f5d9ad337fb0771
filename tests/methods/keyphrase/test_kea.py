import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keybench.data.model import Document
from keybench.methods.keyphrase.kea import Kea
from keybench.methods.keyphrase.shared.supervised.discretise import discretise
from keybench.methods.keyphrase.shared.supervised.memory import Memory
from keybench.methods.keyphrase.shared.supervised.statistical import kea_features
from tests.helpers import corpus_of, predict, training_of

NO_SIGNAL = ("Sand, mud.", "sand"), ("Clay, silt.", "silt")


def fit(method, *pairs):
    return method.fit(training_of([Document("d", (text,), keyphrases=((gold,),)) for text, gold in pairs]))


def scores(method, state, text):
    return {phrase.text: phrase.score for phrase in predict(method, [text], state)[0]}


def test_worked_example_of_the_features():
    state = fit(Kea(), ("Tides, moons.", "tide"), ("Tides, rocks.", "rock"), ("Sand, mud.", "tide"))
    candidates = Kea().candidates.select(corpus_of(["The moon, the tide, the tide."]))
    table = kea_features(candidates, Memory(state))
    assert candidates.texts == ["moon", "tide"]
    assert table["tfidf"] == pytest.approx([1 / 6 * -math.log(2 / 4), 2 / 6 * -math.log(3 / 4)])
    assert table["first_position"] == pytest.approx([1 / 6, 3 / 6])
    assert np.expm1(table["gold_count"]) == pytest.approx([0, 2])  # absent gold counts too


def test_worked_example_of_the_probabilities():
    # Eight documents of three new words, the first of them gold: TF-IDF has one bin, and position two.
    state = fit(Kea(), *((f"a{n}, b{n}, c{n}.", f"a{n}") for n in range(8)))
    first, later = (9 * 9 / 10, 17 * 1 / 18), (9 * 1 / 10, 17 * 17 / 18)
    expected = {"Owls": first[0] / sum(first), "bats": later[0] / sum(later)}
    assert scores(Kea(), state, "Owls, bats.") == pytest.approx(expected)


def test_tfidf_breaks_ties_and_then_position():
    state = fit(Kea(), *NO_SIGNAL)
    assert list(scores(Kea(), state, "Owls, bats, elk, bats, mice.")) == ["bats", "Owls", "elk", "mice"]


@pytest.mark.parametrize(
    ("drop", "expected"),
    [(True, ["Barn", "Barn owls"]), (False, ["Barn", "Barn owls", "owls"])],
)
def test_a_piece_of_a_better_phrase_is_dropped(drop, expected):
    method = Kea(drop_contained=drop)
    state = fit(method, *NO_SIGNAL)
    assert list(scores(method, state, "Barn owls, barn owls, barn.")) == expected


def test_the_count_as_gold_is_an_optional_third_feature():
    pairs = [(f"a{n}, moss." if n % 2 else f"moss, a{n}.", "moss") for n in range(12)]
    pairs += [(f"b{n}, fern." if n % 2 else f"fern, b{n}.", f"b{n}") for n in range(12)]
    best = [next(iter(scores(m, fit(m, *pairs), "fern, moss."))) for m in (Kea(), Kea(gold_count=True))]
    assert best == ["fern", "moss"]


def entropy(labels):
    shares = [labels.count(label) / len(labels) for label in set(labels)]
    return -sum(share * math.log2(share) for share in shares)


def naive_cuts(rows):
    labels, n = [label for _, label in rows], len(rows)
    places = [place for place in range(1, n) if rows[place - 1][0] < rows[place][0]]
    if not places:
        return []
    remaining = {p: (p * entropy(labels[:p]) + (n - p) * entropy(labels[p:])) / n for p in places}
    place = min(places, key=lambda p: round(remaining[p], 10))
    weighed = [len(set(part)) * entropy(part) for part in (labels, labels[:place], labels[place:])]
    cost = math.log2(n - 1) + math.log2(3 ** len(set(labels)) - 2) - weighed[0] + weighed[1] + weighed[2]
    if entropy(labels) - remaining[place] <= cost / n:
        return []
    return [*naive_cuts(rows[:place]), (rows[place - 1][0] + rows[place][0]) / 2, *naive_cuts(rows[place:])]


@given(st.lists(st.tuples(st.integers(0, 15), st.integers(1, 15)), min_size=1, max_size=7))
def test_cuts_follow_fayyad_and_irani(counts):
    rows = [
        (value, gold) for value, (yes, no) in enumerate(counts) for gold in [True] * yes**2 + [False] * no
    ]
    values, is_gold = map(np.array, zip(*rows, strict=True))
    assert discretise(values.astype(float), is_gold).tolist() == naive_cuts(rows)
