"""The keys by which phrases are matched, and their presence in a text."""

import re
from collections.abc import Callable
from typing import Any

import regex

from keybench.data.markers import without_markers
from keybench.errors import unknown_name
from keybench.metrics.folding import SPACED_WORD, UNSPACED_CHARACTER, fold
from keybench.metrics.porter import porter
from keybench.text.languages import UNSPACED, snowball

GOLD_STEMMERS = ("porter", "porter-classic", "snowball")

# A word keeps the signs that make it another name: .NET, C++, C#. Any other sign is a token of its own.
_WORD = rf"(?:(?<![\w.])\.(?=[a-z]))?{SPACED_WORD}(?:[+#]++(?![a-z]))?"
_TOKEN = regex.compile(rf"{UNSPACED_CHARACTER}|{_WORD}|\S", regex.V1)
_ELISION = re.compile(r"^(?:[cdjlmnst]|qu|un|(?:d|n|s|d?a)[eu]?ll) ' (?=\w)")
_ELIDING_LANGUAGES = ("fr", "it", "ca")
PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_LEADING = " \"'`«»‹›()[]{}「」『』《》〈〉【】,;:!?¡¿、。•—-"
_TRAILING = _LEADING + "."
_ALPHABETIC = "0-9a-zß-ɏͰ-ӿ+#"  # what may continue a Western word inside Chinese or Japanese text
_HAS_ALPHABETIC = re.compile(f"[{_ALPHABETIC}]")
_IDLE_SPACE = re.compile(f"(?<![{_ALPHABETIC}]) | (?![{_ALPHABETIC}])")


class Memo(dict[str, str]):
    """A function's results by argument, at the speed of a dictionary and in bounded memory."""

    def __init__(self, function: Callable[[str], str]) -> None:
        self.function = function

    def __missing__(self, argument: str) -> str:
        if len(self) >= 500_000:
            self.clear()
        result = self[argument] = self.function(argument)
        return result


def stemmer_name(language: str, gold_stemmer: str | None, stem: bool) -> str:
    """The stemmer that predictions go through. Stemmed gold decides it, whatever the protocol says."""
    if gold_stemmer is not None:
        known = [name for name in GOLD_STEMMERS if name != "snowball" or snowball(language)]
        if gold_stemmer not in known:
            raise unknown_name("gold stemmer", gold_stemmer, known)
        return gold_stemmer
    if not stem or snowball(language) is None:
        return "none"
    return "porter" if language == "en" else "snowball"


class PhraseNormalizer:
    """Turns phrases into keys: two phrases match when their keys are equal.

    A key is the phrase's folded, stemmed tokens, without quotes, brackets and stops at either end.
    It is empty for a phrase with nothing else in it.
    """

    paragraph_break = " ¶ "

    def __init__(self, language: str, gold_stemmer: str | None = None, stem: bool = True) -> None:
        self.language, self.gold_stemmer, self.stem = language, gold_stemmer, stem
        self.stemmer = stemmer_name(language, gold_stemmer, stem)
        self.is_unspaced = language in UNSPACED
        self._stemmed = Memo(lambda chunk: self._tokens(chunk, self.stemmer)).__getitem__
        self._unstemmed = Memo(lambda chunk: self._tokens(chunk, "none")).__getitem__

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.language, self.gold_stemmer, self.stem)

    def predicted(self, text: str) -> str:
        return self._phrase(text, self._stemmed)

    def gold(self, text: str) -> str:
        return self._phrase(text, self._unstemmed if self.gold_stemmer else self._stemmed)

    def text(self, text: str) -> str:
        """The form of a text that `is_present` searches. No phrase runs across a blank line."""
        chunks = PARAGRAPH_BREAK.sub(self.paragraph_break, text).split()
        tokens = " ".join(filter(None, map(self._stemmed, chunks)))
        return _IDLE_SPACE.sub("", tokens) if self.is_unspaced else f" {tokens} "

    def tokens(self, chunk: str) -> list[str]:
        """Those of a stretch of text without white space, as `text` has them."""
        return self._stemmed(chunk).split()

    def is_present(self, key: str, normalized_text: str) -> bool:
        """Whether the key stands in the text as whole words."""
        if not key:
            return False
        if not self.is_unspaced:
            return f" {key} " in normalized_text
        if not _HAS_ALPHABETIC.search(key):
            return key in normalized_text
        if key not in normalized_text.replace(" ", ""):
            return False
        boundary = f"(?:(?<![{_ALPHABETIC}])|(?![{_ALPHABETIC}]))"
        return bool(re.search(boundary + " ?".join(map(re.escape, key)) + boundary, normalized_text))

    def words(self, key: str) -> tuple[str, ...]:
        """A key's words without its punctuation; in Chinese and Japanese, its characters."""
        tokens = _TOKEN.findall(key) if self.is_unspaced else key.split()
        return tuple(token for token in tokens if len(token) > 1 or token.isalnum())

    def _phrase(self, text: str, tokens_of: Callable[[str], str]) -> str:
        return self._key(" ".join(filter(None, map(tokens_of, text.split()))), text)

    def _key(self, tokens: str, text: str) -> str:
        key = tokens.lstrip(_LEADING).rstrip(_TRAILING)
        if self.is_unspaced:
            return key.replace(" ", "")
        return _ELISION.sub("", key) if self.language in _ELIDING_LANGUAGES else key

    def _split(self, chunk: str) -> list[str]:
        chunk = fold(chunk, self.language).replace("・", " ")  # Japanese writes the dot or a space at will
        chunk = chunk.replace("<digit>", "0")  # as kp20k_sample's reader has it
        return [chunk] if chunk.isascii() and chunk.isalnum() else _TOKEN.findall(chunk)

    def _tokens(self, chunk: str, stemmer: str) -> str:
        """The tokens of a stretch of text without white space, joined by spaces."""
        tokens = self._split(without_markers(chunk, " "))
        if stemmer == "porter":
            tokens = [porter(token) for token in tokens]
        elif stemmer == "porter-classic":
            tokens = [porter(token, "classic") for token in tokens]
        elif stemmer == "snowball" and (stem_words := snowball(self.language)):
            tokens = [stem or token for stem, token in zip(stem_words(tokens), tokens, strict=True)]
        return " ".join(tokens)
