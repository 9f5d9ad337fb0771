"""What the other documents of a collection say about a phrase. `salience` weighs it."""

import numpy as np

from keybench.arrays import Fingerprints, Flags, Floats, Ints, segment_reduce, within
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.evidence import Evidence, Phrases
from keybench.methods.keyphrase.shared.terms import content_words
from keybench.methods.shared.frequencies import Frequencies
from keybench.methods.state import State
from keybench.text.corpus import Corpus
from keybench.text.tags import Tag

_FEW = 20  # documents, with which the evidence counts half
# One table counts the documents that have each of these. A fingerprint is shifted by a constant for its kind.
_PHRASE, _WHOLE_PHRASE, _WORD, _PROMINENT_WORD, _TEXT = within(np.zeros(5, np.uint64), np.arange(5))


def to_count(candidates: Candidates) -> Fingerprints:
    """Each thing once for each document that has it."""
    words = content_words(candidates.corpus)
    listed = [words.fingerprint + _WORD, words.fingerprint[_is_prominent(words)] + _PROMINENT_WORD]
    if len(candidates):
        is_whole = Phrases(candidates).whole_count > 0
        listed += [candidates.fingerprint + _PHRASE, candidates.fingerprint[is_whole] + _WHOLE_PHRASE]
    return np.concatenate([*listed, _text_fingerprints(candidates.corpus) + _TEXT])


def collection_evidence(phrases: Phrases, state: State) -> Evidence:
    """Counts leave out the phrase's own document, so it makes no difference whether that was among those counted."""
    corpus, candidates, table = (
        phrases.corpus,
        phrases.candidates,
        Frequencies.stored(state, "documents_with"),
    )
    was_counted = table.of(_text_fingerprints(corpus) + _TEXT) > 0
    others = state["documents"] - was_counted

    def documents_with(found: Candidates, kind: np.uint64, in_own: Flags | bool = True) -> Ints:
        return np.maximum(table.of(found.fingerprint + kind) - (was_counted[found.item] & in_own), 0)

    def commonness(documents: Ints, item: Ints) -> Floats:
        return np.log1p(100 * documents / (others[item] + _FEW))

    words = content_words(corpus)
    with_word = documents_with(words, _WORD)
    prominent_in = documents_with(words, _PROMINENT_WORD, _is_prominent(words))
    word_commonness = _per_token(words, commonness(with_word, words.item))
    prominence = _per_token(words, np.log(4 * (prominent_in + 1) / (with_word + 4)))
    with_phrase = documents_with(candidates, _PHRASE)
    whole_in = documents_with(candidates, _WHOLE_PHRASE, phrases.whole_count > 0)
    first, last = candidates.start, candidates.start + candidates.length - 1
    evidence = {
        "common phrase": commonness(with_phrase, candidates.item) ** 2,
        "compound of other texts": (with_phrase > 0) & phrases.is_compound,
        "whole in other texts": np.log(2 * (whole_in + 1) / (with_phrase + 2)),
        "common words": phrases.mean_of_words(word_commonness),
        "common last word": word_commonness[last] * phrases.is_compound,
        "common adjective": word_commonness[first] * (corpus.tag[first] == Tag.ADJECTIVE),
        "words prominent in other texts": phrases.mean_of_words(prominence),
        "one word, in a collection": ~phrases.is_compound,
    }
    trust = (others / (others + _FEW))[candidates.item]
    return {name: values * trust for name, values in evidence.items()}


def _is_prominent(words: Candidates) -> Flags:
    return (words.count > 1) | words.corpus.in_first_sentence[words.start]


def _per_token(words: Candidates, values: Floats) -> Floats:
    spread = np.zeros(len(words.corpus.word))
    spread[words.occurrences.start] = values[words.occurrences.candidate]
    return spread


def _text_fingerprints(corpus: Corpus) -> Fingerprints:
    weighted = corpus.fingerprint * corpus.position.astype(np.uint64)
    return segment_reduce(np.add, weighted, corpus.item_bounds)
