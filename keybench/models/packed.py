"""BERT and its kin on rows laid end to end, so that no work is spent on padding.

Every layer but attention treats each token alone. Attention runs once for all the rows of one length.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from keybench.arrays import ranges

_ARCHITECTURES = ("BertModel", "RobertaModel", "XLMRobertaModel", "CamembertModel")


def can_pack(network: Any) -> bool:
    return type(network).__name__ in _ARCHITECTURES and not (network.config.is_decoder or network.training)


def token_states(network: Any, rows: Sequence[Sequence[int]]) -> Sequence[Tensor]:
    """The last layer of each row, (its tokens, features). It is quickest with the rows sorted by length."""
    lengths = [len(row) for row in rows]
    reserved = network.embeddings.position_embeddings.padding_idx  # RoBERTa counts from just after this one
    positions = ranges(np.full(len(rows), 0 if reserved is None else reserved + 1), np.array(lengths))
    ids, places = (
        torch.from_numpy(each)[None].to(network.device) for each in (np.concatenate(rows), positions)
    )
    states = network.embeddings(input_ids=ids, token_type_ids=torch.zeros_like(ids), position_ids=places)[0]
    runs = [(len(list(equal)), length) for length, equal in groupby(lengths)]
    for layer in network.encoder.layer:
        states = layer.attention.output(_attended(layer.attention.self, states, runs), states)
        states = layer.output(layer.intermediate(states), states)
    return states.split(lengths)


def _attended(attention: Any, states: Tensor, runs: list[tuple[int, int]]) -> Tensor:
    """(tokens, features) to the same. A run is so many rows of such a length."""
    sizes = [count * length for count, length in runs]
    projections = [
        project(states).split(sizes) for project in (attention.query, attention.key, attention.value)
    ]
    attended = []
    for (count, length), *run in zip(runs, *projections, strict=True):
        heads = [each.view(count, length, attention.num_attention_heads, -1).transpose(1, 2) for each in run]
        attended.append(scaled_dot_product_attention(*heads).transpose(1, 2).reshape(count * length, -1))
    return torch.cat(attended)
