"""Any metrics for lists of predictions, without a run."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from keybench.config.scoring import check_metrics, check_scoring, evaluator_for, require_applied
from keybench.config.settings import Settings, settings_from
from keybench.data.model import Dataset, Document
from keybench.data.predictions.answers import parse_answers, raised
from keybench.data.read.cells import as_list, is_list
from keybench.data.read.columns import ReadOptions, Row
from keybench.data.read.phrase_lists import phrase_lists
from keybench.data.tasks import Task
from keybench.errors import InputError
from keybench.metrics.aggregate import total
from keybench.metrics.protocols import PROTOCOLS
from keybench.metrics.rouge.table import listed, listed_references, listed_texts
from keybench.text.languages import language_code

if TYPE_CHECKING:
    from pandas import DataFrame

_ALONE = "predictions"


def score(
    predictions: Iterable[Any] | Mapping[str, Iterable[Any]],
    references: Iterable[Any] | None = None,
    metrics: Any = None,
    *,
    sources: Iterable[str] | None = None,
    task: Task | None = None,
    language: str = "en",
    protocol: str | None = None,
    metric: Mapping[str, Mapping[str, Any]] | None = None,
    cache: bool = True,
    **protocol_fields: Any,
) -> "DataFrame":
    """A row for each prediction and a column for each metric. The values are not multiplied by 100.

    A prediction is a summary, or a list of keyphrases. `predictions` may be {system: predictions}: the index is
    then (system, item). An entry of `references` is a summary or a list of them, or a list of gold phrases. An item
    without any has NaN. `sources` are the texts, for the metrics that read them.
    `metric` holds parameters by family, as in `{"bertscore": {"idf": True}}`. Further keywords change single choices
    of the protocol. The table's `attrs` has each metric's "signature" and its "score" over all items, and the "notes".
    """
    import pandas as pd

    values = {"metrics": metrics, "metric": metric, "task": task, "cache": cache}
    settings = settings_from(values | {"protocol": {"name": protocol, **protocol_fields}})
    given = predictions if isinstance(predictions, Mapping) else {_ALONE: predictions}
    systems = {str(name): listed(own, _place(name)) for name, own in given.items()}
    task = _task(settings, systems)
    check_scoring(settings, [task])
    for each in check_metrics(settings) if sources is None else ():
        if "source" in (each.metric.needs or ()) or each.part:
            raise InputError(f"The metric {each.name} reads the source texts. Give them as sources=[...].")
    documents = _documents(task, systems, references, sources)
    _, evaluator = evaluator_for(
        settings, Dataset("the input", documents, task, language_code(language)), None
    )
    require_applied(settings, [evaluator])
    if not evaluator.metrics:
        raise InputError("Give references, or name metrics that need none.")
    tallies = evaluator.evaluate(
        documents, {name: _read(own, name, task, documents) for name, own in systems.items()}
    )

    table = pd.DataFrame(
        {
            name: np.concatenate(
                [tally.values(name, evaluator.aggregation(name)) for tally in tallies.values()]
            )
            for name in evaluator.metrics
        }
    )
    scores = {
        system: {name: total(evaluator.aggregation(name), tally.rows(name)) for name in evaluator.metrics}
        for system, tally in tallies.items()
    }
    notes = {system: dict(tally.flags) for system, tally in tallies.items()}
    signatures = {name: evaluator.signature(name) for name in evaluator.metrics}
    if isinstance(predictions, Mapping):
        table.index = pd.MultiIndex.from_product(
            [list(predictions), range(len(documents))], names=["system", "item"]
        )
        table.attrs = {"signature": signatures, "score": scores, "notes": notes}
    else:
        table.attrs = {"signature": signatures, "score": scores[_ALONE], "notes": notes[_ALONE]}
    return table


def _place(system: str) -> str:
    return _ALONE if system == _ALONE else f"{_ALONE}[{system!r}]"


def _task(settings: Settings, systems: Mapping[str, Sequence[Any]]) -> Task:
    """As stated, or else that of the metrics or the protocol, or else keyphrases if the predictions are lists."""
    implied = [
        settings.task,
        *(each.task for each in check_metrics(settings)),
        *(task for task, presets in PROTOCOLS.items() if str(settings.protocol.get("name")) in presets),
    ]
    are_lists = any(is_list(prediction) for own in systems.values() for prediction in own)
    return next(filter(None, implied), "keyphrases" if are_lists else "summaries")


def _documents(
    task: Task,
    systems: Mapping[str, Sequence[Any]],
    references: Iterable[Any] | None,
    sources: Iterable[str] | None,
) -> list[Document]:
    lists = {_place(name): own for name, own in systems.items()}
    if references is not None:
        lists["references"] = listed(references, "references")
    if sources is not None:
        lists["sources"] = listed_texts(sources, "sources")
    sizes = {len(entries) for entries in lists.values()}
    if len(sizes) > 1:
        counts = ", ".join(f"{place} has {len(entries)}" for place, entries in lists.items())
        raise InputError(
            f"Each list needs one entry for each item, but {counts}. An item's references go in one list."
        )
    if not systems or not (size := sizes.pop()):
        raise InputError("There are no predictions to score.")
    gold = _gold(task, lists["references"]) if "references" in lists else [None] * size
    return [
        Document(str(at), (text,)).with_gold(task, own)
        for at, (text, own) in enumerate(zip(lists.get("sources") or [""] * size, gold, strict=True))
    ]


def _gold(task: Task, references: Sequence[Any]) -> list[Any]:
    if task == "summaries":
        return [tuple(listed_references(entry, at)) for at, entry in enumerate(references)]
    rows = [Row(f"references[{at}]", {"gold": entry}) for at, entry in enumerate(references)]
    lists = phrase_lists(rows, ["gold"], ReadOptions(), "Give each item's phrases as a list.")
    return [
        tuple(tuple(listed_texts(as_list(phrase) or [phrase], row.place)) for phrase in phrases)
        for row, phrases in zip(rows, lists, strict=True)
    ]


def _read(predictions: Sequence[Any], system: str, task: Task, documents: Sequence[Document]) -> list[Any]:
    """A summary is scored as it stands, as in `rouge`."""
    if task == "summaries":
        return listed_texts(predictions, _place(system))
    places = [f"{_place(system)}[{at}]" for at in range(len(predictions))]
    texts = [document.text for document in documents]
    return [raised(answer).value for answer in parse_answers(predictions, texts, task, places)]
