"""The Chinese collections."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from keybench.data.catalog.collections.cleaning import lines_of, paragraphs, single_phrases
from keybench.data.catalog.manifest import Manifest
from keybench.data.catalog.storage import downloaded, supplied
from keybench.data.model import Document
from keybench.data.read.decoding import read_text
from keybench.errors import InputError

_LCSTS_PARTS = {"train": ["I"], "dev": ["II"], "test": ["III"], "labelled": ["II", "III"]}
_LCSTS_LEAST_LABEL = 3
_LCSTS_PAIR = re.compile(
    r"<doc id=\W?(\d+)\W?>\s*(?:<human_label>\s*(\d)\s*</human_label>\s*)?"
    r"<summary>(.*)</summary>\s*<short_text>(.*)</short_text>",
    re.DOTALL,
)
# In English, as thucnews's are, and by the same word where the two share a category.
_SOGOU_CATEGORIES = {
    "07": "cars",
    "08": "finance",
    "10": "science",
    "13": "health",
    "14": "sports",
    "16": "travel",
    "20": "education",
    "22": "jobs",
    "23": "culture",
    "24": "military",
}


def csl(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    tables = (_csl_rows(manifest, task, split) for task in ("ts", "kg", "cls_ctg"))
    for row, ((abstract, title), (_, keys), (_, category)) in enumerate(zip(*tables, strict=True)):
        phrases = single_phrases(keys.split("_"))
        yield Document(str(row), (abstract,), title, keyphrases=phrases, category=category)


def csl_titles(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    if split == "categories":
        for row, (title, category) in enumerate(_csl_rows(manifest, "cls_ctg", "train")):
            yield Document(str(row), (title,), category=category)
        return
    tables = (_csl_rows(manifest, task, split) for task in ("ts", "cls_ctg"))
    for row, ((abstract, title), (_, category)) in enumerate(zip(*tables, strict=True)):
        yield Document(str(row), (abstract,), summaries=(title,), category=category)


def _csl_rows(manifest: Manifest, task: str, split: str) -> list[list[str]]:
    """Input and target, without the prompt that starts each line."""
    lines = lines_of(downloaded(manifest, f"/{task}/{split}.tsv").read_text("utf-8"))
    return [[cell.strip() for cell in line.split("\t")[1:]] for line in lines]


def thucnews(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    categories = downloaded(manifest, "/class.txt").read_text("utf-8").split()
    for row, line in enumerate(lines_of(downloaded(manifest, f"/{split}.txt").read_text("utf-8"))):
        headline, _, number = line.rpartition("\t")
        yield Document(str(row), (headline.strip(),), category=categories[int(number)])


def sogou(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    files = supplied(manifest, rf"(C0000({'|'.join(_SOGOU_CATEGORIES)})/\d+)\.txt")
    return (
        Document(
            match[1].upper(),
            (paragraphs(read_text(path).replace("&nbsp;", " ").replace("\0", "").splitlines()),),
            category=_SOGOU_CATEGORIES[match[2]],
        )
        for match, path in files
    )


def lcsts(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    """Each part counts its ids from 0, so those outside Part III start with the part's name."""
    parts = [
        _lcsts_part(supplied(manifest, rf"PART_{part}\.txt")[0][1], "" if part == "III" else f"{part}-")
        for part in _LCSTS_PARTS[split]
    ]
    return chain.from_iterable(parts)


def _lcsts_part(path: Path, prefix: str) -> Iterator[Document]:
    """Streamed, since Part I is a gigabyte. It isn't XML: ids are unquoted and `<` and `>` stand raw."""
    held: list[bytes] = []
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            held.append(line)
            if not line.rstrip().endswith(b"</doc>"):
                continue
            try:
                pair = _LCSTS_PAIR.search(b"".join(held).decode())
            except UnicodeDecodeError:
                pair = None
            if pair is None:
                raise InputError(f"{path}, line {number}: not an LCSTS pair in UTF-8. Unpack the file again.")
            key, label, summary, text = pair.groups()
            if label is None or int(label) >= _LCSTS_LEAST_LABEL:
                yield Document(prefix + key, (text.strip(),), summaries=(summary.strip(),))
            held.clear()
    if b"".join(held).strip():
        raise InputError(f"{path} is cut off, or is not LCSTS in UTF-8. Unpack the file again.")
