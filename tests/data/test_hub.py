"""Data sets on the Hugging Face hub, through the real client and a stand-in for the hub."""

import gzip
import io
import json
import logging

import pyarrow as pa
import pytest
from pyarrow import parquet

from keybench.data.catalog.hub_layout import layout_of
from keybench.data.catalog.hub_sets import hub_data, hub_training
from keybench.data.catalog.named_sets import builtin_names, load_dataset, manifest
from keybench.data.read.columns import ReadOptions
from keybench.errors import InputError
from tests.hub_stand_in import serving

constants = pytest.importorskip("huggingface_hub.constants")

OPTIONS = ReadOptions()


def papers(count, word="tidal"):
    return [
        {
            "id": f"{word}{number}",
            "title": "Power from the sea",
            "abstract": f"The {word} turbines of site {number} turn ocean currents into electricity.",
            "keyphrases": [f"{word} turbines", "ocean currents"],
        }
        for number in range(count)
    ]


def as_parquet(records):
    parquet.write_table(pa.Table.from_pylist(records), file := io.BytesIO())
    return file.getvalue()


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def ids(documents):
    return [document.id for document in documents]


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with serving() as hub:
        endpoint = f"http://127.0.0.1:{hub.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", endpoint + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield hub


@pytest.mark.parametrize(
    "files",
    [
        {"data/test-00000-of-00001.parquet": as_parquet(papers(3))},
        {
            "test-00001-of-00002.parquet": as_parquet(papers(3)[2:]),
            "test-00000-of-00002.parquet": as_parquet(papers(2)),
        },
        {"test.json": as_lines(papers(3)), "dataset_infos.json": b"{}", "statistics.json": b"{}"},
        {"test/a.jsonl.gz": gzip.compress(as_lines(papers(3))), "train/a.jsonl": as_lines(papers(1))},
        {"papers.json": json.dumps(papers(3), indent=1).encode()},
        {"test.csv": b"id,text,keywords\ntidal0,A.,a\ntidal1,B.,b\ntidal2,C.,c\n"},
        {"test.parquet": as_parquet(papers(3)), "test.jsonl": as_lines(papers(3))},
    ],
    ids=lambda files: " ".join(files),
)
def test_each_layout_gives_the_documents_and_names_its_commit(hub, files):
    commit = hub.push("lab/tides", files)
    data = hub_data("hf://lab/tides", OPTIONS)
    assert (data.name, ids(data.documents)) == ("tides", ["tidal0", "tidal1", "tidal2"])
    assert f"hf://lab/tides@{commit}/default/" in data.notes[0]


def test_an_address_chooses_the_configuration_split_and_revision(hub):
    names = [
        f"{language}/{split}-00000-of-00001.parquet"
        for language in ("en", "fr")
        for split in ("validation", "test")
    ]
    first = hub.push("lab/tides", {name: as_parquet(papers(1, name[:4])) for name in names})
    hub.push("lab/tides", {"test.jsonl": as_lines(papers(1, "new"))})
    for rest, expected in {
        "": "new0",
        f"@{first}/fr": "fr/t0",
        f"@{first}/en/dev": "en/v0",
        "/test.jsonl": "new0",
    }.items():
        assert ids(hub_data(f"hf://datasets/lab/tides{rest}", OPTIONS).documents) == [expected]
    for rest, message in {
        f"@{first}": "several configurations: en, fr",
        "/tset": "Did you mean 'test'",
        "@v9": "RevisionNotFound",
    }.items():
        with pytest.raises(InputError, match=message):
            hub_data(f"hf://lab/tides{rest}", OPTIONS)


def test_the_card_says_which_files_are_which():
    files = ["a/held.csv", "a/x/held.csv", "a/rest-1.csv", "a/rest-2.csv", "b/test.csv"]
    stated = [{"split": "test", "path": "a/held.*"}, {"split": "train", "path": ["a/rest-*"]}]
    card = {
        "configs": [
            {"config_name": "a", "data_files": stated, "default": True},
            {"config_name": "b", "data_dir": "b"},
        ]
    }
    splits = {"test": ["a/held.csv"], "train": ["a/rest-1.csv", "a/rest-2.csv"]}
    assert layout_of(files, card) == {"a": splits, "default": splits, "b": {"test": ["b/test.csv"]}}


def test_a_loading_script_is_never_fetched_and_its_parquet_copy_is_read(hub):
    hub.push("lab/tides", {"tides.py": b"raise SystemExit", "data.tar.gz": b""})
    with pytest.raises(InputError, match="only a loading script, which keybench never runs"):
        hub_data("hf://lab/tides", OPTIONS)
    commit = hub.push("lab/tides", {"raw/test/0000.parquet": as_parquet(papers(2))}, "refs/convert/parquet")
    assert f"@{commit}/raw/test" in hub_data("hf://lab/tides", OPTIONS).notes[0]
    assert set(hub.downloads) == {".gitattributes", "raw/test/0000.parquet"}


def test_files_are_downloaded_only_as_far_as_they_are_read(hub):
    shards = {
        f"{split}-0000{number}-of-00002.parquet": as_parquet(papers(3, f"{split}{number}"))
        for split in ("train", "test")
        for number in (0, 1)
    }
    hub.push("lab/tides", shards)
    data = hub_data("hf://lab/tides", OPTIONS, limit=2)
    assert hub.downloads[1:] == ["test-00000-of-00002.parquet"]
    assert next(iter(data.train)).keyphrases[0] == ("train0 turbines",)
    assert list(data.train) == list(hub_training("hf://lab/tides", OPTIONS)[1])
    assert len(set(ids(data.train))) == 6
    assert hub_data("hf://lab/tides/train", OPTIONS).train is None


@pytest.mark.parametrize("outage", ["offline", "server errors"])
def test_a_cached_set_needs_no_hub(hub, monkeypatch, outage):
    hub.push("taln-ls2n/kp20k", {"kp20k.py": b"", "test.json": as_lines(papers(2)), "train.json": b""})
    online = load_dataset("kp20k")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", outage == "offline")
    hub.failures = [503] * 100
    offline = load_dataset("kp20k")
    assert (offline.documents, offline.notes) == (online.documents, online.notes)


@pytest.mark.parametrize("status", [429, 503])
def test_a_passing_fault_is_tried_again(hub, status):
    hub.push("lab/tides", {"test.jsonl": as_lines(papers(2))})
    hub.failures = [status]
    assert len(hub_data("hf://lab/tides", OPTIONS).documents) == 2


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("hf://tides", "not hf://OWNER/NAME"),
        ("hf://lab/none", "Check its name"),
        ("hf://lab/tides", "is damaged"),
    ],
)
def test_a_wrong_address_or_a_damaged_file_is_explained(hub, address, message):
    hub.push("lab/tides", {"test.parquet": as_parquet(papers(2))[:-20]})
    with pytest.raises(InputError, match=message):
        hub_data(address, OPTIONS)


@pytest.mark.parametrize("name", [name for name in builtin_names() if manifest(name).hub])
def test_a_named_set_reads_its_columns_and_checks_its_count(hub, name, caplog):
    facts = manifest(name)
    cells = {
        "id": "a",
        "title": "Tides",
        "text": "Tides  rise.",
        "keyphrases": ["tide"],
        "summary": "Up . \n Down .",
    }
    record = {column: cells[role] for role, column in facts.hub.columns.items()}
    folder = facts.hub.configuration or "data"
    files = {
        f"{folder}/{split}-00000-of-00001.parquet": as_parquet([record]) for split in ("validation", "train")
    }
    commit = hub.push(
        facts.hub.repository, files | ({"other/validation.jsonl": b""} if facts.hub.configuration else {})
    )
    with caplog.at_level(logging.INFO, "keybench"):
        dataset, _ = load_dataset(name, "dev"), load_dataset(name, "dev")
    (document,) = dataset.documents
    assert document.sources == ("Tides rise.",)
    assert document.gold(dataset.task) in ((("tide",),), ("Up .\nDown .",))
    assert list(dataset.train) == [document]
    assert commit in dataset.notes[-2]
    assert f"has 1 dev items where the published one has {facts.splits['dev']:,}" in dataset.notes[-1]
    assert caplog.text.count(facts.terms) == 1


@pytest.mark.parametrize(
    ("record", "message"),
    [({"id": 1, "text": "A."}, "lacks 'title'"), (papers(1)[0] | {"keyphrases": "a;b"}, "no list")],
)
def test_a_named_set_with_other_columns_is_refused(hub, record, message):
    hub.push("taln-ls2n/kp20k", {"test.parquet": as_parquet([record])})
    with pytest.raises(InputError, match=f"{message}.*--data hf://taln-ls2n/kp20k"):
        load_dataset("kp20k")


@pytest.mark.parametrize("data", [["datasets=[kp20k]"], ["--data", "hf://taln-ls2n/kp20k"]])
def test_a_limited_run_of_untrained_methods_never_touches_the_training_split(hub, cli, workdir, data):
    commit = hub.push(
        "taln-ls2n/kp20k", {"test.json": as_lines(papers(9)), "train.json": as_lines(papers(9, "wind"))}
    )
    status, out, _ = cli("run", *data, "--out", "run", "methods=[tfidf,textrank]", "limit=3")
    assert (status, hub.downloads[1:]) == (0, ["test.json"])
    assert "first 3" in out
    assert commit in (workdir / "run" / "run.json").read_text()
