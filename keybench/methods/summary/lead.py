from dataclasses import dataclass
from itertools import pairwise

from keybench.data.tasks import Budget
from keybench.methods.base import Portable, Summary
from keybench.methods.state import State
from keybench.methods.summary.shared.budget import cut, sizes
from keybench.methods.summary.shared.sentences import Sentences
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class Lead(Portable):
    """The opening of the text, up to the budget."""

    task = "summaries"

    def predict(self, corpus: Corpus, state: State, budget: Budget) -> list[Summary]:
        sentences = Sentences.of(corpus)
        size, wording = sizes(sentences, budget.unit).tolist(), sentences.wording.tolist()

        def opening(start: int, end: int) -> Summary:
            lines: dict[int, str] = {}
            room = budget.size
            for sentence in range(start, end):
                if room <= 0:
                    break
                if wording[sentence] not in lines:
                    lines[wording[sentence]] = (
                        sentences.texts[sentence]
                        if size[sentence] <= room
                        else cut(sentences, sentence, Budget(room, budget.unit))
                    )
                    room -= size[sentence]
            return Summary("\n".join(lines.values()))

        return [opening(start, end) for start, end in pairwise(sentences.bounds.tolist())]
