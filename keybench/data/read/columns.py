"""Which of a user's columns holds what."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

from keybench.errors import InputError, name_some, unknown_name

Aliases = Mapping[str, Sequence[str]]

# For each role, groups of names from the surest to the weakest. The surest group that matches decides.
# The last groups of text and summaries are vague, and `choose_columns` looks at their cells.
DOCUMENT_ALIASES: Aliases = {
    "id": (
        "id",
        "docid documentid paperid articleid itemid identifier uid 编号",
        "pmid eid utuniquewosid filename",
    ),
    "title": ("title", "documenttitle articletitle papertitle titel titre 标题 题目 タイトル", "headline"),
    "text": (
        "text",
        "abstract article body content document fulltext dialogue 正文 摘要 内容 文本 本文",
        "abstractnote abstracts articles contents documents texts texte",
        "doc source sources src input description",
    ),
    "keyphrases": (
        "keyphrases",
        "keyphrase keywords keyword keyterms goldkeyphrases goldkeywords 关键词 关键字 キーワード",
        "authorkeywords extractivekeyphrases+abstractivekeyphrases motsclés schlagwörter",
        "tags manualtags",
    ),
    "summaries": (
        "summaries",
        "summary highlights tldr referencesummary referencesummaries goldsummary 要約",
        "reference references target targets tgt trg gold",
    ),
    "category": ("category", "类别 分类"),
    "sections": ("sections",),
}
# Its tag ID is no id, but the keywords that the database adds.
WEB_OF_SCIENCE_ALIASES: Aliases = {
    **dict.fromkeys(DOCUMENT_ALIASES, ()),
    "id": ("ut",),
    "title": ("ti",),
    "text": ("ab",),
    "keyphrases": ("de",),
}
INDEX = ""  # the column of a data frame's unnamed index, as pandas and R write it
KEPT_INDEX = "(index)"  # the same among a document's columns, where the frame was shuffled or filtered
_SPREAD_ROLES = ("keyphrases", "summaries", "predictions")
# What each option needs of the data. Any other names a column.
_NEEDS = {
    "encoding": "is a text file of yours",
    "sheet": "is a workbook",
    "separator": "has keyphrases written into one cell",
    "lines": "is one plain text file",
    "id": "has that column",
    "predictions": "is a file of predictions with that column",
    "keyword_lines": "has gold keyphrases",
}


@dataclass(frozen=True)
class ReadOptions:
    """How to read a user's documents. What is left as None is worked out from the file."""

    encoding: str | None = None
    id: str | None = None  # this and the next seven: the name of the column
    title: str | None = None
    text: str | None = None
    keyphrases: str | None = None
    summaries: str | None = None
    category: str | None = None
    sections: str | None = None
    predictions: str | None = None
    separator: str | None = None  # between the keyphrases in one cell
    sheet: str | None = None
    lines: bool | None = None  # whether a text file holds a document a line
    keyword_lines: bool = False  # keep a text's own list of keywords, which gives the gold away
    are_hints: ClassVar[bool] = False

    def roles(self, aliases: Aliases = DOCUMENT_ALIASES) -> "Roles":
        """An empty name means that the data has no such column."""
        named = {role: name for role in aliases if (name := getattr(self, role, None)) is not None}
        return Roles(aliases, named, self.are_hints)

    def encoding_of(self, content: bytes) -> str | None:
        if self.are_hints and self.encoding and b"\0" not in content:
            with suppress(UnicodeDecodeError):
                content.decode()
                return "utf-8"
        return self.encoding

    def idle(self, used: Collection[str]) -> Iterator[str]:
        """A message for each option that is set, and isn't among those that the readers had a use for."""
        for name, value in vars(self).items():
            if value != getattr(ReadOptions, name) and name not in used:
                need = _NEEDS.get(name, "is a table of your own documents")
                yield f"read.{name} is set, but none of the data {need}. Leave it out."

    def as_hints(self) -> "ReadOptions":
        return _Hints(**vars(self))


class _Hints(ReadOptions):
    """Options that were given for another file. Each applies only where it fits this one."""

    are_hints = True


class Row(NamedTuple):
    place: str
    values: Mapping[Any, Any]


@lru_cache(maxsize=4096)
def folded(name: object) -> str:
    """A name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", str(name).casefold())


@dataclass(frozen=True)
class Roles:
    aliases: Aliases
    named: Mapping[str, str]
    are_hints: bool = False  # a named column that isn't there gives way to the aliases

    def candidates(self, role: str, columns: Iterable[Any]) -> list[Any]:
        """The columns that fit the role best. Gold may be spread over numbered columns."""
        columns = list(columns)
        if role in self.named:
            wanted = self.named[role]
            exact = [column for column in columns if column == wanted]
            found = exact or [column for column in columns if folded(column) == folded(wanted)]
            if found or not wanted or not self.are_hints:
                return found if wanted else []
        taken = {folded(name) for name in self.named.values()}
        free = [column for column in columns if folded(column) not in taken]
        for group in self.aliases[role]:
            names = group.replace("+", " ").split()
            if found := [column for column in free if self._stem(role, column) in names]:
                return found
        return []

    def count(self, columns: Sequence[Any]) -> int:
        names = set(columns)
        return sum(bool(self.candidates(role, names)) for role in self.aliases)

    def assign(self, rows: Sequence[Row], place: str) -> dict[str, list[Any]]:
        """The columns of each role: none, one, or several that belong together."""
        columns = list({column: None for row in rows for column in row.values})
        assigned = {role: self.candidates(role, columns) for role in self.aliases}
        for role, found in assigned.items():
            if self.named.get(role) and not found and not self.are_hints:
                raise InputError(f"{place}: {unknown_name('column', self.named[role], map(str, columns))}")
            stems = {self._stem(role, column) for column in found}
            halves = (set(name.split("+")) for group in self.aliases[role] for name in group.split())
            is_rival = len(stems) > 1 and stems not in halves
            # JSON records may spell one name in several ways, as long as none uses two of them.
            shares_a_row = len(found) > 1 and any(
                sum(name in row.values for name in found) > 1 for row in rows
            )
            if shares_a_row and (is_rival or role not in _SPREAD_ROLES):
                raise InputError(
                    f"{place}: more than one column could be the {role}: {name_some(found)}. "
                    f"Rename or remove the others, or choose with --column {role}=NAME."
                )
        return assigned

    @staticmethod
    def _stem(role: str, column: object) -> str:
        return folded(column).rstrip("0123456789") if role in _SPREAD_ROLES else folded(column)
