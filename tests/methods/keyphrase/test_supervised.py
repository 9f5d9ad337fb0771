import math
import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from keybench.data.catalog.named_sets import load_dataset
from keybench.data.model import Document
from keybench.errors import InputError
from keybench.methods.base import Batch
from keybench.methods.keyphrase.lambdamart import LambdaMart
from keybench.methods.keyphrase.ranksvm import RankSvm, pairs
from keybench.methods.keyphrase.shared.supervised import examples, relatedness
from keybench.methods.keyphrase.shared.supervised.base import Rows
from keybench.methods.keyphrase.shared.supervised.memory import Memory
from keybench.methods.keyphrase.shared.supervised.network import fit_networks, network_scores
from keybench.methods.registry import create_method
from keybench.methods.shared import counting
from keybench.methods.state import State
from keybench.metrics.phrases import PhraseNormalizer
from tests.helpers import corpus_of, predict, training_of

each_method = pytest.mark.parametrize("name", ["kea", "ranksvm", "lambdamart"])
each_ranker = pytest.mark.parametrize("name", ["ranksvm", "lambdamart"])


@cache
def sample():
    return load_dataset("sample_keyphrases")


def method(name, **parameters):
    return create_method("keyphrases", name, parameters)


def labelled(text, *gold):
    return Document("d", (text,), keyphrases=tuple((phrase,) for phrase in gold))


def rows_of(values, is_gold, bounds):
    return Rows(np.array(values, np.float32)[:, None], np.array(is_gold, bool), np.array(bounds))


def hits(ranker, state, documents, language="en"):
    normalizer, total = PhraseNormalizer(language), 0
    for document, phrases in zip(documents, predict(ranker, documents, state, language), strict=True):
        gold = {normalizer.gold(form) for forms in document.keyphrases for form in forms}
        total += len(gold & {normalizer.predicted(phrase.text) for phrase in phrases[:5]})
    return total


def test_worked_example_of_the_svm():
    # The values have deviation 1. The differences within documents are 2, 0 and 2, all inside the margin,
    # so w = 2c Σd / (1 + 2c Σd²).
    rows = rows_of([1, -1, 1, 1, -1, -1], [1, 0, 0, 1, 0, 1], [0, 3, 5, 6])
    assert RankSvm(c=0.5).learn(rows, 0)["weights"] == pytest.approx([4 / 9], rel=1e-3)


def test_pairs_stay_within_a_document_and_within_their_bound():
    rows = rows_of([0] * 7, [1, 0, 1, 1, 0, 0, 1], [0, 3, 4, 7])
    everything = {(0, 1), (2, 1), (6, 4), (6, 5)}
    assert set(zip(*pairs(rows, 100, 0), strict=True)) == everything
    assert len(set(zip(*pairs(rows, 3, 0), strict=True)) & everything) == 3


def test_worked_example_of_the_boosting():
    # A pair whose scores differ by s has p = 1 / (1 + e^s), and Newton's step is p / (p (1 - p)) = 1 + e^-s.
    rows = rows_of([1, 0] * 20, [1, 0] * 20, range(0, 41, 2))
    ranker = LambdaMart(trees=2, learning_rate=0.1, linear_weight=0, network_weight=0)
    gold = 0.1 * 2 + 0.1 * (1 + math.exp(-0.4))
    assert ranker.rate(rows.values[:2], ranker.learn(rows, 0)) == pytest.approx([gold, -gold], rel=1e-4)


@each_ranker
def test_fifteen_documents_teach_more_than_tfidf_knows(name):
    training, documents = training_of(list(sample().train)[:15]), sample().documents
    baseline = method("tfidf", candidates={"kind": "inner_stop_ngrams", "max_words": 5})
    learned, unlearned = (hits(each, each.fit(training), documents) for each in (method(name), baseline))
    assert learned > 1.3 * unlearned


@each_method
def test_the_state_is_the_same_whatever_the_batches_and_unlabelled_documents(name, capfd):
    documents = list(sample().train)[:8]
    singly = replace(
        training_of([Document("none", ("Tides rise.",)), *documents, labelled("Moons set.")]),
        analyze=lambda given: (Batch(corpus_of([each]), [each]) for each in given),
    )
    assert method(name).fit(singly).to_bytes() == method(name).fit(training_of(documents)).to_bytes()
    assert capfd.readouterr() == ("", "")


@each_method
@pytest.mark.parametrize(
    ("language", "text", "gold"),
    [
        ("zh", "{}是重点。今天天气很好。", ["熊猫", "火车", "森林", "大米", "钢琴", "玻璃"]),
        ("fi", "{}, ja sitten talo tai kissa.", ["järvi", "metsä", "sauna", "lumi", "poro", "laiva"]),
    ],
)
def test_other_languages(name, language, text, gold):
    documents = [labelled(text.format(word), word) for word in gold]
    state = method(name).fit(training_of(documents[:-1], language=language))
    assert predict(method(name), documents[-1:], state, language)[0][0].text == gold[-1]


@each_method
def test_one_tiny_document_is_enough_to_fit(name):
    state = method(name).fit(training_of([labelled("Tides, moons.", "tide")]))
    assert {phrase.text for phrase in predict(method(name), ["Owls, bats."], state)[0]} == {"Owls", "bats"}


@each_method
def test_training_without_a_match_names_the_likely_causes(name):
    with pytest.raises(InputError, match=r"No candidate .* matches any gold .*'tide; moon'.*Likely causes"):
        method(name).fit(training_of([labelled("Tides follow moons.", "tide; moon"), labelled("", "sand")]))
    with pytest.raises(InputError, match="No training document has keyphrases"):
        method(name).fit(training_of(["Tides follow moons."]))


@each_ranker
def test_training_with_nothing_but_gold_is_refused(name):
    with pytest.raises(InputError, match="no order to learn"):
        method(name).fit(training_of([labelled("Tides.", "tide")]))


def test_stemmed_training_gold_is_matched():
    training = training_of([labelled("Tides, databases.", "databas")], gold_stemmer="porter")
    assert method("kea").fit(training)["totals"]["phrase.gold"] == 1


def test_candidates_beyond_the_shortlist_follow_it():
    ranker = method("ranksvm", shortlist=3)
    state = ranker.fit(training_of(sample().train))
    phrases = predict(ranker, ["Owls, bats, elk, mice, moles, voles."], state)[0]
    assert len(phrases) == 6
    assert np.diff([phrase.score for phrase in phrases[2:]]) == pytest.approx([-4 / 3, -1 / 3, -1 / 3])


@each_ranker
def test_a_saved_model_keeps_its_lists(name, tmp_path):
    (path := tmp_path / "list").write_text("tide\nsand\nbat\n")
    off = dict.fromkeys(("statistical", "structural", "syntactic", "relatedness"), False)
    ranker = method(name, features={**off, "lists": [str(path)]})
    training = training_of([labelled("Tides, moons.", "tide"), labelled("Mud, sand.", "sand")])
    saved = ranker.fit(training).to_bytes()
    path.unlink()
    assert not ranker.uses_tags
    assert predict(ranker, ["Owls, bats, elk."], State.from_bytes(saved))[0][0].text == "bats"


def test_every_document_is_counted_and_only_the_rows_are_sampled():
    documents = [labelled(f"a{n:03}, common.", f"a{n:03}") for n in range(100)]
    fitted = examples.Examples(training_of(documents), method("kea").candidates, ["phrase"])
    ((batch, memory),) = fitted.rows(lambda candidates: candidates, most=10)
    others = memory.count("phrase.seen", batch.candidates.item, batch.candidates.fingerprint)
    assert others.tolist() == [0, 99] * 5
    assert fitted.state["report"]["notes"] == [
        "Counted phrases in all 100 labelled documents, and fitted the ranker on a seeded sample of 5 of those."
    ]


def test_under_a_floor_a_training_document_sees_what_a_new_one_would(monkeypatch):
    monkeypatch.setattr(counting, "MOST_KEYS", 2)
    texts = ["Sand, moon, tide.", "Moon, tide.", "Tide."]
    training = training_of([labelled(text, "tide") for text in texts])
    fitted = examples.Examples(training, method("kea").candidates, ["phrase"])
    ((batch, memory),) = fitted.rows(lambda candidates: candidates)
    keys = batch.candidates.item[:3], batch.candidates.fingerprint[:3]
    assert Memory(fitted.state).count("phrase.seen", *keys).tolist() == [0, 2, 3]
    assert memory.count("phrase.seen", *keys).tolist() == [0, 0, 2]
    assert "fewer than 2 training documents" in fitted.state["report"]["notes"][0]


def test_rivals_are_sought_in_a_bounded_number_of_occurrences():
    candidates = method("lambdamart").candidates.select(corpus_of(["data " * 5000]))
    assert len(relatedness._early_occurrences(candidates).start) == 500 * len(candidates)


def test_importing_the_methods_loads_no_learner():
    code = "import sys, keybench.methods.keyphrase.lambdamart; print(sorted(sys.modules))"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "'numpy'" in loaded
    assert "'sklearn'" not in loaded
    assert "'lightgbm'" not in loaded


def test_the_networks_learn_what_no_line_can_and_rate_a_row_the_same_in_any_batch():
    values = np.random.default_rng(0).normal(size=(3000, 2)).astype(np.float32)
    is_gold = values[:, 0] * values[:, 1] > 0
    state = fit_networks(Rows(values, is_gold, np.array([0, 3000])), seed=0)
    scores = network_scores(values, state)
    assert np.mean((scores > np.median(scores)) == is_gold) > 0.9
    assert [network_scores(row[None], state)[0] for row in values[:50]] == scores[:50].tolist()
