"""How often a reference is expected to mention each concept: a Poisson regression."""

from collections.abc import Mapping

import numpy as np

from keybench.arrays import Fingerprints, Flags, Floats
from keybench.methods.base import Training
from keybench.methods.state import State
from keybench.methods.summary.shared.concept_features import concept_features
from keybench.methods.summary.shared.concepts import Concepts, training_concepts

# For words and for pairs. Training starts from these, and a small training set stays near them.
HAND_SET = {
    "constant": (3.5, 1.5),
    "frequency": (1.0, 1.0),
    "item length": (-0.8, -0.6),
    "spread over texts": (0.2, 0.4),
    "earliness": (0.25, 0.3),
    "in central sentences": (0.5, 0.6),
    "in quotations": (-0.5, -0.5),
    "across punctuation": (0.0, -0.7),
}
_PENALTY = 10.0  # on the squared distance from the hand-set weights, in standard deviations of the features
_CONCEPT_SMOOTHING = 3.0
_CUE_SMOOTHING = 30.0
_LARGEST_LOG = 10.0

Features = dict[str, Floats]


def expected_mentions(concepts: Concepts, state: State) -> Floats:
    features = concept_features(concepts)
    if "weights" in state:
        features |= _remembered(concepts, _look_up(state, concepts.fingerprint), state["items"])
    return _expected(features, concepts.is_pair, state.get("weights", HAND_SET))


def fit_mentions(training: Training) -> State:
    """Fit on the text's features; remember where that fit errs, concept by concept; and fit again on both."""
    batches, note = training_concepts(training)
    all_concepts = [concepts for concepts, _ in batches]
    counts = np.concatenate([counts for _, counts in batches])
    is_pair = np.concatenate([concepts.is_pair for concepts in all_concepts])
    ends = np.cumsum([len(concepts.terms) for concepts in all_concepts])[:-1]
    features = _joined([concept_features(concepts) for concepts in all_concepts])
    expected = np.split(_expected(features, is_pair, _regress(features, is_pair, counts)), ends)

    own = [_evidence(*batch, part) for batch, part in zip(batches, expected, strict=True)]
    fingerprints, entry = np.unique(
        np.concatenate([concepts.fingerprint for concepts in all_concepts]), return_inverse=True
    )
    memory = np.stack([np.bincount(entry, line) for line in np.hstack(own)])
    items = sum(len(concepts.sentences.corpus) for concepts in all_concepts)
    # An item must not be told what its own references hold, as no evaluated item is.
    features |= _joined(
        [
            _remembered(concepts, (memory[:, entries] - evidence).clip(min=0), items - 1)
            for concepts, entries, evidence in zip(all_concepts, np.split(entry, ends), own, strict=True)
        ]
    )
    weights = _regress(features, is_pair, counts)
    rows = [{"feature": name, "words": round(w, 3), "pairs": round(p, 3)} for name, (w, p) in weights.items()]
    report = {"notes": [note], "tables": {"Weights of the concepts' features": rows}}
    return State(
        weights=weights,
        fingerprints=fingerprints,
        memory=memory.astype(np.float32),
        items=items,
        report=report,
    )


def _evidence(concepts: Concepts, counts: Floats, expected: Floats) -> Floats:
    """(5, concepts): 1; the mentions found and expected; and the same for the sentences around the concept."""
    presence, frequency = concepts.terms.presence, concepts.terms.frequency
    around = [presence.T @ (presence @ (values / frequency)) / frequency for values in (counts, expected)]
    return np.stack([np.ones(len(counts)), counts, expected, *around])


def _look_up(state: State, fingerprints: Fingerprints) -> Floats:
    entry = np.searchsorted(state["fingerprints"], fingerprints).clip(max=len(state["fingerprints"]) - 1)
    return state["memory"][:, entry].astype(np.float64) * (state["fingerprints"][entry] == fingerprints)


def _remembered(concepts: Concepts, evidence: Floats, items: int) -> Features:
    """Features from the summed evidence of other items. A cue, such as "we propose", lifts its whole sentence."""
    seen, found, expected, found_around, expected_around = evidence
    favour = np.log((found + _CONCEPT_SMOOTHING) / (expected + _CONCEPT_SMOOTHING))
    cue = np.log((found_around + _CUE_SMOOTHING) / (expected_around + _CUE_SMOOTHING))
    commonness = np.log((seen + 1) / (items + 1))
    presence = concepts.terms.presence
    return {
        "favoured by references": favour,
        "first word favoured": favour[concepts.words[0]],
        "last word favoured": favour[concepts.words[1]],
        "common in training": commonness,
        "rarer word common": commonness[concepts.words].min(axis=0),
        "commoner word common": commonness[concepts.words].max(axis=0),
        "beside cues": concepts.mean(
            (presence @ cue / np.sqrt(np.diff(presence.indptr) + 1))[concepts.sentence]
        ),
    }


def _joined(batches: list[Features]) -> Features:
    return {name: np.concatenate([features[name] for features in batches]) for name in batches[0]}


def _expected(features: Features, is_pair: Flags, weights: Mapping[str, tuple[float, float]]) -> Floats:
    terms = (features[name] * np.where(is_pair, pair, word) for name, (word, pair) in weights.items())
    return np.exp(np.clip(sum(terms), -2 * _LARGEST_LOG, _LARGEST_LOG))


def _regress(features: Features, is_pair: Flags, counts: Floats) -> dict[str, tuple[float, float]]:
    """One regression for words and one for pairs, each with the hand-set model as its offset."""
    from sklearn.linear_model import PoissonRegressor
    from threadpoolctl import threadpool_limits

    offset = _expected(features, is_pair, HAND_SET)
    weights = np.array([HAND_SET.get(name, (0, 0)) for name in features])
    for kind, rows in enumerate([~is_pair, is_pair]):
        if not rows.any():
            continue
        table = np.column_stack([values[rows] for values in features.values()])
        mean, spread = table.mean(axis=0), table.std(axis=0)
        spread[spread < 1e-6] = np.inf  # a feature that never varies keeps its weight
        mean[0], spread[0] = 0, 1  # the constant
        table -= mean
        table /= spread
        model = PoissonRegressor(
            alpha=_PENALTY / offset[rows].sum(), fit_intercept=False, solver="newton-cholesky"
        )
        with threadpool_limits(1):  # the last bits of a sum depend on the number of threads
            change = model.fit(table, counts[rows] / offset[rows], sample_weight=offset[rows]).coef_ / spread
        change[0] -= change @ mean
        weights[:, kind] += change
    return {
        name: (word, pair) for name, (word, pair) in zip(features, weights.round(6).tolist(), strict=True)
    }
