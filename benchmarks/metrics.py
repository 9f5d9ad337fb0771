"""The other metrics, from predictions to score, in CPU seconds."""

from collections.abc import Iterator

import keybench as kb
from benchmarks.timing import timed
from keybench.data.catalog.named_sets import load_dataset
from keybench.metrics.aggregate import total
from keybench.metrics.evaluator import Evaluator
from keybench.metrics.families import FAMILIES
from keybench.metrics.protocols import DEFAULT_PROTOCOL, PROTOCOLS


def measure() -> Iterator[dict]:
    inspec, scitldr = load_dataset("inspec"), load_dataset("scitldr")
    phrases = [[phrase.text for phrase in listed] for listed in kb.extract(inspec.documents, "textrank", 50)]
    for dataset, outputs in (
        (inspec, phrases),
        (scitldr, kb.summarize(scitldr.documents, "lead", sentences=1)),
    ):
        for family in FAMILIES:
            if family.task != dataset.task or not family.target.startswith(("keyphrases:", "summaries:")):
                continue
            metric = family.listed.replace("@k", "@10").replace("-n-", "-2-")

            def score(dataset=dataset, outputs=outputs, metric=metric) -> float:
                evaluator = Evaluator(PROTOCOLS[dataset.task][DEFAULT_PROTOCOL[dataset.task]], [metric], "en")
                evaluator.check(dataset.documents)
                tally = evaluator.evaluate(dataset.documents, {"": outputs})[""]
                return total(evaluator.aggregation(metric), tally.rows(metric))

            seconds, value = timed(score, repeats=2)
            yield {"work": f"{metric}, {dataset.name}", "ours_s": seconds, "quality": f"value {value:.3f}"}
