import numpy as np
import pandas as pd
import pytest
from sacrebleu import corpus_bleu

import keybench as kb

SUMMARIES = ["the river rose over the old town", "cats like warm milk a lot"]
REFERENCES = [["the river rose over the town", "floods came"], "cats like warm milk"]


def test_it_gives_what_rouge_gives_for_one_system_or_several():
    for summaries in SUMMARIES, {"one": SUMMARIES, "two": SUMMARIES[::-1]}:
        options = {"protocol": "rouge-score", "multi_reference": "mean"}
        table, expected = (
            kb.score(summaries, REFERENCES, **options),
            kb.rouge(summaries, REFERENCES, **options),
        )
        pd.testing.assert_frame_equal(table, expected)
        assert set(table.attrs["signature"].values()) == {expected.attrs["signature"]}


def test_the_overall_score_pools_counts_where_the_metric_does():
    references = ["the river rose over the town", "cats like warm milk"]
    table = kb.score(SUMMARIES, references, "BLEU")
    assert 100 * table.attrs["score"]["BLEU"] == pytest.approx(corpus_bleu(SUMMARIES, [references]).score)


def test_keyphrases_are_lists_or_raw_answers_and_an_item_without_gold_has_no_value():
    predicted = [["tidal turbines", "wind"], "1. moon\n2. sea", ["sea"]]
    table = kb.score(predicted, [["tidal turbine"], "moon; sea", []], ["P@M"])
    assert table["P@M"].tolist() == pytest.approx([0.5, 1, np.nan], nan_ok=True)
    assert table.attrs["score"] == {"P@M": 0.75}


def test_a_users_metric_sees_the_source_and_the_references():
    def sizes(document, prediction):
        return 100 * len(document.text) + 10 * len(document.summaries) + len(prediction)

    assert kb.score(["a", "bb"], REFERENCES, [sizes], sources=["xxx", "y"])["sizes"].tolist() == [321, 112]


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((SUMMARIES, ["one"]), {}, "predictions has 2, references has 1"),
        (("one", "one"), {}, "is one string"),
        (([], []), {}, "no predictions"),
        (([None], ["one"]), {}, r"predictions\[0\] must be a string"),
        ((SUMMARIES,), {}, "Give references"),
        ((SUMMARIES, REFERENCES, "compression"), {}, "sources="),
        ((SUMMARIES, REFERENCES, ["F1@5", "BLEU"]), {}, "BLEU is for summaries"),
        ((SUMMARIES, REFERENCES), {"stemm": False}, "Did you mean 'stem'"),
        ((SUMMARIES, REFERENCES), {"metric": {"nli": {"model": "x"}}}, "no metric of this run"),
    ],
)
def test_bad_input_is_refused(arguments, options, message):
    with pytest.raises(kb.InputError, match=message):
        kb.score(*arguments, **options)
