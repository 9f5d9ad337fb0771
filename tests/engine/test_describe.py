"""What `keybench describe` reports."""

from dataclasses import replace

import pytest

from keybench.data.catalog.named_sets import load_dataset
from keybench.data.read.user import dataset_from_documents, documents_from_records
from keybench.engine.describe import describe

LEAKS = 'Documents with gold in a "Keywords:" line'


def described(records, language="en", task=None, train=None):
    dataset = dataset_from_documents("mine", documents_from_records(records), language, task)
    return describe(replace(dataset, train=train and documents_from_records(train)))


def test_gold_is_present_reordered_mixed_or_unseen():
    gold = ["solar panel", ["dawn", "early"], "early start", "solar wind", "art"]
    facts = described([{"text": "Solar panels start early.", "keyphrases": gold}])
    shares = [facts[f"Gold {kind}, %"] for kind in ("present", "reordered", "mixed", "unseen")]
    assert shares == [40, 20, 20, 20]
    assert (facts["Gold phrases"], facts["Words a document, mean"]) == (5, 4)


def test_empty_repeated_and_unlabelled_documents_are_named():
    texts = ["Owls hoot.", "", "owls  HOOT.", ""]
    facts = described([{"text": text, "keyphrases": ["owl", "owls"] if text else []} for text in texts])
    assert (facts["Empty documents"], facts["Empty documents, ids"]) == (2, "'2', '4'")
    assert (facts["Repeated documents"], facts["Repeated documents, ids"]) == (1, "'3'")
    assert facts["Documents without gold"] == facts["Gold phrases that repeat one in their document"] == 2


@pytest.mark.parametrize(
    ("text", "leaks"),
    [
        ("Tides rise. Keywords: moon, sea", 1),
        ("Tides rise.\nKEY WORDS\nmoon, sea", 1),
        ("Tides rise. Index Terms—moon", 1),
        ("We match\nkeywords to the moon.", 0),
        ("The moon shines. Keywords: none", 0),
    ],
)
def test_a_keywords_line_counts_only_if_it_gives_gold_away(text, leaks):
    assert described([{"text": text, "keyphrases": ["moon"]}])[LEAKS] == leaks


def test_chinese_is_measured_in_characters():
    facts = described([{"text": "月球引起潮汐。关键词：月球", "keyphrases": ["月球"]}], "zh")
    assert (facts["Characters a document, mean"], facts[LEAKS]) == (13, 1)


def test_training_documents_that_repeat_evaluated_ones_are_counted():
    text = "The moon pulls the sea up and down twice a day along every coast of the world."
    facts = described(
        [{"text": [text, "Owls hoot."], "summaries": ["Tides rise.", "They fall again now."]}],
        train=["Bread rises.", text + " Truly."],
    )
    assert (facts["References"], facts["Words a reference, mean"], facts["Texts a cluster, mean"]) == (
        2,
        3,
        2,
    )
    assert facts["Training documents"] == 2
    assert facts["Training documents that repeat an evaluated one, ids"] == "'2'"


def test_data_without_gold_is_described_too():
    facts = described(["Owls hoot."], task="keyphrases")
    assert facts["Documents without gold"] == 1
    assert "Gold phrases" not in facts


@pytest.mark.parametrize(("name", "present", "leaks"), [("inspec", 79, 0), ("nus", 84, 7)])
def test_published_sets_have_their_known_shares(shared, name, present, leaks):
    facts = describe(load_dataset(name))
    assert facts["Gold present, %"] == pytest.approx(present, abs=1.5)
    assert facts[LEAKS] == leaks
