"""Fit the weights of `salience`, and judge them by leaving each collection out in turn.

python -m benchmarks.fit_salience FOLDER, where FOLDER holds the three collections that are no named data sets.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

import keybench as kb
from benchmarks.timing import f1
from keybench.arrays import Floats, Ints, bounds_of_owners, owners, segment_reduce, segment_sum
from keybench.data.catalog.named_sets import load_documents
from keybench.data.keyword_lines import without_keyword_line
from keybench.data.model import Dataset
from keybench.data.read.columns import ReadOptions
from keybench.data.read.user import read_documents
from keybench.methods.keyphrase.salience import WEIGHTS_FILE, Salience, evidence, longness
from keybench.methods.keyphrase.shared.base import best_phrases
from keybench.methods.keyphrase.shared.collection import to_count
from keybench.methods.keyphrase.shared.supervised.labels import match_gold
from keybench.methods.shared.frequencies import fit_document_frequencies
from keybench.methods.state import State
from keybench.metrics.phrases import PhraseNormalizer


class Tuning(NamedTuple):
    language: str
    split: str | None  # None for a file
    share: float  # of the loss. Sets whose gold is mostly single words count less: such lists read badly


COLLECTIONS = {
    "inspec": Tuning("en", "train", 4),
    "kp20k_sample": Tuning("en", "train", 2.5),
    "semeval2010": Tuning("en", "train", 1.5),
    "kpcrowd": Tuning("en", "train", 1),
    "csl": Tuning("zh", "dev", 1.2),
    "news_ru": Tuning("ru", None, 0.7),
    "abstracts_fr": Tuning("fr", None, 0.6),
    "papers_es": Tuning("es", None, 0.4),
}
CLASSIC = ("tfidf", "kpminer", "positionrank", "multipartiterank", "yake")
_RARE_PHRASES_KEPT = 30  # of a document's late and rare phrases that aren't gold; each stands for the others
_PULL_TO_ZERO, _PULL_TOGETHER = 0.001, 0.002  # the second on a short and a long weight
_STEP_SIZES = (0.3, 0.3, 0.6, 1, 1, 1, 1, 1)  # of Newton's method from zero


@dataclass
class Rows:
    """A sample of the candidates of those documents that have gold among them."""

    values: np.ndarray  # (rows, weights)
    log_stands_for: Floats
    target: Floats  # sums to 1 in each document
    bounds: Ints

    def derivatives(self, weights: Floats) -> tuple[Floats, Floats]:
        """Gradient and Hessian of the mean cross-entropy between `target` and each document's softmax."""
        scores, owner = self.values @ weights.astype(np.float32) + self.log_stands_for, owners(self.bounds)
        odds = np.exp(scores - segment_reduce(np.maximum, scores, self.bounds)[owner])
        chance = odds / segment_sum(odds, self.bounds)[owner]
        weighted = self.values * chance[:, None].astype(np.float32)
        expected = segment_sum(weighted, self.bounds)
        hessian = weighted.T @ self.values - expected.T @ expected
        return self.values.T @ (chance - self.target).astype(np.float32) / len(expected), hessian / len(
            expected
        )


class Collection:
    def __init__(self, name: str, folder: Path) -> None:
        language, split, self.share = COLLECTIONS[name]
        read = (
            load_documents(name, split)
            if split
            else read_documents(folder / f"{name}.jsonl.gz", ReadOptions())
        )
        self.dataset = Dataset(name, list(map(without_keyword_line, read)), "keyphrases", language)
        self.corpus = kb.analyze(self.dataset.documents, language)
        self.candidates = Salience().candidates.select(self.corpus)
        found = evidence(
            self.candidates, fit_document_frequencies([(len(self.corpus), to_count(self.candidates))])
        )
        self.names, self.values = list(found), np.array(list(found.values()), np.float32).T
        self.of_one_text = np.isin(self.names, list(evidence(self.candidates, State())))
        self.longness = longness(self.candidates)
        self.rows = list(self._sampled_rows())

    def _sampled_rows(self) -> Iterator[Rows]:
        """Each document once within its collection, and once alone."""
        candidates = self.candidates
        is_gold = match_gold(candidates, self.dataset.documents, PhraseNormalizer(self.dataset.language)) >= 0
        gold = segment_sum(is_gold, candidates.bounds)[candidates.item]
        is_likely = is_gold | (candidates.count > 1 + self.longness) | (candidates.position < 40)
        chance = np.where(
            is_likely, 1, _RARE_PHRASES_KEPT / np.diff(candidates.bounds)[candidates.item]
        ).clip(max=1)
        kept = (np.random.default_rng(0).random(len(chance)) < chance) & (gold > 0)
        bounds = np.unique(bounds_of_owners(candidates.item[kept], len(self.corpus)))
        for values in (self.values[kept], self.values[kept] * self.of_one_text):
            long = self.longness[kept, None].astype(np.float32)
            by_length = np.hstack([values * (1 - long), values * long])
            yield Rows(by_length, -np.log(chance[kept]), is_gold[kept] / gold[kept], bounds)

    def f1(self, weights: Floats, alone: bool = False) -> str:
        for_short, for_long = weights.reshape(2, -1) * (self.of_one_text if alone else 1) @ self.values.T
        scores = for_short + (for_long - for_short) * self.longness
        return f1(self.dataset, best_phrases(self.candidates, scores, 10))

    def best_classic(self) -> str:
        scores = {name: f1(self.dataset, kb.extract(self.corpus, name)) for name in CLASSIC}
        best = max(scores, key=lambda name: float(scores[name]))
        return f"`{best}` {scores[best]}"


def fit(collections: Sequence[Collection], start: Floats | None = None) -> Floats:
    """The weights for short texts, and then those for long ones."""
    size = len(collections[0].names)
    difference = np.hstack([np.eye(size), -np.eye(size)])
    penalty = _PULL_TO_ZERO * np.eye(2 * size) + _PULL_TOGETHER * difference.T @ difference
    total = sum(each.share * len(each.rows) for each in collections)
    weights = np.zeros(2 * size) if start is None else start
    for step in _STEP_SIZES if start is None else _STEP_SIZES[-3:]:
        gradient, hessian = penalty @ weights, penalty.copy()
        for each in collections:
            for own_gradient, own_hessian in (rows.derivatives(weights) for rows in each.rows):
                gradient += each.share / total * own_gradient
                hessian += each.share / total * own_hessian
        weights = weights - step * np.linalg.solve(hessian, gradient)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    collections = [Collection(name, folder) for name in COLLECTIONS]
    weights = fit(collections).round(3)
    pairs = zip(collections[0].names, weights.reshape(2, -1).T.tolist(), strict=True)
    lines = ",\n".join(f"  {json.dumps(name)}: {pair}" for name, pair in pairs)
    WEIGHTS_FILE.write_text(f"{{\n{lines}\n}}\n", "utf-8")

    print("| Collection | In the fitting | Left out | Left out, each text alone | Best classic method |")
    print("|---|--:|--:|--:|---|")
    for each in collections:
        without = fit([other for other in collections if other is not each], weights)
        scores = each.f1(weights), each.f1(without), each.f1(without, alone=True), each.best_classic()
        print(f"| `{each.dataset.name}` | {' | '.join(scores)} |", flush=True)


if __name__ == "__main__":
    main()
