"""What holds whatever a tagger says. Taggers learn from news and fiction, and misread technical text."""

import numpy as np

from keybench.arrays import Flags
from keybench.text import lexicon
from keybench.text.corpus import Corpus, Tags
from keybench.text.languages import is_written_in_latin
from keybench.text.tags import Tag
from keybench.text.word_lists import term_words

_FOLLOWS_A_NOUN = np.isin(list(Tag), [Tag.VERB, Tag.AUXILIARY, Tag.CONJUNCTION, Tag.PUNCTUATION])  # by tag


def repaired(tags: Tags, corpus: Corpus) -> Tags:
    """Acronyms and coined names are nouns; function words, numbers, units and symbols are not."""
    vocabulary, word = corpus.vocabulary, corpus.word
    if not is_written_in_latin(corpus.language):
        _tag_quoted_english(tags, corpus)
    is_name = corpus.is_acronym | vocabulary.is_coined[word] | corpus.after(corpus.is_designator, False)
    tags[is_name & (tags > Tag.PROPER_NOUN)] = Tag.NOUN
    tags[corpus.is_stop & (tags <= Tag.ADJECTIVE)] = Tag.OTHER
    tags[~vocabulary.has_letter[word]] = Tag.NUMBER
    tags[~corpus.is_word] = Tag.PUNCTUATION
    if corpus.language == "en":
        _repair_english_verbs(tags, corpus)
    tags[vocabulary.is_unit[word] & (tags <= Tag.ADJECTIVE) & corpus.before(tags == Tag.NUMBER, False)] = (
        Tag.NUMBER
    )
    tags[corpus.is_designator] = Tag.NOUN
    return tags


def _tag_quoted_english(tags: Tags, corpus: Corpus) -> None:
    english = np.array(
        [
            lexicon.word_tag(word, word) if word.isascii() and word.islower() else Tag.NOUN
            for word in corpus.vocabulary.words
        ],
        np.uint8,
    )[corpus.word]
    is_no_noun = (english > Tag.ADJECTIVE) & (english != Tag.GERUND)
    tags[is_no_noun] = english[is_no_noun]


def _repair_english_verbs(tags: Tags, corpus: Corpus) -> None:
    """Verb forms that are part of a term."""
    vocabulary, word = corpus.vocabulary, corpus.word
    at = ((tags >= Tag.VERB) & (tags <= Tag.GERUND) & corpus.is_content).nonzero()[0]
    before, after = corpus.before(tags, Tag.PUNCTUATION)[at], corpus.after(tags, Tag.PUNCTUATION)[at]
    is_gerund, is_participle = tags[at] == Tag.GERUND, tags[at] == Tag.PARTICIPLE
    follows_nominal, precedes_nominal = before <= Tag.ADJECTIVE, after <= Tag.ADJECTIVE
    is_first = corpus.starts_sentence[at]
    follows_article = vocabulary.among(term_words("article"))[word[at - 1]] & ~is_first
    ends_phrase = _FOLLOWS_A_NOUN[after]

    # "Of distributed systems", "the sorting network".
    modifies = (is_gerund | is_participle) & (follows_article | (before == Tag.ADJECTIVE))
    modifies |= is_participle & ((before == Tag.ADPOSITION) | is_first)

    # "Machine learning is", "machine learning methods", "object oriented design", and a word that its text also
    # has as a noun.
    may_be_noun = ~is_participle & ~vocabulary.among(term_words("linking"))[word[at]]
    follows_singular = (before == Tag.NOUN) & ~vocabulary.ends_in_s[word[at - 1]]
    in_compound = is_gerund & (ends_phrase | (follows_singular & (after == Tag.NOUN)))
    in_compound |= (after != Tag.DETERMINER) & _is_noun_elsewhere(at, tags, corpus)
    is_noun = follows_nominal & in_compound & may_be_noun
    is_noun |= follows_singular & precedes_nominal & vocabulary.among(term_words("compounding"))[word[at]]

    # "The killing of", "of hashing,", and a name that is spelled like a verb.
    is_head = (follows_article & (after != Tag.CONJUNCTION)) | (may_be_noun & (before == Tag.POSSESSIVE))
    is_head |= is_gerund & (before == Tag.ADPOSITION) & (ends_phrase | (after == Tag.ADPOSITION))
    is_head |= vocabulary.is_capitalized[word[at]] & ~is_first
    is_noun |= is_head & ~follows_nominal & ~precedes_nominal

    tags[at[modifies & precedes_nominal]] = Tag.ADJECTIVE
    tags[at[is_noun]] = Tag.NOUN


def _is_noun_elsewhere(tokens: np.ndarray, tags: Tags, corpus: Corpus) -> Flags:
    """Whether each token's item has the same word as a noun."""
    spelling = corpus.item * len(corpus.vocabulary.words) + corpus.word
    nouns = np.sort(spelling[tags <= Tag.PROPER_NOUN])
    return nouns.searchsorted(spelling[tokens], "right") > nouns.searchsorted(spelling[tokens])
