"""What the runner knows of a method."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar, get_args

from keybench.data.model import Document
from keybench.data.tasks import TASKS, Budget, Task
from keybench.errors import InputError
from keybench.methods.state import State
from keybench.text.corpus import Corpus
from keybench.version import VERSION


class Keyphrase(NamedTuple):
    text: str
    score: float
    spans: tuple[tuple[int, int], ...]  # [start, end) of each occurrence in the item's text


class Keyphrases(list[Keyphrase]):
    """A list of phrases with flags, as a summary has."""

    def __init__(self, phrases: Iterable[Keyphrase] = (), flags: tuple[str, ...] = ()) -> None:
        super().__init__(phrases)
        self.flags = flags


class Summary(NamedTuple):
    text: str  # one sentence a line
    flags: tuple[str, ...] = ()  # such as "input truncated"; the run counts the items that have each


T = TypeVar("T")
Prediction = list[Keyphrase] | Summary
Learns = Literal["nothing", "texts", "gold"]
NO_ANSWER = "no answer, scored as empty"  # the flag of a failure that `allow_missing` lets pass


def flags_of(prediction: Prediction) -> tuple[str, ...]:
    return getattr(prediction, "flags", ())


def no_answer(task: Task) -> Prediction:
    return Summary("", (NO_ANSWER,)) if task == "summaries" else Keyphrases((), (NO_ANSWER,))


class Batch(NamedTuple):
    corpus: Corpus
    documents: Sequence[Document]  # the corpus's items, in order


@dataclass(frozen=True)
class Training:
    """What `fit` is given. Iterate over it, as often as needed, for analyzed batches."""

    documents: Iterable[Document]  # streamed, and without gold unless the method learns from gold
    analyze: Callable[[Iterable[Document]], Iterator[Batch]]
    language: str
    budget: Budget
    seed: int = 0
    gold_stemmer: str | None = None  # the stemmer that these documents' gold phrases have been through
    workspace: Path | None = None  # for checkpoints: the same folder for the same data, settings and code
    spread: Callable[[Callable[[Batch], Any], Iterable[Document]], Iterator[Any]] | None = None  # for `map`

    def __iter__(self) -> Iterator[Batch]:
        return self.analyze(self.documents)

    def map(self, work: Callable[[Batch], T]) -> Iterator[T]:
        """`work` of each batch, in order. It runs on the executor, so it and its results must be picklable."""
        return map(work, self) if self.spread is None else self.spread(work, self.documents)


@dataclass(frozen=True)
class Method:
    """A frozen dataclass of parameters. The first line of its docstring describes it in lists."""

    task: ClassVar[Task]
    citations: ClassVar[tuple[str, ...]] = ()  # keys in citations.bib
    tuned_on: ClassVar[tuple[str, ...]] = ()  # data sets whose training or dev splits chose its defaults
    extra: ClassVar[tuple[str, str] | None] = None  # the extra that it needs, and a module which that brings
    needs_training: ClassVar[bool] = False  # whether `predict` is impossible with an empty state
    # Turns the cache on. A new version is due whenever the same parameters would give other answers.
    version: ClassVar[str | None] = None
    placement: ClassVar[Literal["main", "anywhere"]] = "main"  # anywhere: on any worker, too

    # These two have no annotation, so that a subclass can make either a constant or a parameter.
    # With a `batch`, the method is costly: it gets that many texts at once, in the main process, and each
    # document's answer is cached as it arrives. With 0, it takes a whole analyzed batch.
    batch = 0
    concurrency = 1  # calls in flight, of a method with a `batch`

    @property
    def learns(self) -> Learns:
        """What `fit` reads. Only a method that learns from "gold" is given any."""
        return "nothing"

    @property
    def calls_in_flight(self) -> int:
        """`concurrency`, unless another parameter rules it out."""
        return self.concurrency

    @property
    def uses_tags(self) -> bool:
        """Whether to tag ahead, in parallel and cached. `Corpus.tag` works either way."""
        return False

    def fit(self, training: Training) -> State:
        return State()

    def warm_up(self, language: str) -> None:
        """Of a method with a `batch`: work that its time shouldn't count, such as loading a model."""

    def predict(self, corpus: Corpus, state: State, budget: Budget) -> Sequence[Prediction]:
        """One prediction for each item, which must not depend on the corpus's other items."""
        raise NotImplementedError

    def cited(self) -> tuple[str, ...]:
        """`citations`, and any that depend on a parameter."""
        return self.citations

    def outside_inputs(self) -> Any:
        """A JSON value that changes whenever something that the method reads by name does.

        It is part of the cache key, as are the contents of all parameters that are paths.
        """
        return None

    def check_declarations(self) -> None:
        """Refuse what would make a user's class run otherwise than it says."""
        name = type(self).__name__
        declared = {
            "task": getattr(self, "task", TASKS[0]) in TASKS,
            "learns": self.learns in get_args(Learns),
            "batch": isinstance(self.batch, int) and self.batch >= 0,
            "concurrency": isinstance(self.concurrency, int) and self.concurrency >= 1,
        }
        for attribute in (attribute for attribute, is_valid in declared.items() if not is_valid):
            raise InputError(f"{name}.{attribute} can't be {getattr(self, attribute)!r}.")
        owner = next(kind for kind in type(self).__mro__ if "__init__" in vars(kind))
        if self.version is not None and "__dataclass_fields__" not in vars(owner):
            raise InputError(
                f"{name} has a version and an __init__, whose arguments the cache can't see. "
                "Make it a @dataclass(frozen=True), with its parameters as fields."
            )


@dataclass(frozen=True)
class Portable(Method):
    """A method whose answers follow from its parameters and keybench's source alone."""

    version: ClassVar[str | None] = VERSION
    placement: ClassVar[Literal["main", "anywhere"]] = "anywhere"


@dataclass(frozen=True)
class Oracle(Method):
    """A ceiling: it reads the evaluated gold, and tables mark it as such."""

    def predict_from_gold(
        self, batch: Batch, budget: Budget, gold_stemmer: str | None
    ) -> Sequence[Prediction]:
        raise NotImplementedError
