"""Tags for languages without a tagger: every content word is a noun, unless its form shows it to be a verb."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from keybench.text.corpus import Corpus, Tags
from keybench.text.tags import Tag


class _Verbs(NamedTuple):
    form: str  # a pattern for the endings of the forms that are no nouns or adjectives
    infinitive: str | None  # and one for the ending that the form's lemma must then have


# Only languages whose verbs few nouns resemble.
_VERBS = {
    "pl": _Verbs("(?:[ćłj]|ł[aoy]|li|j[eą]|my|[^n][aiyą]|[^ncł]ie|ąc)$", "(?:[aiyuą]|(?<!si)e)ć$"),
    "sk": _Verbs("(?:ť|l[aoi]?|j[eú]|me|[^n][áaíúe]|[^n]ia)$", "[aáeiíúy]ť$"),
    "tr": _Verbs(
        "(?:[ıiuü]yor(?:lar|du)?|m[ae]kt[ae]d[ıi]r|m[ıiuü]şt[ıiuü]r?|c[ae]kt[ıi]r|[lnr]d[ıiuü])$", None
    ),
    "uk": _Verbs("(?<!ий)(?<!их)(?<!ого)(?<!ої)(?<![нт][аіе])(?<!ня)$", "ти(?:ся)?$"),
}


@cache
def _dictionary() -> Any:
    from simplemma.strategies import LOW_MEMORY_DICTIONARY_FACTORY, DictionaryLookupStrategy

    return DictionaryLookupStrategy(LOW_MEMORY_DICTIONARY_FACTORY)


def lemma_of(word: str, language: str) -> str:
    """From simplemma's dictionaries; empty for a word that they lack."""
    return _dictionary().get_lemma(word, language) or ""


@lru_cache(maxsize=300_000)
def _is_verb(word: str, language: str) -> bool:
    form, infinitive = _VERBS[language]
    if not (word.isalpha() and re.search(form, word[-12:])):
        return False
    return infinitive is None or bool(re.search(infinitive, lemma_of(word, language)))


def tag(corpus: Corpus) -> Tags:
    vocabulary = corpus.vocabulary
    tags = np.full(len(corpus.word), Tag.NOUN, np.uint8)
    if corpus.language in _VERBS:
        tags[np.array([_is_verb(word, corpus.language) for word in vocabulary.folded])[corpus.word]] = (
            Tag.VERB
        )
    tags[vocabulary.is_capitalized[corpus.word] & ~corpus.starts_sentence] = Tag.PROPER_NOUN
    return tags
