from hypothesis import given
from hypothesis import strategies as st

from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.keyphrase.shared.terms import Terms, count_outside
from tests.helpers import corpus_of


def test_a_stop_word_is_never_the_term_of_a_content_word():
    corpus = corpus_of(["One cat on cats", "cat"])
    assert Terms.of(corpus, corpus.is_word).term.tolist() == [0, 1, 2, 1, 3]


@given(st.lists(st.sampled_from(["ant", "bee", "cow", "of"]), min_size=1, max_size=15), st.integers(0, 4))
def test_count_outside_agrees_with_comparing_all_spans(words, remainder):
    candidates = CandidateSelection("ngrams", max_words=4).select(corpus_of([" ".join(words)]))
    is_host = candidates.start % 5 >= remainder
    found = candidates.occurrences
    spans = list(zip(found.start, found.start + found.length, found.candidate, strict=True))
    expected = [0] * len(candidates)
    for start, end, candidate in spans:
        expected[candidate] += not any(
            is_host[c] and c != candidate and s <= start and end <= e for s, e, c in spans
        )
    assert count_outside(candidates, is_host).tolist() == expected
