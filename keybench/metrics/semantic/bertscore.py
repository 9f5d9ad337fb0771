"""BERTScore (Zhang et al., 2020)."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.resources import files
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
import yaml

from keybench.arrays import Floats
from keybench.data.model import Document
from keybench.digests import digest
from keybench.errors import InputError
from keybench.metrics.batch import Batch, Setup
from keybench.metrics.semantic.base import (
    Job,
    ModelMetric,
    flag_each,
    in_groups,
    limit_choices,
    one_line,
    summaries_by_document,
    within_limit,
)
from keybench.parameters import Positive

if TYPE_CHECKING:
    from keybench.models.transformer import Transformer

_VERSION = 1
_CHARACTERS_AT_ONCE = 60_000  # of texts whose token vectors are in memory together
# Their first word would otherwise be another token than the same word in mid-sentence.
_WITH_LEADING_SPACE = ("roberta", "gpt2")


@cache
def _published() -> dict[str, Any]:
    return yaml.safe_load(files(__package__).joinpath("bertscore.yaml").read_bytes())


class _Text(NamedTuple):
    vectors: Any  # (tokens, features), of unit length
    weights: Floats  # of the tokens. They add up to 1, or to 0 for an empty text
    is_cut: bool


@dataclass(frozen=True)
class BertScore(ModelMetric):
    """Each token is matched with the most similar token of the other text, by the cosine of their vectors."""

    name: str = "BERTScore-F"
    layer: Positive | None = None  # None: the one that the authors chose for the model
    idf: bool = False
    rescale: bool = False
    baseline: tuple[float, ...] | None = None  # P, R and F to rescale by. None: the authors'
    references: Literal["max", "mean"] = "max"

    task = "summaries"
    family = "bertscore"
    needs = ("gold",)
    scale = 100
    citations = ("zhang2020bertscore",)

    def __post_init__(self) -> None:
        if self.baseline is not None and (len(self.baseline) != 3 or max(self.baseline) >= 1):
            raise InputError("metric.bertscore.baseline must be three numbers below 1: [P,R,F].")

    def model_for(self, language: str) -> str:
        return self.model or _published()["models"].get(language, _published()["models"]["other"])

    def options(self, setup: Setup) -> dict[str, str]:
        baseline = self._baseline(setup)
        return {
            "layer": str(self._layer(setup)),
            "idf": "yes" if self.idf else "no",
            "rescale": ",".join(f"{each:.6g}" for each in baseline) if baseline else "no",
            "refs": self.references,
            **limit_choices(setup),
        }

    def rows(self, batch: Batch) -> Floats:
        return batch.once(_scores, replace(self, name="BERTScore"))[..., "PRF".index(self.name[-1])]

    def scores(self, batch: Batch) -> Floats:
        """(systems, documents, 3): P, R and F."""
        setup = batch.setup
        jobs = [
            Job(_references(document, setup), list(map(one_line, summaries)))
            for document, summaries in zip(batch.documents, summaries_by_document(batch), strict=True)
        ]
        recipe = [_VERSION, self._layer(setup), self.idf and setup.once(_references_digest)]
        found = self.cached(setup, recipe, jobs, partial(self._matches, setup))
        cuts = ([is_cut for _, is_cut in document] for document in found)
        flag_each(batch, "BERTScore cut the summary or a reference at its model's window", cuts)
        combine = np.max if self.references == "max" else np.mean
        scores = np.stack([combine([each for each, _ in document], axis=1) for document in found], axis=1)
        baseline = np.array(self._baseline(setup) or 0)
        return (scores - baseline) / (1 - baseline)

    def _facts(self, setup: Setup, table: str) -> Any:
        """The authors' entry for the model, whichever of its owner's names it goes by."""
        return _published()[table].get(self.model_for(setup.language).rstrip("/").rpartition("/")[2])

    def _layer(self, setup: Setup) -> int:
        if not (layer := self.layer or self._facts(setup, "layers")):
            raise InputError(
                f"There is no usual layer for the model {self.model!r}. Choose one with "
                "metric.bertscore.layer=N. About three quarters of the way up is common."
            )
        return layer

    def _baseline(self, setup: Setup) -> Sequence[float] | None:
        if self.baseline or not self.rescale:
            return self.baseline
        baseline = (self._facts(setup, "baselines") or {}).get(setup.language)
        if baseline is None or self._layer(setup) != self._facts(setup, "layers"):
            raise InputError(
                f"There is no baseline to rescale by for {self.model_for(setup.language)}, layer "
                f"{self._layer(setup)} and the language {setup.language!r}. Give the mean scores of unrelated "
                "texts as metric.bertscore.baseline=[P,R,F], or set metric.bertscore.rescale=false."
            )
        return baseline

    def _matches(self, setup: Setup, jobs: list[Job]) -> Iterator[list[tuple[list[list[float]], bool]]]:
        """For each summary: P, R and F against each reference, and whether a text was cut."""
        model = self.transformer("encoder", self.model_for(setup.language), self._layer(setup))
        weights = setup.once(_token_weights, model, self.idf)
        for group in in_groups(jobs, _characters, _CHARACTERS_AT_ONCE):
            distinct = list(dict.fromkeys(text for job in group for side in job for text in side))
            texts = dict(zip(distinct, _encoded(model, distinct, weights), strict=True))
            for references, summaries in group:
                gold = [texts[text] for text in references]
                yield [
                    ([_match(summary, each) for each in gold], any(each.is_cut for each in [summary, *gold]))
                    for summary in map(texts.__getitem__, summaries)
                ]


def _scores(batch: Batch, metric: BertScore) -> Floats:
    return metric.scores(batch)


def _references(document: Document, setup: Setup) -> list[str]:
    return [one_line(within_limit(text, setup)) for text in document.references()]


def _all_references(setup: Setup) -> list[str]:
    return [text for document in setup.documents for text in _references(document, setup)]


def _references_digest(setup: Setup) -> str:
    return digest(sorted(_all_references(setup)))


def _characters(job: Job) -> int:
    return sum(len(text) for side in job for text in side)


def _token_ids(model: "Transformer", texts: Sequence[str]) -> tuple[list[list[int]], list[bool]]:
    space = " " * (model.network.config.model_type in _WITH_LEADING_SPACE)
    return model.encode([text and space + text for text in texts])


def _token_weights(setup: Setup, model: "Transformer", idf: bool) -> Floats:
    """By token id: 1 or, with idf, ln((M + 1) / (df + 1)) over the M references."""
    weights = np.ones(len(model.tokenizer))
    if idf:
        references, _ = _token_ids(model, _all_references(setup))
        weights *= math.log(len(references) + 1)
        for token, count in Counter(token for ids in references for token in set(ids)).items():
            weights[token] = math.log((len(references) + 1) / (count + 1))
    return weights


def _encoded(model: "Transformer", texts: Sequence[str], weights: Floats) -> Iterator[_Text]:
    rows, are_cut = _token_ids(model, texts)
    (added,), _ = model.encode([""])  # the tokens that start and end every text
    for ids, states, is_cut in zip(rows, model.token_states(rows), are_cut, strict=True):
        vectors = states.cpu().numpy()
        is_own = np.array([token not in added for token in ids])
        own = weights[ids] * is_own
        own = own if own.any() else is_own  # idf is 0 for tokens that every reference has
        yield _Text(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), own / (own.sum() or 1), is_cut)


def _match(summary: _Text, reference: _Text) -> list[float]:
    if not (summary.weights.any() and reference.weights.any()):
        return [0.0, 0.0, 0.0]
    cosines = summary.vectors @ reference.vectors.T
    precision, recall = (
        float(cosines.max(axis=1) @ summary.weights),
        float(cosines.max(axis=0) @ reference.weights),
    )
    return [precision, recall, 2 * precision * recall / (precision + recall or 1)]
