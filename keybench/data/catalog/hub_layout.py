"""Which of a hub repository's files hold which configuration and split."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Any

from keybench.data.catalog.collections.cleaning import in_order

Layout = dict[
    str, dict[str, list[str]]
]  # configuration: split: files. A stated default comes as "default" too

DEFAULT = "default"
SPLIT_WORDS = {
    "test": ("test", "testing", "eval", "evaluation"),
    "validation": ("validation", "valid", "dev", "val"),
    "train": ("train", "training"),
}
_SPLIT_OF = {word: split for split, words in SPLIT_WORDS.items() for word in words}
_FORMATS = (".parquet", ".jsonl", ".ndjson", ".json", ".csv", ".tsv")  # the first that a split has is read
_NOT_DATA = re.compile(r"(?:^|/)(?:\.|__|(?:dataset_infos?|dataset_dict|config|state|croissant)\.json$)")
_SHARD = re.compile(r"(\w+?)-\d{5}-of-\d{5}.*")
_NUMBERED_PARQUET = re.compile(r"\d+\.parquet")  # CONFIGURATION/SPLIT/0000.parquet, in the hub's own copies


def layout_of(files: Sequence[str], card: Any) -> Layout:
    """As the card's `configs` state it, or else by the names of files and folders, as the hub itself does."""
    data = in_order(file for file in files if file_format(file) and not _NOT_DATA.search(file))
    configs = card.get("configs") if isinstance(card, Mapping) else None
    layout = {}
    for config in configs if isinstance(configs, list) else ():
        if isinstance(config, Mapping) and (splits := _stated(config, data)):
            layout[str(config.get("config_name", DEFAULT))] = splits
            if config.get("default"):
                layout[DEFAULT] = splits
    return layout or _by_names(data)


def file_format(file: str) -> str | None:
    suffix = PurePosixPath(file.lower().removesuffix(".gz")).suffix
    return suffix if suffix in _FORMATS else None


def _stated(config: Mapping[str, Any], files: Sequence[str]) -> dict[str, list[str]]:
    folder = str(config.get("data_dir") or "").strip("/")
    stated = config.get("data_files")
    if stated is None:
        inside = _by_names([file for file in files if file.startswith(f"{folder}/" if folder else "")])
        return next(iter(inside.values())) if len(inside) == 1 else {}
    splits: dict[str, list[str]] = defaultdict(list)
    for split, pattern in _patterns(stated):
        path = str(PurePosixPath(folder, pattern))
        splits[split] += [file for file in files if _matches(file, path)]
    return {split: found for split, found in splits.items() if found}


def _patterns(stated: Any) -> Iterator[tuple[str, str]]:
    """Files that are given without a split are the training split."""
    entries = (
        [{"split": key, "path": path} for key, path in stated.items()]
        if isinstance(stated, Mapping)
        else stated
    )
    for entry in entries if isinstance(entries, list) else [entries]:
        split, paths = (
            (entry.get("split"), entry.get("path")) if isinstance(entry, Mapping) else ("train", entry)
        )
        yield from ((str(split), str(path)) for path in (paths if isinstance(paths, list) else [paths]))


def _matches(file: str, pattern: str) -> bool:
    """Only `**` crosses folders."""
    if "**" in pattern:
        return fnmatchcase(file, pattern.replace("**/", "*"))
    return file.count("/") == pattern.count("/") and fnmatchcase(file, pattern)


def _by_names(files: Sequence[str]) -> Layout:
    """Where some files name a split, the others are no part of the data."""
    places = {file: _place(file) for file in files}
    has_splits = any(split for _, split in places.values())
    layout: Layout = {}
    for file, (configuration, split) in places.items():
        if split or not has_splits:
            layout.setdefault(configuration, {}).setdefault(split or "train", []).append(file)
    return {
        configuration: {split: _in_one_format(found) for split, found in splits.items()}
        for configuration, splits in layout.items()
    }


def _place(file: str) -> tuple[str, str | None]:
    """The configuration and the split that a path names."""
    *folders, name = file.split("/")
    split: str | None
    if len(folders) == 2 and _NUMBERED_PARQUET.fullmatch(name):
        split = folders.pop()
    elif folders and folders[-1] in _SPLIT_OF:
        split = _SPLIT_OF[folders.pop()]
    elif shard := _SHARD.fullmatch(name):
        split = shard[1]
    else:
        split = next(
            (_SPLIT_OF[word] for word in re.findall("[a-z]+", name.lower()) if word in _SPLIT_OF), None
        )
    return "/".join(folder for folder in folders if folder != "data") or DEFAULT, split


def _in_one_format(files: list[str]) -> list[str]:
    best = min(files, key=lambda file: _FORMATS.index(str(file_format(file))))
    return [file for file in files if file_format(file) == file_format(best)]
