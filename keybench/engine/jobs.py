"""The work on one batch: analyze it, and let each method predict. This is all that runs on a worker."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from keybench.arrays import Ints
from keybench.calls import CallError
from keybench.collector import collector_paused
from keybench.data.model import Document, Item, System
from keybench.data.tasks import Budget
from keybench.engine.analysis import Tagged, analyzed
from keybench.engine.cache import Entry
from keybench.engine.stopwatch import Stopwatch
from keybench.errors import InputError, SetupError, described
from keybench.methods.base import Batch, Method, Oracle, Prediction, flags_of, no_answer
from keybench.methods.records import json_lines, prediction_record
from keybench.methods.state import State
from keybench.redaction import without_secrets
from keybench.retries import is_passing
from keybench.text.analysis import Analyzer
from keybench.text.corpus import Corpus

logger = logging.getLogger(__name__)
_WARM_UP_CHARACTERS = 300
_warmed_up: set[type] = set()


class Predictor(NamedTuple):
    method: Method
    states: Sequence[State]
    fold: Ints | None  # which state predicts each item


class Outcome(NamedTuple):
    entries: dict[System, Entry]  # the lines of the predictions file
    failures: dict[System, str]
    tagged: Tagged | None


def failure_message(error: BaseException) -> str:
    logger.debug("A method failed.", exc_info=error)
    if not isinstance(error, CallError):
        return without_secrets(described(error))
    way_on = (
        ""
        if is_passing(error)
        else " (To score such documents as empty and count them, add allow_missing=true.)"
    )
    return f"{error.where}: {error.cause}{way_on}"


@dataclass(frozen=True)
class PredictionJob:
    ids: Sequence[str]
    items: Sequence[Item]
    analyzer: Analyzer
    tags: bytes | None
    budget: Budget
    allow_missing: bool
    predictors: Mapping[System, Predictor]
    gold: Sequence[Document] = ()  # only where an oracle is among the methods, and only for it
    gold_stemmer: str | None = None

    def __call__(self) -> Outcome:
        needs_tags = any(predictor.method.uses_tags for predictor in self.predictors.values())
        corpus, tagged = analyzed(self.analyzer, self.items, self.tags, needs_tags)
        outcome = Outcome({}, {}, tagged)
        for system, predictor in self.predictors.items():
            try:
                outcome.entries[system] = self._entry(predictor, corpus)
            except Exception as error:
                outcome.failures[system] = failure_message(error)
        corpus.release()
        return outcome

    def _entry(self, predictor: Predictor, corpus: Corpus) -> Entry:
        is_portable = predictor.method.placement == "anywhere"
        if is_portable:
            self._warm_up(predictor)
        # A collection would count against whichever method was running.
        with collector_paused() if is_portable else nullcontext():
            clock = Stopwatch()
            predictions = self._predict(predictor, corpus)
            cpu, wall = clock.lap()
        lines = json_lines([prediction_record(*pair) for pair in zip(self.ids, predictions, strict=True)])
        flags = Counter(flag for each in predictions for flag in flags_of(each))
        return Entry({"usage": {"predict_seconds": cpu, "wall_seconds": wall}, "flags": dict(flags)}, lines)

    def _predict(self, predictor: Predictor, corpus: Corpus) -> Sequence[Prediction]:
        method, states, fold = predictor
        if fold is None:
            return self._predict_part(method, states[0], corpus, np.arange(len(corpus)))
        predictions: dict[int, Prediction] = {}
        for number in np.unique(fold).tolist():
            members = np.flatnonzero(fold == number)
            found = self._predict_part(method, states[number], corpus, members)
            predictions.update(zip(members.tolist(), found, strict=True))
        return [predictions[item] for item in range(len(corpus))]

    def _predict_part(
        self, method: Method, state: State, corpus: Corpus, members: Ints
    ) -> Sequence[Prediction]:
        """A part that fails is halved until the document at fault stands alone."""
        part = corpus if len(members) == len(corpus) else corpus.take(members)
        try:
            if isinstance(method, Oracle):
                gold = [self.gold[member] for member in members]
                return method.predict_from_gold(Batch(part, gold), self.budget, self.gold_stemmer)
            predictions = method.predict(part, state, self.budget)
            if len(predictions) != len(members):
                raise InputError(f"it gave {len(predictions)} predictions for {len(members)} documents.")
            return predictions
        except SetupError:
            raise
        except Exception as error:
            if len(members) == 1 and not self.allow_missing:
                raise CallError([self.ids[members[0]]], described(error)) from error
        finally:
            if part is not corpus:
                part.release()
        if len(members) == 1:
            return [no_answer(method.task)]
        return [
            each
            for half in np.array_split(members, 2)
            for each in self._predict_part(method, state, corpus, half)
        ]

    def _warm_up(self, predictor: Predictor) -> None:
        """Keep a method's imports and compilation out of its time."""
        method, first = predictor.method, self.items[0]
        if type(method) not in _warmed_up and not isinstance(method, Oracle):
            opening = Document("", (first.text[:_WARM_UP_CHARACTERS],), category=first.category)
            with suppress(Exception):  # the real call will fail too, and name the document
                method.predict(
                    self.analyzer.analyze([opening.item(method.task)]), predictor.states[0], self.budget
                )
            _warmed_up.add(type(method))
