"""The text of a file that is made to be looked at: a web page, a Word file or a PDF."""

import io
import re
import zipfile
from pathlib import PurePath
from xml.parsers.expat import ExpatError

from keybench.data.limits import check_unpacked_size
from keybench.data.read.decoding import DAMAGED
from keybench.data.read.pdf import pdf_text
from keybench.data.read.reading import Reading
from keybench.errors import InputError

SUFFIXES = (".pdf", ".docx", ".html", ".htm", ".xhtml")
_UNREAD_SUFFIXES = (".doc", ".odt", ".rtf", ".epub", ".pptx", ".pages")
_HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype html|html)\b", re.IGNORECASE
)
_BLOCKS = (
    "address article blockquote caption dd details div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 header "
    "hr li main ol p pre section summary table td th tr ul"
)
_NOT_CONTENT = (
    "//head|//script|//style|//noscript|//template|//svg|//nav|//aside|//button|//select|//annotation|//*[@hidden]"
    "|//*[@role='navigation']|//*[self::header or self::footer][not(ancestor::article or ancestor::main)][not(.//h1)]"
)
_NOTE_LINK = re.compile(r'<a href="#(?:foot|end)note[^<>]*+>[^<>]*+</a>')
_BREAK, _PARAGRAPH = "\u2028", "\u2029"  # unlike line feeds, a page's source doesn't hold them


def page_text(content: bytes, place: str, reading: Reading) -> str | None:
    """None for any other kind of file."""
    suffix = PurePath(place.lower()).suffix
    if content.startswith(b"%PDF-") or suffix == ".pdf":
        return pdf_text(content, place)
    if suffix in _UNREAD_SUFFIXES or content.startswith(b"{\\rtf"):
        raise InputError(f"{place} is of a kind that keybench doesn't read. Save it as .docx, PDF or text.")
    if suffix == ".docx" or (content.startswith(b"PK\x03\x04") and _is_word(content)):
        return _html_text(_word_html(content, place))
    if suffix in SUFFIXES or _HTML_START.match(content):
        return _html_text(reading.decode(content, place))
    return None


def _is_word(content: bytes) -> bool:
    try:
        return "word/document.xml" in zipfile.ZipFile(io.BytesIO(content)).namelist()
    except DAMAGED:
        return False


def _word_html(content: bytes, place: str) -> str:
    import mammoth

    try:
        check_unpacked_size(
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()), place
        )
        converted = mammoth.convert_to_html(
            io.BytesIO(content), convert_image=lambda _: [], include_embedded_style_map=False
        )
    except InputError:
        raise
    except (*DAMAGED, ExpatError, KeyError):
        raise InputError(
            f"{place} is locked with a password, damaged, or no Word file. Save it again as .docx, without one."
        ) from None
    return _NOTE_LINK.sub("", converted.value)


def _html_text(markup: str) -> str:
    """The main content, with a blank line between blocks."""
    from lxml import etree, html

    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = etree.fromstring(markup.encode(errors="replace"), parser) if markup.strip() else None
    if page is None:
        return ""
    for element in page.xpath(_NOT_CONTENT):
        if element is not page:
            element.drop_tree()
    mains = page.xpath("//main|//*[@role='main']")
    blocks, pieces = set(_BLOCKS.split()), []
    for event, element in etree.iterwalk(mains[0] if len(mains) == 1 else page, ("start", "end")):
        edge = (
            _PARAGRAPH if element.tag in blocks else _BREAK if (element.tag, event) == ("br", "end") else ""
        )
        pieces += [edge, (element.text if event == "start" else element.tail) or ""]
    paragraphs = (
        "\n".join(" ".join(line.split()) for line in block.split(_BREAK)).strip()
        for block in "".join(pieces[:-1]).replace("\xad", "").split(_PARAGRAPH)
    )
    return "\n\n".join(filter(None, paragraphs))
