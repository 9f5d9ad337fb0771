"""Tags for French, Spanish, Portuguese and Italian, from simplemma's dictionaries and the words nearby.

A dictionary gives each form's lemma but no tag. A form whose lemma is an infinitive is a verb, and a word from
which an adverb is made is an adjective. The function words around a word settle the rest.
"""

import re
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from keybench.text import verbs
from keybench.text.corpus import Corpus, Tags
from keybench.text.tags import Tag
from keybench.text.word_lists import word_lists


class _Grammar(NamedTuple):
    infinitive: str  # a pattern for its ending
    conjugated: str  # endings that replace it in a form that every regular verb has
    participle: str
    adverb: str
    after_present: str  # what makes an infinitive of a regular verb's third person


GRAMMARS = {
    "fr": _Grammar("(?:er|ir|re)$", "aient issaient ent", "(?:é|i|u|is|it|int|ert)e?s?$", "ment", "r"),
    "es": _Grammar("[aeií]r(?:se)?$", "ando iendo ió ía", "(?:[aií]d|est|ert|rit|ch)[oa]s?$", "mente", "r"),
    "pt": _Grammar("[aeioô]r$", "ando endo indo ondo", "(?:[aií]d|ost|ert|it)[oa]s?$", "mente", "r"),
    "it": _Grammar("(?:[aei]re|rre|rsi)$", "ando endo", "(?:[aiu]t|tt|ss|st|rt|lt|nt)[oaie]$", "mente", "re"),
}
_CLASSES = {
    "link": Tag.ADPOSITION,
    "adposition": Tag.ADPOSITION,
    "determiner": Tag.DETERMINER,
    "subject": Tag.PRONOUN,
    "pronoun": Tag.PRONOUN,
    "conjunction": Tag.CONJUNCTION,
    "auxiliary": Tag.AUXILIARY,
    "adverb": Tag.ADVERB,
    "number": Tag.NUMBER,
}
_INFINITIVE = Tag.OTHER  # until its neighbours are known
_ATTACHED_PRONOUN = re.compile(r"(?:-t)?-(?:ils?|elles?|on|[nv]ous|se|l?[oa]s?|lhes?|nos|me)$")


@lru_cache(maxsize=300_000)
def _look_up(word: str, language: str) -> tuple[Tag, bool]:
    """The likeliest tag out of context, and whether the word is also a verb's third person."""
    for name, words in word_lists(language).items():
        if word in words:
            return _CLASSES[name], False
    if not word[0].isalpha():
        return Tag.NOUN if word[-1].isalpha() else Tag.PUNCTUATION, False
    if _ATTACHED_PRONOUN.search(word):
        return Tag.VERB, False
    grammar = GRAMMARS[language]

    lemma_of = partial(verbs.lemma_of, language=language)

    def is_infinitive(form: str) -> bool:
        stem, cut = re.subn(grammar.infinitive, "", form)
        return bool(cut) and any(lemma_of(stem + ending) == form for ending in grammar.conjugated.split())

    lemma = lemma_of(word)
    if word.endswith(grammar.adverb) and not lemma_of(word + "s") and len(word) > len(grammar.adverb) + 3:
        return Tag.ADVERB, False
    # "Lugares", "solari" and "première" are forms of words that only look like infinitives.
    is_declined = word in (
        (lemma[:-1] + "i",) if language == "it" else (lemma + "s", lemma + "es", lemma + "e")
    )
    is_declined |= word.removesuffix("s") == lemma[:-2] + "ère" and not is_infinitive(lemma)
    if word == lemma and is_infinitive(word):
        return _INFINITIVE, False
    if re.search(grammar.infinitive, lemma) and word != lemma and not is_declined:
        if word.endswith(("ant", "ndo")):
            return Tag.GERUND, False
        return Tag.PARTICIPLE if re.search(grammar.participle, word) else Tag.VERB, False
    singular = lemma or word
    stems = (
        singular,
        singular + "e",
        singular[:-1] + "a",
        singular[:-1],
        singular[:-1] + "ve",
        singular[:-1] + "se",
    )
    adverbs = (stem + grammar.adverb for stem in stems)
    is_adjective = any(lemma_of(each) and not lemma_of(each + "s") for each in adverbs)
    return Tag.ADJECTIVE if is_adjective else Tag.NOUN, is_infinitive(word + grammar.after_present)


def tag(corpus: Corpus) -> Tags:
    vocabulary, language = corpus.vocabulary, corpus.language
    looked_up = np.array([_look_up(word or "-", language) for word in vocabulary.folded], np.uint8)
    tags, may_be_verb = looked_up[corpus.word, 0], looked_up[corpus.word, 1].astype(bool)
    is_name = vocabulary.is_capitalized[corpus.word] & ~corpus.starts_sentence & corpus.is_content
    tags[is_name] = Tag.PROPER_NOUN

    before, after = corpus.before(tags, Tag.PUNCTUATION), corpus.after(tags, Tag.PUNCTUATION)
    follows_subject = corpus.before(vocabulary.among(word_lists(language)["subject"])[corpus.word], False)
    takes_object = (before <= Tag.ADJECTIVE) & (after == Tag.DETERMINER)
    # In "il la mesure", the article is a pronoun.
    follows_article = (before == Tag.DETERMINER) & ~corpus.before(follows_subject, False)
    is_infinitive = tags == _INFINITIVE
    tags[is_infinitive] = np.where(before == Tag.NOUN, Tag.ADJECTIVE, Tag.VERB)[
        is_infinitive
    ]  # "energía solar"
    # No conjugated verb follows an article or a preposition.
    expects_noun, ends_phrase = follows_article | (before == Tag.ADPOSITION), after > Tag.PROPER_NOUN
    tags[(follows_article | (expects_noun & ~is_infinitive)) & (tags == Tag.VERB)] = Tag.NOUN
    is_modifier = (
        (tags == Tag.ADJECTIVE) | (tags == Tag.PARTICIPLE) | ((tags == Tag.ADVERB) & corpus.is_content)
    )
    tags[expects_noun & is_modifier & ends_phrase] = Tag.NOUN
    tags[may_be_verb & ~is_name & (follows_subject | takes_object)] = Tag.VERB

    # A participle after a noun describes it ("sistemas distribuidos"), unless it opens a clause ("usados en").
    describes = (corpus.before(tags, Tag.PUNCTUATION) <= Tag.ADJECTIVE) & (after != Tag.ADPOSITION)
    tags[(tags == Tag.PARTICIPLE) & describes & (after != Tag.DETERMINER)] = Tag.ADJECTIVE
    tags[(tags == Tag.ADJECTIVE) & corpus.starts_sentence & ends_phrase] = Tag.NOUN
    return tags
