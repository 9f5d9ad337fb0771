import pytest

from keybench.data.model import Document
from keybench.methods.keyphrase import language_model
from keybench.methods.keyphrase.shared import relatedness
from keybench.methods.registry import create_method
from keybench.methods.shared.sampling import draw
from keybench.methods.summary.shared import concepts
from tests.helpers import training_of

DOCUMENTS = [Document(str(n), (f"Word{n:03} is.",), summaries=(f"Word{n:03}.",)) for n in range(200)]


def drawn(documents, seed=0, characters=10_000, most=1000):
    return [int(document.id) for document in draw(documents, seed, characters, most).documents]


def test_a_sample_is_bounded_seeded_in_order_and_from_the_whole():
    chosen = drawn(DOCUMENTS, most=20)
    assert len(chosen) == 20 and chosen == sorted(chosen) and chosen[0] < 50 and chosen[-1] > 150
    assert chosen == drawn(DOCUMENTS, characters=20 * 11 + 5) != drawn(DOCUMENTS, seed=1, most=20)
    assert drawn(DOCUMENTS[::-1], most=20) == chosen[::-1]


def test_a_small_corpus_is_kept_whole_and_so_is_one_long_document():
    assert drawn(DOCUMENTS[:3]) == [0, 1, 2]
    assert drawn(DOCUMENTS[:1], characters=2) == [0]
    assert draw(DOCUMENTS, 0, 10_000).report("Trained on") == {}


@pytest.mark.parametrize(
    ("task", "name", "parameters"),
    [
        ("keyphrases", "language_model", {}),
        ("keyphrases", "keycluster", {}),
        ("keyphrases", "single_tpr", {"sample": 20, "topics": 2}),
        ("keyphrases", "fusion", {"members": ["tfidf", "language_model"]}),
        ("summaries", "coverage", {}),
    ],
)
def test_a_method_that_samples_says_what_it_used(monkeypatch, task, name, parameters):
    monkeypatch.setattr(language_model, "_SAMPLE_DOCUMENTS", 20)
    monkeypatch.setattr(relatedness, "_SAMPLE_DOCUMENTS", 20)
    monkeypatch.setattr(concepts, "MOST_TRAINING_CHARACTERS", 20 * 11)
    [note] = create_method(task, name, parameters).fit(training_of(DOCUMENTS, task))["report"]["notes"]
    assert "a seeded sample of 20 of the 200" in note
