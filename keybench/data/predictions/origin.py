"""Where an answer came from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from keybench.errors import InputError


@dataclass
class Origin:
    place: str  # for messages
    text: str  # what the system read

    @cached_property
    def _folded_text(self) -> str:
        return _folded(self.text)

    def holds(self, *phrases: str) -> bool:
        """Whether they all stand in the text just so. Those are phrases, whatever they look like."""
        return all(_folded(phrase) in self._folded_text for phrase in dict.fromkeys(phrases))

    def unclear(self, value: Any, doubt: str) -> InputError:
        return InputError(
            f"{self.place}: {value!r:.80} {doubt}. "
            "Give the phrases as a JSON list, one to an entry, or [] for none."
        )


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
