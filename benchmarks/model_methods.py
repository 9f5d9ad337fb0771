"""Methods that run a pretrained model, in 32-bit floats, on abstracts of Inspec. Loading a model is not timed."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
import transformers
from keybert import KeyBERT
from sklearn.feature_extraction.text import CountVectorizer

import keybench as kb
from benchmarks.timing import beside, texts_of, timed
from keybench.data.catalog.named_sets import load_dataset
from keybench.data.model import Dataset
from keybench.data.tasks import Budget
from keybench.methods.keyphrase.embedrank import EmbedRank
from keybench.methods.keyphrase.keybert import KeyBert
from keybench.methods.keyphrase.mderank import MdeRank
from keybench.methods.keyphrase.promptrank import PromptRank
from keybench.methods.model_based import ModelMethod
from keybench.methods.state import State
from keybench.models import embedding
from tests import naive_rankers

DOCUMENTS = 200


def ours(method: ModelMethod, texts: Sequence[str], top: int = 10) -> tuple[float, list]:
    """From raw text, in the batches of a run, and with no phrase remembered from before."""

    def extract(texts: Sequence[str]) -> list:
        batches = (texts[start : start + method.batch] for start in range(0, len(texts), method.batch))
        budget = Budget(top, "phrases")
        return [
            phrases for batch in batches for phrases in method.predict(kb.analyze(batch), State(), budget)
        ]

    embedding.shared.cache_clear()
    extract(["A first text loads the model."])
    return timed(lambda: extract(texts), repeats=1)


def places(text: str) -> dict[str, int]:
    """Each candidate, and the index of its first token."""
    candidates = EmbedRank().candidates.select(kb.analyze([text]))
    return dict(zip(candidates.texts, (candidates.position - 1).tolist(), strict=True))


def keybert_rows(inspec: Dataset, texts: list[str], package: KeyBERT) -> Iterator[dict]:
    work, own = f"`keybert`, the first {len(texts)}", ours(KeyBert(), texts)
    each = timed(lambda: [package.extract_keywords(text, top_n=10) for text in texts], repeats=1)
    yield beside(work, inspec, own, "KeyBERT, a call for each text", each, 2)
    together = timed(lambda: package.extract_keywords(texts, top_n=10), repeats=1)
    yield beside(work, inspec, own, "KeyBERT, one call for all", together, 2)


def embedrank_row(inspec: Dataset, texts: list[str], package: KeyBERT) -> dict:
    # The package's own `candidates` would drop every phrase with a hyphen.
    vectorizer = CountVectorizer(analyzer={text: list(places(text)) for text in texts}.get)
    theirs = timed(
        lambda: [package.extract_keywords(text, vectorizer=vectorizer, top_n=10) for text in texts], repeats=1
    )
    work, own = f"`embedrank`, the first {len(texts)}", ours(EmbedRank(), texts)
    return beside(work, inspec, own, "KeyBERT, given each text's candidates", theirs, 2)


def beside_twins(text: str) -> Iterator[dict]:
    phrases = places(text)

    def row(name: str, own: tuple[float, list], peer: str, theirs: tuple[float, dict], target: int) -> dict:
        gap = max(
            abs(phrase.score - theirs[1][phrase.text]) / max(1, abs(phrase.score)) for phrase in own[1][0]
        )
        return {
            "work": f"`{name}`, the abstract of median length ({len(phrases)} candidates)",
            "ours_s": own[0],
            "peer": peer,
            "peer_s": theirs[0],
            "target_ratio": target,
            "quality": f"scores differ by {gap:.0e}",
        }

    own, t5 = (
        ours(PromptRank(), [text], len(phrases)),
        plain(PromptRank(), transformers.AutoModelForSeq2SeqLM),
    )
    theirs = timed(lambda: naive_rankers.promptrank(*t5, text, phrases), repeats=1)
    yield row("promptrank", own, "An unpadded pass for each candidate", theirs, 15)

    own, bert = ours(MdeRank(), [text], len(phrases)), plain(MdeRank(), transformers.AutoModel)
    theirs = timed(lambda: naive_rankers.mderank(*bert, text, phrases), repeats=1)
    yield row("mderank", own, "An unpadded pass for each candidate", theirs, 2)
    theirs = timed(lambda: naive_rankers.mderank(*bert, text, phrases, as_published=True), repeats=1)
    yield row("mderank", own, "Two padded passes for each, as published", theirs, 2)


def folder_of(method: ModelMethod) -> Path:
    return method.checkpoint(method.english_model).folder()


def plain(method: ModelMethod, kind: type) -> tuple:
    """The method's network and tokenizer, as transformers loads them."""
    return kind.from_pretrained(folder_of(method)), transformers.AutoTokenizer.from_pretrained(
        folder_of(method)
    )


def measure() -> Iterator[dict]:
    torch.set_num_threads(1)
    inspec = load_dataset("inspec")
    first, package = texts_of(inspec.documents[:DOCUMENTS]), KeyBERT(str(folder_of(KeyBert())))
    package.extract_keywords("A first text warms it up.")
    yield from keybert_rows(inspec, first, package)
    yield embedrank_row(inspec, first, package)
    texts = sorted(texts_of(inspec.documents), key=len)
    yield from beside_twins(texts[len(texts) // 2])
