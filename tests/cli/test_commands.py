import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import read_jsonl, result_bytes, sample_records, write_jsonl


def test_help_loads_no_heavy_package():
    code = "import sys; from keybench.cli.main import main; main(['--help'])"
    code += "; print({'numpy', 'hydra', 'rich'} & {*sys.modules})"
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "summarize" in output
    assert output.endswith("set()\n")


def test_an_unknown_command_gets_the_nearest(cli):
    assert "Did you mean 'extract'" in cli("extrakt")[2]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["methods"], "lambdamart"),
        (["methods", "singlerank"], "window"),
        (["datasets"], "duc2004"),
        (["metrics"], "R-precision"),
        (["protocols"], "padded"),
        (["experiments"], "sentence_scoring"),
    ],
)
def test_list(cli, words, expected):
    status, output, _ = cli("list", *words)
    assert status == 0
    assert expected in output


def test_extract_prints_prediction_lines_from_standard_input(cli, monkeypatch):
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO("Electric batteries are heavy.".encode("utf-16")))
    )
    line = json.loads(cli("extract", "-", "--method", "first_phrases", "--json")[1])
    assert (line["keyphrases"], line["spans"]) == (["Electric batteries"], [[[0, 18]]])


def test_extract_tells_files_of_one_name_apart(cli):
    for folder, text in (("a", "Cold rain and warm wind."), ("b", "")):
        Path(folder).mkdir()
        Path(folder, "x.txt").write_text(text)
    output = cli(
        "extract",
        "a/x.txt",
        "b/x.txt",
        "--top",
        1,
        "--method",
        "first_phrases",
        "--set",
        "candidates.kind=ngrams",
    )[1]
    assert output == "a/x.txt\n  Cold\nb/x.txt\n"


def test_summarize_takes_files_together_unless_told(cli):
    Path("a.txt").write_text("The dam broke on Monday. Farms were lost.")
    Path("b.txt").write_text("The dam broke on Monday. Help \u202e came late.")
    together = cli("summarize", "a.txt", "b.txt", "--words", 100)[1]
    assert together.count("The dam broke") == 1
    assert "\u202e" not in together
    lines = cli("summarize", "a.txt", "b.txt", "--each", "--sentences", 1, "--method", "lead", "--json")[
        1
    ].splitlines()
    assert list(map(json.loads, lines)) == [
        {"id": name, "summary": "The dam broke on Monday."} for name in "ab"
    ]


def test_a_trained_model_predicts_as_it_does_in_a_run(cli):
    write_jsonl("train.jsonl", sample_records(split="train"))
    write_jsonl("test.jsonl", sample_records())
    assert cli("train", "train.jsonl", "--method", "lambdamart", "--out", "m.npz")[0] == 0
    assert (
        cli("run", "--data", "test.jsonl", "--train", "train.jsonl", "methods=[lambdamart]", "--out", "r")[0]
        == 0
    )
    for model in ("m.npz", "r/models/test/lambdamart.npz"):
        lines = cli("extract", "test.jsonl", "--model", model, "--top", 50, "--json")[1].splitlines()
        assert list(map(json.loads, lines)) == read_jsonl("r/predictions/test/lambdamart.jsonl")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["extract", "a.txt", "--method", "kea"], "must be trained first"),
        (["extract", "a.txt", "--method", "lexrank"], "is for summaries"),
        (["extract", "a.txt", "--model", "a.txt"], "not a keybench model"),
        (["extract", "a.txt", "--top", "0"], "at least 1"),
        (["extract", "gone.txt"], "gone.txt"),
        (["summarize", "a.txt", "--words", "-5"], "at least 1"),
        (["train", "sample_keyphrases", "--method", "kea", "--out", "a.txt"], "ends in .npz"),
        (["train", "sample_keyphrases", "--method", "textrank", "--out", "m.npz"], "learns nothing"),
        (["train", "sample_keyphrases", "--method", "kea", "--out", "m.npz", "--seed", "-1"], "seed must be"),
        (["summarize", "a.txt", "--set", "sentences=1"], "isn't one"),
        (["extract", "a.txt", "--language", "cn"], "The language is 'zh'"),
        (["describe"], "Name one data set"),
    ],
)
def test_bad_input_gets_one_clear_message(cli, words, message):
    Path("a.txt").write_text("Cold rain.")
    status, output, errors = cli(*words)
    assert (status, output) == (2, "")
    assert message in errors


def test_a_missing_extra_prints_the_install_command(cli, monkeypatch):
    monkeypatch.setattr("keybench.errors.find_spec", lambda name: None)
    status, _, errors = cli("run", "methods=[copynet]")
    assert status == 2
    assert 'pip install ".[neural]"' in errors


def test_describe_takes_a_name_or_a_file_without_gold(cli):
    write_jsonl("d.jsonl", [{"text": "One."}, {"text": "One."}])
    assert "present" in cli("describe", "sample_keyphrases", "split=train")[1].lower()
    assert "repeated" in cli("describe", "--data", "d.jsonl")[1].lower()


@pytest.mark.parametrize("task", ["keyphrases", "summaries"])
def test_an_exported_data_set_scores_as_the_original_and_has_gold_only_on_request(cli, task):
    assert task not in json.loads(cli("export", f"sample_{task}")[1].splitlines()[0])
    Path(f"sample_{task}.jsonl").write_text(cli("export", f"sample_{task}", "--with-gold")[1], "utf-8")
    settings = [
        "methods=[textrank]",
        "budget.words=30" if task == "summaries" else "top=50",
        "metrics=[ROUGE-1-F]" if task == "summaries" else "metrics=[F1@5]",
    ]
    cli("run", f"datasets=[sample_{task}]", *settings, "--out", "original")
    cli("run", "--data", f"sample_{task}.jsonl", *settings, "--out", "exported")
    assert result_bytes("exported") == result_bytes("original")


@pytest.mark.parametrize(
    ("command", "name"), [("check", "check.md"), ("check", "check.xml"), ("report", "references.bib")]
)
def test_neither_a_check_nor_a_report_replaces_a_users_file(cli, command, name):
    cli("run", "methods=[first_phrases]", "--out", "r")
    Path("paper").mkdir()
    Path("paper", name).write_text("mine")
    assert cli(command, "r", *(["--baseline", "r"] if command == "check" else []), "--out", "paper")[0] == 2
    assert Path("paper", name).read_text() == "mine"


def test_the_paper_table_names_its_data_and_shows_an_outside_systems_length(cli):
    Path("mine.txt").write_text("one; two\n" * len(sample_records()))
    cli("score", "mine.txt", "datasets=[sample_keyphrases]", "--out", "r")
    table = Path("r/table.tex").read_text()
    assert all(
        part in table for part in ("(test split, 20 documents)", "& 2.0", r"\label{tab:keyphrases-sample")
    )


def test_a_command_that_takes_paths_says_so_when_given_data(cli):
    status, _, errors = cli("train", "--data", "mine.csv", "--method", "kea", "--out", "mine.npz")
    assert status == 2
    assert "Give the path without it" in errors
