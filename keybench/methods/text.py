"""Methods that answer from the plain text: language models, endpoints and users' own systems."""

import json
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

from keybench.calls import listed
from keybench.data.predictions.answers import Parsed, parse_answers
from keybench.data.tasks import TASK_FACTS, Budget, Task
from keybench.errors import InputError
from keybench.methods.base import Keyphrase, Keyphrases, Learns, Method, Prediction, Summary
from keybench.methods.state import State
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class Answer:
    """An output, with what it took to get it. A method that has nothing to report returns the output alone."""

    output: Any  # phrases, a summary, or a raw answer that holds either
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    flags: tuple[str, ...] = ()  # such as "cut off"; the run counts the documents that have each


class Context(NamedTuple):
    """What a text method knows besides the texts."""

    task: Task
    language: str
    budget: Budget | None  # of a summary; keyphrase lists are never cut
    state: State  # what `fit` returned


@dataclass(frozen=True)
class TextMethod(Method):
    """A method that writes `answer`. Without a `task`, it serves whichever the data is for."""

    batch = 1

    @property
    def learns(self) -> Learns:
        return "nothing" if type(self).fit is Method.fit else "gold"

    def answer(self, texts: list[str], context: Context) -> Any:
        """One output or `Answer` for each text. It may be async, and its outputs must be JSON values."""
        raise NotImplementedError(f"{type(self).__name__} must define answer(self, texts, context).")

    def read(self, output: Any, text: str, context: Context) -> Any:
        """What in an output is to be parsed, or a finished prediction. This comes after the cache."""
        return output

    def cost(self, answer: Answer) -> float | None:
        """This comes after the cache too, so a price can change without a new call."""
        return answer.cost

    def reads_context(self) -> bool:
        """If not, an answer outlives a change of task, language or budget."""
        return True

    def context(self, language: str, budget: Budget, state: State) -> Context:
        return Context(self.task, language, TASK_FACTS[self.task].length_limit(budget), state)

    def predictions(
        self, outputs: Sequence[Any], texts: Sequence[str], contexts: Sequence[Context]
    ) -> list[Prediction | InputError]:
        """Of all its outputs for a data set, since a lone answer may not show what separates its phrases."""
        found = []
        for arguments in zip(outputs, texts, contexts, strict=True):
            try:
                found.append(self.read(*arguments))
            except InputError as error:
                found.append(error)
        raw = [number for number, each in enumerate(found) if not _is_finished(each)]
        parsed = parse_answers(
            [found[number] for number in raw], [texts[number] for number in raw], self.task
        )
        for number, each in zip(raw, parsed, strict=True):
            found[number] = each if isinstance(each, InputError) else as_prediction(each)
        return found

    def predict(self, corpus: Corpus, state: State, budget: Budget) -> list[Prediction]:
        context, texts = self.context(corpus.language, budget, state), [item.text for item in corpus.items]
        outputs = [
            as_answer(output).output
            for start in range(0, len(texts), self.batch)
            for output in listed(self.answer(texts[start : start + self.batch], context))
        ]
        predictions = self.predictions(outputs, texts, [context] * len(texts))
        for error in (each for each in predictions if isinstance(each, InputError)):
            raise error
        return cast(list[Prediction], predictions)


def as_answer(output: Any) -> Answer:
    """With JSON values alone, so that a fresh answer and a cached one can't differ."""
    answer = output if isinstance(output, Answer) else Answer(output)
    try:
        plain = Answer(**json.loads(json.dumps(vars(answer), default=_as_json)))
    except (TypeError, ValueError):
        plain = Answer(None)
    if not isinstance(plain.output, str | list | dict):
        raise InputError(
            f"it must return a text, or a list of phrases, best first, not {answer.output!r:.80}."
        )
    for name in ("input_tokens", "output_tokens", "cost"):
        if (spent := getattr(plain, name)) is not None and not (
            isinstance(spent, int | float) and spent >= 0
        ):
            raise InputError(f"its {name} must be a number of at least 0, not {spent!r:.40}.")
    return replace(
        plain, flags=(plain.flags,) if isinstance(plain.flags, str) else tuple(map(str, plain.flags))
    )


def as_prediction(parsed: Parsed[Any], flags: tuple[str, ...] = ()) -> Prediction:
    """List order is the ranking, whatever scores came with the phrases."""
    flags += ("answer cleaned",) * parsed.was_cleaned
    if isinstance(parsed.value, str):
        return Summary(parsed.value, flags)
    return Keyphrases((Keyphrase(text, 1 / rank, ()) for rank, text in enumerate(parsed.value, 1)), flags)


def _as_json(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, Set | bytes | Mapping):
        return list(value)
    raise TypeError


def _is_finished(value: Any) -> bool:
    is_ranking = isinstance(value, list) and bool(value) and isinstance(value[0], Keyphrase)
    return is_ranking or isinstance(value, Summary | Keyphrases | InputError)
