"""The summarizers that are trained from scratch. Their parameters are importable without torch."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from keybench.data.catalog import named_sets
from keybench.data.tasks import Budget, Task
from keybench.errors import require_extra
from keybench.methods.base import Learns, Portable, Summary, Training
from keybench.methods.neural.loader import Loader
from keybench.methods.neural.output import finished
from keybench.methods.neural.settings import (
    CHINESE_NEWS,
    Classifier,
    Parts,
    Recipe,
)
from keybench.methods.state import State
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class Seq2Seq(Recipe, Portable):
    """An LSTM encoder and decoder with additive attention (Bahdanau, Cho and Bengio, 2015)."""

    task: ClassVar[Task] = "summaries"
    citations: ClassVar[tuple[str, ...]] = ("bahdanau2015",)
    extra: ClassVar[tuple[str, str] | None] = ("neural", "torch")
    needs_training: ClassVar[bool] = True

    @property
    def learns(self) -> Learns:
        return "gold"

    def fit(self, training: Training) -> State:
        require_extra("neural", "safetensors", "Training a neural summarizer")
        from keybench.methods.neural.fitting import fit

        return fit(self, training)

    def predict(self, corpus: Corpus, state: State, budget: Budget) -> Sequence[Summary]:
        require_extra("neural", "safetensors", "A neural summarizer")
        from keybench.methods.neural.writing import Writer

        return finished(state.derived(Loader(Writer, self)).write(corpus.items), corpus, budget)


@dataclass(frozen=True)
class CopyNet(Seq2Seq):
    """An encoder-decoder that can also copy tokens from the text (Gu, Lu, Li and Li, 2016)."""

    citations: ClassVar[tuple[str, ...]] = ("gu2016",)

    @property
    def parts(self) -> Parts:
        return Parts(copy=True)


@dataclass(frozen=True)
class TsSeq2Seq(Seq2Seq):
    """An encoder-decoder whose LSTM gates also read the text's category (Xie, 2018)."""

    citations: ClassVar[tuple[str, ...]] = ("xie2018", "kim2014")

    category_in: Literal["encoder", "decoder", "both"] = "both"
    copy: bool = False
    classifier: Classifier = Classifier()

    @property
    def parts(self) -> Parts:
        return Parts(self.copy, self.category_in != "decoder", self.category_in != "encoder")

    @property
    def labeller(self) -> Classifier:
        return self.classifier

    def outside_inputs(self) -> Any:
        """The classifier's data set: the checksums of a downloaded one, or the text of the user's copy."""
        facts = named_sets.manifest(self.classifier.data or CHINESE_NEWS)
        if not facts.restricted:
            return facts.files
        digest = hashlib.sha256()
        for document in named_sets.training_documents(facts.name)[0]:
            digest.update(ascii(document).encode())
        return digest.hexdigest()
