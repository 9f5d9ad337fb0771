"""English abstracts and paragraphs of papers."""

import json
import re
from collections.abc import Iterator

from keybench.data.catalog.archives import in_folder, tar_members, zip_members
from keybench.data.catalog.collections.cleaning import in_order, lines_of, single_phrases, squeeze
from keybench.data.catalog.manifest import Manifest
from keybench.data.catalog.storage import downloaded
from keybench.data.model import Document

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_BRACKET = re.compile("|".join(_BRACKETS))


def inspec(manifest: Manifest, split: str, gold: str) -> Iterator[Document]:
    name = {"train": "Training", "dev": "Validation", "test": "Test"}[split]
    members = zip_members(tar_members(downloaded(manifest, ".tar.gz"))[f"Hulth2003/{name}.zip"])
    texts = in_folder(members, "", ".abstr")
    keys = in_folder(members, "", {"uncontrolled": ".uncontr", "controlled": ".contr"}[gold])
    for key in in_order(texts):
        title, _, abstract = texts[key].partition("\r\n")  # a bare line feed is only a soft wrap
        phrases = single_phrases(keys[key].split(";"))
        yield Document(key, (squeeze(abstract),), squeeze(title), keyphrases=phrases)


def semeval2017(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    members = zip_members(downloaded(manifest, ".zip"))
    texts = in_folder(members, "SemEval2017/docsutf8/", ".txt")
    keys = in_folder(members, "SemEval2017/keys/", ".key")
    for key in sorted(texts):
        yield Document(key, (squeeze(texts[key]),), keyphrases=single_phrases(keys[key].splitlines()))


def citeseer(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    """KDD and WWW. Nothing marks where a title ends, so it stays in the text."""
    members = tar_members(downloaded(manifest, ".tar.gz"))
    texts = in_folder(members, f"data/{manifest.name.upper()}/docs/")
    keys = in_folder(members, f"data/{manifest.name.upper()}/gold/")
    for key in in_order(texts.keys() & keys.keys()):
        text, phrases = (_BRACKET.sub(lambda code: _BRACKETS[code[0]], part[key]) for part in (texts, keys))
        yield Document(key, (squeeze(text),), keyphrases=single_phrases(phrases.splitlines()))


def kp20k(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    """The id is the line's position. A number, `<digit>` in the files, reads as 0 in text and gold alike."""
    name = "valid" if split == "dev" else split
    texts, keys = (
        lines_of(downloaded(manifest, f"{name}_{side}.txt").read_text("utf-8").replace("<digit>", "0"))
        for side in ("src", "trg")
    )
    for position, (text, phrases) in enumerate(zip(texts, keys, strict=True)):
        if text.strip():
            title, _, abstract = text.rpartition("<eos>")
            kept = single_phrases(phrases.replace("<peos>", "").split(";"))
            yield Document(str(position), (squeeze(abstract),), squeeze(title), keyphrases=kept)


def scitldr(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    for line in lines_of(downloaded(manifest, f"/{split}.jsonl").read_text("utf-8")):
        paper = json.loads(line)
        yield Document(
            paper["paper_id"],
            ("\n".join(filter(None, map(squeeze, paper["source"]))),),
            squeeze(paper["title"]),
            summaries=tuple(map(squeeze, paper["target"])),
            one_sentence_per_line=manifest.one_sentence_per_line,
        )
