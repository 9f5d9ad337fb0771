"""From training documents to a trained encoder-decoder."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import torch

from keybench.errors import InputError
from keybench.methods.base import Training
from keybench.methods.neural.categories import fit_categories
from keybench.methods.neural.classifier import Labeller
from keybench.methods.neural.examples import Example, Examples
from keybench.methods.neural.network import EncoderDecoder
from keybench.methods.neural.settings import Recipe, Schedule
from keybench.methods.neural.tokens import Tokenizer
from keybench.methods.neural.training import Trainer
from keybench.methods.neural.vectors import read_vectors
from keybench.methods.state import State
from keybench.models import runtime
from keybench.progress import progress

_DOCUMENTS_AT_ONCE = 512


def fit(method: Recipe, training: Training) -> State:
    with runtime.cpu_threads(method.threads):
        state, labeller = State(categories=[]), None
        if method.labeller:
            state = fit_categories(method.labeller, training)
            labeller = Labeller.restore(state, training.language, method.labeller)
        report = state.setdefault("report", {"notes": [], "tables": {}, "curves": {}})

        tokenizer = Tokenizer(method.tokens, training.language)
        sizes, cut = method.sizes, Counter[str]()
        examples = Examples(
            _examples(method, training, tokenizer, labeller, cut), sizes.vocabulary, training.workspace
        )
        network = _starting_network(method, examples, training.seed, report)
        schedule = Schedule(
            method.epochs, method.patience, method.batch_size, sizes.optimizer, sizes.learning_rate
        )
        checkpoint = training.workspace and training.workspace / "summarizer.safetensors"
        trainer = Trainer(network, examples, schedule, training.seed, checkpoint)
        best = trainer.train(f"Training {type(method).__name__}", method.dropout)

    history = trainer.history
    report["notes"] += [
        f"Trained on {len(examples.train):,} pairs and validated on {len(examples.validation):,}. "
        + history.outcome,
        *(f"{count:,} training {what}." for what, count in cut.items() if count),
    ]
    report["curves"]["Summarizer loss"] = history.curves()
    state.update(
        runtime.weight_arrays(best, "summarizer."),
        vocabulary=examples.vocabulary,
        summarizer_categories=examples.categories,
        tokens=tokenizer.kind,
        language=training.language,
        longest_summary=examples.longest_target,
    )
    return state


def _examples(
    method: Recipe, training: Training, tokenizer: Tokenizer, labeller: Labeller | None, cut: Counter[str]
) -> Iterator[Example]:
    """One example for each reference. `cut` counts what was too long."""
    documents = (document for document in training.documents if document.summaries)
    with progress("Reading the training pairs", None) as advance:
        while chunk := list(islice(documents, _DOCUMENTS_AT_ONCE)):
            texts = [document.item("summaries").text for document in chunk]
            gold = [document.category for document in chunk]
            categories = labeller.complete(texts, gold) if labeller else [None] * len(chunk)
            for document, text, category in zip(chunk, texts, categories, strict=True):
                source, is_cut = tokenizer.first(text, method.max_input)
                cut[f"texts were cut to {method.max_input} {tokenizer.kind} (max_input)"] += is_cut
                for summary in document.summaries or ():
                    target, is_cut = tokenizer.first(summary, method.max_output)
                    cut[f"summaries were cut to {method.max_output} {tokenizer.kind} (max_output)"] += is_cut
                    if source and target:
                        yield Example(source, target, category)
            advance(len(chunk))


def _starting_network(
    method: Recipe, examples: Examples, seed: int, report: dict[str, Any]
) -> EncoderDecoder:
    vocabulary, sizes = examples.vocabulary, method.sizes
    vectors = read_vectors(method.vectors, [token.strip() for token in vocabulary]) if method.vectors else {}
    width = len(next(iter(vectors.values()))) if vectors else sizes.embedding
    if method.embedding not in (None, width):
        raise InputError(
            f"{method.vectors} has {width} dimensions, but `embedding` is {method.embedding}. Leave it out."
        )
    build = partial(
        EncoderDecoder, len(vocabulary), width, sizes.units, len(examples.categories), method.parts
    )
    network = runtime.initialized(build, seed)
    if vectors:
        rows = [row for row, token in enumerate(vocabulary) if token.strip() in vectors]
        table = np.stack([vectors[vocabulary[row].strip()] for row in rows])
        table /= np.linalg.norm(table, axis=1).mean() or 1  # to the length of the random ones
        network.embed.weight.data[rows] = torch.from_numpy(table).to(runtime.best_device())
        report["notes"].append(f"{len(rows):,} of {len(vocabulary):,} tokens started from the given vectors.")
    return network
