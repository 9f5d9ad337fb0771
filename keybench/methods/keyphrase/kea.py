from dataclasses import dataclass

import numpy as np

from keybench.arrays import Flags, Floats, Ints, ranges, rounded
from keybench.methods.base import Portable, Training
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.keyphrase.shared.supervised.base import SupervisedMethod
from keybench.methods.keyphrase.shared.supervised.discretise import discretise
from keybench.methods.keyphrase.shared.supervised.examples import Examples
from keybench.methods.keyphrase.shared.supervised.memory import NAMED, Memory
from keybench.methods.keyphrase.shared.supervised.statistical import kea_features
from keybench.methods.keyphrase.shared.supervised.views import find_spans
from keybench.methods.state import State
from keybench.parameters import Adjustable
from keybench.text.corpus import Corpus

_MOST_ROWS = 3_000_000
_TIE_BREAK = 2e-8


@dataclass(frozen=True)
class Kea(Portable, SupervisedMethod):
    """Naive Bayes on discretised TF-IDF and first position (Witten et al., 1999).

    With `gold_count`, a third feature is the number of training documents that have the phrase as gold.
    With `drop_contained`, a phrase is left out if it is a piece of one that is ranked higher.
    """

    citations = ("witten1999",)
    candidates: CandidateSelection = CandidateSelection("inner_stop_ngrams", max_words=3)
    gold_count: bool = False
    drop_contained: Adjustable[bool] = True

    @property
    def _features(self) -> list[str]:
        return ["tfidf", "first_position", *["gold_count"] * self.gold_count]

    def fit(self, training: Training) -> State:
        examples = Examples(training, self.candidates, ["phrase", NAMED])
        tables, labels = [], []
        for batch, memory in examples.rows(lambda candidates: candidates, _MOST_ROWS):
            tables.append(kea_features(batch.candidates, memory))
            labels.append(batch.is_gold)
        state, is_gold = examples.state, np.concatenate(labels)
        state["prior"] = float(np.log((is_gold.sum() + 1) / ((~is_gold).sum() + 1)))
        for name in self._features:
            values = np.concatenate([table[name] for table in tables])
            cuts = state[f"{name}.cuts"] = discretise(values, is_gold)
            bins = np.searchsorted(cuts, values)
            yes, no = (np.bincount(bins[rows], minlength=len(cuts) + 1) + 1 for rows in (is_gold, ~is_gold))
            state[f"{name}.evidence"] = np.log(yes / yes.sum() * no.sum() / no)
        return state

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        """P(keyphrase | bins), lowered by a hair for each place in the ranking, so that TF-IDF breaks ties."""
        table, log_odds = kea_features(candidates, Memory(state)), np.full(len(candidates), state["prior"])
        for name in self._features:
            log_odds += state[f"{name}.evidence"][np.searchsorted(state[f"{name}.cuts"], table[name])]
        order = np.lexsort((-rounded(table["tfidf"]), -log_odds, candidates.item))
        place = np.argsort(order) - candidates.bounds[candidates.item]
        scores = np.exp(-_TIE_BREAK * place) / (1 + np.exp(-log_odds))
        return np.where(_is_in_better(candidates, place), -np.inf, scores) if self.drop_contained else scores


def _is_in_better(candidates: Candidates, place: Ints) -> Flags:
    """Whether each candidate is a piece of one that is ranked higher."""
    whole = np.repeat(np.arange(len(candidates)), candidates.length)
    room = (candidates.start + candidates.length)[whole] - candidates.tokens
    whole, start = np.repeat(whole, room), np.repeat(candidates.tokens, room)
    piece = find_spans(candidates, start, ranges(np.ones(len(room), np.int64), room))
    return np.bincount(piece[(piece >= 0) & (place[piece] > place[whole])], minlength=len(candidates)) > 0
