"""What a data set holds, and what in it could bend a score."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median

from keybench.data.keyword_lines import keyword_lists
from keybench.data.model import Dataset, Document, length_in
from keybench.data.tasks import Unit
from keybench.engine.overlap import Overlap
from keybench.errors import name_some
from keybench.metrics.phrases import PhraseNormalizer
from keybench.text.languages import UNSPACED

Facts = dict[str, int | float | str]

# From the nearest to the text to the farthest (Boudin and Gallina, 2021).
KINDS = ("present", "reordered", "mixed", "unseen")


def describe(dataset: Dataset) -> Facts:
    """Readable labels and their values, in the order in which to show them. Shares are percentages."""
    documents = dataset.documents
    texts = [document.item(dataset.task).text for document in documents]
    named = {
        "Split": dataset.split,
        "Gold set": dataset.gold,
        "Gold already stemmed by": dataset.gold_stemmer,
    }
    facts: Facts = {"Name": dataset.name, "Task": dataset.task, "Language": dataset.language}
    facts |= {label: value for label, value in named.items() if value}
    facts["Documents"] = len(documents)
    if any(len(document.sources) > 1 for document in documents):
        facts["Texts a cluster, mean"] = _mean([len(document.sources) for document in documents])
    if categories := {document.category for document in documents} - {None}:
        facts["Categories"] = len(categories)
    unit: Unit = "characters" if dataset.language in UNSPACED else "words"
    lengths = [length_in(unit, text) for text in texts]
    facts[f"{unit.title()} a document, mean"] = _mean(lengths)
    facts[f"{unit.title()} a document, shortest / median / longest"] = (
        f"{min(lengths):,} / {round(median(lengths)):,} / {max(lengths):,}"
    )
    facts |= _count(
        "Empty documents", [entry for entry, size in zip(documents, lengths, strict=True) if not size]
    )
    facts |= _count("Repeated documents", _repeated(documents, texts))
    facts |= _count("Documents without gold", [entry for entry in documents if not entry.gold(dataset.task)])
    if dataset.has_gold:
        facts |= (
            _keyphrase_facts(dataset, texts)
            if dataset.task == "keyphrases"
            else _summary_facts(dataset, unit)
        )
    return facts | _training_facts(dataset) | ({"Notes": " ".join(dataset.notes)} if dataset.notes else {})


def gold_kind(keys: Sequence[str], text: str, normalizer: PhraseNormalizer) -> str:
    """Present as a phrase; else reordered, mixed or unseen as all, some or none of its words are in the text.

    `keys` are one gold phrase's alternatives, of which the nearest to the normalized `text` counts.
    """
    if any(normalizer.is_present(key, text) for key in keys):
        return "present"
    found = [[normalizer.is_present(word, text) for word in normalizer.words(key)] for key in keys]
    if any(words and all(words) for words in found):
        return "reordered"
    return "mixed" if any(map(any, found)) else "unseen"


def _keyphrase_facts(dataset: Dataset, texts: Sequence[str]) -> Facts:
    normalizer = PhraseNormalizer(dataset.language, dataset.gold_stemmer)
    kinds: Counter[str] = Counter()
    leaking, repeats = [], 0
    for document, text in zip(dataset.documents, texts, strict=True):
        gold = [tuple(map(normalizer.gold, alternatives)) for alternatives in document.keyphrases or ()]
        normalized = normalizer.text(text)
        kinds.update(gold_kind(keys, normalized, normalizer) for keys in gold)
        repeats += len(gold) - len(set(gold))
        lines = map(normalizer.text, keyword_lists(document))
        if any(normalizer.is_present(key, line) for line in lines for keys in gold for key in keys):
            leaking.append(document)
    return {
        "Gold phrases": kinds.total(),
        "Gold phrases a document, mean": _mean(
            [len(entry.keyphrases) for entry in dataset.documents if entry.keyphrases]
        ),
        "Gold phrases that repeat one in their document": repeats,
        **{f"Gold {kind}, %": round(100 * kinds[kind] / kinds.total(), 1) for kind in KINDS},
        **_count('Documents with gold in a "Keywords:" line', leaking),
    }


def _summary_facts(dataset: Dataset, unit: Unit) -> Facts:
    references = [document.summaries for document in dataset.documents if document.summaries]
    lengths = [length_in(unit, summary) for summaries in references for summary in summaries]
    return {
        "References": len(lengths),
        "References a document, mean": _mean(list(map(len, references))),
        f"{unit.title()} a reference, mean": _mean(lengths),
        **({"Budget": str(dataset.budget)} if dataset.budget else {}),
    }


def _training_facts(dataset: Dataset) -> Facts:
    if dataset.train is None:
        return {}
    overlap = Overlap(dataset.documents, dataset.task)
    size, repeating = 0, []
    for document in dataset.train:
        size += 1
        if overlap.repeats(document):
            repeating.append(document)
    return {
        **({"Training data": dataset.train_name} if dataset.train_name else {}),
        "Training documents": size,
        **_count("Training documents that repeat an evaluated one", repeating),
    }


def _repeated(documents: Sequence[Document], texts: Sequence[str]) -> list[Document]:
    """Those whose text, apart from case and white space, came earlier."""
    seen: set[str] = set()
    repeated = []
    for document, text in zip(documents, texts, strict=True):
        key = "".join(text.casefold().split())
        if key and key in seen:
            repeated.append(document)
        seen.add(key)
    return repeated


def _count(label: str, documents: Sequence[Document]) -> Facts:
    ids = {f"{label}, ids": name_some(document.id for document in documents)} if documents else {}
    return {label: len(documents), **ids}


def _mean(values: Sequence[int]) -> float:
    return round(fmean(values), 1)
