"""The language of texts, by Compact Language Detector 2."""

from collections.abc import Iterable
from itertools import islice

import regex

from keybench.text.markup import hide_markup

_MOST_TEXTS = 50
_SAMPLE = 20_000  # characters of each text
_UNREADABLE = regex.compile(r"[\p{Cc}\p{Cs}\p{Cn}]")  # CLD2 refuses these
_OLD_CODES = {"iw": "he", "jw": "jv"}


def detect_language(texts: Iterable[str]) -> str:
    """The ISO 639-1 code of most of the texts' wording. A few words that could be English count as English."""
    import pycld2

    sample = " ".join(hide_markup(text[:_SAMPLE]) for text in islice(texts, _MOST_TEXTS))
    if not sample.isprintable():
        sample = _UNREADABLE.sub(" ", sample)
    _, _, ranked = pycld2.detect(sample, isPlainText=True, bestEffort=True, hintLanguage="en")
    code = ranked[0][1].partition("-")[0]
    return _OLD_CODES.get(code, code) if len(code) == 2 and code not in ("un", "xx") else "en"
