"""Whole papers, as text taken from their PDFs."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from keybench.data.catalog.archives import in_folder, zip_members
from keybench.data.catalog.collections.cleaning import (
    in_order,
    single_phrases,
    squeeze,
    unwrap,
    with_alternatives,
)
from keybench.data.catalog.manifest import Manifest
from keybench.data.catalog.storage import downloaded
from keybench.data.model import Document

_NUMBER = re.compile(r"^\d{1,2}\.? +")
_CAPITALS = re.compile(r"(?:\d{1,2}\. +)?[A-Z][A-Z][A-Z &,:/'-]{4,}")
_USUAL_HEADING = re.compile(
    r"(?:\d{1,2}\.? +)?(?:abstract|introduction|related work|(?:conclusions?|summary)(?: and future work)?"
    r"|acknowledge?ments?|references|bibliography|general terms"
    r"|categories (?:and|&) subject descriptors)[:. ]*",
    re.IGNORECASE,
)
_RUN_IN_HEADING = re.compile(r"(Abstract|ABSTRACT|Categories and Subject Descriptors|General Terms) ?[:.]")
_UNFINISHED = re.compile(
    r"(?:[:-]|\b(?:a|an|and|by|for|from|in|of|on|the|to|using|via|with))$", re.IGNORECASE
)


def semeval2010(manifest: Manifest, split: str, gold: str) -> Iterator[Document]:
    texts = in_folder(zip_members(downloaded(manifest, ".zip")), "SemEval2010/docsutf8/", ".txt")
    stemmed = ".stem" if split in manifest.stemmed_gold else ""
    keys = json.loads(downloaded(manifest, f"/{split}.{gold}{stemmed}.json").read_bytes())
    for key in in_order(texts.keys() & keys.keys()):
        yield replace(parse_paper(key, texts[key]), keyphrases=with_alternatives(keys[key]))


def nus(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    members = zip_members(downloaded(manifest, ".zip"))
    texts = in_folder(members, "Nguyen2007/docsutf8/", ".txt")
    keys = in_folder(members, "Nguyen2007/keys/", ".key")
    for key in in_order(texts):
        text = texts[key].replace("\N{SOFT HYPHEN}", "\N{EN DASH}")  # as these PDFs were converted
        yield replace(parse_paper(key, text), keyphrases=single_phrases(keys[key].splitlines()))


def parse_paper(key: str, text: str) -> Document:
    """The title and the sections, without the authors and addresses that stand between them."""
    lines = [line.strip() for line in text.strip().split("\n")]
    vocabulary = set(re.findall(r"\b[a-z]{3,}", re.sub(r"\S*[@/]\S*", "", text)))
    starts = [number for number in range(1, len(lines)) if _is_heading(lines, number, vocabulary)]
    first = next((start for start in starts if _is_usual(lines[start])), None)
    if first is None:
        return Document(key, (unwrap("\n".join(lines[1:])),), lines[0])
    starts = starts[starts.index(first) :]
    sections: list[tuple[str, str]] = []
    for start, end in pairwise([*starts, len(lines)]):
        heading, body = lines[start], lines[start + 1 : end]
        if run_in := _RUN_IN_HEADING.match(heading):
            heading, body = run_in[1], [heading[run_in.end() :], *body]
        heading = _NUMBER.sub("", heading).rstrip(":. ").lower()
        if sections and not sections[-1][1]:  # a heading on two lines
            heading = f"{sections.pop()[0]} {heading}"
        sections.append((heading, unwrap("\n".join(body))))
    return Document(key, (), _title(lines[:first], vocabulary), tuple(sections))


def _is_usual(line: str) -> bool:
    return bool(_RUN_IN_HEADING.match(line) or (_USUAL_HEADING.fullmatch(line) and not line[0].islower()))


def _is_heading(lines: list[str], number: int, vocabulary: set[str]) -> bool:
    """Capitals alone prove nothing, since the labels in figures and tables are full of them."""
    line, previous = lines[number], lines[number - 1]
    if _is_usual(line):
        return True
    if not _CAPITALS.fullmatch(line) or not _is_ordinary(line, vocabulary):
        return False
    follows_prose = len(previous) > 15 and previous.endswith(".")
    return bool(_NUMBER.match(line)) or follows_prose or bool(_NUMBER.match(previous) and previous.isupper())


def _is_ordinary(line: str, vocabulary: set[str]) -> bool:
    """Whether most of its words also occur in lower case, which those of a name don't."""
    words = re.findall(r"[^\W\d]{3,}", line.lower())
    known = sum(word in vocabulary or word.removesuffix("s") in vocabulary for word in words)
    return known > len(words) / 2


def _title(lines: list[str], vocabulary: set[str]) -> str:
    title = lines[0]
    for line in lines[1:3]:
        if not (_UNFINISHED.search(title) or _is_ordinary(line, vocabulary)) or line.startswith(("[", "(")):
            break
        title += f" {line}"
    return squeeze(title.rstrip("*∗† "))
