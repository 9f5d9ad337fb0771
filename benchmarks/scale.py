"""Growth with the number and length of documents: whole runs without the cache, in CPU seconds."""

import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import command, texts_of
from keybench.data.catalog.named_sets import load_dataset
from keybench.methods.base import Oracle
from keybench.methods.registry import method_classes, method_names
from keybench.text.sentences import split_sentences

SERIAL = ("cache=false", "executor=serial")
ON_MANY = "methods=[tfidf,singlerank,topicrank]"


def write_abstracts(path: Path, count: int) -> None:
    """Distinct abstracts of six real sentences, each with a rare word of its own, as a real collection has."""
    documents = [each for name in ("inspec", "kdd", "www") for each in load_dataset(name).documents]
    sentences = [sentence for text in texts_of(documents) for sentence in split_sentences(text, "en")]
    chance = random.Random(0)
    with path.open("w") as file:
        for number in range(count):
            rare = "".join(chance.choices("abcdefghiklmnoprstu", k=8))
            text = " ".join([*chance.sample(sentences, 6), f"We call it {rare}."])
            print(
                json.dumps({"id": number, "text": text, "keyphrases": chance.choice(documents).keyphrases}),
                file=file,
            )


def measure() -> Iterator[dict]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for count in (20_000, 200_000):
            write_abstracts(folder / "many.jsonl", count)
            usage = command(
                "run", "--data", folder / "many.jsonl", ON_MANY, *SERIAL, "--out", folder / str(count)
            )
            quality = f"{usage.megabytes:.0f} MB; {1000 * usage.cpu / count:.2f} ms an abstract"
            yield {"work": f"Three methods, {count:,} abstracts", "ours_s": usage.cpu, "quality": quality}

        papers = texts_of(load_dataset("semeval2010").documents)
        (folder / "long.txt").write_text("\n\n".join(papers[:10]), "utf-8")
        for task, verb in (("keyphrases", "extract"), ("summaries", "summarize")):
            for method in method_names():
                kind = method_classes(method).get(task)
                if kind and not kind.extra and not issubclass(kind, Oracle):
                    yield _on_ten_papers(
                        verb, method, kind.needs_training and kind().learns == "gold", folder
                    )


def _on_ten_papers(verb: str, method: str, needs_training: bool, folder: Path) -> dict:
    which = ["--method", method]
    if needs_training:
        command("train", "sample_keyphrases", *which, "--force", "--out", folder / "model.npz")
        which = ["--model", folder / "model.npz"]
    usage = command(verb, folder / "long.txt", *which, may_refuse=True)
    quality = "refused" if usage.refused else f"{usage.megabytes:.0f} MB"
    return {"work": f"`{verb}` with `{method}`, ten papers as one", "ours_s": usage.cpu, "quality": quality}
