"""ROUGE-1, 2, L and Lsum with stemming, beside rouge-score and rouge-score-rs, in CPU time on one core.

Without rouge-score-rs, its rows are left out.
"""

import os
import random
import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec

import numpy as np

from keybench.data.catalog.named_sets import load_dataset
from keybench.metrics.porter import porter
from keybench.metrics.rouge.table import rouge_table
from keybench.text.sentences import split_sentences

TYPES = ["rouge1", "rouge2", "rougeL", "rougeLsum"]
PAIRS = 20_000
SYSTEMS = 30
SMALL_CALLS = 200


def fastest(work: Callable[[], object], repeats: int = 3) -> tuple[float, object]:
    times = []
    for _ in range(repeats):
        porter.cache_clear()
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def peer_scores(peer: str, summaries: list[str], references: list[str]) -> list[dict]:
    """By the peer's fastest call, with a new scorer."""
    scorer = import_module(f"{peer.replace('-', '_')}.rouge_scorer").RougeScorer(TYPES, use_stemmer=True)
    if hasattr(scorer, "score_batch"):
        return scorer.score_batch(references, summaries)
    return list(map(scorer.score, references, summaries))


def f_values(scores: list[dict]) -> np.ndarray:
    return np.array([[score[name].fmeasure for name in TYPES] for score in scores])


def row(work: str, peer: str, ours_s: float, peer_s: float, target: float | None, gaps: np.ndarray) -> dict:
    quality = f"largest difference {np.abs(np.asarray(gaps)).max():.0e}"
    return {
        "work": work,
        "peer": peer,
        "ours_s": ours_s,
        "peer_s": peer_s,
        "target_ratio": target,
        "quality": quality,
    }


def distinct_pairs(kind: str, documents: list[list[str]], peers: list[str]) -> list[dict]:
    """Two texts of three sentences from one document, about 70 words each. No text comes twice."""
    chance, seen, texts = random.Random(0), set(), []
    while len(texts) < 2 * PAIRS:
        sentences = chance.choice(documents)
        pair = {"\n".join(chance.sample(sentences, min(3, len(sentences)))) for _ in range(2)}
        if len(pair) == 2 and seen.isdisjoint(pair):
            seen |= pair
            texts += sorted(pair)
    summaries, references = texts[::2], texts[1::2]
    ours_s, ours = fastest(lambda: rouge_table(summaries, references, "rouge-score"))
    rows = []
    for peer in peers:
        repeats, target = (1, 25) if peer == "rouge-score" else (3, 2)
        peer_s, scores = fastest(lambda peer=peer: peer_scores(peer, summaries, references), repeats)
        rows.append(
            row(
                f"ROUGE, {PAIRS:,} distinct pairs from {kind}",
                peer,
                ours_s,
                peer_s,
                target,
                ours - f_values(scores),
            )
        )
    return rows


def many_systems(abstracts: list[list[str]], references: list[tuple[str, ...]]) -> dict:
    """Each system returns its own 25 words of the abstract. The peer's best-of step isn't timed."""
    words = [" ".join(sentences).split() for sentences in abstracts]
    systems = {n: [" ".join(each[n * len(each) // 40 :][:25]) for each in words] for n in range(SYSTEMS)}
    sizes = np.tile([len(texts) for texts in references], SYSTEMS)
    summaries = [text for texts in systems.values() for text in texts]
    repeated = [text for text, size in zip(summaries, sizes, strict=True) for _ in range(size)]
    flat = [text for texts in references for text in texts] * SYSTEMS
    ours_s, ours = fastest(lambda: rouge_table(systems, references, "rouge-score"))
    peer_s, scores = fastest(lambda: peer_scores("rouge-score-rs", repeated, flat))
    best = np.maximum.reduceat(f_values(scores), sizes.cumsum() - sizes)
    return row(f"ROUGE, {SYSTEMS} systems on SciTLDR", "rouge-score-rs", ours_s, peer_s, 2, ours - best)


def small_pair(summary: str, reference: str) -> dict:
    calls = range(SMALL_CALLS)
    ours_s, ours = fastest(lambda: [rouge_table([summary], [reference], "rouge-score") for _ in calls])
    peer_s, scores = fastest(
        lambda: peer_scores("rouge-score", [summary] * len(calls), [reference] * len(calls))
    )
    gaps = ours[0] - f_values(scores[:1])
    return row(
        "ROUGE, one pair of sentences", "rouge-score", ours_s / len(calls), peer_s / len(calls), None, gaps
    )


def measure() -> list[dict]:
    os.environ["RAYON_NUM_THREADS"] = "1"
    peers = ["rouge-score", *(["rouge-score-rs"] if find_spec("rouge_score_rs") else [])]
    for peer in peers:  # imports are not timed
        peer_scores(peer, ["a"], ["a"])
    rouge_table(["a"], ["a"])
    scitldr = load_dataset("scitldr")
    abstracts = [document.sources[0].split("\n") for document in [*scitldr.documents, *scitldr.train]]
    references = [document.summaries for document in scitldr.documents]
    rows = distinct_pairs("abstracts", abstracts, peers)
    if "rouge-score-rs" in peers:
        articles = (split_sentences(each.sources[0], "en") for each in load_dataset("duc2001").documents)
        news = [[" ".join(sentence.split()) for sentence in each] for each in articles if len(each) > 3]
        rows += distinct_pairs("news", news, ["rouge-score-rs"])
        rows.append(many_systems(abstracts[: len(references)], references))
    return [*rows, small_pair(abstracts[0][0], references[0][0])]


if __name__ == "__main__":
    for found in measure():
        print(
            "{work}: {ours_s:.4f} s; {peer} {peer_s:.4f} s; {ratio:.1f} times as fast; {quality}".format(
                **found, ratio=found["peer_s"] / found["ours_s"]
            )
        )
