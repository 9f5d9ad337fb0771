"""Models from Hugging Face. The parameters are importable without torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from keybench.data.model import Budget, Task
from keybench.errors import InputError, require_extra
from keybench.methods.base import Portable, Summary
from keybench.methods.neural.loader import Loader
from keybench.methods.neural.output import finished
from keybench.methods.state import State
from keybench.models import hub
from keybench.parameters import Positive
from keybench.text.corpus import Corpus

DEFAULT_MODEL = "facebook/bart-large-cnn"
WEIGHT_FILES = ("model.safetensors", "model-*-of-*.safetensors")


@dataclass(frozen=True)
class Pretrained(Portable):
    """Any Hugging Face sequence-to-sequence model; by default BART for English news (Lewis et al., 2020)."""

    task: ClassVar[Task] = "summaries"
    citations: ClassVar[tuple[str, ...]] = ("lewis2020",)
    extra: ClassVar[tuple[str, str] | None] = ("neural", "torch")

    model: str = DEFAULT_MODEL  # a name on the hub, or a folder
    revision: str | None = None
    prefix: str | None = None  # None, here and in the next two: the model's own
    beam: Positive | None = None
    max_input: Positive | None = None  # tokens
    threads: Positive = 1

    def predict(self, corpus: Corpus, state: State, budget: Budget) -> Sequence[Summary]:
        if self.model == DEFAULT_MODEL and corpus.language != "en":
            raise InputError(
                f"{DEFAULT_MODEL} summarizes English, and the language is {corpus.language!r}. "
                "Name a model for it: methods.pretrained.model=NAME."
            )
        self._require_transformers()
        from keybench.methods.neural.transformer import Transformer

        transformer = state.derived(Loader(Transformer, self))
        return finished([transformer.write(item.text, budget) for item in corpus.items], corpus, budget)

    def outside_inputs(self) -> Any:
        self._require_transformers()
        return hub.locate(self.model, self.revision).revision

    def folder(self) -> Path:
        """Where the model's files are. Neither code nor pickles are downloaded."""
        return hub.locate(self.model, self.revision).folder()

    def _require_transformers(self) -> None:
        """Many have torch without the rest of the extra."""
        require_extra("neural", "transformers", "The method 'pretrained'")
