"""A table of ratings: a row for each rated prediction, or for each rater of it."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from keybench.arrays import Floats
from keybench.data.limits import check_characters
from keybench.data.markers import without_markers
from keybench.data.model import Dataset, Document
from keybench.data.predictions.answers import parse_answers, raised
from keybench.data.ratings.model import Ratings
from keybench.data.ratings.numbers import mean_of_given, number_columns
from keybench.data.read.cells import as_list, as_text
from keybench.data.read.columns import DOCUMENT_ALIASES, INDEX, Aliases, ReadOptions, Roles, Row
from keybench.data.read.formats import read_rows
from keybench.data.read.phrase_lists import phrase_lists
from keybench.data.read.records import cell
from keybench.data.read.user import table_records
from keybench.data.tasks import Task
from keybench.errors import InputError, name_some, unknown_name

ALIASES: Aliases = {
    "id": ("docid documentid articleid sourceid itemid instanceid", *DOCUMENT_ALIASES["id"]),
    "system": ("system systemid systemname", "model modelid modelname method"),
    "predictions": (
        "prediction predictions",
        "candidate hypothesis output decoded generated systemsummary generatedsummary syssumm",
        "summary",
    ),
    "text": DOCUMENT_ALIASES["text"],
    "summaries": (
        "reference references referencesummary referencesummaries goldsummary ref refs",
        "gold target highlights summaries summary",
    ),
    "keyphrases": DOCUMENT_ALIASES["keyphrases"][:2],
    "rater": ("rater raterid annotator annotatorid worker workerid judgeid",),
}
MOST_SYSTEMS = 1000  # each pair of a document's predictions is compared
_DEFAULTS = ReadOptions()
_SAVED_AS_FLOAT = re.compile(r"\A(\d+)\.0\Z")


def read_ratings(
    path: Path,
    columns: Mapping[str, str],
    options: ReadOptions = _DEFAULTS,
    task: Task | None = None,
    wanted: Collection[str] = (),
) -> Ratings:
    """`columns` names the column of some roles. With `wanted`, no other columns of numbers are read."""
    rows = read_rows(path, _roles(columns), "predictions", options)
    if isinstance(rows, str):
        raise InputError(f"{path} is not a table. Save the ratings as CSV, TSV, xlsx, Parquet or JSON Lines.")
    return _Table(rows, str(path), columns, options).ratings(path.name.partition(".")[0], task, wanted)


def ratings_from_records(
    table: Any,
    name: str,
    columns: Mapping[str, str] | None = None,
    options: ReadOptions = _DEFAULTS,
    task: Task | None = None,
    wanted: Collection[str] = (),
) -> Ratings:
    """From a DataFrame or a list of dicts."""
    found = table_records(table)
    records = list(found) if isinstance(found, Iterable) else [found]
    if not all(isinstance(record, Mapping) for record in records):
        raise InputError("Ratings must be a set's name, a file, a DataFrame or a list of dicts.")
    rows = [Row(f"Record {number}", record) for number, record in enumerate(records, 1)]
    return _Table(rows, "The table", columns or {}, options).ratings(name, task, wanted)


def _roles(columns: Mapping[str, str]) -> Roles:
    for role in columns.keys() - ALIASES.keys():
        raise unknown_name("column role", role, ALIASES)
    return Roles(ALIASES, columns)


class _Table:
    def __init__(
        self, rows: Sequence[Row], place: str, named: Mapping[str, str], options: ReadOptions
    ) -> None:
        if not rows:
            raise InputError(f"{place} holds no ratings.")
        self.rows, self.place, self.options = rows, place, options
        # A column called `summary` is the rated one, unless another is.
        rated = _roles(named).candidates("predictions", rows[0].values)
        if len(rated) > 1:
            raise InputError(
                f"{place}: more than one column could be what was rated: {name_some(rated)}. Give each rated "
                "text a row of its own, or choose with --column predictions=NAME."
            )
        self.columns = _roles({"predictions": rated[0], **named} if rated else named).assign(rows, place)

    def ratings(self, name: str, task: Task | None, wanted: Collection[str]) -> Ratings:
        has_phrases_alone = self.columns["keyphrases"] and not self.columns["summaries"]
        task = task or ("keyphrases" if has_phrases_alone else "summaries")
        taken = {
            INDEX,
            "index",
            "Unnamed: 0",
            *(column for found in self.columns.values() for column in found),
        }
        numbers = number_columns(self.rows, taken - {*wanted}, wanted)
        if not numbers:
            raise InputError(
                f"{self.place} has no column of ratings{f' called {name_some(wanted)}' if wanted else ''}. "
                f"It needs one of numbers, and has {name_some(self.rows[0].values, 12)}."
            )
        systems = self._labels("system")
        documents, document_of = self._documents(task, systems)
        predictions = self._predictions(task, [documents[at] for at in document_of])
        self._check_spellings(systems, document_of)
        self._check_rows(predictions, documents, document_of)
        system_of = _numbered(systems) if systems else self._places_in_documents(document_of, predictions)
        shape = len(documents), max(system_of) + 1
        if shape[1] > MOST_SYSTEMS:
            raise InputError(
                f"{self.place} has {shape[1]:,} systems or predictions for a document, and the limit is "
                f"{MOST_SYSTEMS:,}. Check the columns: --column system=NAME --column id=NAME."
            )
        by_document: list[dict[int, Any]] = [{} for _ in documents]
        rows_of: dict[tuple[int, int], list[int]] = {}
        for at, (document, system) in enumerate(zip(document_of, system_of, strict=True)):
            rows_of.setdefault((document, system), []).append(at)
            if by_document[document].setdefault(system, predictions[at]) != predictions[at]:
                raise InputError(
                    f"{self.rows[at].place} has the document and system of "
                    f"{self.rows[rows_of[document, system][0]].place}, but another prediction. "
                    "Give each document an id of its own, and each system a name."
                )

        def grid(column: list[float]) -> Floats:
            means = np.full(shape, np.nan)
            for place, rows in rows_of.items():
                means[place] = mean_of_given([column[at] for at in rows])
            return means

        repeated = sum(len(rows) > 1 for rows in rows_of.values())
        notes = (f"{repeated:,} predictions stand in several rows, and have the mean of their ratings.",)
        return Ratings(
            Dataset(name, documents, task, notes=notes if repeated else ()),
            list(dict.fromkeys(systems)) or [f"prediction {place + 1}" for place in range(shape[1])],
            by_document,
            {aspect: grid(column) for aspect, column in numbers.items()},
            has_systems=bool(systems),
            has_predictions=any(predictions),
        )

    def _labels(self, role: str) -> list[str]:
        """Each row's id or system, or nothing if there is no such column."""
        if not self.columns[role]:
            return []
        labels = [as_text(cell(row, self.columns[role]), row.place, role) for row in self.rows]
        if not all(labels):
            raise InputError(f"{self.rows[labels.index('')].place} has no {role}. Give every row one.")
        return labels

    def _check_spellings(self, systems: Sequence[str], document_of: Sequence[int]) -> None:
        """Names such as BART and bart. are two systems only if a document has both."""
        documents: dict[str, set[int]] = {}
        for name, document in zip(systems, document_of, strict=False):
            documents.setdefault(name, set()).add(document)
        spellings: dict[str, str] = {}
        for name, own in documents.items():
            first = spellings.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)
            if own.isdisjoint(documents[first]):
                raise InputError(
                    f"{self.rows[systems.index(name)].place}: the system {name!r} may be {first!r}. "
                    "Spell each system in one way, and give different ones different names."
                )

    def _check_rows(
        self, predictions: Sequence[Any], documents: Sequence[Document], document_of: Sequence[int]
    ) -> None:
        """A spreadsheet's row of totals would pass for an empty prediction."""
        is_bare = [not (each.characters or each.summaries or each.keyphrases) for each in documents]
        if any(predictions) and not all(is_bare):
            for row, prediction, document in zip(self.rows, predictions, document_of, strict=True):
                if is_bare[document] and not prediction:
                    raise InputError(f"{row.place} has no prediction, text or reference. Remove the row.")

    def _documents(self, task: Task, systems: Sequence[str]) -> tuple[list[Document], list[int]]:
        """The distinct documents, and each row's place among them. One row may carry the texts for all."""
        contents = list(zip(map(self._sources, self.rows), self._gold(task), strict=True))
        ids = [_SAVED_AS_FLOAT.sub(r"\1", label) for label in self._labels("id")]
        numbers_the_rows = len(set(ids)) == len(self.rows) > len(set(contents)) and len(set(systems)) != 1
        if not ids or (numbers_the_rows and all(map(any, contents))):
            keys = contents if any(map(any, contents)) else range(len(contents))
            ids = [str(number + 1) for number in _numbered(keys)]
        merged: dict[str, tuple[Any, ...]] = {}
        for row, key, content in zip(self.rows, ids, contents, strict=True):
            pairs = list(zip(merged.get(key, content), content, strict=True))
            if any(known and given and known != given for known, given in pairs):
                raise InputError(
                    f"{row.place} has the id {key!r} of an earlier row, but another text or reference. "
                    "Put a document's references in columns of their own, such as reference1 and reference2."
                )
            merged[key] = tuple(known or given for known, given in pairs)
        documents = [
            Document(key, sources or ("",)).with_gold(task, gold or None)
            for key, (sources, gold) in merged.items()
        ]
        return documents, _numbered(ids)

    def _sources(self, row: Row) -> tuple[str, ...]:
        sources = _texts(cell(row, self.columns["text"]), row.place, "text")
        check_characters(sum(map(len, sources)), row.place)
        return sources

    def _gold(self, task: Task) -> list[tuple[Any, ...]]:
        columns = self.columns[task] or self.columns["summaries"]
        if task == "summaries":
            return [
                tuple(
                    text for name in columns for text in _texts(row.values.get(name), row.place, "reference")
                )
                for row in self.rows
            ]
        lists = phrase_lists(self.rows, columns, self.options, "Name the separator with --separator.")
        return [
            tuple(filter(None, (_texts(entry, row.place, "keyphrase") for entry in entries)))
            for row, entries in zip(self.rows, lists, strict=True)
        ]

    def _predictions(self, task: Task, documents: Sequence[Document]) -> list[Any]:
        """A summary loses its sentence markers and nothing else, since people rated all of it."""
        cells, places = (
            [cell(row, self.columns["predictions"]) for row in self.rows],
            [row.place for row in self.rows],
        )
        if task == "summaries":
            return ["\n".join(_texts(*entry, "summary")) for entry in zip(cells, places, strict=True)]
        texts = [document.text for document in documents]
        answers = parse_answers(cells, texts, task, places, self.options.separator)
        return [raised(answer).value for answer in answers]

    def _places_in_documents(self, document_of: Sequence[int], predictions: Sequence[Any]) -> list[int]:
        """Without systems, a document's distinct predictions are numbered. Without those too, its rows are."""
        seen: dict[int, dict[Any, int]] = {}
        keys = map(repr, predictions) if self.columns["predictions"] else range(len(predictions))
        places = []
        for document, key in zip(document_of, keys, strict=True):
            own = seen.setdefault(document, {})
            places.append(own.setdefault(key, len(own)))
        return places


def _texts(value: Any, place: str, role: str) -> tuple[str, ...]:
    entries = as_list(value)
    texts = (as_text(entry, place, role) for entry in ([value] if entries is None else entries))
    return tuple(filter(None, map(without_markers, texts)))


def _numbered(keys: Iterable[Any]) -> list[int]:
    """Keys [b, a, b] give [0, 1, 0]."""
    numbers: dict[Any, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]
