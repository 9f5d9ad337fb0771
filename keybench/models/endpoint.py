"""A language model on an OpenAI-compatible server. Retrying is left to the caller."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import openai

from keybench.errors import InputError, SetupError
from keybench.models.chat import Ending, Message, Reply, Sample, Sampling, Token, TooLongError, summed
from keybench.redaction import HIDDEN, redacted, without_secrets

logger = logging.getLogger(__name__)

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_BAD_REQUEST = (400, 413, 422, 501)
# No wait mends a 429 for want of credit.
_STATUS_OF_CODE: dict[str | None, int] = {"insufficient_quota": 402, "context_length_exceeded": 413}
_ENDINGS: dict[str, Ending] = {"length": "cut off", "content_filter": "refused"}
_TOO_LONG = re.compile(
    r"context[ _](?:length|window|size)|maximum (?:model )?length|too many tokens|(?:prompt|input) is too long"
    r"|input token count|`inputs` (?:tokens|must have)",
    re.IGNORECASE,
)
_SHARE_TO_TRY = 0.75  # of a conversation that was too long. A refused request costs nothing
# Fields that not every server takes, each with the words by which a refusal names it.
_OPTIONAL = {
    "max_tokens": "max_completion_tokens",
    "seed": r"\bseed\b",
    "logprobs": "logprob",
    "n": r"""['"`]n['"`]|\bn (?:must|>|=)|candidate.?count|one (?:completion )?choice""",
    "response_format": "",  # servers refuse it in too many ways
}


class ServerError(InputError):
    """`keybench.retries` tells from the status whether it passes, and from the headers how long to wait."""

    def __init__(self, message: str, status_code: int, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status_code, self.headers = status_code, headers


class ServerSetupError(ServerError, SetupError):
    """The key, the credit, the address or a setting is at fault, and no document."""


@dataclass(frozen=True, eq=False)
class Connection:
    """A client for one model, and what has been learned by using it."""

    client: openai.OpenAI = field(repr=False)
    model: str
    key: str = field(repr=False)
    refused: set[str] = field(default_factory=set)  # of the optional fields
    unfinished: dict[str, list[Reply]] = field(default_factory=dict, repr=False)  # samples before a fault


@lru_cache(maxsize=8)
def connection(base_url: str, model: str, key: str, timeout: float) -> Connection:
    """Address and key are always given, or the client would take its own from the environment."""
    if not (key.isascii() and key.isprintable()):
        raise SetupError("The key holds a line break, or a character that no key has. Copy it again.")
    redacted(key, "api_key")
    address = urlsplit(base_url)
    client = openai.OpenAI(
        base_url=address._replace(query="").geturl(),
        default_query=dict(parse_qsl(address.query)),
        api_key=key or "none",
        default_headers={"Authorization": f"Bearer {key or 'none'}"},
        timeout=timeout,
        max_retries=0,
        # A redirect, or a proxy for this machine's own server, would take the text to another address.
        http_client=openai.DefaultHttpxClient(
            follow_redirects=False, trust_env=address.hostname not in _LOOPBACK
        ),
    )
    return Connection(client, model, key)


@dataclass(frozen=True)
class Endpoint:
    link: Connection
    key_variable: str
    extra_body: Mapping[str, Any]

    def replies(self, conversations: Sequence[Sequence[Message]], sampling: Sampling) -> list[Reply]:
        return [self._reply(index, messages, sampling) for index, messages in enumerate(conversations)]

    def _reply(self, index: int, messages: Sequence[Message], sampling: Sampling) -> Reply:
        """Many servers give one sample however many are asked for, so this asks until it has them all."""
        request = repr((messages, sampling, self.extra_body))
        parts = self.link.unfinished.pop(request, [])
        try:
            while (done := sum(len(part.samples) for part in parts)) < sampling.samples:
                parts.append(
                    self._ask(index, _fields(messages, sampling, done), frozenset(self.link.refused))
                )
        except ServerError:
            if parts:
                self.link.unfinished[request] = parts
            raise
        return summed(parts)

    def _ask(self, index: int, fields: dict[str, Any], left_out: frozenset[str]) -> Reply:
        """An optional field that the server refuses is left out, from then on if that helps."""
        sent = _without(fields, left_out)
        try:
            reply = self._send(sent)
        except ServerError as error:
            if error.status_code not in _BAD_REQUEST:
                raise
            if error.status_code == 413 or _TOO_LONG.search(str(error)):
                raise TooLongError(str(error), index, _SHARE_TO_TRY) from None
            blamed = (
                name for name, words in _OPTIONAL.items() if name in sent and re.search(words, str(error))
            )
            if (name := next(blamed, None)) is None:
                raise
            return self._ask(index, fields, left_out | {name})
        for name in left_out - self.link.refused:
            self.link.refused.add(name)
            logger.info("The server doesn't take `%s` for %s, so it isn't sent.", name, self.link.model)
        return reply

    def _send(self, fields: dict[str, Any]) -> Reply:
        """The client's errors are never chained, since they may quote the key."""
        client = self.link.client
        body = {"model": self.link.model, **fields, **self.extra_body}
        try:
            # As plain JSON: the typed call takes several times as long, and checks nothing.
            answer = client.post("/chat/completions", cast_to=object, body=body)
        except openai.APIStatusError as error:
            raise self._refusal(error) from None
        except openai.APITimeoutError:
            raise self._fault(f"didn't answer within {client.timeout} s. Raise `timeout`.", 408) from None
        except openai.APIConnectionError as error:
            raise self._fault(f"can't be reached ({error.__cause__}). Check base_url.", 503) from None
        except ValueError:
            raise self._fault("answered with broken JSON.", 502) from None
        if not isinstance(answer, dict):
            raise self._fault("didn't answer as an OpenAI-compatible one does.", 404, cure=" Check base_url.")
        try:
            return self._read(answer)
        except (LookupError, TypeError, AttributeError):
            raise self._fault(f"sent no usable choice: {self._quoted(answer)}", 502) from None

    def _read(self, answer: dict[str, Any]) -> Reply:
        samples, tokens = [], []
        for choice in answer["choices"] or [None]:
            message = choice["message"]
            ending = (
                "refused" if message.get("refusal") else _ENDINGS.get(choice.get("finish_reason"), "complete")
            )
            text = _text(message.get("refusal") or message.get("content") or "")
            samples.append(Sample(text=self._without_key(text), ending=ending))
            tokens.append(list(map(_token, (choice.get("logprobs") or {}).get("content") or ())))
        usage = answer.get("usage") or {}
        amounts: Any = (usage.get(name) for name in ("prompt_tokens", "completion_tokens", "cost"))
        return Reply(samples, tokens, *(each if type(each) in (int, float) else None for each in amounts))

    def _refusal(self, error: openai.APIStatusError) -> ServerError:
        status = _STATUS_OF_CODE.get(error.code, error.status_code)
        cure = ""
        if status in (401, 403):
            cure = f" {'Check' if self.link.key else 'Put'} the key in the variable {self.key_variable}."
        elif status == 402:
            cure = " Check the account's credit."
        elif status == 404:
            cure = " Check `model`, and base_url, which usually ends in /v1."
        elif status < 400:
            cure = " Redirects aren't followed: give the new address as base_url."
        elif status in _BAD_REQUEST and "temperature" in str(error.body):
            cure = " Give one that it takes, as in extra_body.temperature=1."
        said = f"answered {error.status_code}: {self._quoted(error.body or '')}"
        return self._fault(said, status, error.response.headers, cure)

    def _fault(
        self, what: str, status: int, headers: Mapping[str, str] | None = None, cure: str = ""
    ) -> ServerError:
        """`cure` is what the user must change before any document can succeed."""
        message = without_secrets(
            self._without_key(f"The server at {self.link.client.base_url} {what}{cure}")
        )
        return (ServerSetupError if cure else ServerError)(message, status, headers)

    def _quoted(self, body: object) -> str:
        said = body.get("message", body) if isinstance(body, dict) else body
        # Servers quote a wrong key whole, or its two ends around a mask.
        words = ["***" if "***" in word else word for word in self._without_key(str(said)).split()]
        return repr(" ".join(words)[:400])

    def _without_key(self, text: str) -> str:
        """Local servers take any key, and a short one such as "none" is also a word."""
        return text.replace(self.link.key, HIDDEN) if len(self.link.key) >= 8 else text


def _fields(messages: Sequence[Message], sampling: Sampling, done: int) -> dict[str, Any]:
    """The request for the samples after the first `done`."""
    fields: dict[str, Any] = {
        "messages": [
            {**each, "content": each["content"].encode(errors="replace").decode()} for each in messages
        ],
        "max_tokens": sampling.max_tokens,
        "seed": (sampling.seed * sampling.samples + done) % 2**31,
    }
    if sampling.temperature is not None:
        fields["temperature"] = sampling.temperature
    if sampling.samples - done > 1:
        fields["n"] = sampling.samples - done
    if sampling.alternatives:
        fields |= {"logprobs": True, "top_logprobs": sampling.alternatives}
    if sampling.schema:
        form = {"name": "answer", "strict": True, "schema": sampling.schema}
        fields["response_format"] = {"type": "json_schema", "json_schema": form}
    return fields


def _without(fields: dict[str, Any], left_out: frozenset[str]) -> dict[str, Any]:
    kept = {name: value for name, value in fields.items() if name.removeprefix("top_") not in left_out}
    return kept | ({"max_completion_tokens": fields["max_tokens"]} if "max_tokens" in left_out else {})


def _text(content: Any) -> str:
    """Some servers send a list of parts, among which a model's thinking has another type."""
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part["type"] == "text")


def _token(entry: dict[str, Any]) -> Token:
    others = entry.get("top_logprobs") or ()
    return Token(text=entry["token"], alternatives=[(each["token"], each["logprob"]) for each in others])
