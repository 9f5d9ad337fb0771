"""Users' text in LaTeX: how to write it, and how wide it will be."""

import re
import unicodedata

from keybench.report.controls import visible

_SPECIAL = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # `\\` would take them as its own
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    '"': r"\texttt{\char34}",
    "`": r"\texttt{\char18}",
}
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_IN_EVERY_FONT = "ßæÆœŒøØłŁı–—‘’“”¡¿"
CHARACTER_MACRO = (
    "% pdfLaTeX shows other scripts as code points; XeLaTeX and LuaLaTeX show the characters.\n"
    r"\providecommand{\keybenchchar}[2]{\ifdefined\Umathcode#1\else{\tiny[U+#2]}\fi}"
)
# In points, at \small.
_WIDTHS = (("fijl.,:[]'-() ", 3), ("rstI", 3.8), ("abcdeghknopquvxyz0123456789_/", 4.9), ("mMW%", 8.5))
_WIDE, _CODE_POINT = 7, 30


def _character(character: str) -> str:
    if character.isascii() or character in _SPECIAL:
        return _SPECIAL.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    is_accented = len(parts) == 2 and parts[0].isascii() and parts[1] in _ACCENTS and ord(character) < 0x180
    if character in _IN_EVERY_FONT or is_accented:
        return character
    return rf"\keybenchchar{{{character}}}{{{ord(character):04X}}}"


def escape(text: str) -> str:
    escaped = "".join(map(_character, unicodedata.normalize("NFC", visible(text))))
    return re.sub(r"([-',])(?=\1)", r"\1{}", escaped)  # doubled, these would join into one sign


def width(text: str) -> float:
    """In points, as Computer Modern sets it, which is wider than Times."""
    letters = (next((size for group, size in _WIDTHS if letter in group), _WIDE) for letter in text)
    return sum(letters) + _CODE_POINT * escape(text).count(r"\keybenchchar{")
