"""A named data set's documents, written out for another system to read."""

from collections.abc import Iterable, Iterator

from keybench.data.catalog import named_sets
from keybench.data.catalog.exports import EXPORTED_FROM, export_mark, original_column
from keybench.data.keyword_lines import without_keyword_line
from keybench.data.model import Document
from keybench.data.tasks import TASK_FACTS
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
    hides_keyword_lines = task in TASK_FACTS and TASK_FACTS[task].hides_keyword_lines
    for document in documents:
        shown = without_keyword_line(document) if hides_keyword_lines else document
        record = document_record(shown if with_gold else shown.without_gold())
        yield json_lines([record | mark | original_column(document, shown) if with_gold and mark else record])
