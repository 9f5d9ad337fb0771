"""Zhang and Liu's sentence scorer, which the stack decoder and the clique search share."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from keybench.arrays import Flags, Floats, divide, ranks_per_segment
from keybench.errors import InputError, unknown_name
from keybench.methods.base import Learns, Training
from keybench.methods.state import State
from keybench.methods.summary.shared.base import SentenceRanker
from keybench.methods.summary.shared.concepts import Concepts, training_concepts
from keybench.methods.summary.shared.features import FEATURES, Normalisation, sentence_features, sigmoid
from keybench.methods.summary.shared.pool import Pool
from keybench.methods.summary.shared.sentences import Sentences
from keybench.methods.summary.shared.similarity import THRESHOLDS, Similarity, similarities
from keybench.parameters import Adjustable, Count, Fraction, Positive, Weight
from keybench.text.corpus import Corpus

HAND_SET: dict[Normalisation, dict[str, float]] = {
    "none": {"tfidf": 0.01, "length": -0.1, "top_words": 1.0, "position": 1.0},
    "length": {"tfidf": 0.1, "length": 0.05, "top_words": 5.0, "position": 1.0},
    "sigmoid": {"tfidf": 1.0, "length": -1.2, "top_words": 2.0, "position": 0.6},
}
_POSITIVE_SHARE = 1 / 3
_EXTRA_LENGTH = 5  # words, so that a fragment with one lucky word is no example


@dataclass(frozen=True)
class ScoredSearch(SentenceRanker):
    """A search for unlike sentences with the highest total score. A score is a weighted sum of features."""

    citations = ("zhang2015",)
    weights: Literal["learned", "hand_set"] | dict[str, float] = "learned"
    normalisation: Normalisation = "sigmoid"
    linear: Adjustable[Weight] = 0.2
    top_words: Positive = 40
    similarity: Adjustable[Similarity] = "cosine"
    threshold: Adjustable[Fraction | None] = None  # None: the similarity's own
    min_words: Adjustable[Count] = 6

    def __post_init__(self) -> None:
        if isinstance(self.weights, dict):
            if unknown := sorted(self.weights.keys() - set(FEATURES)):
                raise unknown_name("sentence feature", unknown[0], FEATURES)
            if not any(self.weights.values()):
                raise InputError(f"The weights are all 0. Give one to any of: {', '.join(FEATURES)}.")

    @property
    def learns(self) -> Learns:
        return "gold" if self.weights == "learned" else "nothing"

    @property
    def uses_tags(self) -> bool:
        return self.weights == "learned" or "entities" in self._given_weights or self.similarity == "wordnet"

    @property
    def _given_weights(self) -> dict[str, float]:
        weights = self.weights if isinstance(self.weights, dict) else HAND_SET[self.normalisation]
        return {name: weights[name] for name in FEATURES if weights.get(name)}

    def fit(self, training: Training) -> State:
        """Logistic regression that tells the sentences which overlap most with the references."""
        if self.weights != "learned":
            return State()
        from sklearn.linear_model import LogisticRegression
        from threadpoolctl import threadpool_limits

        batches, note = training_concepts(training)
        features = (
            sentence_features(concepts.sentences, FEATURES, self.normalisation, self.top_words)
            for concepts, _ in batches
        )
        table = np.vstack([np.column_stack(list(columns.values())) for columns in features])
        labels = np.concatenate([_overlaps_most(*batch) for batch in batches])
        if labels.all():
            return State(
                report={"notes": ["Each training text is one sentence, so the weights stay hand-set."]}
            )
        spread = table.std(axis=0)
        spread[spread < 1e-6] = np.inf
        with threadpool_limits(1):  # the last bits of a sum depend on the number of threads
            model = LogisticRegression(solver="newton-cholesky").fit(table / spread, labels)
        weights = dict(zip(FEATURES, (model.coef_[0] / spread).round(6).tolist(), strict=True))
        rows = [{"feature": name, "weight": round(weight, 3)} for name, weight in weights.items()]
        report = {"notes": [note], "tables": {"Weights of the sentences' features": rows}}
        return State(weights=weights, intercept=round(float(model.intercept_[0]), 6), report=report)

    def score(self, corpus: Corpus, sentences: Sentences, state: State) -> Floats:
        weights = state.get("weights", self._given_weights)
        features = sentence_features(sentences, weights, self.normalisation, self.top_words)
        scores = np.sum([weight * features[name] for name, weight in weights.items()], axis=0)
        return sigmoid(scores + state["intercept"]) if "intercept" in state else scores

    def worth(self, pool: Pool) -> Floats:
        """What each sentence adds to a summary: its score times (1 + `linear` size), once normalised.

        Normalised scores don't grow with length, so two short sentences would beat any long one.
        """
        return pool.scores * (1 + (self.normalisation != "none") * self.linear * pool.sizes)

    def unlike(self, pool: Pool) -> Flags:
        """(members, members): whether two sentences may stand in one summary."""
        threshold = THRESHOLDS[self.similarity] if self.threshold is None else self.threshold
        return similarities(pool, self.similarity).round(9) < threshold


def _overlaps_most(concepts: Concepts, counts: Floats) -> Flags:
    """The third of each item's sentences with the most words and pairs in the references, for their length."""
    sentences = concepts.sentences
    corpus = sentences.corpus
    informative = concepts.is_pair | ~corpus.is_stop[concepts.terms.first_token]
    overlap = concepts.terms.presence @ (counts.clip(max=1) * informative)
    ranks = ranks_per_segment(divide(overlap, sentences.length + _EXTRA_LENGTH), sentences.bounds)
    return (ranks < _POSITIVE_SHARE * np.diff(sentences.bounds)[sentences.item]) & (overlap > 0)
