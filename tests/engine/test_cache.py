import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import keybench as kb
from keybench.files import PACKAGE
from tests.helpers import result_bytes, sample_records

pytestmark = pytest.mark.usefixtures("workdir")


def cached(run):
    return [cell.cached_batches for cell in run.results.cells]


def test_a_rerun_or_a_new_metric_predicts_nothing_again():
    first = kb.compare(["tfidf", "kea"], "sample_keyphrases")
    second = kb.compare(["tfidf", "kea"], "sample_keyphrases", metrics=["MAP", "F1@10"])
    assert (cached(first), cached(second)) == ([0, 0], [1, 1])
    assert [cell.fit_seconds for cell in first.results.cells] == [
        cell.fit_seconds for cell in second.results.cells
    ]


def changed(records, **fields):
    return [{**records[0], **fields}, *records[1:]]


@pytest.mark.parametrize(
    "change",
    [
        {"datasets": changed(sample_records(), text="Another text about tides.")},
        {"datasets": changed(sample_records(), id="renamed")},
        {"train": changed(sample_records(split="train"), keyphrases=["other"])},
        {"candidates": {"max_words": 2}},
        {"analyzer": "fast"},
        {"top": 3},
    ],
    ids=["text", "id", "training gold", "parameter", "analyzer", "top"],
)
def test_a_change_never_brings_back_a_stale_result(change):
    settings = {"datasets": sample_records(), "train": sample_records(split="train")}
    settings |= {"candidates": {"kind": "noun_phrases"}}
    before, after = kb.compare(["kea"], **settings), kb.compare(["kea"], **settings | change)
    fresh = kb.compare(["kea"], **settings | change, cache=False)
    assert result_bytes(before.folder) != result_bytes(after.folder) == result_bytes(fresh.folder)


def test_an_oracle_follows_the_gold():
    runs = [
        kb.compare(["oracle"], [{"text": "Tides and moons.", "keyphrases": [gold]}], metrics=["P@1"])
        for gold in ("tide", "moon")
    ]
    assert [run.scores.value[0] for run in runs] == [1, 1]


@pytest.mark.parametrize("method", ["tfidf", "fusion"])
def test_a_file_that_a_parameter_names_counts_by_its_content(method):
    data, values = [{"text": "Tides and moons.", "keyphrases": ["tide"]}], []
    for phrase in ("tide", "moon"):
        Path("allowed.txt").write_text(phrase)
        values.append(
            kb.compare([method], data, candidates={"allowed": "allowed.txt"}, metrics=["P@1"]).scores.value[0]
        )
    assert values == [1, 0]


def test_a_change_to_a_methods_code_is_seen(workdir):
    for folder in (PACKAGE, PACKAGE.parent / "conf", PACKAGE.parent / "datasets"):
        shutil.copytree(folder, workdir / folder.name)
    code = "import keybench as kb; print(kb.compare(['first_phrases'], metrics=['F1@5']).scores.value[0])"

    def score():
        return float(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)

    before, source = score(), workdir / "keybench/methods/keyphrase/first_phrases.py"
    source.write_text(source.read_text().replace("1 / candidates", "1.0 * candidates"))
    assert score() < before


@pytest.mark.parametrize(
    "damage", [lambda content: content[:-9], lambda content: content.replace(b"e", b"a"), lambda content: b""]
)
def test_a_damaged_entry_is_computed_again(workdir, damage):
    first = kb.compare(["tfidf"], "sample_keyphrases")
    entries = [path for path in (workdir / "cache/results").rglob("*") if path.is_file()]
    for entry in entries:
        entry.write_bytes(damage(entry.read_bytes()))
    second = kb.compare(["tfidf"], "sample_keyphrases")
    assert (cached(second), result_bytes(second.folder)) == ([0], result_bytes(first.folder))


def fill_disk(monkeypatch, is_full):
    write_bytes = Path.write_bytes

    def write(path, content):
        if is_full(path):
            write_bytes(path, content[: len(content) // 2])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))
        return write_bytes(path, content)

    monkeypatch.setattr(Path, "write_bytes", write)


def test_a_full_cache_disk_costs_a_warning_and_nothing_else(cli, monkeypatch):
    cli("run", "methods=[tfidf]", "cache=false", "--out", "clean")
    fill_disk(monkeypatch, lambda path: "cache" in path.parts)
    status, _, errors = cli("run", "methods=[tfidf]", "--out", "r")
    assert (status, result_bytes("r")) == (0, result_bytes("clean"))
    assert errors.count("No space left") == 1


def test_a_full_output_disk_stops_clearly_and_keeps_the_earlier_results(cli, monkeypatch):
    cli("run", "methods=[tfidf]", "--out", "r")
    before = result_bytes("r")
    fill_disk(monkeypatch, lambda path: "r" in path.parts)
    status, _, errors = cli("run", "methods=[tfidf]", "--out", "r")
    assert (status, result_bytes("r")) == (2, before)
    assert "No space left" in errors
    assert json.loads(Path("r/run.json").read_text())["finished"]
    assert not list(Path("r").rglob("*.part"))
