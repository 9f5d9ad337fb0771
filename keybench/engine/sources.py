"""The documents that a configuration names: to evaluate on, and to learn from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from keybench.config.settings import DatasetSettings, Settings
from keybench.data.catalog import named_sets
from keybench.data.keyword_lines import without_keyword_line
from keybench.data.model import Dataset, Document, Task
from keybench.data.predictions.files import predicted_task
from keybench.data.read.columns import ReadOptions
from keybench.data.read.user import dataset_from_documents, documents_from_records, read_documents
from keybench.errors import InputError, unknown_name
from keybench.files import absolute
from keybench.parameters import configure
from keybench.text.languages import check_english, check_script, language_code


class Source(NamedTuple):
    """Documents to learn from. What a user's files leave open is None."""

    name: str
    documents: Iterable[Document]
    gold_stemmer: str | None = None
    language: str | None = None
    task: str | None = None


def check_language(name: str, documents: Iterable[Document], stated: str | None) -> None:
    """Refuse a user's documents if they are plainly not in the stated language, or else in English."""
    language = language_code(stated or "en")
    for document in documents:
        for text in document.sources or [document.title]:
            check_script(text, language, f"Document {document.id!r} of {name}")
    if stated is None:
        check_english((text for document in documents for text in document.sources), name)


def name_of_file(path: Path) -> str:
    """What a file or folder is called in tables. Bytes that aren't text become question marks."""
    return (path.resolve().name if path.is_dir() else path.stem).encode(errors="replace").decode()


def user_documents(given: Any, options: ReadOptions) -> tuple[str, list[Document]]:
    """A name and the documents, from a path or from records."""
    if isinstance(given, str | Path):
        path = absolute(given)
        return name_of_file(path), read_documents(path, options)
    return "data", documents_from_records(given, options)


def source(given: Any, options: ReadOptions) -> Source:
    """From a data set's name, a path or records."""
    if isinstance(given, str) and given in named_sets.dataset_names():
        facts = named_sets.manifest(given)
        return Source(given, *named_sets.training_documents(given), facts.language, facts.task)
    if isinstance(given, str) and given.isidentifier() and not Path(given).exists():
        raise unknown_name("data set or file", given, named_sets.dataset_names())
    name, documents = user_documents(given, options)
    if not options.keyword_lines and any(document.keyphrases for document in documents):
        documents = list(map(without_keyword_line, documents))
    return Source(name, documents)


def load_datasets(settings: Settings, records: Mapping[str, Any]) -> list[Dataset]:
    """`records` are data sets that a Python caller holds, by label."""
    datasets = [_named(label, entry) for label, entry in settings.datasets.items()]
    own = [(label, user_documents(given, settings.read)[1]) for label, given in records.items()]
    if settings.data is not None:
        own.append(user_documents(settings.data, settings.read))
    datasets += [_own(name, documents, settings) for name, documents in own]
    if not own:
        _check_applies(settings, datasets)
    return datasets if settings.read.keyword_lines else list(map(_without_leaks, datasets))


def _own(name: str, documents: Sequence[Document], settings: Settings) -> Dataset:
    language = language_code(settings.language or "en")
    check_language(name, documents, settings.language)
    label = f"{name} (own)" if name in settings.datasets else name
    return dataset_from_documents(label, documents, language, _task(settings, documents))


def _without_leaks(dataset: Dataset) -> Dataset:
    if dataset.task == "summaries" or not dataset.has_gold:
        return dataset
    hidden = list(map(without_keyword_line, dataset.documents))
    changed = sum(before is not after for before, after in zip(dataset.documents, hidden, strict=True))
    note = (
        f'The "Keywords:" line in {changed:,} of the texts would give the gold away, and is left out. '
        "read.keyword_lines=true keeps it."
    )
    return replace(dataset, documents=hidden, notes=(*dataset.notes, note)) if changed else dataset


def _task(settings: Settings, documents: Sequence[Document]) -> Task | None:
    has_both = any(document.keyphrases for document in documents) and any(
        document.summaries for document in documents
    )
    if settings.task is None and has_both and settings.predictions:
        return predicted_task(settings.predictions[0], settings.read)
    return settings.task


def _named(label: str, entry: Mapping[str, Any]) -> Dataset:
    chosen = configure(DatasetSettings(), entry, f"datasets.{label}")
    if chosen.dataset is None:
        if label not in named_sets.dataset_names():
            raise unknown_name("data set", label, named_sets.dataset_names())
        raise InputError(
            f"datasets.{label} is set, but {label} is not in this run. Add it to datasets=[...]."
        )
    if chosen.dataset not in named_sets.dataset_names() and Path(chosen.dataset).exists():
        raise InputError(f"{chosen.dataset} is a file, not a standard data set. Give it with --data.")
    return replace(named_sets.load_dataset(chosen.dataset, chosen.split, chosen.gold), name=label)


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


def dataset_to_describe(settings: Settings) -> Dataset:
    """The one data set of the settings. Texts without any gold can be described without naming a task."""
    if settings.data is None:
        (dataset,) = load_datasets(replace(settings, read=ReadOptions(keyword_lines=True)), {})
    else:
        name, documents = user_documents(settings.data, settings.read)
        has_gold = any(document.keyphrases or document.summaries for document in documents)
        task = settings.task if has_gold else settings.task or "keyphrases"
        dataset = _own(name, documents, replace(settings, task=task))
    if settings.train is None:
        return dataset
    train = source(settings.train, settings.read.as_hints() if settings.data else settings.read)
    return replace(dataset, train=train.documents, train_name=train.name)
