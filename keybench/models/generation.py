"""Texts from a sequence-to-sequence model, several sources at a time, each with lengths of its own."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import torch
import transformers
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers.modeling_outputs import BaseModelOutput

from keybench.models import loading
from keybench.models.transformer import Rows, Transformer


class Lengths(NamedTuple):
    """In tokens, without the one that ends a text."""

    least: int
    most: int


class Hypothesis(NamedTuple):
    text: str
    tokens: int
    is_cut_off: bool  # it reached its most tokens


def generate(
    model: Transformer, sources: Rows, lengths: Sequence[Lengths], changes: Mapping[str, Any], special: str
) -> list[list[Hypothesis]]:
    """For each source, one hypothesis for each beam, best first. Nothing is sampled.

    `changes` override the model's own generation settings. `special` stands for a special token within a text.
    """
    if not sources:
        return []
    if positions := loading.positions(model.network):  # the start and the end take one each
        lengths = [Lengths(each.least, min(each.most, positions - 2)) for each in lengths]
    settings = _settings(model, changes, max(each.most for each in lengths))
    ends, beams = torch.tensor(settings.eos_token_id).reshape(-1).tolist(), settings.num_return_sequences
    with model.running():
        states = pad_sequence(model.token_states(sources), batch_first=True).to(model.network.dtype)
        written = model.network.generate(
            encoder_outputs=BaseModelOutput(last_hidden_state=states),
            attention_mask=model.padded(sources)[1],
            generation_config=settings,
            logits_processor=[_Within(torch.tensor(lengths, device=model.device), ends)],
            cache=_Cache(transformers.DynamicCache(), transformers.DynamicCache()),
        )
        rows = written[:, 1:].reshape(len(sources), beams, -1).tolist()
        return [
            [_hypothesis(model.tokenizer, row, ends, limits.most, special) for row in own]
            for own, limits in zip(rows, lengths, strict=True)
        ]


def _settings(model: Transformer, changes: Mapping[str, Any], most: int) -> Any:
    settings = copy.deepcopy(model.network.generation_config)
    fixed = {
        "do_sample": False,
        "use_cache": True,
        "cache_implementation": None,
        "return_dict_in_generate": False,
        "min_length": 0,
        "min_new_tokens": None,
        "max_length": most + 2,
        "max_new_tokens": None,
    }
    for name, value in {**changes, **fixed}.items():
        setattr(settings, name, value)
    settings.num_return_sequences = settings.num_beams or 1
    return settings


class _Within(transformers.LogitsProcessor):
    """Keeps each source's beams from ending too early, and ends them at their limit."""

    def __init__(self, lengths: Tensor, ends: list[int]) -> None:
        self._lengths, self._ends = lengths, ends

    def __call__(self, ids: Tensor, scores: Tensor) -> Tensor:
        least, most = self._lengths.repeat_interleave(len(ids) // len(self._lengths), dim=0).T
        written = ids.shape[1] - 1
        for end in self._ends:
            scores[written < least, end] = -torch.inf
        scores[written >= most] = -torch.inf
        scores[written >= most, self._ends[0]] = 0
        return scores


class _Cache(transformers.EncoderDecoderCache):
    def reorder_cache(self, beam_idx: Tensor) -> None:
        """A source's beams attend to the same source, so copying its keys at each step would change nothing."""
        self.self_attention_cache.reorder_cache(beam_idx)


def _hypothesis(tokenizer: Any, ids: list[int], ends: list[int], most: int, special: str) -> Hypothesis:
    length = next((place for place, token in enumerate(ids) if token in ends), len(ids))
    silent = tokenizer.pad_token_id, tokenizer.bos_token_id, tokenizer.unk_token_id
    text = tokenizer.decode([token for token in ids[:length] if token not in silent])
    for token in tokenizer.added_tokens_decoder.values():
        if token.special:
            text = text.replace(token.content, special)
    return Hypothesis(text.strip(), length, length >= most)
