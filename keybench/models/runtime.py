"""PyTorch without its global state: every random number comes from a generator of our own."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from keybench.errors import SetupError

Network = TypeVar("Network", bound=nn.Module)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def device(name: str | None) -> torch.device:
    """The device that the user named, or else the best."""
    if name is None:
        return best_device()
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).strip().partition("\n")[0][:200]
        raise SetupError(f"PyTorch can't use the device {name!r} ({reason}). Try device=cpu.") from error


@contextmanager
def cpu_threads(count: int | None) -> Iterator[None]:
    """Sums round differently with the number of threads. None leaves it to PyTorch."""
    before = torch.get_num_threads()
    torch.set_num_threads(count or before)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def seeded(device: torch.device, *entropy: int) -> torch.Generator:
    seed = np.random.SeedSequence(entropy).generate_state(1)[0]
    return torch.Generator(device).manual_seed(int(seed))


def _without_weights(build: Callable[[], Network]) -> Network:
    with torch.device("meta"):  # layers would draw their weights from the global generator
        return build()


def initialized(build: Callable[[], Network], seed: int) -> Network:
    """Biases are 0, and a matrix with n columns is uniform with variance 1 / n."""
    network = _without_weights(build).to_empty(device="cpu")
    generator = seeded(torch.device("cpu"), seed)
    for parameter in network.parameters():
        bound = (3 / parameter[0].numel()) ** 0.5 if parameter.dim() > 1 else 0.0
        nn.init.uniform_(parameter, -bound, bound, generator)
    return network.to(best_device())


def weight_arrays(network: nn.Module, prefix: str) -> dict[str, np.ndarray]:
    return {prefix + name: weight.cpu().numpy() for name, weight in network.state_dict().items()}


def restored(build: Callable[[], Network], state: Mapping[str, Any], prefix: str) -> Network:
    """For prediction, in double precision: rounding that varies with the batch is then negligible."""
    network = _without_weights(build)
    network.load_state_dict(
        {name: torch.tensor(state[prefix + name]) for name in network.state_dict()}, assign=True
    )
    return network.requires_grad_(False).to(best_device(), torch.float64)


class Noise:
    """Dropout. Without a generator, as in validation and prediction, it changes nothing."""

    def __init__(self, rate: float = 0.0, generator: torch.Generator | None = None) -> None:
        self.rate, self.generator = rate, generator

    def features(self, values: Tensor) -> Tensor:
        """(rows, ..., features): a row loses the same features at every position."""
        if self.generator is None:
            return values
        shape = (len(values), *[1] * (values.dim() - 2), values.shape[-1])
        kept = torch.rand(shape, generator=self.generator, device=values.device) >= self.rate
        return values * (kept / (1 - self.rate))

    def tokens(self, ids: Tensor, unknown: int) -> Tensor:
        """Hides whole tokens, a third as often as features."""
        if self.generator is None:
            return ids
        hidden = torch.rand(ids.shape, generator=self.generator, device=ids.device) < self.rate / 3
        return ids.masked_fill(hidden, unknown)


NO_NOISE = Noise()
