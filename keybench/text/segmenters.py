"""Words and tags for languages that are written without spaces, or join particles to their nouns."""

import os
import re
import threading
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from keybench.errors import require_extra
from keybench.text.tags import UNIVERSAL, Tag, by_prefix

# Verbs and adjectives that also serve as nouns (vn, an), fixed expressions and Latin words count as nouns.
_jieba_tag = cache(
    by_prefix(
        {
            Tag.NOUN: "n vn an eng l j i g k t s",
            Tag.PROPER_NOUN: "nr ns nt nz",
            Tag.ADJECTIVE: "a b h",
            Tag.VERB: "v",
            Tag.ADVERB: "d ad vd z",
            Tag.NUMBER: "m q",
            Tag.ADPOSITION: "p f",
            Tag.PRONOUN: "r",
            Tag.CONJUNCTION: "c",
            Tag.POSSESSIVE: "uj",
        }
    )
)
_unidic_tag = cache(
    by_prefix(
        {
            Tag.NOUN: "名詞 接尾辞名詞的 記号文字",
            Tag.PROPER_NOUN: "名詞固有名詞",
            Tag.NUMBER: "名詞数詞",
            Tag.ADJECTIVE: "接頭辞 形状詞一般 接尾辞形状詞的",
            Tag.VERB: "動詞 形容詞",
            Tag.AUXILIARY: "助動詞",
            Tag.ADVERB: "副詞 名詞普通名詞副詞可能",
            Tag.ADPOSITION: "助詞",
            Tag.DETERMINER: "連体詞",
            Tag.PRONOUN: "代名詞",
            Tag.CONJUNCTION: "接続詞",
        }
    )
)
_korean_tag = cache(
    by_prefix(
        {
            Tag.NOUN: "NNG SL SH XSN",
            Tag.PROPER_NOUN: "NNP",
            Tag.ADJECTIVE: "XPN",
            Tag.VERB: "VV VA XR",
            Tag.AUXILIARY: "E VX VC XSV XSA",
            Tag.ADVERB: "MAG",
            Tag.NUMBER: "SN NR NNBC",
            Tag.ADPOSITION: "J NNB",
            Tag.DETERMINER: "MM",
            Tag.PRONOUN: "NP",
            Tag.CONJUNCTION: "MAJ",
        }
    )
)
_MECAB_LOCK = threading.Lock()
_PIECE = re.compile(r"[^\x00\n。]{1,4000}。?|。")  # MeCab stops at a NUL, and crashes on very long input


def _chinese(text: str) -> Iterable[tuple[str, Tag]]:
    import rjieba

    return ((word, _jieba_tag(name)) for word, name in rjieba.tag(text))


@cache
def _mecab() -> Any:
    require_extra("japanese", "fugashi", "Japanese")
    import fugashi

    return fugashi.Tagger()


def _japanese(text: str) -> Iterable[tuple[str, Tag]]:
    with _MECAB_LOCK:
        tagger = _mecab()
        return [
            (node.surface, _unidic_tag("".join(node.feature_raw.split(",", 3)[:3])))
            for piece in _PIECE.findall(text)
            for node in tagger(piece)
        ]


@cache
def _korean_mecab() -> Any:
    require_extra("korean", "mecab_ko", "Korean")
    import mecab_ko

    return mecab_ko.Tagger()


def _korean(text: str) -> Iterable[tuple[str, Tag]]:
    with _MECAB_LOCK:
        tagger = _korean_mecab()
        lines = [line for piece in _PIECE.findall(text) for line in tagger.parse(piece).split("\n")[:-2]]
    words: list[tuple[str, Tag]] = []
    for word, _, features in (line.rpartition("\t") for line in lines):
        if words and features.startswith(("XSV", "XSA")):  # the suffix makes a verb of the noun before it
            words[-1] = words[-1][0], Tag.VERB
        is_plural = word == "들" and features.startswith("XSN")
        words.append((word, Tag.ADPOSITION if is_plural else _korean_tag(features.partition(",")[0])))
    return words


def _thai(text: str) -> Iterable[tuple[str, Tag]]:
    require_extra("thai", "pythainlp", "Thai")
    os.environ.setdefault("PYTHAINLP_READ_ONLY", "1")  # or it makes a folder in the user's home
    from pythainlp import pos_tag, word_tokenize

    for piece in _PIECE.findall(text):
        words = [part for word in word_tokenize(piece) for part in re.findall(r"\S+|\s+", word)]
        yield from (
            (word, UNIVERSAL.get(name, Tag.OTHER)) for word, name in pos_tag(words, corpus="orchid_ud")
        )


SEGMENTERS: dict[str, Callable[[str], Iterable[tuple[str, Tag]]]] = {
    "zh": _chinese,
    "ja": _japanese,
    "ko": _korean,
    "th": _thai,
}


def segment(text: str, language: str) -> tuple[list[str], list[int], list[Tag]]:
    """The words of a text, their offsets and their tags."""
    words, starts, tags, offset = [], [], [], 0
    for word, tag in SEGMENTERS[language](text):
        if word.strip():
            offset = text.index(word, offset)
            words.append(word)
            starts.append(offset)
            tags.append(tag)
            offset += len(word)
    return words, starts, tags
