"""A pretrained network with its tokenizer, ready to run."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor

from keybench.models import batching, loading, runtime
from keybench.models.hub import Checkpoint
from keybench.models.settings import Hardware, Kind

Rows = Sequence[Sequence[int]]  # token ids, with the special tokens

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
        encoder = self.network.get_encoder() if self.network.config.is_encoder_decoder else self.network
        states: list[Any] = [None] * len(rows)
        with self.running():
            for indices, ids, mask in self.batches(rows):
                batch = encoder(input_ids=ids, attention_mask=mask).last_hidden_state.float()
                for index, row in zip(indices, batch, strict=True):
                    states[index] = row[: len(rows[index])]
        return states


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
    transformer = load(checkpoint, kind, hardware, layers)
    transformer.network.requires_grad_(False)
    return transformer
