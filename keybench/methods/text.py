"""Methods that answer from the plain text: language models, endpoints and users' own systems."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from keybench.calls import awaited
from keybench.data.model import Budget, Task
from keybench.methods.base import Method, Prediction
from keybench.methods.function import as_phrases, as_summary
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
    """Writes `answer`. A `task` limits it to one; without, it serves whichever the data is for."""

    task: ClassVar[Task]
    batch = 1

    def answer(self, texts: list[str], context: Context) -> Any:
        """One output or `Answer` for each text. It may be async, and its outputs must be JSON values."""
        raise NotImplementedError

    def read(self, output: Any, text: str, context: Context) -> Prediction:
        """The prediction in an output. Outputs are cached raw, so this can change without a new call."""
        return as_summary(output) if context.task == "summaries" else as_phrases(output)

    def predict(self, corpus: Corpus, state: State, budget: Budget) -> Sequence[Prediction]:
        context = Context(
            self.task, corpus.analyzer.language, budget if self.task == "summaries" else None, state
        )
        texts = [item.text for item in corpus.items]
        outputs = [
            each.output if isinstance(each, Answer) else each for each in awaited(self.answer(texts, context))
        ]
        return [self.read(output, text, context) for output, text in zip(outputs, texts, strict=True)]
