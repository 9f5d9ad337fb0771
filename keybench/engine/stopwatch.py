"""CPU time and time on the clock, together."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Stopwatch:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._start = time.process_time(), time.perf_counter()

    def lap(self) -> tuple[float, float]:
        """CPU and wall seconds since the last lap. Laps of overlapping calls add up to the time that passed."""
        with self._lock:
            (cpu, wall), self._start = self._start, (time.process_time(), time.perf_counter())
            return self._start[0] - cpu, self._start[1] - wall

    def add(self, cpu: float, wall: float) -> None:
        """Count time that was spent elsewhere."""
        self._start = self._start[0] - cpu, self._start[1] - wall

    @contextmanager
    def paused(self) -> Iterator[None]:
        cpu, wall = self.lap()
        yield
        self._start = time.process_time() - cpu, time.perf_counter() - wall
