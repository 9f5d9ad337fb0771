"""One LSTM encoder-decoder with additive attention. Copying and the category are optional parts."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from keybench.methods.neural.settings import Parts
from keybench.methods.neural.tokens import PAD, START, UNKNOWN
from keybench.models.runtime import NO_NOISE, Noise

NEVER = -1e9  # a log probability of 0, finite so that no gradient becomes NaN
_CATEGORY_WIDTH = 32


class Memory(NamedTuple):
    """The encoded sources: (rows, positions, ...), but for `category`."""

    source: Tensor
    padding: Tensor  # NEVER at padding, else 0
    states: Tensor  # h_j
    attention_keys: Tensor
    copy_keys: Tensor  # without copying, of width 0
    category: Tensor  # (rows, width); the width is 0 unless the decoder reads the category


class Decoded(NamedTuple):
    """The decoder after a step, for each of a source's hypotheses: (rows, hypotheses, ...)."""

    hidden: Tensor  # s_t
    cell: Tensor
    context: Tensor  # c_t
    copy_scores: Tensor  # k(j); NEVER without copying


class EncoderDecoder(nn.Module):
    """c_t = sum_j softmax_j(v . tanh(W s_{t-1} + U h_j)) h_j, and s_t = LSTM(s_{t-1}, [y_{t-1}; c_t]).

    Copying adds a score k(j) = tanh(h_j W_c) . s_t for each source position, in one softmax with the
    vocabulary's scores, and the selective read r as an input. The category's embedding is one more input,
    which gives each gate a term W e_category at every step.
    """

    def __init__(self, vocabulary: int, embedding: int, units: int, categories: int, parts: Parts) -> None:
        super().__init__()
        self.vocabulary, self.parts = vocabulary, parts
        half, attention = units // 2, max(units // 4, 16)
        both = 2 * half  # the encoder's two directions share the units
        self.embed = nn.Embedding(vocabulary, embedding)
        self.embed_category = nn.Embedding(categories, _CATEGORY_WIDTH) if categories else None
        reads = embedding + _CATEGORY_WIDTH * parts.category_in_encoder
        # Two one-way LSTMs: packed sequences would keep padding out of a two-way one, but aren't fused.
        self.forwards = nn.LSTM(reads, half, batch_first=True)
        self.backwards = nn.LSTM(reads, half, batch_first=True)
        self.bridge = nn.Linear(both, units)
        self.attention_key = nn.Linear(both, attention)
        self.attention_query = nn.Linear(units, attention, bias=False)
        self.attention_score = nn.Linear(attention, 1, bias=False)
        self.copy_key = nn.Linear(both, units) if parts.copy else None
        # The decoder's gates, split into what is known before the loop over steps and what isn't.
        known = embedding + _CATEGORY_WIDTH * parts.category_in_decoder
        self.input_gates = nn.Linear(known, 4 * units)
        self.state_gates = nn.Linear(units + both * (1 + parts.copy), 4 * units, bias=False)
        self.readout = nn.Linear(units + both, embedding)
        self.output_bias = nn.Parameter(torch.empty(vocabulary))

    def encode(self, source: Tensor, category: Tensor, noise: Noise = NO_NOISE) -> tuple[Memory, Decoded]:
        """`source` is (rows, positions). Returns the memory, and the decoder before its first step."""
        real = source != PAD
        length = real.sum(1, keepdim=True)
        inputs = self._inputs(source, self._category(category, self.parts.category_in_encoder), noise)
        position = torch.arange(source.shape[1], device=source.device)
        mirror = torch.where(real, length - 1 - position, position)  # reverses a row; padding stays last
        ahead = self.forwards(inputs)[0]
        behind = _reordered(self.backwards(_reordered(inputs, mirror))[0], mirror)
        states = noise.features(torch.cat([ahead, behind], -1))
        padding = ~real * states.new_tensor(NEVER)
        memory = Memory(
            source,
            padding,
            states,
            self.attention_key(states),
            _tanh(self.copy_key(states)) if self.copy_key else states[..., :0],
            self._category(category, self.parts.category_in_decoder),
        )
        mean = (real / length.to(states.dtype))[:, None] @ states
        hidden = _tanh(self.bridge(mean))
        return memory, Decoded(
            hidden, torch.zeros_like(hidden), mean, torch.full_like(padding, NEVER)[:, None]
        )

    def step(self, memory: Memory, before: Decoded, previous: Tensor, gates: Tensor | None = None) -> Decoded:
        """Reads the tokens `previous`, (rows, hypotheses). `gates` is their part of the gates, if known."""
        if gates is None:
            gates = self.input_gates(self._inputs(previous, memory.category, NO_NOISE))
        # v . tanh(x / 2) is 2v . sigmoid(x) less a constant, which the softmax ignores.
        energy = (memory.attention_keys[:, None] + self.attention_query(before.hidden)[:, :, None]).sigmoid_()
        weights = [(4 * self.attention_score(energy)[..., 0] + memory.padding[:, None]).softmax(-1)]
        if self.copy_key:
            same = memory.source[:, None] == previous[..., None]
            weights.append(before.copy_scores.masked_fill(~same, NEVER).softmax(-1) * same)
        context, *selected = (torch.cat(weights, 1) @ memory.states).chunk(len(weights), 1)
        gates = gates + self.state_gates(torch.cat([before.hidden, context, *selected], -1))
        enter, keep, show, update = gates.chunk(4, -1)
        cell = (keep + 1).sigmoid() * before.cell + enter.sigmoid() * _tanh(update)
        hidden = show.sigmoid() * _tanh(cell)
        if not self.copy_key:
            return Decoded(hidden, cell, context, before.copy_scores.expand(-1, hidden.shape[1], -1))
        return Decoded(hidden, cell, context, hidden @ memory.copy_keys.mT + memory.padding[:, None])

    def probabilities(self, memory: Memory, decoded: Decoded) -> Tensor:
        """P(next token): (rows, hypotheses, ids), up to the highest id in the vocabulary or the sources."""
        generate = self._generate_scores(decoded, NO_NOISE)
        generated, copied = (
            torch.cat([generate, decoded.copy_scores], -1)
            .softmax(-1)
            .split([self.vocabulary, memory.source.shape[1]], -1)
        )
        generated = functional.pad(generated, (0, max(int(memory.source.max()) + 1 - generate.shape[-1], 0)))
        return generated.scatter_add(-1, memory.source[:, None].expand_as(copied), copied)

    def loss(self, source: Tensor, target: Tensor, category: Tensor, noise: Noise) -> tuple[Tensor, int]:
        """-sum_t ln P(y_t), and the number of terms."""
        memory, decoded = self.encode(source, category, noise)
        previous = functional.pad(target[:, :-1], (1, 0), value=START)
        gates = self.input_gates(self._inputs(previous, memory.category, noise))
        steps = []
        for token, gate in zip(previous.split(1, 1), gates.split(1, 1), strict=True):
            decoded = self.step(memory, decoded, token, gate)
            steps.append(decoded)
        decoded = Decoded(*(torch.cat(values, 1) for values in zip(*steps, strict=True)))
        real = target != PAD
        scores = torch.cat([self._generate_scores(decoded, noise)[real], decoded.copy_scores[real]], -1)
        generated, copied = scores.log_softmax(-1).split([self.vocabulary, source.shape[1]], -1)
        same = (source[:, None] == target[..., None])[real] & self.parts.copy
        wanted = target[real][:, None]
        rare = wanted >= self.vocabulary
        generated = generated.gather(1, wanted.masked_fill(rare, UNKNOWN))
        ways = [
            generated.masked_fill(rare & same.any(1, keepdim=True), NEVER),
            copied.masked_fill(~same, NEVER),
        ]
        return -torch.cat(ways, 1).logsumexp(1).sum(), len(wanted)

    def _category(self, category: Tensor, wanted: bool) -> Tensor:
        if not (wanted and self.embed_category):
            return self.output_bias.new_zeros(len(category), 0)
        known = (category > 0)[:, None]
        return self.embed_category((category - 1).clamp(min=0)) * _CATEGORY_WIDTH**0.5 * known

    def _inputs(self, tokens: Tensor, category: Tensor, noise: Noise) -> Tensor:
        known = noise.tokens(tokens.masked_fill(tokens >= self.vocabulary, UNKNOWN), UNKNOWN)
        vectors = noise.features(self.embed(known) * self.embed.embedding_dim**0.5)
        return torch.cat([vectors, category[:, None].expand(-1, tokens.shape[1], -1)], -1)

    def _generate_scores(self, decoded: Decoded, noise: Noise) -> Tensor:
        output = self.readout(noise.features(torch.cat([decoded.hidden, decoded.context], -1))).relu()
        return functional.linear(output, self.embed.weight, self.output_bias)


def _reordered(values: Tensor, order: Tensor) -> Tensor:
    """result[row, n] = values[row, order[row, n]], for values of shape (rows, positions, features)."""
    flat = order + torch.arange(len(order), device=order.device)[:, None] * order.shape[1]
    return values.flatten(0, 1).index_select(0, flat.flatten()).view_as(values)


def _tanh(values: Tensor) -> Tensor:
    """PyTorch's own tanh takes several times as long on a CPU."""
    return 2 * (2 * values).sigmoid() - 1
