"""Scores any number of systems on one data set under one protocol."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from keybench.arrays import Flags, Floats
from keybench.data.model import Document, System
from keybench.data.tasks import Budget
from keybench.errors import InputError
from keybench.metrics.aggregate import WIDTHS
from keybench.metrics.base import MetricFacts
from keybench.metrics.batch import Batch, Setup
from keybench.metrics.citations import bibtex
from keybench.metrics.matching import narrowed
from keybench.metrics.protocols import Part, Protocol, signature, task_of
from keybench.metrics.registry import Chosen, choose
from keybench.metrics.scorers import KeyphraseScorer, SummaryScorer
from keybench.metrics.tally import Tally
from keybench.redaction import without_secrets

Label = TypeVar("Label", str, System)
_SCORERS: dict[str, type[KeyphraseScorer | SummaryScorer]] = {
    "keyphrases": KeyphraseScorer,
    "summaries": SummaryScorer,
}


class Evaluator:
    """Call `check` once with the whole data set, then `evaluate` with any batches of it."""

    def __init__(
        self,
        protocol: Protocol,
        metrics: Sequence[Any],
        language: str,
        gold_stemmer: str | None = None,
        budget: Budget | None = None,
        cache: Path | None = None,
    ) -> None:
        """`metrics` holds whatever `registry.choose` takes or gives."""
        self.protocol, self.task = protocol, task_of(protocol)
        self.chosen = {each.name: each for each in choose(metrics)}
        self.metrics = tuple(self.chosen)
        for each in self.chosen.values():
            if each.task not in (None, self.task):
                raise InputError(f"The metric {each.name} scores {each.task}, not {self.task}.")
        objects = [each.metric for each in self.chosen.values()]
        self._setup = Setup(protocol, language, gold_stemmer, budget, cache, objects)
        self._scorer = _SCORERS[self.task](self._setup)
        self.length_unit = self._scorer.length_unit  # of `Tally.lengths`

    @property
    def is_portable(self) -> bool:
        """Whether a copy on a worker can score a batch."""
        return all(each.metric.placement == "anywhere" for each in self.chosen.values())

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the data set's documents, and what was worked out from them."""
        setup = self._setup
        given = self.protocol, list(self.chosen.values()), setup.language, setup.gold_stemmer, setup.budget
        return type(self), given, (setup.name, setup.has_gold, setup.has_source)

    def __setstate__(self, checked: tuple[str, bool, bool]) -> None:
        self._setup.name, self._setup.has_gold, self._setup.has_source = checked

    def signature(self, metric: str) -> str:
        """Every choice that can change the metric's value."""
        chosen = self.chosen[metric]
        own = chosen.metric.choices(self._setup)
        return signature(self._scorer.choices(own, self._part(chosen), self._needs_gold(chosen)))

    def aggregation(self, metric: str) -> str:
        """How `keybench.metrics.aggregate` makes a score of the metric's rows."""
        return self.chosen[metric].metric.aggregation_under(self._setup)

    def facts(self, metric: str) -> MetricFacts:
        own = self.chosen[metric].metric
        cited = bibtex([*own.citations, *self._scorer.citations])
        return MetricFacts(own.direction, own.scale, own.digits(self._setup), cited)

    def check(self, documents: Sequence[Document], name: str = "the data") -> None:
        """Refuse data that a metric or the protocol can't score, and let each metric prepare."""
        setup = self._setup
        setup.name, setup.documents = name, list(map(self._scorer.document, documents))
        setup.has_gold = any(document.gold(self.task) for document in documents)
        setup.has_source = any(document.characters for document in documents)
        for chosen in self.chosen.values():
            needs = chosen.metric.needs or ()
            if "gold" in needs and not setup.has_gold:
                raise InputError(f"The metric {chosen.name} needs gold {self.task}, and {name} has none.")
            if not setup.has_source and ("source" in needs or self._part(chosen) != "all"):
                others = (
                    "metrics=[F1@5,F1@M] on all the gold" if self.task == "keyphrases" else "other metrics"
                )
                raise InputError(
                    f"The metric {chosen.name} needs the source text{self._why_text(chosen)}, and {name} has "
                    f"gold alone. Give the documents with --data or datasets=[NAME], or choose {others}."
                )
            with _speaking_of(chosen):
                chosen.metric.prepare(setup)

    def evaluate(
        self, documents: Sequence[Document], systems: Mapping[Label, Sequence[Any]]
    ) -> dict[Label, Tally]:
        """Each system has one prediction per document: a ranked list of phrases, or a summary."""
        for system, predictions in systems.items():
            if len(predictions) != len(documents):
                raise InputError(
                    f"{system} has {len(predictions)} predictions for {len(documents)} documents."
                )
        if not systems:
            return {}
        batch = Batch(
            self._setup,
            list(map(self._scorer.document, documents)),
            [system if isinstance(system, System) else System(system) for system in systems],
            list(map(self._scorer.predictions, systems.values())),
        )
        scored = {name: self._scored(chosen, batch) for name, chosen in self.chosen.items()}
        lengths, gold_counts = self._scorer.lengths(batch), self._scorer.gold_counts(batch)
        flags: list[Counter[str]] = [Counter() for _ in systems]
        for note, number, _ in sorted(batch.flagged):
            flags[number][note] += 1
        return {
            system: Tally(
                {name: rows[number] for name, (rows, _) in scored.items()},
                {name: kept for name, (_, kept) in scored.items()},
                lengths[number],
                flags[number],
                *gold_counts,
            )
            for number, system in enumerate(systems)
        }

    def _part(self, chosen: Chosen) -> Part:
        return chosen.part or self._scorer.part

    def _why_text(self, chosen: Chosen) -> str:
        return "" if self._part(chosen) == "all" else " to tell present phrases from absent ones"

    def _needs_gold(self, chosen: Chosen) -> bool:
        needs = chosen.metric.needs
        return self._setup.has_gold if needs is None else "gold" in needs

    def _scored(self, chosen: Chosen, batch: Batch) -> tuple[Floats, Flags]:
        """The rows as (systems, documents, width), and which documents the metric scores."""
        batch = batch.once(narrowed, self._part(chosen))
        kept = self._scorer.with_gold(batch) if self._needs_gold(chosen) else (True,) * len(batch.documents)
        rows = np.zeros((len(batch.systems), len(kept), WIDTHS[self.aggregation(chosen.name)]))
        if any(kept):
            batch = batch.once(Batch.where, kept)
            with _speaking_of(chosen):
                rows[:, np.flatnonzero(kept)] = _checked(chosen.metric.rows(batch), batch, rows.shape[2])
        return rows, np.array(kept, dtype=bool)


@contextmanager
def _speaking_of(chosen: Chosen) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(without_secrets(f"The metric {chosen.name!r}: {cause}")) from error


def _checked(values: Any, batch: Batch, width: int) -> Floats:
    rows, shape = np.asarray(values, dtype=float), (len(batch.systems), len(batch.documents), width)
    rows = rows[..., None] if rows.ndim == 2 else rows
    if rows.shape != shape:
        raise InputError(f"its rows must have the shape {shape}, not {np.shape(values)}.")
    for system, document, column in np.argwhere(~np.isfinite(rows))[:1]:
        raise InputError(
            f"scoring {str(batch.systems[system])!r}, it failed on document {batch.documents[document].id!r}: "
            f"it must give finite numbers, not {rows[system, document, column]}."
        )
    return rows
