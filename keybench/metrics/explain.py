"""A keyphrase score's reasons: which phrases found which gold, and where the gold stands in the text."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from keybench.data.model import Document
from keybench.metrics.matching import Gold, Matcher
from keybench.metrics.names import cutoff_of, split_prefix
from keybench.metrics.occurrences import occurrences
from keybench.metrics.protocols import Part, stored_protocol

# The phrase is in the text; or else all, some or none of its words are (Boudin and Gallina, 2021).
Kind = Literal["present", "reordered", "mixed", "unseen"]


class GoldPhrase(NamedTuple):
    texts: list[str]  # as written: its alternatives, and the other gold that matches it
    kind: Kind | None  # None for a document without text
    words: int
    counted: bool  # False if the metric scores the other part of the gold


class Ranked(NamedTuple):
    phrases: list[str]  # the distinct ones that the metric looks at
    hits: dict[int, int]  # from a place in `phrases` to the number of the gold phrase that it finds


class Explanation(NamedTuple):
    gold: list[GoldPhrase]
    systems: list[Ranked]


class Explainer:
    """Built from what a run has stored. A metric without a cutoff in its name looks at the whole list."""

    def __init__(
        self, protocol_fields: Mapping[str, Any], language: str, gold_stemmer: str | None, metric: str
    ) -> None:
        self._matcher = Matcher(stored_protocol("keyphrases", protocol_fields), language, gold_stemmer)
        self.part: Part = split_prefix(metric)[0] or self._matcher.protocol.gold
        self.cutoff = cutoff_of(metric)

    def explain(self, document: Document, systems: Sequence[Sequence[str]]) -> Explanation:
        matcher = self._matcher
        gold, text = matcher.gold(document), matcher.normalizer.text(document.text)
        counted = matcher.gold_in(self.part, gold, text)
        numbers = [gold.phrase_of[keys[0]] for keys in counted.phrases]
        wordings: list[dict[str, None]] = [{} for _ in gold.phrases]
        for wording in (wording for phrase in document.keyphrases or () for wording in phrase):
            if key := matcher.gold_key(wording):
                wordings[gold.phrase_of[key]][wording] = None
        phrases = [
            GoldPhrase(
                list(texts),
                self._kind(keys, text) if document.characters else None,
                len(matcher.normalizer.words(keys[0])),
                keys[0] in counted.phrase_of,
            )
            for texts, keys in zip(wordings, gold.phrases, strict=True)
        ]
        return Explanation(phrases, [self._ranked(own, counted, numbers, text) for own in systems])

    def spans(self, document: Document) -> list[list[tuple[int, int]]]:
        """For each gold phrase, [start, end) of its occurrences in `document.text`."""
        return occurrences(self._matcher.gold(document).phrases, document.text, self._matcher.normalizer)

    def _ranked(self, given: Sequence[str], gold: Gold, numbers: list[int], text: str) -> Ranked:
        matcher = self._matcher
        competing = matcher.predictions_in(self.part, given[: matcher.protocol.max_phrases], gold, text)
        ranking = matcher.ranking(competing)
        if self.cutoff != "M":
            del ranking[len(gold.phrases) if self.cutoff == "O" else int(self.cutoff) :]
        first_wording = dict(zip(map(matcher.key, reversed(competing)), reversed(competing), strict=True))
        hits = {rank - 1: numbers[number] for number, rank in matcher.matches(ranking, gold).items()}
        return Ranked([first_wording[key] for key in ranking], hits)

    def _kind(self, keys: list[str], text: str) -> Kind:
        normalizer = self._matcher.normalizer
        if any(normalizer.is_present(key, text) for key in keys):
            return "present"
        seen = [[normalizer.is_present(word, text) for word in normalizer.words(key)] for key in keys]
        if any(words and all(words) for words in seen):
            return "reordered"
        return "mixed" if any(map(any, seen)) else "unseen"
