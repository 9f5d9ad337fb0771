"""What the runner knows of a method."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple

from keybench.data.model import Budget, Document, Task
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


Prediction = list[Keyphrase] | Summary
Learns = Literal["nothing", "texts", "gold"]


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

    def __iter__(self) -> Iterator[Batch]:
        return self.analyze(self.documents)


@dataclass(frozen=True)
class Method:
    """A frozen dataclass of parameters. The first line of its docstring describes it in lists."""

    task: ClassVar[Task]
    citations: ClassVar[tuple[str, ...]] = ()  # keys in citations.bib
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
    def uses_tags(self) -> bool:
        """Whether to tag ahead, in parallel and cached. `Corpus.tag` works either way."""
        return False

    def fit(self, training: Training) -> State:
        return State()

    def predict(self, corpus: Corpus, state: State, budget: Budget) -> Sequence[Prediction]:
        """One prediction for each item, which must not depend on the corpus's other items."""
        raise NotImplementedError

    def outside_inputs(self) -> Any:
        """A JSON value that changes whenever something that the method reads by name does.

        It is part of the cache key, as are the contents of all parameters that are paths.
        """
        return None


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
