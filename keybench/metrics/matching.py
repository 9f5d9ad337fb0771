"""Which predicted phrases match which gold ones. Every keyphrase metric, and the report, takes it from here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from keybench.data.model import Document
from keybench.metrics.batch import Batch, Setup
from keybench.metrics.generation import GenerationNormalizer
from keybench.metrics.near_miss import differ_by_plural
from keybench.metrics.phrases import Memo, PhraseNormalizer
from keybench.metrics.protocols import KeyphraseProtocol, Part


class Gold(NamedTuple):
    """A document's distinct gold phrases."""

    phrases: list[list[str]]  # each as its alternatives' keys
    phrase_of: dict[str, int]

    @classmethod
    def of(cls, phrases: list[list[str]]) -> "Gold":
        return cls(phrases, {key: number for number, keys in enumerate(phrases) for key in keys})


def _distinct_phrases(phrases: list[list[str]]) -> list[list[str]]:
    """Gold phrases that share a key are one phrase."""
    groups: dict[int, list[str]] = {}
    group_of: dict[str, int] = {}
    for number, keys in enumerate(phrases):
        first, *others = sorted({number} | {group_of[key] for key in keys if key in group_of})
        groups[number] = keys
        joining = [key for other in others for key in groups.pop(other)]
        groups[first] = list(dict.fromkeys(groups[first] + joining))
        group_of.update(dict.fromkeys(groups[first], first))
    return [keys for keys in groups.values() if keys]


class Matcher:
    def __init__(self, protocol: KeyphraseProtocol, language: str, gold_stemmer: str | None) -> None:
        kind = GenerationNormalizer if protocol.tokens == "generation" else PhraseNormalizer
        self.protocol, self.normalizer = protocol, kind(language, gold_stemmer, protocol.stem)
        self.key = Memo(self.normalizer.predicted).__getitem__  # systems return many of the same phrases
        self.gold_key = Memo(self.normalizer.gold).__getitem__

    def choices(self) -> dict[str, str]:
        """How phrases become keys, for signatures."""
        protocol, normalizer = self.protocol, self.normalizer
        choices = {"lang": normalizer.language}
        if protocol.tokens != "standard":
            choices["tok"] = protocol.tokens
        choices["stem"] = normalizer.stemmer
        if normalizer.gold_stemmer:
            choices["goldstem"] = normalizer.gold_stemmer
        return choices

    def gold(self, document: Document) -> Gold:
        keys = [list(filter(None, map(self.gold_key, phrase))) for phrase in document.keyphrases or ()]
        gold = Gold.of(keys)
        has_repeats = len(gold.phrase_of) < sum(map(len, keys))
        return Gold.of(_distinct_phrases(keys)) if has_repeats or not all(keys) else gold

    def presence(self, gold: Gold, text: str) -> list[bool]:
        """For each gold phrase, whether it stands in the normalized text."""
        return [any(self.normalizer.is_present(key, text) for key in keys) for keys in gold.phrases]

    def gold_in(self, part: Part, gold: Gold, text: str) -> Gold:
        if part == "all":
            return gold
        found = zip(gold.phrases, self.presence(gold, text), strict=True)
        return Gold.of([keys for keys, is_present in found if is_present == (part == "present")])

    def predictions_in(self, part: Part, phrases: Sequence[str], gold: Gold, text: str) -> Sequence[str]:
        """The phrases that compete for that part of the gold, which `gold` is."""
        if part == "all" or not self.protocol.filter_predictions:
            return phrases
        wanted, is_present = part == "present", self.normalizer.is_present
        return [
            phrase
            for phrase, key in zip(phrases, map(self.key, phrases), strict=True)
            if key and (key in gold.phrase_of or is_present(key, text) == wanted)
        ]

    def ranking(self, phrases: Sequence[str]) -> list[str]:
        """The distinct keys, best first."""
        distinct = dict.fromkeys(map(self.key, phrases))
        distinct.pop("", None)
        return list(distinct)

    def matches(self, ranking: list[str], gold: Gold) -> dict[int, int]:
        """For each gold phrase that is found, the rank that finds it. Ranks start at 1, and are in order."""
        if self.protocol.match == "approximate":
            return self._approximate_matches(ranking, gold)
        ranks: dict[int, int] = {}
        for key in filter(gold.phrase_of.__contains__, ranking):
            ranks.setdefault(gold.phrase_of[key], ranking.index(key) + 1)
        return ranks

    def _approximate_matches(self, ranking: list[str], gold: Gold) -> dict[int, int]:
        """Zesch and Gurevych (2009): equal, or else a plural apart, or else holding the gold phrase."""
        normalizer, open_keys, ranks = self.normalizer, dict(gold.phrase_of), {}
        needs_plurals = normalizer.language == "en" and normalizer.stemmer == "none"
        for rank, key in enumerate(ranking, 1):
            near = [key] if key in open_keys else []
            if not near and needs_plurals:
                near = [other for other in open_keys if differ_by_plural(key, other)]
            near = near or [other for other in open_keys if normalizer.is_present(other, f" {key} ")]
            if near:
                number = open_keys[near[0]]
                ranks[number] = rank
                for alternative in gold.phrases[number]:
                    del open_keys[alternative]
        return ranks


def _matcher(setup: Setup) -> Matcher:
    assert isinstance(setup.protocol, KeyphraseProtocol)
    return Matcher(setup.protocol, setup.language, setup.gold_stemmer)


def matcher_of(setup: Setup) -> Matcher:
    return setup.once(_matcher)


def normalizer_of(setup: Setup) -> PhraseNormalizer:
    return matcher_of(setup).normalizer


# These are for `Batch.once`.


def golds(batch: Batch) -> list[Gold]:
    return list(map(matcher_of(batch.setup).gold, batch.documents))


def normalized_texts(batch: Batch) -> list[str]:
    normalizer = normalizer_of(batch.setup)
    return [normalizer.text(document.text) for document in batch.documents]


def rankings(batch: Batch) -> list[list[list[str]]]:
    """By system and document."""
    return [list(map(matcher_of(batch.setup).ranking, own)) for own in batch.predictions]


def narrowed(batch: Batch, part: Part) -> Batch:
    """With only the present, or only the absent, gold and predictions."""
    if part == "all":
        return batch
    matcher, texts = matcher_of(batch.setup), batch.once(normalized_texts)
    kept = [matcher.gold_in(part, gold, text) for gold, text in zip(batch.once(golds), texts, strict=True)]

    def with_gold(document: Document, gold: Gold) -> Document:
        if document.keyphrases is None:
            return document
        is_other = gold.phrase_of.keys().isdisjoint
        phrases = (each for each in document.keyphrases if not is_other(map(matcher.gold_key, each)))
        return replace(document, keyphrases=tuple(phrases))

    return replace(
        batch,
        documents=list(map(with_gold, batch.documents, kept)),
        predictions=[
            [matcher.predictions_in(part, *each) for each in zip(own, kept, texts, strict=True)]
            for own in batch.predictions
        ],
    )
