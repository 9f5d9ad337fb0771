import numpy as np
import pytest

from keybench.methods.keyphrase.keycluster import KeyCluster
from keybench.methods.keyphrase.shared import exemplars
from tests.helpers import predict, training_of

CLUSTERINGS = ["spectral", "hierarchical", "affinity_propagation"]
# Two stars, with the centres 1 and 4 and a faint link between them.
STARS = np.zeros((6, 6))
STARS[[0, 1, 3, 4, 0, 3, 2], [1, 2, 4, 5, 2, 5, 3]] = [5, 5, 5, 5, 2, 2, 0.1]
STARS += STARS.T


def test_hierarchical_exemplars_are_the_centres():
    assert sorted(exemplars.hierarchical(STARS, 2)) == [1, 4]


def test_spectral_clustering_takes_one_exemplar_from_each_star():
    assert sorted(exemplars.spectral(STARS, 2) // 3) == [0, 1]


def test_affinity_propagation_finds_the_centres():
    assert sorted(exemplars.affinity_propagation(STARS)) == [1, 4]


def test_worked_example():
    # The neighbours are solar-power twice, solar-heat and cold-rain. Two clusters have the exemplars
    # solar (their centre) and cold (the earlier of two), so "heat" alone holds none.
    method = KeyCluster(clustering="hierarchical", window=2, cluster_share=0.4)
    (phrases,) = predict(method, ["Solar power. Solar power. Solar heat. Cold rain. The heat."])
    assert [phrase[:2] for phrase in phrases] == [("Solar power", 1), ("Solar heat", 1), ("Cold rain", 1)]


def test_common_single_words_are_dropped_unless_nothing_is_left():
    method = KeyCluster(cluster_share=1)
    state = method.fit(training_of(["The system.", "A system.", "A volcano."]))
    found = predict(method, ["The system and the volcano and the solar system.", "The system."], state)
    assert [[phrase.text for phrase in phrases] for phrases in found] == [
        ["solar system", "volcano"],
        ["system"],
    ]


@pytest.mark.parametrize("clustering", CLUSTERINGS)
@pytest.mark.parametrize("relatedness", ["cooccurrence", "cosine", "pmi", "ngd"])
@pytest.mark.parametrize("cluster_share", [0, 2 / 3, 1])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_every_setting_finds_phrases_in_tiny_texts(clustering, relatedness, cluster_share):
    texts = ["Volcanoes.", "Cold rain.", "Cold rain and warm wind. " + "It is so. " * 5 + "Volcanoes."]
    method = KeyCluster(clustering=clustering, relatedness=relatedness, cluster_share=cluster_share)
    assert all(predict(method, texts, method.fit(training_of(texts))))
