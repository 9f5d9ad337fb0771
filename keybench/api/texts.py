"""Methods applied to texts, without scoring."""

import logging
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from keybench.api.arguments import Batches, Texts, analyzer_named, as_documents, as_method, settled_analyzer
from keybench.config.settings import DEFAULT_BUDGET, PHRASES_KEPT, BudgetSettings, Settings
from keybench.data.catalog.named_sets import manifest
from keybench.data.model import Budget, Task
from keybench.data.read.columns import ReadOptions
from keybench.engine.sources import check_language, source
from keybench.errors import InputError
from keybench.methods.base import Batch, Keyphrase, Method, Oracle, Training
from keybench.methods.model import Model, load_model
from keybench.methods.registry import method_classes
from keybench.methods.state import State
from keybench.parameters import configure
from keybench.progress import progress
from keybench.text.corpus import Corpus

logger = logging.getLogger(__name__)

DEFAULT_EXTRACTOR = "fusion"
DEFAULT_SUMMARIZER = "coverage"

MethodLike = str | Method | Model | PathLike[str]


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

    `method` is a name, a method object, a fitted model, or a saved model's `Path`. Other keywords are its
    parameters. A method that needs corpus statistics takes them from `texts`.
    """
    if isinstance(top, bool) or not hasattr(top, "__index__") or top < 1:
        raise InputError(f"top must be a whole number of at least 1, not {top!r}.")
    return _apply(texts, "keyphrases", method, Budget(top, "phrases"), language, analyzer, parameters)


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


def fit(
    method: str | Method,
    data: Any,
    *,
    language: str | None = None,
    analyzer: str = "default",
    task: Task | None = None,
    budget: Mapping[str, int] | None = None,
    read: Mapping[str, Any] | None = None,
    seed: int = 0,
    **parameters: Any,
) -> Model:
    """Fit a method on a data set's name, a file, a DataFrame or records. `Model.save` keeps the result."""
    seed = configure(Settings(), {"seed": seed}, "").seed
    given = source(data, configure(ReadOptions(), read or {}, "read"))
    chosen_analyzer = analyzer_named(language or given.language or "en", analyzer)
    if given.language is None:
        check_language(given.name, given.documents, language)
    tasks = [method.task] if isinstance(method, Method) else list(method_classes(method))
    first = next(iter(given.documents))
    chosen = as_method(
        task or next((each for each in tasks if first.gold(each)), tasks[0]), method, parameters
    )
    if chosen.learns == "nothing":
        raise InputError(
            f"The method {method!r} learns nothing, so it needs no training: use it by its name."
        )
    if chosen.learns == "gold" and not any(document.gold(chosen.task) for document in given.documents):
        raise InputError(
            f"{given.name} has no gold {chosen.task} to train on. If a column holds them, name it."
        )
    usual = manifest(given.name).budget if given.task else None
    size = configure(BudgetSettings(), budget or {}, "budget").chosen() or usual or DEFAULT_BUDGET
    size = PHRASES_KEPT if chosen.task == "keyphrases" else size
    documents = (
        given.documents
        if chosen.learns == "gold"
        else [document.without_gold() for document in given.documents]
    )

    with progress("Training", None):
        state = chosen.fit(
            Training(
                documents,
                Batches(chosen_analyzer, chosen.task),
                chosen_analyzer.language,
                size,
                seed,
                given.gold_stemmer,
            )
        )
    return Model(chosen, State(state), chosen_analyzer, size)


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
    chosen = as_method(task, method.method if isinstance(method, Model) else method, parameters)
    if model is not None:
        model.check_fits(chosen)
    if isinstance(chosen, Oracle):
        raise InputError("An oracle reads the gold, so it works only in a comparison.")
    if model is None and chosen.needs_training and chosen.learns == "gold":
        raise InputError(
            f"The method {method!r:.40} must be trained first. Use `keybench train` and then --model, "
            "or pass the result of kb.fit."
        )
    budget = budget or (model.budget if model else DEFAULT_BUDGET)
    analyzer = settled_analyzer(texts, model, language, analyzer_name)
    if analyzer.note and task == "keyphrases":
        logger.warning(analyzer.note)

    if (
        isinstance(texts, Corpus)
        and task == "summaries"
        and any(part.kind == "title" for part in texts.parts)
    ):
        texts = analyzer.analyze([item.without_title() for item in texts.items])
    documents = (
        [] if isinstance(texts, Corpus) else as_documents(texts, analyzer.language if model else language)
    )
    own = Batches(analyzer, task)
    batches = (lambda _: iter([Batch(texts, ())])) if isinstance(texts, Corpus) else own
    state = model.state if model else State()
    if model is None and chosen.learns == "texts":
        state = State(chosen.fit(Training(documents, batches, analyzer.language, budget)))
    predictions: list[Any] = []
    with progress("Extracting" if task == "keyphrases" else "Summarizing", len(documents) or None) as advance:
        for corpus, _ in batches(documents):
            predictions += chosen.predict(corpus, state, budget) if len(corpus) else []
            advance(len(corpus))
    own.release()
    return predictions
