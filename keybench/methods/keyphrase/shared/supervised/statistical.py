"""Features from counts: in the document, in the training texts and in the training gold."""

import numpy as np

from keybench.arrays import Fingerprints, Flags, Floats, Ints, bounds_of_sizes, divide, segment_sum
from keybench.methods.keyphrase.shared.candidates import Candidates, span_fingerprints
from keybench.methods.keyphrase.shared.supervised.memory import NAMED, NAMED_WORD, WORD, Memory
from keybench.methods.keyphrase.shared.supervised.shortlist import Columns, Shortlist
from keybench.methods.keyphrase.shared.supervised.views import combined, count_where, find_spans

_RATED = ("phrase", "first_word", "last_word", "first_form", "last_form", "repetition")
_CONTEXTS = ("word_before", "word_after")
VIEWS = (*_RATED, *_CONTEXTS, WORD, NAMED, NAMED_WORD)
_STRETCHES = 10


def _document_length(candidates: Candidates) -> Ints:
    return segment_sum(candidates.corpus.is_word, candidates.corpus.item_bounds)[candidates.item]


def kea_features(candidates: Candidates, memory: Memory) -> Columns:
    """count / words * IDF; words before the first occurrence / words; ln(1 + times gold in training)."""
    corpus, words = candidates.corpus, _document_length(candidates)
    phrases = candidates.item, candidates.fingerprint
    earlier = bounds_of_sizes(corpus.is_word)
    return {
        "tfidf": candidates.count / words * memory.inverse_frequency("phrase", *phrases),
        "first_position": (earlier[candidates.start] - earlier[corpus.item_bounds[candidates.item]]) / words,
        "gold_count": np.log1p(memory.count(NAMED, *phrases)),
    }


def statistical(shortlist: Shortlist) -> Columns:
    candidates, corpus, memory = shortlist.candidates, shortlist.corpus, shortlist.memory
    columns, word_lift = kea_features(candidates, memory), memory.lift(WORD, corpus.item, corpus.fingerprint)
    return columns | {
        "tfidf_rank": shortlist.standing(columns["tfidf"]),
        "idf": memory.inverse_frequency("phrase", candidates.item, candidates.fingerprint),
        "count": np.log(candidates.count),
        "length": candidates.length,
        "is_one_word": candidates.length == 1,
        "stop_words": candidates.sum_of_words(corpus.is_stop.astype(float)),
        "characters": candidates.sum_of_words(1.0 * (corpus.end - corpus.start)),
        "document_length": np.log(_document_length(candidates)),
        **{f"{view}_lift": memory.lift_of(view, candidates) for view in _RATED},
        **shortlist.context_lifts(*_CONTEXTS),
        **_spread(shortlist),
        **_word_counts(shortlist),
        **_words_in_gold(shortlist, word_lift),
        **_independence(shortlist, word_lift),
        **_parts(shortlist),
    }


def _spread(shortlist: Shortlist) -> Columns:
    candidates, corpus = shortlist.candidates, shortlist.corpus
    position, tokens = corpus.position[shortlist.spans.first], np.diff(corpus.item_bounds)[candidates.item]
    last = shortlist.over_occurrences(np.maximum, position)
    stretch = position * _STRETCHES // (tokens[candidates.occurrences.candidate] + 1)
    return {
        "position": np.log(candidates.position),
        "last_position": last / tokens,
        "spread": (last - candidates.position) / tokens,
        "stretches": shortlist.variety(stretch),
        "early_weight": np.log(shortlist.over_occurrences(np.add, 1 / (position + 50))),
    }


def _word_counts(shortlist: Shortlist) -> Columns:
    candidates, corpus = shortlist.candidates, shortlist.corpus
    tokens, first, last = candidates.tokens, candidates.token_bounds[:-1], candidates.token_bounds[1:] - 1
    idf = shortlist.memory.inverse_frequency(WORD, corpus.item[tokens], corpus.fingerprint[tokens])
    count = shortlist.word_count[tokens]
    return {
        **shortlist.over_words("word_idf", idf),
        **shortlist.over_words("word_count", np.log(count)),
        **shortlist.over_words("word_tfidf", np.log1p(count * idf)),
        "first_word_idf": idf[first],
        "last_word_idf": idf[last],
        "share_of_first_word": candidates.count / count[first],
        "share_of_last_word": candidates.count / count[last],
        "word_tfidf_rank": shortlist.standing(segment_sum(np.log1p(count) * idf, candidates.token_bounds)),
    }


def _words_in_gold(shortlist: Shortlist, word_lift: Floats) -> Columns:
    candidates, corpus, memory = shortlist.candidates, shortlist.corpus, shortlist.memory
    first, last = candidates.start, candidates.start + candidates.length - 1
    words = corpus.item[candidates.tokens], corpus.fingerprint[candidates.tokens]
    named = np.log((memory.count(NAMED_WORD, *words) + 0.3) / (memory.count(f"{WORD}.seen", *words) + 1))
    content, total = corpus.is_content, candidates.sum_of_words(word_lift)
    usual = divide(*(segment_sum(values, corpus.item_bounds) for values in (word_lift * content, content)))
    return {
        **shortlist.over_words("word_lift", word_lift[candidates.tokens]),
        **shortlist.over_words("named_word_lift", named),
        "word_lift_first": word_lift[first],
        "word_lift_last": word_lift[last],
        "word_lift_sum": total,
        "word_lift_in_document": total / candidates.length - usual[candidates.item],
        "word_rate_rank": shortlist.standing(total / candidates.length),
        # Words such as "novel" and "approach" stand beside gold more often than in it.
        "first_word_precedes_lift": memory.lift("word_before", candidates.item, corpus.fingerprint[first]),
        "last_word_follows_lift": memory.lift("word_after", candidates.item, corpus.fingerprint[last]),
    }


def _independence(shortlist: Shortlist, word_lift: Floats) -> Columns:
    """Whether the phrase stands on its own, or is a piece of a longer one."""
    candidates, corpus, spans = shortlist.candidates, shortlist.corpus, shortlist.spans
    content, item = corpus.is_content, corpus.item[spans.first]
    alone = spans.is_whole(content)
    columns: Columns = {
        "alone_count": np.log1p(count_where(candidates, alone)),
        "alone": shortlist.mean(alone),
    }
    for side, beside, edge in (("before", spans.before, "first_word"), ("after", spans.after, "last_word")):
        neighbour, continues = beside(corpus.fingerprint), beside(content, False)
        as_edge = shortlist.memory.lift(edge, item, combined(neighbour, continues))
        columns |= {
            f"continues_{side}": shortlist.mean(continues),
            f"variety_{side}": shortlist.variety(neighbour) / candidates.count,
            f"extension_{side}": _commonest(candidates, neighbour, continues),
            f"neighbour_lift_{side}": shortlist.mean(beside(word_lift) * continues),
            f"neighbour_edge_lift_{side}": shortlist.mean(as_edge * continues),
        }
    return columns


def _commonest(candidates: Candidates, neighbour: Fingerprints, counted: Flags) -> Floats:
    """The share of each candidate's occurrences that have its commonest neighbour."""
    candidate = candidates.occurrences.candidate[counted]
    _, first, counts = np.unique(
        combined(neighbour[counted], candidate), return_index=True, return_counts=True
    )
    most = np.zeros(len(candidates), np.int64)
    np.maximum.at(most, candidate[first], counts)
    return most / candidates.count


def _parts(shortlist: Shortlist) -> Columns:
    """The phrase without its last word, and without its first; a single word stands for itself."""
    candidates, everyone = shortlist.candidates, shortlist.everyone
    length, columns = (candidates.length - 1).clip(min=1), {}
    for name, start in (("prefix", candidates.start), ("suffix", candidates.start + (candidates.length > 1))):
        part, keys = find_spans(everyone, start, length), span_fingerprints(shortlist.corpus, start, length)
        columns[f"share_of_{name}"] = np.where(part >= 0, candidates.count / everyone.count[part], 0)
        columns[f"{name}_lift"] = shortlist.memory.lift("phrase", candidates.item, keys)
    return columns
