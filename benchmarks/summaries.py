"""Every extractive summarizer from raw text, beside sumy, in CPU time on one core.

Run it with `python benchmarks/summaries.py`. Install sumy by hand to get its rows. The clusters are DUC-2004's
where KEYBENCH_DATA has them, and else groups of ten articles from news_writers.
"""

import re
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.util import find_spec

from keybench.data.catalog.named_sets import load_dataset
from keybench.data.catalog.storage import MissingFiles
from keybench.data.model import Document
from keybench.data.tasks import Budget
from keybench.methods.base import Batch, Method, Oracle
from keybench.methods.batches import in_batches
from keybench.methods.registry import bundles, create_method
from keybench.methods.state import State
from keybench.metrics.rouge.table import rouge_table
from keybench.text.analysis import Analyzer
from keybench.text.sentences import split_sentences
from keybench.text.word_lists import stop_words

BUDGET = Budget(100, "words")
SUMY = {  # module, class, and how many times as fast we aim to be
    "textrank": ("text_rank", "TextRankSummarizer", 10),
    "lexrank": ("lex_rank", "LexRankSummarizer", 10),
    "sumbasic": ("sum_basic", "SumBasicSummarizer", 2),
}
SUMY_SENTENCES = 10  # enough to pass 100 words, where ROUGE stops reading


class Tokenizer:
    """sumy's own needs a download and is slower, so it gets our sentence splitter."""

    language = "english"

    def to_sentences(self, text: str) -> list[str]:
        return split_sentences(text, "en")

    def to_words(self, sentence: str) -> list[str]:
        return re.findall(r"[^\W\d_](?:[^\W\d_]|['-])*", sentence)


def ours(method: Method, documents: Sequence[Document]) -> list[str]:
    summaries = []
    for batch in in_batches(documents):
        corpus = Analyzer().analyze([document.item("summaries") for document in batch])
        if isinstance(method, Oracle):
            summaries += method.predict_from_gold(Batch(corpus, batch), BUDGET, None)
        else:
            summaries += method.predict(corpus, State(), BUDGET)
    return [summary.text for summary in summaries]


def sumy(name: str, documents: Sequence[Document]) -> list[str]:
    from sumy.nlp.stemmers import Stemmer
    from sumy.parsers.plaintext import PlaintextParser

    module, kind, _ = SUMY[name]
    summarizer = getattr(import_module(f"sumy.summarizers.{module}"), kind)(Stemmer("english"))
    summarizer.stop_words = stop_words("en")
    parsed = (
        PlaintextParser.from_string("\n\n".join(each.sources), Tokenizer()).document for each in documents
    )
    return ["\n".join(map(str, summarizer(document, SUMY_SENTENCES))) for document in parsed]


def timed(
    summarize: Callable[[Sequence[Document]], list[str]], documents: Sequence[Document]
) -> tuple[float, str]:
    """Seconds, and ROUGE-1 / ROUGE-2 recall."""
    summarize(documents[:1])  # imports and models are not timed
    start = time.process_time()
    summaries = summarize(documents)
    seconds = time.process_time() - start
    table = rouge_table(summaries, [each.summaries for each in documents], "duc", ["ROUGE-1-R", "ROUGE-2-R"])
    return seconds, " / ".join(f"{100 * value:.1f}" for value in table.mean())


def clusters() -> tuple[str, Sequence[Document]]:
    try:
        return "DUC-2004", load_dataset("duc2004").documents
    except MissingFiles:
        articles = load_dataset("news_writers").documents
        groups = [articles[start : start + 10] for start in range(0, len(articles), 10)]
        return "news", [
            Document(group[0].id, tuple(each.sources[0] for each in group), summaries=group[0].summaries)
            for group in groups
        ]


def measure() -> list[dict]:
    data, documents = clusters()
    methods = {name: create_method("summaries", name) for name in (*bundles()["extractive"], "oracle")}
    methods["coverage with compression"] = create_method("summaries", "coverage", {"compress": True})
    for name in ("stack_decoder", "clique"):
        methods[f"{name} with WordNet"] = create_method("summaries", name, {"similarity": "wordnet"})
    rows = []
    for name, method in methods.items():
        ours_s, quality = timed(partial(ours, method), documents)
        row = {
            "work": f"{name}, {len(documents)} {data} clusters",
            "peer": None,
            "ours_s": ours_s,
            "peer_s": None,
            "target_ratio": None,
            "quality": f"ROUGE-1 / 2 recall {quality}",
        }
        if name in SUMY and find_spec("sumy"):
            peer_s, theirs = timed(partial(sumy, name), documents)
            row |= {"peer": "sumy", "peer_s": peer_s, "target_ratio": SUMY[name][2]}
            row["quality"] += f"; sumy {theirs}"
        rows.append(row)
    return rows


if __name__ == "__main__":
    for found in measure():
        beside = (
            f"; sumy {found['peer_s']:.2f} s, {found['peer_s'] / found['ours_s']:.0f} times"
            if found["peer"]
            else ""
        )
        print("{work}: {ours_s:.2f} s{beside}; {quality}".format(**found, beside=beside))
