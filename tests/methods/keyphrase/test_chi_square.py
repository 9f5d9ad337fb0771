import numpy as np
import pytest

from keybench.methods.keyphrase.chi_square import ChiSquare, _clusters
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from tests.helpers import predict

# Of the 12 terms, ant and bee are frequent. Their sentences hold 8 and 6 terms.
TEXT = "Ant, bee. Ant, cow. Ant, cow. Ant, dog. Bee, dog. Bee, elk."


def scores(text, **parameters):
    method = ChiSquare(CandidateSelection("ngrams", max_words=4), 4, **parameters)
    return {phrase.text.lower(): phrase.score for phrase in predict(method, [text])[0]}


def summand(observed, expected):
    return (observed - expected) ** 2 / expected


def test_worked_example():
    found = scores(TEXT, frequent_share=0.5, robust=False)
    assert found["cow"] == pytest.approx(summand(2, 4 * 8 / 12) + summand(0, 4 * 6 / 12))
    assert found["ant"] == pytest.approx(summand(1, 8 * 6 / 12))  # and nothing for ant with itself


def test_the_robust_form_leaves_out_the_largest_summand():
    assert scores(TEXT, frequent_share=0.5)["cow"] == pytest.approx(summand(2, 4 * 8 / 12))


def test_without_sentence_length_the_expectation_follows_frequency():
    found = scores(TEXT, frequent_share=0.5, robust=False, sentence_length=False)
    assert found["cow"] == pytest.approx(summand(2, 2 * 4 / 7) + summand(0, 2 * 3 / 7))


def test_terms_that_occur_together_are_one_cluster():
    # Of 12 terms, ant, bee and cow are frequent, and ant and bee share both their sentences out of seven.
    text = "Ant, bee, dog. Ant, bee. Cow, elk. Cow. Fox. Gnu. Hen, ibis."
    with_ant, with_cow = summand(1, 3 * 5 / 12), summand(0, 3 * 3 / 12)
    assert scores(text, frequent_share=0.5, robust=False)["dog"] == pytest.approx(with_ant + with_cow)
    apart = scores(text, frequent_share=0.5, robust=False, cluster=False)
    assert apart["dog"] == pytest.approx(2 * with_ant + with_cow)


def test_terms_with_the_same_company_are_one_cluster():
    # Ant and bee never meet, but each stands only with cow, which attracts neither.
    text = "Ant, cow. Ant, cow. Bee, cow. Bee, cow. Dog."
    together = scores(text, frequent_share=0.85, robust=False)
    assert together["dog"] == pytest.approx(2 * summand(0, 8 / 9))


def test_two_terms_are_ranked_by_frequency():
    assert scores("Ant. Bee. Bee.") == {"bee": 2, "ant": 1}


def test_the_floor_for_phrases_falls_to_the_most_frequent_one():
    assert [phrase for phrase in scores("Red fox. Red fox. Grey wolf.") if " " in phrase] == ["red fox"]


def test_a_chain_of_attracted_terms_is_not_one_cluster():
    held = np.eye(6, 20) + np.eye(6, 20, 1)  # each term shares a sentence with the next
    assert _clusters(held).tolist() == [0, 0, 1, 1, 2, 2]


def test_one_cluster_is_taken_apart_and_not_ranked_by_frequency():
    text = "Ant, bee, cow, dog. Ant, bee, cow. Elk. Fox. Gnu. Hen."
    assert scores(text, frequent_share=0.5) == scores(text, frequent_share=0.5, cluster=False)


def test_an_abstracts_phrases_count_though_they_occur_once():
    found = predict(ChiSquare(), ["The red fox and the red fox saw a grey wolf. The hen has an egg."])[0]
    assert "grey wolf" in [phrase.text for phrase in found]
