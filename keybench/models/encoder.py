"""Sentence-transformers models, loaded from safetensors and settings alone."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from keybench.arrays import Floats, divide
from keybench.errors import InputError
from keybench.models import hub

_CURE = "Set methods.embedrank.model to the name or folder of a sentence-transformers model in safetensors."
_lock = threading.Lock()  # a tokenizer keeps its padding settings between calls


def model_folder(name: str, revision: str | None) -> Path:
    """The folder itself, or a copy from the hub without code or pickles."""
    return hub.locate(name, revision).folder()


def version(name: str) -> str:
    return hub.locate(name).revision


@lru_cache(maxsize=2)
def load(name: str, revision: str | None, version: str | None) -> Any:
    """`version` only keeps the cache fresh."""
    from sentence_transformers import SentenceTransformer

    folder = model_folder(name, revision)
    try:
        return SentenceTransformer(
            str(folder),
            trust_remote_code=False,
            local_files_only=True,
            model_kwargs={"use_safetensors": True},
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"The model {name!r} can't be loaded without running its own code or pickles, or is damaged "
            f"({type(error).__name__}). {_CURE}"
        ) from error


def embed(model: Any, text: str, phrases: Sequence[str], threads: int) -> tuple[Floats, Floats]:
    """Unit vectors of a text and its phrases. A long text is the weighted mean of its pieces.

    Only one text's strings are ever padded together, since padding changes the last digits.
    """
    from keybench.models.runtime import cpu_threads

    def encode(strings: Sequence[str]) -> Floats:
        vectors = model.encode(list(strings), normalize_embeddings=True, show_progress_bar=False)
        return vectors.astype(np.float64)

    with _lock, cpu_threads(threads):
        pieces, sizes = _pieces(model, text)
        whole = np.average(encode(pieces), axis=0, weights=sizes)
        return divide(whole, np.linalg.norm(whole)), encode(phrases)


def _pieces(model: Any, text: str) -> tuple[list[str], list[int]]:
    """Stretches of equal length that fit the model's window, and the number of tokens in each."""
    if not hasattr(model.tokenizer, "num_special_tokens_to_add"):  # static embeddings have no window
        return [text], [1]
    room = model.max_seq_length - model.tokenizer.num_special_tokens_to_add()
    encoded = model.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    if len(encoded["offset_mapping"]) <= room:
        return [text], [1]
    offsets = np.array(encoded["offset_mapping"])
    parts = np.array_split(offsets, -(-len(offsets) // room))
    return [text[part[0, 0] : part[-1, 1]] for part in parts], [len(part) for part in parts]
