"""Methods that run a pretrained model as it is."""

from dataclasses import dataclass
from typing import Any, ClassVar

from keybench.errors import InputError
from keybench.methods.base import Method
from keybench.models.hub import Checkpoint
from keybench.models.settings import ModelSettings

TRUNCATED = "input truncated"


@dataclass(frozen=True)
class ModelMethod(ModelSettings, Method):
    """It runs in the main process, on one copy of the model, and each document's answer is cached."""

    extra: ClassVar[tuple[str, str] | None] = ("neural", "transformers")
    english_model: ClassVar[Checkpoint]  # the defaults
    multilingual_model: ClassVar[Checkpoint | None] = None
    batch = 16

    def default_model(self, language: str) -> Checkpoint | None:
        default = self.english_model if language == "en" else self.multilingual_model
        if self.model is None and default is None:
            raise InputError(
                f"The default model, {self.english_model.name}, is for English, and the language is {language!r}. "
                "Set the method's `model` to one for that language."
            )
        return default

    def outside_inputs(self) -> Any:
        record = self.checkpoint(self.english_model).record()
        if self.model is None and self.multilingual_model is not None:
            return record | {"other languages": self.checkpoint(self.multilingual_model).record()}
        return record
