from math import exp, log, log2

import numpy as np
import pytest

from keybench.methods.keyphrase.keycluster import KeyCluster
from keybench.methods.keyphrase.shared.reference import Reference
from tests.helpers import corpus_of, training_of

# Of eight documents, ant is in three, bee in two and both in two. Cow is never with them, and dog is unknown.
REFERENCE = ["ant ant bee", "ant bee", "ant", "cow", *["elk"] * 4]


def related(text, **parameters):
    method = KeyCluster(**parameters)
    reference = Reference.stored(method.fit(training_of(REFERENCE)))
    (_, square), (_, last) = method.related(method.terms(corpus_of([text, "", "ant"])), reference)
    assert last.tolist() == [[0]]
    return square


@pytest.mark.parametrize(
    ("measure", "value"),
    [("cosine", 3 / (6 * 2) ** 0.5), ("pmi", log2(8 * 2 / (3 * 2))), ("ngd", exp(-log(3 / 2) / log(8 / 2)))],
)
def test_measures_over_the_reference_corpus(measure, value):
    expected = np.zeros((4, 4))
    expected[0, 1] = expected[1, 0] = value
    assert related("ant bee cow dog", relatedness=measure) == pytest.approx(expected)


def test_cooccurrence_is_measured_on_the_unfiltered_text():
    assert related("ant bee ant of the cow", window=3).tolist() == [[0, 2, 0], [2, 0, 0], [0, 0, 0]]


def test_only_the_most_frequent_terms_are_kept():
    assert related("cow bee ant bee ant", window=2, max_terms=2).tolist() == [[0, 3], [3, 0]]
