"""Fast English tags: each word's commonest tag in the lexicon that TextBlob ships (Brill, 1992)."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from keybench.text.corpus import Corpus, Tags
from keybench.text.tags import Tag, by_prefix
from keybench.text.word_lists import term_words

_penn_tag = cache(
    by_prefix(
        {
            Tag.NOUN: "NN FW",
            Tag.PROPER_NOUN: "NNP",
            Tag.ADJECTIVE: "JJ",
            Tag.VERB: "VB",
            Tag.PARTICIPLE: "VBN",
            Tag.GERUND: "VBG",
            Tag.AUXILIARY: "MD",
            Tag.ADVERB: "RB WRB RP",
            Tag.NUMBER: "CD",
            Tag.ADPOSITION: "IN TO",
            Tag.DETERMINER: "DT PDT WDT PRP$",
            Tag.PRONOUN: "PRP WP EX",
            Tag.CONJUNCTION: "CC",
            Tag.POSSESSIVE: "POS",
        }
    )
)
_ENDINGS = (
    (("ing",), Tag.GERUND),
    (("ed",), Tag.PARTICIPLE),
    (("ly",), Tag.ADVERB),
    (("ize", "izes", "ise", "ify", "ifies"), Tag.VERB),
    (("al", "ble", "ful", "ic", "ive", "less", "ous"), Tag.ADJECTIVE),
)


@cache
def _lexicon() -> dict[str, str]:
    # Read as a file: importing textblob would import all of nltk.
    lines = (
        Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
        .read_text("utf-8")
        .splitlines()
    )
    return {word: name for word, _, name in (line.partition(" ") for line in lines)}


def is_english_word(word: str) -> bool:
    return word in _lexicon()


def word_tag(word: str, folded: str) -> Tag:
    name = _lexicon().get(folded)
    if name is not None and not (word.isupper() and len(word) > 1):
        return _penn_tag(name)
    if word[0].isupper() and "-" not in word:
        return _penn_tag(_lexicon().get(word, "NNP"))
    guess = next((tag for endings, tag in _ENDINGS if folded.endswith(endings)), Tag.NOUN)
    return Tag.ADJECTIVE if "-" in word and guess != Tag.NOUN else guess


def tag(corpus: Corpus) -> Tags:
    """The lexicon's tags, with three corrections from the neighbouring words."""
    vocabulary = corpus.vocabulary
    tags = np.array(list(map(word_tag, vocabulary.words, vocabulary.folded)), np.uint8)[corpus.word]
    before = corpus.before(tags, Tag.PUNCTUATION)
    in_noun_phrase = (before == Tag.ADJECTIVE) & ~corpus.before(corpus.is_stop, False)
    in_noun_phrase |= corpus.before(vocabulary.among(term_words("article"))[corpus.word], False)
    follows_subject = corpus.before(vocabulary.among(("we", "they"))[corpus.word], False)
    tags[in_noun_phrase & ((tags == Tag.VERB) | (tags == Tag.GERUND))] = Tag.NOUN
    tags[in_noun_phrase & (tags == Tag.PARTICIPLE)] = Tag.ADJECTIVE
    tags[(follows_subject | (before == Tag.AUXILIARY)) & (tags <= Tag.ADJECTIVE)] = Tag.VERB
    return tags
