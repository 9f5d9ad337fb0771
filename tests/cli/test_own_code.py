"""A user's module and installed packages on the command line, and what a run folder may not bring along."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
import yaml

import keybench as kb
from keybench import testing
from tests.helpers import read_jsonl

DATA = "datasets=sample_keyphrases"
MODULE = """
import os, time
import keybench as kb

@kb.method(version="1", batch=2)
def mine(texts, words=3, token="", base_url=None):
    with open("asked", "a") as log:
        log.write("x" * len(texts))
    while os.path.exists("hang") and os.path.getsize("asked") > 6:
        time.sleep(0.05)
    if words < 0:
        raise PermissionError(f"Incorrect key: {token}")
    return [text.split()[:words] for text in texts]

@kb.metric(task="keyphrases", version="1", direction="lower")
def letters(document, prediction):
    return sum(map(len, prediction))

def tides(split="test"):
    return [{"id": n, "text": f"Tide{n} and moon.", "keyphrases": [f"tide{n}"]} for n in range(3)]
"""


@pytest.fixture(autouse=True)
def _module(workdir, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("my_module.py").write_text(MODULE)
    yield
    sys.modules.pop("my_module", None)


def test_a_function_is_set_and_swept_beside_built_in_methods_in_the_order_given(cli):
    words = (DATA, "methods=[yake,my_module:mine,baselines]", "metrics=[F1@5,my_module:letters]")
    assert cli("run", "-m", *words, "methods.mine.words=1,2", "--out", "r")[0] == 0
    assert [*dict.fromkeys(pd.read_csv("r/0/scores.csv").method)] == [
        "yake",
        "mine",
        "first_phrases",
        "tfidf",
    ]
    assert {"mine[words=1]", "mine[words=2]"} < set(pd.read_csv("r/scores.csv").method)
    assert len(read_jsonl("r/1/predictions/sample_keyphrases/mine.jsonl")[0]["keyphrases"]) == 2


def test_extract_takes_a_function(cli):
    Path("a.txt").write_text("Tides follow the moon.")
    assert cli("extract", "a.txt", "--method", "my_module:mine", "--set", "words=1")[:2] == (0, "Tides\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("methods=[nowhere:mine]", "nowhere:mine can't be imported: ModuleNotFoundError"),
        ("methods=[my_module:mien]", "no attribute 'mien'"),
        ("methods=[my_module.py:mine]", "write my_module:mine"),
        ("methods=[my_module:time]", "is not a method"),
        ("methods=[my_module:mine] methods.mine.word=2", "Did you mean 'words'?"),
        ("methods=[my_module:mine,other:mine]", "Two methods would be labelled 'mine'"),
        ("methods=[my_module:mine] top=3", "top is set, but no method"),
        ("methods=[my_module:mine] analyzer=fast", "analyzer is set, but no method"),
        ("methods=[yake] train=sample_keyphrases", "train is set, but no method"),
        ("methods=[yake] background=sample_keyphrases", "background is set, but no method"),
        ("methods=[kea] folds=3", "folds is set, but no method"),
        ("executor=serial executor.workers=2", "is for executor=local"),
        ("analyzer.model=de_core_news_sm", "Add analyzer=spacy"),
        ("limit=0", "at least 1"),
    ],
)
def test_bad_input_and_settings_that_would_change_nothing_are_refused(cli, words, message):
    status, _, errors = cli("run", DATA, *words.split())
    assert (status, Path("asked").exists()) == (2, False)
    assert message in errors


def test_a_killed_run_repeats_one_batch(cli):
    words = ["run", DATA, "methods=[my_module:mine]", "limit=11", "--out", "r"]
    Path("hang").touch()
    with subprocess.Popen([sys.executable, "-m", "keybench", *words]) as process:
        while process.poll() is None and not (Path("asked").exists() and Path("asked").stat().st_size > 6):
            time.sleep(0.02)
        status, _, errors = cli(*words)
        process.kill()
    assert (status, "Another run is writing to r" in errors) == (2, True)
    Path("hang").unlink()
    assert cli(*words, "methods.mine.concurrency=2")[0] == 0
    assert Path("asked").stat().st_size == 11 + 2
    assert json.loads(Path("r/run.json").read_text())["datasets"][0]["limit"] == 11


@pytest.mark.parametrize("words", [1, -1])
def test_no_secret_is_stored_or_shown(cli, workdir, words):
    secrets = ("methods.mine.token=sk-hunter2-long", "methods.mine.base_url='http://me:hunter2@127.0.0.1/v1'")
    _, *shown = cli("run", DATA, "methods=[my_module:mine]", f"methods.mine.words={words}", *secrets, "-v")
    stored = [path.read_bytes() for path in workdir.rglob("*") if path.is_file()]
    assert "hunter2" not in "".join(shown)
    assert not any(b"hunter2" in content for content in stored)
    assert ("Incorrect key: ***" in shown[1]) == (words < 0)


def test_a_run_folder_brings_no_code_address_or_secret(cli):
    given = [
        "methods.mine.method=my_module:mine",
        "methods.mine.token=abc",
        "methods.mine.base_url=http://127.0.0.1",
    ]
    assert cli("run", DATA, *given, "methods.mine.words=1", "--out", "r")[0] == 0
    del sys.modules["my_module"]
    for count, text in enumerate(given):
        status, _, errors = cli("run", "--from", "r", *given[:count])
        assert (status, text.partition("=")[0] in errors) == (2, True)
        assert ("my_module" in sys.modules) == (count > 0)
    assert cli("run", "--from", "r", *given, "--out", "again")[0] == 0
    assert Path("again/scores.csv").read_bytes() == Path("r/scores.csv").read_bytes()


def test_a_built_in_label_in_a_run_folder_cannot_stand_for_other_code(cli):
    cli("run", DATA, "methods=[yake]", "--out", "r")
    config = yaml.safe_load(Path("r/config.yaml").read_text())
    config["methods"]["yake"] = {"method": "my_module:mine"}
    Path("r/config.yaml").write_text(yaml.safe_dump(config))
    assert cli("run", "--from", "r", "methods=[yake]")[0] == 2
    assert "my_module" not in sys.modules


def test_a_package_adds_a_method_a_metric_and_a_data_set(cli, workdir):
    Path("package").mkdir()
    Path("my_module.py").rename("package/my_module.py")
    Path("package/pyproject.toml").write_text(
        '[project]\nname = "tide-plugin"\nversion = "1"\n'
        '[project.entry-points."keybench.methods"]\nopening = "my_module:mine"\n'
        '[project.entry-points."keybench.metrics"]\nletters = "my_module:letters"\n'
        '[project.entry-points."keybench.datasets"]\ntides = "my_module:tides"\n'
    )
    build = "from setuptools import build_meta; print(build_meta.build_wheel('..'))"
    built = subprocess.run(
        [sys.executable, "-c", build], cwd="package", capture_output=True, text=True, check=True
    )
    sys.path.append(os.fspath(workdir / built.stdout.split()[-1]))  # a pure wheel imports as it is

    words = (
        "datasets=[tides]",
        "methods=[opening,tfidf]",
        "methods.opening.words=1",
        "metrics=[P@1,letters]",
    )
    assert cli("run", *words, "--out", "r")[0] == cli("run", "--from", "r", "--out", "again")[0] == 0
    assert kb.load_run("again").scores.value.tolist()[:2] == [1, 5]
    for kind, name in {"methods": "opening", "metrics": "letters", "datasets": "tides"}.items():
        assert name in cli("list", kind)[1]
    testing.check_method("opening")
    testing.check_metric("letters")
    testing.check_dataset("tides")


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (lambda text: [str(time.perf_counter_ns())], "Asked again"),
        (kb.method(batch=4)(lambda texts: [[f"one of {len(texts)}"]] * len(texts)), "other texts"),
        (lambda text: [], "found nothing"),
    ],
)
def test_the_contract_catches_a_method_that_breaks_it(method, message):
    with pytest.raises(AssertionError, match=message):
        testing.check_method(method, "keyphrases")
