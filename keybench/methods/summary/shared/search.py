"""What the branch-and-bound searches share."""

from collections.abc import Iterable, Iterator
from typing import Any

STOPPED = "search stopped at its step limit"
TIE = 1e-9  # of two summaries this close in worth, the one found first stays


def knapsack_bound(values_and_sizes: Iterable[tuple[float, int]], room: int) -> float:
    """The most that fits if the last thing may be cut. Things come in falling order of value over size."""
    total = 0.0
    for value, size in values_and_sizes:
        if size >= room:
            return total + value * room / size
        total += value
        room -= size
    return total


def depth_first(root: Iterator[Any], nodes: int) -> bool:
    """Run a search in which each node yields its children. False if it was stopped after `nodes` nodes.

    The first descent, which is the greedy answer, always runs to its end.
    """
    path, descending = [root], True
    while path and (descending or nodes > 0):
        child = next(path[-1], None)
        if child is None:
            path.pop()
            descending = False
        else:
            path.append(child)
            nodes -= 1
    return not path
