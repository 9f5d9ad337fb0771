"""From generated texts to summaries."""

from collections.abc import Sequence

from keybench.data.model import Document
from keybench.data.tasks import Budget
from keybench.methods.base import Summary
from keybench.methods.state import State
from keybench.methods.summary.lead import Lead
from keybench.text.corpus import Corpus


def finished(written: Sequence[tuple[str, bool]], corpus: Corpus, budget: Budget) -> list[Summary]:
    """Each (text, whether its input was truncated), a sentence a line and cut to the budget like `lead`."""
    items = [Document("", (text,)).item("summaries") for text, _ in written]
    openings = Lead().predict(corpus.analyzer.analyze(items), State(), budget)
    return [
        Summary(opening.text, ("input truncated",) if is_truncated else ())
        for opening, (_, is_truncated) in zip(openings, written, strict=True)
    ]
