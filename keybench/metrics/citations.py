"""BibTeX for metrics, protocols and tests."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from keybench.errors import unknown_name


@cache
def _own_entries() -> dict[str, str]:
    text = "\n".join(path.read_text("utf-8") for path in sorted(Path(__file__).parent.rglob("*.bib")))
    entries = (entry.strip() for entry in re.split(r"(?m)^(?=@)", text))
    return {found[1]: entry for entry in entries if (found := re.match(r"@\w+\{([^,]+)", entry))}


def bibtex(citations: Iterable[str]) -> str:
    """Each citation is a whole entry, or a key in one of this package's .bib files."""
    entries = []
    for citation in map(str.strip, citations):
        if not citation.startswith("@") and citation not in _own_entries():
            raise unknown_name("citation, which is no BibTeX entry either:", citation, _own_entries())
        entries.append(_own_entries().get(citation, citation))
    return "\n\n".join(entries)
