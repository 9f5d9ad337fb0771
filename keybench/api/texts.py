"""Methods applied to texts, without scoring."""

import logging
from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import Any

from keybench.api.arguments import Texts, analyzer_named, as_documents, settled_analyzer
from keybench.config.settings import DEFAULT_BUDGET, BudgetSettings
from keybench.data.model import Budget, Task
from keybench.engine.applying import apply_to_corpus, apply_to_documents
from keybench.errors import InputError
from keybench.methods.base import Keyphrase, Method, Oracle
from keybench.methods.model import Model, load_model
from keybench.methods.registry import create_method, label_of
from keybench.parameters import configure, parameter_names
from keybench.text.corpus import Corpus

logger = logging.getLogger(__name__)

DEFAULT_EXTRACTOR = "fusion"
DEFAULT_SUMMARIZER = "coverage"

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
    corpus = chosen.analyze([document.item("keyphrases") for document in as_documents(texts, language)])
    corpus.known_tags = corpus.tag
    return corpus


def extract(
    texts: Texts,
    method: MethodLike = DEFAULT_EXTRACTOR,
    top: int = 10,
    *,
    language: str | None = None,
    analyzer: str | None = None,
    **parameters: Any,
) -> list[list[Keyphrase]]:
    """Each text's keyphrases, best first.

    `method` is a name, a method object, a function, a fitted model, or a saved model's `Path`. Other keywords are its
    parameters. A method that needs corpus statistics takes them from `texts`.
    """
    if isinstance(top, bool) or not hasattr(top, "__index__") or top < 1:
        raise InputError(f"top must be a whole number of at least 1, not {top!r}.")
    found = _apply(texts, "keyphrases", method, Budget(top, "phrases"), language, analyzer, parameters)
    return [phrases[:top] for phrases in found]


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
    return [
        summary.text for summary in _apply(texts, "summaries", method, budget, language, analyzer, parameters)
    ]


def _apply(
    texts: Texts,
    task: Task,
    method: MethodLike,
    budget: Budget | None,
    language: str | None,
    analyzer_name: str | None,
    parameters: Mapping[str, Any],
) -> list[Any]:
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
    budget, state = budget or (model.budget if model else DEFAULT_BUDGET), model.state if model else None
    analyzer = settled_analyzer(texts, model, language, analyzer_name)
    if analyzer.note and "candidates" in parameter_names(chosen):
        logger.warning(analyzer.note)
    if not isinstance(texts, Corpus):
        documents = as_documents(texts, analyzer.language if model else language)
        return apply_to_documents(chosen, state, documents, analyzer, budget)
    if task == "summaries" and any(part.kind == "title" for part in texts.parts):
        texts = analyzer.analyze([item.without_title() for item in texts.items])
    return apply_to_corpus(chosen, state, texts, budget)
