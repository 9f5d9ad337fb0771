"""Growth with the number and length of documents, and with the cores: whole commands, from an empty cache.

One part alone, and smaller:

    python -m benchmarks.scale training 20000 50000
    python -m benchmarks.scale cores experiment=keyphrases 'datasets=[inspec,duc2001]'
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.abstracts import write_abstracts
from benchmarks.timing import command, texts_of
from keybench.data.catalog.named_sets import load_dataset
from keybench.files import cache_folder
from keybench.methods.base import Oracle
from keybench.methods.registry import method_classes, method_names
from keybench.methods.text import TextMethod

SERIAL = ("cache=false", "executor=serial")
ON_MANY = "methods=[tfidf,singlerank,topicrank]"
WHOLE_COMPARISON = (["experiment=keyphrases"], ["experiment=summaries"])
_SAMPLE_SECONDS = 0.1


class Watched(NamedTuple):
    wall: float
    main_cpu: float
    workers_cpu: float
    megabytes: float  # of all the processes together, at the highest sample


def watched(cores: int, *words: object) -> Watched:
    """Runs keybench on so many cores (on Linux), with a cache that holds only the downloads."""
    with tempfile.TemporaryDirectory() as cache:
        if (downloads := cache_folder() / "downloads").is_dir():
            Path(cache, "downloads").symlink_to(downloads)
        line, start = [sys.executable, "-m", "keybench", *map(str, words)], time.perf_counter()
        main = psutil.Popen(line, stdout=subprocess.DEVNULL, env={**os.environ, "KEYBENCH_CACHE": cache})
        main.cpu_affinity(main.cpu_affinity()[:cores])
        cpu, peak, family = {}, 0, [main]
        for sample in count():
            if main.poll() is not None:
                break
            with suppress(psutil.NoSuchProcess):
                family = family if sample % 10 else [main, *main.children(recursive=True)]
                cpu |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(_SAMPLE_SECONDS)
    if main.returncode:
        raise RuntimeError(f"{line} ended with status {main.returncode}.")
    return Watched(time.perf_counter() - start, cpu.pop(main.pid), sum(cpu.values()), peak / 1e6)


def training(counts: Sequence[int] = (50_000, 500_000)) -> Iterator[dict]:
    for size in counts:
        with tempfile.TemporaryDirectory() as name:
            data, model = Path(name, "train.jsonl"), Path(name, "model.npz")
            write_abstracts(data, size)
            yield trained(data, model, size)


def trained(data: Path, model: Path, size: int) -> dict:
    usage = watched(2, "train", data, "--method", "lambdamart", "--out", model)
    cpu = usage.main_cpu + usage.workers_cpu
    quality = (
        f"{usage.megabytes:.0f} MB; {1000 * cpu / size:.2f} ms an abstract; {usage.workers_cpu / cpu:.0%} on "
        f"workers; a model of {model.stat().st_size / 1e6:.0f} MB"
    )
    return {"work": f"`train` of `lambdamart`, {size:,} abstracts", "ours_s": cpu, "quality": quality}


def cores(experiments: Sequence[Sequence[str]] = WHOLE_COMPARISON) -> Iterator[dict]:
    """In seconds on the clock, so the machine must be idle."""
    usages: dict[int, list[Watched]] = {1: [], 2: []}
    for overrides in experiments:
        with tempfile.TemporaryDirectory() as name:
            for number, own in usages.items():
                own.append(watched(number, "run", *overrides, "--out", Path(name, str(number))))
            if len({Path(name, str(number), "scores.csv").read_bytes() for number in usages}) > 1:
                raise RuntimeError(f"The scores of {overrides} depend on the number of cores.")
    one, two = (Watched(*map(sum, zip(*own, strict=True))) for own in usages.values())
    yield {
        "work": f"{' and '.join(map(' '.join, experiments))}, on two cores",
        "ours_s": two.wall,
        "peer": "one core",
        "peer_s": one.wall,
        "quality": f"CPU: {one.main_cpu:.0f} s on one core; on two, {two.main_cpu:.0f} s in the main process "
        f"and {two.workers_cpu:.0f} s in workers",
    }


def measure() -> Iterator[dict]:
    yield from training()
    yield from cores()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for size in (20_000, 200_000):
            write_abstracts(folder / "many.jsonl", size)
            usage = command(
                "run", "--data", folder / "many.jsonl", ON_MANY, *SERIAL, "--out", folder / str(size)
            )
            quality = f"{usage.megabytes:.0f} MB; {1000 * usage.cpu / size:.2f} ms an abstract"
            yield {"work": f"Three methods, {size:,} abstracts", "ours_s": usage.cpu, "quality": quality}

        papers = texts_of(load_dataset("semeval2010").documents)
        (folder / "long.txt").write_text("\n\n".join(papers[:10]), "utf-8")
        for task, verb in (("keyphrases", "extract"), ("summaries", "summarize")):
            for method in method_names():
                kind = method_classes(method).get(task)
                if kind and not kind.extra and not issubclass(kind, Oracle | TextMethod):
                    yield _on_ten_papers(
                        verb, method, kind.needs_training and kind().learns == "gold", folder
                    )


def _on_ten_papers(verb: str, method: str, needs_training: bool, folder: Path) -> dict:
    which = ["--method", method]
    if needs_training:
        command("train", "sample_keyphrases", *which, "--force", "--out", folder / "model.npz")
        which = ["--model", folder / "model.npz"]
    usage = command(verb, folder / "long.txt", *which, may_refuse=True)
    quality = "refused" if usage.refused else f"{usage.megabytes:.0f} MB"
    return {"work": f"`{verb}` with `{method}`, ten papers as one", "ours_s": usage.cpu, "quality": quality}


if __name__ == "__main__":
    part, *given = sys.argv[1:]
    parts = {
        "training": lambda: training(list(map(int, given))) if given else training(),
        "cores": lambda: cores([given]) if given else cores(),
    }
    for row in parts[part]():
        ratio = f", {row['peer_s'] / row['ours_s']:.2f} times {row['peer']}" if "peer" in row else ""
        print(f"{row['work']}: {row['ours_s']:.1f} s{ratio}. {row['quality']}", flush=True)
