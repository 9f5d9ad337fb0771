"""Where the categories come from, and how well the classifier finds them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from keybench.data.catalog import named_sets
from keybench.data.model import Document
from keybench.errors import InputError
from keybench.methods.base import Training
from keybench.methods.neural.classifier import Labeller, train_classifier
from keybench.methods.neural.settings import CHINESE_NEWS, Classifier
from keybench.methods.state import State

_CURE = (
    'Give the training documents a "category", or name documents that have one: '
    "methods.ts_seq2seq.classifier.file=PATH."
)


class Labelled(NamedTuple):
    name: str
    train: Iterable[Document]
    test: Iterable[Document] | None = None


def fit_categories(settings: Classifier, training: Training) -> State:
    """A trained classifier, with its scores and loss curves as the report."""
    source = _source(settings, training)
    test = list(_pairs(source.test or ()))
    tested = {text for text, _ in test}

    def train() -> Iterator[tuple[str, str]]:
        return (pair for pair in _pairs(source.train) if pair[0] not in tested)

    state, history, examples = train_classifier(
        train(), training.language, settings, training.seed, training.workspace
    )
    split = "test" if test else "validation"
    if not test:
        held_out = set(examples.validation.tolist())
        test = [pair for row, pair in enumerate(train()) if row in held_out]
    predicted = Labeller.restore(state, training.language, settings).predict([text for text, _ in test])
    accuracy, table = classification_scores([category for _, category in test], predicted)
    state["report"] = {
        "notes": [
            f"The classifier learned from {len(examples.train):,} texts of {source.name}. "
            f"Its accuracy on {len(test):,} {split} texts is {accuracy:.1%}."
        ],
        "tables": {"Classifier by category": table},
        "curves": {"Classifier loss": history.curves()},
    }
    return state


def classification_scores(gold: list[str], predicted: list[str]) -> tuple[float, list[dict[str, Any]]]:
    """The accuracy, and a row of precision, recall and F1 for each category."""
    from sklearn.metrics import accuracy_score, precision_recall_fscore_support

    names = sorted({*gold, *predicted})
    columns = precision_recall_fscore_support(gold, predicted, labels=names, zero_division=0)
    return float(accuracy_score(gold, predicted)), [
        {"category": name, "P": float(p), "R": float(r), "F": float(f), "texts": int(texts)}
        for name, p, r, f, texts in zip(names, *columns, strict=True)
    ]


def _source(settings: Classifier, training: Training) -> Labelled:
    if settings.file:
        source = _from_file(settings.file)
    elif settings.data:
        source = _from_catalog(settings.data, training.language)
    elif _has_categories(training.documents):
        return Labelled("the training set", training.documents)
    elif training.language == named_sets.manifest(CHINESE_NEWS).language:
        source = _from_catalog(CHINESE_NEWS, training.language)
    else:
        raise InputError(f"ts_seq2seq needs at least 2 categories, and the training set has fewer. {_CURE}")
    if not _has_categories(source.train):
        raise InputError(f"The classifier needs at least 2 categories, and {source.name} has fewer. {_CURE}")
    return source


def _from_file(path: Path) -> Labelled:
    from keybench.data.read.user import read_documents

    return Labelled(path.name, read_documents(path))


def _from_catalog(name: str, language: str) -> Labelled:
    facts = named_sets.manifest(name)
    if facts.language != language:
        raise InputError(
            f"The classifier's {name} is in {facts.language!r}, and the texts in {language!r}. {_CURE}"
        )
    has_test = "test" in facts.splits and facts.train in facts.splits
    return Labelled(
        name,
        named_sets.training_documents(name)[0],
        named_sets.load_documents(name, "test") if has_test else None,
    )


def _pairs(documents: Iterable[Document]) -> Iterator[tuple[str, str]]:
    return ((each.item("summaries").text, each.category) for each in documents if each.category)


def _has_categories(documents: Iterable[Document]) -> bool:
    categories = (document.category for document in documents if document.category)
    first = next(categories, None)
    return any(category != first for category in categories)
