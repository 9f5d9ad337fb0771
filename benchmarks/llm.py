"""`llm` on a mock server that takes 200 ms a call, in seconds on the clock for 100 documents."""

import time
from collections.abc import Iterator
from itertools import count

import keybench as kb
from tests.mock_server import serving

_LATENCY = 0.2


def measure() -> Iterator[dict]:
    def respond(request: dict) -> str:
        time.sleep(_LATENCY)
        return '{"keyphrases": ["tidal turbines", "ocean currents"]}'

    with serving(respond) as server:
        numbers = (f"{time.time()} {number}" for number in count())  # no answer is in the cache

        def seconds(documents: int, concurrency: int) -> float:
            texts = [
                f"Tidal turbines turn ocean currents into electricity: {next(numbers)}."
                for _ in range(documents)
            ]
            start = time.perf_counter()
            kb.extract(texts, "llm", model="mock", base_url=server.base_url, concurrency=concurrency)
            return (time.perf_counter() - start) * 100 / documents

        seconds(1, 1)
        yield {
            "work": "llm, 16 calls at once",
            "ours_s": seconds(480, 16),
            "peer": "one call at a time",
            "peer_s": seconds(30, 1),
            "target_ratio": 14,
        }
