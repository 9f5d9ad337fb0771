"""From what a Python caller passes to documents, batches, methods and analyzers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from keybench.config.settings import settings_from
from keybench.data.limits import check_characters
from keybench.data.model import Document
from keybench.data.read.user import documents_from_records
from keybench.data.tasks import Task
from keybench.errors import InputError
from keybench.methods.base import Method
from keybench.methods.model import Model, saved_name
from keybench.methods.registry import forms_of
from keybench.parameters import configure
from keybench.redaction import redacted
from keybench.text.analysis import Analyzer
from keybench.text.corpus import Corpus
from keybench.text.languages import language_code

Texts = str | Iterable[Any] | Corpus


def analyzer_named(language: str, name: str, model: str | None = None) -> Analyzer:
    """Any other name than ours is a spaCy model's."""
    if "_" in name or "/" in name:
        name, model = "spacy", name
    return configure(Analyzer(), {"name": name, "model": model, "language": language}, "analyzer")


def as_documents(texts: str | Iterable[Any]) -> list[Document]:
    if hasattr(texts, "columns") or isinstance(texts, Mapping | bytes) or not isinstance(texts, Iterable):
        texts = documents_from_records(texts)
    listed: list[Any] = [texts] if isinstance(texts, str) else list(texts)
    if any(isinstance(text, Mapping) for text in listed):
        listed = documents_from_records(listed)
    documents = []
    for number, text in enumerate(listed, 1):
        if not isinstance(text, Document):
            sources = tuple(text) if isinstance(text, list | tuple) else (text,)
            if not all(isinstance(each, str) for each in sources):
                raise InputError(
                    f"Text {number} is {text!r:.60}. Give a string, or a list of strings for a cluster."
                )
            text = Document(str(number), sources)
        check_characters(text.characters, f"Document {text.id!r}")
        documents.append(text.without_gold() if text.keyphrases or text.summaries else text)
    return documents


def settled_analyzer(texts: Texts, model: Model | None, language: str | None, name: str | None) -> Analyzer:
    """A corpus or a model brings its own, and nothing may contradict it."""
    brought: list[Any] = [each.analyzer for each in (texts, model) if isinstance(each, Corpus | Model)]
    if not brought:
        return analyzer_named(language or "en", name or "default")
    asked = replace(brought[0], language=language_code(language or brought[0].language))
    asked = analyzer_named(asked.language, name) if name else asked
    for own in brought:
        if (own.name, own.language) != (asked.name, asked.language):
            raise InputError(
                f"The {'model' if model else 'corpus'} was made with the analyzer {own.name!r} for the language "
                f"{own.language!r}, not {asked.name!r} for {asked.language!r}. Use the same for both."
            )
    return brought[0]


def require_savable(method: str) -> None:
    """Before it is trained in vain."""
    for form in forms_of(method).values():
        saved_name(form)


def override_parameters(overrides: Sequence[str]) -> dict[str, Any]:
    from keybench.config.overrides import override_values

    values = override_values(overrides)
    redacted(values)  # so that no message can show their secrets
    return values


def configured_method(name: str, config_dir: Path, task: Task) -> Method:
    """A method that a user's folder of configs names."""
    from keybench.config.methods import labelled_methods
    from keybench.config.overrides import compose_values, use_config_dir

    use_config_dir(config_dir)
    settings = settings_from(compose_values([f"methods={name}"], config_dir))
    return labelled_methods(settings, [task], use_defaults=False)[0].forms[task]
