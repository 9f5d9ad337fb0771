"""The training loop, with early stopping and checkpoints."""

import copy
import json
import logging
import math
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from keybench.errors import InputError
from keybench.files import atomic
from keybench.methods.neural.examples import Examples, Ids
from keybench.methods.neural.settings import Schedule
from keybench.models.runtime import NO_NOISE, Noise, seeded
from keybench.progress import progress

logger = logging.getLogger(__name__)

CHECKPOINT_STEPS = 200
_GRADIENT_NORM = 2.0
_AVERAGED_SHARE, _AVERAGED_MOST = 0.1, 1000  # of the steps so far


@dataclass
class History:
    """How far training has come. Losses are means per target token, one for each finished epoch."""

    step: int = 0
    loss_sum: float = 0.0  # within the current epoch, as is `terms`
    terms: int = 0
    training: list[float] = field(default_factory=list)
    validation: list[float] = field(default_factory=list)

    @property
    def best_epoch(self) -> int:
        return int(np.argmin(self.validation)) + 1 if self.validation else 0

    @property
    def stale_epochs(self) -> int:
        return len(self.validation) - self.best_epoch

    def curves(self) -> dict[str, list[float]]:
        return {"training": self.training, "validation": self.validation}


class Trainer:
    """Trains a network that has `loss(source, target, category, noise) -> (sum, number of terms)`.

    What is validated and kept is a running average of the weights. Batches and dropout follow from the
    seed and the step alone, so a resumed training equals an unbroken one.
    """

    def __init__(
        self, network: nn.Module, examples: Examples, schedule: Schedule, seed: int, checkpoint: Path | None
    ) -> None:
        self.examples, self.schedule, self.seed, self.checkpoint = examples, schedule, seed, checkpoint
        self.current, self.average, self.best = network, copy.deepcopy(network), copy.deepcopy(network)
        self.device = next(network.parameters()).device
        self.history = History()
        self.optimizer = (
            torch.optim.Adam(network.parameters(), schedule.learning_rate, fused=True)
            if schedule.optimizer == "adam"
            else torch.optim.RMSprop(network.parameters(), schedule.learning_rate, alpha=0.9, eps=1e-6)
        )

    def train(self, label: str, dropout: float) -> nn.Module:
        """The network as it was after the epoch with the lowest validation loss."""
        if self.checkpoint and self.checkpoint.exists():
            self._resume(self.checkpoint)
            logger.info("%s: resuming after step %d.", label, self.history.step)
        history, schedule = self.history, self.schedule
        while (
            epoch := len(history.validation)
        ) < schedule.epochs and history.stale_epochs < schedule.patience:
            shuffle = np.random.default_rng([self.seed, epoch])
            batches = self.examples.batches(self.examples.train, schedule.batch_size, shuffle)
            done = history.step - epoch * len(batches)
            with progress(
                f"{label}, epoch {epoch + 1} of at most {schedule.epochs}", len(batches)
            ) as advance:
                advance(done)
                for rows in batches[done:]:
                    self._learn(rows, Noise(dropout, seeded(self.device, self.seed, history.step)))
                    if history.step % CHECKPOINT_STEPS == 0:
                        self._save()
                    advance(1)
            self._finish_epoch()
            logger.debug("%s: %s", label, history)
        return self.best

    def _loss(self, network: Any, rows: Ids, noise: Noise) -> tuple[Tensor, int]:
        return network.loss(
            *(torch.from_numpy(ids).to(self.device) for ids in self.examples.read(rows)), noise
        )

    def _learn(self, rows: Ids, noise: Noise) -> None:
        loss, terms = self._loss(self.current, rows, noise)
        if not math.isfinite(loss.item()):
            raise InputError(f"Training diverged at step {self.history.step + 1}. Lower its learning_rate.")
        self.optimizer.zero_grad()
        (loss / terms).backward()
        nn.utils.clip_grad_norm_(self.current.parameters(), _GRADIENT_NORM)
        self.optimizer.step()
        share = 1 / min(1 + _AVERAGED_SHARE * self.history.step, _AVERAGED_MOST)
        with torch.no_grad():
            for average, current in zip(self.average.parameters(), self.current.parameters(), strict=True):
                average.lerp_(current, share)
        self.history.step += 1
        self.history.loss_sum += loss.item()
        self.history.terms += terms

    @torch.no_grad()
    def _finish_epoch(self) -> None:
        history = self.history
        batches = self.examples.batches(self.examples.validation, self.schedule.batch_size)
        losses, terms = zip(*(self._loss(self.average, rows, NO_NOISE) for rows in batches), strict=True)
        history.validation.append(sum(map(float, losses)) / sum(terms))
        history.training.append(history.loss_sum / history.terms)
        history.loss_sum, history.terms = 0.0, 0
        if not history.stale_epochs:
            self.best.load_state_dict(self.average.state_dict())
        self._save()

    def _networks(self) -> nn.Module:
        return nn.ModuleDict({"current": self.current, "average": self.average, "best": self.best})

    def _save(self) -> None:
        if self.checkpoint is None:
            return
        tensors = dict(self._networks().state_dict())
        for index, moments in self.optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer.{index}.{name}": value for name, value in moments.items()}
        # Copies, since cuDNN keeps an LSTM's weights in one buffer, and safetensors refuses shared memory.
        tensors = {name: tensor.to("cpu", copy=True) for name, tensor in tensors.items()}
        with atomic(self.checkpoint) as unfinished:
            save_file(tensors, unfinished, {"history": json.dumps(asdict(self.history))})

    def _resume(self, checkpoint: Path) -> None:
        with safe_open(checkpoint, "pt") as saved:
            self.history = History(**json.loads(saved.metadata()["history"]))
            tensors = {name: saved.get_tensor(name).clone() for name in saved.keys()}  # noqa: SIM118
        moments: dict[int, dict[str, Tensor]] = {}
        for name in [name for name in tensors if name.startswith("optimizer.")]:
            _, index, moment = name.split(".")
            moments.setdefault(int(index), {})[moment] = tensors.pop(name)
        self._networks().load_state_dict(tensors)
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
