"""Budgets, repeats and order, for every extractive method."""

from dataclasses import dataclass

import numpy as np
import pytest

from keybench.data.catalog.named_sets import load_dataset
from keybench.data.model import Document
from keybench.data.tasks import Budget
from keybench.errors import InputError
from keybench.methods.registry import bundles, create_method
from keybench.methods.summary.shared.base import SentenceRanker
from tests.helpers import predict, training_of

each_method = pytest.mark.parametrize("name", bundles()["extractive"])
CHINESE = "今天北京下了一场大雨。大雨让北京的交通陷入瘫痪。市民纷纷改乘地铁出行。气象台说明天天气转晴。"


@dataclass(frozen=True)
class Given(SentenceRanker):
    scores: tuple = ()

    def score(self, corpus, sentences, state):
        return np.array(self.scores)


def lines(method, text, size=100, unit="words", language="en"):
    method = create_method("summaries", method) if isinstance(method, str) else method
    return predict(method, [text], language=language, budget=Budget(size, unit))[0].text.splitlines()


@each_method
@pytest.mark.parametrize(
    "budget", [Budget(1, "words"), Budget(45, "words"), Budget(200, "characters")], ids=str
)
def test_an_untrained_summary_is_the_authors_wording_within_the_budget(name, budget):
    documents = load_dataset("sample_summaries").documents[:6]
    summaries = predict(create_method("summaries", name), documents, budget=budget)
    for document, summary in zip(documents, summaries, strict=True):
        words = summary.text.split()
        assert 0 < len(words if budget.unit == "words" else "".join(words)) <= budget.size
        text = " ".join(document.item("summaries").text.split())
        assert all(line in text for line in summary.text.splitlines())


@each_method
def test_a_budget_in_sentences_is_met(name):
    assert len(lines(name, "Owls hoot. Rivers flood. Bread rises. Snow melts.", 3, "sentences")) == 3


@each_method
def test_a_sentence_that_occurs_twice_is_used_once(name):
    summary = lines(name, ["The dam broke. Farms were lost.", "THE DAM BROKE! Help came late."])
    assert [line.lower()[:-1] for line in summary].count("the dam broke") == 1


@each_method
def test_texts_with_nothing_to_rate(name):
    method = create_method("summaries", name)
    assert [summary.text for summary in predict(method, ["", " \n", "It is so."])] == ["", "", "It is so."]
    assert [summary.text for summary in predict(method, [""])] == [""]
    assert predict(method, []) == []


@each_method
def test_chinese_budgets_count_characters_or_segmented_words(name):
    assert 0 < len("".join(lines(name, CHINESE, 25, "characters", "zh"))) <= 25
    assert 8 <= len("".join(lines(name, CHINESE, 8, "words", "zh"))) <= 16


def test_ties_go_to_the_earlier_sentence():
    assert lines(Given((1, 1, 1)), "Owls hoot. Rivers flood. Bread rises.", 4) == [
        "Owls hoot.",
        "Rivers flood.",
    ]


def test_room_is_filled_with_a_lesser_sentence_but_not_with_a_fragment():
    text = "One two three four five six. This one is too long to fit in there. Ends here. The last has five words."
    assert lines(Given((4, 3, 2, 1)), text, 13) == [
        "One two three four five six.",
        "The last has five words.",
    ]


def test_where_no_sentence_fits_the_best_is_cut():
    text = "Owls hoot at night. Rivers flood in spring."
    assert lines(Given((1, 2)), text, 2) == ["Rivers flood"]
    assert lines(Given((1, 2)), text, 8, "characters") == ["Rivers fl"]


def test_minus_infinity_leaves_a_sentence_out():
    assert lines(Given((-np.inf, -5)), "Owls hoot. Rivers flood.") == ["Rivers flood."]


def test_a_summary_opens_with_a_texts_first_sentence_and_then_follows_the_texts():
    cluster = ["Skip this. Ports closed.", "A quake struck. Power failed.", "Skip that. Help came."]
    summary = lines(Given((0, 1, 2, 3, 0, 4)), cluster, 4, "sentences")
    assert summary == ["A quake struck.", "Power failed.", "Ports closed.", "Help came."]


def test_a_wrapped_sentence_is_one_line():
    assert lines("textrank", "The river rose\nover its banks.") == ["The river rose over its banks."]


def test_scores_of_the_wrong_shape_are_refused():
    with pytest.raises(ValueError, match="each of the 2 sentences"):
        lines(Given((1,)), "Owls hoot. Rivers flood.")


def test_lead_is_the_opening_up_to_the_budget():
    assert lines("lead", "Owls hoot. Rivers flood in spring.", 4) == ["Owls hoot.", "Rivers flood"]
    assert "".join(lines("lead", CHINESE, 20, "characters", "zh")) == CHINESE[:20]
    given = Document("d", ("Owls hoot. Or so we hear.\nRivers flood.",), one_sentence_per_line=True)
    assert lines("lead", given, 1, "sentences") == ["Owls hoot. Or so we hear."]


def test_random_follows_its_seed():
    text = " ".join(f"Sentence number {number} is here." for number in range(30))
    first, again, other = (
        lines(create_method("summaries", "random", {"seed": n}), text, 20) for n in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize("name", ["textrank", "lexrank"])
def test_a_graph_past_the_limit_is_refused(name):
    with pytest.raises(InputError, match=r"7,000 sentences.*coverage"):
        lines(name, "Owls hoot.\n\n" * 7000)


@pytest.mark.parametrize("name", ["coverage", "stack_decoder", "clique"])
def test_training_on_unrelated_summaries_is_refused(name):
    documents = [Document("d", ("Owls hoot. Rivers flood.",), summaries=("Bread rises.",))]
    with pytest.raises(InputError, match="shares a word"):
        create_method("summaries", name).fit(training_of(documents, "summaries"))


@pytest.mark.parametrize("name", ["coverage", "stack_decoder", "clique"])
@pytest.mark.parametrize("text", ["Owls.", "It is. It was.", "Owls hoot. Rivers flood."])
def test_one_tiny_training_item_is_enough(name, text):
    method = create_method("summaries", name)
    state = method.fit(training_of([Document("d", (text,), summaries=(text,))], "summaries"))
    assert predict(method, ["Bread rises."], state)[0].text == "Bread rises."
