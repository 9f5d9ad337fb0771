"""Summaries against references."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from keybench.arrays import Floats
from keybench.metrics.base import Metric
from keybench.metrics.batch import Batch, Setup
from keybench.metrics.protocols import SummaryProtocol
from keybench.metrics.rouge.engine import rouge
from keybench.metrics.rouge.tokens import Tokenizer
from keybench.metrics.translation import NistWeights, bleu_rows, meteor
from keybench.text.wordnet import require_wordnet

_BLEU_BY_CHARACTER = ("ja", "th", "lo", "km", "my")


def tokenizer_of(setup: Setup) -> Tokenizer:
    assert isinstance(setup.protocol, SummaryProtocol)
    return Tokenizer(setup.protocol, setup.language)


def _all_references(setup: Setup) -> list[str]:
    return [text for document in setup.documents for text in document.references()]


def _require_readable(setup: Setup) -> None:
    tokenizer_of(setup).require_readable(_all_references(setup))
    tokenizer_of(setup).load()


def _words(texts: Sequence[str], setup: Setup) -> list[list[str]]:
    tokenizer = tokenizer_of(setup)
    return [tokenizer.words(tokenizer.limited(text)) for text in texts]


@dataclass(frozen=True)
class OverlapMetric(Metric):
    """A metric of the tokens that a summary shares with its references."""

    name: str

    task = "summaries"
    scale = 100
    needs = ("gold",)
    placement = "anywhere"

    def prepare(self, setup: Setup) -> None:
        setup.once(_require_readable)

    def choices(self, setup: Setup) -> dict[str, str]:
        choices = self.token_choices(tokenizer_of(setup))
        return choices | {"budget": f"{setup.budget.size}{setup.budget.unit[0]}"} if setup.budget else choices

    def token_choices(self, tokenizer: Tokenizer) -> dict[str, str]:
        return tokenizer.choices()


def _rouge_values(batch: Batch) -> dict[str, Floats]:
    """All the ROUGE variants that are asked for come from one pass."""
    names = [metric.name for metric in batch.setup.metrics if isinstance(metric, Rouge)]
    references = [document.references() for document in batch.documents]
    return rouge(tokenizer_of(batch.setup), names, batch.predictions, references)


class Rouge(OverlapMetric):
    citations = ("lin2004",)

    def rows(self, batch: Batch) -> Floats:
        return batch.once(_rouge_values)[self.name]


class _TranslationMetric(OverlapMetric):
    """These have their own rules for several references, and for stems."""

    def token_choices(self, tokenizer: Tokenizer) -> dict[str, str]:
        choices = tokenizer.choices() | {"stem": "none"}
        del choices["refs"], choices["sent"]
        return choices

    def rows(self, batch: Batch) -> Floats:
        by_document = [
            self.document_rows(document.references(), summaries, batch.setup)
            for document, *summaries in zip(batch.documents, *batch.predictions, strict=True)
        ]
        return np.array(by_document, dtype=float).swapaxes(0, 1)

    def document_rows(self, references: list[str], summaries: list[str], setup: Setup) -> list[list[float]]:
        """A row for each system's summary of one document."""
        raise NotImplementedError


class Bleu(_TranslationMetric):
    aggregation = "bleu"
    citations = ("papineni2002", "post2018")

    def token_choices(self, tokenizer: Tokenizer) -> dict[str, str]:
        own = {"tok": self._tokens(tokenizer), "stop": "none", "case": "mixed", "smooth": "exp"}
        return super().token_choices(tokenizer) | own

    def document_rows(self, references: list[str], summaries: list[str], setup: Setup) -> list[list[float]]:
        tokenizer = tokenizer_of(setup)
        limited = tokenizer.limited
        return bleu_rows(list(map(limited, references)), map(limited, summaries), self._tokens(tokenizer))

    def _tokens(self, tokenizer: Tokenizer) -> str:
        if tokenizer.language == "zh":
            return "zh"
        by_character = (
            tokenizer.protocol.tokenizer == "characters" or tokenizer.language in _BLEU_BY_CHARACTER
        )
        return "char" if by_character else "13a"


class Meteor(_TranslationMetric):
    citations = ("banerjee2005",)

    def prepare(self, setup: Setup) -> None:
        super().prepare(setup)
        if tokenizer_of(setup).stemmer != "none":
            require_wordnet()

    def token_choices(self, tokenizer: Tokenizer) -> dict[str, str]:
        stem = "none" if tokenizer.stemmer == "none" else "porter+wordnet"
        return super().token_choices(tokenizer) | {"stem": stem}

    def document_rows(self, references: list[str], summaries: list[str], setup: Setup) -> list[list[float]]:
        prepared, stems = _words(references, setup), tokenizer_of(setup).stemmer != "none"
        return [[meteor(prepared, words, stems, synonyms=stems)] for words in _words(summaries, setup)]


def _nist_weights(setup: Setup) -> NistWeights:
    if not setup.documents:
        raise RuntimeError("NIST weighs n-grams by the whole data set: call check() before evaluate().")
    return NistWeights(_words(_all_references(setup), setup))


class Nist(_TranslationMetric):
    aggregation = "nist"
    placement = "main"  # type: ignore[assignment]  # its weights come from the whole data set
    scale = 1
    citations = ("doddington2002",)

    def digits(self, setup: Setup) -> int:
        return 2

    def document_rows(self, references: list[str], summaries: list[str], setup: Setup) -> list[list[float]]:
        return setup.once(_nist_weights).rows(_words(references, setup), _words(summaries, setup))
