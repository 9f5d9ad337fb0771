"""Models by folder, or by their name on the Hugging Face hub. Only files that match the patterns are ever read."""

from collections.abc import Sequence
from pathlib import Path

from keybench.errors import InputError
from keybench.files import absolute, path_digest


def model_folder(name: str, revision: str | None, patterns: Sequence[str], ignored: Sequence[str]) -> Path:
    """The folder itself, or a copy from the hub."""
    if absolute(name).is_dir():
        return absolute(name)
    from huggingface_hub import snapshot_download

    try:
        found = snapshot_download(
            name, revision=revision, allow_patterns=[*patterns], ignore_patterns=[*ignored]
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"The model {name!r} is not a folder, and can't be fetched from Hugging Face "
            f"({type(error).__name__}). Check its name and the connection."
        ) from error
    return Path(found)


def model_version(name: str, revision: str | None, patterns: Sequence[str]) -> str:
    """A hub model's commit, or a digest of a folder's files."""
    if absolute(name).is_dir():
        return path_digest(absolute(name), patterns)
    return model_folder(name, revision, ["config.json"], ["*/*"]).name
