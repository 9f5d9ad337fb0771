"""What the methods that fine-tune an encoder share. Their parameters are importable without torch."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from keybench.arrays import Floats
from keybench.errors import SetupError, require_extra
from keybench.files import absolute
from keybench.methods.base import Learns, Method, Training
from keybench.methods.neural.loader import Loader
from keybench.methods.neural.settings import FineTuning
from keybench.methods.neural.windows import Choices
from keybench.methods.state import State
from keybench.models.hub import Checkpoint, locate

if TYPE_CHECKING:
    from keybench.methods.neural.rating import Rater

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True)
class FineTuned(FineTuning, Method):
    extra: ClassVar[tuple[str, str] | None] = ("neural", "transformers")
    needs_training: ClassVar[bool] = True
    version: ClassVar[str | None] = "1"
    batch = 64

    @property
    def learns(self) -> Learns:
        return "gold"

    def outside_inputs(self) -> Any:
        return self.model and self._locate(self.model, self.revision).record()

    def fine_tune(self, state: State, batches: Iterable[tuple[Choices, Floats]], training: Training) -> State:
        """`state` with the network added. `batches` holds choices, and for each one a label from 0 to 1."""
        default = ENGLISH_MODEL if training.language == "en" else MULTILINGUAL_MODEL
        start = self._locate(self.model or default, self.revision)
        from keybench.methods.neural.rating import fine_tune

        tuned = fine_tune(self, start, batches, training)
        tuned["report"]["notes"][:0] = state.get("report", {}).get("notes", ())
        return State(state | tuned)

    def log_odds(self, choices: Choices, state: State) -> Floats:
        return state.derived(Loader(FineTuned._rater, self)).rate(choices)

    def _rater(self, state: State) -> "Rater":
        """The state lacks the frozen weights, so the model must be the very one that training started from."""
        name, revision = self.model or state["start"]["model"], state["start"]["revision"]
        start = self._locate(name, None if absolute(name).is_dir() else revision)
        if start.revision != revision:
            raise SetupError(
                f"{name} doesn't hold the files of {state['start']['model']} that this ranker was trained "
                "from. Set `model` to those, or train again."
            )
        from keybench.methods.neural.rating import Rater

        return Rater(self, start, state)

    def _locate(self, name: str, revision: str | None) -> Checkpoint:
        require_extra("neural", "torch", f"The model {name!r}")
        return locate(name, revision)
