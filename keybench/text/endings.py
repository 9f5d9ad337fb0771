"""The tags of an English word that HanTa hasn't stored, read as one stem and its suffixes.

HanTa's own search tries every division into morphemes, as German compounds need. That takes twenty times as long.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import inf
from typing import Any

_MOST_SUFFIXES = 2
_VERB_PREFIXES = ("re-", "co-", "de-")  # other hyphenated words are nouns and adjectives
_UNLIKELY = 5.0  # in natural logarithms below the best reading; HanTa's own limit


class Endings:
    def __init__(self, tagger: Any, start: tuple[int, int]) -> None:
        self._tagger = tagger
        # For each ending and kind of stem: the word's possible tags, with the ending's log probability.
        self._readings: dict[str, dict[int, list[tuple[int, float]]]] = defaultdict(lambda: defaultdict(list))
        for stem, opening in tagger.LP_trans_nonfinal[start]:
            if tagger.int2tag[stem].startswith(("NN", "NP", "AJ", "AV", "VV", "UNC")):
                for ending, tag, rest in self._continuations((start[1], stem), _MOST_SUFFIXES):
                    self._readings[ending][stem].append((tag, opening + rest))
        self._adverbs, self._verbs = (
            {tag for tag, name in tagger.int2tag.items() if name.startswith(kind)} for kind in ("AV", "VV")
        )
        self._longest = max(map(len, self._readings))

    def _continuations(self, state: tuple[int, int], suffixes: int) -> Iterator[tuple[str, int, float]]:
        tagger = self._tagger
        yield from (("", -tag, final) for tag, final in tagger.LP_trans_final.get(state, ()))
        for kind, step in tagger.LP_trans_nonfinal.get(state, ()) if suffixes else ():
            if tagger.int2tag[kind].startswith("SUF_"):
                for ending, tag, rest in self._continuations((state[1], kind), suffixes - 1):
                    for suffix, spelling in tagger.LP_m_t[kind].items():
                        yield suffix + ending, tag, step + spelling + rest

    def rate(self, word: str) -> list[tuple[int, float]]:
        """The likely tags, best first, each with ln P(word, tag)."""
        best: dict[int, float] = {}
        unfit = self._adverbs if not word.endswith("ly") else set()
        if "-" in word and not word.startswith(_VERB_PREFIXES):
            unfit = unfit | self._verbs
        for cut in range(max(len(word) - self._longest, 1), len(word) + 1):
            for stem, readings in self._readings.get(word[cut:], {}).items():
                if (spelling := self._tagger.lp_m_t(word[:cut], stem, len(word), False)) > -inf:
                    for tag, rest in readings:
                        if spelling + rest > best.get(tag, -inf) and tag not in unfit:
                            best[tag] = spelling + rest
        rated = sorted(best.items(), key=lambda reading: -reading[1])
        return [reading for reading in rated if reading[1] >= rated[0][1] - _UNLIKELY]
