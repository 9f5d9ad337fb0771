"""Protocols: the named choices behind a score."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from keybench.data.tasks import Task
from keybench.errors import InputError
from keybench.parameters import Positive, configure

Part = Literal["all", "present", "absent"]


@dataclass(frozen=True)
class KeyphraseProtocol:
    """How ranked phrases are compared with gold phrases. The defaults are `standard`."""

    stem: bool = True
    match: Literal["exact", "approximate"] = "exact"
    precision_over: Literal["returned", "k"] = "returned"
    average: Literal["documents", "f-of-means", "pooled"] = "documents"
    gold: Part = "all"
    filter_predictions: bool = True  # with present or absent gold, keep only predictions of that kind
    without_gold: Literal["skip", "zero"] = "skip"
    tokens: Literal["standard", "generation"] = "standard"
    max_phrases: Positive | None = None  # of a list as it is given, with its repeats


@dataclass(frozen=True)
class SummaryProtocol:
    """How a summary is compared with its references. The defaults are `unicode`."""

    tokenizer: Literal["unicode", "characters", "rouge-score", "rouge155"] = "unicode"
    stem: bool = True  # English only
    remove_stop_words: bool = False
    multi_reference: Literal["best-f", "best-recall", "best-rouge1", "pooled", "mean"] = "best-f"
    sentences: Literal["auto", "lines"] = "auto"  # auto: lines, but a text of one line is split
    max_words: Positive | None = None
    max_bytes: Positive | None = None

    def __post_init__(self) -> None:
        if self.max_words and self.max_bytes:
            raise InputError("protocol: max_words and max_bytes are both set. Set one of them to null.")
        if self.remove_stop_words and self.tokenizer == "characters":
            raise InputError(
                "protocol: single characters are not words, so remove_stop_words can't apply. "
                "Leave it false, or use the protocol unicode."
            )


Protocol = KeyphraseProtocol | SummaryProtocol


def task_of(protocol: Protocol) -> Task:
    return "keyphrases" if isinstance(protocol, KeyphraseProtocol) else "summaries"


def stored_protocol(task: Task, fields: Mapping[str, Any]) -> Any:
    """The protocol whose fields a run has stored."""
    return configure(PROTOCOLS[task][DEFAULT_PROTOCOL[task]], fields, "protocol")


def signature(choices: dict[str, str]) -> str:
    return "|".join(f"{name}:{value}" for name, value in choices.items())


PROTOCOLS: dict[Task, dict[str, Protocol]] = {
    "keyphrases": {
        "standard": KeyphraseProtocol(),
        "padded": KeyphraseProtocol(precision_over="k"),
        "micro": KeyphraseProtocol(average="pooled"),
        "present": KeyphraseProtocol(gold="present"),
        "absent": KeyphraseProtocol(gold="absent"),
        "generation": KeyphraseProtocol(
            precision_over="k",
            average="f-of-means",
            without_gold="zero",
            tokens="generation",
            max_phrases=200,
        ),
    },
    "summaries": {
        "unicode": SummaryProtocol(),
        "characters": SummaryProtocol("characters", stem=False, sentences="lines"),
        "rouge-score": SummaryProtocol("rouge-score", sentences="lines"),
        "rouge-score-split": SummaryProtocol("rouge-score"),
        "rouge155": SummaryProtocol("rouge155", multi_reference="pooled", sentences="lines"),
        "duc": SummaryProtocol("rouge155", multi_reference="pooled", sentences="lines", max_words=100),
        "scitldr": SummaryProtocol("rouge155", multi_reference="best-rouge1", sentences="lines"),
    },
}
DEFAULT_PROTOCOL: dict[Task, str] = {"keyphrases": "standard", "summaries": "unicode"}
DESCRIPTIONS = {
    "standard": "Stemmed exact match with all gold; precision over the phrases returned; mean over documents",
    "padded": "As standard, but precision divides by k even when fewer phrases are returned",
    "micro": "As standard, but counts are pooled over documents",
    "present": "As standard, on the gold and predicted phrases that occur in the text",
    "absent": "As standard, on the gold and predicted phrases that don't occur in the text",
    "generation": "Keyphrase generation papers (Chan et al. 2019): present and absent apart, F1 of mean P and mean R",
    "unicode": "Words of any script, Chinese and Japanese by character; English stemmed; best reference by F",
    "characters": "Every character but white space is a token, as in work on LCSTS",
    "rouge-score": "Google's rouge-score with stemming: ASCII only; best reference by F",
    "rouge-score-split": "As rouge-score, but a text of one line is split into sentences, as for CNN/DailyMail",
    "rouge155": "ROUGE-1.5.5 with -m -f A: ASCII only; references pooled",
    "duc": "ROUGE-1.5.5 with -m -l 100 -f A: as rouge155, on the first 100 words",
    "scitldr": "As rouge155, with all values from the reference that has the best ROUGE-1 F",
}
