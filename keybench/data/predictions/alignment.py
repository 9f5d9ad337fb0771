"""Which row of another system's predictions belongs to which document."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from numbers import Real
from string import digits
from typing import Any, NamedTuple

from keybench.data.catalog.collections.cleaning import in_order
from keybench.data.model import Document
from keybench.data.predictions.recognition import Recogniser
from keybench.data.read.cells import as_text
from keybench.data.read.columns import INDEX, KEPT_INDEX, Row, folded
from keybench.data.read.records import cell, is_count
from keybench.errors import InputError, name_some

_KEY_NAME = re.compile(r".*(?:id|idx|index|key|number)|i|n|no|nr|row|line|position|pos|order|unnamed0")
_FEWEST_FOR_CHANCE = 5  # rows; in fewer, any column of small numbers may count them by chance
_BY_ORDER = "or --column id= (empty) if the rows are in the data's order"


class Pairing(NamedTuple):
    positions: Sequence[int]  # for each row, of its document
    basis: str  # completes "paired with the documents by"
    column: Any = None
    are_row_numbers: bool = False

    @property
    def keeps_order(self) -> bool:
        return all(number == position for number, position in enumerate(self.positions))


def in_documents_order(rows: Sequence[Row], pairing: Pairing, count: int, place: str) -> list[Row]:
    """A row for each of the `count` documents. A missing one is empty."""
    by_position = dict(zip(pairing.positions, rows, strict=True))
    return [by_position.get(position, Row(place, {})) for position in range(count)]


def _shared_start(keys: Sequence[str]) -> str:
    """It never ends inside a number."""
    pairs = zip(min(keys, default=""), max(keys, default=""), strict=False)
    return "".join(first for first, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)).rstrip(digits)


def _without_shared_parts(keys: Sequence[str]) -> list[str]:
    """Of "request-7" and "request-12", the numbers. Of "test/C-1.txt" and "test/H-4.txt", the ids."""
    start = _shared_start(keys)
    rests = [key.removeprefix(start) for key in keys]
    end = _shared_start([rest[::-1] for rest in rests])[::-1]
    return [rest.removesuffix(end) for rest in rests]


def with_inner_columns(rows: Sequence[Row], columns: Sequence[Any]) -> tuple[Sequence[Row], list[Any]]:
    """Also `meta.id` for {"meta": {"id": 7}}."""
    inner = {
        f"{column}.{name}": (column, name)
        for column in columns
        if isinstance(record := rows[0].values[column], Mapping)
        for name in record
    }

    def cells(row: Row) -> Iterator[tuple[str, Any]]:
        for path, (column, name) in inner.items():
            if isinstance(record := row.values.get(column), Mapping):
                yield path, record.get(name)

    return [Row(row.place, dict(cells(row)) | dict(row.values)) for row in rows] if inner else rows, [
        *columns,
        *inner,
    ]


@dataclass
class Aligner:
    """Pairs by the data's ids, by row numbers, or by the documents' own words. Order is the last resort."""

    rows: Sequence[Row]
    documents: Sequence[Document]
    place: str
    needed: int  # of the first documents; under a limit, the others may have rows or not

    def pair(self, id_columns: Sequence[Any], others: Sequence[Any], named_id: str | None) -> Pairing:
        """`others` are the columns that hold neither ids nor predictions. `named_id` is the user's choice."""
        recognised = Recogniser(self.documents).first_column(self.rows, others)
        if id_columns:
            ids = [as_text(cell(row, id_columns), row.place, "id") for row in self.rows]
            pairing = self._by_ids(ids, id_columns[0], is_named=folded(named_id) == folded(id_columns[0]))
        elif keyed := self._by_keys(others, trusts_order=named_id == "" or recognised is not None):
            pairing = keyed
        elif recognised is not None:
            return self._by_words(*recognised)
        else:
            pairing = self._by_order()
        if recognised is not None:
            self._check_agreement(pairing, *recognised)
        return pairing

    @cached_property
    def _position_of(self) -> dict[str, int]:
        return {document.id: position for position, document in enumerate(self.documents)}

    def _by_order(self) -> Pairing:
        count = len(self.rows)
        if count not in (len(self.documents), self.needed):
            raise InputError(
                f"{self.place} has {count:,} predictions without ids for "
                f"{len(self.documents):,} documents. "
                "Give one for each document, in the data's order, or give each its id."
            )
        return Pairing(range(count), "their order, since they have no ids")

    def _by_ids(self, ids: list[str], column: Any, is_named: bool) -> Pairing:
        if "" in ids:
            raise InputError(f"{self.rows[ids.index('')].place} has no id. Add the id of its document.")
        if repeated := [key for key, count in Counter(ids).items() if count > 1]:
            raise InputError(
                f"{self.place} repeats these ids: {name_some(repeated)}. Keep one prediction for each."
            )
        if pairing := self._as_ids(ids, column) or (is_named and self._only_reading(ids, column)):
            return pairing
        raise InputError(
            f"{self.place} has ids that the data doesn't: "
            f"{name_some(key for key in ids if key not in self._position_of)}. The data's ids are "
            f"{name_some(self._position_of, 3)}. Check the data set and its split. If they are row numbers, "
            f"add --column id={column}, {_BY_ORDER}."
        )

    def _by_keys(self, columns: Sequence[Any], trusts_order: bool) -> Pairing | None:
        """By the columns that identify the rows, whatever they are called. They must agree."""
        pairings, unplaced = [], []
        for column in columns:
            if (keys := self._keys(column)) is None:
                continue
            is_key = column == INDEX or bool(_KEY_NAME.fullmatch(folded(column)))
            if any(key in self._position_of and not key.isdigit() for key in keys):
                pairings.append(self._by_ids(keys, column, is_named=False))
            elif len(set(keys)) < len(keys):
                continue
            elif pairing := self._as_shared_column(keys, column) or self._as_numbers(keys, column, is_key):
                pairings.append(pairing)
            elif is_key and keys != in_order(keys):
                unplaced.append(column)
        # A running count, such as a data frame's index, only repeats the file's order.
        moving = [each for each in pairings if not each.keeps_order]
        named = [each for each in pairings if not each.are_row_numbers]
        chosen = named or moving or pairings
        if rivals := [each.column for each in chosen if each.positions != chosen[0].positions]:
            raise InputError(
                f"{self.place}: the columns {chosen[0].column!r} and {rivals[0]!r} point to different "
                "documents. Choose with --column id=NAME."
            )
        if unplaced and not (named or moving or trusts_order):
            raise InputError(
                f"{self.place}: {unplaced[0]!r} looks like a key, and is out of order, but holds neither the "
                f"data's ids ({name_some(self._position_of, 3)}) nor row numbers. Give each row its "
                f"document's id, {_BY_ORDER}."
            )
        is_mere_count = not (named or moving) and len(self.rows) in (len(self.documents), self.needed)
        return chosen[0] if chosen and not is_mere_count else None

    def _keys(self, column: Any) -> list[str] | None:
        values = [row.values.get(column) for row in self.rows]
        if not all(isinstance(value, str | Real) for value in values):
            return None
        # A column of whole numbers is saved as 2.0 once it has held a gap.
        return [as_text(value, self.place, "id").removesuffix(".0") for value in values]

    def _as_shared_column(self, keys: list[str], column: Any) -> Pairing | None:
        """The data has this column too, such as a DOI or a data frame's index."""
        values = [dict(document.columns).get(KEPT_INDEX) for document in self.documents]
        is_index = keys == values[: len(keys)] or (column == INDEX and not is_count(keys))
        if not is_index:
            values = [dict(document.columns).get(column) for document in self.documents]
        position_of = {value: position for position, value in enumerate(values)}
        if len(position_of) < len(self.documents) or not all(key in position_of for key in keys):
            return None
        shared = "the index" if is_index else f"the column {column!r}"
        return Pairing([position_of[key] for key in keys], f"{shared}, which both have", column)

    def _as_numbers(self, keys: list[str], column: Any, is_key: bool) -> Pairing | None:
        """Under a name that is no key's, small numbers may be anything: only a whole set of them counts."""
        if is_key:
            return self._only_reading(keys, column)
        if len(keys) != len(self.documents) or len(keys) < _FEWEST_FOR_CHANCE:
            return None
        pairing = self._only_reading(keys, column)
        if pairing and pairing.are_row_numbers and not pairing.keeps_order:
            raise InputError(
                f"{self.place}: {column!r} could number the documents, or be just a value of each row. "
                f"Add --column id={column} in the first case, and remove the column in the second."
            )
        return pairing

    def _only_reading(self, keys: list[str], column: Any) -> Pairing | None:
        readings = list(self._readings(keys, column))
        needed = set(range(self.needed))
        readings = [each for each in readings if needed.issubset(each.positions)] or readings
        if rivals := [each for each in readings if each.positions != readings[0].positions]:
            raise InputError(
                f"{self.place} could be paired with the documents by {readings[0].basis}, or by "
                f"{rivals[0].basis}. Put each document's id in a column called 'id'."
            )
        return readings[-1] if readings else None

    def _readings(self, keys: list[str], column: Any) -> Iterator[Pairing]:
        """As ids or row numbers, also inside what they share, as in "request-7"."""
        bare = _without_shared_parts(keys)
        numbers = [int(key) for key in bare if key.isdecimal() and len(key) < 19]
        if (
            as_ids := self._as_ids(keys, column)
            or self._as_ids(bare, column)
            or self._as_bare_ids(bare, column)
        ):
            yield as_ids
        for first in (0, 1) if len(set(numbers)) == len(keys) else ():
            if first <= min(numbers) and max(numbers) < len(self.documents) + first:
                basis = f"the row numbers from {first} in {column!r}"
                yield Pairing([number - first for number in numbers], basis, column, are_row_numbers=True)

    def _as_ids(self, ids: list[str], column: Any) -> Pairing | None:
        if not all(key in self._position_of for key in ids):
            return None
        return Pairing([self._position_of[key] for key in ids], f"the ids in {column!r}", column)

    def _as_bare_ids(self, keys: list[str], column: Any) -> Pairing | None:
        """The ids share a start too, as "doc-7" and "doc-12" do."""
        ids = dict(zip(_without_shared_parts(list(self._position_of)), self._position_of, strict=True))
        return self._as_ids([ids[key] for key in keys], column) if ids.keys() >= set(keys) else None

    def _by_words(self, column: Any, candidates: list[list[int]]) -> Pairing:
        """Rows in the data's order stay so. Documents with the same text take their rows in turn."""
        basis = f"the documents' own words in {column!r}"
        is_in_order = all(number in found for number, found in enumerate(candidates) if found)
        if is_in_order and len(self.rows) in (len(self.documents), self.needed):
            return Pairing(range(len(self.rows)), f"their order, which {basis} confirm", column)
        taken: set[int] = set()
        positions = []
        for row, found in zip(self.rows, candidates, strict=True):
            free = [position for position in found if position not in taken]
            is_sure = len({self.documents[position].text for position in free}) == 1
            if not is_sure:
                raise InputError(
                    f"{row.place}: the rows are not in the data's order, and this one's {column!r} doesn't "
                    "single out a document. Give each row its document's id."
                )
            positions.append(free[0])
            taken.add(positions[-1])
        return Pairing(positions, basis, column)

    def _check_agreement(self, pairing: Pairing, column: Any, candidates: list[list[int]]) -> None:
        for row, position, found in zip(self.rows, pairing.positions, candidates, strict=True):
            if found and position not in found:
                raise InputError(
                    f"{row.place} belongs to the document {self.documents[position].id!r} by {pairing.basis}, "
                    f"but its {column!r} is that of {self.documents[found[0]].id!r}. Correct or remove one."
                )
