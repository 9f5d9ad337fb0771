"""A costly method's predictions: a few documents a call, and each document's answer kept as it arrives."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from keybench.calls import CallError, Request, answers, listed
from keybench.data.model import Document
from keybench.data.tasks import Budget
from keybench.digests import digest
from keybench.engine.analysis import Analysis, analyzed
from keybench.engine.fingerprints import item_digest
from keybench.engine.stopwatch import Stopwatch
from keybench.engine.systems import FittedSystem
from keybench.errors import InputError
from keybench.methods.base import Prediction, flags_of, no_answer
from keybench.methods.records import prediction_from, prediction_record
from keybench.methods.text import Answer, TextMethod, as_answer
from keybench.parameters import plain
from keybench.progress import progress
from keybench.redaction import redacted
from keybench.store import Store


class Answered(NamedTuple):
    prediction: Prediction
    raw: Any = None  # a text method's output, where it isn't just the prediction


def answer_all(
    system: FittedSystem,
    documents: Sequence[Document],
    analysis: Analysis,
    budget: Budget,
    allow_missing: bool = False,
) -> list[Answered]:
    """One for each document, or a `CallError`. What they took is added to the system's usage and flags."""
    redacted(plain(system.method))  # so that no message can show its secrets
    kind = _TextCalls if isinstance(system.method, TextMethod) else _CorpusCalls
    calls = kind(system, documents, analysis, budget)
    stored = calls.stored_answers(allow_missing)
    given = [number for number, answer in enumerate(stored) if answer is not None]
    results = [Answered(no_answer(analysis.task)) for _ in documents]
    for number, read in zip(
        given, calls.read(given, [stored[number]["answer"]["output"] for number in given]), strict=True
    ):
        if isinstance(read.prediction, InputError):
            if not allow_missing:
                raise CallError([documents[number].id], str(read.prediction))
            read = read._replace(prediction=results[number].prediction)
        results[number] = read
    for each, result in zip(stored, results, strict=True):
        system.flags.update({*(each["answer"]["flags"] if each else ()), *flags_of(result.prediction)})
    for each in {id(each): each for each in stored if each}.values():  # equal texts were paid for once
        system.usage.update(each["took"] | calls.spent(Answer(**each["answer"])))
    return results


class _Calls:
    def __init__(
        self, system: FittedSystem, documents: Sequence[Document], analysis: Analysis, budget: Budget
    ) -> None:
        self.system, self.documents, self.analysis, self.budget = system, documents, analysis, budget
        self.items = [document.item(analysis.task) for document in documents]
        self.clock = Stopwatch()

    def stored_answers(self, allow_missing: bool) -> list[Any]:
        system, method = self.system, self.system.method
        store, stored = self.store() if system.key else Store(), [None] * len(self.items)
        by_fold = groupby(sorted(range(len(self.items)), key=system.fold_of), system.fold_of)
        with progress(f"Asking {system.system}", len(self.items)) as advance:
            for fold, members in by_fold:
                state_key = system.state_keys[fold] if system.key else str(fold)
                requests = [
                    Request(digest(state_key, self.input_key(number)), self.documents[number].id, number)
                    for number in members
                ]
                unanswered = [self.documents[each.input] for each in requests if each.key not in store.values]
                self.prepare(unanswered)
                if unanswered:
                    method.warm_up(self.analysis.analyzer.language)
                self.clock.lap()
                found = answers(
                    self._metered(fold),
                    requests,
                    store,
                    method.batch,
                    method.calls_in_flight,
                    advance,
                    _stored,
                    allow_missing,
                )
                for request, answer in zip(requests, found, strict=True):
                    stored[request.input] = answer
        return stored

    def _metered(self, fold: int) -> Callable[[list[int]], Any]:
        def call(numbers: list[int]) -> Any:
            outputs = listed(self.call(numbers, fold))
            cpu, wall = self.clock.lap()
            took = {"predict_seconds": cpu, "wall_seconds": wall, "calls": 1}
            share = {name: value / len(numbers) for name, value in took.items()}
            return [(output, share) for output in outputs] if isinstance(outputs, list) else outputs

        return call

    def store(self) -> Store:
        raise NotImplementedError

    def input_key(self, number: int) -> str:
        raise NotImplementedError

    def prepare(self, unanswered: Sequence[Document]) -> None:
        pass

    def spent(self, answer: Answer) -> dict[str, float]:
        return {}

    def call(self, numbers: list[int], fold: int) -> Any:
        raise NotImplementedError

    def read(self, numbers: list[int], outputs: list[Any]) -> list[Answered]:
        raise NotImplementedError


def _stored(metered: tuple[Any, dict[str, float]]) -> dict[str, Any]:
    return {"answer": vars(as_answer(metered[0])), "took": metered[1]}


class _TextCalls(_Calls):
    """Raw outputs are kept, under a key that leaves keybench's own source out."""

    def _context(self, fold: int) -> Any:
        return self._method.context(
            self.analysis.analyzer.language, self.budget, self.system.fits[fold].state
        )

    @property
    def _method(self) -> TextMethod:
        assert isinstance(self.system.method, TextMethod)
        return self.system.method

    def store(self) -> Store:
        folder = self.analysis.resources.answers
        context = self._context(0)._replace(state=None) if self._method.reads_context() else None
        return Store(folder and folder / f"{digest(self.system.key, context)[:32]}.jsonl")

    def input_key(self, number: int) -> str:
        return self.items[number].text

    def spent(self, answer: Answer) -> dict[str, float]:
        spent = {
            "input_tokens": answer.input_tokens,
            "output_tokens": answer.output_tokens,
            "cost": self._method.cost(answer),
        }
        return {name: value for name, value in spent.items() if value is not None}

    def call(self, numbers: list[int], fold: int) -> Any:
        return self._method.answer([self.items[number].text for number in numbers], self._context(fold))

    def read(self, numbers: list[int], outputs: list[Any]) -> list[Answered]:
        contexts = [self._context(self.system.fold_of(number)) for number in numbers]
        found: list[Any] = self._method.predictions(
            outputs, [self.items[each].text for each in numbers], contexts
        )
        return [
            Answered(each, None if _is_bare(output, each) else output)
            for each, output in zip(found, outputs, strict=True)
        ]


def _is_bare(output: Any, prediction: Any) -> bool:
    if isinstance(prediction, list):
        return output == [phrase.text for phrase in prediction]
    return output == getattr(prediction, "text", None)


class _CorpusCalls(_Calls):
    """Predictions are kept for this version of keybench, whose tokens and candidates they stand on."""

    def store(self) -> Store:
        folder = self.analysis.resources.results.folder
        key = digest(self.system.key, self.analysis.task, self.analysis.key, self.budget)
        return Store(folder and folder / "answers" / f"{key[:32]}.jsonl")

    def input_key(self, number: int) -> str:
        return item_digest(self.items[number]).hex()

    def prepare(self, unanswered: Sequence[Document]) -> None:
        if unanswered and self.system.method.uses_tags:
            self.analysis.tag_ahead(self.documents)

    def call(self, numbers: list[int], fold: int) -> Any:
        texts = self.analysis.texts([self.documents[number] for number in numbers])
        corpus, _ = analyzed(
            self.analysis.analyzer, texts.items, self.analysis.known_tags(texts), needs_tags=False
        )
        predictions = self.system.method.predict(corpus, self.system.fits[fold].state, self.budget)
        corpus.release()
        return [Answer(prediction_record("", each), flags=flags_of(each)) for each in predictions]

    def read(self, numbers: list[int], outputs: list[Any]) -> list[Answered]:
        return [Answered(prediction_from(output)) for output in outputs]
