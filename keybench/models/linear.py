"""Linear layers through oneDNN, on the x86 CPUs and sizes at which that beats PyTorch's usual library."""

from functools import cached_property

import torch
from torch import Tensor, nn

# With few rows, the time goes into arranging the weights, which oneDNN does once. It is also ahead at any size
# where the usual library leaves AVX-512 unused, as on AMD's CPUs.
_MOST_ROWS = {"AVX2": 64, "AVX512": float("inf")}


class _Linear(nn.Linear):
    most_rows: float

    @cached_property
    def _arranged(self) -> Tensor:
        return torch.ops.mkldnn._reorder_linear_weight(self.weight, None)

    def forward(self, input: Tensor) -> Tensor:
        if not 0 < input.numel() <= self.most_rows * self.in_features:
            return super().forward(input)
        return torch.ops.mkldnn._linear_pointwise(
            input.contiguous(), self._arranged, self.bias, "none", [], ""
        )


def accelerate(network: nn.Module) -> None:
    """For prediction alone: the weights must not change afterwards."""
    most_rows = _MOST_ROWS.get(torch.backends.cpu.get_cpu_capability())
    if most_rows is None or not hasattr(torch.ops.mkldnn, "_linear_pointwise"):
        return
    for layer in network.modules():
        if type(layer) is nn.Linear and layer.weight.is_cpu and layer.weight.dtype == torch.float32:
            layer.__class__ = _Linear
            layer.most_rows = most_rows  # type: ignore[assignment]
