"""Documents to learn from, and the check of their language. Importing this loads no reader."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from keybench.data.model import Document
from keybench.errors import InputError, name_some
from keybench.text.detection import check_english
from keybench.text.languages import check_script, language_code

_FIRST_OF_A_STREAM = 1000  # documents, which show what it holds


class Source(NamedTuple):
    """Documents to learn from. What a user's files leave open is None."""

    name: str
    documents: Iterable[Document]
    gold_stemmer: str | None = None
    language: str | None = None
    task: str | None = None
    notes: tuple[str, ...] = ()  # what was decided in reading them
    options_used: frozenset[str] = frozenset()  # of the `ReadOptions`


def check_language(name: str, documents: Iterable[Document], stated: str | None) -> tuple[str, ...]:
    """Refuse a user's documents if they are plainly not in the stated language, or else in English.

    Once the language is stated, a minority in another script passes, and the note that is returned counts them.
    """
    language, checked, foreign = language_code(stated or "en"), first_of(documents), {}
    for document in checked:
        try:
            for text in document.sources or [document.title]:
                check_script(text, language, f"Document {document.id!r} of {name}")
        except InputError as error:
            foreign[document.id] = error
    if foreign and 2 * len(foreign) >= len(checked):
        raise next(iter(foreign.values()))
    count = f"{len(foreign):,} of the {len(checked):,} documents in {name}"
    note = f"{count} {'is' if len(foreign) == 1 else 'are'} in another script: {name_some(foreign)}."
    if stated is None:
        check_english((text for each in checked if each.id not in foreign for text in each.sources), name)
        if foreign:
            raise InputError(
                f"{note} Take such documents out, or state the language of the rest with --language en. "
                "Then all are read as English, and all count."
            )
    return (f"{note} All are read as {language!r}, and all count.",) if foreign else ()


def first_of(documents: Iterable[Document]) -> Sequence[Document]:
    """All that are held, or the start of a stream."""
    return documents if isinstance(documents, Sequence) else list(islice(documents, _FIRST_OF_A_STREAM))
