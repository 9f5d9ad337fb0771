"""The label that announces a list of keywords, and where it stands as one."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from keybench.data.keyword_lines.wording import Wording, letters_of, spellings

_PLURALS = (
    "key words and phrases, key words plus, key words, key phrases, key terms, index terms, indexing terms, "
    "index words, subject terms, mesh terms, mots clés, mots clefs, mots cles, schlagwörter, schlagworte, "
    "schlüsselwörter, schlüsselworte, schlüsselbegriffe, stichwörter, stichworte, palabras claves, "
    "palabras clave, descriptores, palavras chaves, palavras chave, descritores, unitermos, parole chiave, "
    "parole chiavi, paraules clau, trefwoorden, sleutelwoorden, nyckelord, nøgleord, nøkkelord, avainsanat, "
    "asiasanat, słowa kluczowe, klíčová slova, kľúčové slová, ključne riječi, ključne reči, ključne besede, "
    "kulcsszavak, cuvinte cheie, anahtar kelimeler, anahtar sözcükler, kata kunci, từ khóa, từ khoá, "
    "ключевые слова и фразы, ключевые слова, ключові слова, ключови думи, кључне речи, λέξεις κλειδιά, "
    "الكلمات المفتاحية, كلمات مفتاحية, کلمات کلیدی, מילות מפתח, 关键词, 关键字, 關鍵詞, 關鍵字, 主题词, キーワード, "
    "키워드, 주제어, 핵심어, 중심어, 색인어, 주요어, 핵심 용어, คำสำคัญ, คําสําคัญ, คำหลัก"
)
# These also open sentences and titles, as in "Keyword search, ranking and retrieval", so they need a colon.
_WEAK = (
    "key word, key phrase, index term, mot clé, palabra clave, palavra chave, parola chiave, subject headings"
)
_NAMES = [form for name in f"{_PLURALS}, {_WEAK}".split(", ") for form in spellings(name)]
_WEAK_LETTERS = frozenset(map(letters_of, _WEAK.split(", ")))


def _spelt(names: Iterable[str]) -> str:
    """Joined, hyphenated or spaced out, as in KEY-WORDS and K E Y W O R D S."""
    return "|".join(r"[^\w\n]?".join(name.replace(" ", "")) for name in names)


KEYWORDS = f"(?i:{_spelt(_NAMES)})"

_BY_BEGINNING = defaultdict(list)
for _name in _NAMES:
    _BY_BEGINNING[letters_of(_name)[:5]].append(_name)
_ASCII_BEGINNINGS = list(filter(str.isascii, _BY_BEGINNING))

_REACH = 40  # characters before a label that show how it stands
_MARKS = " \t\xa0\u3000\f#*_>•-【[({\\"
_QUALIFIER = re.compile(r"\b(?:author(?:'s|s'?)?|additional|index|other) \Z|(?:^|(?<=\n))[\d.]{1,4} \Z")
_IN_A_SENTENCE = re.compile(
    r"\b(?:the|these|those|following|using|with|as|of|for|and|by|its|their|our|search|les|des|las)\Z"
)
_CLOSING = re.compile(
    r"(?: ?\([^()\n]{1,20}\)| ?\d{1,2}(?=:))?(?P<marks>[ \xa0\u3000*_)\]}】]{0,40}+)"
    r"(?:(?P<colon>[:：{]-?|(?=\n))|(?P<dash>[—–―=|\t]+|-++(?!based|driven|only))|\.)?[ \xa0*_}]*+"
)


class Label(NamedTuple):
    start: int
    end: int
    is_sure: bool  # if not, it is a label only where several terms follow


def labels(wording: Wording) -> list[Label]:
    """In order, each with the marks around it."""
    beginnings = _ASCII_BEGINNINGS if wording.letters.isascii() else _BY_BEGINNING
    names = sorted(
        name.span()
        for beginning in beginnings
        if beginning in wording.letters
        for name in _pattern(beginning).finditer(wording.lowered)
    )
    return [label for start, end in names if (label := _label(wording, start, end))]


@cache
def _pattern(beginning: str) -> re.Pattern[str]:
    return re.compile(_spelt(_BY_BEGINNING[beginning]))


def _label(wording: Wording, start: int, end: int) -> Label | None:
    text, reach = wording.text, max(start - _REACH, 0)
    qualifier = _QUALIFIER.search(wording.lowered, reach, start)
    before = text[reach : qualifier.start() if qualifier else start].rstrip(_MARKS)
    opening, previous = reach + len(before), before.rstrip()
    closing = _CLOSING.match(text, end)
    assert closing is not None  # all of it is optional
    has_colon, is_marked = closing["colon"] is not None, bool(closing["marks"].strip() or closing["dash"])
    if not has_colon and (text[end : end + 1].islower() or letters_of(text[start:end]) in _WEAK_LETTERS):
        return None
    follows_a_sentence = not previous or previous[-1] in ".!?。" or before.count("\n", len(previous)) > 1
    opens_a_line = before.endswith("\n")
    if _IN_A_SENTENCE.search(previous) and not (
        follows_a_sentence or (opens_a_line and text[start].isupper())
    ):
        return None
    if follows_a_sentence or opens_a_line:
        return Label(opening, closing.end(), has_colon or is_marked)
    # A text without a final stop may run on into its label. Scripts without capitals show that by a space.
    stands_out = text[start].isupper() or (opening < start and not text[start].islower())
    if not stands_out or not (closing["colon"] or closing["dash"] or text[start:end].isupper()):
        return None
    may_be_title = previous.rsplit(maxsplit=1)[-1].istitle()  # as in "Extracting Keywords: A Survey"
    return Label(opening, closing.end(), (has_colon or is_marked) and not may_be_title)
