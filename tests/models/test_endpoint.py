import threading
import traceback

import pytest

from keybench.errors import InputError
from keybench.models.chat import Sampling, TooLongError
from keybench.models.chat_settings import ChatSettings
from keybench.retries import ATTEMPTS, retrying
from tests.mock_server import Response, choice, completion, failure, in_turn, serving

pytest.importorskip("openai")

KEY = "made-up-key-0123456789"
HELLO = [{"role": "user", "content": "Hello"}]
BRIEF = Sampling(20)


def ask(server, sampling=BRIEF, waits=None, **settings):
    chat = ChatSettings(**{"model": "m", "base_url": server.base_url} | settings).chat()
    return retrying(([] if waits is None else waits).append)(chat.replies, [HELLO], sampling)[0]


def texts(reply):
    return [sample["text"] for sample in reply.samples]


def test_a_reply_has_the_text_the_ending_and_the_tokens():
    refusal = {"message": {"content": None, "refusal": "No."}}
    parts = choice([{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "e"}])
    sent = completion("a", choice("b", "length"), choice(None, "content_filter"), refusal, parts)
    with serving(lambda request: sent) as server:
        reply = ask(server, Sampling(20, 0.5, samples=5), extra_body={"top_p": 0.9})
    assert [tuple(sample.values()) for sample in reply.samples] == [
        ("a", "complete"), ("b", "cut off"), ("", "refused"), ("No.", "refused"), ("e", "complete"),
    ]  # fmt: skip
    assert (reply.input_tokens, reply.output_tokens, reply.cost) == (100, 50, None)
    fields = {"max_tokens": 20, "seed": 0, "temperature": 0.5, "n": 5, "top_p": 0.9}
    assert server.requests == [{"model": "m", "messages": HELLO, **fields}]


def test_the_likeliest_tokens_are_kept():
    top = [{"token": "4", "logprob": -0.1}, {"token": "5", "logprob": -2.4}]
    rated = choice("4", logprobs={"content": [{"token": "4", "logprob": -0.1, "top_logprobs": top}]})
    with serving(lambda request: completion(rated)) as server:
        reply = ask(server, Sampling(5, alternatives=2))
    assert reply.tokens == [[{"text": "4", "alternatives": [("4", -0.1), ("5", -2.4)]}]]
    assert (server.requests[0]["logprobs"], server.requests[0]["top_logprobs"]) == (True, 2)


def test_retry_after_is_heeded():
    waits = []
    with serving(in_turn(failure(429, headers={"Retry-After": 7}), "tide")) as server:
        assert texts(ask(server, waits=waits)) == ["tide"]
    assert (waits, len(server.requests)) == ([7], 2)


@pytest.mark.parametrize(
    "fault",
    [
        failure(500),
        failure(503),
        Response(b"<html>Bad gateway</html>", 502),
        completion(),
        Response({"error": {"message": "The provider failed."}}),
        Response(b'{"choices": ['),
    ],
)
def test_a_passing_fault_is_retried_by_the_caller_alone(fault):
    with serving(in_turn(fault, "tide")) as server:
        assert texts(ask(server)) == ["tide"]
    with serving(lambda request: fault) as server, pytest.raises(InputError, match="The server at http"):
        ask(server)
    assert len(server.requests) == ATTEMPTS


def test_a_call_that_times_out_is_retried():
    released = threading.Event()
    with serving(lambda request: released.wait(30) and "late") as server:
        with pytest.raises(InputError, match=r"within 0\.05 s\. Raise `timeout`"):
            ask(server, timeout=0.05, waits=(waits := []))
        released.set()
    assert len(waits) == ATTEMPTS - 1


@pytest.mark.parametrize(
    ("fault", "cure"),
    [
        (failure(401, f"Incorrect key: {KEY}, or made-up***6789."), "Check the key in the variable MY_MODEL"),
        (failure(404), "Check `model`, and base_url"),
        (failure(429, "No credit.", code="insufficient_quota"), "No credit"),
        (failure(400, "The temperature must be 1."), r"must be 1.* extra_body\.temperature=1"),
        (Response(b"<html>", 200, (("Content-Type", "text/html"),)), "Check base_url"),
    ],
)
def test_a_lasting_fault_names_its_cure_at_once_and_never_the_key(fault, cure, monkeypatch):
    monkeypatch.setenv("MY_MODEL", f"{KEY}\n")
    with serving(lambda request: fault) as server, pytest.raises(InputError, match=cure) as raised:
        ask(server, key_variable="MY_MODEL")
    assert [headers["Authorization"] for _, headers in server.received] == [f"Bearer {KEY}"]
    shown = "".join(traceback.format_exception(raised.value))
    assert "made-up" not in shown
    assert "6789" not in shown


def test_a_key_that_is_echoed_or_given_for_its_variable_is_not_repeated(monkeypatch):
    with pytest.raises(InputError, match="key_variable names no") as raised:
        ChatSettings(key_variable=KEY)
    assert KEY not in str(raised.value)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with serving(lambda request: f"tide; {KEY}") as server:
        assert texts(ask(server)) == ["tide; ***"]


def test_text_goes_to_the_named_address_alone(monkeypatch, tmp_path):
    with serving(lambda request: "elsewhere") as other:
        for variable in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy"):
            monkeypatch.setenv(variable, other.base_url)
        for variable in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(variable, raising=False)
        moved = failure(307, headers={"Location": f"{other.base_url}/chat/completions"})
        with serving(lambda request: moved) as server, pytest.raises(InputError, match="Redirects aren't"):
            ask(server)
        with pytest.raises(InputError):
            ChatSettings(model=str(tmp_path)).chat()
        with pytest.raises(InputError, match="No language model is named"):
            ChatSettings().chat()
    assert (len(server.requests), other.requests) == (1, [])


@pytest.mark.parametrize(
    "address", ["", "localhost:8000", "ftp://localhost", "http://", "http://localhost:x"]
)
def test_an_address_must_be_whole(address):
    with pytest.raises(InputError, match="base_url must be a whole address"):
        ChatSettings(base_url=address)


def test_a_query_in_the_address_stays_a_query():
    with serving(lambda request: "tide") as server:
        ask(server, base_url=f"{server.base_url}?api-version=1")
    assert server.received[0][0] == "/v1/chat/completions?api-version=1"


def test_fields_that_the_server_refuses_are_left_out_from_then_on():
    complaints = {
        "response_format": "Bad request.",
        "max_tokens": "Use 'max_completion_tokens' instead.",
        "top_logprobs": "logprobs are not supported.",
        "n": "'n' must be 1.",
    }

    def strict(request):
        return next((failure(400, said) for name, said in complaints.items() if name in request), "tide")

    with serving(strict) as server:
        reply = ask(server, Sampling(20, None, samples=3, alternatives=5, schema={"type": "object"}))
    assert (texts(reply), reply.input_tokens, len(server.requests)) == (["tide"] * 3, 300, 4 + 3)
    assert server.requests[-1] == {"model": "m", "messages": HELLO, "max_completion_tokens": 20, "seed": 2}


def test_a_fault_between_two_samples_loses_none():
    with serving(in_turn("a", "b", failure(500), "c")) as server:
        assert texts(ask(server, Sampling(20, 1.0, samples=3, seed=1))) == ["a", "b", "c"]
    assert [request["seed"] for request in server.requests] == [3, 4, 5, 5]


@pytest.mark.parametrize(
    "fault",
    [
        failure(400, "This model's maximum context length is 4096 tokens."),
        failure(400, "Too much.", code="context_length_exceeded"),
        failure(400, "the request exceeds the available context size"),
        failure(413),
    ],
)
def test_a_prompt_past_the_window_is_told_from_other_faults(fault):
    with serving(lambda request: fault) as server, pytest.raises(TooLongError):
        ask(server, Sampling(20, schema={"type": "object"}))
    assert len(server.requests) == 1


def test_a_fault_that_repeats_at_once_is_told_once(caplog):
    def refuse():
        raise ConnectionError("Nobody listens here.")

    with pytest.raises(ConnectionError):
        retrying(lambda seconds: None)(refuse)
    assert caplog.text.count("Nobody listens here.") == 1
