"""A named data set's documents, written out for another system to read."""

from collections.abc import Iterable, Iterator

from keybench.data.catalog import named_sets
from keybench.data.catalog.exports import EXPORTED_FROM, export_mark
from keybench.data.keyword_lines import without_keyword_line
from keybench.data.model import Document
from keybench.methods.records import document_record, json_lines


def exported_lines(name: str, split: str | None = None, *, with_gold: bool = False) -> Iterator[bytes]:
    """JSON Lines, with the texts as a run gives them to methods. Gold comes with a mark that says whose it is."""
    documents: Iterable[Document]
    if name in named_sets.builtin_names():
        documents = named_sets.load_documents(name, split)
        task, mark = named_sets.manifest(name).task, {EXPORTED_FROM: export_mark(documents)}
    else:
        dataset = named_sets.load_dataset(name, split)
        documents, task, mark = dataset.documents, dataset.task, {}
    for document in map(without_keyword_line, documents) if task == "keyphrases" else documents:
        record = document_record(document) | mark if with_gold else document_record(document.without_gold())
        yield json_lines([record])
