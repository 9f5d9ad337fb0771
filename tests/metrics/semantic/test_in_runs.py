import json
from pathlib import Path

import pandas as pd
import pytest

from keybench.metrics.contract import check_metric
from keybench.metrics.registry import choose

WORDS = ["tide", "moon", "sea", "wave", "power", "water", "river", "wind"]
DOCUMENTS = [
    {
        "id": word,
        "text": f"The {word} of the sea. Wind and water power.",
        "summary": f"The {word} of the sea.",
        "keyphrases": [word, "water power"],
    }
    for word in WORDS
]


@pytest.fixture
def score(cli, tiny):
    """Scores systems, each a pattern of its summaries, under BERTScore."""
    Path("data.jsonl").write_text("\n".join(map(json.dumps, DOCUMENTS)))

    def run(out, *overrides, **systems):
        for name, pattern in systems.items():
            Path(f"{name}.txt").write_text("\n".join(map(pattern.format, WORDS)))
        files = [f"{name}.txt" for name in systems]
        metric = [f"metric.bertscore.model={tiny('encoder')}", "metric.bertscore.layer=1", *overrides]
        settings = ["task=summaries", "metrics=[BERTScore-F]", *metric]
        status, _, errors = cli("score", *files, "--data", "data.jsonl", *settings, "--out", out)
        assert status == 0, errors
        return pd.read_csv(f"{out}/scores.csv").set_index("method")

    return run


def test_a_score_has_an_interval_and_a_test_and_a_new_system_encodes_no_old_summary(score, encoded):
    first = score("first", copy="The {} of the sea.", short="Clean {} energy")
    assert first.loc["copy", "value"] == pytest.approx(1)
    assert first.loc["short", "ci_low"] < first.loc["short", "value"] < first.loc["short", "ci_high"]
    assert "layer:1" in first.loc["short", "signature"]
    assert "BERTScore-F" in Path("first/significance.csv").read_text()
    encoded.clear()
    second = score("second", copy="The {} of the sea.", short="Clean {} energy", new="Or {} and")
    assert len(encoded) == 2 * len(WORDS)  # the new summaries, and their references
    assert second.loc["short", "value"] == first.loc["short", "value"]


def test_the_gate_sees_a_fall_and_refuses_other_parameters(score, cli):
    score("before", mine="The {} of the sea.")
    score("worse", mine="Clean {} energy")
    score("other", "metric.bertscore.idf=true", mine="The {} of the sea.")
    assert [cli("check", run, "--baseline", "before")[0] for run in ("before", "worse", "other")] == [0, 1, 2]


def test_a_run_shows_each_metric_at_its_own_scale(cli, tiny):
    Path("data.jsonl").write_text("\n".join(map(json.dumps, DOCUMENTS)))
    settings = ["task=summaries", "methods=[lead]", "metrics=[BARTScore,fragment-coverage]"]
    status, out, _ = cli(
        "run", "--data", "data.jsonl", *settings, f"metric.bartscore.model={tiny('bart')}", "--out", "out"
    )
    values = pd.read_csv("out/scores.csv").set_index("metric")["value"]
    assert status == 0 and f"{values['BARTScore']:.3f}" in out and "100.00" in out


@pytest.mark.parametrize(
    ("name", "kind", "parameters"),
    [
        ("BERTScore-F", "encoder", {"layer": 1, "idf": True}),
        ("BARTScore", "bart", {}),
        ("NLI", "classifier", {}),
        ("SemF1", "encoder", {}),
        ("phrase-similarity", "encoder", {}),
    ],
)
def test_each_keeps_the_contract_of_a_metric(tiny, name, kind, parameters):
    [plain] = choose([name])
    check_metric(*choose([name], {plain.family: {"model": tiny(kind), **parameters}}))
