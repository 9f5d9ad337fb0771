"""One vector for each text."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from keybench.arrays import Floats
from keybench.models import transformer
from keybench.models.hub import Checkpoint
from keybench.models.settings import Hardware


class SentenceEncoder:
    def __init__(self, checkpoint: Checkpoint, hardware: Hardware) -> None:
        self._model = transformer.shared(checkpoint, "encoder", hardware, None)

    def embed(self, texts: Sequence[str]) -> Floats:
        """Unit vectors, (texts, features). A text is cut at the model's window."""
        states = self._model.token_states(self._model.encode(texts)[0])
        vectors = np.array([each.mean(0).cpu().numpy() for each in states], np.float64)
        return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


shared = lru_cache(maxsize=2)(SentenceEncoder)
