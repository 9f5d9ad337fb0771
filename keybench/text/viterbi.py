"""The best tag sequence under a trigram hidden Markov model, for many sentences at once."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from keybench.arrays import Ints, bounds_of_sizes

LogProbabilities = NDArray[np.float32]

_TOKENS_AT_ONCE = 8_000  # whose tables fit the processor's cache


def best_tags(
    options: Ints,
    emission: LogProbabilities,
    transition: LogProbabilities,
    bounds: Ints,
    edge: tuple[int, int, int],
) -> Ints:
    """One tag for each token.

    `options` and `emission` are (tokens, K): each token's possible tags and their log probabilities.
    `transition[a, b, c]` is that of tag c after a and b. `edge` holds the two tags that stand before
    each sentence and the one that stands after it. No sentence is empty.
    """
    sizes = bounds[1:] - bounds[:-1]
    longest_first = (-sizes).argsort(kind="stable")
    first, sizes = bounds[longest_first], sizes[longest_first]
    cuts = bounds_of_sizes(sizes)[:-1].searchsorted(np.arange(0, len(options), _TOKENS_AT_ONCE)).tolist()
    tags = np.empty(len(options), np.int64)
    for start, end in pairwise(sorted({*cuts, len(sizes)})):
        # Tokens go step by step: every sentence's first, then the second of those that have one, and so on.
        step, sentence = (np.arange(sizes[start])[:, None] < sizes[start:end]).nonzero()
        tokens = first[start:end][sentence] + step
        is_last = step == sizes[start:end][sentence] - 1
        paths = _step_scores(options, emission, transition, edge, tokens, step, is_last)
        tags[tokens] = options[tokens, _best_choices(paths, np.bincount(step), is_last)]
    return tags


def _step_scores(
    options: Ints,
    emission: LogProbabilities,
    transition: LogProbabilities,
    edge: tuple[int, int, int],
    tokens: Ints,
    step: Ints,
    is_last: NDArray[np.bool_],
) -> LogProbabilities:
    """(K, K, K, tokens): the worth of each choice for a token, after each choice for the two before it."""
    older, newer, current = (options.take(tokens - lag, axis=0, mode="clip").T.copy() for lag in (2, 1, 0))
    older[:, step == 0], older[:, step == 1], newer[:, step == 0] = edge[0], edge[1], edge[1]
    size = len(transition)
    last_two = newer[:, None] * size + current
    scores = transition.take(older[:, None, None] * size**2 + last_two)
    own = transition[:, :, edge[2]].take(last_two) * is_last + emission[tokens].T
    return np.add(scores, own, out=scores)


def _best_choices(paths: LogProbabilities, going: Ints, is_last: NDArray[np.bool_]) -> Ints:
    """Each token's option on its sentence's best path. `going` counts the sentences at each step."""
    width, total = len(paths), len(is_last)
    step_bounds = bounds_of_sizes(going).tolist()
    best = np.empty((width, width, total), np.float32)  # up to a token, by the last two choices
    np.maximum.reduce(paths[..., : step_bounds[1]], out=best[..., : step_bounds[1]])
    for before, (start, end) in zip(step_bounds, pairwise(step_bounds[1:]), strict=False):
        reached = paths[..., start:end]
        reached += best[:, :, None, before : before + end - start]
        np.maximum.reduce(reached, out=best[..., start:end])

    # A state is a token with the last two choices, as an index into `best`.
    older = np.zeros(best.shape, np.int32)
    for choice in range(1, width):
        np.maximum(older, (paths[choice] == best) * np.int32(choice), out=older)
    token_before = np.arange(total) - np.repeat(np.append(0, going[:-1]), going)
    parent = ((older * width + np.arange(width)[:, None, None]) * total + token_before).ravel()
    state, last = np.empty(total, np.int64), is_last.nonzero()[0]
    state[last] = best.reshape(width * width, total)[:, last].argmax(0) * total + last
    for before, (start, end) in reversed(list(zip(step_bounds, pairwise(step_bounds[1:]), strict=False))):
        state[before : before + end - start] = parent[state[start:end]]
    return state // total % width
