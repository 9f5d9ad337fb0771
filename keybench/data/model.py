"""The values that every stage passes on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from keybench.data.tasks import TASK_FACTS, Budget, Task, Unit

PartKind = Literal["title", "text", "section"]
PART_SEPARATOR = "\n\n"


class System(NamedTuple):
    """Whose predictions these are: a row of the tables and, where that has several, one of its seeds."""

    label: str
    seed: int | None = None

    def __str__(self) -> str:
        return self.label if self.seed is None else f"{self.label}@{self.seed}"


def length_in(unit: Unit, text: str) -> int:
    """The text's characters or else its words, without the white space."""
    words = text.split()
    return sum(map(len, words)) if unit == "characters" else len(words)


class Part(NamedTuple):
    """A stretch of an item's text that no sentence crosses."""

    start: int
    end: int
    kind: PartKind
    source: int  # which text of a cluster it belongs to
    heading: str = ""


@dataclass(frozen=True, slots=True)
class Item:
    """All that a method may see of a document or a cluster. Spans are offsets into `text`."""

    text: str
    parts: tuple[Part, ...]
    category: str | None = None
    one_sentence_per_line: bool = False

    def without_title(self) -> "Item":
        kept = [part for part in self.parts if part.kind != "title"]
        start = kept[0].start if kept else len(self.text)
        parts = tuple(part._replace(start=part.start - start, end=part.end - start) for part in kept)
        return replace(self, text=self.text[start:], parts=parts)


@dataclass(frozen=True, slots=True)
class Document:
    """A text, or a cluster of texts, with its gold. Gold that the data doesn't have is None."""

    id: str
    sources: tuple[str, ...]
    title: str = ""
    sections: tuple[tuple[str, str], ...] = ()  # (heading, text), after the sources
    keyphrases: tuple[tuple[str, ...], ...] | None = None  # each phrase as its alternatives
    summaries: tuple[str, ...] | None = None
    category: str | None = None
    one_sentence_per_line: bool = False
    # (name, value) of the data's other columns, which no method sees.
    columns: tuple[tuple[str, str], ...] = ()
    # With the keyword list that no method sees, where papers judge by this text which phrases are present.
    published_text: str | None = None

    @property
    def text(self) -> str:
        """Title, sources and sections, joined by blank lines."""
        return self.published_text or self.item("keyphrases").text

    @property
    def characters(self) -> int:
        return len(self.title) + sum(map(len, self.sources)) + sum(len(text) for _, text in self.sections)

    def gold(self, task: Task) -> tuple[object, ...] | None:
        return self.keyphrases if task == "keyphrases" else self.summaries

    def references(self) -> list[str]:
        """The summaries that aren't blank."""
        return [text for text in self.summaries or () if text.strip()]

    def with_gold(self, task: Task, gold: Any) -> "Document":
        return replace(self, **{task: gold})

    def without_gold(self) -> "Document":
        return replace(self, keyphrases=None, summaries=None, columns=(), published_text=None)

    def item(self, task: Task) -> Item:
        """Title, sources and sections, joined by blank lines. Summarizers don't get the title."""
        pieces: list[tuple[str, PartKind, int, str]] = []
        if self.title and TASK_FACTS[task].reads_title:
            pieces.append((self.title, "title", 0, ""))
        pieces += [(text, "text", source, "") for source, text in enumerate(self.sources)]
        last_source = max(len(self.sources) - 1, 0)
        pieces += [(text, "section", last_source, heading) for heading, text in self.sections]
        parts, start = [], 0
        for text, kind, source, heading in pieces:
            parts.append(Part(start, start + len(text), kind, source, heading))
            start += len(text) + len(PART_SEPARATOR)
        joined = PART_SEPARATOR.join(piece[0] for piece in pieces)
        return Item(joined, tuple(parts), self.category, self.one_sentence_per_line)


@dataclass(frozen=True)
class Dataset:
    """The documents to evaluate on, and the facts that scoring them needs."""

    name: str
    documents: Sequence[Document]
    task: Task
    language: str = "en"
    split: str | None = None
    gold: str | None = None  # which gold set, where there are several
    gold_stemmer: str | None = None  # the stemmer that the gold phrases have already been through
    protocol: str | None = None  # None: the task's default, as for `metrics` and `budget`
    metrics: tuple[str, ...] | None = None
    budget: Budget | None = None
    # Read only when iterated, and may be iterated again. Its gold is never stemmed.
    train: Iterable[Document] | None = field(default=None, repr=False)
    train_name: str | None = None
    trains_statistics: bool = True  # whether corpus statistics come from `train` too, and not the documents
    cut_from: int | None = None  # the documents of the whole set, where `limit` has cut it
    bibtex: str = ""
    notes: tuple[str, ...] = ()  # what a reader of the scores should know
    options_used: frozenset[str] = frozenset()  # of the `ReadOptions`

    @property
    def has_gold(self) -> bool:
        return any(document.gold(self.task) for document in self.documents)
