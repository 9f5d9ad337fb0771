"""A pretrained encoder with a head that rates spans of its input."""

from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from keybench.models import runtime
from keybench.models.runtime import NO_NOISE, Noise

_UNITS = 128
_VIEWS = 5  # of a span: the piece before it, its first, its mean, its last, and the piece after it


class Head(nn.Module):
    """A hidden layer over a span's pieces and features, beside one over the features alone."""

    def __init__(self, width: int, features: int) -> None:
        super().__init__()
        self.views = nn.Linear(width, _VIEWS * _UNITS, bias=False)
        self.features = nn.Linear(features + 1, 2 * _UNITS)
        self.output = nn.Linear(2 * _UNITS, 1)

    def forward(
        self,
        states: Tensor,
        lengths: Tensor,
        window: Tensor,
        first: Tensor,
        last: Tensor,
        features: Tensor,
        noise: Noise,
    ) -> Tensor:
        """`states` is (windows, positions, width). The arguments after `lengths`, and the result, are by span."""
        before, start, inside, end, after = self.views(noise.features(states)).chunk(_VIEWS, -1)
        span = (
            before[window, (first - 1).clamp(min=0)]
            + start[window, first]
            + _means(inside, window, first, last)
            + end[window, last]
            + after[window, torch.minimum(last + 1, lengths[window] - 1)]
        ) / _VIEWS**0.5
        fixed = states.detach()
        whole = _means(fixed, torch.arange(len(lengths), device=lengths.device), 0 * lengths, lengths - 1)
        likeness = functional.cosine_similarity(_means(fixed, window, first, last), whole[window])
        joint, alone = self.features(torch.cat([features, 5 * (likeness[:, None] - 0.6)], 1)).chunk(2, 1)
        return self.output(functional.gelu(torch.cat([span + joint, alone], 1)))[:, 0]


class SpanNetwork(nn.Module):
    """Only the head and the encoder's top `layers` learn. The head reads the middle and the last layer."""

    def __init__(self, encoder: Any, layers: int, features: int, seed: int) -> None:
        super().__init__()
        # Its own dropout stays off, since it would draw on the global generator.
        self.encoder = encoder.eval().requires_grad_(False)
        stack = max((part for part in encoder.modules() if isinstance(part, nn.ModuleList)), key=len)
        stack[max(len(stack) - layers, 0) :].requires_grad_(True)
        head = partial(Head, 2 * encoder.config.hidden_size, features)
        self.head = runtime.initialized(head, seed).to(encoder.device)

    def forward(
        self,
        pieces: Tensor,
        lengths: Tensor,
        window: Tensor,
        first: Tensor,
        last: Tensor,
        features: Tensor,
        noise: Noise = NO_NOISE,
    ) -> Tensor:
        """The log-odds of each span of a `Stack`."""
        is_real = torch.arange(pieces.shape[1], device=pieces.device) < lengths[:, None]
        layers = self.encoder(pieces, attention_mask=is_real, output_hidden_states=True).hidden_states
        read = [
            functional.layer_norm(each, each.shape[-1:]) for each in (layers[len(layers) // 2], layers[-1])
        ]
        return self.head(torch.cat(read, -1), lengths, window, first, last, features, noise)

    def loss(
        self,
        pieces: Tensor,
        lengths: Tensor,
        window: Tensor,
        first: Tensor,
        last: Tensor,
        choice: Tensor,
        features: Tensor,
        labels: Tensor,
        noise: Noise,
    ) -> tuple[Tensor, int]:
        """Cross-entropy, summed over the choices, by which `features` and `labels` are."""
        log_odds = pooled(
            self(pieces, lengths, window, first, last, features[choice], noise), choice, len(labels)
        )
        return functional.binary_cross_entropy_with_logits(log_odds, labels, reduction="sum"), len(labels)


def pooled(log_odds: Tensor, choice: Tensor, choices: int) -> Tensor:
    """(spans,) to (choices,): the logarithm of the mean odds of each one's occurrences."""
    empty = log_odds.new_zeros(choices)
    highest = empty.scatter_reduce(0, choice, log_odds.detach(), "amax", include_self=False)
    odds = (log_odds - highest[choice]).exp()
    return highest + empty.scatter_reduce(0, choice, odds, "mean", include_self=False).log()


def _means(values: Tensor, window: Tensor, first: Tensor, last: Tensor) -> Tensor:
    """(windows, positions, width) to (spans, width)."""
    sums = functional.pad(values.cumsum(1), (0, 0, 1, 0))
    return (sums[window, last + 1] - sums[window, first]) / (last + 1 - first)[:, None]
