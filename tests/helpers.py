"""Short cuts for building inputs."""

import json
from pathlib import Path

from keybench.data.catalog.named_sets import load_documents
from keybench.data.model import Document
from keybench.data.tasks import Budget
from keybench.methods.base import Batch, Training
from keybench.methods.batches import in_batches
from keybench.methods.state import State
from keybench.text.analysis import Analyzer

BUDGETS = {"keyphrases": Budget(50, "phrases"), "summaries": Budget(100, "words")}


def as_document(text, id="d"):
    """From a Document, a string, or a list of strings for a cluster."""
    if isinstance(text, Document):
        return text
    return Document(id, (text,) if isinstance(text, str) else tuple(text))


def corpus_of(texts, task="keyphrases", language="en", analyzer="default"):
    return Analyzer(analyzer, language=language).analyze([as_document(text).item(task) for text in texts])


def training_of(texts, task="keyphrases", language="en", budget=None, **fields):
    def analyze(documents):
        return (Batch(corpus_of(batch, task, language), batch) for batch in in_batches(documents))

    documents = [as_document(text, str(number)) for number, text in enumerate(texts)]
    return Training(documents, analyze, language, budget or BUDGETS[task], **fields)


def predict(method, texts, state=None, language="en", budget=None):
    corpus = corpus_of(texts, method.task, language)
    return method.predict(corpus, State() if state is None else state, budget or BUDGETS[method.task])


def sample_records(task="keyphrases", split="test"):
    """The bundled samples, as a user's records."""
    return [
        {
            "id": each.id,
            "title": each.title,
            "text": list(each.sources),
            task: json.loads(json.dumps(each.gold(task))),
        }
        for each in load_documents(f"sample_{task}", split)
    ]


def save(path, content):
    """A file, or a folder from a dict of its files."""
    if isinstance(content, dict):
        for name, member in content.items():
            save(path / name, member)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def write_jsonl(path, records):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def result_bytes(folder):
    """What must be the same in every repeat of a run."""
    files = [Path(folder, "scores.csv"), *sorted(Path(folder, "predictions").rglob("*.jsonl"))]
    assert len(files) > 1
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
