"""Archives, read into memory. Nothing is unpacked to disk, so a member's name is never used as a path."""

import gzip
import io
import tarfile
import zipfile
from pathlib import Path

from keybench.data.limits import check_unpacked_size


def gunzip(content: bytes, place: str) -> bytes:
    with gzip.open(io.BytesIO(content)) as opened:
        size = 0  # counted first, so that a file past the limit is never held in memory
        while block := opened.read(1 << 24):
            size += len(block)
            check_unpacked_size(size, place)
    return gzip.decompress(content)


def zip_members(archive: Path | bytes, place: str = "The archive") -> dict[str, bytes]:
    with zipfile.ZipFile(_opened(archive)) as opened:
        files = [entry for entry in opened.infolist() if not entry.is_dir()]
        check_unpacked_size(sum(entry.file_size for entry in files), place)
        return {entry.filename: opened.read(entry) for entry in files}


def tar_members(archive: Path | bytes, place: str = "The archive") -> dict[str, bytes]:
    members, size = {}, 0
    with tarfile.open(fileobj=_opened(archive)) as opened:
        for entry in opened:
            size += entry.size
            check_unpacked_size(size, place)
            if entry.isfile() and (file := opened.extractfile(entry)):
                members[entry.name] = file.read()
    return members


def _opened(archive: Path | bytes) -> io.BytesIO:
    return io.BytesIO(archive.read_bytes() if isinstance(archive, Path) else archive)


def in_folder(members: dict[str, bytes], folder: str, suffix: str = "") -> dict[str, str]:
    """The UTF-8 members `{folder}ID{suffix}`, by id."""
    return {
        name.removeprefix(folder).removesuffix(suffix): content.decode()
        for name, content in members.items()
        if name.startswith(folder) and name.endswith(suffix)
    }
