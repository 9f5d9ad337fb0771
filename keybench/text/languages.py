"""What keybench knows about each language: its stemmer and script."""

import threading
from collections.abc import Callable, Sequence
from functools import cache

import regex
import snowballstemmer

from keybench.errors import InputError
from keybench.text.word_lists import stop_words

StemWords = Callable[[Sequence[str]], list[str]]

UNSPACED = frozenset({"zh", "ja", "th"})
_SCRIPT_LANGUAGES = {
    "Arabic": "ar fa ur",
    "Armenian": "hy",
    "Bengali": "bn",
    "Cyrillic": "ru bg uk sr",
    "Devanagari": "hi mr ne",
    "Greek": "el",
    "Gujarati": "gu",
    "Han": "zh ja",
    "Hangul": "ko",
    "Hebrew": "he yi",
    "Hiragana": "ja",
    "Katakana": "ja",
    "Latin": "en af ca cs cy da de eo es et eu fi fr ga gl hr hu id is it la lt lv nb nl nn no pl pt ro sk sl sq sv "
    "sw tl tr vi",
    "Tamil": "ta",
    "Thai": "th",
}
_STEMMER_NAMES = (
    "ar:arabic ca:catalan cs:czech da:danish de:german el:greek en:porter eo:esperanto es:spanish et:estonian "
    "eu:basque fa:persian fi:finnish fr:french ga:irish hi:hindi hu:hungarian hy:armenian id:indonesian "
    "it:italian lt:lithuanian ne:nepali nl:dutch no:norwegian pl:polish pt:portuguese ro:romanian ru:russian "
    "sr:serbian st:sesotho sv:swedish ta:tamil tr:turkish yi:yiddish"
)
_STEMMERS = dict(pair.split(":") for pair in _STEMMER_NAMES.split())
_ALSO_WRITTEN_IN = {"sr": "Latin", "ko": "Han"}
_COUNTRY_CODES = {
    "cn": "zh",
    "jp": "ja",
    "gb": "en",
    "us": "en",
    "dk": "da",
    "cz": "cs",
    "gr": "el",
    "ua": "uk",
}
_SCRIPT_SAMPLE = 1000


@cache
def snowball(language: str) -> StemWords | None:
    """The language's Snowball stemmer (for English, Porter's), or None. It takes lower-case words."""
    if language not in _STEMMERS:
        return None
    stemmer = snowballstemmer.stemmer(_STEMMERS[language])  # PyStemmer's, where that is installed
    stemmer.maxCacheSize = 0  # each word comes once
    lock = threading.Lock()  # a stemmer has internal state

    def stem_words(words: Sequence[str]) -> list[str]:
        with lock:
            return stemmer.stemWords(words)

    return stem_words


def language_code(name: str) -> str:
    """The two-letter code of a name such as "EN" or "zh-CN"."""
    code = regex.split(r"[-_]", str(name).strip().lower())[0]
    if not regex.fullmatch(r"[a-z]{2}", code):
        raise InputError(f"{name!r} is not a language code. Use ISO 639-1, such as en, de, fr, zh or ja.")
    if code in _COUNTRY_CODES:
        raise InputError(f"{name!r} is a country's code. The language is {_COUNTRY_CODES[code]!r}.")
    return code


def has_resources(language: str) -> bool:
    return language in UNSPACED or bool(stop_words(language)) or snowball(language) is not None


def require_resources(language: str) -> None:
    """Refuse a language for which analysis would have nothing to go on."""
    if not has_resources(language):
        raise InputError(
            f"keybench has no stemmer and no stop list for the language {language!r}. "
            "Check the code, or name a spaCy model for it: analyzer=spacy analyzer.model=NAME."
        )


@cache
def _scripts(language: str) -> set[str]:
    """Empty for a language whose scripts are not listed."""
    scripts = {script for script, codes in _SCRIPT_LANGUAGES.items() if language in codes.split()}
    return scripts | set(_ALSO_WRITTEN_IN.get(language, "").split())


@cache
def _foreign_letter(language: str) -> regex.Pattern[str]:
    own = "".join(rf"\p{{{script}}}" for script in _scripts(language))
    return regex.compile(rf"[^\P{{L}}{own}]")


@cache
def _script_runs() -> dict[str, regex.Pattern[str]]:
    return {script: regex.compile(rf"\p{{{script}}}+") for script in _SCRIPT_LANGUAGES}


def is_written_in_latin(language: str) -> bool:
    return "Latin" in (_scripts(language) or {"Latin"})


def quoted_language(word: str, language: str) -> str | None:
    """For a word in another script than the language's, the largest language that is written so."""
    if not (_scripts(language) and _foreign_letter(language).match(word)):
        return None
    script = next((script for script, runs in _script_runs().items() if runs.match(word)), None)
    return _SCRIPT_LANGUAGES[script].split()[0] if script else None


def check_script(text: str, language: str, place: str) -> None:
    """Refuse a text that is plainly not written in the language's script."""
    sample, expected = text[:_SCRIPT_SAMPLE], _scripts(language)
    if (
        not expected
        or (sample.isascii() and "Latin" in expected)
        or not _foreign_letter(language).search(sample)
    ):
        return
    counts = {script: sum(map(len, runs.findall(sample))) for script, runs in _script_runs().items()}
    letters = sum(counts.values())
    # One Chinese character stands for about three letters, and such text quotes much English.
    own = sum(counts[script] for script in expected) * (3 if language in UNSPACED else 1)
    kana = counts["Hiragana"] + counts["Katakana"]
    if language == "zh" and kana >= 5 and kana > counts["Han"] / 2:
        found = "Hiragana"
    elif letters >= 8 and own < (0.1 if language in UNSPACED else 0.4) * letters:
        found = max(counts.keys() - expected, key=lambda script: (counts[script], script))
    else:
        return
    likely = "ja" if kana >= 5 else _SCRIPT_LANGUAGES[found].split()[0]
    raise InputError(
        f"{place} is written in the {found} script, but the language is {language!r}. "
        f"State its language, for example with --language {likely}."
    )
