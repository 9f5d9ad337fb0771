"""What is left of a text without its markup, with a filler for each character that went."""

import re

HIDDEN = "\x1f"  # ends a word, and is never shown
SOFT_HYPHEN = "\u00ad"  # is never shown, and doesn't end a word
BREAK = "\u2029"  # ends a sentence

_NOT_SPACE = re.compile(r"\S")


class Wording:
    """At first only the text's white space shows."""

    def __init__(self, text: str) -> None:
        self._text, self._characters = text, list(_NOT_SPACE.sub(HIDDEN, text))

    def show(self, start: int, end: int) -> None:
        self._characters[start:end] = self._text[start:end]

    def put(self, start: int, characters: str) -> None:
        self._characters[start : start + len(characters)] = characters

    def __str__(self) -> str:
        return "".join(self._characters)


def line_starts(text: str, line_end: str) -> list[int]:
    """Each line's offset, and then the text's length."""
    return [0, *(found.end() for found in re.finditer(line_end, text)), len(text)]


def masked(pattern: re.Pattern[str], text: str) -> str:
    """A copy for a parser, with plain letters where it should see no markup."""
    return pattern.sub(lambda found: "x" * len(found[0]), text)
