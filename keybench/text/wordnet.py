"""NLTK's WordNet, which is downloaded on first use."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from keybench.data.catalog.download import fetch
from keybench.errors import InputError
from keybench.files import cache_folder, write_atomic

ARCHIVE = "nltk/nltk_data/550b6625bcef1f2abff2ff770a5a0d272c9c6b2a/packages/corpora/wordnet.zip"
SHA256 = "cbda5ea6eef7f36a97a43d4a75f85e07fccbb4f23657d27b4ccbc93e2646ab59"
_NOTICE = "Downloading WordNet 3.0 (Princeton University; the WordNet licence)."
_LOCK = threading.Lock()  # NLTK's reader seeks in files that all threads share


@cache
def _reader() -> Any:
    import nltk

    try:
        nltk.corpus.wordnet.ensure_loaded()
    except LookupError:
        nltk.data.path.append(str(_downloaded()))
        nltk.corpus.wordnet.ensure_loaded()
    return nltk.corpus.wordnet


def _downloaded() -> Path:
    """A folder laid out as NLTK's data. NLTK's own downloader doesn't work behind a proxy."""
    folder = cache_folder() / "nltk_data"
    archive = folder / "corpora" / "wordnet.zip"
    if not archive.is_file():
        try:
            write_atomic(archive, fetch(ARCHIVE, SHA256, _NOTICE).read_bytes())
        except InputError as error:
            raise InputError(
                f"METEOR and similarity=wordnet need WordNet. {error} "
                "Or set NLTK_DATA to a folder that holds corpora/wordnet.zip."
            ) from error
    return folder


@contextmanager
def wordnet() -> Iterator[Any]:
    """The reader, for one thread at a time."""
    with _LOCK:
        yield _reader()


def require_wordnet() -> None:
    with _LOCK:
        _reader()
