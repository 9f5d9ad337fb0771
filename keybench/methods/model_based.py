"""Methods that run a pretrained model as it is."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from keybench.errors import SetupError
from keybench.methods.base import Method
from keybench.models.hub import Checkpoint
from keybench.models.settings import Kind, ModelSettings

if TYPE_CHECKING:
    from keybench.models.embedding import SentenceEncoder

TRUNCATED = "input truncated"


@dataclass(frozen=True)
class ModelMethod(ModelSettings, Method):
    """It runs in the main process, on one copy of the model, and each document's answer is cached."""

    extra: ClassVar[tuple[str, str] | None] = ("neural", "torch")
    kind: ClassVar[Kind] = "encoder"
    english_model: ClassVar[Checkpoint | None] = None  # the defaults
    multilingual_model: ClassVar[Checkpoint | None] = None
    batch = 16

    def default_model(self, language: str) -> Checkpoint | None:
        default = self.english_model if language == "en" else self.multilingual_model
        if self.model is None and default is None and self.english_model is not None:
            raise SetupError(
                f"The default model, {self.english_model.name}, is for English, and the language is {language!r}. "
                "Set the method's `model` to one for that language."
            )
        return default

    def loaded(self, language: str) -> Any:
        return self.transformer(self.kind, self.default_model(language))

    def warm_up(self, language: str) -> None:
        self.loaded(language)

    def outside_inputs(self) -> Any:
        record = self.checkpoint(self.english_model).record()
        if self.model is None and self.multilingual_model is not None:
            return record | {"other languages": self.checkpoint(self.multilingual_model).record()}
        return record


@dataclass(frozen=True)
class EmbeddingMethod(ModelMethod):
    """Its model is a sentence encoder."""

    extra = ("embedding", "torch")
    english_model = Checkpoint(
        "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
    )
    multilingual_model = Checkpoint(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    )

    def loaded(self, language: str) -> "SentenceEncoder":
        return self.sentence_encoder(self.default_model(language))
