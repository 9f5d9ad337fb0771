"""Coverage with its concepts and compression, and the oracle."""

import numpy as np
import pytest

from keybench.data.catalog.named_sets import load_dataset
from keybench.data.model import Document
from keybench.data.tasks import Budget
from keybench.methods.base import Batch
from keybench.methods.registry import create_method
from keybench.methods.summary.shared.compression import shorter_wordings
from keybench.methods.summary.shared.concepts import Concepts
from keybench.metrics.rouge.table import rouge_table
from tests.helpers import corpus_of, predict, training_of


def coverage(text, words, **parameters):
    return predict(create_method("summaries", "coverage", parameters), [text], budget=Budget(words, "words"))[
        0
    ].text


def oracle(text, gold, budget, language="en", **parameters):
    documents = [Document("d", (text,), summaries=gold)]
    batch = Batch(corpus_of(documents, "summaries", language), documents)
    return create_method("summaries", "oracle", parameters).predict_from_gold(batch, budget, None)[0].text


def test_concepts_are_counted_in_their_own_items_references():
    documents = [
        Document("a", ("Owls hoot. Bats fly.",), summaries=("An owl hoots, owls hoot.", "Bats.", " ")),
        Document("b", ("Owls hoot.",), summaries=("Hoot.",)),
    ]
    counts = Concepts.of(corpus_of(documents, "summaries")).count_in_references(documents)
    # owl, owl hoot, hoot, bat, bat fly, fly; then owl, owl hoot, hoot
    assert counts.tolist() == [1, 1, 1, 0.5, 0, 0, 0, 0, 1]


def test_an_event_that_every_text_reports_is_told_once_and_first():
    cluster = [
        "A strong earthquake struck northern Chile on Monday, killing twelve people. "
        "Rescue teams with dogs searched collapsed houses through the night.",
        "A powerful earthquake struck northern Chile early on Monday, killing twelve people. "
        "The president declared a state of emergency in two provinces.",
        "Twelve people were killed when a strong earthquake struck northern Chile on Monday.",
    ]
    assert ["earthquake" in line for line in coverage(cluster, 40).splitlines()] == [True, False, False]


def test_training_learns_the_cue_of_the_sentence_that_references_repeat():
    chance = np.random.default_rng(0)

    def document(number):
        starts = chance.permutation(["We propose", "Others tried", "Critics doubt", "Tests show"])
        sentences = [
            f"{start} {' '.join(f'w{n}' for n in chance.integers(9999, size=7))}." for start in starts
        ]
        wanted = next(sentence for sentence in sentences if sentence.startswith("We"))
        return Document(str(number), (" ".join(sentences),), summaries=(wanted.removeprefix("We propose"),))

    method = create_method("summaries", "coverage")
    state = method.fit(training_of(list(map(document, range(60))), "summaries"))
    summaries = predict(method, list(map(document, range(10))), state, budget=Budget(1, "sentences"))
    assert {summary.text[:10] for summary in summaries} == {"We propose"}


@pytest.mark.parametrize(
    ("sentence", "shortest"),
    [
        ("However, the council voted Monday to close {}.", "The council voted to close {}."),
        ("The mayor, who is 61, wants to close {}.", "The mayor wants to close {}."),
        ("Ann Lee, the new mayor, will close {}.", "Ann Lee will close {}."),
        ("Citing costs, the transport board (TB) will close {}.", "The transport board will close {}."),
        ("The board will close {}, angering drivers.", "The board will close {}."),
        ("The board will close {}, according to drivers.", None),
        ("The board will close {}, providing funds arrive.", None),
        ("The board said Monday was the last day of {}.", None),
        ("The board has shut {} since Monday.", None),
        ('"But we voted Monday to close {}," she said.', None),
    ],
)
def test_compression_drops_asides_only(sentence, shortest):
    bridge = "the old bridge over the river"
    wordings = [wording for wording, _ in shorter_wordings(sentence.format(bridge))]
    assert min(wordings, key=len, default=None) == (shortest and shortest.format(bridge))


def test_compression_makes_room_for_another_sentence():
    text = (
        "The mayor, who is a keen\ncyclist, wants to close the old river bridge. "
        "Drivers face a long detour through several northern suburbs."
    )
    assert len(coverage(text, 18).splitlines()) == 1
    assert (
        coverage(text, 18, compress=True).splitlines()[0] == "The mayor wants to close the old river bridge."
    )


def test_the_oracle_returns_the_sentences_of_the_reference_and_no_more():
    text = "Owls hoot at night. The river floods the farms. Bread rises in the oven."
    found = oracle(text, ("Bread rises in the oven. Owls hoot at night.",), Budget(100, "words"))
    assert found == "Owls hoot at night.\nBread rises in the oven."
    assert oracle(text, None, Budget(100, "words")) == ""


def test_the_oracle_follows_the_best_reference_or_all():
    text, references = (
        "Owls hoot. Rivers flood farms.",
        ("Owls hoot.", "Rivers flood towns.", "Big rivers flood."),
    )
    assert oracle(text, references, Budget(1, "sentences")) == "Owls hoot."
    assert oracle(text, references, Budget(1, "sentences"), references="mean") == "Rivers flood farms."


def test_the_oracle_may_cut_a_sentence():
    assert oracle("好。北京今天下了大雨。", ("北京今天",), Budget(4, "characters"), "zh") == "北京今天"


@pytest.mark.parametrize(
    ("name", "floors"),
    [("lexrank", (35.5, 7.3)), ("stack_decoder", (37, 8)), ("clique", (37, 8)), ("coverage", (40, 10.2))],
)
def test_untrained_methods_reach_their_floors_on_duc2004(shared, name, floors):
    documents = load_dataset("duc2004").documents
    summaries = [summary.text for summary in predict(create_method("summaries", name), documents)]
    table = rouge_table(summaries, [each.summaries for each in documents], "duc", ["ROUGE-1-R", "ROUGE-2-R"])
    assert (100 * table.mean().to_numpy() >= floors).all()
