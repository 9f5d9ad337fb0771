"""The parameters of every method and metric that runs a pretrained model. They are importable without torch."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from keybench.errors import require_extra
from keybench.models.hub import Checkpoint, locate
from keybench.parameters import Incidental, Positive

if TYPE_CHECKING:
    from keybench.models.embedding import SentenceEncoder
    from keybench.models.transformer import Transformer

Kind = Literal["encoder", "classifier", "seq2seq", "causal"]
Default = Checkpoint | str | None  # the model to use if `model` is None; a Checkpoint pins its revision
Precision = Literal["float32", "bfloat16", "float16"]


class Hardware(NamedTuple):
    device: str | None = None
    precision: Precision = "float32"
    threads: int | None = None


@dataclass(frozen=True)
class ModelSettings:
    """For methods and metrics to inherit from."""

    model: str | None = None  # a name on the Hugging Face hub, or a folder
    revision: str | None = None  # a commit, tag or branch on the hub
    precision: Precision = "float32"
    device: Incidental[str | None] = None  # such as cpu, cuda:1 or mps; None: CUDA where there is one
    threads: Incidental[Positive | None] = None  # None: as many as PyTorch chooses

    @property
    def hardware(self) -> Hardware:
        return Hardware(self.device, self.precision, self.threads)

    def checkpoint(self, default: Default = None) -> Checkpoint:
        chosen = self.model or default
        assert chosen is not None
        name, revision = (chosen, None) if isinstance(chosen, str) else (chosen.name, chosen.revision)
        for module in "torch", "transformers":
            require_extra("neural", module, f"The model {name!r}")
        return locate(name, self.revision or revision)

    def transformer(self, kind: Kind, default: Default = None, layers: int | None = None) -> "Transformer":
        """The process's one copy, for prediction. With `layers`, an encoder ends after that many."""
        checkpoint = self.checkpoint(default)
        from keybench.models.transformer import shared

        return shared(checkpoint, kind, self.hardware, layers)

    def sentence_encoder(self, default: Default = None) -> "SentenceEncoder":
        """The process's one copy."""
        checkpoint = self.checkpoint(default)
        from keybench.models.embedding import shared

        return shared(checkpoint, self.hardware)
