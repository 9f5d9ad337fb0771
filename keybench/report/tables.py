"""Tables as plain values, which each format then sets in its own way."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

from keybench.report.sheets import Column

FAILED, UNSCORED = "failed", "n/a"


def label_of(name: str, codes: Sequence[str]) -> str:
    return f"{name} ({', '.join(codes)})" if codes else name


class Entry(NamedTuple):
    text: str
    mark: str = ""
    is_best: bool = False
    interval: str = ""
    sd: str = ""  # over seeds
    change: str = ""  # from the baseline


class Heading(NamedTuple):
    name: str
    group: str = ""  # the data set, where a table has several
    column: Column | None = None
    family: str = ""  # a group of groups
    meaning: str = ""  # a sentence for the legend


class Row(NamedTuple):
    name: str
    entries: list[Entry]
    codes: tuple[str, ...] = ()
    source: str = ""  # of published figures
    group: str = ""

    @property
    def label(self) -> str:
        return label_of(self.name, self.codes)


class Legend(NamedTuple):
    sentences: Sequence[str] = ()  # how to read the numbers
    marks: Mapping[str, str] = {}  # each with its meaning
    test: str = ""  # that the marks rest on
    details: Sequence[str] = ()  # what a paper leaves to small print

    def lines(self) -> list[str]:
        return [*self.essentials(), *self.details]

    def essentials(self, escape: Callable[[str], str] = str, symbol: Callable[[str], str] = str) -> list[str]:
        marks = "; ".join(f"{symbol(mark)} {escape(meaning)}" for mark, meaning in self.marks.items())
        return [*map(escape, self.sentences), *([f"Marks: {marks} ({escape(self.test)})."] if marks else [])]


class Caption(NamedTuple):
    """What lets a table stand alone in a paper."""

    label: str
    subject: str
    legend: Legend
    citations: Mapping[str, Sequence[str]] = {}  # BibTeX keys, by the name that the table uses


@dataclass(frozen=True)
class Table:
    corner: str
    headings: list[Heading]
    rows: list[Row]
    caption: Caption | None = None
    signatures: Sequence[tuple[str, str]] = ()  # with their labels, where no column brings its own

    @property
    def columns(self) -> list[Column]:
        return [heading.column for heading in self.headings if heading.column]

    def spans(self) -> list[list[tuple[str, int]]]:
        """The lines above the headings, as names with the number of columns that each stands over."""
        keys = [(heading.family, heading.group) for heading in self.headings]
        return [
            [(key[-1], len(list(run))) for key, run in groupby(key[: level + 1] for key in keys)]
            for level in range(2)
            if any(key[level] for key in keys)
        ]

    def sections(self) -> list[tuple[str, list[Row]]]:
        """The runs of rows between rules, each with its group's name."""
        runs = groupby(self.rows, lambda row: (row.group, bool(row.source)))
        return [(group, list(rows)) for (group, _), rows in runs]

    def has(self, field: str, place: int) -> bool:
        """Whether any entry of that column has the field."""
        return any(getattr(row.entries[place], field) for row in self.rows)

    def part(self, places: Sequence[int]) -> "Table":
        """Some of the columns, with the rows that have something in them."""
        rows = [row._replace(entries=[row.entries[place] for place in places]) for row in self.rows]
        return replace(
            self,
            headings=[self.headings[place] for place in places],
            rows=[row for row in rows if any(entry.text for entry in row.entries)],
        )

    def split(self, widths: Sequence[float], room: float) -> list["Table"]:
        """Tables whose columns' widths fit `room`. A group is divided only if it doesn't fit alone."""
        parts: list[list[int]] = []
        kinds = [
            heading.group or heading.column is None for heading in self.headings
        ]  # costs are a group too
        for _, run in groupby(range(len(kinds)), kinds.__getitem__):
            group = list(run)
            fits = sum(widths[place] for place in group) <= room
            for piece in [group] if fits else [[place] for place in group]:
                if parts and sum(widths[place] for place in parts[-1] + piece) <= room:
                    parts[-1] += piece
                else:
                    parts.append(piece)
        return [self.part(places) for places in parts] if len(parts) > 1 else [self]


def records_table(records: Sequence[Mapping[str, Any]]) -> Table:
    """A table of a training report. Its first field names the rows."""

    def shown(value: Any) -> str:
        return f"{value:.4g}" if isinstance(value, float) else "" if value is None else str(value)

    corner, *names = dict.fromkeys(name for record in records for name in record)
    rows = [
        Row(shown(record.get(corner)), [Entry(shown(record.get(name))) for name in names])
        for record in records
    ]
    return Table(corner, [Heading(name) for name in names], rows)
