"""The convolutional text classifier."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from keybench.methods.neural.examples import Example, Examples, padded
from keybench.methods.neural.settings import Classifier, Schedule
from keybench.methods.neural.tokens import END, PAD, RESERVED, UNKNOWN, Tokenizer
from keybench.methods.neural.training import History, Trainer
from keybench.methods.state import State
from keybench.models import runtime
from keybench.text.languages import UNSPACED
from keybench.text.sentences import split_sentences

_CHARACTERS_A_SENTENCE = 500  # on average, at most
_TEXTS_AT_ONCE = 64


class SentenceCNN(nn.Module):
    """Filters slide over each sentence; the maximum over positions, the mean over sentences, then softmax."""

    def __init__(self, vocabulary: int, categories: int, settings: Classifier) -> None:
        super().__init__()
        self.embed = nn.Embedding(vocabulary, settings.embedding)
        self.filters = nn.Conv1d(
            settings.embedding, settings.filters, settings.width, padding=settings.width - 1
        )
        self.output = nn.Linear(settings.filters, categories)

    def forward(self, texts: Tensor, noise: runtime.Noise = runtime.NO_NOISE) -> Tensor:
        """(texts, positions), in which END closes each sentence, to scores (texts, categories)."""
        tokens = texts[texts != PAD]
        ends = (tokens == END).nonzero()[:, 0] + 1
        lengths = ends.diff(prepend=ends.new_zeros(1))
        sentences = nn.utils.rnn.pad_sequence(list(tokens.split(lengths.tolist())), batch_first=True)
        known = noise.tokens(sentences.masked_fill(sentences >= self.embed.num_embeddings, UNKNOWN), UNKNOWN)
        vectors = noise.features(self.embed(known)) * (sentences != PAD)[..., None]
        found = self.filters(vectors.mT).relu()  # (sentences, filters, windows)
        windows = lengths + self.filters.kernel_size[0] - 1  # those that overlap the sentence
        overlaps = torch.arange(found.shape[-1], device=texts.device) < windows[:, None]
        pooled = (found * overlaps[:, None]).max(-1).values
        counts = (texts == END).sum(1)
        owner = torch.repeat_interleave(counts)
        mean = pooled.new_zeros(len(texts), pooled.shape[1]).index_add(0, owner, pooled) / counts[:, None]
        return self.output(noise.features(mean))

    def loss(self, source: Tensor, _: Tensor, category: Tensor, noise: runtime.Noise) -> tuple[Tensor, int]:
        return nn.functional.cross_entropy(self(source, noise), category - 1, reduction="sum"), len(source)


def _opening(text: str, language: str, settings: Classifier) -> list[str]:
    """The tokens of the first sentences, with END between them."""
    tokenizer = Tokenizer("characters" if language in UNSPACED else "words", language)
    sentences = split_sentences(text[: settings.sentences * _CHARACTERS_A_SENTENCE], language)
    tokens: list[str] = []
    for sentence in sentences[: settings.sentences]:
        tokens += [*tokenizer.split(sentence.lower()), RESERVED[END]]
    return tokens[:-1]


def train_classifier(
    labelled: Iterable[tuple[str, str]], language: str, settings: Classifier, seed: int, folder: Path | None
) -> tuple[State, History, Examples]:
    """`labelled` holds (text, category). `Labeller` reads the state."""
    examples = Examples(
        (Example(_opening(text, language, settings), category=category) for text, category in labelled),
        settings.vocabulary,
        folder,
    )
    network = runtime.initialized(
        partial(SentenceCNN, len(examples.vocabulary), len(examples.categories), settings), seed
    )
    schedule = Schedule(settings.epochs, patience=2, batch_size=32, optimizer="adam", learning_rate=0.002)
    trainer = Trainer(network, examples, schedule, seed, folder and folder / "classifier.safetensors")
    best = trainer.train("Training the classifier", settings.dropout)
    state = State(runtime.weight_arrays(best, "classifier."), categories=examples.categories)
    state["classifier_vocabulary"] = examples.vocabulary
    return state, trainer.history, examples


@dataclass(frozen=True)
class Labeller:
    """A trained classifier."""

    network: SentenceCNN
    ids: dict[str, int]
    categories: list[str]
    language: str
    settings: Classifier

    @classmethod
    def restore(cls, state: State, language: str, settings: Classifier) -> "Labeller":
        ids = {token: id_ for id_, token in enumerate(state["classifier_vocabulary"])}
        build = partial(SentenceCNN, len(ids), len(state["categories"]), settings)
        return cls(
            runtime.restored(build, state, "classifier."), ids, state["categories"], language, settings
        )

    def predict(self, texts: Sequence[str]) -> list[str]:
        rows = [
            [*(self.ids.get(token, UNKNOWN) for token in _opening(text, self.language, self.settings)), END]
            for text in texts
        ]
        found: list[int] = []
        for start in range(0, len(rows), _TEXTS_AT_ONCE):
            batch = torch.from_numpy(padded(rows[start : start + _TEXTS_AT_ONCE])).to(runtime.best_device())
            found += self.network(batch).argmax(1).tolist()
        return [self.categories[index] for index in found]

    def complete(self, texts: Sequence[str], gold: Sequence[str | None]) -> list[str]:
        """Each text's gold category where it is one of the classifier's, and else the predicted one."""
        known = set(self.categories)
        predicted = iter(
            self.predict([text for text, own in zip(texts, gold, strict=True) if own not in known])
        )
        return [own if own and own in known else next(predicted) for own in gold]
