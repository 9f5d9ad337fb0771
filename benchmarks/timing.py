"""What the suites share."""

import gc
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

import keybench as kb
from keybench.data.model import Dataset, Document
from keybench.data.tasks import Budget
from keybench.metrics.aggregate import total
from keybench.metrics.evaluator import Evaluator
from keybench.metrics.protocols import KeyphraseProtocol
from keybench.text.corpus import Corpus


def timed(
    work: Callable[..., Any], repeats: int = 3, prepare: Callable[[], tuple] = tuple
) -> tuple[float, Any]:
    """The least CPU time of `work(*prepare())`, and its result."""
    times = []
    for _ in range(repeats):
        arguments = prepare()
        gc.collect()
        gc.freeze()  # neither side pays for collecting the other's documents
        start = time.process_time()
        result = work(*arguments)
        times.append(time.process_time() - start)
        gc.unfreeze()
    return min(times), result


def texts_of(documents: Sequence[Document]) -> list[str]:
    """Titles end in a full stop, which the peers need."""
    ended = (replace(each, title=each.title and f"{each.title}.") for each in documents)
    return [document.item("keyphrases").text for document in ended]


def spacy_pipeline() -> Any:
    """spaCy's tagger at its best for the peers: hyphenated words stay whole."""
    import spacy

    nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner"])
    infixes = [pattern for pattern in nlp.Defaults.infixes if "-|–|—" not in pattern]
    nlp.tokenizer.infix_finditer = spacy.util.compile_infix_regex(infixes).finditer
    nlp.add_pipe("sentencizer")
    return nlp


def untouched(corpus: Corpus) -> Corpus:
    """The same tokens, stems and tags, without the candidates or anything else that a method left on them."""
    arrays = corpus.word, corpus.start, corpus.sentence_bounds, corpus.part_bounds, corpus.tag
    return Corpus(corpus.items, corpus.wordings, corpus.analyzer, corpus.vocabulary, *arrays)


def ranked(corpus: Corpus, model: kb.Model | str) -> tuple[float, list]:
    """Time and phrases of a method on tagged text."""
    kb.extract(corpus.take(np.arange(1)), model)
    return timed(lambda fresh: kb.extract(fresh, model), prepare=lambda: (untouched(corpus),))


def f1(dataset: Dataset, predictions: Sequence[Sequence[Any]]) -> str:
    """F1@10 under `standard`, of the first documents."""
    evaluator = Evaluator(
        KeyphraseProtocol(), ["F1@10"], dataset.language, dataset.gold_stemmer, Budget(10, "phrases")
    )
    phrases = [[each if isinstance(each, str) else each[0] for each in listed] for listed in predictions]
    tally = evaluator.evaluate(dataset.documents[: len(phrases)], {"": phrases})[""]
    return f"{100 * total(evaluator.aggregation('F1@10'), tally.counts['F1@10'][tally.scored]):.1f}"


def beside(work: str, dataset: Dataset, ours: tuple, peer: str, theirs: tuple, target: float | None) -> dict:
    quality = f"F1@10 {f1(dataset, ours[1])} against {f1(dataset, theirs[1])}"
    return {
        "work": work,
        "ours_s": ours[0],
        "peer": peer,
        "peer_s": theirs[0],
        "target_ratio": target,
        "quality": quality,
    }


class Usage(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    refused: bool


# A process starts with its parent's peak memory, so a small one stands between the benchmark and the command.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


def command(*words: object, may_refuse: bool = False) -> Usage:
    """Runs keybench in a new process."""
    line = [sys.executable, "-c", _LAUNCHER, sys.executable, "-m", "keybench", *map(str, words)]
    launched = subprocess.run(line, capture_output=True, text=True, check=True)
    status, wall, cpu, megabytes = map(float, launched.stdout.split())
    if status and not (status == 2 and may_refuse):
        raise RuntimeError(launched.stderr)
    return Usage(wall, cpu, megabytes, status == 2)
