"""A folder of text files, with the gold in files beside them, as rows."""

import logging
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from keybench.data.catalog.collections.cleaning import in_order
from keybench.data.read.columns import Row, folded
from keybench.data.read.decoding import read_bytes
from keybench.data.read.lines import aligned_files
from keybench.data.read.pages import SUFFIXES, page_text
from keybench.data.read.reading import Reading
from keybench.errors import InputError, name_some

logger = logging.getLogger(__name__)

Files = Mapping[str, Callable[[], bytes]]  # by relative path

_WORDS = {
    "text": "docs docsutf8 documents text texts txt abstr abstracts articles newsarticles sources",
    "keyphrases": "key keys kw kwd keyphrases keywords uncontr",
    "summaries": "ref refs reference references summary summaries sum summ highlights models",
    "gold": "gold",
}
_ROLE_OF = {word: role for role, words in _WORDS.items() for word in words.split()}
_TEXT_SUFFIX = re.compile(r"\.(?:txt|text|md|pdf|docx|x?html?)$", re.IGNORECASE)
_OTHER_SUFFIX = re.compile(r"\.[a-z][a-z0-9]{1,7}$", re.IGNORECASE)
_LAST_WORD = re.compile(r"(.+)([._-])([a-z]+)[._-]?\d*", re.IGNORECASE)  # ID.key, ID.ref2, ID_summary
_NUMBERED = re.compile(r"(.+)(?:[._-]\w{1,2}|/[^/]+)")  # ID.1, ID_a, ID/anything
_NOT_DATA = re.compile(
    r"(?:^|/)(?:\.|__MACOSX/|~\$|(?:thumbs\.db|desktop\.ini|_SUCCESS|dataset_infos?\.json)$)", re.IGNORECASE
)
_ABOUT = re.compile(r"(?:^|/)(?:readme|licen[cs]e|language|lan)(?:\.txt|\.md)?$", re.IGNORECASE)

_OUR_OUTPUT = re.compile(r"(.+/)(?:run\.json|significance\.csv|check\.xml)")


class _File(NamedTuple):
    path: str
    role: str
    id: str


def paths_below(folder: Path) -> Iterator[Path]:
    """Every file outside hidden folders. Links are followed, except back into a folder on the way."""

    def refuse(error: OSError) -> None:
        raise InputError(f"Can't read {error.filename}: {error.strerror}. Check the path.") from error

    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        here = Path(parent)
        way = {step.resolve() for step in (here, *here.parents)} if folders else set()
        folders[:] = [name for name in folders if name[0] != "." and (here / name).resolve() not in way]
        yield from (here / name for name in names)


def paths_at(path: Path, with_aligned: bool = True) -> dict[str, Path] | None:
    """The files of a folder or a pattern, or a source file and its gold files, by name. None for a lone file."""
    if path.is_dir():
        return {each.relative_to(path).as_posix(): each for each in paths_below(path)}
    if not path.exists():
        matches = path.parent.glob(path.name) if "*" in path.name and "**" not in path.name else ()
        return {each.name: each for each in matches if each.is_file()} or None
    if with_aligned and re.search("source|src", path.name, re.IGNORECASE):
        golds = aligned_files(each.name for each in path.parent.iterdir()).get(path.name)
        return {name: path.with_name(name) for name in (path.name, *golds)} if golds else None
    return None


def files_of(paths: Mapping[str, Path]) -> Files:
    return {name: partial(read_bytes, path) for name, path in paths.items()}


def data_files(paths: Collection[str]) -> list[str]:
    """Without what the system or keybench itself leaves there, or the collection's own README."""
    ours = tuple({found[1] for path in paths if (found := _OUR_OUTPUT.fullmatch(path))})
    return in_order(
        path for path in paths if not (_NOT_DATA.search(path) or _ABOUT.search(path) or path.startswith(ours))
    )


def text_files(names: Collection[str]) -> list[str]:
    return [file.path for file in map(_classify, names) if file and file.role == "text"]


def folder_rows(files: Files, place: str, reading: Reading) -> list[Row]:
    """A row for each text, or for each sub-folder of texts that has a gold file of its name."""

    def text_of(file: _File) -> str:
        content, where = files[file.path](), f"{place}/{file.path}"
        page = page_text(content, where, reading)
        return reading.decode(content, where) if page is None else page

    classified = _without_originals({path: _classify(path) for path in data_files(files)})
    if skipped := [path for path, file in classified.items() if file is None]:
        logger.warning("%s: these files are skipped: %s.", place, name_some(skipped))
        reading.state(f"These files are skipped: {name_some(skipped)}.")
    texts = [file for file in classified.values() if file and file.role == "text"]
    gold = [file for file in classified.values() if file and file.role != "text"]
    owners = _owners(texts, gold, place)
    with_gold = set(owners.values())
    items: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for file in texts:
        parent = file.id.rpartition("/")[0]
        key = parent if parent in with_gold and file.id not in with_gold else file.id
        if key == file.id and key in items:
            raise InputError(f"{place} has two texts with the id {key!r}. Rename or remove {file.path}.")
        items[key]["text"].append(text_of(file))
    for file in gold:
        items[owners[file.path]][file.role].append(text_of(file).strip())
    common = posixpath.commonpath([posixpath.dirname(key.lstrip("/")) for key in items])
    return [
        Row(f"{place}, document {key}", {"id": key.removeprefix(f"{common}/"), **_columns(items[key])})
        for key in in_order(items)
    ]


def _columns(item: dict[str, list[str]]) -> dict[str, Any]:
    numbered = {
        f"{role}{number or ''}": text
        for role in ("keyphrases", "gold")
        for number, text in enumerate(item[role])
    }
    return {
        "text": item["text"],
        **({"summaries": item["summaries"]} if item["summaries"] else {}),
        **numbered,
    }


def _without_originals(files: dict[str, _File | None]) -> dict[str, _File | None]:
    """Of a.pdf and the a.txt that was made from it, only the text is read."""
    plain = {file[1:] for path, file in files.items() if file and not path.lower().endswith(SUFFIXES)}
    return {
        path: None if file and path.lower().endswith(SUFFIXES) and file[1:] in plain else file
        for path, file in files.items()
    }


def _classify(path: str) -> _File | None:
    *folders, name = PurePosixPath(path).parts
    roles = [_ROLE_OF[folded(folder)] for folder in folders if folded(folder) in _ROLE_OF]
    role = roles[-1] if roles else "text"
    stem = _TEXT_SUFFIX.sub("", name)
    ending = _LAST_WORD.fullmatch(stem)
    named_role = _ROLE_OF.get(ending[3].lower()) if ending else None
    # After a dot any of the words marks the file. In "car_keys.txt" it is just part of a name.
    if ending and named_role and (ending[2] == "." or re.match("summar|keyw|keyp|ref$", ending[3].lower())):
        stem, role = ending[1], named_role
    elif stem == name and _OTHER_SUFFIX.search(name):
        return None
    return _File(path, role, "/".join([*(part for part in folders if folded(part) not in _ROLE_OF), stem]))


def _owners(texts: list[_File], gold: list[_File], place: str) -> dict[str, str]:
    """The id of the text or cluster that each gold file belongs to."""
    ids = {file.id for file in texts} | {file.id.rpartition("/")[0] for file in texts}
    known = {key.casefold(): key for key in sorted(ids)} | {key: key for key in ids}
    owners = {}
    for file in gold:
        numbered = _NUMBERED.fullmatch(file.id) if file.role != "keyphrases" else None
        names = [file.id, file.id.casefold(), *([numbered[1], numbered[1].casefold()] if numbered else [])]
        if owner := next((known[name] for name in names if name in known), None):
            owners[file.path] = owner
    if orphans := [file.path for file in gold if file.path not in owners]:
        raise InputError(
            f"{place} has gold without a text: {name_some(orphans)}. Give each pair one name, "
            "such as a.txt and a.key, or a.txt and a.ref."
        )
    return owners
