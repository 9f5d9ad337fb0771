"""Which file holds which system's predictions: FOLDER/DATASET/SYSTEM.EXT, as in a run's own folder."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from keybench.data.catalog.collections.cleaning import in_order
from keybench.data.model import System
from keybench.data.read.folders import data_files
from keybench.errors import InputError

_SEEDED = re.compile(r"(.+)@([0-9]{1,10})")


class SystemFile(NamedTuple):
    path: Path
    system: System
    dataset: str | None  # the sub-folder's name; None for a file that stands alone


def system_files(paths: Sequence[Path]) -> list[SystemFile]:
    """Of files and folders. No two of them are for the same system, seed and data set."""
    files = [file for path in paths for file in (_in_folder(path) if path.is_dir() else [_file(path, None)])]
    earlier: dict[tuple[str | None, str], list[SystemFile]] = {}
    for file in files:
        label, seed = file.system
        namesakes = earlier.setdefault((file.dataset, label.casefold()), [])  # some file systems ignore case
        for other in namesakes:
            if other.system.label != label or None in (seed, other.system.seed) or seed == other.system.seed:
                raise InputError(
                    f"Two systems are named {label!r}: {other.path} and {file.path}. A predictions file's name "
                    f"names its system: rename one, or mark each as a seed, as in {label}@1{file.path.suffix}."
                )
        namesakes.append(file)
    return files


def _in_folder(folder: Path) -> list[SystemFile]:
    """Files that lie beside the data sets' folders are no predictions: a README, say, or the paper's table."""
    if (folder / "run.json").is_file() and (folder / "predictions").is_dir():
        folder = folder / "predictions"
    entries = _entries(folder)
    datasets = [entry for entry in entries if entry.is_dir() and not (entry / "run.json").is_file()]
    if datasets:
        files = [_file(path, unquote(dataset.name)) for dataset in datasets for path in _entries(dataset)]
    else:
        files = [_file(path, None) for path in entries if path.is_file()]
    if nested := [file.path for file in files if file.path.is_dir()]:
        raise InputError(f"{nested[0]} is a folder. Lay the predictions out as {folder}/DATASET/SYSTEM.EXT.")
    if not files:
        raise InputError(f"{folder} holds no predictions. Lay them out as {folder}/DATASET/SYSTEM.EXT.")
    return files


def _entries(folder: Path) -> list[Path]:
    try:
        names = {entry.name + "/" * entry.is_dir() for entry in folder.iterdir()}
    except OSError as error:
        raise InputError(f"Can't read {folder}: {error.strerror}. Check the path.") from error
    return [folder / name for name in in_order(data_files(names))]


def _file(path: Path, dataset: str | None) -> SystemFile:
    """A run writes the characters that file names can't hold as %2F and the like."""
    stem = Path(path.name.removesuffix(".gz")).stem.encode(errors="replace").decode()
    seeded = _SEEDED.fullmatch(stem)
    label, seed = (seeded[1], int(seeded[2])) if seeded else (stem, None)
    return SystemFile(path, System(label if dataset is None else unquote(label), seed), dataset)
