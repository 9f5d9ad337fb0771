"""From what a Python caller passes to documents, batches, methods and analyzers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from keybench.data.limits import check_characters
from keybench.data.model import Document, Task
from keybench.data.read.user import documents_from_records
from keybench.engine.fingerprints import item_digest
from keybench.engine.sources import check_language
from keybench.errors import InputError
from keybench.methods.base import Batch, Method
from keybench.methods.batches import in_batches
from keybench.methods.model import Model
from keybench.methods.registry import create_method, name_of
from keybench.parameters import configure
from keybench.text.analysis import Analyzer
from keybench.text.corpus import Corpus, Tags
from keybench.text.languages import language_code

Texts = str | Iterable[Any] | Corpus


def analyzer_named(language: str, name: str, model: str | None = None) -> Analyzer:
    """Any other name than ours is a spaCy model's."""
    if "_" in name or "/" in name:
        name, model = "spacy", name
    return configure(Analyzer(), {"name": name, "model": model, "language": language}, "analyzer")


def as_documents(texts: str | Iterable[Any], language: str | None) -> list[Document]:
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
    check_language("the input", documents, language)
    return documents


def as_method(task: Task, method: str | Method, parameters: Mapping[str, Any]) -> Method:
    if isinstance(method, str):
        return create_method(task, method, parameters)
    if not isinstance(method, Method):
        raise InputError(f"{method!r:.80} is not a method. See `keybench list methods`.")
    if method.task != task:
        raise InputError(f"{name_of(method) or type(method).__name__} is for {method.task}, not {task}.")
    return configure(method, parameters, type(method).__name__)


class Batches:
    """Analyzes documents in batches. A second pass reuses the tags, and the whole of a lone batch."""

    def __init__(self, analyzer: Analyzer, task: Task) -> None:
        self._analyzer, self._task = analyzer, task
        self._tags: dict[bytes, Tags | None] = {}
        self._last: Corpus | None = None

    def __call__(self, documents: Iterable[Document]) -> Iterator[Batch]:
        for batch in in_batches(documents):
            items = [document.item(self._task) for document in batch]
            key = b"".join(map(item_digest, items))
            if self._last is None or self._last.items != items:
                self.release()
                self._last = self._analyzer.analyze(items)
                self._last.known_tags = self._tags.get(key, self._last.known_tags)
            corpus = self._last
            yield Batch(corpus, batch)
            self._tags[key] = corpus.known_tags

    def release(self) -> None:
        if self._last is not None:
            self._last.release()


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
