"""The work on one batch: analyze it, and let each method predict. This is all that runs on a worker."""

import logging
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from keybench.arrays import Ints
from keybench.collector import collector_paused
from keybench.data.model import Budget, Document, Item
from keybench.engine.analysis import Tagged, analyzed
from keybench.engine.cache import Entry
from keybench.errors import InputError
from keybench.methods.base import Batch, Method, Oracle, Prediction, Summary
from keybench.methods.records import json_lines, prediction_record
from keybench.methods.registry import name_of
from keybench.methods.state import State
from keybench.text.analysis import Analyzer
from keybench.text.corpus import Corpus

logger = logging.getLogger(__name__)
_WARM_UP_CHARACTERS = 300
_warmed_up: set[type] = set()


class Order(NamedTuple):
    method: Method
    states: Sequence[State]
    fold: Ints | None  # which state predicts each item


class Outcome(NamedTuple):
    entries: dict[str, Entry]  # by label: the lines of the predictions file
    failures: dict[str, str]
    tagged: Tagged | None


def failure_message(error: BaseException) -> str:
    logger.debug("A method failed.", exc_info=error)
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


@dataclass(frozen=True)
class PredictionJob:
    ids: Sequence[str]
    items: Sequence[Item]
    analyzer: Analyzer
    tags: bytes | None
    budget: Budget
    orders: Mapping[str, Order]
    gold: Sequence[Document] = ()  # only where an oracle is among the methods, and only for it
    gold_stemmer: str | None = None

    def __call__(self) -> Outcome:
        needs_tags = any(order.method.uses_tags for order in self.orders.values())
        corpus, tagged = analyzed(self.analyzer, self.items, self.tags, needs_tags)
        outcome = Outcome({}, {}, tagged)
        for label, order in self.orders.items():
            try:
                self._warm_up(order)
                # A collection would count against whichever method was running.
                with collector_paused() if name_of(order.method) else nullcontext():
                    start = time.process_time()
                    predictions = self._predict(order, corpus)
                    seconds = time.process_time() - start
                lines = json_lines(
                    [prediction_record(*pair) for pair in zip(self.ids, predictions, strict=True)]
                )
            except Exception as error:
                outcome.failures[label] = failure_message(error)
                continue
            flags = Counter(flag for each in predictions if isinstance(each, Summary) for flag in each.flags)
            outcome.entries[label] = Entry({"seconds": seconds, "flags": dict(flags)}, lines)
        corpus.release()
        return outcome

    def _predict(self, order: Order, corpus: Corpus) -> Sequence[Prediction]:
        if isinstance(order.method, Oracle):
            return order.method.predict_from_gold(Batch(corpus, self.gold), self.budget, self.gold_stemmer)
        if order.fold is None:
            return order.method.predict(corpus, order.states[0], self.budget)
        predictions: dict[int, Prediction] = {}
        for fold in np.unique(order.fold).tolist():
            members = np.flatnonzero(order.fold == fold)
            part = corpus.take(members)
            predictions.update(
                zip(
                    members.tolist(), order.method.predict(part, order.states[fold], self.budget), strict=True
                )
            )
            part.release()
        return [predictions[item] for item in range(len(corpus))]

    def _warm_up(self, order: Order) -> None:
        """Keep a built-in method's imports and compilation out of its time."""
        method = order.method
        if type(method) not in _warmed_up and not isinstance(method, Oracle) and name_of(method):
            opening = Document(
                "", (self.items[0].text[:_WARM_UP_CHARACTERS],), category=self.items[0].category
            )
            method.predict(self.analyzer.analyze([opening.item(method.task)]), order.states[0], self.budget)
            _warmed_up.add(type(method))
