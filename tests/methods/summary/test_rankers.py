"""The unsupervised rankers, against worked examples and naive versions."""

import math
from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from keybench.data.catalog.named_sets import load_dataset
from keybench.data.tasks import Budget
from keybench.methods.registry import create_method
from keybench.methods.shared.reinforcement import reinforce
from keybench.methods.state import State
from keybench.methods.summary.shared.sentences import Sentences
from tests.helpers import corpus_of, predict, training_of

PETS = "Cats purr. Dogs bark. Cats chase dogs."


def scores(name, text, state=None, **parameters):
    corpus = corpus_of([text], "summaries")
    return create_method("summaries", name, parameters).score(corpus, Sentences.of(corpus), state or State())


def best(name, text, count, **parameters):
    method = create_method("summaries", name, parameters)
    return predict(method, [text], budget=Budget(count, "sentences"))[0].text.splitlines()


def stems_and_lengths(document):
    corpus = corpus_of([document], "summaries")
    spans = [np.arange(*corpus.sentence_bounds[n : n + 2]) for n in range(len(corpus.sentence_bounds) - 1)]
    words = [span[corpus.is_word[span]] for span in spans]
    return [corpus.stem[own[~corpus.is_stop[own]]].tolist() for own in words], [len(own) for own in words]


def tfisf(stems):
    vocabulary = list(dict.fromkeys(stem for own in stems for stem in own))
    counts = np.array([[own.count(stem) for stem in vocabulary] for own in stems])
    return counts * (1 + np.log(len(stems) / (counts > 0).sum(axis=0))), vocabulary


def cosines(stems):
    vectors = tfisf(stems)[0]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
    return vectors @ vectors.T * (1 - np.eye(len(stems)))


def networkx_ranks(weights):
    return list(nx.pagerank(nx.from_numpy_array(weights), tol=1e-12, max_iter=1000).values())


@pytest.fixture(params=[0, -1])
def document(request):
    return load_dataset("sample_summaries").documents[request.param]


@pytest.mark.parametrize("name", ["textrank", "lexrank", "reinforcement", "mmr"])
def test_the_sentence_that_joins_the_others_is_the_most_central(name):
    assert best(name, PETS, 1) == ["Cats chase dogs."]


@pytest.mark.parametrize("name", ["textrank", "lexrank", "reinforcement"])
def test_sentences_without_edges_score_the_same(name):
    assert scores(name, "Owls hoot. Rivers flood. Bread rises.") == pytest.approx([1 / 3] * 3)


def test_textrank_joins_sentences_of_one_word():
    assert scores("textrank", "Owls. Owls! Bread.")[0] == pytest.approx(20 / 43)


def test_textrank_agrees_with_networkx(document):
    stems, lengths = stems_and_lengths(document)
    weights = np.zeros((len(stems), len(stems)))
    for i, j in combinations(range(len(stems)), 2):
        weights[i, j] = weights[j, i] = len({*stems[i]} & {*stems[j]}) / math.log(lengths[i] * lengths[j])
    assert scores("textrank", document) == pytest.approx(networkx_ranks(weights), abs=1e-6)


@pytest.mark.parametrize("threshold", [None, 0.1])
def test_lexrank_agrees_with_networkx(document, threshold):
    weights = cosines(stems_and_lengths(document)[0])
    expected = networkx_ranks(weights if threshold is None else 1.0 * (weights > threshold))
    assert scores("lexrank", document, threshold=threshold) == pytest.approx(expected, abs=1e-6)


def test_reinforcement_agrees_with_dense_matrices(document):
    def rn(matrix):
        return matrix / matrix.sum(axis=1, keepdims=True).clip(min=1e-300)

    stems = stems_and_lengths(document)[0]
    weights, vocabulary = tfisf(stems)
    counts, pairs = Counter(stem for own in stems for stem in own), np.zeros((len(vocabulary),) * 2)
    for own in stems:
        for (i, a), (j, b) in combinations(enumerate(own), 2):
            if j - i < 5 and a != b:
                pairs[vocabulary.index(a), vocabulary.index(b)] += counts.total() / counts[a] / counts[b]
    similar, holds = np.log((pairs + pairs.T).clip(min=1)), rn(weights)
    u, v = np.full(len(stems), 1 / len(stems)), np.full(len(vocabulary), 1 / len(vocabulary))
    for _ in range(300):
        u, v = rn(cosines(stems)).T @ u + rn(holds.T).T @ v, rn(similar).T @ v + holds.T @ u
        u, v = u / u.sum(), v / v.sum()
    found = reinforce(Sentences.of(corpus_of([document], "summaries")), 5, 0.5)
    assert np.concatenate(found) == pytest.approx(np.concatenate([u, v]), abs=2e-5)


def test_reinforcement_finds_the_phrase_that_runs_through_the_text():
    text = "Solar panels are cheap. Farmers buy solar panels. Rain cleans solar panels."
    assert predict(create_method("keyphrases", "reinforcement"), [text])[0][0].text == "Solar panels"


def test_mmr_trades_relevance_for_novelty():
    text = "Storms flood coastal towns. Storms flood coastal farms. Bakers sell bread."
    assert best("mmr", text, 2, relevance=1)[1] == "Storms flood coastal farms."
    assert best("mmr", text, 2, relevance=0.3)[1] == "Bakers sell bread."


def test_sumbasic_turns_to_other_words_once_one_is_used():
    text = "Rain falls. Rain pours. Rain drips. Wind blows. Wind howls."
    assert scores("sumbasic", text) == pytest.approx([0.2, 0.2, 0.2, 0.15, 0.15])
    assert best("sumbasic", text, 2) == ["Rain falls.", "Wind blows."]


def test_sumbasic_takes_a_sentence_with_the_most_probable_word():
    text = "Wind. Wind howls. Rain soaks old barns. Rain fills deep wells. Rain ruins ripe hay."
    assert best("sumbasic", text, 1) == ["Rain soaks old barns."]


def test_centroid_adds_its_three_parts():
    # Centroid 3, 3, 5 of 5; position 1, 2/3, 1/3; overlap with the first sentence 2, 0, 1 of 2.
    expected = [0.6 + 1 + 1, 0.6 + 2 / 3, 1 + 1 / 3 + 0.5]
    assert scores("centroid", PETS, position=1, first_sentence=1) == pytest.approx(expected)


def test_centroid_discounts_words_that_every_text_has():
    state = create_method("summaries", "centroid").fit(training_of([["Cats purr."] * 5], "summaries"))
    cats, dogs, _ = scores("centroid", PETS, state, position=0, first_sentence=0)
    assert (state["documents"], cats / dogs) == (5, pytest.approx(math.log(7 / 6) / math.log(7)))


def test_centroid_avoids_overlap_with_chosen_sentences():
    text = "Storms flood coastal towns. Storms flood coastal farms. Bakers sell bread."
    assert best("centroid", text, 2, redundancy=0)[1] == "Storms flood coastal farms."
    assert best("centroid", text, 2, redundancy=2)[1] == "Bakers sell bread."
