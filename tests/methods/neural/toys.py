"""Tiny tasks that one mechanism alone can solve, and ways to watch a training."""

import random
from contextlib import contextmanager

import numpy as np

from keybench import progress
from keybench.data.model import Document

TINY = {"units": 32, "embedding": 16, "learning_rate": 0.02, "dropout": 0.0, "batch_size": 16}
FILLER = ["the", "old", "red", "big", "dog", "cat", "saw", "ran"]


def pair(text, summary, category=None):
    return Document("d", (text,), summaries=(summary,), category=category)


def filler(rng, most=4):
    return " ".join(rng.choices(FILLER, k=rng.randint(1, most)))


def greetings(count, seed=0):
    """The summary greets the name after "mr", and no name occurs in two texts."""
    rng = random.Random(seed)
    names = [f"n{seed}x{number}" for number in range(count)]
    return [pair(f"{filler(rng)} mr {name} {filler(rng)}", f"hello {name}") for name in names]


def weights(state):
    return {name: value.tobytes() for name, value in state.items() if isinstance(value, np.ndarray)}


@contextmanager
def watched(interrupt_after=None):
    """Yields a list that grows with each training step."""
    steps = []

    @contextmanager
    def display(label, total):
        def advance(count):
            if "epoch" in label and count == 1:
                steps.append(label)
            if len(steps) == interrupt_after:
                raise KeyboardInterrupt

        yield advance

    token = progress.display.set(display)
    yield steps
    progress.display.reset(token)
