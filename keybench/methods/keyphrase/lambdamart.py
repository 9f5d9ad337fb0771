from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from keybench.arrays import Floats
from keybench.methods.base import Portable
from keybench.methods.keyphrase.ranksvm import RankSvm
from keybench.methods.keyphrase.shared.supervised.base import Ranker, Rows
from keybench.methods.keyphrase.shared.supervised.features import Matrix
from keybench.methods.keyphrase.shared.supervised.network import fit_networks, network_scores
from keybench.methods.state import State
from keybench.parameters import Adjustable, Positive, Range, Weight

# One thread: LightGBM's threads wait on each other by spinning, which stalls when the cores are busy.
_SETTINGS = {
    "objective": "lambdarank",
    "max_bin": 63,
    "feature_fraction": 0.3,
    "extra_trees": True,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}


@dataclass(frozen=True)
class LambdaMart(Portable, Ranker):
    """Gradient-boosted ranking over all the features (Burges, 2010).

    A candidate scores the sum of the trees, plus `linear_weight` times its score under `ranksvm`,
    which steadies the trees where training data is scarce, plus `network_weight` times the log-odds
    that small neural networks give it.
    """

    citations = ("burges2010",)
    trees: Positive = 500
    leaves: Annotated[int, Range(2, 4096)] = 31
    learning_rate: Annotated[float, Range(1e-4, 1)] = 0.05
    linear_weight: Adjustable[Weight] = 1.0
    network_weight: Adjustable[Weight] = 2.0

    def learn(self, rows: Rows, seed: int) -> State:
        import lightgbm

        settings = _SETTINGS | {
            "num_leaves": self.leaves,
            "learning_rate": self.learning_rate,
            "min_data_in_leaf": int(np.clip(len(rows.is_gold) // 100, 1, 50)),
            "seed": seed % 2**31,
        }
        data = lightgbm.Dataset(rows.values, rows.is_gold, group=np.diff(rows.bounds), params=settings)
        model = lightgbm.train(settings, data, self.trees).model_to_string()
        return State(RankSvm().learn(rows, seed) | fit_networks(rows, seed), model=model)

    def rate(self, values: Matrix, state: State) -> Floats:
        trees = state.derived(_booster).predict(values, num_threads=1)
        linear, network = RankSvm().rate(values, state), network_scores(values, state)
        return trees + self.linear_weight * linear + self.network_weight * network


def _booster(state: State) -> Any:
    import lightgbm

    return lightgbm.Booster(model_str=state["model"])
