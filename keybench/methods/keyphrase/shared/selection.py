"""Candidate selection, a setting that all keyphrase methods share."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from keybench.arrays import Fingerprints, Flags, bounds_of_sizes, ranges, segment_reduce
from keybench.data.model import Document
from keybench.methods.keyphrase.shared import spans
from keybench.methods.keyphrase.shared.candidates import Candidates, span_fingerprints
from keybench.methods.keyphrase.shared.names import Links
from keybench.parameters import Positive, Range
from keybench.text.analysis import Analyzer
from keybench.text.corpus import Corpus
from keybench.text.tokens import fold, tokenize


@dataclass(frozen=True)
class CandidateSelection:
    """Which spans of a sentence are candidates.

    `noun_phrases`: the longest matches of `adjective* noun+`. `longest_runs`: of nouns and adjectives.
    `terms`: noun phrases, their parts, and pairs of them such as "rule of law".
    `ngrams`: all n-grams between stop words and punctuation. `chunks`: only the longest of those.
    `inner_stop_ngrams`: n-grams that may hold stop words, but neither begin nor end with one.
    In Chinese the first two are the same: short runs and repeated spans.
    With `allowed`, a file with a phrase a line, the candidates are that list's phrases instead.
    """

    kind: Literal["noun_phrases", "longest_runs", "terms", "ngrams", "chunks", "inner_stop_ngrams"] = (
        "noun_phrases"
    )
    max_words: Annotated[int, Range(1, 20)] = 6
    min_characters: Positive = 2
    min_count: Positive = 1  # lowered for an item in which no phrase reaches it
    stop_words: tuple[str, ...] = ()  # words and phrases that no candidate may hold, in any inflection
    keep_words: tuple[str, ...] = ()  # taken off the language's stop list, and counted as nouns
    allowed: Path | None = None

    @property
    def uses_tags(self) -> bool:
        return self.allowed is None and self.kind in ("noun_phrases", "longest_runs", "terms")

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
        if self.allowed is None:
            fits &= ~corpus.is_designator[start]
        found = Candidates.of_spans(corpus, start[fits], length[fits])
        if self.allowed is not None:
            found = found.only(np.isin(found.fingerprint, listed_phrases(self.allowed, corpus.language)))
        if self.min_count > 1:
            floor = np.minimum(segment_reduce(np.maximum, found.count, found.bounds), self.min_count)
            found = found.only(found.count >= floor[found.item])
        return found

    def _spans(self, corpus: Corpus) -> spans.Spans:
        usable = ~_covered_by(self.stop_words, corpus)
        if self.allowed is not None:
            return spans.ngrams(corpus, usable, corpus.is_word, self.max_words)
        kept = np.zeros(len(usable), bool)
        if self.keep_words:
            folded = {fold(word, corpus.language) for word in self.keep_words}
            kept = corpus.vocabulary.among(folded)[corpus.word]
        if self.uses_tags:
            return self._tagged_spans(
                corpus, usable, usable & (corpus.is_noun_or_adjective | kept), corpus.is_noun | kept
            )
        links, is_content = Links.of(corpus), usable & (corpus.is_content | kept)
        if self.kind == "chunks":
            return spans.runs(links.joining(is_content), corpus.starts_sentence)
        inside = is_content
        if self.kind == "inner_stop_ngrams":
            inside = is_content | (usable & corpus.vocabulary.has_letter[corpus.word])
        start, length = spans.ngrams(
            corpus, links.joining(inside), is_content | links.is_initial, self.max_words
        )
        is_whole = ~links.is_initial[start + length - 1]  # not "John F"
        return start[is_whole], length[is_whole]

    def _tagged_spans(self, corpus: Corpus, usable: Flags, nominal: Flags, is_noun: Flags) -> spans.Spans:
        if corpus.language == "zh":
            return spans.chinese_phrases(corpus, usable, nominal, is_noun, all_parts=self.kind == "terms")
        if not corpus.analyzer.has_tagger:
            return (spans.untagged_terms if self.kind == "terms" else spans.untagged_phrases)(corpus, nominal)
        inside = Links.of(corpus).joining(nominal)
        if self.kind == "terms":
            return spans.terms(corpus, inside, is_noun, usable, self.max_words)
        if self.kind == "longest_runs":
            return spans.runs(inside, corpus.starts_sentence)
        return spans.noun_phrases(corpus, inside, is_noun)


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
