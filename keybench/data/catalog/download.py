"""Files from pinned GitHub commits: downloaded once, checked by SHA-256 and cached."""

import hashlib
import logging
import os
import shutil
from pathlib import Path, PurePosixPath

from keybench.errors import InputError
from keybench.files import atomic, cache_folder
from keybench.progress import progress
from keybench.redaction import without_secrets

logger = logging.getLogger(__name__)

ORIGIN = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 30
_CHUNK_BYTES = 1 << 16


def cached_path(path: str, sha256: str) -> Path:
    return cache_folder() / "downloads" / f"{sha256[:16]}-{PurePosixPath(path).name}"


def fetch(path: str, sha256: str, notice: str = "") -> Path:
    """The local copy of `OWNER/REPO/COMMIT/PATH`. `notice` is logged if it has to be downloaded."""
    target = cached_path(path, sha256)
    if target.is_file() and _checksum(target) == sha256:
        return target
    if notice:
        logger.info(notice)
    origin = os.environ.get("KEYBENCH_MIRROR") or ORIGIN
    source = f"{origin.rstrip('/')}/{path}"
    try:
        with atomic(target) as unfinished:
            _copy(source, unfinished)
            if _checksum(unfinished) != sha256:
                raise InputError(
                    f"{without_secrets(source)} arrived damaged or altered: its SHA-256 is not {sha256}. "
                    "Nothing was kept. Try again, or set KEYBENCH_MIRROR to a folder or URL with a good copy."
                )
    except OSError as error:  # which the errors of requests are, too
        cause = without_secrets(error.strerror or str(error)).partition(" for url")[0][:120]
        if isinstance(error, ValueError):  # its message quotes the address in pieces
            cause = "not a valid address; a password's special characters must be percent-encoded"
        raise InputError(
            f"Could not fetch {without_secrets(source)} into {target.parent} ({cause}). "
            "Check the connection and try again, or set KEYBENCH_MIRROR to a folder or URL with a copy."
        ) from None  # the cause's own message holds the address, with any password
    return target


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _copy(source: str, target: Path) -> None:
    if source.startswith(("http://", "https://")):
        from keybench.retries import retrying

        retrying()(_download, source, target)
    else:
        shutil.copyfile(Path(source.removeprefix("file://")).expanduser(), target)


def _download(url: str, target: Path) -> None:
    import requests

    with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        size = response.headers.get("Content-Length", "")
        total = int(size) if size.isdecimal() and "Content-Encoding" not in response.headers else None
        with progress(f"Downloading {PurePosixPath(url).name}", total) as advance, target.open("wb") as file:
            for chunk in response.iter_content(_CHUNK_BYTES):
                advance(file.write(chunk))
