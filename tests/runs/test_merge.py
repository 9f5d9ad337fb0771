import csv
import shutil

import pytest

from keybench.cli.main import main
from keybench.errors import InputError
from keybench.runs import folder
from keybench.runs.merge import merge
from tests.report.runs import run_of, saved


def labels(results):
    return [(cell.dataset, cell.method) for cell in results.cells]


def with_window(window, values=(0.1, 0.2), dataset="d", **settings):
    parameters = {"window": window, "candidates": {"longest": 4}}
    return run_of({dataset: {"m": values}}, cells={"m": {"name": "m", "parameters": parameters}}, **settings)


def test_methods_and_data_sets_of_several_runs_join_in_one_table():
    merged = merge([run_of({"d": {"a": [0.2]}}), run_of({"d": {"b": [0.4]}, "e": {"a": [0.6]}})])
    assert [facts.name for facts in merged.datasets] == ["d", "e"]
    assert [score[:4] for score in merged.scores] == [
        ("d", "a", "F1@10", 0.2),
        ("d", "b", "F1@10", 0.4),
        ("e", "a", "F1@10", 0.6),
    ]
    assert list(merged.counts) == [score[:3] for score in merged.scores]


def test_a_repeat_is_kept_once_and_brings_its_new_metrics():
    first, second = with_window(2), with_window(2, metrics=("F1@10", "MAP"), config={"batch_size": 3})
    merged = merge([first, second])
    assert labels(merged) == [("d", "m")]
    assert [score.metric for score in merged.scores] == merged.datasets[0].metrics == ["F1@10", "MAP"]
    assert first.datasets[0].metrics == ["F1@10"]


@pytest.mark.parametrize(
    ("change", "names"),
    [
        ({"hash": "0123456789"}, ["d[data=hash-of-]", "d[data=01234567]"]),
        ({"hash": "other", "split": "dev"}, ["d[split=null]", "d[split=dev]"]),
        ({"signature": "prec:k", "protocol": "padded"}, ["d[protocol=standard]", "d[protocol=padded]"]),
        ({"signature": "version:2"}, ["d[run=1]", "d[run=2]"]),
    ],
)
def test_other_documents_or_another_signature_never_share_a_column(change, names):
    merged = merge([run_of({"d": {"a": [0.2]}}), run_of({"d": {"b": [0.4]}}, **change)])
    assert labels(merged) == [(names[0], "a"), (names[1], "b")]
    assert [score.dataset for score in merged.scores] == names


def test_protocols_stay_apart_even_with_no_metric_in_common():
    one = run_of({"d": {"a": [0.2]}}, protocol_fields={"stem": True})
    other = run_of({"d": {"a": [0.2]}}, metrics=["MAP"], protocol_fields={"stem": False})
    assert labels(merge([one, other])) == [("d[stem=true]", "a"), ("d[stem=false]", "a")]


def test_a_label_gains_only_the_parameters_that_differ():
    merged = merge([with_window(2), with_window(5), with_window(2, dataset="e")])
    assert labels(merged) == [("d", "m[window=2]"), ("d", "m[window=5]"), ("e", "m[window=2]")]


def test_a_label_gains_what_differs_in_the_stored_identity():
    runs = [
        run_of(
            {"d": {"m": [0.2]}}, cells={"m": {"identity": {"method": "m", "analyzer": name, "seed": seed}}}
        )
        for name, seed in [("fast", 0), ("spacy", 1)]
    ]
    assert [cell.method for cell in merge(runs).cells] == [
        "m[analyzer=fast,seed=0]",
        "m[analyzer=spacy,seed=1]",
    ]


def test_training_data_tells_methods_apart_only_on_the_same_data_set():
    def trained(dataset, source):
        return run_of(
            {dataset: {"m": [0.2]}}, cells={"m": {"fitted_on": source, "training_hash": source * 9}}
        )

    assert labels(merge([trained("d", "x"), trained("e", "y")])) == [("d", "m"), ("e", "m")]
    assert labels(merge([trained("d", "x"), trained("d", "y")])) == [("d", "m[train=x]"), ("d", "m[train=y]")]


def test_equal_settings_with_different_results_are_both_kept():
    merged = merge([with_window(2, [0.1, 0.2]), with_window(2, [0.2, 0.1]), with_window(5)])
    assert [cell.method for cell in merged.cells] == ["m[window=2,run=1]", "m[window=2,run=2]", "m[window=5]"]


def test_a_new_label_never_takes_another_methods():
    merged = merge([with_window(2), with_window(5), run_of({"d": {"m[window=2]": [0.9, 0.9]}})])
    assert len({cell.method for cell in merged.cells}) == len(merged.scores) == 3


def test_one_name_for_a_method_of_each_task_is_no_clash():
    merged = merge([with_window(2), with_window(9, dataset="e", metrics=["ROUGE-1-F"])])
    assert labels(merged) == [("d", "m"), ("e", "m")]


@pytest.mark.parametrize("order", [1, -1])
def test_a_success_replaces_a_failure(order):
    merged = merge([with_window(2, "MemoryError"), with_window(2)][::order])
    assert (labels(merged), merged.failures) == ([("d", "m")], [])


def test_a_score_without_its_cell_is_refused():
    run = with_window(2)
    run.scores[0] = run.scores[0]._replace(method="renamed")
    with pytest.raises(InputError, match="renamed"):
        merge([run])


def test_the_command_merges_into_a_run_folder_that_stands_alone(tmp_path, capsys):
    first = saved(run_of({"d": {"a": [0.2, 0.4]}}), tmp_path / "données (1)" / "a=b")
    second = saved(
        run_of({"d": {"=1+1": [0.1, 0.1]}}, cells={"=1+1": {"marks": ["outside"]}}), tmp_path / "b"
    )
    folder.predictions_path(first, "d", "a").parent.mkdir(parents=True)
    folder.predictions_path(first, "d", "a").write_text('{"id": "d0", "keyphrases": []}\n')
    out = tmp_path / "out"
    for _ in range(2):  # a merge may be made again
        assert (
            main(
                [
                    "report",
                    str(first),
                    "report.plots=false",
                    "--out",
                    str(out),
                    str(second),
                    "report.baseline=a",
                ]
            )
            == 0
        )
    assert "=1+1 (X)" in capsys.readouterr().out
    assert [(cell.method, bool(cell.predictions)) for cell in folder.load(out).cells] == [
        ("a", True),
        ("=1+1", False),
    ]
    [test] = csv.DictReader((out / "significance.csv").read_text().splitlines())
    assert (test["method"], test["against"], test["p"]) == ("'=1+1", "a", "0.5")


def test_the_command_rewrites_one_runs_report_in_place(tmp_path):
    run = saved(run_of({"d": {"a": [0.12345]}}, config={"report": {"plots": False}}), tmp_path / "run")
    before = (run / "run.json").read_bytes()
    assert main(["report", str(run), "report.digits=3"]) == 0
    assert "12.345" in (run / "table.tex").read_text()
    assert (run / "run.json").read_bytes() == before
    assert not (run / "plots").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a", "b", "--out", "b"], "is one of the runs to merge"),
        (["a", "--out", "b"], "holds a run, which would be overwritten"),
        (["a", "--out", "mine"], "its report.md would be overwritten"),
        (["a", "mine"], "is not a run folder"),
        (["a", "report.baseline=tfdif"], "Did you mean 'tfidf'?"),
        (["a", "report.metrics=[MAP]"], "no scores for 'MAP'"),
        (["a", "report.alpah=0.1"], "Did you mean 'alpha'?"),
        (["a", "protocol=padded"], "can't change the scores"),
        (["report.alpha=0.1"], "at least one run"),
    ],
)
def test_the_command_refuses_bad_input_and_changes_nothing(words, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in "ab":
        saved(run_of({"d": {"tfidf": [0.2]}}), tmp_path / name)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "report.md").write_text("my notes")

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = files()
    assert main(["report", *words]) == 2
    assert message in capsys.readouterr().err
    assert files() == before


def test_a_sweep_and_an_outside_system_join_with_their_predictions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    common = ["datasets=[sample_keyphrases]", "executor=serial", "report.plots=false"]
    swept = ["methods=[singlerank]", "analyzer=fast", "methods.singlerank.window=2,5"]
    assert main(["run", "-m", *common, *swept, "--out", "sweep"]) == 0
    shutil.copy(
        folder.predictions_path(tmp_path / "sweep" / "0", "sample_keyphrases", "singlerank"), "gpt.jsonl"
    )
    assert main(["score", "gpt.jsonl", *common, "--out", "scored"]) == 0
    assert main(["report", "sweep", "scored", "--out", "joint"]) == 0
    joint = folder.load(tmp_path / "joint")
    assert [cell.method for cell in joint.cells if cell.predictions] == [
        "singlerank[window=2]",
        "singlerank[window=5]",
        "gpt",
    ]
    tests = csv.DictReader((tmp_path / "joint" / "significance.csv").read_text().splitlines())
    assert {
        test["p"] for test in tests if {test["method"], test["against"]} == {"gpt", "singlerank[window=2]"}
    } == {"1.0"}


def test_a_joint_report_passes_no_check_on_scores_that_a_refused_command_left(cli):
    words = ("run", "datasets=sample_keyphrases", "methods=first_phrases", "analyzer=fast", "--out", "run")
    join = ("report", "report.plots=false", "--out", "joined")
    check = ("check", "joined", "--baseline", "run")
    assert cli(*words)[0] == cli(*join, "run")[0] == cli(*check)[0] == 0
    assert cli(*join, "run", "missing")[0] == cli(*check)[0] == 2
    assert cli(*join, "run")[0] == cli(*check)[0] == 0
    assert cli(*words, "limit=0")[0] == 2
    assert (cli(*join, "run")[0], cli(*check)[0]) == (0, 2)
