"""Single news articles and web pages."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator

from keybench.data.catalog.archives import in_folder, zip_members
from keybench.data.catalog.collections.cleaning import (
    in_order,
    paragraphs,
    single_phrases,
    squeeze,
    unwrap,
    with_alternatives,
)
from keybench.data.catalog.manifest import Manifest
from keybench.data.catalog.storage import downloaded
from keybench.data.model import Document

_BLOCK_TAG = re.compile(r"</?(?:h\d|p|ul|li)\b[^>]*>")
_SOFT_HYPHEN = "\N{SOFT HYPHEN}"


def duc2001(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    texts = in_folder(zip_members(downloaded(manifest, ".zip")), "txt/")
    keys = json.loads(downloaded(manifest, ".json").read_bytes())
    for key in sorted(keys):
        yield Document(key, (unwrap(texts[key]),), keyphrases=with_alternatives(keys[key]))


def kpcrowd(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    members = zip_members(downloaded(manifest, ".zip"))
    texts, keys = (in_folder(members, f"{split}/", suffix) for suffix in (".txt", ".key"))
    for key in sorted(texts):
        title, *body = html.unescape(texts[key]).replace(_SOFT_HYPHEN, "").strip().splitlines()
        phrases = single_phrases(html.unescape(keys[key]).replace(_SOFT_HYPHEN, "").splitlines())
        category = key.rpartition("-")[0].replace("_", " ")
        yield Document(key, (paragraphs(body),), squeeze(title), keyphrases=phrases, category=category)


def wikinews(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    members = zip_members(downloaded(manifest, ".zip"))
    pages = in_folder(members, "WikinewsKeyphraseCorpus-master/documents/", ".html")
    keys = json.loads(downloaded(manifest, ".json").read_bytes())
    for key in in_order(keys):
        body = pages[key].partition("<body>")[2].partition("</body>")[0]
        blocks = paragraphs(
            html.unescape(block).replace(_SOFT_HYPHEN, "") for block in _BLOCK_TAG.split(body)
        )
        title, _, text = blocks.partition("\n\n")
        phrases = with_alternatives([form.replace(_SOFT_HYPHEN, "") for form in item] for item in keys[key])
        yield Document(key, (text,), title, keyphrases=phrases)


def web_ja(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    pages, labels = (json.loads(downloaded(manifest, end).read_bytes()) for end in ("set.json", "label.json"))
    for length, group in pages.items():
        by_sample = {label["sample_id"]: label for label in labels[length]}
        for page in group:
            label = by_sample[page["sample_id"]]
            yield Document(
                f"{length.removeprefix('length_')}-{page['sample_id']}",
                (paragraphs(page["text"].splitlines()),),
                keyphrases=with_alternatives(
                    [label["main_topic"], label["angle"], *label["essential_terms"]]
                ),
            )


def news_writers(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    by_article = defaultdict(list)
    for row in json.loads(downloaded(manifest, ".json").read_bytes()):
        by_article[row["article_id"]].append(row)
    for key, rows in by_article.items():
        text = paragraphs(rows[0]["article"].splitlines())
        yield Document(key, (text,), summaries=tuple(squeeze(row["summary"]) for row in rows))
