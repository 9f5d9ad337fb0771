"""Methods applied to texts, without scoring."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

from keybench.api.arguments import Texts, analyzer_named, as_documents, settled_analyzer
from keybench.config.settings import BudgetSettings
from keybench.data.model import Document, Item
from keybench.data.tasks import TASK_FACTS, Budget, Task
from keybench.engine.direct import apply_to_one
from keybench.engine.sources import check_language
from keybench.errors import InputError
from keybench.methods.base import Keyphrase, Method, Oracle, Prediction, Summary
from keybench.methods.keyphrase.shared.readable import readable_phrases
from keybench.methods.model import Model, load_model
from keybench.methods.records import json_lines, prediction_record
from keybench.methods.registry import create_method, label_of, name_of
from keybench.methods.state import State
from keybench.parameters import configure, parameter_names
from keybench.text.analysis import Analyzer
from keybench.text.corpus import Corpus
from keybench.text.detection import detect_languages
from keybench.text.languages import has_resources

logger = logging.getLogger(__name__)

DEFAULT_EXTRACTOR = "salience"
DEFAULT_SUMMARIZER = "coverage"
_SPARE_PHRASES = 6  # for each one asked for, to fill the places that `distinct` frees

MethodLike = str | Method | Callable[..., Any] | Model | PathLike[str]


def analyze(
    texts: str | Iterable[Any],
    language: str | None = None,
    analyzer: str = "default",
    *,
    model: str | None = None,
) -> Corpus:
    """Tokenize and tag texts once, for any number of methods. `model` names a spaCy model for `analyzer="spacy"`."""
    chosen = analyzer_named(language or "en", analyzer, model)
    documents = as_documents(texts)
    check_language("the input", documents, language)
    corpus = chosen.analyze([document.item("keyphrases") for document in documents])
    corpus.known_tags = corpus.tag
    return corpus


def extract(
    texts: Texts,
    method: MethodLike = DEFAULT_EXTRACTOR,
    top: int = 10,
    *,
    language: str | None = None,
    analyzer: str | None = None,
    distinct: bool | None = None,
    **parameters: Any,
) -> list[list[Keyphrase]]:
    """Each text's keyphrases, best first.

    `method` is a name, a method object, a function, a fitted model, or a saved model's `Path`. Other keywords are its
    parameters. A method that needs corpus statistics takes them from `texts`.
    Without a `language`, each text's is detected. `distinct` leaves out mere pieces and variants of better phrases;
    it is on for the default method, and off for the others.
    """
    if isinstance(top, bool) or not hasattr(top, "__index__") or top < 1:
        raise InputError(f"top must be a whole number of at least 1, not {top!r}.")
    chosen, model = _chosen("keyphrases", method, parameters)
    distinct = name_of(chosen) == DEFAULT_EXTRACTOR if distinct is None else distinct
    # A method that writes its phrases is told the number, and might be paid by it.
    asked = _SPARE_PHRASES * max(top, 10) if distinct and "candidates" in parameter_names(chosen) else top
    found = _apply(texts, chosen, model, Budget(asked, "phrases"), language, analyzer)
    return [
        readable_phrases(phrases, item.text, own, top) if distinct else phrases[:top]
        for phrases, item, own in found
    ]


def summarize(
    texts: Texts,
    method: MethodLike = DEFAULT_SUMMARIZER,
    words: int | None = None,
    *,
    sentences: int | None = None,
    characters: int | None = None,
    language: str | None = None,
    analyzer: str | None = None,
    **parameters: Any,
) -> list[str]:
    """Each text's summary, one sentence a line. An item that is a list of texts is summarized as one cluster.

    The budget is 100 words, or what a model was trained for, unless one is given. The rest is as in `extract`.
    """
    sizes = {"words": words, "sentences": sentences, "characters": characters}
    budget = configure(BudgetSettings(), sizes, "").chosen()
    chosen, model = _chosen("summaries", method, parameters)
    budget = budget or (model.budget if model else TASK_FACTS["summaries"].usual_budget)
    return [summary.text for summary, *_ in _apply(texts, chosen, model, budget, language, analyzer)]


def as_cluster(name: str, documents: Sequence[Document]) -> Document:
    return Document(name, tuple(text for each in documents for text in each.sources))


def json_line(id: str, found: list[Keyphrase] | str) -> str:
    """One text's phrases or summary, as a line of a predictions file."""
    return json_lines([prediction_record(id, Summary(found) if isinstance(found, str) else found)]).decode()


def _chosen(task: Task, method: MethodLike, parameters: Mapping[str, Any]) -> tuple[Method, Model | None]:
    if isinstance(method, PathLike) or (isinstance(method, str) and method.endswith(".npz")):
        method = load_model(method)
    model = method if isinstance(method, Model) else None
    chosen = create_method(task, model.method if model else method, parameters)
    if model is not None:
        model.check_fits(chosen)
    if isinstance(chosen, Oracle):
        raise InputError("An oracle reads the gold, so it works only in a comparison.")
    if model is None and chosen.needs_training and chosen.learns == "gold":
        raise InputError(
            f"The method {label_of(method)!r} must be trained first. Use `keybench train` and then --model, "
            "or pass the result of kb.fit."
        )
    return chosen, model


def _apply(
    texts: Texts,
    method: Method,
    model: Model | None,
    budget: Budget,
    stated: str | None,
    analyzer_name: str | None,
) -> list[tuple[Any, Item, str]]:
    """Each text's prediction, the item that its spans point into, and its language.

    The texts of one language are one collection.
    """
    state = model.state if model else None

    def analyzer_for(language: str | None) -> Analyzer:
        analyzer = settled_analyzer(texts, model, language, analyzer_name)
        if analyzer.note and "candidates" in parameter_names(method):
            logger.warning(analyzer.note)
        return analyzer

    if isinstance(texts, Corpus):
        from keybench.engine.applying import apply_to_corpus

        analyzer, corpus = analyzer_for(stated), texts
        if not TASK_FACTS[method.task].reads_title and any(part.kind == "title" for part in corpus.parts):
            corpus = analyzer.analyze([item.without_title() for item in corpus.items])
        predictions = apply_to_corpus(method, state, corpus, budget)
        return [(each, item, analyzer.language) for each, item in zip(predictions, corpus.items, strict=True)]

    documents = as_documents(texts)
    found: dict[int, tuple[Prediction, Item, str]] = {}
    if stated or model or not documents:
        analyzer = analyzer_for(stated)
        for note in check_language("the input", documents, analyzer.language):
            logger.warning(note)
        groups = [(analyzer, list(range(len(documents))))]
    else:
        groups = [(analyzer_for(language), numbers) for language, numbers in _by_language(documents).items()]
    for analyzer, numbers in groups:
        predictions = _predictions(method, state, [documents[each] for each in numbers], analyzer, budget)
        found |= {
            number: (each, documents[number].item(method.task), analyzer.language)
            for number, each in zip(numbers, predictions, strict=True)
        }
    return [found[number] for number in range(len(documents))]


def _predictions(
    method: Method, state: State | None, documents: Sequence[Document], analyzer: Analyzer, budget: Budget
) -> list[Prediction]:
    if len(documents) == 1 and not method.batch:
        return [apply_to_one(method, state, documents[0], analyzer, budget)]
    from keybench.engine.applying import apply_to_documents

    return apply_to_documents(method, state, documents, analyzer, budget)


def _by_language(documents: Sequence[Document]) -> dict[str, list[int]]:
    numbers: dict[str, list[int]] = {}
    for number, language in enumerate(detect_languages([document.text for document in documents])):
        numbers.setdefault(language, []).append(number)
    for language, own in numbers.items():
        if not has_resources(language):
            raise InputError(
                f"Document {documents[own[0]].id!r} seems to be in the language {language!r}, for which keybench "
                "has no stemmer and no stop list. If it is in another, state that, as in --language en."
            )
    counted = [f"{language} for {len(own):,}" for language, own in numbers.items()]
    named = f"{', '.join(counted)} of the texts" if len(numbers) > 1 else next(iter(numbers))
    logger.info("Language: %s (detected; --language overrides it)", named)
    return numbers
