"""What every method in the registry promises. Those with a model, which are slow, have their own."""

import math
from functools import cache

import pytest

from keybench.data.catalog.named_sets import load_dataset
from keybench.data.model import Document
from keybench.data.tasks import Budget
from keybench.methods.base import Batch, Oracle
from keybench.methods.registry import create_method, method_classes, method_names
from keybench.methods.state import State
from tests.helpers import as_document, corpus_of, training_of

BUDGETS = {"keyphrases": Budget(50, "phrases"), "summaries": Budget(30, "words")}
FORMS = [
    (task, name)
    for name in method_names()
    for task, kind in method_classes(name).items()
    if kind.placement == "anywhere" and not kind.extra
]
each_method = pytest.mark.parametrize(("task", "name"), FORMS)
each_extractor = pytest.mark.parametrize(
    "name", [name for task, name in FORMS if task == "keyphrases" and name != "oracle"]
)
each_summarizer = pytest.mark.parametrize(
    "name", [name for task, name in FORMS if task == "summaries" and name != "oracle"]
)


@cache
def sample(task):
    return load_dataset(f"sample_{task}")


def fit(task, name):
    method = create_method(task, name)
    documents = [each if method.learns == "gold" else each.without_gold() for each in sample(task).train]
    return method, State.from_bytes(method.fit(training_of(documents, task, budget=BUDGETS[task])).to_bytes())


fitted = cache(fit)


def predict(task, name, texts, fitter=fitted):
    (method, state), documents = fitter(task, name), list(map(as_document, texts))
    corpus = corpus_of(documents, task)
    if isinstance(method, Oracle):
        return method.predict_from_gold(Batch(corpus, documents), BUDGETS[task], None)
    return method.predict(corpus, state, BUDGETS[task])


@each_method
def test_a_result_depends_on_neither_the_batch_nor_the_fit(task, name):
    documents = [*sample(task).documents[:3], Document("empty", ("",)), *sample(task).documents[-2:]]
    together = list(predict(task, name, documents))
    assert list(predict(task, name, documents[::-1], fitter=fit)) == together[::-1]
    assert [predict(task, name, [document])[0] for document in documents] == together
    assert sum(bool(each if task == "keyphrases" else each.text) for each in together) == 5


@each_extractor
def test_empty_and_tiny_documents(name):
    empty, stop_words, one_word, short = predict(
        "keyphrases", name, ["", "It is so.", "Volcanoes.", "Cold rain and warm wind."]
    )
    assert (empty, stop_words, [phrase.text for phrase in one_word]) == ([], [], ["Volcanoes"])
    assert short
    assert predict("keyphrases", name, ["", " . "]) == [[], []]


@each_extractor
def test_phrases_are_distinct_and_ranked_with_spans_that_point_at_them(name):
    documents = sample("keyphrases").documents[:8]
    for document, phrases in zip(documents, predict("keyphrases", name, documents), strict=True):
        text, scores = document.item("keyphrases").text, [phrase.score for phrase in phrases]
        assert scores == sorted(scores, reverse=True)
        assert all(map(math.isfinite, scores))
        assert len({phrase.text.lower() for phrase in phrases}) == len(phrases)
        assert [text[slice(*phrase.spans[0])] for phrase in phrases] == [phrase.text for phrase in phrases]


@each_summarizer
def test_summaries_keep_to_the_budget_and_repeat_no_sentence(name):
    twice = ["The dam broke on Monday. Farms were lost.", "The dam broke on Monday. Help came late."]
    empty, tiny, *others = predict(
        "summaries", name, ["", "Volcanoes.", twice, *sample("summaries").documents]
    )
    assert (empty.text, tiny.text) == ("", "Volcanoes.")
    for summary in others:
        assert 0 < len(summary.text.split()) <= 30
        assert len(set(summary.text.splitlines())) == len(summary.text.splitlines())


@pytest.mark.parametrize("name", method_names())
def test_every_citation_has_an_entry(name):
    from keybench.files import PACKAGE

    entries = (PACKAGE / "methods" / "citations.bib").read_text("utf-8")
    for kind in method_classes(name).values():
        assert [entries.count(f"{{{key},") for key in kind.citations] == [1] * len(kind.citations)
