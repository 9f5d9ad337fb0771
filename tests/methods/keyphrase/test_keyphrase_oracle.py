import pytest

from keybench.data.catalog.named_sets import load_dataset
from keybench.data.model import Document
from keybench.data.tasks import Budget
from keybench.methods.base import Batch
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.keyphrase.shared.supervised.labels import match_gold
from keybench.methods.registry import create_method
from keybench.metrics.phrases import PhraseNormalizer
from tests.helpers import corpus_of


def found(text, gold, kind="noun_phrases", stemmer=None, language="en"):
    documents = [Document("d", (text,), keyphrases=gold)]
    oracle = create_method("keyphrases", "oracle", {"candidates": {"kind": kind}})
    batch = Batch(corpus_of(documents, language=language), documents)
    return [phrase.text for phrase in oracle.predict_from_gold(batch, Budget(10, "phrases"), stemmer)[0]]


def test_the_ceiling_depends_on_the_candidates():
    text, gold = "Solar panels need a large roof.", (("roof",), ("solar panel",), ("art",))
    assert found(text, gold) == ["Solar panels"]
    assert found(text, gold, "ngrams") == ["Solar panels", "roof"]


def test_each_gold_phrase_is_returned_once():
    assert found("A car is an automobile.", (("automobile", "car"),)) == ["car"]


def test_stemmed_gold_is_not_stemmed_again():
    assert found("A database is here.", (("databas",),), stemmer="porter") == ["database"]
    assert found("A database is here.", (("databas",),)) == []


@pytest.mark.parametrize("gold", [None, ()])
def test_no_gold_gives_no_phrases(gold):
    assert found("Tides rise.", gold) == []


def test_chinese_gold_matches_whatever_the_segmentation():
    assert found("本文研究神经网络模型。", (("神经网络模型",),), "ngrams", language="zh") == ["神经网络模型"]


@pytest.mark.parametrize("name", ["sample_keyphrases", "semeval2010", "wikinews_fr", "csl"])
def test_labels_are_those_of_normalizing_every_candidate(name, request):
    if not name.startswith("sample"):
        request.getfixturevalue("shared")
    data = load_dataset(name)
    documents = data.documents[: 3 if name == "semeval2010" else 30]
    candidates = CandidateSelection("inner_stop_ngrams").select(corpus_of(documents, language=data.language))
    normalizer = PhraseNormalizer(data.language, data.gold_stemmer)
    gold = [{normalizer.gold(form) for forms in each.keyphrases for form in forms} for each in documents]
    keys = map(normalizer.predicted, candidates.texts)
    expected = [key in gold[item] for key, item in zip(keys, candidates.item, strict=True)]
    assert any(expected)
    assert (match_gold(candidates, documents, normalizer) >= 0).tolist() == expected
