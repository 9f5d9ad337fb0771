"""Bytes to text."""

from pathlib import Path

from keybench.errors import InputError

# What Windows and spreadsheets save. The rarer ones would win some short files by chance.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_COMMON = (*_UNICODE, "cp1252", "cp1251", "gb18030", "cp932")
_RARER = ("utf-32", "cp1250", "cp1253", "cp1254", "cp1255", "cp1256", "big5hkscs", "euc-jp", "cp949")
_DOCUMENT_STARTS = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")  # PDF, docx or odt, doc, RTF
_SHORT_BYTES = 500


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}. Check the path.") from error


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode(read_bytes(path), encoding, str(path))


def decode(content: bytes, encoding: str | None = None, place: str = "The input") -> str:
    """The text, without a byte order mark or trailing NULs, and with every line ending in a line feed."""
    import chardet

    if content.startswith(_DOCUMENT_STARTS):
        raise InputError(
            f"{place} is not plain text, but a PDF, a Word file or the like. Convert it to text first, "
            "for example with pdftotext or pandoc."
        )
    candidates = _COMMON if len(content) < _SHORT_BYTES else _COMMON + _RARER
    if not encoding:
        # UTF-16 and UTF-32 may end in zero bytes of their own.
        bare = content.rstrip(b"\0")
        is_wide = b"\0" in bare or bare.startswith((b"\xff\xfe", b"\xfe\xff"))
        sample = content[: len(bare) + -len(bare) % 4] if is_wide else bare
        found = chardet.detect(
            sample, max_bytes=len(content) + 1, include_encodings=candidates, no_match_encoding="utf-8"
        )
        if (encoding := found["encoding"]) is None:
            raise InputError(f"{place} is not plain text. Save it as UTF-8 text, or name its --encoding.")
        if _is_spoilt_utf_8(content, encoding):
            encoding = "utf-8"
    try:
        return unix_lines(content.decode(encoding).removeprefix("\ufeff").rstrip("\0"))
    except LookupError:
        raise InputError(f"Unknown encoding {encoding!r}. Try utf-8, utf-16, cp1252 or gbk.") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{place}, line {line}: not valid {encoding}. Save the file as UTF-8, or name its --encoding."
        ) from None


def _is_spoilt_utf_8(content: bytes, detected: str) -> bool:
    """A stray byte passes UTF-8 off as a code page. A real one seldom spells UTF-8, least of all Windows-1252."""
    if detected.lower().startswith(("ascii", "utf")):
        return False
    text = content.decode(errors="replace")
    stray = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - stray
    return sound >= stray * (1 if "1252" in detected else 3) > 0


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
