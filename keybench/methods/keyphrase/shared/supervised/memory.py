"""How often each key of each view occurs in training, and how often as gold."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from keybench.arrays import Fingerprints, Flags, Floats, Ints, bounds_of_sizes, owners, segment_sum
from keybench.data.model import Document
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.selection import phrase_fingerprints
from keybench.methods.keyphrase.shared.supervised.views import combined, keys_of
from keybench.methods.shared.counting import Counting
from keybench.methods.shared.frequencies import Frequencies
from keybench.methods.state import State
from keybench.text.analysis import Analyzer

Observations = tuple[Ints, Fingerprints]  # items and keys

# Besides those of views.py, which count candidates, these count documents:
WORD = "word"  # that hold the word, and that hold it in a gold candidate
NAMED = "named"  # whose gold has the phrase, whether or not their text does
NAMED_WORD = "named_word"  # whose gold has the word


class Counted(NamedTuple):
    """A batch's share of the memory."""

    tables: dict[str, Frequencies]
    sizes: Ints  # each document's candidates; 0 if none of them is gold


@dataclass(frozen=True)
class Labelled:
    candidates: Candidates
    is_gold: Flags
    documents: Sequence[Document]

    def count(self, views: Sequence[str]) -> "Counted":
        observed = [table for view in views for table in self.observe(view).items()]
        tables = {
            name: Frequencies.count([_in_table(number, keys)])
            for number, (name, (_, keys)) in enumerate(observed)
        }
        bounds = self.candidates.bounds
        return Counted(tables, np.diff(bounds) * (segment_sum(self.is_gold, bounds) > 0))

    def observe(self, view: str) -> dict[str, Observations]:
        """What this batch adds to each of a view's tables."""
        if view == NAMED:
            return {view: self._named_phrases()}
        if view == NAMED_WORD:
            return {view: self._named_words()}
        candidates, corpus = self.candidates, self.candidates.corpus
        if view == WORD:
            in_gold = candidates.tokens[np.repeat(self.is_gold, candidates.length)]
            seen = _distinct(corpus.item, corpus.fingerprint)
            gold = _distinct(corpus.item[in_gold], corpus.fingerprint[in_gold])
        else:
            seen = candidates.item, keys_of(view, candidates)
            gold = seen[0][self.is_gold], seen[1][self.is_gold]
        return {f"{view}.seen": seen, f"{view}.gold": gold}

    @property
    def _gold(self) -> list[list[str]]:
        return [[form for forms in each.keyphrases or () for form in forms] for each in self.documents]

    def _named_phrases(self) -> Observations:
        gold, candidates = self._gold, self.candidates
        keys = phrase_fingerprints([form for forms in gold for form in forms], candidates.corpus.language)
        # Gold that is already stemmed may not survive a second stemming, but its matches are known.
        return _distinct(
            np.concatenate([owners(bounds_of_sizes(list(map(len, gold)))), candidates.item[self.is_gold]]),
            np.concatenate([keys, candidates.fingerprint[self.is_gold]]),
        )

    def _named_words(self) -> Observations:
        analyzer = Analyzer("spacy", language=self.candidates.corpus.language)  # never asked for tags
        lists = [Document("", ("\n".join(forms),), one_sentence_per_line=True) for forms in self._gold]
        corpus = analyzer.analyze([each.item("keyphrases") for each in lists])
        return _distinct(corpus.item, corpus.fingerprint)


def _distinct(item: Ints, keys: Fingerprints) -> Observations:
    first = np.unique(combined(item, keys), return_index=True)[1]
    return item[first], keys[first]


def _in_table(number: int, keys: Fingerprints) -> Fingerprints:
    """All tables are stored as one, in which a key's top byte says which it belongs to."""
    return keys & np.uint64(2**56 - 1) | np.uint64(number << 56)


def fit_memory(batches: Iterable[Counted]) -> tuple[State, Ints]:
    """The counts, and all the documents' `sizes`. A table that is too large loses its rarest keys."""
    countings: dict[str, Counting] = defaultdict(Counting)
    totals: Counter[str] = Counter()
    sizes = []
    for batch in batches:
        sizes.append(batch.sizes)
        for name, table in batch.tables.items():
            countings[name].add(table)
            totals[name] += int(table.counts.sum())
    tables, floors = zip(*(countings.pop(name).total() for name in totals), strict=True)
    memory = Frequencies(
        np.concatenate([table.fingerprints for table in tables]),
        np.concatenate([table.counts for table in tables]),
    )
    state = State(
        memory.entries("memory"), documents=sum(map(len, sizes)), tables=list(totals), totals=dict(totals)
    )
    if raised := {name: floor for name, floor in zip(totals, floors, strict=True) if floor > 1}:
        state["floors"] = raised
    return state, np.concatenate(sizes)


class Memory:
    """Training counts, as one batch may see them: a training document never sees its own share."""

    def __init__(self, state: State, own: Labelled | None = None) -> None:
        self.state, self._own = state, own
        self._documents: int = state["documents"] - (own is not None)
        self._own_tables: dict[str, Frequencies] = {}

    def count(self, table: str, item: Ints, keys: Fingerprints) -> Ints:
        number = self.state["tables"].index(table)
        counts = Frequencies.stored(self.state, "memory").of(_in_table(number, keys))
        if self._own is None:
            return counts
        if table not in self._own_tables:
            for name, observed in self._own.observe(table.partition(".")[0]).items():
                self._own_tables[name] = Frequencies.count([combined(*observed)])
        others = counts - self._own_tables[table].of(combined(item, keys))
        # As for a new document, a count below the floor is none.
        return others * (others >= self.state.get("floors", {}).get(table, 1))

    def lift(self, view: str, item: Ints, keys: Fingerprints) -> Floats:
        """ln((gold + 1) / (seen * the view's mean rate + 1)): above 0 for keys that are often gold."""
        seen, gold, totals = f"{view}.seen", f"{view}.gold", self.state["totals"]
        expected = self.count(seen, item, keys) * (totals[gold] / totals[seen])
        return np.log((self.count(gold, item, keys) + 1) / (expected + 1))

    def lift_of(self, view: str, candidates: Candidates) -> Floats:
        return self.lift(view, candidates.item, keys_of(view, candidates))

    def inverse_frequency(self, view: str, item: Ints, keys: Fingerprints) -> Floats:
        """-ln((df + 1) / (D + 1)), as in KEA."""
        return np.log((self._documents + 1) / (self.count(f"{view}.seen", item, keys) + 1))
