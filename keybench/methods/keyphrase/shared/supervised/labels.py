"""Which candidates are gold, as the evaluator would match them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from keybench.arrays import Ints
from keybench.data.model import Document
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.metrics.phrases import PhraseNormalizer


def match_gold(candidates: Candidates, documents: Sequence[Document], normalizer: PhraseNormalizer) -> Ints:
    """For each candidate, the place among its document's keyphrases of the one that it matches, or -1."""
    corpus, matched = candidates.corpus, np.full(len(candidates), -1)
    after = candidates.start + candidates.length
    # A stem's last letter can depend on what is attached to the word, as in "query/answer".
    roots = [normalizer.predicted(word)[:-1] for word in corpus.vocabulary.words]
    edges = np.stack([corpus.word[candidates.start], corpus.word[after - 1]])
    is_in_gold = np.zeros(len(roots), bool)
    gold, plausible = [], [np.zeros(0, np.int64)]
    for document, (first, end) in zip(documents, pairwise(candidates.bounds.tolist()), strict=True):
        phrases = reversed(list(enumerate(document.keyphrases or ())))
        gold.append({normalizer.gold(form): place for place, forms in phrases for form in forms})
        # Normalizing only the candidates whose first and last words are in the gold saves most of the time.
        joined, words = " ".join(gold[-1]), np.unique(edges[:, first:end])
        is_in_gold[words] = [roots[word] in joined for word in words.tolist()]
        plausible.append(first + np.flatnonzero(is_in_gold[edges[:, first:end]].all(0)))
    tried = np.concatenate(plausible)
    keys = map(normalizer.predicted, corpus.texts_of(candidates.start[tried], after[tried]))
    matched[tried] = [
        gold[item].get(key, -1) for item, key in zip(candidates.item[tried].tolist(), keys, strict=True)
    ]
    return matched
