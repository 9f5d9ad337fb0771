"""Where a data set's files are: in the cache, or in the user's own folder."""

import os
import re
from pathlib import Path

from keybench.data.catalog.download import cached_path, fetch
from keybench.data.catalog.manifest import Manifest
from keybench.data.read.folders import paths_below
from keybench.errors import InputError


class MissingFiles(InputError):
    """The user hasn't supplied a restricted data set's files."""


def downloaded(manifest: Manifest, ending: str) -> Path:
    """The manifest's file whose path has this ending. The terms are shown before the set's first download."""
    files = {
        f"{commit}/{path}": checksum
        for commit, paths in manifest.files.items()
        for path, checksum in paths.items()
    }
    (path,) = (path for path in files if path.endswith(ending))
    is_first = not any(cached_path(*file).exists() for file in files.items())
    return fetch(path, files[path], manifest.download_notice if is_first else "")


def supplied(manifest: Manifest, pattern: str) -> list[tuple[re.Match[str], Path]]:
    """The files below `$KEYBENCH_DATA/NAME/` whose path ends in `pattern`, at any depth and in any case."""
    variable = os.environ.get("KEYBENCH_DATA")
    root = Path(variable or "$KEYBENCH_DATA").expanduser()
    folders = [path for path in root.glob("*") if path.name.lower() == manifest.name] if variable else []
    ending = re.compile(f"/(?:{pattern})$", re.IGNORECASE)
    paths = sorted(path for folder in folders if folder.is_dir() for path in paths_below(folder))
    found = [(match, path) for path in paths if (match := ending.search(path.as_posix()))]
    if not found:
        raise MissingFiles(
            f"{manifest.name} is under a use agreement, so keybench can't download it. Apply at "
            f"{manifest.source}, then unpack {manifest.user_files} anywhere below {root / manifest.name}"
            + ("." if variable else ", with KEYBENCH_DATA set to a folder of your choice.")
        )
    return found
