"""The coarse parts of speech that every tagger's own tags are mapped to."""

from collections.abc import Callable, Mapping
from enum import IntEnum


class Tag(IntEnum):
    NOUN = 0
    PROPER_NOUN = 1
    ADJECTIVE = 2
    VERB = 3
    PARTICIPLE = 4
    GERUND = 5
    AUXILIARY = 6
    ADVERB = 7
    NUMBER = 8
    ADPOSITION = 9
    DETERMINER = 10
    PRONOUN = 11
    CONJUNCTION = 12
    POSSESSIVE = 13
    PUNCTUATION = 14
    OTHER = 15


UNIVERSAL = {
    "NOUN": Tag.NOUN,
    "PROPN": Tag.PROPER_NOUN,
    "ADJ": Tag.ADJECTIVE,
    "VERB": Tag.VERB,
    "AUX": Tag.AUXILIARY,
    "ADV": Tag.ADVERB,
    "NUM": Tag.NUMBER,
    "ADP": Tag.ADPOSITION,
    "DET": Tag.DETERMINER,
    "PRON": Tag.PRONOUN,
    "CCONJ": Tag.CONJUNCTION,
    "SCONJ": Tag.CONJUNCTION,
}
FUNCTION_TAGS = (Tag.AUXILIARY, Tag.ADPOSITION, Tag.DETERMINER, Tag.PRONOUN, Tag.CONJUNCTION)


def by_prefix(prefixes: Mapping[Tag, str]) -> Callable[[str], Tag]:
    """A map from a tagger's own tags, given the space-separated prefixes of each; the longest prefix wins."""
    table = {prefix: tag for tag, listed in prefixes.items() for prefix in listed.split()}

    def coarse(name: str) -> Tag:
        known = (name[:size] for size in range(len(name), 0, -1) if name[:size] in table)
        return table.get(next(known, ""), Tag.OTHER)

    return coarse
