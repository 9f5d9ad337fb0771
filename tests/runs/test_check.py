import os
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from keybench.cli.main import main
from keybench.errors import InputError
from keybench.runs.baseline import save_baseline
from keybench.runs.check import check
from keybench.runs.folder import load
from keybench.runs.scores import Counts
from tests.report.runs import noisy, run_of, saved

VALUES = noisy(0.4, 0)


def statuses(verdict):
    return [finding.status for finding in verdict.findings]


def one(values, **changes):
    return run_of({"d": {"m": values}}, **changes)


@pytest.mark.parametrize(
    ("change", "status"),
    [(0, "unchanged"), (0.05, "improved"), (-0.0001, "tolerated"), (-0.00011, "regressed")],
)
def test_a_score_may_fall_by_a_hundredth_of_a_point(change, status):
    verdict = check(one(VALUES + change), one(VALUES))
    assert (statuses(verdict), verdict.passed) == ([status], status != "regressed")


def test_the_tolerance_is_in_points_as_tables_show_them():
    assert check(one([0.39]), one([0.4]), tolerance=1).passed
    assert not check(one([0.389]), one([0.4]), tolerance=1).passed
    assert check(one([4.5], metrics=["NIST"]), one([5.0], metrics=["NIST"]), tolerance=1).passed


def test_a_missing_or_failed_cell_fails_the_check():
    baseline = run_of({"d": {"a": [0.1], "b": [0.1], "c": [0.1]}, "e": {"a": [0.1]}}, metrics=["MAP", "MRR"])
    verdict = check(run_of({"d": {"a": [0.1], "b": "ValueError: no"}}, metrics=["MAP"]), baseline)
    assert statuses(verdict) == ["unchanged", "missing", "failed", "failed", *["missing"] * 4]
    assert not verdict.passed


def test_a_score_that_became_nan_fails_the_check():
    run = one([0.1])
    run.scores = [score._replace(value=float("nan"), n=0) for score in run.scores]
    assert not check(run, one([0.1])).passed


def test_a_new_method_is_named_but_not_checked():
    verdict = check(run_of({"d": {"m": [0.1], "new": [0.0]}}), one([0.1]))
    assert verdict.passed
    assert "new on d" in verdict.notes[0]


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (one([0.9], signature="prec:k"), "signature of F1@10 on 'd' has changed"),
        (one([0.9], hash="other"), "data of 'd' has changed"),
        (one([0.9, 0.9]), "over 2 documents"),
    ],
)
def test_scores_of_another_protocol_or_other_data_are_not_compared(run, message):
    with pytest.raises(InputError, match=message):
        check(run, one([0.1]))


def test_a_baseline_without_scores_passes_nothing():
    with pytest.raises(InputError, match="no scores"):
        check(one([0.1]), one("ValueError"))


def test_with_significance_noise_passes_and_a_real_fall_does_not():
    reshuffled = np.random.default_rng(0).permutation(VALUES) - 0.005
    assert not check(one(reshuffled), one(VALUES)).passed
    assert statuses(check(one(reshuffled), one(VALUES), alpha=0.05)) == ["not significant"]
    assert statuses(check(one(VALUES - 0.005), one(VALUES), alpha=0.05)) == ["regressed"]


def test_the_documents_that_fell_most_are_named():
    [finding] = check(one([0.4, 0.0, 0.9, 0.2]), one([0.5, 0.5, 0.5, 0.5])).findings
    assert finding.worst == [("d1", 0.5, 0.0), ("d3", 0.5, 0.2), ("d0", 0.5, 0.4)]


def test_a_baseline_is_two_files_that_do_not_change_with_the_clock(tmp_path):
    save_baseline(one(VALUES), tmp_path)
    first = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    save_baseline(replace(one(VALUES, cells={"m": {"predict_seconds": 7}}), wall_seconds=9), tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == first
    assert set(first) == {"run.json", "scores.csv"}
    assert statuses(check(one(VALUES), load(tmp_path), tolerance=0)) == ["unchanged"]
    with pytest.raises(InputError, match="--update --counts"):
        check(one(VALUES), load(tmp_path), alpha=0.05)


def test_a_baselines_counts_are_updated_with_its_scores(tmp_path):
    save_baseline(one([0.1, 0.1]), tmp_path, keep_counts=True)
    save_baseline(one([0.5, 0.5]), tmp_path)
    assert check(one([0.5, 0.2]), load(tmp_path)).findings[0].worst == [("d1", 0.5, 0.2)]


def test_an_update_overwrites_no_run_and_no_strangers_file_and_keeps_no_failure(tmp_path):
    with pytest.raises(InputError, match="holds a whole run"):
        save_baseline(one([0.1]), saved(one([0.2]), tmp_path / "run"))
    (tmp_path / "scores.csv").write_text("mine")
    with pytest.raises(InputError, match="not a run folder"):
        save_baseline(one([0.1]), tmp_path)
    with pytest.raises(InputError, match="failed for 'bad'"):
        save_baseline(run_of({"d": {"m": [0.1], "bad": "ValueError"}}), tmp_path / "new")


def test_the_verdict_is_written_as_markdown_and_junit_with_names_as_text(tmp_path, capsys):
    name = "a_b & <i>50%</i>\x1b[2J"
    baseline = saved(run_of({"d": {name: [0.5, 0.5], "fine": [0.1, 0.1]}}), tmp_path / "baseline")
    run = saved(run_of({"d": {name: [0.5, 0.1], "fine": [0.1, 0.1]}}), tmp_path / "run")
    assert main(["check", str(run), "--baseline", str(baseline)]) == 1
    reason = (
        "a_b & <i>50%</i>\\x1b[2J on d: F1@10 fell from 50.00 to 30.00. Worst documents: d1 (50.0 to 10.0)."
    )
    assert reason in capsys.readouterr().out
    suites = ElementTree.parse(run / "check.xml").getroot()
    assert (suites.get("tests"), suites.get("failures")) == ("2", "1")
    assert [failure.get("message") for failure in suites.iter("failure")] == [reason]
    assert "a_b &amp; &lt;i&gt;50%" in (run / "check.md").read_text()


@pytest.mark.parametrize("option", ["--tolerance=nan", "--tolerance=-1", "--alpha=5", "--counts"])
def test_a_bad_option_is_refused(option, tmp_path, capsys):
    run = str(saved(one([0.1]), tmp_path))
    assert main(["check", run, "--baseline", run, option]) == 2
    assert option.partition("=")[0] in capsys.readouterr().err


def test_worsening_a_method_on_purpose_fails_the_check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def checked(name, *overrides):
        common = ["datasets=[sample_keyphrases]", "methods=[singlerank]", "analyzer=fast", "executor=serial"]
        assert main(["run", *common, "report.plots=false", *overrides, "--out", name]) == 0
        return main(["check", name, "--baseline", "baseline"])

    assert checked("first") == 2
    assert "--update" in capsys.readouterr().err
    assert main(["check", "first", "--baseline", "baseline", "--update"]) == 0
    assert checked("again") == 0
    assert checked("padded", "protocol=padded") == 2
    assert checked("worse", "top=1") == 1
    assert "singlerank on sample_keyphrases: F1@10 fell" in capsys.readouterr().out


def directed(values, direction):
    facts = {"cost": {"direction": direction, "scale": 1, "digits": 3}}
    return one(values, metrics=["cost"], metric_facts=facts)


@pytest.mark.parametrize(
    ("direction", "change", "status"),
    [
        ("lower", 0.005, "regressed"),
        ("lower", 0.00005, "tolerated"),
        ("lower", -0.1, "improved"),
        ("higher", -0.005, "regressed"),
        ("neither", -0.1, "changed"),
    ],
)
def test_a_metrics_direction_says_what_is_worse(direction, change, status):
    assert statuses(check(directed(VALUES + change, direction), directed(VALUES, direction))) == [status]


def test_where_lower_is_better_the_documents_that_rose_are_named(tmp_path, capsys):
    save_baseline(directed([1, 1, 1], "lower"), tmp_path / "baseline", keep_counts=True)
    run = saved(directed([0, 5, 1], "lower"), tmp_path / "run")
    assert main(["check", str(run), "--baseline", str(tmp_path / "baseline")]) == 1
    assert "cost rose from 1.0000 to 2.0000. Worst documents: d1 (1.000 to 5.000)." in capsys.readouterr().out


def test_a_metric_whose_direction_changed_is_not_compared():
    with pytest.raises(InputError, match="direction of cost"):
        check(directed([1], "lower"), directed([1], "higher"))


@pytest.mark.parametrize("limits", [(1, None), (None, 1), (1, 2)])
def test_a_run_with_a_limit_is_compared_only_with_one_of_the_same_limit(limits):
    with pytest.raises(InputError, match="limit=1"):
        check(*(one([0.1], limit=limit) for limit in limits))


@pytest.mark.parametrize("keep_counts", [False, True])
@pytest.mark.parametrize(
    "damaged",
    [
        lambda lines: [line for line in lines if ",b," not in line],
        lambda lines: [line for line in lines if ",MRR," not in line],
        lambda lines: lines[:-1],
        lambda lines: [*lines, lines[-1]],
        lambda lines: [line.replace("b,MRR,0.5", "b,MRR,") for line in lines],
    ],
    ids=["a system", "a metric", "the end", "a repeat", "a value"],
)
def test_a_baseline_that_lost_scores_is_refused(damaged, keep_counts, tmp_path):
    run = run_of({"d": {"a": [0.5], "b": [0.5]}}, metrics=["MAP", "MRR"])
    save_baseline(run, tmp_path, keep_counts)
    scores = tmp_path / "scores.csv"
    scores.write_text("".join(damaged(scores.read_text().splitlines(keepends=True))))
    with pytest.raises(InputError, match="damaged"):
        check(run, load(tmp_path))


def test_joined_runs_that_measured_different_things_make_a_whole_baseline(tmp_path):
    run = run_of({"d": {"a": [0.5], "b": [0.5]}}, metrics=["MAP", "MRR"])
    del run.counts[run.scores.pop()[:3]]
    save_baseline(run, tmp_path)
    assert statuses(check(run, load(tmp_path))) == ["unchanged"] * 3


def seeded(offsets):
    run = one(VALUES + np.mean(offsets))
    [(key, counts)] = run.counts.items()
    rows = VALUES[None, :, None] + np.array(offsets)[:, None, None]
    run.counts[key] = Counts(counts.ids, rows, "mean", tuple(range(len(offsets))))
    return run


def test_a_fall_within_the_variation_of_seeds_is_not_significant(tmp_path):
    save_baseline(seeded([0, 0.02, -0.02]), tmp_path, keep_counts=True)
    assert statuses(check(seeded([0.01, -0.03, -0.01]), load(tmp_path), alpha=0.05)) == ["not significant"]
    assert statuses(check(seeded([-0.1, -0.11, -0.12]), load(tmp_path), alpha=0.05)) == ["regressed"]


@pytest.mark.parametrize(("value", "status"), [(0.5, 0), (0.1, 1)])
def test_a_closed_pipe_changes_neither_the_status_nor_the_files(value, status, tmp_path):
    baseline, run = saved(one([0.5]), tmp_path / "baseline"), saved(one([value]), tmp_path / "run")
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "keybench", "check", run, "--baseline", baseline]
    with os.fdopen(writer, "wb") as closed:
        assert subprocess.run(command, stdout=closed, check=False).returncode == status
    assert (run / "check.md").exists()


def test_a_changed_score_comes_with_the_settings_that_changed():
    def prompted(value, prompt, folder):
        parameters = {"count": 10, "prompt": None, "prompt_file": f"/{folder}/prompt.txt"}
        fields = {"parameters": parameters, "identity": {"inputs": {"prompt": prompt}}}
        return one([value], cells={"m": fields})

    baseline = prompted(0.4, "List them.", "home")
    assert check(prompted(0.3, "Name them.", "ci"), baseline).notes == [
        "Changed in m since the baseline: 'prompt'."
    ]
    assert check(prompted(0.3, "List them.", "ci"), baseline).notes == []
