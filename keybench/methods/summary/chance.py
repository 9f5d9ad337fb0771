from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from keybench.arrays import Floats
from keybench.methods.base import Portable
from keybench.methods.state import State
from keybench.methods.summary.shared.base import SentenceRanker
from keybench.methods.summary.shared.sentences import Sentences
from keybench.parameters import Count
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class Random(Portable, SentenceRanker):
    """Sentences drawn by chance, from the seed and the text."""

    seed: Count = 0

    def score(self, corpus: Corpus, sentences: Sentences, state: State) -> Floats:
        draws = []
        for item, count in zip(corpus.items, np.diff(sentences.bounds), strict=True):
            digest = blake2b(item.text.encode(errors="surrogatepass"), digest_size=8).digest()
            draws.append(np.random.default_rng([self.seed, int.from_bytes(digest)]).random(count))
        return np.concatenate(draws)
