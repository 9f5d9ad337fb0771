"""The groups of parameters that the trained networks share. Importable without torch."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Literal

from keybench.errors import InputError
from keybench.parameters import Adjustable, Count, Incidental, Positive, Range, Weight

TokenKind = Literal["characters", "words"]
Optimizer = Literal["adam", "rmsprop"]
Dropout = Annotated[float, Range(0, 0.9)]
Rate = Annotated[float, Range(1e-8, 1)]
Units = Annotated[int, Range(4)]

CHINESE_NEWS = "thucnews"


@dataclass(frozen=True)
class Parts:
    """The encoder-decoder's optional parts."""

    copy: bool = False
    category_in_encoder: bool = False
    category_in_decoder: bool = False


@dataclass(frozen=True)
class Schedule:
    """How a network is trained."""

    epochs: int  # at most
    patience: int  # epochs without a lower validation loss, after which training stops
    batch_size: int
    optimizer: Optimizer
    learning_rate: float
    own_rates: tuple[tuple[str, float], ...] = ()  # (part of the network, its rate in place of that one)
    warm_up: int = 1  # steps over which the rates rise to their values


@dataclass(frozen=True)
class Size:
    """The values that `size=` sets together."""

    units: int
    embedding: int
    vocabulary: int
    optimizer: Optimizer
    learning_rate: float


SIZES = {
    "small": Size(units=192, embedding=96, vocabulary=5000, optimizer="adam", learning_rate=0.003),
    "paper": Size(units=500, embedding=300, vocabulary=10_000, optimizer="rmsprop", learning_rate=0.001),
}


@dataclass(frozen=True)
class Search:
    """Beam search."""

    beam: Positive = 5
    length_penalty: Weight = 1.0  # a summary scores its log probability / length ** length_penalty
    no_repeat: Count = 2  # no run of this many tokens occurs twice; 0 allows all
    min_tokens: Count = 1


@dataclass(frozen=True)
class Classifier:
    """The convolutional network that gives a category to texts that have none."""

    data: str | None = None  # a data set's name; by default the training pairs' own categories, else thucnews
    file: Path | None = None  # the user's documents with categories, in place of `data`
    filters: Positive = 128
    width: Positive = 8
    sentences: Positive = 2  # how many it reads of each text
    embedding: Positive = 128
    vocabulary: Positive = 10_000
    dropout: Dropout = 0.3
    epochs: Positive = 12

    def __post_init__(self) -> None:
        if self.data and self.file:
            raise InputError("The classifier learns from `data` or from `file`. Give only one of them.")


@dataclass(frozen=True)
class Recipe:
    """The parameters of an encoder-decoder that is trained from scratch."""

    size: Literal["small", "paper"] = "small"
    units: Units | None = None  # None, here and in the next four: as `size` has it
    embedding: Units | None = None
    vocabulary: Positive | None = None
    optimizer: Optimizer | None = None
    learning_rate: Rate | None = None
    tokens: TokenKind = "words"
    vectors: Path | None = None  # a word2vec file to start the embedding from
    max_input: Positive = 400  # tokens
    max_output: Positive = 100
    epochs: Positive = 15
    patience: Positive = 2
    batch_size: Positive = 32
    dropout: Dropout = 0.3
    threads: Adjustable[Positive] = 1
    search: Adjustable[Search] = Search()

    @property
    def parts(self) -> Parts:
        return Parts()

    @property
    def sizes(self) -> Size:
        given = {field.name: value for field in fields(Size) if (value := getattr(self, field.name))}
        return replace(SIZES[self.size], **given)

    @property
    def labeller(self) -> Classifier | None:
        """What gives the texts their categories, if the network reads any."""
        return None


@dataclass(frozen=True)
class FineTuning:
    """Which encoder a ranker starts from, and how it is trained."""

    model: Adjustable[str | None] = None  # a name on the hub, or a folder; None: a small one for the language
    revision: str | None = None
    window: Annotated[int, Range(16)] = 512  # tokens read at once, if the model takes as many
    layers: Count = 4  # how many learn, from the top
    learning_rate: Rate | None = None  # of those layers; None: the wider the encoder, the lower
    epochs: Positive = 2
    patience: Positive = 1
    batch_size: Positive = 4  # windows
    dropout: Dropout = 0.2
    device: Incidental[str | None] = None  # such as cpu or cuda:1; None: CUDA where there is one
    threads: Adjustable[Positive] = 1
