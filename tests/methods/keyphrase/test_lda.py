"""The topic model, and the two methods built on it."""

import numpy as np
import pytest

from keybench.methods.keyphrase.shared.lda import TopicModel
from keybench.methods.keyphrase.shared.selection import phrase_fingerprints
from keybench.methods.keyphrase.single_tpr import SingleTpr
from keybench.methods.keyphrase.topical_pagerank import TopicalPageRank
from keybench.methods.state import State
from tests.helpers import corpus_of, predict, training_of

# Cat and dog belong to the first topic, tax to the second, and owl is unknown.
TEXT = "The cat, the dog, the tax, the owl."
MIXTURE = np.array([2.5, 1.5]) / 4  # the words of each topic, plus the prior of 1/2


@pytest.fixture
def state():
    fingerprints = phrase_fingerprints(["cat", "dog", "tax"], "en")
    order = np.argsort(fingerprints)
    return State(
        fingerprints=fingerprints[order], word_topic_counts=np.array([[3, 0], [1, 0], [0, 2]])[order]
    )


def walk(edges, teleport, damping):
    """Solved exactly. edges[i][j] leads from i to j; a node without any hands its mass to the teleport."""
    teleport = np.array(teleport) / sum(teleport)
    steps = np.array([np.array(row) / sum(row) if sum(row) else teleport for row in edges])
    return np.linalg.solve(np.eye(4) - damping * steps.T, (1 - damping) * teleport)


def scores(method, state):
    return [phrase.score for phrase in sorted(predict(method, [TEXT], state)[0], key=lambda each: each.spans)]


def test_a_documents_topics_follow_its_known_words(state):
    mixtures = TopicModel.stored(state).topic_given_item(corpus_of([TEXT, "", "Owls."]))
    assert mixtures == pytest.approx(np.array([MIXTURE, [0.5, 0.5], [0.5, 0.5]]))


def test_topical_pagerank_mixes_one_directed_walk_for_each_topic(state):
    forward = [[0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 0, 0]]
    walks = [walk(forward, [1, 1, 0, 0.5], 0.3), walk(forward, [0, 0, 1, 0.5], 0.3)]
    assert scores(TopicalPageRank(window=4), state) == pytest.approx(MIXTURE @ walks)


def test_single_tpr_restarts_by_cosine_and_gives_unknown_words_the_smallest(state):
    path = [[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1], [0, 0, 1, 0]]
    assert scores(SingleTpr(window=4), state) == pytest.approx(walk(path, [2.5, 2.5, 1.5, 1.5], 0.85))


def test_fitting_separates_two_subjects_and_follows_the_seed():
    texts = ["Cats, dogs, pets, fur, cats.", "Tax, debt, banks, loans, tax."] * 10
    method = SingleTpr(topics=2)
    fitted = method.fit(training_of(texts))
    pets, money = TopicModel.stored(fitted).topic_given_item(corpus_of(["Dogs and fur.", "Debt and banks."]))
    assert pets.argmax() != money.argmax() and min(pets.max(), money.max()) > 0.8
    assert fitted.to_bytes() != method.fit(training_of(texts, seed=1)).to_bytes()


def test_the_vocabulary_keeps_the_most_widespread_stems():
    fitted = SingleTpr(vocabulary=1).fit(training_of(["Cats, owls, owls, owls.", "Cats."]))
    assert fitted["fingerprints"].tolist() == phrase_fingerprints(["cat"], "en").tolist()
