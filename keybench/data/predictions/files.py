"""Another system's predictions, from a file or from a Python caller, in the documents' order."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

from keybench.collector import collector_paused
from keybench.data.model import Dataset, Document
from keybench.data.predictions import batches
from keybench.data.predictions.alignment import Aligner, in_documents_order, with_inner_columns
from keybench.data.predictions.answers import cleaning_note, parse_answers, raised
from keybench.data.predictions.columns import (
    OWN_COLUMNS,
    ROLE,
    check_not_the_gold,
    check_present,
    could_be_predictions,
    prediction_roles,
    several_systems,
    task_of,
)
from keybench.data.predictions.folders import system_files
from keybench.data.predictions.lines import line_rows
from keybench.data.predictions.order import check_order
from keybench.data.read.cells import as_text, is_missing
from keybench.data.read.columns import ReadOptions, Row, folded
from keybench.data.read.decisions import Decisions
from keybench.data.read.formats import read_rows
from keybench.data.read.user import table_records
from keybench.data.tasks import Task
from keybench.errors import InputError, name_some

logger = logging.getLogger(__name__)

_DEFAULTS = ReadOptions()


class Outputs(NamedTuple):
    predictions: Sequence[Any]  # for each document: its phrases, best first, or its summary
    notes: Sequence[str] = ()  # what was decided in reading them
    raw: Mapping[str, str] = {}  # by id, the answers that were cleaned, as they came
    options_used: frozenset[str] = frozenset()  # of the `ReadOptions`


def predicted_task(path: Path, options: ReadOptions = _DEFAULTS) -> Task | None:
    """The task that the keys show, in a file or a folder's first. None for plain text, or keys that fit both."""
    rows = read_rows(system_files([path])[0].path, prediction_roles(None, options), ROLE, options.as_hints())
    return None if isinstance(rows, str) else task_of(rows)


@dataclass(frozen=True)
class PredictionReader:
    """Reads systems' predictions for one data set or, with a limit, for its first documents."""

    dataset: Dataset
    options: ReadOptions = _DEFAULTS  # the data's
    allow_missing: bool = False
    limit: int | None = None

    @collector_paused()
    def from_file(self, path: Path) -> Outputs:
        decisions, documents = Decisions(), self.dataset.documents
        roles = prediction_roles(self.dataset.task, self.options)
        rows = read_rows(path, roles, ROLE, self.options.as_hints(), decisions)
        if isinstance(rows, str):
            rows = line_rows(rows, path, ROLE, (len(documents), len(self._scored)), documents)
        outputs = self._from_rows(rows, str(path))
        return outputs._replace(
            notes=[*decisions.notes(path.name), *outputs.notes],
            options_used=outputs.options_used | decisions.used,
        )

    def from_values(self, label: str, given: Any) -> Outputs:
        """From a list in the documents' order, a dict by id, records, a DataFrame or a Series."""
        if isinstance(given, Mapping):
            given = [{"id": key, ROLE: output} for key, output in given.items()]
        elif hasattr(given, "to_frame"):
            given = given.to_frame(ROLE)
        place, outputs = f"The system {label!r}", table_records(given)
        if isinstance(outputs, str | bytes) or not isinstance(outputs, Iterable):
            raise InputError(f"{place} must be a list with a prediction for each document, or a dict by id.")
        rows = [
            Row(f"{place}, prediction {number}", output if isinstance(output, Mapping) else {ROLE: output})
            for number, output in enumerate(outputs, 1)
        ]
        return self._from_rows(rows, place)

    @property
    def _scored(self) -> Sequence[Document]:
        return self.dataset.documents[: self.limit]

    def _from_rows(self, rows: list[Row], place: str) -> Outputs:
        options, documents = self.options, self._scored
        rows, notes = batches.result_rows(rows, ROLE) if batches.are_results(rows) else (rows, [])
        assigned = prediction_roles(self.dataset.task, options).assign(rows, place)
        columns, id_columns = assigned[ROLE], assigned["id"]
        check_present(rows, columns, self.dataset.task, options)
        taken = (*columns, *id_columns, *OWN_COLUMNS)
        others = [name for name in (rows[0].values if rows else ()) if name not in taken]

        keyed_rows, keys = with_inner_columns(rows, others)
        pairing = Aligner(keyed_rows, self.dataset.documents, place, len(documents)).pair(
            id_columns, keys, options.id
        )
        if not id_columns or pairing.are_row_numbers:
            notes.append(f"The predictions were paired with the documents by {pairing.basis}.")
        rows = in_documents_order(rows, pairing, len(documents), place)
        notes += (missing := self._missing(rows, columns, place))
        given = self._given(rows, columns, place)
        texts, places = [document.text for document in documents], [row.place for row in rows]
        answers = list(map(raised, parse_answers(given, texts, self.dataset.task, places, options.separator)))
        predictions = [answer.value for answer in answers]

        if pairing.column is None and options.id != "":
            check_order(predictions, self.dataset.documents, place)
        if not missing and (empty := sum(not prediction for prediction in predictions)):
            notes.append(f"{empty:,} of the {len(rows):,} predictions are empty.")
        is_named = any(folded(column) == folded(options.predictions) for column in columns)
        used = {
            ROLE: is_named,
            "id": options.id == "" or any(folded(column) == folded(options.id) for column in id_columns),
            "separator": self.dataset.task == "keyphrases",
        }
        if rivals := could_be_predictions([name for name in others if name != pairing.column], rows, options):
            notes.append(f"The predictions were read from {name_some(columns)}.")
            if not is_named:
                check_not_the_gold(predictions, documents, rivals, f"{place}: {columns[0]!r}")
        raw = {
            document.id: as_text(output, place, ROLE)
            for document, output, answer in zip(documents, given, answers, strict=True)
            if answer.was_cleaned and isinstance(output, str)
        }
        return Outputs(predictions, [*notes, *cleaning_note(answers)], raw, frozenset(filter(used.get, used)))

    def _missing(self, rows: list[Row], columns: list[Any], place: str) -> list[str]:
        """A null, which a failed call leaves, is as missing as no row. An empty list or text is a prediction."""
        missing = {
            document.id: row
            for document, row in zip(self._scored, rows, strict=True)
            if all(is_missing(row.values.get(column)) for column in columns)
        }
        if not missing:
            return []
        null = next((f" ({row.place} holds null)" for row in missing.values() if row.values), "")
        lack = f"{place} has no prediction for {name_some(missing)}{null}."
        if not self.allow_missing:
            raise InputError(f"{lack} Add them, or score them as 0 with --allow-missing.")
        logger.warning("%s They score 0.", lack)
        return [f"{len(missing):,} of the {len(rows):,} documents have no prediction, and score 0."]

    def _given(self, rows: list[Row], columns: list[Any], place: str) -> list[Any]:
        """Numbered columns with a phrase in each make one list. Records may also spell one name in several ways."""
        outputs = []
        for row in rows:
            cells = [
                as_text(value, row.place, ROLE) if isinstance(value, Real) else value  # a spreadsheet's 1984
                for column in columns
                if not is_missing(value := row.values.get(column))
            ]
            is_a_phrase_a_cell = all(
                isinstance(cell, str) and ";" not in cell and cell.count(",") < 2 for cell in cells
            )
            if len(cells) > 1 and (self.dataset.task == "summaries" or not is_a_phrase_a_cell):
                raise several_systems(columns, place)
            outputs.append(cells if len(cells) > 1 else next(iter(cells), ""))
        return outputs
