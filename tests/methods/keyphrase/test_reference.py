from dataclasses import replace

import pytest

from keybench.methods.base import Batch
from keybench.methods.keyphrase.shared.reference import Reference
from keybench.methods.keyphrase.shared.selection import phrase_fingerprints
from keybench.methods.keyphrase.shared.terms import content_words
from keybench.methods.registry import create_method
from keybench.methods.state import State
from tests.helpers import corpus_of, training_of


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
