"""Model-based metrics without a cache, and correlations, in CPU time on one core. Models are loaded beforehand.

Without bert-score, its rows have no peer.
"""

from collections.abc import Iterator
from importlib.util import find_spec
from itertools import islice

import numpy as np
from scipy import stats

import keybench as kb
from benchmarks.timing import timed
from keybench.data.catalog.named_sets import load_dataset
from keybench.data.ratings.named import load_ratings
from keybench.metrics.correlation import Bootstrap

ENCODER, LAYER, BART = "FacebookAI/roberta-base", 10, "facebook/bart-large-cnn"
DIALOGUES, ARTICLES, RESAMPLES = 100, 1, 1000


def gap(ours: object, theirs: object) -> str:
    return f"largest difference {np.abs(np.ravel(ours) - np.ravel(theirs)).max():.0e}"


def bertscore(work: str, systems: dict[str, list[str]], references: list) -> dict:
    def ours(items: int | None = None) -> object:
        some = {name: own[:items] for name, own in systems.items()}
        metric = {"bertscore": {"model": ENCODER}}
        return kb.score(some, references[:items], "BERTScore-F", metric=metric, cache=False)

    ours(1)
    seconds, values = timed(ours, 1)
    row = {"work": f"BERTScore, {work}", "ours_s": seconds}
    if find_spec("bert_score") is None:
        return row
    from bert_score import BERTScorer
    from transformers import AutoTokenizer

    peer = BERTScorer(model_type=ENCODER, num_layers=LAYER)
    peer._tokenizer = AutoTokenizer.from_pretrained(ENCODER, add_prefix_space=True)  # as under transformers 4
    peer_s, theirs = timed(lambda: [peer.score(own, references)[2].numpy() for own in systems.values()], 1)
    return row | {"peer": "bert-score", "peer_s": peer_s, "target_ratio": 2, "quality": gap(values, theirs)}


def bartscore() -> dict:
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    ratings = load_ratings("summeval").first(ARTICLES)
    sources = [document.text for document in ratings.dataset.documents]
    systems = {name: [own[at] for own in ratings.predictions] for at, name in enumerate(ratings.systems)}
    tokenizer, network = AutoTokenizer.from_pretrained(BART), AutoModelForSeq2SeqLM.from_pretrained(BART)

    @torch.inference_mode()
    def one_pass(*texts: str) -> float:
        source, summary = (tokenizer(text, truncation=True, return_tensors="pt").input_ids for text in texts)
        return -network(source, labels=summary).loss.item()

    kb.score(["Warm."], sources=["Up."], metrics="BARTScore", cache=False)
    seconds, values = timed(lambda: kb.score(systems, sources=sources, metrics="BARTScore", cache=False), 1)
    peer_s, theirs = timed(lambda: [list(map(one_pass, sources, own)) for own in systems.values()], 1)
    return {
        "work": f"BARTScore, 16 systems on {ARTICLES} of SummEval's articles",
        "ours_s": seconds,
        "peer": "a pass for each summary",
        "peer_s": peer_s,
        "target_ratio": 3,
        "quality": gap(values, theirs),
    }


def resampling() -> dict:
    values, ratings = islice(load_ratings("summeval").aspects.values(), 2)
    bootstrap = Bootstrap.draw(*values.shape, RESAMPLES, 0)

    def one_by_one() -> list:
        drawn = (
            np.arange(len(values)).repeat(counts) for counts in bootstrap.document_counts.T[1:].astype(int)
        )
        coefficients = stats.pearsonr, stats.spearmanr, stats.kendalltau
        return [
            [each(values[rows].ravel(), ratings[rows].ravel())[0] for each in coefficients] for rows in drawn
        ]

    seconds, estimates = timed(lambda: bootstrap.correlate("pooled", values, ratings))
    peer_s, theirs = timed(one_by_one, 1)
    quality = gap(np.transpose([each.resampled for each in estimates.values()]), theirs)
    work = f"Three pooled coefficients of 1,600 summaries, {RESAMPLES:,} resamples"
    return {"work": work, "ours_s": seconds, "peer": "SciPy", "peer_s": peer_s, "quality": quality}


def measure() -> Iterator[dict]:
    dialogues = [document.references() for document in load_dataset("dialogsum").documents[:DIALOGUES]]
    yield bertscore(
        f"one system on {DIALOGUES} of DialogSum's dialogues, 2 references each",
        {"first": [own[0] for own in dialogues]},
        [own[1:] for own in dialogues],
    )
    news = load_ratings("summeval").first(ARTICLES)
    yield bertscore(
        f"16 systems on {ARTICLES} of SummEval's articles, 11 references each",
        {name: [own[at] for own in news.predictions] for at, name in enumerate(news.systems)},
        [document.references() for document in news.dataset.documents],
    )
    yield bartscore()
    yield resampling()
