import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress, islice

import numpy as np

from keybench.arrays import Floats
from keybench.errors import InputError
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.model_based import ModelRanker, Passage
from keybench.models.hub import Checkpoint
from keybench.parameters import Positive, Weight
from keybench.text.corpus import Corpus
from keybench.text.markup import HIDDEN

_BETWEEN_SPACES = re.compile(rf"\S[\S{HIDDEN}]*")


@dataclass(frozen=True)
class PromptRank(ModelRanker):
    """How likely T5 finds a phrase as the end of a prompt about the text (Kong et al., 2023).

    A phrase of l tokens, first found at word p of n, scores
    (the sum of its tokens' log-probabilities) / l^length_penalty * (p / n + position_penalty / n³).
    """

    citations = ("kong2023",)
    version = "1"
    kind = "seq2seq"
    english_model = Checkpoint("google-t5/t5-base", "a9723ea7f1b39c1eae772870f3b547bf6ef7e6c1")
    batch = 4

    text_prompt: str = 'Book:"{text}"'
    phrase_prompt: str = "This book mainly talks about"
    length_penalty: Weight = 0.6
    position_penalty: Weight | None = 1.2e8  # None: position plays no part
    opening: Positive = 512  # only this many words are read, and only their phrases are ranked
    # These two reproduce details of the authors' code.
    lower_case: bool = False  # of the text that the encoder reads
    neighbours: bool = False  # also rate the token before a phrase, and the blank after it

    def __post_init__(self) -> None:
        if "{text}" not in self.text_prompt:
            raise InputError(f"promptrank's text_prompt must hold {{text}}, and is {self.text_prompt!r}.")

    def rate(self, passages: list[Passage], candidates: Candidates) -> Iterator[tuple[Floats, bool]]:
        corpus = candidates.corpus
        model = self.loaded(corpus.language)
        from keybench.models.likelihood import log_probabilities

        # As in the authors' code, the decoder's start token takes the place of the prompt's first.
        prompt = model.pieces([self.phrase_prompt])[0][1:]
        first_rated = max(len(prompt) - self.neighbours, 0)
        blank = model.pieces([" ."])[0][:-1] if self.neighbours else []
        for passage in passages:
            words, end = _opening(corpus, passage.item, self.opening)
            opening = corpus.vocabulary.space.join(words)
            opening = opening.lower() if self.lower_case else opening
            [source], [is_cut] = model.encode([self.text_prompt.replace("{text}", opening)])
            phrases = candidates.texts[passage.candidates]
            is_ranked = corpus.start[candidates.start[passage.candidates]] < end
            pieces = model.pieces([f" {phrase.lower()}" for phrase in compress(phrases, is_ranked)])
            targets = [(prompt + phrase + blank)[: model.window] for phrase in pieces]
            scores = np.full(len(phrases), -np.inf)
            scores[is_ranked] = [
                self._likelihood(values[first_rated:])
                for values in log_probabilities(model, model.token_states([source])[0], targets)
            ]
            if self.position_penalty is not None:
                count, place = len(words), candidates.position[passage.candidates] - 1
                scores[is_ranked] *= place[is_ranked] / count + self.position_penalty / count**3
            yield scores, is_cut or end < corpus.end[corpus.item_bounds[passage.item + 1] - 1]

    def _likelihood(self, log_probabilities: Floats) -> float:
        length = len(log_probabilities)
        return log_probabilities.sum() / length**self.length_penalty if length else -np.inf


def _opening(corpus: Corpus, item: int, most: int) -> tuple[list[str], int]:
    """An item's first words, and the offset at which they end. Where no spaces part them, tokens are words."""
    if corpus.vocabulary.space:
        found = list(islice(_BETWEEN_SPACES.finditer(corpus.wordings[item]), most))
        return [word[0].replace(HIDDEN, "") for word in found], found[-1].end()
    tokens = np.arange(*corpus.item_bounds[item : item + 2])[:most]
    return corpus.texts_of(tokens, tokens + 1), corpus.end[tokens[-1]]
