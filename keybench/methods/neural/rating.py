"""Training a `SpanNetwork`, and rating with it."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import torch

from keybench.arrays import Floats, Ints, divide
from keybench.errors import InputError
from keybench.methods.base import Training
from keybench.methods.neural.batching import by_length, checksum, split
from keybench.methods.neural.settings import FineTuning, Schedule
from keybench.methods.neural.span_network import SpanNetwork, pooled
from keybench.methods.neural.training import Trainer, learned, set_learned
from keybench.methods.neural.windows import Choices, Table, Window, stacked, windows_of
from keybench.methods.state import State
from keybench.models import runtime, transformer
from keybench.models.hub import Checkpoint
from keybench.models.settings import Hardware

_HEAD_RATE = 1e-3
_RATE_TIMES_WIDTH = 0.05
_WARM_UP_SHARE = 0.1  # of an epoch
_WINDOWS_AT_ONCE = 4
_WEIGHTS = "network."


class LabelledWindows:
    """The windows of all training documents, with one table of their choices' features and labels."""

    def __init__(self, batches: Iterable[tuple[Choices, Floats]], encoder: transformer.Transformer) -> None:
        self._windows: list[Window] = []
        tables: list[Table] = []
        labels, checksums = [], []
        for choices, batch_labels in batches:
            earlier, texts = sum(map(len, tables)), [checksum(item.text) for item in choices.corpus.items]
            for window in windows_of(choices, encoder.tokenizer, encoder.window):
                self._windows.append(window._replace(choice=window.choice + earlier))
                checksums.append(texts[window.item])
            tables.append(choices.features)
            labels.append(batch_labels)
        self.train, self.validation = split(np.array(checksums))
        if not any(map(np.any, labels)):
            raise InputError(
                "The gold matches nothing in the training texts, so there is nothing to learn from. "
                "Check that it is in their language."
            )
        self.documents = [len(np.unique(np.take(checksums, rows))) for rows in (self.train, self.validation)]
        self._features, self._labels = np.concatenate(tables), np.concatenate(labels, dtype=np.float32)
        self.base_log_odds = float(np.log((self._labels.sum() + 1) / ((1 - self._labels).sum() + 1)))
        self._lengths = np.array([len(window.pieces) for window in self._windows])
        self.scaling = np.stack(
            [self._features.mean(0, np.float64), divide(1, self._features.std(0, np.float64).round(6))]
        )

    def batches(self, rows: Ints, size: int, shuffle: np.random.Generator | None = None) -> list[Ints]:
        return by_length(rows, [self._lengths], size, shuffle)

    def read(self, rows: Ints) -> list[np.ndarray]:
        *spans, choice = stacked([self._windows[row] for row in rows])
        used, choice = np.unique(choice, return_inverse=True)
        return [*spans, choice, _standardised(self._features[used], self.scaling), self._labels[used]]


def fine_tune(
    settings: FineTuning, start: Checkpoint, batches: Iterable[tuple[Choices, Floats]], training: Training
) -> State:
    """`batches` holds choices, and for each one a label from 0 to 1. `Rater` reads the state."""
    encoder = _encoder(start, settings)
    examples = LabelledWindows(batches, encoder)
    network = SpanNetwork(encoder.network, settings.layers, examples.scaling.shape[1], training.seed)
    network.head.output.bias.data.fill_(examples.base_log_odds)
    schedule = Schedule(
        settings.epochs,
        settings.patience,
        settings.batch_size,
        "adam",
        settings.learning_rate or _RATE_TIMES_WIDTH / encoder.network.config.hidden_size,
        own_rates=(("head", _HEAD_RATE),),
        warm_up=1 + int(_WARM_UP_SHARE * len(examples.train) / settings.batch_size),
    )
    checkpoint = training.workspace and training.workspace / "ranker.safetensors"
    trainer = Trainer(network, examples, schedule, training.seed, checkpoint)
    with runtime.cpu_threads(settings.threads):
        best = trainer.train(f"Fine-tuning {start.name}", settings.dropout)
    trained, validated = examples.documents
    note = f"Fine-tuned {start.name} on {trained:,} documents and validated on {validated:,}."
    return State(
        {_WEIGHTS + name: weight.detach().cpu().numpy() for name, weight in learned(best).items()},
        start=start.record(),
        scaling=examples.scaling,
        report={
            "notes": [f"{note} {trainer.history.outcome}"],
            "curves": {"Ranker loss": trainer.history.curves()},
        },
    )


class Rater:
    """A fine-tuned network. Its frozen weights come from the model that it started from."""

    def __init__(self, settings: FineTuning, start: Checkpoint, state: State) -> None:
        self._encoder = encoder = _encoder(start, settings)
        self._scaling = state["scaling"]
        self._network = SpanNetwork(encoder.network, settings.layers, self._scaling.shape[1], seed=0)
        set_learned(self._network, state, _WEIGHTS)

    def rate(self, choices: Choices) -> Floats:
        """The log-odds of each choice."""
        features, device = _standardised(choices.features, self._scaling), self._encoder.device
        log_odds, rated = [], []
        with self._encoder.running():
            windows = list(windows_of(choices, self._encoder.tokenizer, self._encoder.window))
            lengths = np.array([len(window.pieces) for window in windows])
            for rows in by_length(np.arange(len(windows)), [lengths], _WINDOWS_AT_ONCE):
                *spans, choice = stacked([windows[row] for row in rows])
                inputs = (torch.from_numpy(each).to(device) for each in (*spans, features[choice]))
                log_odds.append(self._network(*inputs).cpu())
                rated.append(torch.from_numpy(choice))
        return pooled(torch.cat(log_odds).double(), torch.cat(rated), len(features)).numpy()


def _encoder(start: Checkpoint, settings: FineTuning) -> transformer.Transformer:
    encoder = transformer.load(start, "encoder", Hardware(settings.device, threads=settings.threads))
    encoder.require_offsets()
    return replace(encoder, window=min(encoder.window, settings.window))


def _standardised(features: Table, scaling: Floats) -> Table:
    mean, scale = scaling
    return ((features - mean) * scale).clip(-5, 5).astype(np.float32)
