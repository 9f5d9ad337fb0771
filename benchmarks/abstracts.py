"""Any number of distinct abstracts with gold, whose vocabulary grows as a real collection's does.

Each is a real abstract in which half the content words are swapped, in the text and its keyphrases alike. The new
words follow a Zipf law whose tail runs past the real words into coined ones.
"""

import json
import re
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np

from keybench.data.catalog.named_sets import load_dataset
from keybench.text.languages import stop_words

_SETS = ("inspec", "kdd", "www", "kp20k_sample")
_WORD = re.compile(r"(?<![\w\\])([a-z]{4,})\b")
_SWAPPED = 0.5
_TAIL, _HEAD = 0.7, 800  # the vocabulary then grows with the number of words to the power of 0.59


def write_abstracts(path: Path, count: int) -> None:
    stops, templates, uses = stop_words("en"), [], Counter[str]()
    for document in (each for name in _SETS for each in load_dataset(name).documents):
        gold = [forms[0] for forms in document.keyphrases or ()]
        pieces = _WORD.split(json.dumps([document.title, " ".join(document.sources), gold]))
        words = [word for word in dict.fromkeys(pieces[1::2]) if word not in stops]
        templates.append((pieces, words))
        uses.update(words)
    real = [word for word, _ in uses.most_common()]

    @cache
    def word_at(rank: int) -> str:
        if rank < len(real):
            return real[rank]
        return real[rank % len(real)][:5] + real[(rank // len(real) + rank) % len(real)][-5:]

    chance = np.random.default_rng(0)
    with path.open("w") as file:
        for number in range(count):
            pieces, words = templates[chance.integers(len(templates))]
            chosen = [words[at] for at in np.flatnonzero(chance.random(len(words)) < _SWAPPED).tolist()]
            ranks = (_HEAD * chance.pareto(_TAIL, len(chosen))).clip(max=1e12).astype(int).tolist()
            swaps = dict(zip(chosen, map(word_at, ranks), strict=True))
            title, text, gold = json.loads("".join(map(swaps.get, pieces, pieces)))
            print(json.dumps({"id": number, "title": title, "text": text, "keyphrases": gold}), file=file)
