from pathlib import Path

import pandas as pd
import pytest

import keybench as kb
from tests.helpers import sample_records

pytestmark = pytest.mark.usefixtures("workdir")


def word(text, seed=42):
    return [text.split()[seed]]


RECORDS = [{"text": f"Tide{n} moon sea.", "keyphrases": [f"tide{n}"]} for n in range(4)]


def test_a_method_runs_once_for_each_seed_only_if_the_seed_makes_a_difference():
    run = kb.compare(["rake", "tfidf", "kea"], sample_records(), metrics=["F1@5"], seeds=[0, 1, 2])
    assert dict(zip(run.scores.method, run.scores.runs, strict=True)) == {"rake": 1, "tfidf": 1, "kea": 3}
    files = {path.stem for path in run.folder.rglob("*.jsonl")}
    assert files == {"rake", "tfidf", "kea@0", "kea@1", "kea@2"}


def test_a_parameter_named_seed_gets_the_runs_unless_it_is_set():
    methods = {"free": word, "fixed": {"method": word, "seed": 0}}
    scores = kb.compare(methods, RECORDS, metrics=["P@1"], seeds=[0, 1]).scores
    assert (scores.value.tolist(), scores.runs.tolist()) == ([0.5, 1], [2, 1])
    assert kb.compare([word], RECORDS, metrics=["P@1"]).scores.value[0] == 1


def test_a_failure_under_one_seed_leaves_no_score():
    run = kb.compare([word], RECORDS, seeds=[0, 9])
    assert (run.scores.empty, list(run.folder.rglob("*.jsonl"))) == (True, [])


def test_a_sweep_over_seeds_parts_only_what_they_change(cli):
    Path("seeded.py").write_text("def mine(text, seed=0):\n    return text.split()[seed : seed + 9]\n")
    words = ("datasets=sample_keyphrases", "methods=[rake,seeded:mine]")
    assert cli("run", "-m", *words, "seed=0,1", "--out", "a")[0] == 0
    assert cli("run", "-m", *words, "methods.mine.seed=13,42", "--out", "b")[0] == 0
    assert set(pd.read_csv("a/scores.csv").method) == {"rake", "mine[seed=0]", "mine[seed=1]"}
    assert set(pd.read_csv("b/scores.csv").method) == {"rake", "mine[seed=13]", "mine[seed=42]"}


def test_a_repeated_seed_is_refused():
    with pytest.raises(kb.InputError, match="twice"):
        kb.compare([word], RECORDS, seeds=[1, 1])
