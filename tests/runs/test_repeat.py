import json
from pathlib import Path

import pandas as pd
import pytest
import yaml

import keybench as kb
from keybench.api.runs import prepare
from keybench.config.overrides import compose_values
from keybench.engine import runner
from keybench.runs import folder
from keybench.runs.repeat import repeated_values
from tests.helpers import result_bytes, sample_records, write_jsonl

KEYPHRASES = "datasets=[sample_keyphrases]"
WINDOWS = ("-m", KEYPHRASES, "methods=[singlerank]", "methods.singlerank.window=2,5", "analyzer=fast")


def config_of(words):
    return prepare(compose_values(words.split())).config


def config_from(saved, words=""):
    Path("config.yaml").write_text(yaml.safe_dump(saved, sort_keys=False))
    return prepare(repeated_values(Path(), words.split(), None)).config


@pytest.mark.parametrize(
    ("first", "further"),
    [
        ("methods=[tfidf,singlerank,kea]", "candidates.kind=ngrams"),
        ("methods=[tfidf,kea] methods.kea.candidates.max_words=3", "candidates.max_words=2"),
        ("methods=[tfidf] candidates.max_words=2", "methods=[tfidf,yake,fusion]"),
        ("methods=[random]", "seed=1"),
        ("methods=[random] seed=3", "seed=0"),
        ("methods=[random] methods.random.seed=7", "seed=1"),
        ("methods=[singlerank]", "methods.singlerank.keyphrases.window=2"),
        ("methods=[textrank] methods.textrank.damping=0.5", "methods.textrank.summaries.damping=0.6"),
        ("methods=[textrank]", "methods.textrank.damping=0.5"),
        (f"methods=[textrank] {KEYPHRASES}", "datasets=[sample_summaries]"),
        ("methods.a.method=singlerank", "methods.a.method=yake"),
        ("methods.singlerank.window=3", KEYPHRASES),
        ("methods.singlerank.window=3", "methods=[singlerank]"),
        ("methods=[tfidf]", "methods=[lead]"),
        ("methods=[tfidf]", "data=mine.jsonl"),
        ("methods=[tfidf] protocol.stem=false", "protocol=padded"),
        ("methods=[tfidf] metrics=[F1@5] analyzer=fast", "metrics=[MAP] analyzer=default"),
        (f"methods=[tfidf] {KEYPHRASES} datasets.sample_keyphrases.split=train", KEYPHRASES),
    ],
)
def test_an_override_acts_on_a_saved_run_as_on_its_command(workdir, first, further):
    write_jsonl("mine.jsonl", sample_records())
    saved = config_of(first)
    assert config_from(saved) == saved
    assert config_from(saved, further) == config_of(f"{first} {further}")


def test_a_parameter_for_one_task_beats_that_for_both():
    config = config_of(
        "methods=[textrank] methods.textrank.summaries.damping=0.6 methods.textrank.damping=0.5"
    )
    textrank = config["methods"]["textrank"]
    assert (textrank["keyphrases"]["damping"], textrank["summaries"]["damping"]) == (0.5, 0.6)


def test_a_parameter_for_a_task_that_the_run_lacks_is_refused():
    with pytest.raises(kb.InputError, match="no summaries to do"):
        config_of(f"{KEYPHRASES} methods=[textrank] methods.textrank.summaries.damping=0.6")


def test_a_budget_replaces_the_saved_one_and_an_experiments(workdir):
    saved = config_of("methods=[lead] budget.words=30")
    assert config_from(saved, "budget.sentences=2") == config_of("methods=[lead] budget.sentences=2")
    Path("experiment").mkdir()
    Path("experiment/short.yaml").write_text("# @package _global_\nbudget: {words: 30}\n")
    assert compose_values(["experiment=short", "budget.sentences=2"], workdir)["budget"] == {"sentences": 2}
    with pytest.raises(kb.InputError, match="only one of"):
        config_from(saved, "budget.sentences=2 budget.words=5")


def test_an_edit_to_the_saved_configuration_is_followed(workdir):
    saved = config_of("methods.singlerank.window=3")
    saved["methods"]["singlerank"] |= {"window": 4, "damping": 0.5}
    del saved["methods"]["lexrank"]
    assert config_from(saved)["methods"] == saved["methods"]


def test_a_saved_path_holds_in_another_working_folder(workdir, monkeypatch):
    Path("list.txt").write_text("tide\n")
    saved = config_of(
        "methods=[tfidf,ranksvm] candidates.allowed=list.txt methods.ranksvm.features.lists=[list.txt]"
    )
    Path("other").mkdir()
    monkeypatch.chdir("other")
    assert config_from(saved) == saved


def test_the_given_parameters_never_bring_code(workdir, monkeypatch):
    monkeypatch.syspath_prepend(workdir)
    Path("planted.py").write_text("open('ran', 'w')")
    saved = config_of("methods=[tfidf]")
    saved["methods"]["x"] = {}
    saved["given"]["parameters"]["x"] = {"_target_": "planted.X"}
    with pytest.raises(kb.InputError, match="Unknown method 'x'"):
        config_from(saved)
    assert not Path("ran").exists()


def test_a_saved_run_can_be_swept(cli):
    assert cli("run", "methods=[random]", "--out", "r")[0] == 0
    assert cli("run", "--from", "r", "-m", "seed=0,1", "--out", "from")[0] == 0
    assert cli("run", "methods=[random]", "-m", "seed=0,1", "--out", "direct")[0] == 0
    assert result_bytes("from/1") == result_bytes("direct/1") != result_bytes("from/0")
    assert "joins several runs" in cli("run", "--from", "from", "-m", "seed=2,3")[2]


@pytest.mark.parametrize(("name", "window"), [("singlerank", 2), ("'singlerank[window=5]'", 5)])
def test_a_sweeps_baseline_is_a_variant_and_by_default_the_first(cli, name, window):
    assert cli("run", *WINDOWS, f"report.baseline={name}", "--out", "r")[0] == 0
    first = Path("r/table.tex").read_text()
    assert f"better than singlerank[window={window}]" in first.replace("{", "").replace("}", "")
    assert cli("report", "r")[0] == cli("report", "r/0")[0] == 0
    assert Path("r/table.tex").read_text() == first
    assert cli("run", "--from", "r", "--out", "again")[0] == 0


@pytest.mark.parametrize("words", [WINDOWS, ("methods=[singlerank]",)])
def test_a_baseline_that_no_row_will_have_is_refused_before_any_work(cli, words):
    status, _, errors = cli("run", *words, "report.baseline='singlerank[window=7]'", "--out", "r")
    assert (status, Path("r").exists()) == (2, False)
    assert "Unknown method" in errors


def test_a_sweeps_report_may_name_what_only_one_job_has(cli):
    words = ("methods=tfidf,yake", "metrics=MAP,MRR", "report.baseline=yake", "report.metrics=[MRR]")
    assert cli("run", "-m", *words, "--out", "r")[0] == cli("report", "r/0")[0] == 0


def test_a_sweeps_baseline_may_be_named_by_its_training_data(cli):
    for name, part in {"a": slice(6), "b": slice(6, None)}.items():
        write_jsonl(f"{name}.jsonl", sample_records(split="train")[part])
    words = ("methods=[kea]", "train=a.jsonl,b.jsonl", "report.baseline='kea[train=b]'")
    assert cli("run", "-m", *words, "--out", "r")[0] == 0
    assert set(pd.read_csv("r/scores.csv").method) == {"kea[train=a]", "kea[train=b]"}


def test_a_refused_sweep_leaves_the_folder_as_it_was(cli):
    def contents():
        return {path: path.read_bytes() for path in Path("r").rglob("*") if path.is_file()}

    cli("run", *WINDOWS, "--out", "r")
    before = contents()
    assert cli("run", *(word.replace("2,5", "2,7") for word in WINDOWS), "--out", "r")[0] == 2
    assert contents() == before | {Path("r/.pending"): b""}


@pytest.mark.parametrize(
    "refused",
    [
        "score empty.txt datasets=sample_keyphrases",
        "run methods=[yaek]",
        "run methods=[rake]",
        "run --lmit 5",
    ],
)
def test_scores_from_before_a_refused_command_are_kept_and_pass_no_check(cli, refused):
    Path("empty.txt").touch()
    cli("run", "methods=[yake]", "--out", "r")
    cli("check", "r", "--baseline", "base", "--update")
    before = result_bytes("r")
    assert cli(*refused.split(), "--out", "r")[0] == 2
    status, _, errors = cli("check", "r", "--baseline", "base")
    assert (status, "was refused" in errors, result_bytes("r")) == (2, True, before)
    assert kb.load_run("r").results.cells[0].predictions
    assert cli("run", "methods=[yake]", "--out", "r")[0] == cli("check", "r", "--baseline", "base")[0] == 0


def test_a_rerun_that_dies_passes_no_check_and_keeps_the_earlier_scores(cli, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    command = ("run", "methods=[yake]", "--out", "r")
    cli(*command)
    scores = folder.load(Path("r")).scores
    cli("check", "r", "--baseline", "base", "--update")
    assert cli("check", "r", "--baseline", "base")[0] == 0
    with monkeypatch.context() as patch:
        patch.setattr(runner._DatasetRun, "add_to", stop)
        assert cli(*command)[0] == cli(*command)[0] == 130
    assert not list(Path("r").glob("check.*"))
    assert json.loads(Path("r/run.json").read_text())["finished"] is False
    for update in ([], ["--update"]):
        status, _, errors = cli("check", "r", "--baseline", "base", *update)
        assert (status, "did not finish" in errors) == (2, True)
    status, _, errors = cli("report", "r")
    assert (status, "the one before" in errors, folder.load(Path("r")).scores) == (0, True, scores)
    assert cli("run", "--from", "r", "--out", "r")[0] == cli("check", "r", "--baseline", "base")[0] == 0


def test_a_rerun_removes_the_verdict_and_nobody_elses_file(cli):
    cli("run", "methods=[yake]", "--out", "r")
    cli("check", "r", "--baseline", "r")
    Path("r/check.md").write_text("My notes")
    assert cli("run", "methods=[yake]", "--out", "r")[0] == 0
    assert {path.name: path.read_text() for path in Path("r").glob("check.*")} == {"check.md": "My notes"}


@pytest.mark.parametrize("words", ["gone --baseline r", "r --baseline gone", "r --baseline r --alpha 5"])
def test_a_pass_never_outlives_a_refused_check(cli, words):
    cli("run", "methods=[yake]", "--out", "r")
    assert cli("check", "r", "--baseline", "r", "--out", "verdict")[0] == 0
    assert cli("check", *words.split(), "--out", "verdict")[0] == 2
    assert not list(Path("verdict").iterdir())


def test_a_run_never_overwrites_a_baseline(cli):
    cli("run", "methods=[yake]", "--out", "r")
    cli("check", "r", "--baseline", "base", "--update")
    assert "holds a baseline" in cli("run", "methods=[rake]", "--out", "base")[2]


def test_overrides_reach_the_methods_of_a_configuration_without_its_given_part(cli):
    cli("run", "methods=[singlerank]", "methods.singlerank.window=3", "--out", "r")
    Path("r/config.yaml").write_text(Path("r/config.yaml").read_text().partition("given:")[0])
    assert cli("run", "--from", "r", "candidates.kind=ngrams", "--out", "again")[0] == 0
    singlerank = folder.read_config(Path("again"))["methods"]["singlerank"]
    assert (singlerank["window"], singlerank["candidates"]["kind"]) == (3, "ngrams")
