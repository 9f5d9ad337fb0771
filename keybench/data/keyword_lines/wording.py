"""The forms of a text in which lists are looked for, and what tells a list's entry from prose."""

import re
import string
import unicodedata

Span = tuple[int, int]

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff"  # Thai, kana and Han
# Prose is full of commas, and seldom has two of the others in one sentence.
FIRM_SEPARATOR = re.compile(r"[;；|·•∙⋅●▪◦‧\t]|(?<= )[-–—/](?= )")
SEPARATOR = re.compile(rf"{FIRM_SEPARATOR.pattern}|[,，、،]|(?<=[{_UNSPACED}])[ \u3000/／]")

_LONGEST_ENTRY = 7  # words
_LONG_RUN = re.compile("[\u3040-\u30ff\u4e00-\u9fff]{21}|[\u0e00-\u0e7f]{36}")
# Pronouns and finite verbs, which sentences have and terms don't. In capitals, they are acronyms.
_CLAUSE_WORDS = (
    "we our they their this these those that which it is are was were has have been will "
    "nous cette ces qui que est sont este esta estos se es são é è sono questo questa che "
    "wir dieser diese ist sind wird werden мы это что который"
)
_CLAUSE_WORD = re.compile(
    rf"(?<![\w-])(?:{'|'.join(f'{_CLAUSE_WORDS} {_CLAUSE_WORDS.title()}'.split())})(?![\w-])"
    r"|[니한된이있였었했]다\b|我们|本文|[でま]す"
)
_MARKUP = re.compile(
    r"(?P<separator>\\(?:sep|and)\b|&middot;)"
    r"|(?P<line>(?i:</?(?:p|br|div|li|[uod]l|d[dt]|h\d|td|kwd[\w-]*|title)\b[^<>]{0,200}>)"
    r"|\\(?:item|begin|\w*section)\b|\\end\{\w*\}|\\\\)"
    r"|\]\([^()\s]{1,200}\)|(?<=\n)(?:===++|---++)(?=\n)"  # Markdown's links and underlines
    r"|</?(?!meta)[a-zA-Z][^<>]{0,200}>|\\(?:IEEE(?=key)|(?!key)[a-zA-Z]+)|&nbsp;|(?<=\{)IEEE(?=key)"
)
_ASCII_MARKS = bytes(set(range(128)) - set((string.ascii_letters + string.digits).encode()))


class Wording:
    def __init__(self, text: str) -> None:
        has_markup = any(sign in text for sign in ("<", "\\", "&", "](", "\n==", "\n--"))
        self.text = _MARKUP.sub(_layout, text) if has_markup else text  # as long as the original
        self.lowered = _lowered(self.text)  # and so is this
        self.letters = _alphanumeric(self.lowered)  # the same however the text is wrapped or separated


def letters_of(text: str) -> str:
    return _alphanumeric(_lowered(text))


def spellings(text: str) -> list[str]:
    """With accents as parts of their letters, and apart from them, as macOS and some PDFs store them."""
    if text.isascii():
        return [text]
    return list(dict.fromkeys([text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)]))


def is_prose(entry: str) -> bool:
    """Whether what stands between two separators is too long for a term, or is a clause."""
    is_long = len(entry.split(maxsplit=_LONGEST_ENTRY)) > _LONGEST_ENTRY or _LONG_RUN.search(entry)
    return bool(is_long or _CLAUSE_WORD.search(entry))


def _layout(markup: re.Match[str]) -> str:
    """What a piece of HTML, LaTeX or Markdown shows as."""
    return (";" if markup["separator"] else "\n" if markup["line"] else "").ljust(len(markup[0]))


def _lowered(text: str) -> str:
    return text.replace("İ", "i").lower()  # the one letter whose lower case is longer


def _alphanumeric(text: str) -> str:
    if text.isascii():
        return text.encode().translate(None, _ASCII_MARKS).decode()
    return "".join(filter(str.isalnum, text))
