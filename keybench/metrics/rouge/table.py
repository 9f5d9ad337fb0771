"""ROUGE for lists of strings."""

from collections.abc import Iterable, Mapping, Sequence, Set
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from keybench.collector import collector_paused
from keybench.data.markers import without_markers
from keybench.errors import InputError, unknown_name
from keybench.metrics.names import DEFAULT_METRICS, family_of, unknown_metric
from keybench.metrics.protocols import PROTOCOLS, SummaryProtocol, signature
from keybench.metrics.rouge.engine import rouge
from keybench.metrics.rouge.tokens import Tokenizer
from keybench.parameters import configure
from keybench.text.languages import language_code

if TYPE_CHECKING:
    import pandas as pd


def listed(values: Any, place: str) -> list[Any]:
    if isinstance(values, str):
        raise InputError(
            f"{place} is one string, but must be a list with an entry per summary: write [text]."
        )
    # A mapping or a DataFrame would give its keys, and a set has no order.
    if not isinstance(values, Iterable) or isinstance(values, bytes | Set) or _is_table(values):
        raise InputError(f"{place} must be a list, not {type(values).__name__}.")
    return list(values)


def _is_table(values: object) -> bool:
    return isinstance(values, Mapping) or hasattr(values, "columns")


def listed_texts(values: Any, place: str) -> list[str]:
    texts = listed(values, place)
    for at, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"{place}[{at}] must be a string, not {text!r:.60}.")
    return texts


def listed_references(entry: Any, at: int) -> list[str]:
    """Blank references don't count beside others. On its own, one scores 0."""
    if isinstance(entry, str):
        return [without_markers(entry)]
    if not isinstance(entry, Iterable) or not (texts := listed_texts(entry, f"references[{at}]")):
        raise InputError(f"references[{at}] must be a string or a list of at least one, not {entry!r:.60}.")
    return [text for text in map(without_markers, texts) if text.strip()] or [""]


def _metrics(metrics: str | Iterable[str] | None) -> list[str]:
    if metrics is None:
        return list(DEFAULT_METRICS["summaries"])
    names = [metrics] if isinstance(metrics, str) else listed_texts(metrics, "metrics")
    for name in names:
        if family_of(name) is None:
            raise unknown_metric(name)
        if not name.startswith("ROUGE"):
            raise InputError(f"{name} is not a ROUGE metric. Use kb.score for it.")
    return list(dict.fromkeys(names))


@lru_cache
def _header(*names: str) -> "pd.Index":
    """Making one takes a tenth of the time of a small call."""
    import pandas as pd

    return pd.Index(names)


@collector_paused()
def rouge_table(
    summaries: Iterable[str] | Mapping[str, Iterable[str]],
    references: Iterable[str | Sequence[str]],
    protocol: str = "unicode",
    metrics: str | Iterable[str] | None = None,
    language: str = "en",
    **protocol_fields: Any,
) -> "pd.DataFrame":
    """ROUGE of each summary: a row per summary and a column per metric, with values from 0 to 1.

    An entry of `references` is a string or a list of them. `summaries` may be {system: summaries}: the
    references are then prepared once, and the index is (system, item). Further keywords change single
    choices of the protocol, such as `stem=False` or `multi_reference="mean"`. The protocol's signature is
    in the table's `attrs["signature"]`.
    """
    import pandas as pd

    if protocol not in PROTOCOLS["summaries"]:
        raise unknown_name("summary protocol", protocol, PROTOCOLS["summaries"])
    chosen = configure(PROTOCOLS["summaries"][protocol], protocol_fields, "protocol")
    assert isinstance(chosen, SummaryProtocol)
    tokenizer, names = Tokenizer(chosen, language_code(language)), _metrics(metrics)
    gold = [listed_references(entry, at) for at, entry in enumerate(listed(references, "references"))]
    if isinstance(summaries, Mapping):
        given = [(f"summaries[{system!r}]", texts) for system, texts in summaries.items()]
    else:
        given = [("summaries", summaries)]
    systems = [list(map(without_markers, listed_texts(texts, place))) for place, texts in given]
    for (place, _), texts in zip(given, systems, strict=True):
        if len(texts) != len(gold):
            raise InputError(
                f"{place} has {len(texts)} entries and references has {len(gold)}. "
                "Give one entry of references per summary; several references for a summary go in one list."
            )
    tokenizer.require_readable([text for texts in gold for text in texts])
    tokenizer.load()
    values = rouge(tokenizer, names, systems, gold)
    index = None
    if isinstance(summaries, Mapping):
        index = pd.MultiIndex.from_product([list(summaries), range(len(gold))], names=["system", "item"])
    columns = np.array([values[name].ravel() for name in names]).reshape(len(names), len(systems) * len(gold))
    table = pd.DataFrame(columns.T, index=index, columns=_header(*names).copy(), copy=False)
    table.attrs["signature"] = signature(tokenizer.choices())
    return table
