from dataclasses import replace

import pytest

from keybench.methods.base import Batch
from keybench.methods.keyphrase.shared.reference import Reference, sampled
from keybench.methods.keyphrase.shared.selection import phrase_fingerprints
from keybench.methods.keyphrase.shared.terms import content_words
from keybench.methods.registry import create_method
from keybench.methods.state import State
from tests.helpers import corpus_of, training_of


def sample_ids(texts, documents=1000, characters=10_000, seed=0):
    return [int(each.id) for each in sampled(training_of(texts, seed=seed), documents, characters).documents]


def test_a_sample_is_bounded_seeded_and_in_order():
    texts = ["0123456789"] * 200
    chosen = sample_ids(texts, documents=20)
    assert len(chosen) == 20 and chosen == sorted(chosen) and chosen[0] < 100 < chosen[-1]
    assert chosen == sample_ids(texts, characters=205) != sample_ids(texts, documents=20, seed=1)


def test_a_small_corpus_is_kept_whole_and_so_is_one_long_document():
    assert sample_ids(["a", "b", "c"]) == [0, 1, 2]
    assert sample_ids(["long text"], characters=2) == [0]


def test_counts_survive_being_saved():
    counted = Reference.of(training_of(["Cats and a cat.", "", "Dogs and cats."]), content_words)
    reference = Reference.stored(State.from_bytes(State(counted.entries()).to_bytes()))
    assert reference.documents == 3
    assert reference.documents_with(phrase_fingerprints(["cat", "dog", "owl"], "en")).tolist() == [2, 1, 0]


@pytest.mark.parametrize(
    "name", ["kpminer", "language_model", "single_tpr", "keycluster", "community_cluster", "fusion"]
)
@pytest.mark.parametrize(
    "texts", [[], [""], ["Cats chase mice.", "", "Dogs chase cats.", "Old mice eat cheese."]]
)
def test_the_state_is_the_same_for_any_batch_size(name, texts):
    method, training = create_method("keyphrases", name), training_of(texts)
    one_by_one = replace(training, analyze=lambda documents: (Batch(corpus_of([d]), [d]) for d in documents))
    assert method.fit(training).to_bytes() == method.fit(one_by_one).to_bytes()
