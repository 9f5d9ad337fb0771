"""Data files on the Hugging Face hub, through the hub's own client. No loading script is ever fetched."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import yaml

from keybench.data.catalog.hub_layout import Layout, layout_of
from keybench.errors import InputError, require_extra
from keybench.redaction import without_secrets

_SCHEME = "hf://"
_PARQUET_COPY = "refs/convert/parquet"
_CARD = "README.md"
_ADDRESS = re.compile(
    r"hf://(?:datasets/)?(?P<repository>[\w.-]++/[\w.-]++)"
    r"(?:@(?P<revision>refs/convert/parquet|refs/pr/\d++|[^/]++))?(?P<rest>/.*)?"
)


def is_hub_address(given: object) -> bool:
    return isinstance(given, str) and given.startswith(_SCHEME)


@dataclass(frozen=True)
class Address:
    """hf://OWNER/NAME[@REVISION][/CONFIGURATION][/SPLIT]"""

    repository: str
    revision: str | None = None
    rest: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Address":
        if not (found := _ADDRESS.fullmatch(text)):
            raise InputError(
                f"{without_secrets(text)!r} is not hf://OWNER/NAME[@REVISION][/CONFIGURATION][/SPLIT], "
                "as hf://abisee/cnn_dailymail/3.0.0/validation is."
            )
        rest = tuple(filter(None, (found["rest"] or "").split("/")))
        return cls(found["repository"], found["revision"] and unquote(found["revision"]), rest)


@dataclass(frozen=True)
class Snapshot:
    """A repository's data files at one commit."""

    repository: str
    commit: str
    layout: Layout

    def __str__(self) -> str:
        return f"{_SCHEME}{self.repository}@{self.commit}"

    def is_cached(self, file: str) -> bool:
        from huggingface_hub import try_to_load_from_cache

        found = try_to_load_from_cache(self.repository, file, revision=self.commit, repo_type="dataset")
        return isinstance(found, str)

    def download(self, file: str) -> Path:
        """Uses no connection if the file is in the client's cache."""
        from huggingface_hub import hf_hub_download

        from keybench.retries import retrying

        with _explained(self.repository):
            download = retrying().wraps(hf_hub_download)
            return Path(download(self.repository, file, repo_type="dataset", revision=self.commit))


def snapshot(repository: str, revision: str | None = None) -> Snapshot:
    """Where the hub is out of reach, at the commit that was last seen.

    Only a loading script knows how its own files are laid out, so such a set is read from the hub's Parquet copy.
    """
    require_extra("hub", "huggingface_hub", "Data from the Hugging Face hub")
    found, has_script = _snapshot(repository, revision)
    if revision is None and (has_script or not found.layout):
        with suppress(InputError):
            # With files to fall back on, a cached set mustn't wait for a hub that is out of reach.
            copy, _ = _snapshot(repository, _PARQUET_COPY, retries=not found.layout)
            found = copy if copy.layout else found
    if not found.layout:
        raise InputError(
            f"{found} has no Parquet, JSON or CSV files"
            f"{', only a loading script, which keybench never runs' if has_script else ''}. "
            "Save the data as one of those, and give it with --data."
        )
    return found


def _snapshot(repository: str, revision: str | None, retries: bool = True) -> tuple[Snapshot, bool]:
    from huggingface_hub import get_cached_repo_tree, snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    from keybench.retries import retrying

    with _explained(repository), disable_progress_bars():
        # The client keeps the commit and its list of files, which is what lets a cached set work offline.
        fetch = retrying().wraps(snapshot_download) if retries else snapshot_download
        folder = Path(
            fetch(
                repository, repo_type="dataset", revision=revision, allow_patterns=[_CARD, ".gitattributes"]
            )
        )
        files = [
            file.path for file in get_cached_repo_tree(repository, repo_type="dataset", revision=folder.name)
        ]
    has_script = f"{repository.rpartition('/')[2]}.py".casefold() in map(str.casefold, files)
    return Snapshot(repository, folder.name, layout_of(files, _front_matter(folder / _CARD))), has_script


def _front_matter(card: Path) -> Any:
    text = card.read_text("utf-8", "replace").lstrip() if card.is_file() else ""
    with suppress(yaml.YAMLError, RecursionError):
        return yaml.safe_load(text[3:].partition("\n---")[0]) if text.startswith("---") else None


@contextmanager
def _explained(repository: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the client lets its HTTP library's errors through
        reason = without_secrets(" ".join(str(error).split()))[:200]
        raise InputError(
            f"The data set {repository} can't be fetched from Hugging Face ({type(error).__name__}: {reason}). "
            "Check its name, its revision and the connection. A private or gated set needs `hf auth login`."
        ) from None
