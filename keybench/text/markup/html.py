"""HTML and XML, read by the standard library's parser."""

import re
from html import unescape
from html.entities import html5
from html.parser import HTMLParser

from keybench.text.markup.wording import BREAK, HIDDEN, SOFT_HYPHEN, Wording, line_starts, masked

_ATTRIBUTE = r"""\s++[\w:@.-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>"']++))?"""
_TAG = rf"/?[A-Za-z][\w:-]*+(?:{_ATTRIBUTE})*+\s*+/?>"
_EVIDENCE = re.compile(
    r"<(?:/[A-Za-z][\w:-]*+\s*+>|(?:br|hr|p|li) ?/?>|(?:img|a|div|p) [\w-]++=|!--|!doctype )", re.I
)
# The parser would search the rest of the text for the end of each of these.
_NO_MARKUP = re.compile(rf"&|<(?!{_TAG}|!--|(?:!doctype|\?xml)[^<>]*+>)", re.I)
_PAGE = re.compile(r"\s*+<(?:!doctype|html|\?xml)", re.I)
_REFERENCE = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|(\w{2,32}));")
_BETWEEN_WORDS = re.compile(rf"(?<=[A-Za-z]){HIDDEN}(?={HIDDEN}*+[A-Za-z])")

_UNREAD = re.compile("script|style|template|noscript|svg|(?:mml:)?math|nav|footer|select|button")
_BLOCK = re.compile(
    "(?:jats:)?(?:p|title)|div|br|hr|h[1-6]|li|[oud]l|d[dt]|t[dhr]|table|(?:fig)?caption|section|article|header|main"
    "|aside|nav|footer|blockquote|pre|summary|body"
)


def is_page(text: str) -> bool:
    return bool(_PAGE.match(text))


def is_html(text: str) -> bool:
    """A text that only mentions a tag, or compares a<b and c>d, closes none."""
    return "<" in text and bool(_EVIDENCE.search(text))


class _Reader(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.wording, self._lines = Wording(text), line_starts(text, "\n")
        self.spans: list[tuple[int, int]] = []  # of the text to show
        self._unread_from: dict[str, int] = {}

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def handle_data(self, data: str) -> None:
        self.spans.append((self._offset(), self._offset() + len(data)))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._mark(tag, len(self.get_starttag_text() or ""))
        if _UNREAD.fullmatch(tag):
            self._unread_from[tag] = len(self.spans)

    def handle_endtag(self, tag: str) -> None:
        self._mark(tag, len(f"</{tag}>"))
        if tag in self._unread_from:
            del self.spans[self._unread_from.pop(tag) :]

    def _mark(self, tag: str, size: int) -> None:
        if _BLOCK.fullmatch(tag):
            self.wording.put(self._offset(), BREAK)
        elif tag in ("sub", "jats:sub", "inf", "wbr"):  # CO<sub>2</sub> is one word
            self.wording.put(self._offset(), SOFT_HYPHEN * size)


def wording(text: str) -> str:
    """Without tags, comments, scripts, formulas, menus and footers."""
    source, closed = masked(_NO_MARKUP, text), text.rfind("-->") + 1
    reader = _Reader(text)
    reader.feed(source[:closed] + source[closed:].replace("<!--", "x!--"))
    reader.close()
    for start, end in reader.spans:
        reader.wording.show(start, end)
    return _BETWEEN_WORDS.sub(" ", str(reader.wording))


def _decoded(reference: re.Match[str]) -> str:
    if reference[1] and f"{reference[1]};" not in html5:  # as in "AT&T;"
        return reference[0]
    character = unescape(reference[0])
    return (" " if character.isspace() else character).ljust(len(reference[0]), SOFT_HYPHEN)


def decode_references(text: str) -> str:
    """Such as &amp; and &#233;, which also stay behind in text whose tags were stripped."""
    return _REFERENCE.sub(_decoded, text) if "&" in text else text
