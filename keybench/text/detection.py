"""The language of texts, by Compact Language Detector 2."""

from collections.abc import Iterable, Sequence
from itertools import islice

import regex

from keybench.errors import InputError
from keybench.text.languages import has_resources
from keybench.text.markup import hide_markup

_MOST_TEXTS = 50
_SAMPLE = 20_000  # characters of each text
_FEWEST_WORDS = 20  # to refuse a data set on
_UNREADABLE = regex.compile(r"[\p{Cc}\p{Cs}\p{Cn}]")  # CLD2 refuses these
_OLD_CODES = {"iw": "he", "jw": "jv"}


def detect_language(texts: Iterable[str], expected: str = "en") -> str:
    """The ISO 639-1 code of most of the texts' wording. A few words that could be in the expected language are."""
    import pycld2

    sample = " ".join(hide_markup(text[:_SAMPLE]) for text in islice(texts, _MOST_TEXTS))
    if not sample.replace("\n", " ").isprintable():
        sample = _UNREADABLE.sub(" ", sample)
    # As if in a browser's header: CLD2's own `hintLanguage` would overrule the evidence of a whole sentence.
    hint = f"{expected},ru"  # of a few Cyrillic words, it would guess a smaller language
    _, _, ranked = pycld2.detect(sample, isPlainText=True, bestEffort=True, hintLanguageHTTPHeaders=hint)
    code = ranked[0][1].partition("-")[0]
    return _OLD_CODES.get(code, code) if len(code) == 2 and code not in ("un", "xx") else expected


def detect_languages(texts: Sequence[str]) -> list[str]:
    """Each text's language. One that could be in that of the others is taken to be."""
    common = detect_language(texts)
    if len(texts) == 1:
        return [common]
    return [own if has_resources(own := detect_language([text], common)) else common for text in texts]


def check_english(texts: Iterable[str], place: str) -> None:
    """Where no language was stated and one must serve for all: refuse texts that are plainly in another."""
    sample = list(islice(texts, _MOST_TEXTS))
    words = sum(len(text.split(None, _FEWEST_WORDS)) for text in sample)
    if words >= _FEWEST_WORDS and (likely := detect_language(sample)) != "en":
        raise InputError(
            f"{place} doesn't read as English, which is the default. State the language: "
            f"--language {likely}, it seems (or --language en, to go on in English)."
        )
