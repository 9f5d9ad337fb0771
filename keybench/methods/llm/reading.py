"""From a language model's samples to one prediction."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

from keybench.data.model import Document
from keybench.data.predictions.answers import parse_keyphrases, parse_summary
from keybench.data.tasks import Budget
from keybench.errors import InputError
from keybench.methods.base import Keyphrase, Keyphrases, Summary
from keybench.methods.state import State
from keybench.methods.summary.lead import Lead
from keybench.metrics.phrases import PhraseNormalizer
from keybench.metrics.protocols import SummaryProtocol
from keybench.metrics.rouge.engine import rouge
from keybench.metrics.rouge.tokens import Tokenizer
from keybench.models.chat import Sample
from keybench.text.analysis import Analyzer

T = TypeVar("T", str, list[str])

REFUSED, CUT_OFF, UNREADABLE = "answer refused", "answer cut off", "answer empty or unreadable"
OVER_BUDGET = "answer cut to the budget"

_REFUSAL = re.compile(
    r"\W{0,5}(?:(?:I['’]m|I am) (?:sorry|unable|not able)|I (?:apologi[sz]e|can['’]t|cannot|won['’]t)|Sorry,"
    r"|As an AI|很?抱歉|申し訳)"
)
_OPEN_JSON_LIST = re.compile(r'\[\s*+(?=")((?:\s*+,?\s*+"(?:[^"\\]|\\.)*+")*+)')  # its whole strings
_THOUGHT_ENDS = re.compile("</think(?:ing)?>")

_normalizer = cache(PhraseNormalizer)


def spoken(sample: Sample) -> str:
    """What follows the model's reasoning. It is empty if the reasoning never ended."""
    text = _THOUGHT_ENDS.split(sample["text"])[-1].strip()
    return "" if text.startswith("<think") else text


def keyphrases_in(samples: Sequence[Sample], text: str, language: str) -> Keyphrases:
    def phrases(sample: Sample) -> list[str]:
        answer = _whole_phrases(spoken(sample)) if sample["ending"] == "cut off" else spoken(sample)
        return parse_keyphrases(answer, text).value

    lists, flags = _read(samples, text, phrases)
    ranked = lists[0] if len(lists) == 1 else voted(lists, language)
    return Keyphrases((Keyphrase(phrase, 1 / rank, ()) for rank, phrase in enumerate(ranked, 1)), flags)


def summary_in(samples: Sequence[Sample], text: str, language: str, budget: Budget) -> Summary:
    """It is cut to the budget as `lead` is."""
    written, flags = _read(samples, text, lambda sample: parse_summary(spoken(sample), text).value)
    if not written:
        return Summary("", flags)
    whole = written[0] if len(written) == 1 else most_typical(written, language)
    analyzer = Analyzer("spacy", language=language)  # never asked for tags; this one accepts every language
    corpus = analyzer.analyze([Document("", (whole,)).item("summaries")])
    kept, uncut = (
        Lead().predict(corpus, State(), limit)[0].text for limit in (budget, Budget(len(whole), "sentences"))
    )
    return Summary(kept, flags + (OVER_BUDGET,) * (kept != uncut))


def voted(lists: Sequence[Sequence[str]], language: str) -> list[str]:
    """The phrases that most lists have, as many as a list has on average. Ties go to the better mean place."""
    votes, places = Counter[str](), Counter[str]()
    wording: dict[str, str] = {}
    for phrases in lists:
        own: dict[str, str] = {}
        for phrase in phrases:
            own.setdefault(_normalizer(language).predicted(phrase), phrase)
        votes.update(own.keys())
        places.update({key: place for place, key in enumerate(own)})
        wording = own | wording
    ranked = sorted(votes, key=lambda key: (-votes[key], places[key]))
    return [wording[key] for key in ranked[: -(-votes.total() // max(len(lists), 1))]]


def most_typical(summaries: Sequence[str], language: str) -> str:
    """The one with the highest mean ROUGE-1 F against the others."""
    others = [[*summaries[:place], *summaries[place + 1 :]] for place in range(len(summaries))]
    tokenizer = Tokenizer(SummaryProtocol(multi_reference="mean"), language)
    likeness = rouge(tokenizer, ["ROUGE-1-F"], [summaries], others)["ROUGE-1-F"]
    return summaries[int(likeness.round(9).argmax())]


def _read(
    samples: Sequence[Sample], text: str, parse: Callable[[Sample], T]
) -> tuple[list[T], tuple[str, ...]]:
    """What the samples hold, and flags for those that are refusals, cut off or unreadable."""
    values, flags = [], []
    for sample in samples:
        refusal = _REFUSAL.match(spoken(sample))
        if sample["ending"] == "refused" or (refusal and refusal[0] not in text):
            flags.append(REFUSED)
            continue
        if sample["ending"] == "cut off":
            flags.append(CUT_OFF)
        try:
            value = parse(sample)
        except InputError:
            value = None
        if value:
            values.append(value)
        else:
            flags.append(UNREADABLE)
    return values, tuple(dict.fromkeys(flags))


def _whole_phrases(answer: str) -> str | list[str]:
    """An answer that was cut off, without the phrase that it may have been in the middle of."""
    if found := _OPEN_JSON_LIST.search(answer):
        try:
            return json.loads(f"[{found[1]}]", strict=False)
        except ValueError:
            return []
    end = max(map(answer.rfind, ";；\n"))
    return answer[: end if end > 0 else max(*map(answer.rfind, ",，、"), 0)]
