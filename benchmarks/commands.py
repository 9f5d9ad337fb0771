"""Whole commands in a new process, in wall seconds: the best of three, but for runs without the cache."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import command, texts_of
from keybench.data.catalog.named_sets import load_dataset

TWENTY = "methods=[baselines,graph,statistical,clustering,supervised]"


def measure() -> Iterator[dict]:
    with tempfile.TemporaryDirectory() as name:
        folder, runs = Path(name), iter(range(100))
        (folder / "short.txt").write_text(texts_of(load_dataset("inspec").documents)[0], "utf-8")

        def row(work: str, *words: object, limit: float | None = None, repeats: int = 3) -> dict:
            outs = [["--out", folder / str(next(runs))] if words[0] == "run" else [] for _ in range(repeats)]
            usage = min(command(*words, *out) for out in outs)
            return {
                "work": work,
                "ours_s": usage.wall,
                "limit_s": limit,
                "quality": f"{usage.megabytes:.0f} MB",
            }

        yield row("`keybench --help`", "--help", limit=0.3)
        yield row("`extract`, one abstract", "extract", folder / "short.txt", limit=2)
        yield row("`summarize`, one abstract", "summarize", folder / "short.txt", limit=2)
        yield row("`run` on the samples, no cache", "run", "cache=false", repeats=1)
        yield row(
            "20 methods on inspec, no cache", "run", "datasets=[inspec]", TWENTY, "cache=false", repeats=1
        )
        yield row("20 methods on inspec, cached, with report", "run", "datasets=[inspec]", TWENTY, limit=5)
