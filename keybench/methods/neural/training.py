"""The training loop, with early stopping and checkpoints."""

import copy
import json
import logging
import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from keybench.arrays import Ints
from keybench.errors import InputError
from keybench.files import atomic
from keybench.methods.neural.settings import Schedule
from keybench.models.runtime import NO_NOISE, Noise, seeded
from keybench.progress import progress

logger = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 60
_GRADIENT_NORM = 2.0
_AVERAGED_SHARE, _AVERAGED_MOST = 0.1, 1000  # of the steps so far


class Rows(Protocol):
    """Numbered training examples."""

    train: Ints
    validation: Ints

    def batches(self, rows: Ints, size: int, shuffle: np.random.Generator | None = None) -> list[Ints]: ...

    def read(self, rows: Ints) -> Sequence[np.ndarray]:
        """The arguments of the network's `loss`."""


@dataclass
class History:
    """How far training has come. Losses are means over their terms, one for each finished epoch."""

    step: int = 0
    loss_sum: float = 0.0  # within the current epoch, as is `terms`
    terms: int = 0
    training: list[float] = field(default_factory=list)
    validation: list[float] = field(default_factory=list)

    @property
    def epochs(self) -> int:
        return len(self.validation)

    @property
    def best_epoch(self) -> int:
        return int(np.argmin(self.validation)) + 1 if self.validation else 0

    @property
    def stale_epochs(self) -> int:
        return self.epochs - self.best_epoch

    def curves(self) -> dict[str, list[float]]:
        return {"training": self.training, "validation": self.validation}

    @property
    def outcome(self) -> str:
        return f"Epoch {self.best_epoch} of {self.epochs} had the lowest validation loss."


def learned(network: nn.Module) -> dict[str, nn.Parameter]:
    """The weights that aren't frozen."""
    return {name: weight for name, weight in network.named_parameters() if weight.requires_grad}


@torch.no_grad()
def set_learned(network: nn.Module, values: Mapping[str, Any], prefix: str = "") -> None:
    for name, weight in learned(network).items():
        weight.copy_(torch.as_tensor(values[prefix + name]))


def _copy(network: nn.Module) -> nn.Module:
    """A copy that shares the frozen weights."""
    frozen = {id(weight): weight for weight in network.parameters() if not weight.requires_grad}
    return copy.deepcopy(network, frozen)


def _optimizer(network: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    by_rate: dict[float, list[nn.Parameter]] = {}
    for name, weight in learned(network).items():
        rate = dict(schedule.own_rates).get(name.partition(".")[0], schedule.learning_rate)
        by_rate.setdefault(rate, []).append(weight)
    groups = [{"params": weights, "full_rate": rate} for rate, weights in by_rate.items()]
    if schedule.optimizer == "adam":
        return torch.optim.Adam(groups, fused=True)
    return torch.optim.RMSprop(groups, alpha=0.9, eps=1e-6)


class Trainer:
    """Trains a network that has `loss(*what the examples read, noise) -> (sum, number of terms)`.

    What is validated and kept is a running average of the weights. Batches and dropout follow from the
    seed and the step alone, so a resumed training equals an unbroken one.
    """

    def __init__(
        self, network: nn.Module, examples: Rows, schedule: Schedule, seed: int, checkpoint: Path | None
    ) -> None:
        self.examples, self.schedule, self.seed, self.checkpoint = examples, schedule, seed, checkpoint
        self.current, self.average, self.best = network, _copy(network), _copy(network)
        self.device = next(network.parameters()).device
        self.history = History()
        self.optimizer = _optimizer(network, schedule)
        self._is_changing = False  # whether weights, optimizer and history may be out of step
        self._saved_at = time.monotonic()

    def train(self, label: str, dropout: float) -> nn.Module:
        """The network as it was after the epoch with the lowest validation loss."""
        if self.checkpoint and self.checkpoint.exists():
            self._resume(self.checkpoint)
            logger.info("%s: resuming after step %d.", label, self.history.step)
        history, schedule = self.history, self.schedule
        try:
            while history.epochs < schedule.epochs and history.stale_epochs < schedule.patience:
                self._run_epoch(f"{label}, epoch {history.epochs + 1} of at most {schedule.epochs}", dropout)
                self._finish_epoch()
                logger.debug("%s: %s", label, history)
        except KeyboardInterrupt:
            if not self._is_changing:
                self._save()
            raise
        return self.best

    def _run_epoch(self, label: str, dropout: float) -> None:
        history = self.history
        shuffle = np.random.default_rng([self.seed, history.epochs])
        batches = self.examples.batches(self.examples.train, self.schedule.batch_size, shuffle)
        done = history.step - history.epochs * len(batches)
        with progress(label, len(batches)) as advance:
            advance(done)
            for rows in batches[done:]:
                self._learn(rows, Noise(dropout, seeded(self.device, self.seed, history.step)))
                if time.monotonic() - self._saved_at >= CHECKPOINT_SECONDS:
                    self._save()
                advance(1)

    def _loss(self, network: Any, rows: Ints, noise: Noise) -> tuple[Tensor, int]:
        return network.loss(
            *(torch.from_numpy(each).to(self.device) for each in self.examples.read(rows)), noise
        )

    def _learn(self, rows: Ints, noise: Noise) -> None:
        loss, terms = self._loss(self.current, rows, noise)
        if not math.isfinite(loss.item()):
            raise InputError(f"Training diverged at step {self.history.step + 1}. Lower its learning_rate.")
        self.optimizer.zero_grad()
        (loss / terms).backward()
        nn.utils.clip_grad_norm_(self.current.parameters(), _GRADIENT_NORM)
        for group in self.optimizer.param_groups:
            group["lr"] = group["full_rate"] * min(1, (self.history.step + 1) / self.schedule.warm_up)
        self._is_changing = True
        self.optimizer.step()
        share = 1 / min(1 + _AVERAGED_SHARE * self.history.step, _AVERAGED_MOST)
        with torch.no_grad():
            current = learned(self.current)
            for name, average in learned(self.average).items():
                average.lerp_(current[name], share)
        self.history.step += 1
        self.history.loss_sum += loss.item()
        self.history.terms += terms
        self._is_changing = False

    @torch.no_grad()
    def _finish_epoch(self) -> None:
        history = self.history
        batches = self.examples.batches(self.examples.validation, self.schedule.batch_size)
        losses, terms = zip(*(self._loss(self.average, rows, NO_NOISE) for rows in batches), strict=True)
        self._is_changing = True
        history.validation.append(sum(map(float, losses)) / sum(terms))
        history.training.append(history.loss_sum / history.terms)
        history.loss_sum, history.terms = 0.0, 0
        if not history.stale_epochs:
            set_learned(self.best, learned(self.average))
        self._is_changing = False
        self._save()

    def _networks(self) -> nn.Module:
        return nn.ModuleDict({"current": self.current, "average": self.average, "best": self.best})

    def _save(self) -> None:
        if self.checkpoint is None:
            return
        tensors = {name: weight.detach() for name, weight in learned(self._networks()).items()}
        for index, moments in self.optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer.{index}.{name}": value for name, value in moments.items()}
        # Copies, since cuDNN keeps an LSTM's weights in one buffer, and safetensors refuses shared memory.
        tensors = {name: tensor.to("cpu", copy=True) for name, tensor in tensors.items()}
        with atomic(self.checkpoint) as unfinished:
            save_file(tensors, unfinished, {"history": json.dumps(asdict(self.history))})
        self._saved_at = time.monotonic()

    def _resume(self, checkpoint: Path) -> None:
        with safe_open(checkpoint, "pt") as saved:
            self.history = History(**json.loads(saved.metadata()["history"]))
            tensors = {name: saved.get_tensor(name).clone() for name in saved.keys()}  # noqa: SIM118
        moments: dict[int, dict[str, Tensor]] = {}
        for name in [name for name in tensors if name.startswith("optimizer.")]:
            _, index, moment = name.split(".")
            moments.setdefault(int(index), {})[moment] = tensors.pop(name)
        set_learned(self._networks(), tensors)
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
