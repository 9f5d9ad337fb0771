"""The result files of OpenAI's batch interface, and of Anthropic's."""

from collections.abc import Mapping, Sequence
from typing import Any

from keybench.data.read.columns import Row
from keybench.errors import InputError

KEY = "custom_id"


def are_results(rows: Sequence[Row]) -> bool:
    """Whether each row has a `custom_id`, beside a whole response or an error."""
    return bool(rows) and all(
        KEY in row.values
        and any(isinstance(row.values.get(name), Mapping) for name in ("response", "error", "result"))
        for row in rows
    )


def result_rows(rows: Sequence[Row], column: str) -> tuple[list[Row], list[str]]:
    """Each request's key with its answer in `column`, which is None where it failed, and notes for the run."""
    answers, cut_off = [], 0
    for row in rows:
        try:
            answer, was_cut_off = _answer(row.values)
        except (KeyError, IndexError, TypeError, AttributeError, ValueError):
            raise InputError(
                f"{row.place} is not a batch's result with one answer. Put the answer's text under 'prediction'."
            ) from None
        answers.append(Row(row.place, {KEY: row.values[KEY], column: answer}))
        cut_off += was_cut_off
    return answers, [f"{cut_off:,} answers were cut off at the token limit."] if cut_off else []


def _answer(result: Mapping[str, Any]) -> tuple[str | None, bool]:
    if "result" in result:
        message = result["result"].get("message") or {"content": []}
        return _text(message["content"]), message.get("stop_reason") == "max_tokens"
    if result.get("error") or result["response"].get("status_code", 200) != 200:
        return None, False
    body = result["response"]["body"]
    if "choices" not in body:  # of /v1/responses
        parts = [part for item in body["output"] if item["type"] == "message" for part in item["content"]]
        return _text(parts), body.get("status") == "incomplete"
    (choice,) = body["choices"]
    message = choice.get("message") or {"content": choice["text"]}
    calls = [call["function"]["arguments"] for call in message.get("tool_calls") or ()]
    return calls[0] if len(calls) == 1 else message.get("content"), choice.get("finish_reason") == "length"


def _text(parts: Sequence[Mapping[str, Any]]) -> str | None:
    """Refusals and reasoning are parts of other types."""
    texts = [part["text"] for part in parts if part["type"] in ("text", "output_text")]
    return "".join(texts) if texts else None
