"""From what a user asks for to metric objects: built-in names, plug-ins, `module:name`, files and functions."""

from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, get_args

from keybench.data.tasks import TASKS, Task
from keybench.errors import InputError, unknown_name
from keybench.metrics.aggregate import WIDTHS
from keybench.metrics.base import Direction, Metric, Need
from keybench.metrics.citations import bibtex
from keybench.metrics.families import FAMILIES
from keybench.metrics.function import FunctionMetric
from keybench.metrics.names import family_of, split_prefix, unknown_metric
from keybench.metrics.protocols import Part
from keybench.metrics.values import Values
from keybench.plugins import entry_points, imported, is_reference, references

PLUGINS = "keybench.metrics"
_VALUE_FILES = (".csv", ".tsv", ".jsonl", ".json", ".xlsx", ".parquet")


class Chosen(NamedTuple):
    """A metric as a run has it."""

    name: str  # with its prefix
    metric: Metric
    part: Part | None = None  # None: the protocol's

    @property
    def family(self) -> str:
        return self.metric.family or (split_prefix(self.name)[1] if self.part else self.name)

    @property
    def task(self) -> Task | None:
        return self.metric.task or ("keyphrases" if self.part else None)


def choose(entries: Iterable[Any], parameters: Mapping[str, Mapping[str, Any]] | None = None) -> list[Chosen]:
    """The distinct metrics, with the parameters that are given for their families."""
    entries = list(entries)
    given = {at: _from_object(entry) for at, entry in enumerate(entries) if not isinstance(entry, str)}
    named = {each.name: each.metric for each in given.values()}
    found: dict[str, tuple[Any, Chosen]] = {}
    for at, entry in enumerate(entries):
        chosen = given.get(at) or _from_name(entry, named)
        if found.setdefault(chosen.name, (entry, chosen))[0] != entry:
            raise InputError(f"Two different metrics are named {chosen.name!r}. Rename one.")
    return [_configured(chosen, (parameters or {}).get(chosen.family)) for _, chosen in found.values()]


def names_file(entry: object) -> bool:
    return isinstance(entry, Path) or (isinstance(entry, str) and entry.lower().endswith(_VALUE_FILES))


def described() -> Iterator[tuple[str, str, str]]:
    """Each listed metric's task, name and description. No plug-in is imported for it."""
    yield from ((family.task, family.listed, family.description) for family in FAMILIES)
    yield from (("", name, f"From a plug-in: {target}") for name, target in references(PLUGINS).items())


def _from_object(entry: Any) -> Chosen:
    if isinstance(entry, Chosen):
        return entry
    metric = _as_metric(entry)
    return Chosen(metric.name or type(metric).__name__, metric)


def _as_metric(entry: Any) -> Metric:
    if names_file(entry):
        return Values(Path(entry).stem, Path(entry))
    if isinstance(entry, type) and issubclass(entry, Metric):
        try:
            return entry()
        except TypeError as error:
            raise InputError(
                f"The metric {entry.__name__} needs a default for each parameter: {error}"
            ) from error
    if isinstance(entry, Metric):
        return entry
    if callable(entry) and not isinstance(entry, type):
        return FunctionMetric(entry)
    raise InputError(f"A metric is a name, a function or a kb.Metric, not {entry!r:.60}.")


def _from_name(name: str, named: Mapping[str, Metric]) -> Chosen:
    """`named` are the objects beside it, which a prefix may refer to."""
    if names_file(name):
        return _from_object(name)
    part, bare = split_prefix(name)
    if is_reference(bare):
        bare, metric, _ = _from_object(imported(bare))
    elif part and bare in named:
        metric = named[bare]
    elif family := family_of(bare):
        module, _, kind = family.target.partition(":")
        metric = getattr(import_module(f"keybench.metrics.{module}"), kind)(name=bare)
    elif load := entry_points(PLUGINS).get(bare):
        metric = _as_metric(load())
    else:
        raise unknown_metric(name, references(PLUGINS))
    if part and metric.task == "summaries":
        raise InputError(f"{part}- goes before a keyphrase metric, and {bare} scores summaries.")
    return Chosen(f"{part}-{bare}" if part else bare, metric, part)


def _configured(chosen: Chosen, values: Mapping[str, Any] | None) -> Chosen:
    place = f"metric.{chosen.family}"
    if values and "name" in values:
        raise unknown_name(f"parameter of {place}", "name", chosen.metric.parameters())
    metric = chosen.metric.configured(values, place) if values else chosen.metric
    _check_declarations(metric, chosen.name)
    return chosen._replace(metric=metric)


def _check_declarations(metric: Metric, name: str) -> None:
    needs = [metric.needs] if isinstance(metric.needs, str) else metric.needs or ()
    choices: list[tuple[str, Any, Iterable[str]]] = [
        ("task", metric.task or TASKS[0], TASKS),
        ("direction", metric.direction, get_args(Direction)),
        ("aggregation", metric.aggregation, WIDTHS),
        *(("need", need, get_args(Need)) for need in needs),
    ]
    for attribute, value, known in choices:
        if not isinstance(value, str) or value not in known:
            raise unknown_name(f"{attribute} of the metric {name}:", value, known)
    rules = {
        "scale": ("a number above 0", isinstance(metric.scale, int | float) and 0 < metric.scale < 1e9),
        "batch": ("a whole number", isinstance(metric.batch or 0, int) and (metric.batch or 0) >= 0),
        "concurrency": ("1 or more", isinstance(metric.concurrency, int) and metric.concurrency >= 1),
        "citations": ("a list", not isinstance(metric.citations, str)),
    }
    for attribute, (wanted, holds) in rules.items():
        if not holds:
            raise InputError(
                f"The {attribute} of the metric {name} must be {wanted}, not {getattr(metric, attribute)!r:.60}."
            )
    bibtex(metric.citations)
    metric.parameters()
