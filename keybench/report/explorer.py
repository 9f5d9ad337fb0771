"""What the page's explorer shows of one data set: its documents, their gold, and each method's answer."""

import json
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from keybench.metrics.aggregate import per_document
from keybench.metrics.explain import Explanation
from keybench.metrics.names import cutoff_of
from keybench.metrics.porter import porter
from keybench.report.comparison import Report
from keybench.report.legend import codes_of
from keybench.report.matches import document_of, explainer_of, prediction_lines
from keybench.report.sheets import Column, Sheet
from keybench.report.tables import label_of
from keybench.report.wording import directed_name
from keybench.runs.examples import Example
from keybench.text.word_lists import stop_words

# What a page holds. A larger set is sampled.
MOST_DOCUMENTS, MOST_ANSWERS = 5000, 100_000  # of one set; an answer is one method's for one document
MOST_CHARACTERS, MOST_CHARACTERS_IN_ALL = 16_000_000, 64_000_000
_ENGLISH_WORD = re.compile("[a-z]+")

Json = dict[str, Any]
Answers = Sequence[Json | None]  # each method's line of its predictions


def _lines(sheet: Sheet, method: str, ids: set[str]) -> dict[str, bytes]:
    path = sheet.cells[method].predictions
    try:
        return prediction_lines(path, ids) if path else {}
    except (OSError, ValueError, KeyError, TypeError) as error:
        logging.getLogger(__name__).warning(
            "The explorer leaves out %s, which can't be read: %s", path, error
        )
        return {}


def _answer(line: bytes | None) -> Json | None:
    try:
        return json.loads(line) if line else None
    except ValueError:  # the page says that this answer is missing
        return None


def _scores(report: Report, column: Column, method: str, ids: Sequence[str]) -> list[float | None]:
    """Of the first seed, whose answers the page shows."""
    counts = report.results.counts.get((column.dataset, method, column.metric))
    if counts is None:
        return [None] * len(ids)
    values = per_document(counts.aggregation, counts.runs[0]) * column.facts.scale
    by_id = dict(zip(counts.ids, values.round(column.digits + 2).tolist(), strict=True))
    return [by_id.get(name) for name in ids]


class _PhraseMarks:
    """The scorer's own matches. Metrics on the same part of the gold share a view, each as far as its cutoff."""

    def __init__(self, sheet: Sheet, columns: Sequence[Column], with_text: bool) -> None:
        parts = _parts(columns)
        self._explainers = [explainer_of(sheet, f"{part}-F1@M".removeprefix("-")) for part in parts]
        self._metrics = [(parts.index(each.part), cutoff_of(each.metric)) for each in columns] or [(0, "10")]
        self._with_text = with_text

    def __call__(self, example: Example, answers: Answers) -> Json:
        document = document_of(example)
        predictions: list[list[str]] = [answer["keyphrases"] if answer else [] for answer in answers]
        explanations = [explainer.explain(document, predictions) for explainer in self._explainers]
        gold = explanations[0].gold
        spans = self._explainers[0].spans(document) if self._with_text else [[] for _ in gold]
        described = [
            {"text": " / ".join(phrase.texts), "kind": None if example.is_cut else phrase.kind, "spans": own}
            for phrase, own in zip(gold, spans, strict=True)
        ]
        cutoffs = [(view, _cutoff(k, explanations[view])) for view, k in self._metrics]
        phrases: dict[str, int] = {}  # methods share most phrases, so each is stored once
        views = [
            _view(explanation, max(k for own, k in cutoffs if own == view), answers, phrases)
            for view, explanation in enumerate(explanations)
        ]
        return {"gold": described, "phrases": list(phrases), "views": views, "cutoffs": cutoffs}


def _parts(columns: Sequence[Column]) -> list[str]:
    return list(dict.fromkeys(column.part for column in columns)) or [""]


def _cutoff(k: str, explanation: Explanation) -> int:
    if k == "M":
        return max((len(ranked.phrases) for ranked in explanation.systems), default=0)
    return sum(phrase.counted for phrase in explanation.gold) if k == "O" else int(k)


def _view(explanation: Explanation, depth: int, answers: Answers, phrases: dict[str, int]) -> Json:
    """Each method's first `depth` phrases, by their numbers in `phrases`, which gains the new ones."""
    return {
        "counted": [phrase.counted for phrase in explanation.gold],
        "lists": [
            [phrases.setdefault(phrase, len(phrases)) for phrase in ranked.phrases[:depth]]
            if answer
            else None
            for ranked, answer in zip(explanation.systems, answers, strict=True)
        ],
        "hits": [
            {place: number for place, number in ranked.hits.items() if place < depth}
            for ranked in explanation.systems
        ],
    }


def _summaries(example: Example, answers: Answers) -> Json:
    references = [text for text in example.gold if text.strip()]
    return {"references": references, "summaries": [answer and answer["summary"] for answer in answers]}


def _wording(sheet: Sheet, documents: Sequence[Json]) -> Json:
    """What the page needs to tell which words a summary shares with a reference."""
    facts, words = sheet.facts, set()
    if facts.language == "en" and facts.protocol_fields.get("stem", True):
        for document in documents:
            texts = filter(None, [*document["references"], *document["summaries"]])
            words.update(_ENGLISH_WORD.findall(" ".join(texts).lower()))
    stems = [[word, stem] for word in sorted(words) if len(word) > 3 and (stem := porter(word)) != word]
    return {"stems": stems, "stopWords": sorted(stop_words(facts.language))}


def _candidates(report: Report, sheet: Sheet) -> list[tuple[int, Example]]:
    """Documents with their places, in random order, so that any number of the first are a fair sample."""
    examples = report.results.examples[sheet.facts.name]
    most = max(1, min(MOST_DOCUMENTS, MOST_ANSWERS // max(len(sheet.cells), 1)))
    places = np.random.default_rng(0).permutation(examples.size)[:most].tolist()
    by_place = dict(zip(sorted(places), examples.at(set(places)), strict=True))
    # The opening of a text can't tell which phrases were scored as present.
    needs_whole = sheet.facts.protocol_fields.get("gold", "all") != "all"
    return [(place, by_place[place]) for place in places if not (needs_whole and by_place[place].is_cut)]


def _documents(
    report: Report, sheet: Sheet, columns: Sequence[Column], room: float
) -> Iterator[tuple[int, Json]]:
    candidates, methods = _candidates(report, sheet), sheet.standing
    ids = [example.id for _, example in candidates]
    is_phrases, with_text = sheet.facts.task == "keyphrases", report.options.text is True
    with_answers = with_text or (is_phrases and report.options.text == "phrases")
    lines = [_lines(sheet, method, set(ids)) for method in methods] if with_answers else []
    scores = [[_scores(report, column, method, ids) for method in methods] for column in columns]
    describe = _PhraseMarks(sheet, columns, with_text) if is_phrases else _summaries
    for at, (place, example) in enumerate(candidates):
        document: Json = {"id": example.id, "scores": [[own[at] for own in each] for each in scores]}
        answers = [_answer(own.get(example.id)) for own in lines]
        if with_answers:
            document |= describe(example, answers)
        if with_text:
            raw = {number: each["raw"] for number, each in enumerate(answers) if each and each.get("raw")}
            document |= {"text": example.text, "isCut": example.is_cut, "raw": raw}
            texts = [example.text, *map(str, raw.values()), *document.get("summaries", ())]
            room -= sum(len(text) for text in texts if text)
        yield place, document
        if room < 0:
            return


def _method(report: Report, sheet: Sheet, method: str) -> Mapping[str, Any]:
    cell = sheet.cells[method]
    return {
        "name": method,
        "label": label_of(report.options.name(method), codes_of(method, [sheet])),
        "isRival": cell.failure is None and method in sheet.rivals,
        "failure": cell.failure,
        "seed": cell.seeds[0] if len(cell.seeds) > 1 else None,
    }


def explorer_facts(report: Report, sheet: Sheet) -> Json:
    """All that `explorer_data` depends on, but for the documents, predictions and counts."""
    facts, options = sheet.facts, report.options
    return {
        "name": facts.name,
        "task": facts.task,
        "language": facts.language,
        "protocol": [facts.protocol_fields, facts.gold_stemmer],
        "size": facts.documents,
        "isSample": report.results.examples[facts.name].is_whole,
        "holds": options.text,
        "room": min(MOST_CHARACTERS, MOST_CHARACTERS_IN_ALL // len(report.sheets)),
        "methods": [_method(report, sheet, method) for method in sheet.standing],
        "metrics": [
            {
                "name": column.metric,
                "label": directed_name(column, options),
                "digits": column.digits,
                "scale": column.facts.scale,
                "countsMatches": "match:" in column.signature,
            }
            for column in _columns(sheet)
        ],
    }


def _columns(sheet: Sheet) -> list[Column]:
    return sorted(sheet.columns, key=lambda column: column is not sheet.main)


def explorer_data(report: Report, sheet: Sheet) -> Json:
    data = explorer_facts(report, sheet)
    by_place = dict(_documents(report, sheet, _columns(sheet), data["room"]))
    data["documents"] = [by_place[place] for place in sorted(by_place)]
    if sheet.facts.task == "summaries" and report.options.text is True:
        data |= _wording(sheet, data["documents"])
    return data
