"""What keybench relies on in a method, a metric or a data set, as checks for a plug-in's own tests."""

from collections.abc import Sequence
from typing import Any

from keybench.data.catalog.named_sets import load_dataset
from keybench.data.model import Dataset, Document
from keybench.data.tasks import TASK_FACTS
from keybench.engine.analysis import Analysis
from keybench.engine.fitting import fit_method, state_bytes
from keybench.engine.material import Material
from keybench.engine.resources import Resources
from keybench.engine.sources import Source
from keybench.methods.base import Method, Prediction, Summary
from keybench.methods.registry import forms_of
from keybench.methods.state import State
from keybench.metrics.contract import check_metric
from keybench.parameters import configure, plain
from keybench.text.analysis import Analyzer

__all__ = ["check_dataset", "check_method", "check_metric"]


def check_method(method: Any, task: str | None = None, **parameters: Any) -> None:
    """Raise an AssertionError unless the method keeps its side of the contract, on a few bundled documents.

    Its parameters and state can be stored. It answers every text, an empty one too. An answer is the same when
    asked again, and whichever texts share its batch.
    """
    forms = [form for each, form in forms_of(method).items() if task in (None, each)]
    assert forms, f"It doesn't serve the task {task!r}."
    for form in forms:
        _check_form(configure(form, parameters, "the method"))


def _check_form(method: Method) -> None:
    assert plain(configure(method, plain(method), "the method")) == plain(method), (
        "Its parameters can't be stored."
    )
    sample, analyzer, state = load_dataset(TASK_FACTS[method.task].sample), Analyzer(), State()
    budget = TASK_FACTS[method.task].usual_budget
    if method.learns != "nothing":
        material = Material(
            Source("the sample", sample.train or ()), method.task, () if method.learns == "gold" else None
        )
        state = fit_method(method, material, Analysis(analyzer, method.task, Resources()), budget, 0).state
        state = State.from_bytes(state_bytes(state)) if method.version else state

    def answers(documents: Sequence[Document]) -> list[Any]:
        predictions = method.predict(
            analyzer.analyze([each.item(method.task) for each in documents]), state, budget
        )
        assert len(predictions) == len(documents), "It must give one prediction for each text."
        return list(map(_words, predictions))

    documents = [*sample.documents[:3], Document("empty", ("",))]
    together = answers(documents)
    assert any(together) or any(answers(sample.documents)), "It found nothing in ordinary texts."
    assert answers(documents) == together, "Asked again, it answers otherwise. Draw from its `seed` alone."
    alone = [answers([document])[0] for document in documents]
    assert alone == together, "An answer depends on the other texts of its batch, so it can't be cached."


def _words(prediction: Prediction) -> Any:
    return prediction.text if isinstance(prediction, Summary) else [phrase.text for phrase in prediction]


def check_dataset(name: str) -> None:
    """Raise an AssertionError unless the named set has distinct ids, texts and gold, and loads the same twice."""
    dataset: Dataset = load_dataset(name)
    ids = [document.id for document in dataset.documents]
    assert ids, "It has no documents."
    assert len(set(ids)) == len(ids), "Two documents have one id."
    assert any(document.text.strip() for document in dataset.documents), "No document has a text."
    assert dataset.has_gold, f"No document has gold {dataset.task}."
    assert list(load_dataset(name).documents) == list(dataset.documents), "It differs when loaded again."
    assert list(dataset.train or ()) == list(dataset.train or ()), "Its training data can be read only once."
