"""The spans of tokens that each kind of candidate takes."""

import numpy as np

from keybench.arrays import Flags, Ints, bounds_of_sizes, ranges
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.names import Links
from keybench.text.corpus import Corpus
from keybench.text.tags import Tag
from keybench.text.word_lists import linking_words, term_words, word_lists

Spans = tuple[Ints, Ints]  # first token and length, sorted by both

HEAD_FIRST = frozenset({"fr", "es", "it", "pt", "ca", "ro", "gl", "th"})  # adjectives follow their noun
_ARTICLES = frozenset({"la", "l'", "el", "los", "las"})  # of "de la" and the like
_SHORT = 3  # words, where tags can't tell a term's end


def runs(inside: Flags, breaks_before: Flags) -> Spans:
    """The longest runs of tokens that are `inside`. The first token must be a break."""
    continues = np.zeros(len(inside) + 1, bool)
    continues[1:-1] = inside[1:] & inside[:-1] & ~breaks_before[1:]
    start = (inside & ~continues[:-1]).nonzero()[0]
    return start, (inside & ~continues[1:]).nonzero()[0] - start + 1


def ngrams(corpus: Corpus, inside: Flags, at_edge: Flags, max_words: int) -> Spans:
    """All spans of tokens that are `inside`, within a sentence, whose first and last tokens are `at_edge`."""
    run_start, run_length = runs(inside, corpus.starts_sentence)
    first = inside.nonzero()[0]
    words_before = Links.of(corpus).words_before
    reach = words_before.searchsorted(words_before[first] + max_words, "right") - 1
    room = (np.minimum((run_start + run_length).repeat(run_length), reach) - first) * at_edge[first]
    start, length = first.repeat(room), ranges(np.ones(len(room), np.int64), room)
    ends_well = at_edge[start + length - 1]
    return start[ends_well], length[ends_well]


def noun_phrases(corpus: Corpus, inside: Flags, is_noun: Flags) -> Spans:
    if corpus.language in HEAD_FIRST:
        start, length = runs(inside, corpus.starts_sentence)
        has_head = _holding(is_noun, start, length) > 0
        return _with_linked(corpus, start[has_head], length[has_head])
    after_noun = (corpus.tag == Tag.ADJECTIVE) & corpus.before(is_noun, False)
    start, length = runs(inside, corpus.starts_sentence | after_noun)
    has_head = is_noun[start + length - 1]
    return start[has_head], length[has_head]


def terms(corpus: Corpus, inside: Flags, is_noun: Flags, usable: Flags, max_words: int) -> Spans:
    """Noun phrases, their parts that have a head, and two of those with a linking word between them."""
    is_link, follows_link = linking(corpus)
    is_link = is_link & usable & corpus.before(inside, False)
    at_edge = inside & corpus.vocabulary.has_letter[corpus.word] | corpus.is_designator & inside
    start, length = ngrams(corpus, inside | is_link | (follows_link & usable), at_edge, max_words)
    last = start + length - 1
    is_term = _holding(is_link, start, length) <= 1
    if corpus.language in HEAD_FIRST:
        # What follows a noun describes it, whatever its tag.
        may_start = ~corpus.before(inside, False) | (is_noun & ~corpus.before(is_noun, False))
        is_term &= (may_start | (corpus.tag == Tag.PROPER_NOUN))[start] & (
            _holding(is_noun, start, length) > 0
        )
    else:
        is_term &= is_noun[last] & (_holding(is_link & ~corpus.before(is_noun, False), start, length) == 0)
    is_term &= ~Links.of(corpus).is_initial[last] & ~corpus.after(corpus.is_designator, False)[last]
    is_term &= (length > 1) | ~corpus.vocabulary.among(term_words("calendar"))[corpus.word[start]]
    return start[is_term], length[is_term]


def linking(corpus: Corpus) -> tuple[Flags, Flags]:
    """The tokens such as "of" and "de", and the articles that belong to them."""

    def find() -> tuple[Flags, Flags]:
        is_link = corpus.vocabulary.among(linking_words(corpus.language))[corpus.word] & corpus.is_stop
        if "determiner" not in word_lists(corpus.language):
            return is_link, np.zeros(len(is_link), bool)
        return is_link, corpus.vocabulary.among(_ARTICLES)[corpus.word] & corpus.before(is_link, False)

    return corpus.shared("linking", find)


def _holding(flags: Flags, start: Ints, length: Ints) -> Ints:
    """How many of each span's tokens have the flag."""
    before = bounds_of_sizes(flags)
    return before[start + length] - before[start]


def _with_linked(corpus: Corpus, start: Ints, length: Ints) -> Spans:
    """The spans, and each two that a linking word joins more than once, as in "base de datos"."""
    end = start + length
    is_pair = (start[1:] == end[:-1] + 1) & linking(corpus)[0][end[:-1]]
    is_pair &= corpus.sentence[start[1:]] == corpus.sentence[start[:-1]]
    return with_repeated(corpus, (start, length), (start[:-1][is_pair], (end[1:] - start[:-1])[is_pair]))


def with_repeated(corpus: Corpus, spans: Spans, others: Spans) -> Spans:
    """The spans, and those of the others whose phrase recurs among them."""
    found = Candidates.of_spans(corpus, *others)
    repeated = found.only(found.count > 1).occurrences
    start, length = np.append(spans[0], repeated.start), np.append(spans[1], repeated.length)
    order = np.lexsort((length, start))
    return start[order], length[order]


def _short_spans(corpus: Corpus, inside: Flags) -> tuple[Candidates, Flags]:
    """All short spans, and for each occurrence whether it recurs other than inside one longer span."""
    spans = Candidates.of_spans(corpus, *ngrams(corpus, inside, inside, _SHORT))
    return spans, (spans.count[spans.occurrences.candidate] > np.maximum(np.maximum(*spans.longer_counts), 1))


def untagged_phrases(corpus: Corpus, inside: Flags) -> Spans:
    """Short runs, repeated short spans, and the pairs of words in longer runs.

    Without tags a run takes in its verbs, and may be a whole clause.
    """
    run_length = runs(inside, corpus.starts_sentence)[1]
    run_size = np.zeros(len(inside), np.int64)
    run_size[inside] = run_length.repeat(run_length)
    spans, recurs = _short_spans(corpus, inside)
    start, length = spans.occurrences.start, spans.occurrences.length
    kept = recurs | (length == run_size[start]) | ((length == 2) & (run_size[start] > _SHORT))
    return _of_phrases(spans, kept)


def untagged_terms(corpus: Corpus, inside: Flags) -> Spans:
    """Single words, repeated short spans, names, and pairs of words that stand between stop words."""
    spans, recurs = _short_spans(corpus, inside)
    start, length = spans.occurrences.start, spans.occurrences.length
    is_name = _holding(corpus.vocabulary.is_capitalized[corpus.word], start, length) == length
    is_pair = (length == 2) & (np.bincount(*runs(inside, corpus.starts_sentence), len(inside))[start] == 2)
    return _of_phrases(spans, (length == 1) | recurs | is_name | is_pair)


def chinese_phrases(corpus: Corpus, usable: Flags, nominal: Flags, is_noun: Flags, all_parts: bool) -> Spans:
    """Runs of one or two nouns and adjectives, and repeated spans of up to three words that hold a noun.

    Chinese stacks nouns without a break and builds terms of verbs, so the longest runs are seldom terms.
    With `all_parts`, any span of one or two words counts.
    """
    inside = nominal | (usable & (corpus.tag == Tag.VERB) & ~corpus.is_stop & (corpus.end - corpus.start > 1))
    spans, recurs = _short_spans(corpus, inside)
    start, length = spans.occurrences.start, spans.occurrences.length
    run_at = np.bincount(*runs(nominal, corpus.starts_sentence), len(inside))
    is_term = recurs | (((run_at[start] == length) | all_parts) & (length <= 2))
    is_term &= (corpus.tag[start + length - 1] != Tag.ADJECTIVE) & (_holding(is_noun, start, length) > 0)
    return _of_phrases(spans, is_term)


def _of_phrases(spans: Candidates, chosen: Flags) -> Spans:
    """All occurrences of the phrases that have a chosen one."""
    occurrences = spans.occurrences
    kept = (np.bincount(occurrences.candidate, chosen, len(spans)) > 0)[occurrences.candidate]
    return occurrences.start[kept], occurrences.length[kept]
