"""What a release stored opens whole in this one. Never rewrite tests/formats: add a folder for a new version."""

import json
import shutil
from pathlib import Path

import pytest

import keybench as kb
from keybench.data.catalog.named_sets import load_dataset
from keybench.runs.folder import FORMAT_VERSION
from tests.helpers import read_jsonl

VERSIONS = sorted(Path(__file__).with_name("formats").iterdir())
each_version = pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)


@each_version
def test_a_stored_run_opens_and_passes_its_stored_baseline(cli, folder):
    run = kb.load_run(folder / "run")
    assert run.scores.value.tolist() == pytest.approx(
        run.per_document.groupby("method", sort=False).value.mean().tolist()
    )
    assert all(cell.predictions for cell in run.results.cells)
    assert cli("check", folder / "run", "--baseline", folder / "baseline", "--out", "verdict")[0] == 0
    assert cli("report", folder / "run", "report.plots=false", "--out", "report")[0] == 0
    assert cli("run", "--from", folder / "run", "--out", "again")[0] == 0


@each_version
def test_a_stored_model_predicts_what_it_did(folder):
    phrases = kb.extract(
        load_dataset("sample_keyphrases").documents, folder / "run/models/sample_keyphrases/kea.npz", top=3
    )
    stored = read_jsonl(folder / "run/predictions/sample_keyphrases/kea.jsonl")
    assert [[phrase.text for phrase in listed] for listed in phrases] == [
        line["keyphrases"] for line in stored
    ]


def test_a_run_of_a_later_version_asks_for_an_upgrade(tmp_path):
    (tmp_path / "run.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(kb.InputError, match="Upgrade keybench"):
        kb.load_run(tmp_path)


@each_version
def test_a_stored_run_can_be_run_again_in_its_own_folder(cli, folder):
    shutil.copytree(folder / "run", "kept")
    assert cli("run", "--from", "kept", "--out", "kept")[0] == 0
    assert json.loads(Path("kept/run.json").read_text())["format_version"] == FORMAT_VERSION
    assert cli("check", "kept", "--baseline", folder / "baseline")[0] == 0


def test_a_model_that_is_damaged_anywhere_is_refused_or_unharmed(tmp_path):
    whole = (VERSIONS[0] / "run/models/sample_keyphrases/kea.npz").read_bytes()
    path, refused = tmp_path / "kea.npz", 0
    path.write_bytes(whole)
    state = kb.load_model(path).state.to_bytes()
    for place in range(0, len(whole), len(whole) // 60):
        for damaged in (whole[:place], whole[:place] + b"(\x00'" + whole[place + 3 :]):
            path.write_bytes(damaged)
            try:
                assert kb.load_model(path).state.to_bytes() == state
            except kb.InputError as error:
                refused += "is damaged" in str(error)
    assert refused > 100
