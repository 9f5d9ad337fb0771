"""What a text alone says about each of its concepts."""

import numpy as np

from keybench.arrays import Floats, divide, segment_sum
from keybench.methods.summary.shared.concepts import Concepts
from keybench.methods.summary.shared.vectors import cosine_to_the_rest

_QUOTATION_MARKS = frozenset('`"“„«「')


def concept_features(concepts: Concepts) -> dict[str, Floats]:
    """Features on which the logarithm of a concept's count in a reference is roughly linear."""
    sentences, terms = concepts.sentences, concepts.terms
    corpus, vocabulary = sentences.corpus, sentences.corpus.vocabulary
    first, last = terms.tokens, concepts.last
    head, tail = first[concepts.example], last[concepts.example]

    item_words = segment_sum(sentences.length, sentences.bounds)[terms.item]
    item_sources = segment_sum(sentences.position == 0, sentences.bounds)[terms.item]
    source_in_item = sentences.source - sentences.source[sentences.bounds[sentences.item]]

    debut = sentences.first_in_source(terms)
    debut_position = sentences.position[concepts.sentence[debut]]

    def over_sources(values: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(terms.term[debut], values, len(terms))

    sources = over_sources()
    frequency, spread = np.log(terms.frequency), np.log(sources / item_sources)
    closeness = cosine_to_the_rest(sentences, np.ones(len(sentences))) + 0.01
    is_mark = np.array([word in _QUOTATION_MARKS for word in vocabulary.words], bool)[corpus.word]
    is_name = vocabulary.is_capitalized[corpus.word] & ~corpus.starts_sentence
    return {
        "constant": np.ones(len(terms)),
        "frequency": frequency,
        "item length": np.log(item_words),
        "texts in item": np.log(item_sources),
        "spread over texts": spread,
        "earliness": np.log(over_sources(1 / (1 + debut_position)) / sources),
        "in first sentences": np.sqrt(over_sources(debut_position == 0) / item_sources),
        "in late texts": concepts.mean(source_in_item[concepts.sentence] + 0.5) / item_sources,
        "in central sentences": concepts.mean(
            np.log(0.1 + divide(closeness, sentences.item_mean(closeness)))[concepts.sentence]
        ),
        "in quotations": concepts.mean(sentences.sum_over_tokens(is_mark)[concepts.sentence] > 0),
        "across punctuation": concepts.mean(last - first > 1),
        "starts with a stop word": 1.0 * corpus.is_stop[head],
        "ends with a stop word": 1.0 * corpus.is_stop[tail],
        "starts with a name": concepts.mean(is_name[first]),
        "ends with a name": concepts.mean(is_name[last]),
        "number": 1.0 - (vocabulary.has_letter[corpus.word[head]] & vocabulary.has_letter[corpus.word[tail]]),
        "characters": np.log(vocabulary.length[corpus.word[head]] + vocabulary.length[corpus.word[tail]]),
        "frequency of the rarer word": frequency[concepts.words].min(axis=0),
        "frequency of the commoner word": frequency[concepts.words].max(axis=0),
        "spread of the rarer word": spread[concepts.words].min(axis=0),
    }
