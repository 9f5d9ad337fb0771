"""A finished run's predictions, and the scorer's account of which of them matched."""

import json
import re
from collections.abc import Collection
from pathlib import Path

from keybench.data.model import Document
from keybench.metrics.explain import Explainer
from keybench.report.sheets import Sheet
from keybench.runs.examples import Example

_LEADING_ID = re.compile(rb'\{"id": "([^"\\]*)"')
# Most of a line, and most of the time to parse it. Quotes inside a string are escaped, so none can match.
_SCORES_AND_SPANS = re.compile(rb', "scores": [^"]*+"spans": [^"}]*\]')


def prediction_lines(path: Path, ids: Collection[str]) -> dict[str, bytes]:
    """The lines of these documents, still to be parsed."""
    lines = {}
    with path.open("rb") as file:
        for line in filter(bytes.strip, file):
            start = _LEADING_ID.match(line)
            name = start[1].decode() if start else json.loads(line)["id"]
            if name in ids:
                lines[name] = _SCORES_AND_SPANS.sub(b"", line, count=1)
    return lines


def document_of(example: Example) -> Document:
    return Document(example.id, (example.text,), keyphrases=tuple(map(tuple, example.gold)))


def explainer_of(sheet: Sheet, metric: str) -> Explainer:
    return Explainer(sheet.facts.protocol_fields, sheet.facts.language, sheet.facts.gold_stemmer, metric)
