"""A method applied to one corpus, with no jobs and no cache. `extract` on one text imports no more than this."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from keybench.data.model import Document
from keybench.data.tasks import Budget
from keybench.errors import DocumentRefused, InputError
from keybench.methods.base import Batch, Method, Prediction, Training, flags_of
from keybench.methods.state import State
from keybench.text.analysis import Analyzer
from keybench.text.corpus import Corpus

logger = logging.getLogger(__name__)


def apply_to_one(
    method: Method, state: State | None, document: Document, analyzer: Analyzer, budget: Budget
) -> Prediction:
    corpus = analyzer.analyze([document.item(method.task)])
    (prediction,) = apply_directly(method, state, corpus, [document.id], budget)
    corpus.release()
    return prediction


def apply_directly(
    method: Method, state: State | None, corpus: Corpus, ids: Sequence[str], budget: Budget
) -> list[Prediction]:
    """Without a state, corpus statistics come from the corpus itself."""
    if state is None and method.learns == "texts":
        batch = Batch(corpus, documents_of(corpus, ids))
        state = State(method.fit(Training(batch.documents, lambda _: iter([batch]), corpus.language, budget)))
    if not ids:
        return []
    return with_flags_told(predict_naming(method, State() if state is None else state, corpus, ids, budget))


def documents_of(corpus: Corpus, ids: Sequence[str]) -> list[Document]:
    return [Document(id, (item.text,)) for id, item in zip(ids, corpus.items, strict=True)]


def predict_naming(
    method: Method, state: State, corpus: Corpus, ids: Sequence[str], budget: Budget
) -> list[Prediction]:
    """A corpus with a document that is refused is halved until that one stands alone, and can be named."""
    try:
        return list(method.predict(corpus, state, budget))
    except DocumentRefused as error:
        if len(ids) == 1:
            raise InputError(f"Document {ids[0]!r}: {error}") from error
    predictions = []
    for half in np.array_split(np.arange(len(ids)), 2):
        predictions += predict_naming(method, state, corpus.take(half), [ids[each] for each in half], budget)
    return predictions


def with_flags_told(predictions: list[Prediction]) -> list[Prediction]:
    tell_flags(Counter(flag for each in predictions for flag in flags_of(each)), len(predictions))
    return predictions


def tell_flags(flags: Mapping[str, int], documents: int) -> None:
    for flag, count in flags.items():
        logger.warning("%s of %s texts: %s.", f"{count:,}", f"{documents:,}", flag)
