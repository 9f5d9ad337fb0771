"""From texts to tokens, as each protocol has it."""

import logging
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import regex
from rouge_score.tokenize import tokenize as rouge_score_words

from keybench.arrays import Ints
from keybench.errors import InputError
from keybench.metrics.folding import SPACED_WORD, UNSPACED_CHARACTER, fold
from keybench.metrics.porter import porter
from keybench.metrics.protocols import SummaryProtocol
from keybench.metrics.rouge.arrays import lengths_of
from keybench.metrics.rouge.resources import irregular_forms, smart_stop_words
from keybench.text.sentences import split_sentences
from keybench.text.word_lists import iso_stop_words

logger = logging.getLogger(__name__)

_UNICODE_WORD = regex.compile(rf"{UNSPACED_CHARACTER}|(?!\p{{M}}){SPACED_WORD}", regex.V1)
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
_INNER_STOP = re.compile(r"[^\w\s,()-][\s,()-]*+\w")  # without one, a line is surely one sentence
_EDGE_PUNCTUATION = " \n.,;:!?\"'()"


def sentences(text: str, language: str) -> list[str]:
    """The lines of a text that has several, or else its sentences."""
    if "\n" not in text.strip() and _INNER_STOP.search(text):
        # A cut-off emoji leaves half a surrogate pair in JSON, which the splitter rejects.
        return split_sentences(text.encode(errors="replace").decode(), language)
    return text.split("\n")


def _first_words(lines: Iterable[str], most: int) -> Iterable[str]:
    for line in lines:
        words = line.split()
        yield " ".join(words[:most])
        if (most := most - len(words)) <= 0:
            break


def _first_bytes(lines: Iterable[str], most: int) -> Iterable[str]:
    """Line breaks don't count, as in ROUGE-1.5.5."""
    for line in lines:
        encoded = line.removesuffix("\r").encode(errors="replace")
        yield encoded[:most].decode(errors="ignore")
        if (most := most - len(encoded)) <= 0:
            break


def _is_mostly_not_ascii(text: str) -> bool:
    if text.isascii() or 10 * len(text.encode("ascii", "ignore")) > 9 * len(text):
        return False
    words = _UNICODE_WORD.findall(text)
    return 2 * sum(not _ASCII_WORD.search(word) for word in words) > len(words)


def _rouge155_stem(word: str) -> str:
    return irregular_forms().get(word) or porter(word, "rouge155")


_STEMMERS: dict[str, Callable[[str], str]] = {"none": str, "porter": porter, "rouge155": _rouge155_stem}


@dataclass(frozen=True)
class Tokenizer:
    protocol: SummaryProtocol
    language: str

    @property
    def stemmer(self) -> str:
        if not self.protocol.stem or self.language != "en" or self.protocol.tokenizer == "characters":
            return "none"
        return "rouge155" if self.protocol.tokenizer == "rouge155" else "porter"

    @property
    def stop_list(self) -> str:
        if not self.protocol.remove_stop_words:
            return "none"
        return "smart" if self.protocol.tokenizer == "rouge155" and self.language == "en" else self.language

    def choices(self) -> dict[str, str]:
        """What the signature of a ROUGE score says."""
        protocol = self.protocol
        choices = {
            "lang": self.language,
            "tok": protocol.tokenizer,
            "stem": self.stemmer,
            "stop": self.stop_list,
            "refs": protocol.multi_reference,
            "sent": protocol.sentences,
        }
        if protocol.max_words or protocol.max_bytes:
            choices["limit"] = f"{protocol.max_words}w" if protocol.max_words else f"{protocol.max_bytes}b"
        return choices

    def load(self) -> None:
        """Fetch the word lists that tokenizing will need."""
        if self.stemmer == "rouge155":
            irregular_forms()
        if self.protocol.remove_stop_words and not self._stop_words:
            raise InputError(
                f"There is no stop list for the language {self.language!r}. Set remove_stop_words to false."
            )

    def require_readable(self, references: Sequence[str]) -> None:
        """Refuse references of which an ASCII-only tokenizer would drop the most."""
        name = self.protocol.tokenizer
        lost = sum(map(_is_mostly_not_ascii, references)) if name in ("rouge-score", "rouge155") else 0
        if not lost:
            return
        message = (
            f"The {name} tokenizer keeps only ASCII, and so drops most of the words in {lost} of "
            f"{len(references)} references. Use the protocol unicode, which reads every script."
        )
        if 2 * lost >= len(references):
            raise InputError(message)
        logger.warning(message)

    def limited(self, text: str) -> str:
        """The text within the protocol's word or byte limit."""
        if self.protocol.max_words:
            return "\n".join(_first_words(text.split("\n"), self.protocol.max_words))
        if self.protocol.max_bytes:
            return "\n".join(_first_bytes(text.split("\n"), self.protocol.max_bytes))
        return text

    def words(self, text: str) -> list[str]:
        """The text's tokens, before stemming."""
        return [word for chunk in text.split() for word in self._split(chunk) if word not in self._stop_words]

    def stems(self, chunks: Iterable[str]) -> tuple[list[str], Ints]:
        """The stemmed tokens of stretches without a space inside, end to end, and how many each stretch has."""
        split = list(map(self.words if self._stop_words else self._split, chunks))
        stem = _STEMMERS[self.stemmer]
        stems = [stem(word) if len(word) > 3 else word for word in chain.from_iterable(split)]
        return stems, lengths_of(split)

    def _split(self, chunk: str) -> Sequence[str]:
        tokenizer = self.protocol.tokenizer
        if tokenizer == "characters":
            return "".join(unicodedata.normalize("NFC", piece) for piece in chunk.split())
        if chunk.isascii() and self.language not in ("tr", "az"):  # here the other three agree
            bare = chunk.strip(_EDGE_PUNCTUATION).lower()
            return (bare,) if bare.isalnum() else _ASCII_WORD.findall(bare)
        if tokenizer == "unicode":
            return _UNICODE_WORD.findall(fold(chunk, self.language))
        if tokenizer == "rouge-score":
            return rouge_score_words(chunk, None)
        return [word.lower() for word in _ASCII_WORD.findall(chunk)]

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        if self.stop_list == "none":
            return frozenset()
        return smart_stop_words() if self.stop_list == "smart" else iso_stop_words(self.language)
