"""The rating in a judge's answer."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from keybench.models.chat import Reply

_NUMBER = re.compile(r"(?<![\w.-])\d{1,3}(?:\.\d{1,3})?(?![\w%]|\.\d)", re.ASCII)
_LABEL = re.compile(r"(?:[:：=]|\b(?:score|rating|rate it|rated)(?: is| of)?)[\s*\"'\[]*+$", re.IGNORECASE)
_LABEL_LENGTH = 20


class Verdict(NamedTuple):
    """One answer, as it is cached."""

    text: str
    digits: Sequence[tuple[str, Sequence[tuple[str, float]]]]  # each token with a digit, and its alternatives

    @classmethod
    def all_of(cls, reply: Reply) -> list["Verdict"]:
        return [
            cls(
                sample["text"],
                [
                    (token["text"], token["alternatives"])
                    for token in tokens
                    if re.search("[0-9]", token["text"])
                ],
            )
            for sample, tokens in zip(reply.samples, reply.tokens, strict=True)
        ]


class Reading(NamedTuple):
    value: float
    is_expectation: bool


class Scale(NamedTuple):
    lowest: int
    highest: int

    def read(self, verdict: Verdict) -> Reading | None:
        """None unless the answer states one rating on this scale."""
        stated = _stated(self._without_asides(verdict.text))
        if stated is None or not self.lowest <= float(stated[0]) <= self.highest:
            return None
        weights = self._probabilities(verdict, stated)
        if not (total := sum(weights.values())):
            return Reading(float(stated[0]), False)
        return Reading(sum(rating * weight for rating, weight in weights.items()) / total, True)

    def _without_asides(self, text: str) -> str:
        """A model's thinking, and mentions of the scale, become spaces. Places in the text stay as they were."""
        thinking, end, answer = text.rpartition("</think>")
        scale = rf"\b{self.lowest} ?(?:[-–]|to|and) ?{self.highest}\b|(?:/|out of) ?{self.highest}\b"
        blanked = re.sub(scale, lambda found: " " * len(found[0]), answer.partition("<think>")[0])
        return " " * len(thinking + end) + blanked

    def _probabilities(self, verdict: Verdict, stated: re.Match[str]) -> dict[int, float]:
        """Of each rating, at the stated one's token. Ratings of two digits may be two tokens, so they have none."""
        if self.highest > 9 or len(stated[0]) > 1:
            return {}
        # The token is found by counting digits, since tokens lose spaces and parts of characters.
        before = len(re.findall("[0-9]", verdict.text[: stated.start()]))
        holders = [token for token in verdict.digits for _ in re.findall("[0-9]", token[0])]
        if before >= len(holders) or holders[before][0].strip(" \n▁Ġ") != stated[0]:
            return {}
        weights = dict.fromkeys(range(self.lowest, self.highest + 1), 0.0)
        for text, log_probability in holders[before][1]:
            if (digit := text.strip(" \n▁Ġ")) in map(str, weights):
                weights[int(digit)] += math.exp(log_probability)
        return weights


def _stated(text: str) -> re.Match[str] | None:
    """The number alone on the first line, or the one with a label, or a sole number that opens or ends the text."""
    numbers = list(_NUMBER.finditer(text))
    if not numbers:
        return None
    first = numbers[0]
    before, after = text[: first.start()], text[first.end() :]
    opens = not re.search(r"\w", before)
    if opens and not re.search(r"\w", after.partition("\n")[0]):
        return first
    labelled = [
        each for each in numbers if _LABEL.search(text, max(each.start() - _LABEL_LENGTH, 0), each.start())
    ]
    if labelled:
        return labelled[0] if len({each[0] for each in labelled}) == 1 else None
    stands_apart = not re.search(r"\w", after) or (opens and re.match(r"\s*[^\w\s]", after))
    return first if len(numbers) == 1 and stands_apart else None
