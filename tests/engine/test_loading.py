"""What the readers decide is stated, every `read` setting acts, and large training files stream."""

import gzip
import pickle
from collections.abc import Sequence

import pandas as pd
import pytest

import keybench as kb
from keybench.data.read import streams
from keybench.data.read.columns import ReadOptions
from keybench.engine.loading import source
from keybench.errors import InputError
from tests.data import real_files as files
from tests.helpers import sample_records, save, write_jsonl

RECORDS = sample_records()[:8]
RUSSIAN = {"id": "ru", "text": "Луна вызывает приливы и отливы.", "keyphrases": ["приливы"]}


def notes_of(run):
    return " ".join(run.results.datasets[0].notes)


def test_each_decision_is_in_the_run_and_its_report(workdir):
    rows = [
        ["Abstract", "Author Keywords"],
        ["The café in Zürich charges “too much”.\nKeywords: café; prices", "café; prices"],
        ["Tides rise twice a day.", "tides; moon"],
    ]
    path = save(workdir / "mine.csv", files.table(rows).encode("cp1252"))
    kb.compare(["tfidf"], [path], out=workdir / "run", report={"plots": False})
    report = (workdir / "run" / "report.md").read_text("utf-8")
    for stated in (
        "Windows-1252",
        "'Author Keywords'",
        "split at ';'",
        "list of keywords in 1 of the 2 texts",
    ):
        assert stated in notes_of(kb.load_run(workdir / "run"))
        assert stated in report


@pytest.mark.parametrize(
    ("data", "setting"),
    [
        *(("sample_keyphrases", each) for each in ("text=abstract", "id=x", "encoding=gbk", "lines=true")),
        ("sample_summaries", "keyword_lines=true"),
        *(("mine.jsonl", each) for each in ("sheet=one", "separator=x", "lines=true", "predictions=x")),
        ("mine.parquet", "encoding=gbk"),
    ],
)
def test_a_read_setting_that_nothing_uses_is_refused(data, setting, cli, workdir):
    write_jsonl(workdir / "mine.jsonl", RECORDS)
    pd.DataFrame(RECORDS).to_parquet(workdir / "mine.parquet")
    status, _, error = cli(
        "run", *(["--data", data] if "." in data else [f"datasets=[{data}]"]), f"read.{setting}"
    )
    assert status == 2
    assert f"read.{setting.partition('=')[0]} is set, but" in error


def test_training_and_extracting_refuse_idle_settings_too(cli, workdir):
    with pytest.raises(InputError, match=r"read\.sheet is set"):
        kb.fit("kea", RECORDS, read={"sheet": "one"})
    assert (
        "read.text is set" in cli("extract", save(workdir / "a.txt", "Tides rise."), "--column", "text=x")[2]
    )


def test_a_read_setting_beside_a_standard_set_is_for_the_training_file(workdir):
    train = [
        {"words": each["text"], "keyphrases": each["keyphrases"]} for each in sample_records(split="train")
    ]
    run = kb.compare(["kea"], ["sample_keyphrases"], train=train, read={"text": "words"}, limit=2)
    assert "text from 'words'" in " ".join(run.results.cells[0].notes)


def test_one_text_in_another_script_is_named_and_can_be_counted(workdir):
    with pytest.raises(InputError, match=r"1 of the 9 documents .* 'ru'.*--language en"):
        kb.compare(["tfidf"], [*RECORDS, RUSSIAN])
    run = kb.compare(["tfidf"], [*RECORDS, RUSSIAN], language="en")
    assert run.results.datasets[0].documents == 9
    assert "1 of the 9 documents in data is in another script: 'ru'" in notes_of(run)
    with pytest.raises(InputError, match=r"Cyrillic script.*--language"):
        kb.compare(["tfidf"], [RUSSIAN], language="en")


def test_markers_in_the_data_are_no_words(workdir):
    record = {
        "text": "Tidal turbines <eos> They spin.",
        "keyphrases": "tidal turbines;<peos>;renewable energy",
    }
    run = kb.compare(
        [], [record], predictions={"a": [["tidal turbines", "renewable energy"]]}, metrics=["F1@M"]
    )
    assert run.scores.value.tolist() == [1]
    record = {"text": "The river rose.", "summary": "<t> the river rose . </t>"}
    run = kb.compare([], [record], predictions={"a": ["t cats like milk"]}, metrics=["ROUGE-1-F"])
    assert run.scores.value.tolist() == [0]


def test_the_generation_sets_hide_their_keyword_lists_and_keep_their_present_phrases(shared, workdir):
    seen = []
    outputs = (shared / "reference" / "generation" / "nus-1234.txt").read_text("utf-8").splitlines()
    run = kb.compare({"spy": lambda text: seen.append(text) or []}, ["nus_gen"], predictions={"a": outputs})
    assert len(seen) == 211 and not any("keywords presence , physiology" in text for text in seen)
    scores = run.scores[run.scores.method == "a"].value * 100
    assert scores.tolist() == pytest.approx([37.801, 44.057, 1.434, 2.353], abs=0.01)


PAPERS = [
    files.Paper(f"Title {n}", f'Tides, "they" say, rise {n} times. Keywords: tides; moon', ["tides", "moon"])
    for n in range(60)
]
LARGE = {
    "a.jsonl": files.json_lines(PAPERS),
    "a.jsonl.gz": gzip.compress(files.json_lines(PAPERS).encode()),
    "a.csv": files.scopus([each._replace(text=each.text.replace(" ", "\n", 3)) for each in PAPERS]),
    "a.parquet": pd.DataFrame(PAPERS).rename(columns={"phrases": "keywords"}).to_parquet(),
    "lines": files.aligned(PAPERS, "train.source", "train.target"),
    "shards": {"1.jsonl": files.json_lines(PAPERS[:25]), "2.jsonl": files.json_lines(PAPERS[25:])},
}


@pytest.mark.parametrize("name", LARGE)
def test_a_large_training_file_streams_the_documents_that_it_holds(name, tmp_path, monkeypatch):
    path = save(tmp_path / name, LARGE[name])
    held = source(path, ReadOptions()).documents
    monkeypatch.setattr(streams, "HELD_BYTES", 100)
    monkeypatch.setattr(streams, "BLOCK_BYTES", 500)
    streamed = pickle.loads(pickle.dumps(source(path, ReadOptions()).documents))
    assert not isinstance(streamed, Sequence)
    assert list(streamed) == list(streamed) == held
    assert len(held) == 60 and not any("moon" in each.text for each in held)


def test_a_fault_late_in_a_stream_names_its_place(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "HELD_BYTES", 100)
    monkeypatch.setattr(streams, "BLOCK_BYTES", 1)
    with pytest.raises(InputError, match=r"a.jsonl \(counting from line 61\), line 1: not valid JSON"):
        list(source(save(tmp_path / "a.jsonl", LARGE["a.jsonl"] + '{"text"\n'), ReadOptions()).documents)
