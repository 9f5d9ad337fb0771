"""The parameters of every method and metric that asks a language model."""

import os
import threading
from dataclasses import dataclass, field
from typing import Annotated, Any
from urllib.parse import urlsplit

from keybench.errors import InputError, SetupError, require_extra
from keybench.models.chat import Chat
from keybench.models.settings import ModelSettings
from keybench.parameters import Adjustable, Incidental, Positive, Range, Trusted, Weight

USUAL_KEY_VARIABLE = "OPENAI_API_KEY"
_opening = threading.Lock()  # the first calls come at once, and each would load its own copy


@dataclass(frozen=True)
class ChatSettings(ModelSettings):
    """To inherit from. With a `base_url`, `model` is that server's name for it. Without, it runs here."""

    base_url: Trusted[str | None] = None
    key_variable: Trusted[Incidental[str]] = USUAL_KEY_VARIABLE  # the environment variable with the key
    # More fields for each request.
    extra_body: Adjustable[dict[str, Any]] = field(default_factory=dict, hash=False)
    concurrency: Incidental[Positive] = 8
    timeout: Incidental[Annotated[float, Range(0.01)]] = 120.0  # seconds
    input_price: Incidental[Weight | None] = None  # of a million tokens
    output_price: Incidental[Weight | None] = None

    def __post_init__(self) -> None:
        if self.base_url is not None and not _is_web_address(self.base_url):
            raise InputError("base_url must be a whole address, such as http://localhost:8000/v1.")
        if self.key_variable != USUAL_KEY_VARIABLE and not os.environ.get(self.key_variable):
            # The value isn't repeated, since it may be the key itself.
            raise InputError(
                "key_variable names no environment variable that is set. "
                "Put the key in a variable, and give that variable's name."
            )

    @property
    def calls_in_flight(self) -> int:
        """A model here runs in the caller's thread. In another, it would abort the process at Ctrl-C."""
        return self.concurrency if self.base_url else 1

    def chat(self) -> Chat:
        """The process's one client, or its one copy of the model."""
        model = self._named_model()
        with _opening:
            if self.base_url is None:
                self.checkpoint()
                from keybench.models.local_chat import LocalChat

                return LocalChat.of(self)
            require_extra("llm", "openai", "A language model at base_url")
            from keybench.models.endpoint import Endpoint, connection

            key = os.environ.get(self.key_variable, "").strip()
            link = connection(self.base_url, model, key, self.timeout)
            return Endpoint(link, self.key_variable, self.extra_body)

    def chat_record(self) -> dict[str, str]:
        """Which model answers, for cache keys and signatures."""
        model = self._named_model()
        if self.base_url is not None:
            return {"model": model}
        try:
            return self.checkpoint().record()
        except InputError as error:
            raise SetupError(f"{error} For a model on a server, give its address as base_url.") from error

    def price(self, input_tokens: int | None, output_tokens: int | None) -> float | None:
        """None where no price is set, or the tokens are unknown."""
        if (
            (self.input_price, self.output_price) == (None, None)
            or input_tokens is None
            or output_tokens is None
        ):
            return None
        return (input_tokens * (self.input_price or 0) + output_tokens * (self.output_price or 0)) / 1e6

    def _named_model(self) -> str:
        if not self.model:
            raise SetupError(
                "No language model is named, and there is no default. Set `model` to a Hugging Face name or "
                "a folder, to run it here. For a server, set `base_url` too, such as http://localhost:8000/v1."
            )
        return self.model


def _is_web_address(address: str) -> bool:
    try:
        parts = urlsplit(address)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
