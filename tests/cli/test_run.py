import json
from pathlib import Path

import pandas as pd
import pytest
import yaml

from keybench.config.overrides import compose_values, options
from keybench.data.catalog.named_sets import is_named
from tests.helpers import read_jsonl, result_bytes, sample_records, write_jsonl

KEYPHRASES = "datasets=[sample_keyphrases]"
METHODS = """
from dataclasses import dataclass
import keybench as kb

@dataclass(frozen=True)
class Longest(kb.KeyphraseMethod):
    sign: int = 1
    def score(self, corpus, candidates, state):
        return self.sign * candidates.length

@dataclass(frozen=True)
class Raises(kb.KeyphraseMethod):
    def score(self, corpus, candidates, state):
        raise RuntimeError("out of tea")

@dataclass(frozen=True)
class RaisesInFit(Longest):
    learns = "texts"
    def fit(self, training):
        raise KeyError("no cups")
"""


@pytest.fixture
def config_dir(workdir):
    folder = workdir / "my conf é"
    (folder / "methods").mkdir(parents=True)
    (folder / "own_methods.py").write_text(METHODS)
    for name in ("Longest", "Raises", "RaisesInFit"):
        (folder / "methods" / f"{name.lower()}.yaml").write_text(
            f"# @package methods.{name.lower()}\n_target_: own_methods.{name}\n"
        )
    return folder


def scores(folder):
    return pd.read_csv(Path(folder, "scores.csv"))


def test_a_bare_run_compares_both_tasks_offline(cli, monkeypatch):
    monkeypatch.setenv("KEYBENCH_MIRROR", "no-such-folder")
    status, output, _ = cli("run")
    [folder] = Path("results").iterdir()
    assert status == 0
    assert all(
        word in output for word in ("F1@10", "ROUGE-1-F", "multipartiterank", "lexrank", "model-labelled")
    )
    assert list(scores(folder)) == [
        "dataset",
        "method",
        "metric",
        "value",
        "ci_low",
        "ci_high",
        "n",
        "signature",
        "sd",
        "runs",
    ]
    assert list(pd.read_parquet(folder / "per_document.parquet")) == [
        "dataset",
        "method",
        "id",
        "metric",
        "value",
    ]
    assert list(read_jsonl(folder / "predictions/sample_keyphrases/tfidf.jsonl")[0]) == [
        "id",
        "keyphrases",
        "scores",
        "spans",
    ]
    assert json.loads((folder / "run.json").read_text())["format_version"] == 2
    assert all((folder / name).exists() for name in ("config.yaml", "report.md", "table.tex", "report.html"))


def test_settings_apply_to_the_task_they_belong_to(cli):
    assert (
        cli(
            "run",
            "methods=[textrank]",
            "--out",
            "r",
            "methods.textrank.window=5",
            "metrics=[P@3]",
            "protocol=padded",
        )[0]
        == 0
    )
    table = scores("r").set_index("dataset")
    assert table.loc["sample_keyphrases", "metric"] == "P@3"
    assert "prec:k" in table.loc["sample_keyphrases", "signature"]
    assert "ROUGE-1-F" in set(table.loc["sample_summaries", "metric"])
    assert (
        yaml.safe_load(Path("r/config.yaml").read_text())["methods"]["textrank"]["keyphrases"]["window"] == 5
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["methods=[textrnak]"], "Did you mean 'textrank'"),
        (["datasets=[inspek]"], "Did you mean 'inspec'"),
        (
            ["methods=[singlerank]", "methods.singlerank.window=abc"],
            "methods.singlerank.window must be a whole number",
        ),
        (["methods=[singlerank]", "+methods.singlerank.windw=3"], "Did you mean 'window'"),
        (["methods=[singlerank]", "methods.singlerank.window=1"], "from 2 to"),
        (["methods=[tfidf]", "methods.singlerank.window=3"], "singlerank is not in this run"),
        (["methods=[lexrank]", KEYPHRASES], "'lexrank' is for summaries"),
        (["metrics=[ROUGE-1-F]", KEYPHRASES], "is for summaries"),
        (["metrics=[F1@ten]"], "Unknown metric"),
        (["protocol=duc", KEYPHRASES], "is for summaries"),
        (["protocol.stemm=false"], "Did you mean 'stem'"),
        (["budget.words=10", KEYPHRASES], "is for summaries"),
        (["--method", "tfidf"], "methods=[tfidf]"),
        (["datasets=[thucnews]"], "has categories but no keyphrases"),
        (["methods.x._target_=3"], "is not MODULE.NAME"),
        (["candidates.allowed='~nobodyx/a'"], "doesn't exist"),
        (["sed=1"], "Did you mean 'seed'"),
        (["seed=1,2"], "Add -m to sweep them, or write a list: seeds=[1,2]"),
        (["methods=[tfidf,", "yake]"], "A space ends an override"),
        (["methods=[ours]"], "write my_module:ours"),
        (["mine.csv"], "Files go with --data"),
        (["--data", "missing.jsonl"], "missing.jsonl"),
        (["executor=dask"], "executor.address"),
        (["train=inspek"], "Did you mean 'inspec'"),
        (["report.baseline=tfdif"], "Did you mean 'tfidf'"),
        (["seed=${nothing}"], "can't be composed"),
    ],
)
def test_bad_input_gets_one_clear_message(cli, words, message):
    status, output, errors = cli("run", *words)
    assert (status, output, len(errors.splitlines())) == (2, "", 1)
    assert message in errors
    assert not Path("results").exists()


@pytest.mark.parametrize(
    ("second", "message"), [('{"id": "b", "text": ', "line 2"), ('{"id": "a", "text": "x"}', "'a'")]
)
def test_a_malformed_line_or_a_repeated_id_is_named(cli, second, message):
    Path("d.jsonl").write_text('{"id": "a", "text": "Tides.", "keyphrases": ["tide"]}\n' + second + "\n")
    status, _, errors = cli("run", "--data", "d.jsonl")
    assert status == 2
    assert message in errors


def test_any_path_works_and_empty_documents_count_in_the_mean(cli):
    texts = ["", "It is so.", "Volcanoes."]
    path = write_jsonl(
        "données (1)/a=b.jsonl",
        [{"id": n, "text": text, "keyphrases": ["volcano"]} for n, text in enumerate(texts)],
    )
    assert cli("run", "--data", path, "methods=[tfidf]", "metrics=[F1@5]", "--out", "r")[0] == 0
    assert scores("r").loc[0, ["dataset", "value", "n"]].tolist() == ["a=b", pytest.approx(1 / 3), 3]


def test_the_same_documents_in_any_form_score_the_same(cli):
    records = [
        {
            "ID": each["id"],
            "Abstract": each["text"][0] + " Café.",
            "Keywords": "; ".join(each["keyphrases"][i][0] for i in range(3)),
        }
        for each in sample_records()
    ]
    frame = pd.DataFrame(records)
    savers = {
        "jsonl": lambda path: write_jsonl(path, records),
        "csv": lambda path: frame.to_csv(
            path, index=False, sep=";", encoding="cp1252", errors="replace", lineterminator="\r\n"
        ),
        "tsv": lambda path: frame.to_csv(path, index=False, sep="\t", encoding="utf-16"),
        "xlsx": lambda path: frame.to_excel(path, index=False, startrow=2),
        "parquet": frame.to_parquet,
    }
    for suffix, save in savers.items():
        save(f"d.{suffix}")
        assert cli("run", "--data", f"d.{suffix}", "methods=[singlerank]", "--out", suffix)[0] == 0
    assert len({Path(suffix, "scores.csv").read_bytes() for suffix in savers}) == 1


def test_data_without_gold_yields_predictions(cli):
    write_jsonl("d.jsonl", [{"id": "a", "text": "Cold rain and warm wind."}])
    assert cli("run", "--data", "d.jsonl", "task=keyphrases", "methods=[first_phrases]", "--out", "r")[0] == 0
    assert read_jsonl("r/predictions/d/first_phrases.jsonl")[0]["keyphrases"] == ["Cold rain", "warm wind"]
    assert scores("r").empty


def test_failures_are_listed_and_the_other_results_kept(cli, config_dir):
    status, output, errors = cli(
        "run", KEYPHRASES, "methods=[raises,tfidf,raisesinfit]", "--config-dir", config_dir, "--out", "r"
    )
    assert status == 1
    assert all(text in errors for text in ("out of tea", "no cups"))
    assert "failed" in output
    assert set(scores("r").method) == {"tfidf"}
    assert [each["method"] for each in json.loads(Path("r/run.json").read_text())["failures"]] == [
        "raises",
        "raisesinfit",
    ]
    assert [path.name for path in Path("r/predictions/sample_keyphrases").iterdir()] == ["tfidf.jsonl"]


def test_a_users_file_with_a_built_ins_name_is_not_ignored_in_silence(cli, config_dir):
    (config_dir / "methods" / "tfidf.yaml").write_text("# @package methods.tfidf\n")
    assert "name of a built-in method" in cli("run", "--config-dir", config_dir)[2]


def test_a_sweep_has_a_run_for_each_value_and_one_table(cli, config_dir):
    words = (
        "-m",
        KEYPHRASES,
        "methods=[longest,tfidf]",
        "methods.longest.sign=1,-1",
        "--config-dir",
        config_dir,
    )
    assert cli("run", *words, "--out", "r")[0] == 0
    assert set(scores("r").method) == {"longest[sign=1]", "longest[sign=-1]", "tfidf"}
    assert scores("r/0").value[0] != scores("r/1").value[0]
    assert cli("run", "--from", "r", "--config-dir", config_dir, "--out", "again")[0] == 0
    assert scores("again").equals(scores("r"))


@pytest.mark.parametrize("name", options("experiment"))
def test_each_built_in_experiment_names_its_data_sets_and_methods(name):
    values = compose_values([f"experiment={name}"])
    assert values["methods"]
    assert values["datasets"]
    assert all(is_named(entry["dataset"]) for entry in values["datasets"].values())


def test_methods_on_the_command_line_replace_an_experiments(cli, config_dir):
    (config_dir / "experiment").mkdir()
    (config_dir / "experiment" / "mine.yaml").write_text(
        "# @package _global_\ndefaults:\n  - override /methods: [singlerank, positionrank]\n"
        "methods: {singlerank: {window: 3}, positionrank: {window: 4}, "
        "wide: {method: textrank, window: 9}}\n"
    )
    assert cli("run", "experiment=mine", "--config-dir", config_dir, "--out", "all")[0] == 0
    assert set(scores("all").method) == {"singlerank", "positionrank", "wide"}
    assert (
        cli("run", "experiment=mine", "methods=[singlerank]", "--config-dir", config_dir, "--out", "one")[0]
        == 0
    )
    methods = yaml.safe_load(Path("one/config.yaml").read_text())["methods"]
    assert (list(methods), methods["singlerank"]["window"]) == (["singlerank"], 3)


def test_a_folder_resumes_its_own_configuration_and_refuses_another(cli):
    assert cli("run", "methods=[tfidf]", "--out", "r")[0] == 0
    first = result_bytes("r")
    assert cli("run", "methods=[tfidf]", "batch_size=3", "--out", "r")[0] == 0
    status, _, errors = cli("run", "methods=[singlerank]", "--out", "r")
    assert (status, result_bytes("r")) == (2, first)
    assert "different configuration (in: methods)" in errors


def test_no_file_that_a_run_writes_replaces_someone_elses(cli):
    cli("run", "methods=[kea]", "--out", "r")
    for name in (path.name for path in Path("r").iterdir()):
        mine = Path(f"with-{name}", name)
        mine.parent.mkdir()
        mine.write_text("mine")
        assert cli("run", "methods=[kea]", "--out", mine.parent)[0] == 2
        assert mine.read_text() == "mine"


def test_a_run_repeats_from_its_folder_and_names_what_changed(cli):
    records = sample_records()
    write_jsonl("d.jsonl", records)
    cli(
        "run",
        "--data",
        "d.jsonl",
        "methods=[singlerank,kea]",
        "candidates.max_words=2",
        "seed=3",
        "--out",
        "r",
    )
    status, _, errors = cli("run", "--from", "r", "cache=false", "--out", "again")
    assert (status, result_bytes("again")) == (0, result_bytes("r"))
    assert "warning" not in errors

    record = json.loads(Path("r/run.json").read_text())
    record["versions"]["numpy"] = "0.1"
    Path("r/run.json").write_text(json.dumps(record))
    write_jsonl("d.jsonl", records[1:])
    errors = cli("run", "--from", "r", "--out", "changed")[2]
    assert "numpy was 0.1" in errors
    assert "The data of d has changed" in errors


def test_a_run_folder_never_brings_code(cli):
    cli("run", "methods=[tfidf]", "--out", "r")
    Path("planted.py").write_text("open('ran', 'w')")
    config = yaml.safe_load(Path("r/config.yaml").read_text())
    Path("r/config.yaml").write_text(yaml.safe_dump({**config, "methods": {"x": {"_target_": "planted.X"}}}))
    status, _, errors = cli("run", "--from", "r")
    assert (status, Path("ran").exists()) == (2, False)
    assert "never brings code" in errors


def test_outside_systems_share_a_table_with_ours(cli):
    records = sample_records()
    write_jsonl(
        "=1+1.jsonl",
        [
            {"id": each["id"], "keyphrases": [gold[0] for gold in each["keyphrases"]]}
            for each in records[::-1]
        ],
    )
    Path("plain.txt").write_text("nothing; at all\n" * len(records))
    assert (
        cli(
            "score", "=1+1.jsonl", "plain.txt", KEYPHRASES, "methods=[tfidf]", "metrics=[F1@M]", "--out", "r"
        )[0]
        == 0
    )
    values = scores("r").set_index("method").value
    assert (values["'=1+1"], values["plain"]) == (1, 0)
    assert 0 < values["tfidf"] < 1
    assert cli("run", "--from", "r", "--out", "again")[0] == 0
    assert result_bytes("again") == result_bytes("r")


def test_missing_predictions_are_an_error_unless_allowed(cli):
    first, *others = sample_records()
    write_jsonl(
        "some.jsonl",
        [{"id": each["id"], "keyphrases": [gold[0] for gold in each["keyphrases"]]} for each in others],
    )
    status, _, errors = cli("score", "some.jsonl", KEYPHRASES)
    assert status == 2
    assert first["id"] in errors
    cli("score", "some.jsonl", KEYPHRASES, "metrics=[R@M]", "--allow-missing", "--out", "r")
    assert scores("r").value[0] == pytest.approx(len(others) / (len(others) + 1))
