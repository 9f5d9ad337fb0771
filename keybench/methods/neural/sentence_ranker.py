from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from keybench.arrays import Floats, divide, segment_reduce
from keybench.data.model import Document
from keybench.methods.base import Summary, Training
from keybench.methods.neural.fine_tuned import FineTuned
from keybench.methods.neural.windows import Choices
from keybench.methods.shared.sampling import draw
from keybench.methods.state import State
from keybench.methods.summary.shared.base import SentenceRanker
from keybench.methods.summary.shared.concept_model import expected_mentions
from keybench.methods.summary.shared.concepts import Concepts
from keybench.methods.summary.shared.pool import Pool
from keybench.methods.summary.shared.sentences import Sentences
from keybench.methods.summary.shared.vectors import cosine_to_the_rest, row, tfisf_vectors
from keybench.metrics.protocols import SummaryProtocol
from keybench.metrics.rouge.engine import rouge
from keybench.metrics.rouge.tokens import Tokenizer
from keybench.parameters import Adjustable, Count, Fraction
from keybench.text.corpus import Corpus

_REFERENCE_WORDS = 20
_MOST_CHARACTERS = 200_000_000  # of training text: about 50,000 news articles


@dataclass(frozen=True)
class FineTunedSentenceRanker(FineTuned, SentenceRanker):
    """An encoder fine-tuned to rate each sentence in its context (Liu and Lapata, 2019).

    The best sentences are taken, but none whose cosine with one already taken is above `threshold`.
    """

    citations = ("liu2019",)
    tuned_on = ("duc2003", "scitldr")  # its features include what `coverage` expects
    layers: Count = 3
    threshold: Adjustable[Fraction] = 0.5

    def fit(self, training: Training) -> State:
        sample = draw(filter(Document.references, training.documents), training.seed, _MOST_CHARACTERS)

        def labelled() -> Iterator[tuple[Choices, Floats]]:
            for corpus, documents in training.analyze(sample.documents):
                if len(sentences := Sentences.of(corpus)):
                    yield _choices(sentences), _labels(sentences, documents)

        return self.fine_tune(State(sample.report("Trained on", "labelled documents")), labelled(), training)

    def score(self, corpus: Corpus, sentences: Sentences, state: State) -> Floats:
        return self.log_odds(_choices(sentences), state)

    def choose(self, pool: Pool) -> Summary:
        vectors, _ = pool.rows(tfisf_vectors(pool.sentences))
        scores = pool.scores.copy()

        def rescore(taken: int) -> Floats:
            scores[(vectors @ row(vectors, taken)).round(9) > self.threshold] = -np.inf
            return scores

        return pool.summary(pool.fill(rescore))


def _choices(sentences: Sentences) -> Choices:
    bounds = sentences.corpus.sentence_bounds
    return Choices(sentences.corpus, _features(sentences), bounds[:-1], bounds[1:], np.arange(len(sentences)))


def _features(sentences: Sentences) -> np.ndarray:
    """What an encoder is slow to learn or can't see from one window: places, lengths and shared words."""
    concepts = Concepts.of(sentences.corpus)
    in_reference = -np.expm1(-expected_mentions(concepts, State()))
    words, pairs = (
        concepts.terms.presence @ (in_reference * kind) for kind in (~concepts.is_pair, concepts.is_pair)
    )
    compared = [
        np.log1p(sentences.length),
        np.log(0.01 + words / (sentences.length + _REFERENCE_WORDS)),
        np.log(0.01 + pairs / (sentences.length + _REFERENCE_WORDS)),
        np.log(0.1 + cosine_to_the_rest(sentences, np.ones(len(sentences)))),
    ]
    in_source = np.bincount(sentences.source)[sentences.source]
    columns = [
        *compared,
        *(values - sentences.item_mean(values) for values in compared),
        np.log1p(sentences.position),
        np.log(in_source - sentences.position),
        sentences.position / in_source,
        sentences.position == 0,
        np.log(np.diff(sentences.bounds)[sentences.item]),
    ]
    return np.stack(columns, axis=1, dtype=np.float32)


def _labels(sentences: Sentences, documents: Sequence[Document]) -> Floats:
    """The square of a sentence's ROUGE-1 F plus ROUGE-2 F, as a share of its item's best."""
    references = [document.references() for document in documents]
    scores = rouge(
        Tokenizer(SummaryProtocol(), sentences.corpus.language),
        ["ROUGE-1-F", "ROUGE-2-F"],
        [sentences.texts],
        [references[item] for item in sentences.item.tolist()],
    )
    worth = np.sum(list(scores.values()), axis=0)[0]
    return divide(worth, segment_reduce(np.maximum, worth, sentences.bounds)[sentences.item]) ** 2
