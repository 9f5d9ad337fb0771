"""Candidate selection, a setting that all keyphrase methods share."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from keybench.arrays import Fingerprints, Flags, Ints, bounds_of_sizes, ranges, segment_reduce
from keybench.data.model import Document
from keybench.methods.keyphrase.shared.candidates import Candidates, span_fingerprints
from keybench.methods.keyphrase.shared.names import Links
from keybench.parameters import Positive, Range
from keybench.text.analysis import Analyzer
from keybench.text.corpus import Corpus
from keybench.text.tags import Tag
from keybench.text.tokens import tokenize

Spans = tuple[Ints, Ints]  # first token and length, sorted by both

_ADJECTIVE_AFTER_NOUN = frozenset({"fr", "es", "it", "pt", "ca", "ro", "gl"})


@dataclass(frozen=True)
class CandidateSelection:
    """Which spans of a sentence are candidates.

    `noun_phrases`: the longest matches of `adjective* noun+`. `longest_runs`: of nouns and adjectives.
    `ngrams`: all n-grams between stop words and punctuation. `chunks`: only the longest of those.
    `inner_stop_ngrams`: n-grams that may hold stop words, but neither begin nor end with one.
    In Chinese the first two are the same: short runs and repeated spans.
    With `allowed`, a file with a phrase a line, the candidates are that list's phrases instead.
    """

    kind: Literal["noun_phrases", "longest_runs", "ngrams", "chunks", "inner_stop_ngrams"] = "noun_phrases"
    max_words: Annotated[int, Range(1, 20)] = 6
    min_characters: Positive = 2
    min_count: Positive = 1  # lowered for an item in which no phrase reaches it
    stop_words: tuple[str, ...] = ()  # words and phrases that no candidate may hold, in any inflection
    allowed: Path | None = None

    @property
    def uses_tags(self) -> bool:
        return self.allowed is None and self.kind in ("noun_phrases", "longest_runs")

    def select(self, corpus: Corpus) -> Candidates:
        if self.allowed is not None:  # the file may change while a corpus is kept
            return self._select(corpus)
        return corpus.shared(self, lambda: self._select(corpus))

    def _select(self, corpus: Corpus) -> Candidates:
        start, length = self._spans(corpus)
        characters = corpus.end[start + length - 1] - corpus.start[start]
        words_before = Links.of(corpus).words_before
        fits = (words_before[start + length] - words_before[start] <= self.max_words) & (
            characters >= self.min_characters
        )
        found = Candidates.of_spans(corpus, start[fits], length[fits])
        if self.allowed is not None:
            found = found.only(np.isin(found.fingerprint, listed_phrases(self.allowed, corpus.language)))
        if self.min_count > 1:
            floor = np.minimum(segment_reduce(np.maximum, found.count, found.bounds), self.min_count)
            found = found.only(found.count >= floor[found.item])
        return found

    def _spans(self, corpus: Corpus) -> Spans:
        usable = ~_covered_by(self.stop_words, corpus)
        if self.allowed is not None:
            return ngrams(corpus, usable, corpus.is_word, self.max_words)
        if self.uses_tags and corpus.language == "zh":
            return _chinese_terms(corpus, usable)
        links = Links.of(corpus)
        if self.uses_tags:
            inside = links.joining(usable & corpus.is_noun_or_adjective)
            if self.kind == "longest_runs" or corpus.language in _ADJECTIVE_AFTER_NOUN:
                return runs(inside, corpus.starts_sentence)
            after_noun = (corpus.tag == Tag.ADJECTIVE) & np.roll(corpus.is_noun, 1)
            start, length = runs(inside, corpus.starts_sentence | after_noun)
            has_head = corpus.is_noun[start + length - 1]
            return start[has_head], length[has_head]
        is_content = usable & corpus.is_content
        if self.kind == "chunks":
            return runs(links.joining(is_content), corpus.starts_sentence)
        inside = is_content if self.kind == "ngrams" else usable & corpus.vocabulary.has_letter[corpus.word]
        at_edge = is_content.copy()
        at_edge[links.initials] = True
        start, length = ngrams(corpus, links.joining(inside), at_edge, self.max_words)
        is_whole = ~np.isin(start + length - 1, links.initials)  # not "John F"
        return start[is_whole], length[is_whole]


def _covered_by(phrases: tuple[str, ...], corpus: Corpus) -> Flags:
    """The tokens of every occurrence of the phrases, matched by their stems."""
    covered = np.zeros(len(corpus.word), bool)
    if not phrases:
        return covered
    listed = _fingerprints_of_lines(
        "\n".join(" ".join(phrase.split()) for phrase in phrases), corpus.language
    )
    # Where words aren't spaced, a text may be cut more finely than the phrase alone.
    sizes = (
        len(tokenize(each, corpus.language).words if corpus.vocabulary.space else each) for each in phrases
    )
    room = corpus.sentence_bounds[corpus.sentence + 1] - np.arange(len(covered))
    for size in range(1, max(sizes) + 1):
        start = np.flatnonzero(room >= size)
        start = start[np.isin(span_fingerprints(corpus, start, np.full(len(start), size)), listed)]
        covered[ranges(start, np.full(len(start), size))] = True
    return covered


def runs(inside: Flags, breaks_before: Flags) -> Spans:
    """The longest runs of tokens that are `inside`. The first token must be a break."""
    continues = inside & np.roll(inside, 1) & ~breaks_before
    start = np.flatnonzero(inside & ~continues)
    return start, np.flatnonzero(inside & ~np.roll(continues, -1)) - start + 1


def ngrams(corpus: Corpus, inside: Flags, at_edge: Flags, max_words: int) -> Spans:
    """All spans of tokens that are `inside`, within a sentence, whose first and last tokens are `at_edge`."""
    run_start, run_length = runs(inside, corpus.starts_sentence)
    first = ranges(run_start, run_length)
    words_before = Links.of(corpus).words_before
    reach = np.searchsorted(words_before, words_before[first] + max_words, "right") - 1
    room = (np.minimum(np.repeat(run_start + run_length, run_length), reach) - first) * at_edge[first]
    start, length = np.repeat(first, room), ranges(np.ones(len(room), np.int64), room)
    ends_well = at_edge[start + length - 1]
    return start[ends_well], length[ends_well]


def _chinese_terms(corpus: Corpus, usable: Flags) -> Spans:
    """Runs of one or two nouns and adjectives, and repeated spans of up to three words that hold a noun.

    Chinese stacks nouns without a break and builds terms of verbs, so the longest runs are seldom terms.
    A repeated span counts unless it only ever occurs inside one longer span.
    """
    nominal = usable & corpus.is_noun_or_adjective
    inside = nominal | (usable & (corpus.tag == Tag.VERB) & ~corpus.is_stop & (corpus.end - corpus.start > 1))
    start, length = ngrams(corpus, inside, inside, 3)
    spans = Candidates.of_spans(corpus, start, length)
    candidate = spans.occurrences.candidate
    count, count_at = spans.count[candidate], np.zeros((len(inside) + 1, 5), np.int64)  # by start and length
    count_at[start, length] = count
    recurs = count > np.maximum(np.maximum(count_at[start, length + 1], count_at[start - 1, length + 1]), 1)
    run_start, run_length = runs(nominal, corpus.starts_sentence)
    run_at = np.bincount(run_start, run_length, len(inside))
    nouns_before = bounds_of_sizes(corpus.is_noun)
    is_term = recurs | ((run_at[start] == length) & (length <= 2))
    is_term &= (corpus.tag[start + length - 1] != Tag.ADJECTIVE) & (
        nouns_before[start + length] > nouns_before[start]
    )
    kept = (np.bincount(candidate, is_term, len(spans)) > 0)[candidate]
    return start[kept], length[kept]


def phrase_fingerprints(phrases: list[str], language: str) -> Fingerprints:
    """The fingerprint that each phrase would have as a candidate; 0 for one without tokens."""
    analyzer = Analyzer("spacy", language=language)  # never tagged; this one accepts every language
    corpus = analyzer.analyze(
        [Document("", ("\n\n".join(phrases),), one_sentence_per_line=True).item("keyphrases")]
    )
    bounds = np.searchsorted(corpus.start, bounds_of_sizes([len(phrase) + 2 for phrase in phrases]))
    length, fingerprints = np.diff(bounds), np.zeros(len(phrases), np.uint64)
    fingerprints[length > 0] = span_fingerprints(corpus, bounds[:-1][length > 0], length[length > 0])
    return fingerprints


def listed_phrases(path: Path, language: str) -> Fingerprints:
    """The fingerprints of a file's phrases, one a line. Underscores are spaces, as in Wikipedia's titles."""
    from keybench.data.read.user import read_text

    return _fingerprints_of_lines(read_text(path).replace("_", " "), language)


@lru_cache(maxsize=4)
def _fingerprints_of_lines(text: str, language: str) -> Fingerprints:
    return np.unique(phrase_fingerprints(text.splitlines(), language))
