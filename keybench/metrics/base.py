"""What a run knows of a metric, whether it is built in or a user's."""

import inspect
import json
import math
from collections.abc import Mapping, Sequence, Set
from dataclasses import is_dataclass
from numbers import Real
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from keybench.arrays import Floats
from keybench.calls import CallError, Request, answers, awaited
from keybench.data.tasks import TASK_FACTS, Task
from keybench.digests import code_digest, digest
from keybench.errors import InputError, unknown_name
from keybench.metrics.aggregate import WIDTHS
from keybench.metrics.batch import Batch, Setup
from keybench.metrics.view import ScoredDocument
from keybench.parameters import configure, decisive, plain
from keybench.redaction import redacted
from keybench.store import Store

Direction = Literal["higher", "lower", "neither"]
Need = Literal["gold", "source"]
_LONGEST_CHOICE = 60


class MetricFacts(NamedTuple):
    """What tables and the gate need to know of a metric. A run stores it, so they import no metric."""

    direction: Direction
    scale: float  # what tables multiply the values by
    digits: int  # after the point, once scaled
    bibtex: str = ""

    @property
    def sign(self) -> int:
        """1 if higher is better, -1 if lower is, and 0 if neither."""
        return {"higher": 1, "lower": -1, "neither": 0}[self.direction]


class Metric:
    """Write `score` for one document, or `rows` for arrays. The constructor's arguments are its parameters."""

    name: str = ""  # in tables; the class's name by default
    family: str = ""  # in `metric.FAMILY.PARAMETER=`; the name by default
    task: Task | None = None  # None: whichever the data is for
    direction: Direction = "higher"
    scale: float = 1
    needs: Sequence[Need] | None = None  # None: what the data has
    aggregation: str = "mean"  # or "ratio" or "f-of-means", for which `score` gives two numbers
    citations: Sequence[str] = ()  # BibTeX entries, or keys of keybench's own
    # Turns the cache on. A new version is due whenever the same code and parameters would give other values.
    version: str | None = None
    batch: int = 0  # with a number, `score` takes lists of up to that many, and returns a list
    concurrency: int = 1  # calls to `score` in flight
    placement: Literal["main", "anywhere"] = "main"  # anywhere: on a worker too, which sees only the batch

    def score(self, document: Any, prediction: Any) -> Any:
        """A number for a `ScoredDocument` and a list of phrases or a summary. It may be async."""
        raise InputError(f"{type(self).__name__} must define score(self, document, prediction).")

    def prepare(self, setup: Setup) -> None:
        """Called for each data set before any method runs, to refuse what can't be scored."""

    def choices(self, setup: Setup) -> dict[str, str]:
        """All that can change the values, for the signature."""
        version = {} if self.version is None else {"version": self.version}
        choices = version | redacted(self.parameters())
        return {name: _brief(value) for name, value in choices.items()} or {"version": "none"}

    def aggregation_under(self, setup: Setup) -> str:
        """How `keybench.metrics.aggregate` makes a score of the rows."""
        return self.aggregation

    def digits(self, setup: Setup) -> int:
        return 3 if self.scale < 100 else TASK_FACTS[setup.task].decimals

    def parameters(self) -> dict[str, Any]:
        """Those that can change the values, as plain values."""
        values = decisive(self) if is_dataclass(self) else plain(self._arguments())
        return {name: value for name, value in values.items() if name != "name"}

    def configured(self, values: Mapping[str, Any], place: str) -> Self:
        """A copy with these parameters. `place` says where they were given."""
        if is_dataclass(self):
            return configure(self, values, place)
        arguments = self._arguments()
        for name in values.keys() - arguments.keys():
            raise unknown_name(f"parameter of {place}", name, arguments)
        return type(self)(**(arguments | dict(values)))

    def definition(self) -> Any:
        """The code whose edits empty the cache."""
        return type(self)

    def rows(self, batch: Batch) -> Floats:
        """(systems, documents), or (systems, documents, width) where the aggregation pools counts."""
        setup = batch.setup
        store = setup.once(_store, id(self)) if self.version and setup.cache else Store()
        documents = [ScoredDocument(document, setup) for document in batch.documents]
        width, rows = WIDTHS[self.aggregation_under(setup)], []
        for system, predictions in zip(batch.systems, batch.predictions, strict=True):
            requests = [
                Request(digest(document.digest, prediction), document.id, (document, prediction))
                for document, prediction in zip(documents, predictions, strict=True)
            ]
            try:
                rows.append(
                    answers(
                        self._score_all,
                        requests,
                        store,
                        self.batch or 1,
                        self.concurrency,
                        finish=lambda value: _row(value, width),
                    )
                )
            except CallError as error:
                raise InputError(f"scoring {str(system)!r}, it {error}") from error
        return np.array(rows, dtype=float)

    def _score_all(self, pairs: list[tuple[ScoredDocument, Any]]) -> Any:
        documents = [document for document, _ in pairs]
        predictions = [prediction[:] for _, prediction in pairs]  # copies, which `score` may sort or cut
        if self.batch:
            return self.score(documents, predictions)
        return [awaited(self.score(documents[0], predictions[0]))]

    def _arguments(self) -> dict[str, Any]:
        names = inspect.signature(type(self)).parameters
        if lost := [name for name in names if not hasattr(self, name)]:
            raise InputError(
                f"The metric {type(self).__name__} must keep each argument of its constructor under the same "
                f"name, since they enter its signature. Add: self.{lost[0]} = {lost[0]}"
            )
        return {name: getattr(self, name) for name in names}


def _store(setup: Setup, identity: int) -> Store:
    """The values that were kept for the setup's metric of that `id`; a user's class need not be hashable."""
    metric = next(each for each in setup.metrics if id(each) == identity)
    parameters = metric.parameters()  # secrets too: a name such as `key` only suggests one
    code = code_digest((metric.definition(), *parameters.values()))
    key = digest(str(metric.version), metric.aggregation, code, _spelled(parameters))
    return Store(setup.cache and setup.cache / f"metric-{key}.jsonl")


def _spelled(value: Any) -> str:
    """The same text in every process, which the `repr` of a set or of an object is not."""

    def other(each: Any) -> Any:
        if isinstance(each, Set):
            return sorted(map(_spelled, each))
        if hasattr(each, "tolist"):
            return each.tolist()
        return getattr(each, "__qualname__", type(each).__name__) if " at 0x" in repr(each) else repr(each)

    return json.dumps(value, default=other, ensure_ascii=False, separators=(",", ":"))


def _brief(value: Any) -> str:
    """For a signature, in which a prompt or a word list stands as its digest."""
    text = value if isinstance(value, str) else _spelled(value).strip('"')
    return (
        text if len(text) <= _LONGEST_CHOICE and text.isprintable() and "|" not in text else digest(text)[:8]
    )


def _row(value: Any, width: int) -> list[float]:
    listed = value.tolist() if hasattr(value, "tolist") else value  # NumPy's and PyTorch's
    row = listed if isinstance(listed, list | tuple) and width > 1 else [listed]
    if len(row) != width or not all(isinstance(each, Real) and math.isfinite(each) for each in row):
        wanted = "a finite number" if width == 1 else f"{width} finite numbers"
        raise InputError(f"it must return {wanted}, not {value!r:.60}.")
    return [float(each) for each in row]
