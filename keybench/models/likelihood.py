"""How likely a sequence-to-sequence model finds many targets, given one source.

Targets that begin alike share their first tokens in a prefix tree, and the decoder reads a whole tree in one pass.
Each node attends to its ancestors alone, and takes its depth as its position.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers.modeling_outputs import BaseModelOutput

from keybench.arrays import Floats
from keybench.models.transformer import Rows, Transformer

Target = tuple[int, ...]

# The architectures whose positions can be replaced. Others read one target a pass.
_RELATIVE, _ABSOLUTE = ("t5", "mt5"), ("bart", "mbart")
_MOST_NODES = 1024  # each has a row of logits, and attention grows with their square


class _Tree:
    def __init__(self, start: int) -> None:
        self.tokens, self.depths = [start], [0]
        self.paths: dict[Target, list[int]] = {}  # the node that predicts each of a target's tokens
        self._children: dict[tuple[int, int], int] = {}

    def add(self, target: Target) -> None:
        path = [0]
        for token in target[:-1]:
            node = self._children.setdefault((path[-1], token), len(self.tokens))
            if node == len(self.tokens):
                self.tokens.append(token)
                self.depths.append(len(path))
            path.append(node)
        self.paths[target] = path

    def ancestors(self) -> Tensor:
        """(nodes, nodes): whether the column is the row's node or lies on the way to it."""
        seen = np.eye(len(self.tokens), dtype=bool)
        for (parent, _), node in self._children.items():  # parents come first
            seen[node] |= seen[parent]
        return torch.from_numpy(seen)


def log_probabilities(model: Transformer, source: Tensor, targets: Rows) -> list[Floats]:
    """Of each token of each target, after the decoder's start token. `source` is from `model.token_states`."""
    network = model.network
    found: dict[Target, Floats] = {(): np.zeros(0)}
    encoded = BaseModelOutput(last_hidden_state=source[None].to(network.dtype))
    room = min(_MOST_NODES, model.window) if network.config.model_type in _RELATIVE + _ABSOLUTE else 0
    with model.running():
        for tree in _trees(targets, network.generation_config.decoder_start_token_id, room):
            with _at_depths(network, tree.depths):
                logits = network(
                    encoder_outputs=encoded,
                    decoder_input_ids=torch.tensor([tree.tokens], device=model.device),
                    decoder_attention_mask=_mask(tree, network) if room else None,
                    use_cache=False,
                ).logits[0]
            nodes, tokens = np.concatenate(list(tree.paths.values())), np.concatenate(list(tree.paths))
            values = (
                (logits[nodes, tokens].float() - logits.float().logsumexp(-1)[nodes]).cpu().double().numpy()
            )
            ends = np.cumsum([len(target) for target in tree.paths])
            found |= dict(zip(tree.paths, np.split(values, ends[:-1]), strict=True))
    return [found[tuple(target)] for target in targets]


def _trees(targets: Sequence[Sequence[int]], start: int, room: int) -> Iterator[_Tree]:
    """Each has at most `room` nodes, or else one target."""
    tree = _Tree(start)
    for target in sorted({tuple(target) for target in targets if target}):
        if tree.paths and len(tree.tokens) + len(target) > room:
            yield tree
            tree = _Tree(start)
        tree.add(target)
    if tree.paths:
        yield tree


def _mask(tree: _Tree, network: Any) -> Tensor:
    """To add to the attention's scores."""
    mask = torch.where(tree.ancestors(), 0, torch.finfo(network.dtype).min)
    return mask[None, None].to(network.device, network.dtype)


def _at_depths(network: Any, depths: list[int]) -> AbstractContextManager[Any]:
    """Meanwhile, the decoder's nth token has the position `depths[n]`."""
    decoder = network.get_decoder()
    if network.config.model_type in _RELATIVE:
        bias = decoder.block[0].layer[0].SelfAttention.relative_attention_bias  # gives (queries, keys, heads)
        return bias.register_forward_hook(lambda _, __, table: table[depths][:, depths])
    if network.config.model_type in _ABSOLUTE:
        return decoder.embed_positions.register_forward_hook(lambda _, __, table: table[..., depths, :])
    return nullcontext()
