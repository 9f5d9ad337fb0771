"""The largest input that keybench takes. The limits lie well above real use."""

from keybench.errors import InputError

DOCUMENT_CHARACTERS = 5_000_000
UNPACKED_BYTES = 2_000_000_000
COLUMNS = 10_000
LATEX_CHARACTERS = 50_000  # in a field of a BibTeX entry


def check_characters(count: int, place: str) -> None:
    if count > DOCUMENT_CHARACTERS:
        raise InputError(
            f"{place} has {count:,} characters, and the limit for one document is "
            f"{DOCUMENT_CHARACTERS:,}. Split it into several documents."
        )


def check_unpacked_size(size: int, place: str) -> None:
    if size > UNPACKED_BYTES:
        raise InputError(
            f"{place} unpacks to more than the limit of {UNPACKED_BYTES:,} bytes. "
            "Save the documents as JSON Lines, or split them over several files."
        )
