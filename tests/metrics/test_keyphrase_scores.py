import json
import math
import random
from dataclasses import replace

import numpy as np
import pytest

from keybench.data.catalog.named_sets import load_dataset
from keybench.data.model import Document
from keybench.errors import InputError
from keybench.metrics.aggregate import total
from keybench.metrics.evaluator import Evaluator
from keybench.metrics.protocols import PROTOCOLS
from keybench.metrics.tally import Tally


def document(gold, text=""):
    phrases = (
        None if gold is None else tuple((each,) if isinstance(each, str) else tuple(each) for each in gold)
    )
    return Document("d", (text,), keyphrases=phrases)


def evaluator(metrics, protocol="standard", gold_stemmer=None, language="en", **fields):
    return Evaluator(replace(PROTOCOLS["keyphrases"][protocol], **fields), metrics, language, gold_stemmer)


def tally(documents, predictions, metrics=("F1@5",), **options):
    return evaluator(metrics, **options).evaluate(documents, {"system": predictions})["system"]


def score(metric, documents, predictions, **options):
    found = tally(documents, predictions, [metric], **options)
    return total(evaluator([metric], **options).aggregation(metric), found.rows(metric))


def one(metric, gold, predicted, **options):
    return score(metric, [document(gold)], [predicted], **options)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, 0.3667),
        ({"average": "f-of-means"}, 0.6122),
        ({"protocol": "micro"}, 0.3636),
        ({"protocol": "padded"}, 0.2778),
        ({"protocol": "padded", "average": "f-of-means"}, 0.3030),
        ({"protocol": "padded", "average": "pooled"}, 0.2667),
    ],
)
def test_one_output_under_the_six_conventions(options, expected):
    documents = [document("abcd"), document("e")]
    assert score("F1@5", documents, [["a"], list("vewxz")], **options) == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize(
    "metric", ["P@2", "R@2", "F1@2", "R-precision", "F1@M", "F1@O", "MAP", "MRR", "nDCG@5"]
)
def test_order_within_the_cut_does_not_matter(metric):
    assert one(metric, ["tide", "moon"], ["moon", "tide"]) == 1


def test_r_precision_divides_by_the_gold_count():
    assert one("R-precision", ["tide", "moon", "orbit"], ["tide", "moon"]) == 2 / 3


def test_list_order_is_the_ranking():
    assert one("P@1", ["tide"], ["tide", "rock"]) == 1
    assert one("P@1", ["tide"], ["rock", "tide"]) == 0


def test_rank_metrics_on_a_worked_example():
    gold, predicted = "abc", list("xayb")
    assert one("MRR", gold, predicted) == 1 / 2
    assert one("MAP", gold, predicted) == pytest.approx((1 / 2 + 2 / 4) / 3)
    assert one("nDCG@2", gold, predicted) == pytest.approx((1 / math.log2(3)) / (1 + 1 / math.log2(3)))
    assert (one("P@M", gold, predicted), one("P@O", gold, predicted)) == (1 / 2, 1 / 3)


def test_duplicates_and_blanks_go_before_the_cut():
    assert one("F1@2", ["tide", "moon", "Tides", " "], ["tide", "Tides", "", "...", "moon"]) == 1


def test_alternatives_count_once():
    gold, predicted = [["car", "automobile"]], ["car", "automobile"]
    assert (one("R@2", gold, predicted), one("P@2", gold, predicted)) == (1, 0.5)


def test_gold_phrases_that_share_an_alternative_are_one():
    assert one("R@1", ["car", "auto", ["auto", "car"]], ["auto"]) == 1


@pytest.mark.parametrize("stem", [True, False])
def test_stemmed_gold_matches_under_every_protocol_and_shows_in_the_signature(stem):
    options = {"gold_stemmer": "porter-classic", "stem": stem}
    assert one("F1@1", ["databas"], ["database"], **options) == 1
    assert "goldstem:porter-classic" in evaluator(["F1@1"], **options).signature("F1@1")


def test_stemming_can_be_switched_off():
    assert one("F1@1", ["tide"], ["Tides"], stem=False) == 0


def test_present_and_absent_split_the_gold_and_the_predictions():
    documents, predictions = (
        [document(["solar panel", "art"], "Solar panels start early.")],
        [["art", "solar panel"]],
    )
    found = tally(documents, predictions)
    assert (found.gold, found.gold_present) == (2, 1)
    assert score("F1@1", documents, predictions, protocol="present") == 1
    assert score("F1@M", documents, predictions, protocol="absent") == 1
    assert score("F1@1", documents, predictions, protocol="present", filter_predictions=False) == 0


def test_a_document_with_only_absent_gold_is_left_out_of_present():
    documents, predictions = (
        [document(["tide"], "The tide."), document(["moon"], "The sun.")],
        [["tide"], ["sun"]],
    )
    assert tally(documents, predictions, protocol="present").scored.tolist() == [True, False]
    assert score("F1@5", documents, predictions, protocol="present") == 1
    assert score("F1@5", documents, predictions, protocol="present", without_gold="zero") == 0.5


def test_an_unlabelled_document_is_always_left_out():
    documents = [document(None), document([])]
    assert tally(documents, [["a"], ["a"]]).scored.tolist() == [False, False]
    assert tally(documents, [["a"], ["a"]], without_gold="zero").scored.tolist() == [False, True]


def test_an_empty_list_scores_zero_and_lengths_are_recorded():
    documents, predictions = [document("a"), document("a")], [[], list("abc")]
    assert score("R@5", documents, predictions) == 0.5
    assert tally(documents, predictions, ["F1@5", "F1@10"]).lengths.tolist() == [0, 3]


@pytest.mark.parametrize(
    ("predicted", "expected"),
    [("neural network model", 1), ("neural networks", 1), ("network", 0), ("neural networking", 0)],
)
def test_approximate_matching_accepts_plurals_and_longer_phrases(predicted, expected):
    assert one("R@1", ["neural network"], [predicted], match="approximate", stem=False) == expected


def test_approximate_matching_prefers_the_exact_match_and_uses_gold_once():
    gold = ["network", "neural network"]
    assert one("R@2", gold, ["neural network", "road network"], match="approximate") == 1
    assert one("P@2", ["network"], ["neural network", "road network"], match="approximate") == 0.5
    assert one("R@1", ["神经网络"], ["人工神经网络"], match="approximate", language="zh") == 1


@pytest.mark.parametrize(
    ("metric", "predicted", "expected"),
    [
        ("pair-overlap@1", "a b", 2 / 3),
        ("pair-overlap@1", "a b c d", 3 / 4),
        ("pair-weighted@1", "a b", 5 / 11),
        ("pair-weighted@1", "b c", 9 / 11),
        ("pair-BLEU@1", "b c", math.exp(1 - 3 / 2)),
        ("pair-ROUGE@1", "b c", 4 / 5),
        ("pair-METEOR@1", "b c", 10 * (2 / 3) / (2 / 3 + 9) * (1 - 0.5 / 8)),
        ("pair-NIST@1", "b c", math.log2(3) / 2),
    ],
)
def test_near_misses_average_the_best_pair_over_the_gold(metric, predicted, expected):
    assert one(metric, ["a b c", "x"], [predicted, "x"]) == pytest.approx(expected / 2)


def naive(gold, predicted, k):
    ranking = list(dict.fromkeys(predicted))
    hits = [rank for rank, phrase in enumerate(ranking, 1) if phrase in gold]
    top = [rank for rank in hits if rank <= k]
    ideal = sum(1 / math.log2(rank + 2) for rank in range(min(k, len(gold))))
    return {
        f"F1@{k}": 2 * len(top) / (len(ranking[:k]) + len(gold)),
        "MAP": sum(found / rank for found, rank in enumerate(hits, 1)) / len(gold),
        "MRR": 1 / hits[0] if hits else 0,
        f"nDCG@{k}": sum(1 / math.log2(rank + 1) for rank in top) / ideal,
    }


def test_rows_equal_a_naive_version_whatever_the_batch():
    chance = random.Random(0)
    golds = [chance.sample("abcdefgh", chance.randint(1, 6)) for _ in range(100)]
    predictions = [chance.choices("abcdefgh", k=chance.randint(0, 9)) for _ in golds]
    expected = [naive(gold, predicted, 3) for gold, predicted in zip(golds, predictions, strict=True)]
    documents, metrics = list(map(document, golds)), list(expected[0])
    whole = tally(documents, predictions, metrics)
    copy = evaluator(metrics)
    batches = [
        copy.evaluate(documents[at : at + 7], {"s": predictions[at : at + 7]})["s"] for at in range(0, 112, 7)
    ]
    for metric in metrics:
        np.testing.assert_allclose(whole.counts[metric][:, 0], [row[metric] for row in expected])
        np.testing.assert_array_equal(Tally.concatenate(batches).counts[metric], whole.counts[metric])


def test_a_summary_metric_is_refused():
    with pytest.raises(InputError, match="BLEU scores summaries"):
        evaluator(["BLEU"])


@pytest.mark.parametrize(
    ("name", "expected"),
    [("inspec", [28.3, 34.2, 34.5, 28.2, 32.3, 29.1]), ("duc2001", [23.2, 18.7, 25.7, 23.1, 28.6, 25.3])],
)
def test_pkes_lists_get_their_known_scores(shared, name, expected):
    documents, found = load_dataset(name).documents, []
    for method in ("FirstPhrases", "TextRank", "SingleRank", "TopicRank", "PositionRank", "MultipartiteRank"):
        lines = (shared / "reference" / "pke" / name / f"{method}.jsonl").read_bytes().splitlines()
        by_id = {row["id"]: row["keyphrases"] for row in map(json.loads, lines)}
        found.append(100 * score("F1@10", documents, [by_id[each.id] for each in documents]))
    assert found == pytest.approx(expected, abs=0.05)
