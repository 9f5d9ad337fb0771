import random

import pytest

from keybench.metrics.explain import Explainer
from keybench.metrics.protocols import PROTOCOLS
from keybench.parameters import plain
from tests.metrics.test_keyphrase_scores import document, tally


def explainer(metric="F1@10", language="en", **fields):
    return Explainer(fields, language, None, metric)


def test_gold_is_present_reordered_mixed_or_unseen():
    gold = ["solar panel", "panel of solar", "solar wind", "art", "Solar panels"]
    found = explainer("present-F1@5").explain(document(gold, "Solar panels start a day of work."), []).gold
    assert found == [
        (["solar panel", "Solar panels"], "present", 2, True),
        (["panel of solar"], "reordered", 3, False),
        (["solar wind"], "mixed", 2, False),
        (["art"], "unseen", 1, False),
    ]


def test_phrases_keep_their_first_wording_and_stop_at_the_cutoff():
    [ranked] = (
        explainer("F1@2").explain(document(["moon", "tide"]), [["Suns", "sun", "Tides", "moon"]]).systems
    )
    assert ranked == (["Suns", "Tides"], {1: 1})


@pytest.mark.parametrize("protocol", PROTOCOLS["keyphrases"])
@pytest.mark.parametrize(
    "fields", [{}, {"match": "approximate", "stem": False}, {"filter_predictions": False}]
)
@pytest.mark.parametrize("metric", ["R@3", "absent-R@M", "R-precision"])
def test_the_marks_add_up_to_the_score(protocol, fields, metric):
    chance, words = random.Random(0), ["tide", "tides", "moon", "sea-wall", "sun"]

    def phrases(most):
        return [
            " ".join(chance.choices(words, k=chance.randint(1, 2))) for _ in range(chance.randint(1, most))
        ]

    documents = [document(phrases(5), " ".join(phrases(4))) for _ in range(15)]
    predictions, fields = [phrases(8) for _ in documents], fields | {"average": "pooled"}
    rows = tally(documents, predictions, [metric], protocol=protocol, **fields).counts[metric]
    own = explainer(metric, **plain(PROTOCOLS["keyphrases"][protocol]) | fields)
    for each, predicted, row in zip(documents, predictions, rows.tolist(), strict=True):
        gold, [ranked] = own.explain(each, [predicted])
        assert [
            sum(gold[number].counted for number in ranked.hits.values()),
            sum(g.counted for g in gold),
        ] == row


@pytest.mark.parametrize(
    ("gold", "text", "marked", "options"),
    [
        (
            "solar panel",
            "(Solar  panels), solar\npanel. Solar\n\npanels",
            ["Solar  panels", "solar\npanel"],
            {},
        ),
        ("art", "Start the art-house arts.", ["art", "arts"], {}),
        ("C++", "I like C++ and C.", ["C++"], {}),
        ("神经网络", "人工神经网络很好。", ["神经网络"], {"language": "zh"}),
        ("<digit> d model", "A 3-D model, again.", ["3-D model"], {"tokens": "generation"}),
        ("<digit> d model", "a <digit> d model , again .", ["<digit> d model"], {"tokens": "generation"}),
    ],
)
def test_spans_are_where_the_scorer_finds_the_gold(gold, text, marked, options):
    [spans] = explainer(**options).spans(document([gold], text))
    assert [text[start:end] for start, end in spans] == marked
