"""The documents that a configuration names: to evaluate on, and to learn from."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from keybench.config.scoring import task_of_metrics
from keybench.config.settings import DatasetSettings, Settings
from keybench.data.catalog import named_sets
from keybench.data.catalog.exports import exported_dataset
from keybench.data.catalog.hub import is_hub_address
from keybench.data.catalog.hub_sets import hub_data, hub_training
from keybench.data.keyword_lines import WithoutKeywordLines, without_keyword_line
from keybench.data.model import Dataset, Document
from keybench.data.predictions.files import Outputs, predicted_task
from keybench.data.predictions.references import references_dataset
from keybench.data.read.columns import ReadOptions
from keybench.data.read.decisions import Decisions
from keybench.data.read.streams import streamed_documents
from keybench.data.read.user import dataset_from_documents, documents_from_records, read_documents
from keybench.data.tasks import TASK_FACTS, Task
from keybench.engine.sources import Source, check_language, first_of
from keybench.errors import InputError, name_some, unknown_name
from keybench.files import absolute
from keybench.parameters import configure
from keybench.text.languages import language_code


def name_of_file(path: Path) -> str:
    """What a file or folder is called in tables. Bytes that aren't text become question marks."""
    is_pattern = "*" in path.name and not path.exists()
    name = (path.parent if is_pattern else path).resolve().name if is_pattern or path.is_dir() else path.stem
    return name.encode(errors="replace").decode()


def source(given: Any, options: ReadOptions, task: Task | None = None) -> Source:
    """From a data set's name, an address on the hub, a path or records. Large files are streamed."""
    if isinstance(given, str) and named_sets.is_named(given):
        facts = named_sets.manifest(given)
        return Source(given, *named_sets.training_documents(given), facts.language, facts.task)
    if isinstance(given, str) and given.isidentifier() and not Path(given).exists():
        raise unknown_name("data set or file", given, named_sets.dataset_names())
    decisions = Decisions()
    if is_hub_address(given):
        name, documents = hub_training(given, options, decisions, task)
    elif isinstance(given, str | Path):
        path = absolute(given)
        name, stream = name_of_file(path), streamed_documents(path, options, decisions, task)
        documents = stream or read_documents(path, options, decisions, task)
    else:
        name, documents = "data", documents_from_records(given, options, decisions, task)
    if any(document.keyphrases for document in first_of(documents)):
        decisions.used.add("keyword_lines")
        if not options.keyword_lines:
            documents = _without_keyword_lists(documents, decisions)
    return Source(name, documents, notes=decisions.notes(name), options_used=frozenset(decisions.used))


def _without_keyword_lists(documents: Iterable[Document], decisions: Decisions) -> Iterable[Document]:
    first = first_of(documents)
    hidden = list(map(without_keyword_line, first))
    if changed := [before.id for before, after in zip(first, hidden, strict=True) if before is not after]:
        decisions.state(
            f"A list of keywords in {len(changed):,} of the {'' if first is documents else 'first '}"
            f"{len(first):,} texts would give the gold away, and is left out: {name_some(changed)}. "
            "read.keyword_lines=true keeps it."
        )
    return hidden if first is documents else WithoutKeywordLines(documents)


def load_datasets(settings: Settings, records: Mapping[str, Any], has_outputs: bool = False) -> list[Dataset]:
    """`records` are data sets that a Python caller holds, by label, and `has_outputs` says that it holds systems.

    Documents past the limit may be missing, and are only there to pair predictions with.
    """
    if settings.references:
        return [_references(settings)]
    limit = None if has_outputs or settings.predictions else settings.limit
    datasets = [_named(label, entry, limit) for label, entry in settings.datasets.items()]
    own = [*records.items(), *([] if settings.data is None else [(None, settings.data)])]
    if not own:
        _check_applies(settings, datasets)
    datasets += [_own(label, given, settings, limit) for label, given in own]
    return [_without_leaks(dataset, settings) for dataset in datasets]


def _references(settings: Settings) -> Dataset:
    task = settings.task or task_of_metrics(settings, has_gold=True)
    task = task or next((predicted_task(path, settings.read) for path in settings.predictions), None)
    name, language = name_of_file(settings.references[0]), language_code(settings.language or "en")
    return references_dataset(name, settings.references, settings.read, task, language)


def _own(
    label: str | None, given: Any, settings: Settings, limit: int | None, without_gold: Task | None = None
) -> Dataset:
    """`without_gold` is the task of texts that have none."""
    decisions, hub = Decisions(), None
    if is_hub_address(given):
        hub = hub_data(given, settings.read, limit, decisions, settings.task)
        name, documents = hub.name, hub.documents
    elif isinstance(given, str | Path):
        path = absolute(given)
        name, documents = name_of_file(path), read_documents(path, settings.read, decisions, settings.task)
    else:
        name, documents = "data", documents_from_records(given, settings.read, decisions, settings.task)
    name = label or name
    name = f"{name} (own)" if name in settings.datasets else name
    notes = (*decisions.notes(name), *(hub.notes if hub else ()))
    if dataset := exported_dataset(name, documents):
        _check_applies(settings, [dataset])
    else:
        notes += check_language(name, documents[: settings.limit], settings.language)
        language, task = language_code(settings.language or "en"), _task(settings, documents, without_gold)
        dataset = dataset_from_documents(name, documents, language, task)
    if hub is not None and hub.train is not None:
        hides = TASK_FACTS[dataset.task].hides_keyword_lines and not settings.read.keyword_lines
        train = WithoutKeywordLines(hub.train) if hides else hub.train
        dataset = replace(dataset, train=train, train_name=hub.train_name, trains_statistics=False)
    return replace(dataset, notes=(*notes, *dataset.notes), options_used=frozenset(decisions.used))


def _without_leaks(dataset: Dataset, settings: Settings) -> Dataset:
    if not TASK_FACTS[dataset.task].hides_keyword_lines or not dataset.has_gold:
        return dataset
    dataset = replace(dataset, options_used=dataset.options_used | {"keyword_lines"})
    if settings.read.keyword_lines:
        return dataset
    decisions, scored = Decisions(), dataset.documents[: settings.limit]
    documents = list(_without_keyword_lists(scored, decisions))
    if dataset.protocol == "generation" and decisions.statements:
        decisions.state("Which phrases are present is still judged by the published text.")
        documents = [
            new if new is old else replace(new, published_text=old.text)
            for old, new in zip(scored, documents, strict=True)
        ]
    documents += dataset.documents[len(scored) :]
    return replace(dataset, documents=documents, notes=(*dataset.notes, *decisions.notes(dataset.name)))


def _task(settings: Settings, documents: Sequence[Document], without_gold: Task | None) -> Task | None:
    has_phrases, has_summaries = (
        any(document.gold(task) for document in documents) for task in ("keyphrases", "summaries")
    )
    if settings.task is None and has_phrases and has_summaries and settings.predictions:
        return predicted_task(settings.predictions[0], settings.read)
    if settings.task or has_phrases or has_summaries:
        return settings.task
    return without_gold or task_of_metrics(settings, has_gold=False)


def _named(label: str, entry: Mapping[str, Any], limit: int | None) -> Dataset:
    chosen = configure(DatasetSettings(), entry, f"datasets.{label}")
    if chosen.dataset is None:
        if label not in named_sets.dataset_names():
            raise unknown_name("data set", label, named_sets.dataset_names())
        raise InputError(
            f"datasets.{label} is set, but {label} is not in this run. Add it to datasets=[...]."
        )
    if chosen.dataset not in named_sets.dataset_names() and Path(chosen.dataset).exists():
        raise InputError(f"{chosen.dataset} is a file, not a standard data set. Give it with --data.")
    return replace(named_sets.load_dataset(chosen.dataset, chosen.split, chosen.gold, limit), name=label)


def _check_applies(settings: Settings, datasets: Sequence[Dataset]) -> None:
    """Standard data sets state their own language and task."""
    for dataset in datasets:
        if settings.language is not None and language_code(settings.language) != dataset.language:
            raise InputError(
                f"{dataset.name} is in the language {dataset.language!r}. --language is for --data; leave it out."
            )
        if settings.task not in (None, dataset.task):
            raise InputError(
                f"{dataset.name} is for {dataset.task}, not {settings.task}. task= is for --data; leave it out."
            )


def idle_read_options(settings: Settings, read: Iterable[Dataset | Source | Outputs | None]) -> Iterator[str]:
    """A message for each `read` setting that none of the data had any use for."""
    used = {name for each in read if each is not None for name in each.options_used}
    return settings.read.idle(used)


def dataset_to_describe(settings: Settings, records: Any = None) -> Dataset:
    """The one data set of the settings, with its keyword lists. Texts without gold need no task."""
    given = settings.data if records is None else records
    if given is None:
        ((label, entry),) = settings.datasets.items()
        dataset = _named(label, entry, None)
        _check_applies(settings, [dataset])
    else:
        dataset = _own(None, given, settings, None, without_gold="keyphrases")
    options = settings.read if given is None else settings.read.as_hints()
    train = None if settings.train is None else source(settings.train, options, dataset.task)
    for message in idle_read_options(settings, [dataset, train]):
        raise InputError(message)
    return dataset if train is None else replace(dataset, train=train.documents, train_name=train.name)
