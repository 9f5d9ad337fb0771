"""What is said to a language model, and what comes back, wherever it runs."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, Literal, NamedTuple, Protocol, TypedDict

from keybench.errors import InputError

Ending = Literal["complete", "cut off", "refused"]


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


class Sampling(NamedTuple):
    max_tokens: int
    temperature: float | None = 0.0  # None: the model's own
    samples: int = 1
    seed: int = 0
    alternatives: int = 0  # how many of the likeliest tokens to report at each place
    schema: Mapping[str, Any] | None = None  # of JSON, which a server that can will keep to


class Sample(TypedDict):
    """A JSON value, so that it can be cached."""

    text: str
    ending: Ending


class Token(TypedDict):
    text: str
    alternatives: list[tuple[str, float]]  # the likeliest tokens at its place, with their log probabilities


class Reply(NamedTuple):
    samples: list[Sample]
    tokens: list[list[Token]]  # of each sample; empty unless alternatives were asked for and given
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None  # where the server states it


def summed(replies: Sequence[Reply]) -> Reply:
    """All their samples, and what they took together."""
    samples, tokens, *usage = zip(*replies, strict=True)
    amounts: Any = (None if None in each else sum(each) for each in usage)
    return Reply([*chain(*samples)], [*chain(*tokens)], *amounts)


class TooLongError(InputError):
    """A conversation doesn't fit the model's window. Nothing has been generated."""

    def __init__(self, message: str, index: int, share: float) -> None:
        super().__init__(message)
        self.index = index  # of the conversation
        self.share = share  # about how much of it would fit


class Chat(Protocol):
    def replies(self, conversations: Sequence[Sequence[Message]], sampling: Sampling) -> list[Reply]:
        """One for each conversation. It may be called from several threads."""
