from dataclasses import dataclass

import numpy as np

from keybench.arrays import Flags, Floats, Ints, rounded
from keybench.methods.base import Portable, Summary
from keybench.methods.summary.shared.pool import Pool
from keybench.methods.summary.shared.scorer import ScoredSearch
from keybench.parameters import Adjustable, Positive

_MOST_ENTRIES = 100_000  # of all queues together, so that a budget of thousands gets shorter queues


@dataclass(frozen=True)
class StackDecoder(Portable, ScoredSearch):
    """Unlike sentences with the highest total score, by a queue for each length (Zhang and Liu, 2015)."""

    queue: Adjustable[Positive] = 128
    shortlist: Adjustable[Positive] = 300

    def choose(self, pool: Pool) -> Summary:
        pool = pool.shortlist(self.shortlist, self.min_words)
        room = min(pool.room, int(pool.sizes.sum()))
        queue = min(self.queue, max(_MOST_ENTRIES // room, 1))
        return pool.summary(decode(self.worth(pool), pool.sizes, ~self.unlike(pool), room, queue))


def decode(scores: Floats, sizes: Ints, clashes: Flags, room: int, queue: int) -> list[int]:
    """The best set of sentences in `room`, of which no two clash. Exact if no queue overflows.

    Queue n holds the `queue` best summaries of size n. Each sentence in turn joins every summary that it may.
    """
    # A summary is a row of bits: the sentences that it holds.
    clash_bits, own_bit = _packed(clashes), _packed(np.eye(len(scores), dtype=bool))
    worth, held = np.full((room + 1, 1), -np.inf), np.zeros((room + 1, 1, own_bit.shape[1]), np.uint64)
    worth[0] = 0
    for sentence in np.flatnonzero((sizes <= room) & (scores > 0)).tolist():
        size, width = int(sizes[sentence]), worth.shape[1]
        joined = worth[:-size] + scores[sentence]
        for word in np.flatnonzero(clash_bits[sentence]):
            joined[(held[:-size, :, word] & clash_bits[sentence, word]) != 0] = -np.inf
        # Only the queues that a new summary gets into are sorted again.
        last = worth[size:, -1] if width == queue else -np.inf
        shorter = np.flatnonzero(joined.max(axis=1) > last)
        if not len(shorter):
            continue
        longer = shorter + size
        merged = np.hstack([worth[longer], joined[shorter]])
        new_width = min(queue, max(width, np.isfinite(merged).sum(axis=1).max()))
        order = np.argsort(-merged, axis=1, kind="stable")[:, :new_width]
        entries = np.arange(len(longer))[:, None], order
        kept = np.hstack([held[longer], held[shorter] | own_bit[sentence]])[entries]
        if new_width > width:
            worth = np.hstack([worth, np.full((room + 1, new_width - width), -np.inf)])
            held = np.hstack([held, np.zeros((room + 1, new_width - width, held.shape[2]), np.uint64)])
        worth[longer], held[longer] = merged[entries], kept
    best = held[rounded(worth[:, 0]).argmax(), 0]
    return np.flatnonzero(np.unpackbits(best.view(np.uint8))).tolist()


def _packed(flags: Flags) -> np.ndarray:
    """(n, n) flags to (n, words) of 64 bits."""
    return np.packbits(np.pad(flags, ((0, 0), (0, -len(flags) % 64))), axis=1).view(np.uint64)
