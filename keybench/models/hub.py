"""Models by folder, or by their name on the Hugging Face hub. Neither code nor pickles are downloaded."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from keybench.errors import SetupError
from keybench.files import absolute, path_digest
from keybench.redaction import without_secrets
from keybench.retries import retrying

SAFETENSORS = ("model.safetensors", "model-*-of-*.safetensors")
ONNX = ("model.onnx", "onnx/model.onnx")
_SETTINGS = ("*.json", "*.txt", "*.model", "*.spm", "*.jinja")
# The numbered folders of a sentence-transformers model hold its later layers.
_FILES = (*SAFETENSORS, "[0-9]_*/model.safetensors", *_SETTINGS)
_OTHER_FORMATS = ("onnx/*", "openvino/*", "coreml/*")
_COMMIT = re.compile("[0-9a-f]{40}")


@dataclass(frozen=True)
class Checkpoint:
    """One exact set of a model's files."""

    name: str  # on the hub, or a folder
    revision: str  # the hub's commit, or a digest of the folder's files

    def record(self) -> dict[str, str]:
        """For cache keys, signatures and the run's record."""
        return {"model": self.name, "revision": self.revision}

    def folder(self) -> Path:
        """Where the files are, once downloaded."""
        path = absolute(self.name)
        return path if path.is_dir() else _download(self.name, self.revision)

    def may_lack(self, file: str) -> bool:
        """Whether the hub may have a file that isn't here, as when another library has cached a part of the model."""
        if absolute(self.name).is_dir() or (self.folder() / file).exists():
            return False
        from huggingface_hub import try_to_load_from_cache

        if (missing := _missing(self.folder(), self.name)) is not None:
            return file in missing
        return try_to_load_from_cache(self.name, file, revision=self.revision) is None  # else sought in vain


def locate(name: str, revision: str | None = None) -> Checkpoint:
    """Reads no weights of a hub model, and imports no torch.

    A branch that has been downloaded before stays at that commit, so the hub is asked only once.
    """
    path = absolute(name)
    if path.is_dir():
        if revision is not None:
            raise SetupError(
                f"The model {name!r} is a folder, so it has no revision {revision!r}. Leave it out."
            )
        files = sorted(file for pattern in (*_FILES, *ONNX) for file in path.rglob(pattern) if file.is_file())
        stamps = tuple((file, file.stat().st_size, file.stat().st_ctime_ns) for file in files)
        return Checkpoint(name, _folder_digest(path, stamps))
    if revision is not None and _COMMIT.fullmatch(revision):
        return Checkpoint(name, revision)
    from huggingface_hub import snapshot_download

    try:
        snapshot = _cached(name, revision) or snapshot_download(
            name, revision=revision, allow_patterns=["config.json", "modules.json"]
        )
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        raise _out_of_reach(name, error) from error
    return Checkpoint(name, Path(snapshot).name)


def files_in(folder: Path, patterns: tuple[str, ...]) -> list[Path]:
    return [file for pattern in patterns for file in sorted(folder.glob(pattern))]


def read_settings(file: Path) -> Any:
    """One of a model's JSON files. A missing one sets nothing."""
    try:
        return json.loads(file.read_bytes()) if file.exists() else {}
    except ValueError as error:
        raise SetupError(f"{file} is damaged ({error}). Fetch the model again.") from error


@cache
def _folder_digest(folder: Path, stamps: tuple[tuple[Path, int, int], ...]) -> str:
    """Gigabytes are read again only when the `stamps` of the files have changed."""
    return path_digest(folder, (*_FILES, *ONNX))


def _cached(name: str, revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = (
        try_to_load_from_cache(name, file, revision=revision) for file in ("config.json", "modules.json")
    )
    return next((Path(file).parent for file in found if isinstance(file, str)), None)


def _missing(snapshot: Path, name: str) -> list[str] | None:
    """The wanted files that a cached model lacks. None if the hub's list of its files isn't cached."""
    from huggingface_hub import get_cached_repo_tree
    from huggingface_hub.errors import CachedRepoTreeNotFoundError
    from huggingface_hub.utils import filter_repo_objects

    try:
        listed = [each.path for each in get_cached_repo_tree(name, revision=snapshot.name)]
    except CachedRepoTreeNotFoundError:
        return None
    wanted = filter_repo_objects(listed, allow_patterns=[*_FILES], ignore_patterns=[*_OTHER_FORMATS])
    return [file for file in wanted if not (snapshot / file).exists()]


@cache
def _download(name: str, commit: str) -> Path:
    """Uses no connection once all the files are in the cache."""
    from huggingface_hub.utils import disable_progress_bars

    cached = _cached(name, commit)
    if cached and files_in(cached, SAFETENSORS + ONNX):
        # Another library may have cached the model with fewer of its files, so the rest is fetched if it can be.
        if _missing(cached, name) != []:
            with suppress(Exception), disable_progress_bars():
                _fetch(name, commit)
        return cached
    try:
        return retrying()(_fetch, name, commit)
    except Exception as error:
        raise _out_of_reach(name, error) from error


def _fetch(name: str, commit: str) -> Path:
    from huggingface_hub import snapshot_download

    folder = Path(
        snapshot_download(name, revision=commit, allow_patterns=[*_FILES], ignore_patterns=[*_OTHER_FORMATS])
    )
    if not any(folder.rglob("*.safetensors")):
        snapshot_download(name, revision=commit, allow_patterns=[*ONNX])
    return folder


def _out_of_reach(name: str, error: Exception) -> SetupError:
    reason = without_secrets(str(error).strip().partition("\n")[0])[:200]
    return SetupError(
        f"The model {name!r} is not a folder, and can't be fetched from Hugging Face "
        f"({type(error).__name__}: {reason}). Check its name and the connection, "
        "or copy its files to a folder and name that."
    )
