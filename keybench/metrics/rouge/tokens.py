"""From texts to tokens, as each protocol has it."""

import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
import regex
from rouge_score.tokenize import tokenize as rouge_score_words

from keybench.arrays import Ints, ranges
from keybench.errors import InputError
from keybench.metrics.folding import SPACED_WORD, UNSPACED_CHARACTER, fold
from keybench.metrics.porter import porter
from keybench.metrics.protocols import SummaryProtocol
from keybench.metrics.rouge.arrays import Texts, starts_of
from keybench.metrics.rouge.resources import irregular_forms, smart_stop_words
from keybench.text.sentences import split_sentences
from keybench.text.word_lists import iso_stop_words

logger = logging.getLogger(__name__)

_UNICODE_WORD = regex.compile(rf"{UNSPACED_CHARACTER}|(?!\p{{M}}){SPACED_WORD}", regex.V1)
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
_INNER_STOP = re.compile(r"[^\w\s,()-][\s,()-]*+\w")  # without one, a line is surely one sentence
_EDGE_PUNCTUATION = ".,;:!?\"'()"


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
    if 10 * len(text.encode("ascii", "ignore")) > 9 * len(text):
        return False
    words = _UNICODE_WORD.findall(text)
    return 2 * sum(not _ASCII_WORD.search(word) for word in words) > len(words)


def _sizes(sequences: Sequence[Sequence[object]]) -> Ints:
    return np.fromiter(map(len, sequences), np.int64, len(sequences))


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
        if self.protocol.remove_stop_words and not self._stop_words():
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
        stopped = self._stop_words()
        return [word for chunk in text.split() for word in self._split(chunk) if word not in stopped]

    def encode(self, texts: Sequence[str], item: Ints, by_sentence: bool) -> Texts:
        """The texts as arrays. Each distinct chunk between spaces is tokenized and stemmed once."""
        if self.protocol.max_words or self.protocol.max_bytes:
            texts = [self.limited(text) for text in texts]
        sentence_text = np.arange(len(texts))
        if by_sentence:
            by_line = self.protocol.sentences == "lines"
            divided = [text.split("\n") if by_line else sentences(text, self.language) for text in texts]
            texts, sentence_text = list(chain.from_iterable(divided)), sentence_text.repeat(_sizes(divided))
        chunk_numbers: dict[str, int] = defaultdict(count().__next__)
        sentence_sizes: list[int] = []

        def chunks(sentence: str) -> list[str]:
            sentence_sizes.append(len(pieces := sentence.split()))
            return pieces

        chunk = np.fromiter(map(chunk_numbers.__getitem__, chain.from_iterable(map(chunks, texts))), np.int64)
        terms, chunk_sizes = self._terms(chunk_numbers)
        sizes = chunk_sizes[chunk]
        sentence = np.arange(len(texts)).repeat(sentence_sizes).repeat(sizes)
        return Texts(terms[ranges(starts_of(chunk_sizes)[chunk], sizes)], sentence, sentence_text, item)

    def _terms(self, chunks: Iterable[str]) -> tuple[Ints, Ints]:
        """The numbers of the chunks' stems, end to end, and how many each chunk has."""
        split = list(map(self._split, chunks))
        if stopped := self._stop_words():
            split = [[word for word in words if word not in stopped] for words in split]
        word_numbers: dict[str, int] = defaultdict(count().__next__)
        word = np.fromiter(map(word_numbers.__getitem__, chain.from_iterable(split)), np.int64)
        stem_numbers: dict[str, int] = defaultdict(count().__next__)
        stem = np.fromiter(map(stem_numbers.__getitem__, self._stems(word_numbers)), np.int64)
        return stem[word], _sizes(split)

    def _split(self, chunk: str) -> Sequence[str]:
        tokenizer = self.protocol.tokenizer
        if tokenizer == "characters":
            return unicodedata.normalize("NFC", chunk)
        if chunk.isascii() and self.language not in ("tr", "az"):  # here the other three agree
            bare = chunk.strip(_EDGE_PUNCTUATION).lower()
            return (bare,) if bare.isalnum() else _ASCII_WORD.findall(bare)
        if tokenizer == "unicode":
            return _UNICODE_WORD.findall(fold(chunk, self.language))
        if tokenizer == "rouge-score":
            return rouge_score_words(chunk, None)
        return [word.lower() for word in _ASCII_WORD.findall(chunk)]

    def _stems(self, words: Iterable[str]) -> Iterable[str]:
        if self.stemmer == "none":
            return words
        if self.stemmer == "porter":
            return [porter(word) if len(word) > 3 else word for word in words]
        irregular = irregular_forms()
        return [irregular.get(word) or porter(word, "rouge155") if len(word) > 3 else word for word in words]

    def _stop_words(self) -> frozenset[str]:
        if self.stop_list == "none":
            return frozenset()
        return smart_stop_words() if self.stop_list == "smart" else iso_stop_words(self.language)
