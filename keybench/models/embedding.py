"""One unit vector for each text, as a sentence-transformers model defines it."""

import json
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch

from keybench.arrays import Floats, divide
from keybench.errors import SetupError, require_extra
from keybench.models import batching, loading, runtime, transformer
from keybench.models.hub import Checkpoint, read_settings
from keybench.models.settings import Hardware

_LONGEST_PHRASE, _REMEMBERED_PHRASES = 100, 50_000  # characters, and phrases


class _Model(Protocol):
    tokenizer: Any
    window: int | None  # static embeddings have none

    def vectors(self, texts: Sequence[str]) -> np.ndarray: ...


class SentenceEncoder:
    def __init__(self, checkpoint: Checkpoint, hardware: Hardware) -> None:
        with loading.reading(checkpoint) as folder:
            if checkpoint.may_lack("modules.json"):
                raise SetupError(
                    f"The cached copy of {checkpoint.name!r} doesn't say how its tokens are pooled, and Hugging Face "
                    f"is out of reach. Connect once, or, to take their mean, name the folder {folder}."
                )
            pooling = _plain_pooling(folder)
            settings = read_settings(folder / "sentence_bert_config.json")
        self._model: _Model = (
            _Pooled(checkpoint, hardware, pooling, settings) if pooling else _Layered(checkpoint, hardware)
        )
        self._phrases: dict[str, np.ndarray] = {}  # the same ones recur from document to document
        self._lock = threading.RLock()

    def embed(self, texts: Sequence[str]) -> Floats:
        """(texts, features). A text is cut at the model's window."""
        with self._lock:
            if len(self._phrases) > _REMEMBERED_PHRASES:
                self._phrases.clear()
            new = [text for text in dict.fromkeys(texts) if text not in self._phrases]
            found = dict(zip(new, self._model.vectors(new), strict=True)) if new else {}
            self._phrases |= {text: found[text].copy() for text in new if len(text) <= _LONGEST_PHRASE}
            vectors = [found[text] if text in found else self._phrases[text] for text in texts]
        return _unit(np.array(vectors, np.float64)) if vectors else np.zeros((0, 0))

    def embed_whole(self, texts: Sequence[str]) -> Floats:
        """(texts, features). A long text is the mean of its windows, weighted by their lengths."""
        windows = [self._windows(text) for text in texts]
        vectors = iter(self.embed([window for each in windows for window, _ in each]))
        return _unit(np.array([sum(size * next(vectors) for _, size in each) for each in windows]))

    def fits(self, text: str) -> bool:
        return len(self._windows(text)) == 1

    def _windows(self, text: str) -> list[tuple[str, int]]:
        """Stretches of equal length that the model reads in full, and the number of tokens in each."""
        tokenizer, window = self._model.tokenizer, self._model.window
        if window is None:
            return [(text, 1)]
        with self._lock:
            encoded = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        ids, offsets = encoded["input_ids"], encoded.get("offset_mapping")
        bounds = batching.windows(len(ids), window - tokenizer.num_special_tokens_to_add())
        if len(bounds) == 1:
            return [(text, 1)]
        if offsets is None:  # tokenizers written in Python, such as Japanese BERT's, give none
            return [(tokenizer.decode(ids[start:end]), end - start) for start, end in bounds]
        return [(text[offsets[start][0] : offsets[end - 1][1]], end - start) for start, end in bounds]


class _Pooled:
    """An encoder whose tokens are pooled, as most are."""

    def __init__(
        self, checkpoint: Checkpoint, hardware: Hardware, pooling: str, settings: dict[str, Any]
    ) -> None:
        self._encoder = transformer.shared(checkpoint, "encoder", hardware, None)
        self._pooling, self._lower_cases = pooling, settings.get("do_lower_case")
        self.tokenizer = self._encoder.tokenizer
        self.window: int | None = settings.get("max_seq_length") or self._encoder.window

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        rows, _ = self._encoder.encode(
            [text.lower() if self._lower_cases else text for text in texts], self.window
        )
        return self._encoder.pooled(rows, self._pooling)


class _Layered:
    """Any other model, which the library sentence-transformers puts together."""

    def __init__(self, checkpoint: Checkpoint, hardware: Hardware) -> None:
        require_extra("embedding", "sentence_transformers", f"The model {checkpoint.name!r}")
        from sentence_transformers import SentenceTransformer

        with loading.reading(checkpoint) as folder:
            if any(not any(file.parent.glob("*.safetensors")) for file in folder.rglob("pytorch_model*.bin")):
                raise SetupError(loading.no_safetensors(folder))
            self._model = SentenceTransformer(
                str(folder),
                device=str(runtime.device(hardware.device)),
                trust_remote_code=False,
                local_files_only=True,
                model_kwargs={"use_safetensors": True},
            ).to(getattr(torch, hardware.precision))
        self._threads, self.tokenizer = hardware.threads, self._model.tokenizer
        self.window = self._model.max_seq_length if hasattr(self.tokenizer, "model_max_length") else None

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        with runtime.cpu_threads(self._threads):
            return self._model.encode(list(texts), show_progress_bar=False)


def _plain_pooling(folder: Path) -> str | None:
    """A key of `POOLINGS`, if the model does no more than pool an encoder's tokens."""
    modules = read_settings(folder / "modules.json")
    if not modules:
        return "mean"
    kinds = [
        each["type"].rpartition(".")[2]
        for each in modules
        if each["type"].startswith("sentence_transformers.")
    ]
    if (
        kinds not in (["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"])
        or len(kinds) < len(modules)
        or modules[0]["path"]
        or any(
            map(
                read_settings(folder / "config_sentence_transformers.json").get,
                ("default_prompt_name", "truncate_dim"),
            )
        )
    ):
        return None
    pooling = json.loads((folder / modules[1]["path"] / "config.json").read_bytes())
    older_names = {
        "pooling_mode_mean_tokens": "mean",
        "pooling_mode_max_tokens": "max",
        "pooling_mode_cls_token": "cls",
    }
    flagged = [
        older_names.get(name) for name, on in pooling.items() if name.startswith("pooling_mode_") and on
    ]
    modes = [pooling["pooling_mode"]] if "pooling_mode" in pooling else flagged
    return next((mode for mode in transformer.POOLINGS if modes == [mode]), None)


def _unit(vectors: Floats) -> Floats:
    return divide(vectors, np.linalg.norm(vectors, axis=-1, keepdims=True))


shared = lru_cache(maxsize=2)(SentenceEncoder)
