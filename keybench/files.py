"""Where keybench keeps files, and how it writes them."""

import hashlib
import os
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

PACKAGE = Path(__file__).parent


def bundled(name: str) -> Path:
    """`conf` or `datasets`: inside the package in a wheel, beside it in a checkout."""
    installed = PACKAGE / f"_{name}"
    return installed if installed.is_dir() else PACKAGE.parent / name


def absolute(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (pathlib's raises for an unknown user)


def cache_folder() -> Path:
    return Path(os.environ.get("KEYBENCH_CACHE") or user_cache_path("keybench"))


def path_digest(path: Path, patterns: Sequence[str] = ("*",)) -> str:
    """Of a file's content, or of the names and contents of a folder's files that match."""
    digest = hashlib.sha256()
    for file in (
        sorted({file for pattern in patterns for file in path.rglob(pattern)}) if path.is_dir() else [path]
    ):
        if file.is_file():
            with file.open("rb") as opened:
                digest.update(
                    os.fsencode(file.relative_to(path)) + hashlib.file_digest(opened, "sha256").digest()
                )
    return digest.hexdigest()


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a path to write to. It replaces `path` only once the block has ended without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield unfinished
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def write_atomic(path: Path, content: str | bytes) -> None:
    with atomic(path) as unfinished:
        unfinished.write_bytes(content.encode() if isinstance(content, str) else content)
