"""The test sets of keyphrase generation papers."""

import json
from collections.abc import Iterator

from keybench.data.catalog.collections.cleaning import lines_of, single_phrases, squeeze
from keybench.data.catalog.manifest import Manifest
from keybench.data.catalog.storage import downloaded
from keybench.data.model import Document


def tokenised(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    """As written, with `<digit>` and repeated gold, since the protocol filters. The id is the line's position."""
    (paths,) = manifest.files.values()
    keys, texts = (lines_of(downloaded(manifest, path).read_text("utf-8")) for path in sorted(paths))
    for position, (text, phrases) in enumerate(zip(texts, keys, strict=True)):
        title, _, abstract = text.partition("<eos>")
        kept = single_phrases(phrases.split(";"))
        yield Document(str(position), (squeeze(abstract),), squeeze(title), keyphrases=kept)


def cased(manifest: Manifest, split: str, gold: None) -> Iterator[Document]:
    papers, labels = (
        map(json.loads, lines_of(downloaded(manifest, ending).read_text("utf-8")))
        for ending in (".src", ".tgt")
    )
    keys = {label["id"]: single_phrases(label["keywords"]) for label in labels}
    for paper in papers:
        key = paper["id"]
        yield Document(key, (squeeze(paper["abstract"]),), squeeze(paper["title"]), keyphrases=keys[key])
