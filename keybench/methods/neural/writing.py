"""Summaries from a trained encoder-decoder."""

from collections.abc import Sequence
from functools import partial

import torch

from keybench.data.model import Item
from keybench.methods.neural.beam import beam_search
from keybench.methods.neural.classifier import Labeller
from keybench.methods.neural.examples import padded
from keybench.methods.neural.network import EncoderDecoder
from keybench.methods.neural.settings import Recipe
from keybench.methods.neural.tokens import END, Tokenizer
from keybench.methods.state import State
from keybench.models import runtime

_HYPOTHESES_AT_ONCE = 128


class Writer:
    def __init__(self, method: Recipe, state: State) -> None:
        self.method = method
        self.vocabulary: list[str] = state["vocabulary"]
        self.ids = {token: id_ for id_, token in enumerate(self.vocabulary)}
        self.categories: list[str] = state["summarizer_categories"]
        self.longest: int = state["longest_summary"]
        self.tokenizer = Tokenizer(state["tokens"], state["language"])
        size, width = state["summarizer.embed.weight"].shape
        build = partial(EncoderDecoder, size, width, method.sizes.units, len(self.categories), method.parts)
        self.network = runtime.restored(build, state, "summarizer.")
        self.labeller = (
            Labeller.restore(state, state["language"], method.labeller) if method.labeller else None
        )

    def write(self, items: Sequence[Item]) -> list[tuple[str, bool]]:
        """Each item's summary, and whether the item was too long to read in full."""
        read = [self.tokenizer.first(item.text, self.method.max_input) for item in items]
        sources = {row: tokens for row, (tokens, _) in enumerate(read) if tokens}
        by_length = sorted(sources, key=lambda row: len(sources[row]))
        size = max(_HYPOTHESES_AT_ONCE // self.method.search.beam, 1)
        texts: dict[int, str] = {}
        with runtime.cpu_threads(self.method.threads):
            for start in range(0, len(by_length), size):
                rows = by_length[start : start + size]
                categories = self._categories([items[row] for row in rows])
                texts.update(zip(rows, self._decode([sources[row] for row in rows], categories), strict=True))
        return [(texts.get(row, ""), is_truncated) for row, (_, is_truncated) in enumerate(read)]

    def _categories(self, items: list[Item]) -> list[int]:
        """Numbered as in training. 0 stands for a category that no training pair had."""
        if self.labeller is None:
            return [0] * len(items)
        numbers = {name: number for number, name in enumerate(self.categories, 1)}
        names = self.labeller.complete([item.text for item in items], [item.category for item in items])
        return [numbers.get(name, 0) for name in names]

    def _decode(self, sources: list[list[str]], categories: list[int]) -> list[str]:
        rare = [list(dict.fromkeys(token for token in source if token not in self.ids)) for source in sources]
        rows = []
        for source, own in zip(sources, rare, strict=True):
            own_ids = {token: id_ for id_, token in enumerate(own, len(self.ids))}
            rows.append([*(self.ids.get(token) or own_ids[token] for token in source), END])
        device = runtime.best_device()
        outputs = beam_search(
            self.network,
            torch.from_numpy(padded(rows)).to(device),
            torch.tensor(categories, device=device),
            self.method.search,
            self.longest,
        )
        return [
            self.tokenizer.join(map((self.vocabulary + own).__getitem__, output))
            for output, own in zip(outputs, rare, strict=True)
        ]
