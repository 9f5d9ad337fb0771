"""What a reader worked out for itself, kept so that a run can state it."""

from collections import defaultdict
from dataclasses import dataclass, field

from keybench.errors import name_some


@dataclass
class Decisions:
    statements: list[str] = field(default_factory=list)
    encodings: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # and their files
    used: set[str] = field(default_factory=set)  # the `ReadOptions` that had something to act on
    has_records: bool = False  # documents that are no files of their own

    def state(self, statement: str) -> None:
        """A sentence about the data, without its name."""
        if statement not in self.statements:
            self.statements.append(statement)

    def encoding_notes(self) -> tuple[str, ...]:
        return tuple(
            f"Read as {encoding}: {name_some(dict.fromkeys(files))}. If letters look wrong, name the --encoding."
            for encoding, files in self.encodings.items()
        )

    def notes(self, name: str) -> tuple[str, ...]:
        """For the data of that name."""
        return (
            *([f"{name}: {' '.join(self.statements)}"] if self.statements else []),
            *self.encoding_notes(),
        )
