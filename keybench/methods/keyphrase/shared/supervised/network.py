"""Small neural networks over the feature table, whose errors differ from the trees'."""

import warnings

import numpy as np

from keybench.arrays import Floats, divide
from keybench.methods.keyphrase.shared.supervised.base import Rows
from keybench.methods.keyphrase.shared.supervised.features import Matrix
from keybench.methods.state import State

_NETWORKS = 3
_UNITS = 128
_ROWS_SEEN = 650_000  # by each network, over all its epochs
_MOST_EPOCHS = 20
_ROWS_AT_ONCE = 10_000


def _on_grid(values: Floats, bits: int) -> Floats:
    """Multiples of 2^-bits. Their products add up exactly, so BLAS can't round by the batch's shape."""
    return np.round(values * 2.0**bits) / 2.0**bits


def _standardised(values: Matrix, state: State) -> Floats:
    return _on_grid(((values - state["network.mean"]) * state["network.scale"]).clip(-5, 5), 8)


def fit_networks(rows: Rows, seed: int) -> State:
    """Networks of one hidden layer that tell keyphrases from other candidates, joined as one wider network."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier
    from threadpoolctl import threadpool_limits

    mean, deviation = (
        np.array([(each.mean(dtype=float), each.std(dtype=float)) for each in rows.values.T]).round(9).T
    )
    state = State({"network.mean": mean, "network.scale": divide(1, deviation)})
    pieces = np.array_split(rows.values, len(rows.values) // _ROWS_AT_ONCE + 1)
    inputs = np.concatenate([_standardised(piece, state).astype(np.float32) for piece in pieces])
    epochs = min(round(_ROWS_SEEN / len(inputs)), _MOST_EPOCHS)
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        networks = [
            MLPClassifier(
                (_UNITS,),
                alpha=0.03,
                batch_size=min(256, len(inputs)),
                max_iter=epochs,
                random_state=(seed * _NETWORKS + number) % 2**32,
            ).fit(inputs, rows.is_gold)
            for number in range(_NETWORKS)
        ]
    state["network.hidden"] = _on_grid(np.hstack([each.coefs_[0] for each in networks]).astype(float), 16)
    state["network.bias"] = np.concatenate([each.intercepts_[0] for each in networks])
    state["network.output"] = np.concatenate([each.coefs_[1][:, 0] for each in networks]) / _NETWORKS
    return state


def network_scores(values: Matrix, state: State) -> Floats:
    """The networks' mean log-odds, but for a constant."""
    scores = []
    for piece in np.array_split(values, len(values) // _ROWS_AT_ONCE + 1):
        hidden = np.maximum(_standardised(piece, state) @ state["network.hidden"] + state["network.bias"], 0)
        scores.append((hidden * state["network.output"]).sum(axis=1))
    return np.concatenate(scores)
