"""DUC's clusters of news stories, from the user's copy."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from pathlib import Path

from keybench.data.catalog.collections.cleaning import squeeze, unwrap
from keybench.data.catalog.manifest import Manifest
from keybench.data.catalog.storage import supplied
from keybench.data.model import Document
from keybench.data.read.decoding import read_text
from keybench.errors import InputError

# The 2003 clusters whose id and topic came back in 2004, some of them with the same stories.
_REUSED_IN_2004 = frozenset(f"d{number}" for number in (
    30003, 30005, 30010, 30020, 30028, 30034, 30040, 30042, 30044, 30048, 30050,
    30051, 30056, 31001, 31009, 31013, 31022, 31031, 31033, 31038, 31050,
))  # fmt: skip

_TEXT = re.compile(r"<TEXT>(.*?)</TEXT>", re.DOTALL | re.IGNORECASE)
_EDITORS_NOTE = re.compile(r"<ANNOTATION>.*?</ANNOTATION>", re.DOTALL)
_TAG = re.compile(r"</?[A-Z_]+>")
_TYPESETTING_CODE = re.compile(r"&(?:Cx[0-9a-f]{2}|HT|LR|UR|Q[CLR]);")
# WASHINGTON _   ANKARA, Turkey (AP) -   MAPUTO, September 3 (Xinhua) --
_DATELINE = re.compile(r"\A[A-Z][A-Z.' -]{2,}(?:[,(][\w.,'() -]{0,50}?)? ?(?:_|--|(?<=\) )-) ")


def duc2004(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    return _clusters(manifest, r"d3\d{4}", left_out=())


def duc2003(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    return _clusters(manifest, r"d\d+", left_out=_REUSED_IN_2004)


def story(sgml: str) -> str:
    """The text of a story, without markup, notes to editors or the dateline."""
    text = _EDITORS_NOTE.sub("", "\n\n".join(_TEXT.findall(sgml) or [sgml]))
    text = _TYPESETTING_CODE.sub("", _TAG.sub("\n\n", text))
    return _DATELINE.sub("", unwrap(re.sub("&AMP;", "&", text, flags=re.IGNORECASE)))


def _clusters(manifest: Manifest, cluster: str, left_out: Container[str]) -> Iterator[Document]:
    stories = _by_cluster(manifest, rf"({cluster})[a-z]/((?:APW|NYT|XIE)\d{{8}}\.\d{{4}})(?:\.txt)?")
    # A letter at the end is an assessor; a number would be a system that took part.
    references = _by_cluster(manifest, rf"({cluster})\.m\.100\.[a-z]\.([a-z])(?:\.html|\.txt)?")
    return (
        Document(
            key,
            tuple(story(read_text(path)) for path in stories[key]),
            summaries=tuple(_reference(path) for path in references[key]),
        )
        for key in sorted(stories.keys() & references.keys())
        if key not in left_out
    )


def _reference(path: Path) -> str:
    return "\n".join(filter(None, map(squeeze, read_text(path).splitlines())))


def _by_cluster(manifest: Manifest, pattern: str) -> dict[str, list[Path]]:
    """Each cluster's files in order of name. NIST's tree holds some of them more than once."""
    clusters: dict[str, dict[str, Path]] = defaultdict(dict)
    for match, path in supplied(manifest, pattern):
        first = clusters[match[1].lower()].setdefault(match[2].lower(), path)
        if first != path and read_text(first).split() != read_text(path).split():
            raise InputError(
                f"{first} and {path} have the same name and different text. Keep only {manifest.user_files}."
            )
    return {key: [files[name] for name in sorted(files)] for key, files in clusters.items()}
