"""A pretrained network with its tokenizer, ready to run."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor

from keybench.errors import SetupError
from keybench.models import batching, linear, loading, packed, runtime
from keybench.models.hub import ONNX, SAFETENSORS, Checkpoint, files_in
from keybench.models.onnx import OnnxEncoder
from keybench.models.settings import Hardware, Kind

Rows = Sequence[Any]  # each a list or an array of token ids, with the special tokens
POOLINGS: dict[str, Callable[[Tensor], Tensor]] = {
    "mean": lambda states: states.mean(0),
    "max": lambda states: states.amax(0),
    "cls": lambda states: states[0].clone(),
}

# On a CPU, larger batches outgrow its caches and get slower.
_CPU_BATCH_TOKENS, _GPU_BATCH_TOKENS = 1024, 16384


@dataclass(frozen=True, eq=False)
class Transformer:
    network: Any
    tokenizer: Any
    window: int  # the most tokens that it reads at once, with the special ones
    device: torch.device
    threads: int | None = None
    _lock: Any = field(default_factory=threading.RLock)  # a tokenizer keeps its settings between calls

    @property
    def batch_tokens(self) -> int:
        return _CPU_BATCH_TOKENS if self.device.type == "cpu" else _GPU_BATCH_TOKENS

    @contextmanager
    def running(self) -> Iterator[None]:
        """For prediction: one caller at a time, and no gradients."""
        with self._lock, runtime.cpu_threads(self.threads), torch.inference_mode():
            yield

    def encode(self, texts: Sequence[str], most: int | None = None) -> tuple[list[list[int]], list[bool]]:
        """Each text's ids with the special tokens, cut to `most` or to the window, and whether it was cut."""
        if not texts:
            return [], []
        most = most or self.window
        with self._lock:
            rows = self.tokenizer(list(texts), truncation=True, max_length=most + 1)["input_ids"]
            is_cut = [len(row) > most for row in rows]
            for index in (index for index, cut in enumerate(is_cut) if cut):
                rows[index] = self.tokenizer(texts[index], truncation=True, max_length=most)["input_ids"]
        return rows, is_cut

    def require_offsets(self) -> None:
        if not self.tokenizer.is_fast:
            raise SetupError(
                f"The model's {type(self.tokenizer).__name__} doesn't say where in a text its tokens stand. "
                "Name a model that has a tokenizer.json."
            )

    def encode_with_offsets(self, text: str) -> tuple[np.ndarray, np.ndarray, bool]:
        """As `encode`, with the [start, end) in the text of each token. Special tokens have (0, 0)."""
        self.require_offsets()
        with self._lock:
            [encoded] = self.tokenizer([text], truncation=True, max_length=self.window).encodings
        return np.array(encoded.ids), np.array(encoded.offsets), bool(encoded.overflowing)

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text's ids, uncut and without special tokens."""
        if not texts:
            return []
        with self._lock:
            return self.tokenizer(list(texts), add_special_tokens=False, verbose=False)["input_ids"]

    def padded(self, rows: Rows) -> tuple[Tensor, Tensor]:
        """Ids and attention mask, both (rows, longest), on the device."""
        ids, mask = batching.padded(rows, self.tokenizer.pad_token_id or 0)
        return torch.from_numpy(ids).to(self.device), torch.from_numpy(mask).to(self.device)

    def batches(self, rows: Rows, tokens: int | None = None) -> Iterator[tuple[list[int], Tensor, Tensor]]:
        """Rows of about the same length: their indices, ids and attention mask."""
        for indices in batching.by_length([len(row) for row in rows], tokens or self.batch_tokens):
            yield indices, *self.padded([rows[index] for index in indices])

    def token_states(self, rows: Rows) -> list[Tensor]:
        """The encoder's last layer: for each row, (its tokens, features) in 32-bit floats."""
        return self._for_each_row(rows, lambda states: states)

    def pooled(self, rows: Rows, pooling: str) -> np.ndarray:
        """(rows, features): the encoder's last layer, reduced by one of the `POOLINGS`."""
        return torch.stack(self._for_each_row(rows, POOLINGS[pooling])).cpu().numpy()

    def label_probabilities(self, pairs: Sequence[tuple[str, str]]) -> tuple[np.ndarray, list[bool]]:
        """A classifier's (pairs, labels), and whether each pair was cut. Its longer text is cut first."""
        probabilities = np.zeros((len(pairs), self.network.config.num_labels))
        if not pairs:
            return probabilities, []
        self.require_offsets()
        with self.running():
            encoded = self.tokenizer(
                *map(list, zip(*pairs, strict=True)), truncation=True, max_length=self.window
            )
            for indices, ids, mask in self.batches(encoded["input_ids"]):
                inputs = {"input_ids": ids, "attention_mask": mask}
                if "token_type_ids" in encoded:
                    types, _ = batching.padded([encoded["token_type_ids"][index] for index in indices], 0)
                    inputs["token_type_ids"] = torch.from_numpy(types).to(self.device)
                probabilities[indices] = self.network(**inputs).logits.float().softmax(-1).cpu().numpy()
        return probabilities, [bool(each.overflowing) for each in encoded.encodings]

    def _for_each_row(self, rows: Rows, reduce: Callable[[Tensor], Tensor]) -> list[Tensor]:
        results: list[Any] = [None] * len(rows)
        with self.running():
            for indices, batch in self._encoded_batches(rows):
                for index, states in zip(indices, batch, strict=True):
                    results[index] = reduce(states[: len(rows[index])].float())
        return results

    def _encoded_batches(self, rows: Rows) -> Iterator[tuple[list[int], Iterable[Tensor]]]:
        # A GPU would wait for the many small calls to attention.
        if self.device.type == "cpu" and packed.can_pack(self.network):
            for indices in batching.end_to_end([len(row) for row in rows], self.batch_tokens):
                yield indices, packed.token_states(self.network, [rows[index] for index in indices])
            return
        encoder = self.network.get_encoder() if self.network.config.is_encoder_decoder else self.network
        for indices, ids, mask in self.batches(rows):
            yield indices, encoder(input_ids=ids, attention_mask=mask).last_hidden_state


def load(checkpoint: Checkpoint, kind: Kind, hardware: Hardware, layers: int | None = None) -> Transformer:
    """A copy of the caller's own, as fine-tuning needs. Dropout is off until `network.train()`."""
    device = runtime.device(hardware.device)
    with loading.reading(checkpoint) as folder:
        network = loading.read_network(folder, kind, getattr(torch, hardware.precision), layers)
        tokenizer = loading.read_tokenizer(folder)
    window = loading.window(tokenizer, loading.positions(network))
    return Transformer(network.to(device).eval(), tokenizer, window, device, hardware.threads)


@lru_cache(maxsize=3)
def shared(checkpoint: Checkpoint, kind: Kind, hardware: Hardware, layers: int | None) -> Transformer:
    """For prediction only. The models used last stay in memory."""
    with loading.reading(checkpoint) as folder:
        exports = files_in(folder, ONNX)
        if exports and not files_in(folder, SAFETENSORS) and kind == "encoder" and layers is None:
            network = OnnxEncoder(exports[0], loading.read_config(folder), hardware)
            tokenizer = loading.read_tokenizer(folder)
            window = loading.window(tokenizer, getattr(network.config, "max_position_embeddings", None))
            return Transformer(network, tokenizer, window, torch.device("cpu"))
    transformer = load(checkpoint, kind, hardware, layers)
    linear.accelerate(transformer.network.requires_grad_(False))
    return transformer
