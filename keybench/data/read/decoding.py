"""Bytes to text."""

import logging
import tarfile
import zipfile
import zlib
from functools import partial
from pathlib import Path, PurePath

from keybench.data.read.decisions import Decisions
from keybench.errors import InputError

logger = logging.getLogger(__name__)

# What the standard library raises for an archive that is cut off, corrupt or locked.
DAMAGED = (zipfile.BadZipFile, OSError, tarfile.TarError, zlib.error, EOFError, RuntimeError, ValueError)


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}. Check the path.") from error


def read_text(path: Path, encoding: str | None = None, decisions: Decisions | None = None) -> str:
    return decode(read_bytes(path), encoding, str(path), decisions)


def decode(
    content: bytes, encoding: str | None = None, place: str = "The input", decisions: Decisions | None = None
) -> str:
    """The text, without a byte order mark, and with every line ending in a line feed.

    A detected encoding other than UTF-8 is named: in `decisions`, or else in the log.
    """
    import chardet

    # UTF-7 and HZ are written in ASCII, so that a plain text with "+" or "~{" could pass for them.
    detect = partial(chardet.detect, max_bytes=len(content) + 1, exclude_encodings=("utf-7", "hz"))
    chosen = encoding or detect(content)["encoding"]
    if chosen is None:
        raise InputError(f"{place} is not plain text. Save it as UTF-8 text, or name its --encoding.")
    try:
        text = content.decode(chosen)
    except LookupError:
        raise InputError(f"Unknown encoding {chosen!r}. Try utf-8, utf-16, cp1252 or gbk.") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{place}, line {line}: not valid {chosen}. Save the file as UTF-8, or name its --encoding."
        ) from None
    if not encoding and not chosen.lower().startswith(("ascii", "utf-8")):
        if decisions is None:
            logger.warning("%s is read as %s.", place, chosen)
        else:
            decisions.encodings[chosen].append(PurePath(place).name)
    return unix_lines(text.removeprefix("\ufeff").rstrip("\0"))


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
