"""The text of a PDF, as the paragraphs that were typeset."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise
from statistics import median

from keybench.data.limits import check_characters
from keybench.errors import InputError

_BROKEN_WORD = re.compile(r"\b(\w++)[\ufffe\x02]\s*+(\w++)")  # PDFium's marks for a hyphen that ends a line
_COMPOUND = re.compile(r"\b(?=(\w++-\w++))")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# TeX's bitmap fonts name no characters, so their quotes, dashes and ligatures come as their codes in T1.
_T1_CODES = str.maketrans(
    {0x10: "“", 0x11: "”", 0x15: "–", 0x16: "—", 0x1B: "ff", 0x1C: "fi", 0x1D: "fl", 0x1E: "ffi", 0x1F: "ffl"}
)
# Its default fonts have no accented letters, and print the accent before the letter.
_ACCENTS = dict(zip("´`¨ˆ˜¸ˇ", "\u0301\u0300\u0308\u0302\u0303\u0327\u030c", strict=True))
_ACCENTED = re.compile(f"((?<=\\w)`|[{''.join(_ACCENTS.keys() - {'`'})}])([a-zA-Zı])")
_UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]{2}")
_NUMBERED = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})*+\.?|[IVX]{1,4}\.) [A-Z]")
_MARGIN_LINES = 2  # at the top and at the foot of a page
_FULL_LINE = 0.75  # of the usual length


def pdf_text(content: bytes, place: str) -> str:
    pages = _without_margins([_lines(page) for page in _pages(content, place)])
    if 2 * sum(map(bool, pages)) < max(len(pages), 1):
        raise InputError(
            f"{place} holds pictures of its pages and no text, as a scan does. "
            "Run it through text recognition first, for example with ocrmypdf."
        )
    return _with_whole_words(_paragraphs([line for page in pages for line in page]))


def _pages(content: bytes, place: str) -> list[str]:
    import pypdfium2 as pdfium

    pages, characters = [], 0
    try:
        with pdfium.PdfDocument(content) as document:
            for page in document:
                pages.append(page.get_textpage().get_text_range())
                characters += len(pages[-1])
                check_characters(characters, place)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError(f"{place} is locked with a password. Save a copy without one.") from None
        raise InputError(
            f"{place} is damaged or cut off, and can't be read as a PDF. Copy it again."
        ) from None
    return pages


def _lines(page: str) -> list[str]:
    page = _LIGATURE.sub(lambda sign: unicodedata.normalize("NFKC", sign[0]), page.translate(_T1_CODES))
    page = _ACCENTED.sub(
        lambda pair: unicodedata.normalize("NFC", pair[2].replace("ı", "i") + _ACCENTS[pair[1]]), page
    )
    return [line for piece in page.splitlines() if (line := piece.strip())]


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """Without page numbers and running heads: outer lines that recur, apart from their digits."""

    def wording(line: str) -> str:
        return "".join(filter(str.isalpha, line))

    outer = [{*map(wording, page[:_MARGIN_LINES] + page[-_MARGIN_LINES:])} for page in pages]
    uses = Counter(line for lines in outer for line in lines)
    running = {"", *(line for line, count in uses.items() if count >= max(2, len(pages) / 3))}
    kept = []
    for number, page in enumerate(pages):
        first = _MARGIN_LINES if number else 0  # a running head often repeats the title
        inner = range(first, max(len(page) - _MARGIN_LINES, 0 if number else 1))
        kept.append([line for n, line in enumerate(page) if n in inner or wording(line) not in running])
    return kept


def _paragraphs(lines: list[str]) -> str:
    """A full line runs on into the next, across columns and pages too."""
    full = _FULL_LINE * median(map(len, lines))
    pieces = [lines[0]]
    for line, following in pairwise(lines):
        if len(following) < full and _is_heading(following, line):
            pieces.append("\n\n")
        elif len(line) < full:
            pieces.append("\n" if following[0].islower() else "\n\n")
        elif line.endswith("-") and line[-2:-1].isalpha():
            pieces[-1] = line[:-1] + "\ufffe"
        elif not _UNSPACED.match(line[-1] + following[0]):
            pieces.append(" ")
        pieces.append(following)
    return "".join(pieces)


def _is_heading(line: str, previous: str) -> bool:
    """Of a short line, which may also be the last of its paragraph."""
    opens = _NUMBERED.match(line) or line.lower() == "abstract" or (previous[-1] == "." and line[0].isupper())
    return bool(opens) and line[-1].isalpha()


def _with_whole_words(text: str) -> str:
    """A hyphen at the end of a line stays if the text has it elsewhere, or has both parts but never the word."""
    lowered = _BROKEN_WORD.sub(" ", text.lower())
    compounds, words = set(_COMPOUND.findall(lowered)), set(re.findall(r"\w+", lowered))

    def whole(broken: re.Match[str]) -> str:
        first, second = broken[1].lower(), broken[2].lower()
        are_words = (
            min(len(first), len(second)) > 3 and {first, second} <= words and first + second not in words
        )
        has_hyphen = (
            f"{first}-{second}" in compounds or are_words or broken[1][-1].islower() != broken[2][0].islower()
        )
        return f"{broken[1]}-{broken[2]}" if has_hyphen else broken[1] + broken[2]

    return _BROKEN_WORD.sub(whole, text).replace("\ufffe", "-").replace("\x02", "-")
