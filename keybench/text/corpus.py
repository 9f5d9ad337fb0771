"""A batch of analyzed texts, as flat arrays."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from keybench.arrays import Fingerprints, Flags, Ints, bounds_of_sizes, owners, ranges
from keybench.data.model import Item, Part
from keybench.text import technical
from keybench.text.markup.wording import HIDDEN, SOFT_HYPHEN
from keybench.text.tags import FUNCTION_TAGS, Tag
from keybench.text.vocabulary import Vocabulary

T = TypeVar("T")
Tags = NDArray[np.uint8]


class Analyzing(Protocol):
    """What a corpus knows of the analyzer that made it."""

    @property
    def language(self) -> str: ...

    @property
    def has_tagger(self) -> bool: ...

    def analyze(self, items: Sequence[Item]) -> "Corpus": ...

    def tag(self, corpus: "Corpus") -> Tags: ...

    def entities(self, corpus: "Corpus") -> Flags: ...


@dataclass(eq=False, repr=False)
class Corpus:
    """Items hold parts (a title, a source, a section), parts hold sentences, and sentences hold tokens.

    Arrays named in the singular have one entry for each token, punctuation included. Arrays named `*_bounds`
    give the first token of each sentence, part or item, and then the total. Ids are local to the batch.
    A corpus holds no gold.
    """

    items: Sequence[Item]
    wordings: Sequence[
        str
    ]  # each item's text at the same offsets, with markup hidden and divided words joined
    analyzer: Analyzing
    vocabulary: Vocabulary
    word: Ints  # index into vocabulary.words
    start: Ints  # character offset in the item's text
    sentence_bounds: Ints  # no sentence is empty
    part_bounds: Ints
    known_tags: Tags | None = None
    _shared: dict[Hashable, Any] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.items)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self)} items, {len(self.word)} tokens, language {self.language!r}>"

    def shared(self, key: Hashable, build: Callable[[], T]) -> T:
        """`build()`, computed once for all the methods that ask for `key`. They must not change it."""
        if key not in self._shared:
            self._shared[key] = build()
        return self._shared[key]

    def release(self) -> None:
        """Forget what methods shared. It refers back to the corpus, which would otherwise wait for the collector."""
        self._shared.clear()

    def take(self, chosen: Ints) -> "Corpus":
        """A corpus of some of the items, in the given order."""
        tokens = ranges(self.item_bounds[chosen], np.diff(self.item_bounds)[chosen])
        item_parts = bounds_of_sizes([len(item.parts) for item in self.items])
        parts = ranges(item_parts[chosen], np.diff(item_parts)[chosen])
        used, word = np.unique(self.word[tokens], return_inverse=True)
        return Corpus(
            [self.items[item] for item in chosen.tolist()],
            [self.wordings[item] for item in chosen.tolist()],
            self.analyzer,
            Vocabulary([self.vocabulary.words[index] for index in used.tolist()], self.language),
            word,
            self.start[tokens],
            np.append(np.flatnonzero(self.starts_sentence[tokens]), len(tokens)),
            bounds_of_sizes(np.diff(self.part_bounds)[parts]),
            None if self.known_tags is None else self.known_tags[tokens],
        )

    @property
    def language(self) -> str:
        return self.analyzer.language

    @property
    def tag(self) -> Tags:
        """Values of `Tag`, computed on first use."""
        if self.known_tags is None:
            self.known_tags = self.analyzer.tag(self)
        return self.known_tags

    @cached_property
    def end(self) -> Ints:
        return self.start + self.vocabulary.length[self.word]

    @cached_property
    def stem(self) -> Ints:
        """Index into vocabulary.stems."""
        return self.vocabulary.stem_of_word[self.word]

    @cached_property
    def fingerprint(self) -> Fingerprints:
        """A hash of the stem, the same in every batch."""
        return self.vocabulary.stem_fingerprint[self.stem]

    @cached_property
    def is_word(self) -> Flags:
        """Words and numbers, as against punctuation."""
        return self.vocabulary.is_word[self.word]

    @cached_property
    def is_acronym(self) -> Flags:
        return technical.acronyms(self)

    @cached_property
    def is_designator(self) -> Flags:
        """The 2 of "type 2" and the A of "vitamin A"."""
        return technical.designators(self)

    @cached_property
    def is_stop(self) -> Flags:
        listed = self.vocabulary.is_stop[self.word] & ~self.is_acronym & ~self.is_designator
        if self.language in ("ko", "th") and self.known_tags is not None:  # no list has all their particles
            return listed | np.isin(self.known_tags, FUNCTION_TAGS)
        return listed

    @cached_property
    def is_content(self) -> Flags:
        """Neither stop words, numbers nor punctuation."""
        return (self.vocabulary.has_letter[self.word] & ~self.is_stop) | self.is_designator

    @cached_property
    def is_noun(self) -> Flags:
        return self.tag <= Tag.PROPER_NOUN

    @cached_property
    def is_noun_or_adjective(self) -> Flags:
        return self.tag <= Tag.ADJECTIVE

    @cached_property
    def starts_entity(self) -> Flags:
        """The first token of each named entity: spaCy's, or each run of proper nouns."""
        return self.analyzer.entities(self)

    @cached_property
    def starts_sentence(self) -> Flags:
        starts = np.zeros(len(self.word), bool)
        starts[self.sentence_bounds[:-1]] = True
        return starts

    @cached_property
    def parts(self) -> list[Part]:
        return [part for item in self.items for part in item.parts]

    @cached_property
    def item_bounds(self) -> Ints:
        return self.part_bounds[bounds_of_sizes([len(item.parts) for item in self.items])]

    @cached_property
    def item_sizes(self) -> Ints:
        """In tokens."""
        return self.item_bounds[1:] - self.item_bounds[:-1]

    @cached_property
    def item(self) -> Ints:
        return owners(self.item_bounds)

    @cached_property
    def part(self) -> Ints:
        """Index into `parts`."""
        return owners(self.part_bounds)

    @cached_property
    def sentence(self) -> Ints:
        return owners(self.sentence_bounds)

    @cached_property
    def position(self) -> Ints:
        """The token's place in its item, from 1."""
        return np.arange(1, len(self.word) + 1) - self.item_bounds[self.item]

    @cached_property
    def item_sentences(self) -> Ints:
        """The first sentence of each item, and then the total."""
        return np.searchsorted(self.sentence_bounds, self.item_bounds)

    @cached_property
    def in_first_sentence(self) -> Flags:
        """Of the token's item. That is its title, if it has one."""
        return self.sentence == self.item_sentences[self.item]

    def before(self, values: NDArray[Any], outside: Any) -> NDArray[Any]:
        """For each token, the value of the one before it in its sentence."""
        shifted = np.empty_like(values)
        shifted[1:] = values[:-1]
        shifted[self.sentence_bounds[:-1]] = outside
        return shifted

    def after(self, values: NDArray[Any], outside: Any) -> NDArray[Any]:
        shifted = np.empty_like(values)
        shifted[:-1] = values[1:]
        shifted[self.sentence_bounds[1:] - 1] = outside
        return shifted

    def texts_of(self, first: Ints, after: Ints) -> list[str]:
        """The author's wording of the token spans [first, after), each on one line and without markup."""
        texts = self.wordings
        places = zip(
            self.item[first].tolist(), self.start[first].tolist(), self.end[after - 1].tolist(), strict=True
        )
        spans = [texts[item][start:end] for item, start, end in places]
        return [span if span.isprintable() else self._on_one_line(span) for span in spans]

    def _on_one_line(self, span: str) -> str:
        lines = span.replace(HIDDEN, "").replace(SOFT_HYPHEN, "").splitlines()
        return self.vocabulary.space.join(" ".join(words) for line in lines if (words := line.split()))
