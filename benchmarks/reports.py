"""Writing a report without the cache, in CPU seconds, and opening its page in Chromium, in wall seconds."""

import random
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import psutil

import keybench as kb
from benchmarks.timing import command
from keybench.data.catalog.named_sets import load_dataset
from keybench.data.model import Document
from tests.report.browser import reader


def _answer(document: Document, skill: float, chance: random.Random) -> list[str]:
    """Some of the gold, among twenty pairs of the text's words."""
    words = document.text.split()
    starts = chance.choices(range(len(words)), k=20)
    found = [phrase[0] for phrase in document.keyphrases or () if chance.random() < skill]
    phrases = [*found, *(" ".join(words[start : start + 2]).strip(".,;:()") for start in starts)]
    return chance.sample(phrases, len(phrases))


def scored(documents: Sequence[Document], systems: int, folder: Path) -> None:
    """A run of made-up systems whose scores lie close, since close calls take the most resamples."""
    chance = random.Random(0)
    predictions = {
        f"system_{number}": [_answer(each, 0.4 + 0.4 * number / systems, chance) for each in documents]
        for number in range(systems)
    }
    records = [
        {"id": each.id, "text": each.text, "keyphrases": [phrase[0] for phrase in each.keyphrases or ()]}
        for each in documents
    ]
    kb.compare([], {"abstracts": records}, predictions=predictions, out=folder, report={"plots": False})


def _cpu_by_process() -> dict[int, float]:
    return {child.pid: sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True)}


def seconds_to_open(folder: Path) -> tuple[float, float]:
    """From the address to a document on show, in a browser that is already running. The best of three.

    On the clock, and as the CPU time of all the browser's processes, which other work on the machine barely changes.
    """
    walls, cpus = [], []
    with reader(folder) as browser:
        for _ in range(3):
            browser.driver.get("about:blank")
            before, start = _cpu_by_process(), time.perf_counter()
            browser.open(folder)
            walls.append(time.perf_counter() - start)
            cpus.append(sum(cpu - before.get(pid, 0) for pid, cpu in _cpu_by_process().items()))
    return min(walls), min(cpus)


def measure() -> Iterator[dict]:
    splits = [load_dataset("inspec", split).documents for split in ("test", "dev", "train")]
    abstracts = [document for split in splits for document in split]
    with tempfile.TemporaryDirectory() as name:
        for systems, size in ((2, 20), (100, 500), (20, 2000)):
            folder, work = Path(name, str(systems)), f"{systems} systems on {size:,} abstracts"
            scored(abstracts[:size], systems, folder)
            usage = command("report", folder, "cache=false", "report.plots=true")
            yield {"work": f"`report`, {work}", "ours_s": usage.cpu, "quality": f"{usage.megabytes:.0f} MB"}
            megabytes = (folder / "report.html").stat().st_size / 1e6
            wall, cpu = seconds_to_open(folder)
            yield {
                "work": f"The page, {work}",
                "ours_s": wall,
                "quality": f"{cpu:.2f} CPU s, {megabytes:.1f} MB file",
            }
