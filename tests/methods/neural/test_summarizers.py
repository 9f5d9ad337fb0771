import random
from dataclasses import replace

import pytest

from keybench.data.model import Document
from keybench.data.tasks import Budget
from keybench.errors import InputError
from keybench.methods.base import Summary
from keybench.methods.neural.settings import Classifier, Search
from keybench.methods.neural.summarizers import CopyNet, Seq2Seq, TsSeq2Seq
from keybench.methods.state import State
from tests.helpers import predict, training_of
from tests.methods.neural.toys import TINY, filler, greetings, pair

torch = pytest.importorskip("torch")


def written(*arguments, **options):
    return [summary.text for summary in predict(*arguments, **options)]


def test_attention_learns_to_reverse_a_sequence():
    rng = random.Random(0)
    texts = list(dict.fromkeys("".join(rng.choices("abcdefgh", k=rng.randint(5, 9))) for _ in range(1300)))
    unseen, seen = texts[:50], texts[50:]
    method = Seq2Seq(**TINY, tokens="characters", epochs=7, search=Search(no_repeat=0))
    state = method.fit(training_of([pair(text, text[::-1]) for text in seen], "summaries"))

    def reversed_rightly(state):
        return sum(
            output == text[::-1] for output, text in zip(written(method, unseen, state), unseen, strict=True)
        )

    blind = {"summarizer.attention_score.weight": 0 * state["summarizer.attention_score.weight"]}
    assert reversed_rightly(state) >= 40
    assert reversed_rightly(State(state | blind)) <= 10


def test_copynet_writes_a_word_outside_its_vocabulary(greeter):
    method, state = greeter
    assert "Zanzibar" not in state["vocabulary"]
    assert written(method, ["the dog saw mr Zanzibar ran"], state) == ["hello Zanzibar"]


def test_seq2seq_writes_only_words_of_its_vocabulary():
    method = Seq2Seq(**TINY, vocabulary=10, epochs=2)
    state = method.fit(training_of(greetings(100), "summaries"))
    [summary] = written(method, ["the dog saw mr Zanzibar ran"], state)
    assert summary.startswith("hello")
    assert set(summary.split()) <= set(state["vocabulary"][4:])


@pytest.mark.parametrize("place", ["encoder", "decoder", "both"])
def test_the_category_changes_the_output_where_only_it_tells_the_answer(place):
    rng, answers = random.Random(0), {"sport": "team wins", "money": "shares fall"}
    texts = [filler(rng, 6) for _ in range(80)]
    documents = [pair(text, answer, category) for text in texts for category, answer in answers.items()]
    method = TsSeq2Seq(**TINY, epochs=4, category_in=place, classifier=Classifier(filters=4, epochs=1))
    state = method.fit(training_of(documents, "summaries"))
    asked = [Document("d", ("the dog ran",), category=category) for category in answers]
    assert written(method, asked, state) == list(answers.values())


def test_a_summary_does_not_depend_on_its_batch(greeter):
    method, state = greeter
    texts = [document.sources[0] for document in greetings(40, seed=1)] + ["", "cat", "odd words only"]
    assert predict(method, texts, state) == [predict(method, [text], state)[0] for text in texts]


def test_empty_texts_get_empty_summaries(greeter):
    method, state = greeter
    assert predict(method, ["", " \n"], state) == [Summary(""), Summary("")]
    assert predict(method, [], state) == []


@pytest.mark.parametrize(
    ("budget", "expected"),
    [
        (Budget(1, "words"), "hello"),
        (Budget(7, "characters"), "hello Za"),
        (Budget(1, "sentences"), "hello Zanzibar"),
    ],
)
def test_summaries_keep_to_the_budget(greeter, budget, expected):
    method, state = greeter
    assert written(method, ["the mr Zanzibar ran"], state, budget=budget) == [expected]


def test_a_text_past_max_input_is_flagged(greeter):
    method, state = greeter
    flags = [summary.flags for summary in predict(method, ["dog " * 12, "dog " * 13], state)]
    assert flags == [(), ("input truncated",)]


def test_the_state_survives_saving(greeter):
    method, state = greeter
    assert written(method, ["big mr Who saw"], State.from_bytes(state.to_bytes())) == ["hello Who"]


def test_the_report_has_loss_curves_and_counts_what_was_cut():
    state = CopyNet(**TINY, epochs=2, max_output=1).fit(training_of(greetings(40), "summaries"))
    assert state["report"]["notes"][0].startswith("Trained on 38 pairs and validated on 2.")
    assert state["report"]["notes"][1:] == ["40 training summaries were cut to 1 words (max_output)."]
    curves = state["report"]["curves"]["Summarizer loss"]
    assert len(curves["validation"]) == 2
    assert curves["training"][1] < curves["training"][0]


@pytest.mark.parametrize(
    "documents", [[], [pair("a b", "a"), pair("a b", "b")], [pair("a", ""), pair("", "b")]]
)
def test_too_little_training_data_is_refused(documents):
    with pytest.raises(InputError, match="at least 2 different training texts"):
        Seq2Seq().fit(training_of(documents, "summaries"))


def test_the_paper_size_trains_with_rmsprop_and_yields_to_given_values():
    method = CopyNet(size="paper", epochs=1)
    assert (method.sizes.units, method.sizes.embedding, method.sizes.vocabulary) == (500, 300, 10_000)
    method = replace(method, units=20)
    assert method.sizes.optimizer == "rmsprop"
    state = method.fit(training_of(greetings(4), "summaries"))
    assert state["summarizer.readout.weight"].shape == (300, 40)
