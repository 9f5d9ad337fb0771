"""Whole runs on published data, against other tools' figures."""

from pathlib import Path

import pandas as pd
import pytest

import keybench as kb
from keybench.data.catalog.named_sets import dataset_names, manifest
from tests.helpers import read_jsonl

pytestmark = pytest.mark.usefixtures("shared")
PKE_NAMES = {
    "first_phrases": "FirstPhrases",
    "textrank": "TextRank",
    "singlerank": "SingleRank",
    "topicrank": "TopicRank",
    "positionrank": "PositionRank",
    "multipartiterank": "MultipartiteRank",
}
# F1@10 of pke 2.0.0 with spaCy's tags, in the order above.
PKE = {
    "inspec": [28.3, 34.2, 34.5, 28.2, 32.3, 29.1],
    "duc2001": [23.2, 18.7, 25.7, 23.1, 28.6, 25.3],
    "semeval2010": [6.3, 0.9, 1.9, 13.7, 6.7, 14.9],
}


def f1_at_10(run):
    return 100 * run.scores.query("metric == 'F1@10'").value.to_numpy()


# The hub's sets are tested against a stand-in, in data/test_hub.py.
LOCAL_SETS = [
    each.name for each in map(manifest, dataset_names()) if each.task != "categories" and not each.hub
]


@pytest.mark.parametrize("name", LOCAL_SETS)
def test_every_data_set_runs(cli, name):
    if manifest(name).language == "ja":
        pytest.importorskip("fugashi", reason="needs the extra `japanese`")
    method = "first_phrases" if manifest(name).task == "keyphrases" else "lead"
    assert cli("run", f"datasets=[{name}]", f"methods=[{method}]", "analyzer=fast", "--out", "r")[0] == 0
    scores = pd.read_csv("r/scores.csv")
    without_gold = {"semeval2010_abstracts": 1}.get(name, 0)
    assert set(scores.n) == {manifest(name).splits[manifest(name).default_split] - without_gold}
    is_reachable = ~scores.metric.str.startswith("absent-")
    assert scores.value[is_reachable].between(0, 1, inclusive="neither").all()


@pytest.mark.parametrize("name", PKE)
def test_the_graph_methods_keep_up_with_pke(name):
    assert (f1_at_10(kb.compare(list(PKE_NAMES), name)) >= pd.Series(PKE[name]) - 1.5).all()


def test_with_spacys_tags_the_lists_are_much_like_pkes(shared):
    pytest.importorskip("en_core_web_sm", reason="needs spaCy's en_core_web_sm")
    run = kb.compare(list(PKE_NAMES), "inspec", analyzer="spacy", top=10)
    assert (f1_at_10(run) >= pd.Series(PKE["inspec"]) - 1).all()
    for ours, theirs in PKE_NAMES.items():
        files = (
            Path(run.folder, f"predictions/inspec/{ours}.jsonl"),
            shared / f"reference/pke/inspec/{theirs}.jsonl",
        )
        found, expected = (
            {(line["id"], text.lower()) for line in read_jsonl(file) for text in line["keyphrases"]}
            for file in files
        )
        # The stop lists differ: ours holds function words only.
        assert len(found & expected) >= 0.75 * len(expected)


def test_scoring_duc_systems_prints_the_published_table(cli, shared):
    status, output, _ = cli(
        "score", *sorted((shared / "reference/duc2004-systems").glob("*.jsonl")), "datasets=[duc2004]"
    )
    rows = {line.split()[0]: line for line in output.splitlines()[::-1] if line.strip()}
    assert status == 0
    for system, figures in {
        "Lead": "31.44 6.12 0.62",
        "ICSISumm": "38.42 9.80 1.73",
        "RegSum": "38.57 9.75 1.61",
    }.items():
        assert all(figure in rows[system] for figure in figures.split())


def test_the_methods_that_the_regression_check_leaves_out_hold_their_level_on_inspecs_dev_split():
    run = kb.compare(["lambdamart", "keycluster"], {"inspec": {"split": "dev"}})
    assert (f1_at_10(run) >= [46.5, 35.5]).all()
