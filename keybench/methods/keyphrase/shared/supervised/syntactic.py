"""Features from tags, suffixes and spelling."""

import numpy as np

from keybench.methods.keyphrase.shared.supervised.shortlist import Columns, Shortlist
from keybench.methods.keyphrase.shared.supervised.views import count_where
from keybench.text.tags import Tag

_RATED = ("tags", "first_suffix", "last_suffix")
_CONTEXTS = ("tags_before", "tags_after", "tags_around", "frame_before", "frame_after", "frame_around")
VIEWS = (*_RATED, *_CONTEXTS)


def syntactic(shortlist: Shortlist) -> Columns:
    candidates = shortlist.candidates
    return {
        **{f"{view}_lift": shortlist.memory.lift_of(view, candidates) for view in _RATED},
        **shortlist.context_lifts(*_CONTEXTS),
        **_tags(shortlist),
        **_spelling(shortlist),
        **_acronyms(shortlist),
    }


def _tags(shortlist: Shortlist) -> Columns:
    candidates, corpus, spans = shortlist.candidates, shortlist.corpus, shortlist.spans
    nominal, tag = corpus.is_noun_or_adjective, corpus.tag
    with_participles = nominal | (tag == Tag.PARTICIPLE) | (tag == Tag.GERUND)
    is_phrase = spans.is_all(nominal) & corpus.is_noun[spans.last]
    is_whole = is_phrase & ~spans.before(nominal, False) & ~spans.after(corpus.is_noun, False)
    columns = {
        "noun_phrase": shortlist.mean(is_phrase),
        "whole_noun_phrase": shortlist.mean(is_whole),
        "whole_noun_phrase_count": np.log1p(count_where(candidates, is_whole)),
        "whole_run": shortlist.mean(spans.is_all(with_participles) & spans.is_whole(with_participles)),
        "ends_with_noun": shortlist.mean(corpus.is_noun[spans.last]),
        "starts_with_noun": shortlist.mean(corpus.is_noun[spans.first]),
        "noun_before": shortlist.mean(spans.before(corpus.is_noun, False)),
        "noun_after": shortlist.mean(spans.after(corpus.is_noun, False)),
    }
    for name in ("ADJECTIVE", "DETERMINER", "ADPOSITION", "CONJUNCTION", "PUNCTUATION"):
        columns[f"{name.lower()}_before"] = shortlist.mean(spans.before(tag == Tag[name], False))
    for name in ("ADPOSITION", "CONJUNCTION", "PUNCTUATION"):
        columns[f"{name.lower()}_after"] = shortlist.mean(spans.after(tag == Tag[name], False))
    for name in ("PROPER_NOUN", "ADJECTIVE", "VERB"):
        columns[f"{name.lower()}s"] = candidates.sum_of_words(1.0 * (tag == Tag[name])) / candidates.length
    return columns


def _spelling(shortlist: Shortlist) -> Columns:
    candidates, corpus, spans = shortlist.candidates, shortlist.corpus, shortlist.spans
    vocabulary, word = corpus.vocabulary, corpus.word
    capital = vocabulary.is_capitalized[word]
    hyphens = np.array([form.count("-") for form in vocabulary.folded], np.float64)[word]
    return {
        "capitalized": shortlist.mean(capital[spans.first] & ~corpus.starts_sentence[spans.first]),
        "ends_capitalized": shortlist.mean(capital[spans.last] & ~corpus.starts_sentence[spans.last]),
        "capital_beside": shortlist.mean(~spans.is_whole(capital & ~corpus.starts_sentence)),
        "acronyms": candidates.sum_of_words(vocabulary.is_acronym[word].astype(float)) / candidates.length,
        "hyphens": candidates.sum_of_words(hyphens),
        "shortest_word": shortlist.over_words("size", vocabulary.length[word[candidates.tokens]])["size_min"],
        "forms": np.log(shortlist.variety(word[spans.last])),
    }


def _acronyms(shortlist: Shortlist) -> Columns:
    """Phrases that define an acronym, as in "quality of service (QoS)", and those that stand in brackets."""
    corpus, spans = shortlist.corpus, shortlist.spans
    initial = np.array([ord(form[:1] or " ") for form in corpus.vocabulary.folded], np.int64)[corpus.word]
    opens, closes = initial == ord("("), initial == ord(")")
    brackets_one_word = opens & np.roll(closes, -2) & (np.roll(corpus.sentence, -2) == corpus.sentence)
    brackets_one_word[-2:] = False
    acronym = (spans.last + 2).clip(max=len(initial) - 1)
    defines = spans.after(brackets_one_word, False) & (initial[acronym] == initial[spans.first])
    return {
        "defined_acronym_count": np.log1p(
            shortlist.over_occurrences(np.maximum, defines * shortlist.word_count[acronym])
        ),
        "in_brackets": shortlist.mean(spans.before(opens, False) & spans.after(closes, False)),
    }
