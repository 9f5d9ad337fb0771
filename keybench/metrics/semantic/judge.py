"""A language model as the judge of a summary, after G-Eval (Liu et al., 2023)."""

import logging
import re
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal

import numpy as np

from keybench.arrays import Floats
from keybench.calls import CallError, Request, answers
from keybench.digests import digest
from keybench.errors import InputError
from keybench.metrics.base import Metric
from keybench.metrics.batch import Batch, Setup
from keybench.metrics.semantic.base import (
    flag_each,
    limit_choices,
    model_choices,
    one_line,
    readable,
    store_of,
    summaries_by_document,
)
from keybench.metrics.semantic.verdicts import Scale, Verdict
from keybench.models.chat import Chat, Message, Reply, Sampling, TooLongError
from keybench.models.chat_settings import ChatSettings
from keybench.parameters import Count, Positive
from keybench.progress import progress

logger = logging.getLogger(__name__)

PROMPT = """\
Rate the summary of this text for {aspect}.

{criteria}

Text:
{source}

Summary:
{summary}

Answer with one whole number from {lowest} (worst) to {highest} (best), and nothing else."""
CRITERIA = {
    "quality": "A good summary gives the text's main points, adds nothing to them, and is easy to read.",
    "coherence": "A coherent summary is well ordered, and each sentence builds on the ones before it.",
    "consistency": "A consistent summary states only what the text supports. It invents and alters nothing.",
    "fluency": "A fluent summary has no faults of grammar, spelling, punctuation or choice of words.",
    "relevance": "A relevant summary has the text's important points, without minor ones and without repeating itself.",
}
_FIELD = re.compile(r"\{(aspect|criteria|lowest|highest|source|reference|summary)\}")
_ALTERNATIVES = 20  # the most that OpenAI's servers report
_SHORTEST_SOURCE = 200  # characters, below which cutting can't be the cure


@dataclass(frozen=True)
class Judge(ChatSettings, Metric):
    """The expectation of the model's rating: over its probabilities for each rating, or over sampled answers."""

    name: str = "judge"
    aspect: str = "quality"  # for the plain name; judge-fluency names its own
    criteria: str | None = None  # what the aspect means. None: as in CRITERIA
    prompt: str = PROMPT
    lowest: Count = 1
    highest: Positive = 5
    samples: Positive = 1  # more are drawn at temperature 1
    max_tokens: Positive = 32
    unrated: Literal["error", "lowest", "middle"] = "error"  # for an answer without a rating

    task = "summaries"
    family = "judge"
    citations = ("liu2023geval",)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.lowest >= self.highest:
            raise InputError("metric.judge.lowest must be below metric.judge.highest.")
        if "{summary}" not in self.prompt:
            raise InputError(
                "metric.judge.prompt must have the field {summary}, and may have {source} and {reference}."
            )

    @property
    def needs(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(
            need for need, field in (("gold", "{reference}"), ("source", "{source}")) if field in self.prompt
        )

    def prepare(self, setup: Setup) -> None:
        self.choices(setup)

    def choices(self, setup: Setup) -> dict[str, str]:
        try:
            record = self.chat_record()
        except InputError as error:
            raise InputError(f"{error} Both are set under metric.judge.") from error
        return {
            **model_choices(record, self.precision),
            "aspect": self._fields()["aspect"],
            "scale": f"{self.lowest}-{self.highest}",
            "prompt": digest(self._filled({}))[:8],
            "samples": str(self.samples),
            "max-tokens": str(self.max_tokens),
            **({"body": digest(self.extra_body)[:8]} if self.extra_body else {}),
            **({"unrated": self.unrated} if self.unrated != "error" else {}),
            **limit_choices(setup),
        }

    def rows(self, batch: Batch) -> Floats:
        texts = [
            [
                {
                    "source": readable(document.item("summaries").text),
                    "reference": "\n\n".join(map(one_line, document.references())),
                    "summary": one_line(summary),
                }
                for summary in summaries
            ]
            for document, summaries in zip(batch.documents, summaries_by_document(batch), strict=True)
        ]
        requests = {
            (number, system): Request(digest(self._filled(own)), document.id, own)
            for number, document in enumerate(batch.documents)
            for system, own in enumerate(texts[number])
            if own["summary"]
        }
        ratings = np.full((len(batch.systems), len(batch.documents)), float(self.lowest))
        for (number, system), answer in zip(
            requests, self._answers(batch.setup, list(requests.values())), strict=True
        ):
            ratings[system, number], remarks = self._rating(answer, batch.documents[number].id)
            for remark in remarks:
                batch.flag(f"{self.name} {remark}", system, batch.documents[number])
        empty = ([not own["summary"] for own in document] for document in texts)
        flag_each(batch, f"{self.name} gave an empty summary the lowest rating", empty)
        return ratings

    def _fields(self) -> dict[str, str]:
        aspect = self.name.partition("-")[2] or self.aspect
        criteria = (
            self.criteria if self.criteria is not None and aspect == self.aspect else CRITERIA.get(aspect)
        )
        if criteria is None and "{criteria}" in self.prompt:
            raise InputError(
                f"The judge knows the aspects {', '.join(CRITERIA)}. For another, set metric.judge.aspect={aspect} "
                "and say what it means in metric.judge.criteria."
            )
        return {
            "aspect": aspect,
            "criteria": criteria or "",
            "lowest": str(self.lowest),
            "highest": str(self.highest),
        }

    def _filled(self, texts: dict[str, str]) -> str:
        """In one pass, so that braces in a text stay text."""
        values = self._fields() | texts
        return _FIELD.sub(lambda field: values.get(field[1], field[0]), self.prompt)

    def _sampling(self) -> Sampling:
        if self.samples > 1:
            return Sampling(self.max_tokens, temperature=1.0, samples=self.samples)
        return Sampling(self.max_tokens, alternatives=_ALTERNATIVES)

    def _answers(self, setup: Setup, requests: list[Request]) -> list[Any]:
        """The raw answers, which are cached as they come and read afterwards."""
        identity = digest(
            self.chat_record(), self.base_url, self.precision, self.extra_body, self._sampling()
        )
        store = setup.once(store_of, f"judge-{identity}")
        paid: list[Reply] = []

        def ask(inputs: list[dict[str, str]]) -> list[dict[str, Any]]:
            reply, is_cut = self._reply(self.chat(), inputs[0])
            paid.append(reply)
            return [{"verdicts": Verdict.all_of(reply), "is_cut": is_cut}]

        try:
            with progress(self.name, len(requests)) as advance:
                return answers(ask, requests, store, 1, self.concurrency if self.base_url else 1, advance)
        except CallError as error:
            raise InputError(f"it {error}") from error
        finally:
            self._tell_cost(paid)

    def _reply(self, chat: Chat, texts: dict[str, str]) -> tuple[Reply, bool]:
        """A source that doesn't fit loses its end."""
        source = texts["source"]
        while True:
            message = Message(role="user", content=self._filled(texts | {"source": source}))
            try:
                return chat.replies([[message]], self._sampling())[0], source != texts["source"]
            except TooLongError as error:
                if len(source) < _SHORTEST_SOURCE or "source" not in self.needs:
                    raise
                source = source[: int(len(source) * min(error.share, 0.95))]

    def _tell_cost(self, replies: list[Reply]) -> None:
        if replies and self.base_url:
            read, written = (
                sum(getattr(reply, side) or 0 for reply in replies)
                for side in ("input_tokens", "output_tokens")
            )
            price = self.price(read, written)
            cost = "" if price is None else f", which cost {price:.4g}"
            logger.info(
                f"{self.name} made {len(replies):,} calls: {read:,} tokens in and {written:,} out{cost}."
            )

    def _rating(self, answer: dict[str, Any], document: str) -> tuple[float, list[str]]:
        """The rating, and what a reader should know about it."""
        scale, verdicts = Scale(self.lowest, self.highest), [Verdict(*each) for each in answer["verdicts"]]
        remarks = ["cut the source at its model's window"] * answer["is_cut"]
        readings = [reading for verdict in verdicts if (reading := scale.read(verdict))]
        if not readings and self.unrated == "error":
            raise InputError(
                f"it got no rating from {self.lowest} to {self.highest} for the document {document!r}. "
                f"The answer was {verdicts[0].text[:100]!r}. Raise metric.judge.max_tokens if it was cut off, or "
                "score and count such answers with metric.judge.unrated=lowest or middle. All answers are kept."
            )
        if not readings:
            stand_in = self.lowest if self.unrated == "lowest" else fmean(scale)
            return stand_in, [*remarks, f"got no rating, and took the {self.unrated} one"]
        if len(readings) < len(verdicts):
            remarks.append("left out a sample without a rating")
        if self.samples == 1 and not readings[0].is_expectation:
            remarks.append("took the stated rating, for want of its probabilities")
        return fmean(reading.value for reading in readings), remarks
