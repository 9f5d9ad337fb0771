"""What the page's explorer shows: a few documents, their gold, and each method's hits and misses."""

import json
import logging
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from keybench.metrics.aggregate import per_document
from keybench.metrics.names import display_scale, parse_metric
from keybench.metrics.phrases import Memo, PhraseNormalizer
from keybench.report.comparison import Comparison, Sheet
from keybench.runs.examples import Example
from keybench.runs.results import Results

_MOST_CHARACTERS = 1_500_000  # for all data sets together
_MOST_DOCUMENTS, _MOST_PHRASES, _LONGEST_TEXT = 60, 50, 3000
_LEADING_ID = re.compile(rb'\{"id": ?"([^"\\]*)"')


def _predictions(path: Path, ids: Collection[str], field: str) -> dict[str, Any]:
    """Streams the file, and parses only the lines that are wanted."""
    wanted, found = {name.encode(errors="replace") for name in ids}, {}
    try:
        with path.open("rb") as file:
            for line in file:
                start = _LEADING_ID.match(line)
                if (start is None or start[1] in wanted) and line.strip():
                    record = json.loads(line)
                    if record["id"] in ids:
                        found[record["id"]] = record[field]
                    if len(found) == len(ids):
                        break
    except (OSError, ValueError, KeyError, TypeError) as error:
        logging.getLogger(__name__).warning(
            "The explorer leaves out %s, which can't be read: %s", path, error
        )
        return {}
    return found


def _document_scores(results: Results, sheet: Sheet, method: str, ids: Collection[str]) -> dict[str, float]:
    counts = sheet.main and results.counts.get((sheet.facts.name, method, sheet.main.metric))
    if not sheet.main or not counts:
        return {}
    places = [place for place, name in enumerate(counts.ids) if name in ids]
    values = per_document(counts.aggregation, counts.rows[places]) * display_scale(sheet.main.metric)
    return {counts.ids[place]: round(value, 4) for place, value in zip(places, values.tolist(), strict=True)}


class _Matcher:
    """Marks the phrases that the main metric looks at."""

    def __init__(self, sheet: Sheet) -> None:
        facts = sheet.facts
        self.normalizer = PhraseNormalizer(
            facts.language, facts.gold_stemmer, facts.protocol_fields.get("stem", True)
        )
        self.keys = Memo(self.normalizer.predicted)
        self.is_approximate = facts.protocol_fields.get("match") == "approximate"
        metric = parse_metric(sheet.main.metric if sheet.main else "F1@10")
        self.cutoff = "O" if metric.family == "R-precision" else metric.option

    def gold_keys(self, example: Example) -> dict[str, int]:
        return {
            self.normalizer.gold(text): number for number, texts in enumerate(example.gold) for text in texts
        }

    def hits(self, phrases: list[str], gold: dict[str, int]) -> list[tuple[str, int]]:
        """Each distinct phrase, with the number of the gold phrase that it finds, or -1."""
        distinct: dict[str, str] = {}
        for phrase in phrases:
            distinct.setdefault(self.keys[phrase], phrase)
        distinct.pop("", None)
        most = (
            int(self.cutoff)
            if self.cutoff.isdigit()
            else len({*gold.values()})
            if self.cutoff == "O"
            else len(distinct)
        )
        marked: list[tuple[str, int]] = []
        for key, phrase in list(distinct.items())[: min(most, _MOST_PHRASES)]:
            near = [key] if key in gold else []
            if self.is_approximate:
                near += [other for other in gold if self.normalizer.is_present(other, f" {key} ")]
            taken = {number for _, number in marked}
            marked.append((phrase, next((gold[other] for other in near if gold[other] not in taken), -1)))
        return marked


def _documents(results: Results, sheet: Sheet, methods: list[str], room: float) -> list[dict[str, Any]]:
    examples = results.examples[sheet.facts.name]
    ids = {example.id for example in examples}
    matcher = _Matcher(sheet) if sheet.facts.task == "keyphrases" else None
    paths = [path for method in methods if (path := sheet.cells[method].predictions)]
    predictions = [_predictions(path, ids, "keyphrases" if matcher else "summary") for path in paths]
    scores = [_document_scores(results, sheet, method, ids) for method in methods]

    def disagreement(example: Example) -> float:
        values = [own[example.id] for own in scores if example.id in own]
        return max(values, default=0) - min(values, default=0)

    documents = []
    for example in sorted(examples, key=disagreement, reverse=True)[:_MOST_DOCUMENTS]:
        gold = matcher.gold_keys(example) if matcher else {}
        pieces: dict[str, int] = {}  # methods share most phrases and sentences, so each is stored once
        outputs: list[Any] = []
        for own in predictions:
            if example.id not in own:
                outputs.append(None)
                continue
            if matcher:
                marked = matcher.hits(own[example.id], gold)
            else:
                marked = [(line, -1) for line in _opening(own[example.id]).splitlines()]
            outputs.append(
                [[pieces.setdefault(_opening(text), len(pieces)), number] for text, number in marked]
            )
        document = {
            "id": example.id,
            "text": _opening(example.text),
            "gold": [" / ".join(each) if matcher else _opening(each) for each in example.gold],
            "pieces": list(pieces),
            "outputs": outputs,
            "scores": [own.get(example.id) for own in scores],
        }
        documents.append(document)
        room -= len(json.dumps(document, separators=(",", ":")))
        if room < 0:
            break
    return documents


def _opening(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + " …"


def explorer(results: Results, comparisons: list[Comparison]) -> list[dict[str, Any]]:
    sheets = [
        sheet for each in comparisons for sheet in each.sheets if results.examples.get(sheet.facts.name)
    ]
    found = []
    for sheet in sheets:
        ordered = dict.fromkeys([*(sheet.main.values() if sheet.main else ()), *sheet.cells])
        methods = [method for method in ordered if sheet.cells[method].predictions]
        methods.sort(key=lambda method: "oracle" in sheet.cells[method].marks)
        if methods:
            found.append(
                {
                    "name": sheet.facts.name,
                    "task": sheet.facts.task,
                    "language": sheet.facts.language,
                    "size": sheet.facts.documents,
                    "metric": sheet.main.metric if sheet.main else None,
                    "countedGold": sheet.facts.protocol_fields.get("gold", "all"),
                    "methods": methods,
                    "documents": _documents(results, sheet, methods, _MOST_CHARACTERS / len(sheets)),
                }
            )
    return found
