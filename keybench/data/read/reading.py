"""What the readers of one file or folder share."""

from dataclasses import dataclass

from keybench.data.read.columns import ReadOptions, Roles, Row
from keybench.data.read.decisions import Decisions
from keybench.data.read.decoding import decode


@dataclass(frozen=True)
class Reading:
    roles: Roles
    main_role: str  # the one that every row must have
    options: ReadOptions
    decisions: Decisions | None = None  # None: nobody keeps them

    @property
    def is_for_documents(self) -> bool:
        return self.main_role == "text"

    def decode(self, content: bytes, place: str) -> str:
        self.use("encoding")
        return decode(content, self.options.encoding_of(content), place, self.decisions)

    def state(self, statement: str) -> None:
        if self.decisions is not None:
            self.decisions.state(statement)

    def records(self, rows: list[Row]) -> list[Row]:
        """Rows that are no files of their own."""
        if self.decisions is not None:
            self.decisions.has_records = True
        return rows

    def use(self, *options: str) -> None:
        if self.decisions is not None:
            self.decisions.used.update(options)
