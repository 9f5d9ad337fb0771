"""Documents and predictions as JSON Lines."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from keybench.data.model import PART_SEPARATOR, Document
from keybench.methods.base import Keyphrase, Prediction, Summary

_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")  # commands to a terminal, or line ends to some readers


def document_record(document: Document) -> dict[str, Any]:
    """A paper's sections become its text, so that every reader finds it under one key."""
    sources = [*document.sources, *(text for _, text in document.sections)]
    fields = {
        "title": document.title,
        "text": sources if len(document.sources) > 1 else PART_SEPARATOR.join(sources),
        "keyphrases": [phrase if len(phrase) > 1 else phrase[0] for phrase in document.keyphrases or ()],
        "summaries": document.summaries,
        "category": document.category,
    }
    return {"id": document.id, **{name: value for name, value in fields.items() if value or name == "text"}}


def prediction_record(id: str, prediction: Prediction) -> dict[str, Any]:
    if isinstance(prediction, Summary):
        return {"id": id, "summary": prediction.text}
    texts, scores, spans = zip(*prediction, strict=True) if prediction else ((), (), ())
    return {"id": id, "keyphrases": texts, "scores": scores, "spans": spans}


def prediction_from(record: Mapping[str, Any]) -> Prediction:
    if "summary" in record:
        return Summary(record["summary"])
    parts = zip(record["keyphrases"], record["scores"], record["spans"], strict=True)
    return [Keyphrase(text, score, tuple(map(tuple, spans))) for text, score, spans in parts]


def json_lines(records: Sequence[Mapping[str, Any]]) -> bytes:
    text = "".join([_ENCODER.encode(record) + "\n" for record in records])
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode(errors="backslashreplace")
