from itertools import combinations

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import keybench as kb
from keybench.metrics.porter import porter

NAMES = ["SemP", "SemR", "SemF1", "phrase-similarity", "duplicate-tokens"]
PHRASES = st.sampled_from(
    ["tide", "Tides", "sea wave", "sea waves", "wind power", "moon", "the river", "power"]
)


def scores(model, predicted, gold, names=NAMES, **options):
    table = kb.score([predicted], [gold], names, metric={"sem": {"model": model}}, cache=False, **options)
    return table.iloc[0].tolist()


@pytest.fixture(scope="module")
def cosine(tiny):
    transformers = pytest.importorskip("transformers")
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny("encoder"))
    network = transformers.AutoModel.from_pretrained(tiny("encoder"))

    def vector(phrase):
        mean = network(**tokenizer(phrase.lower(), return_tensors="pt")).last_hidden_state[0].mean(0).detach()
        return mean / mean.norm()

    return lambda one, other: float(vector(one) @ vector(other))


def stems(phrase):
    return tuple(map(porter, phrase.lower().split()))


@settings(max_examples=20, suppress_health_check=[HealthCheck.too_slow])
@given(st.lists(PHRASES, min_size=2, max_size=5), st.lists(PHRASES, min_size=1, max_size=4))
def test_all_equal_naive_versions(tiny, cosine, predicted, gold):
    def distinct(phrases):
        return [each for at, each in enumerate(phrases) if stems(each) not in map(stems, phrases[:at])]

    def side(own, others):
        best = (
            max(1 if stems(a) == stems(b) else max(cosine(a, b), 0) for b in distinct(others))
            for a in distinct(own)
        )
        return np.mean(list(best))

    precision, recall = side(predicted, gold), side(gold, predicted)
    words = [stem for phrase in predicted for stem in stems(phrase)]
    expected = [
        precision,
        recall,
        2 * precision * recall / (precision + recall),
        np.mean([cosine(*pair) for pair in combinations(predicted, 2)]),
        1 - len(set(words)) / len(words),
    ]
    assert scores(tiny("encoder"), predicted, gold) == pytest.approx(expected, abs=1e-5)


@pytest.fixture
def compass(tiny, monkeypatch):
    """A model in which phrases have known directions."""
    from keybench.models.embedding import SentenceEncoder

    vectors = {"tide": (1, 0), "tides": (0, 1), "moon": (0.6, 0.8), "wind": (-0.6, -0.8), "sea": (0, 1)}
    monkeypatch.setattr(
        SentenceEncoder, "embed", lambda _, texts: np.array([vectors[text] for text in texts], float)
    )
    return tiny("encoder")


def test_a_worked_example(compass):
    # "tides" has the stem of "tide", "moon" is nearest to "sea", and "wind" points away from both.
    precision, recall = (1 + 0.8 + 0) / 3, (1 + 1) / 2
    assert scores(compass, ["tides", "moon", "Moon", "wind"], ["tide", "sea"]) == pytest.approx(
        [precision, recall, 2 * precision / (precision + 1), (0.8 + 0.8 - 0.8 + 1 - 1 - 1) / 6, 1 / 4]
    )


def test_k_counts_distinct_phrases_and_gold_may_have_alternatives(compass):
    found = scores(compass, ["moon", "moon", "wind", "tide"], [["tide", "sea"]], ["SemP@2", "SemR@O", "SemR"])
    assert found == pytest.approx([0.4, 0.8, 1])


def test_a_prefix_narrows_both_sides(compass):
    names = ["present-SemP", "absent-SemP"]
    assert scores(compass, ["moon", "wind"], ["tide", "sea"], names, sources=["moon and tide"]) == [0.6, 0]


def test_no_phrases_score_zero(tiny):
    assert scores(tiny("encoder"), [], ["tide"]) == [0, 0, 0, 0, 0]


def test_duplicate_tokens_needs_neither_model_nor_gold():
    table = kb.score([["neural networks", "deep neural network", "learning"]], metrics=["duplicate-tokens"])
    assert table.iloc[0, 0] == pytest.approx(1 - 4 / 6)


def test_a_paraphrase_beats_an_unrelated_phrase(hub_model):
    model = hub_model("sentence-transformers/all-MiniLM-L6-v2")
    near, far = (
        scores(model, [each], ["heart attack"], ["SemF1"])[0] for each in ("cardiac arrest", "tax law")
    )
    assert near > far + 0.3
