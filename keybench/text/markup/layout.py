"""The bullets, rules and quotation marks with which any text may start a line."""

import re

from keybench.text.markup.wording import HIDDEN

BULLET = r"[-*+•◦▪‣●][ \t]+"
HEADING = r"\#{1,6}[ \t]+"
RULE = r"[-=*_~|:][-=*_~|: \t]{2,}+\r?$"  # also under a heading, and under a table's first row

_QUOTED = r"(?:>[ ]?(?![ ]?[\d=]))*+"  # but not "> 5 mm"
_CHECKBOX = r"\[[ xX]\][ ]"
_LINE_MARK = re.compile(
    rf"^[ \t]*+{_QUOTED}(?:{RULE}|{BULLET}(?:{_CHECKBOX})?|{HIDDEN}[ ]{_CHECKBOX}|(?<=>)|(?<=>[ ]))",
    re.MULTILINE,
)
_MARKED_LINE = re.compile(rf"\n[ \t]*+[-=*_~|:>+•◦▪‣●{HIDDEN}]")  # far quicker to rule out


def hide_line_marks(text: str) -> str:
    if text[:1].isalnum() and not _MARKED_LINE.search(text):
        return text
    return _LINE_MARK.sub(lambda found: HIDDEN * len(found[0]), text)
