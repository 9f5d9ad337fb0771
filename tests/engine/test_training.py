import random
from dataclasses import dataclass
from pathlib import Path

import pytest

import keybench as kb
from keybench.data.model import Document
from keybench.engine import analysis, material
from keybench.engine.overlap import Overlap
from keybench.engine.sources import Source
from keybench.methods.base import Oracle
from keybench.methods.registry import method_classes, method_names
from keybench.text.analysis import Analyzer
from tests.helpers import read_jsonl, sample_records

pytestmark = pytest.mark.usefixtures("workdir")
seen = []


@dataclass(frozen=True)
class Spy(kb.KeyphraseMethod):
    reads: str = "gold"

    @property
    def learns(self):
        return self.reads

    def fit(self, training):
        documents = [document for _, batch in training for document in batch]
        seen.append(documents)
        return kb.State(texts=[document.item("keyphrases").text for document in documents])

    def score(self, corpus, candidates, state):
        assert self.reads == "texts" or not {item.text for item in corpus.items} & {*state["texts"]}
        return candidates.length


@pytest.fixture(autouse=True)
def _forget():
    seen.clear()


def predictions(run):
    return {path.name: read_jsonl(path) for path in Path(run.folder).rglob("predictions/*/*.jsonl")}


@pytest.mark.parametrize("task", ["keyphrases", "summaries"])
def test_scrambled_test_gold_changes_no_prediction(task):
    kinds = {name: method_classes(name).get(task) for name in method_names()}
    methods = [
        name
        for name, kind in kinds.items()
        if kind and kind.placement == "anywhere" and not kind.extra and not issubclass(kind, Oracle)
    ]
    records, train = sample_records(task)[:8], sample_records(task, "train")
    scrambled = [
        {**record, task: [f"junk {number}", record["title"] or "none"]}
        for number, record in enumerate(records)
    ]
    first, second = (kb.compare(methods, data, train=train, cache=False) for data in (records, scrambled))
    assert len(predictions(first)) == len(methods)
    assert predictions(first) == predictions(second)
    assert not first.scores.equals(second.scores)


def test_without_training_data_each_document_is_predicted_by_a_fit_that_never_saw_it():
    records = sample_records()
    run = kb.compare([Spy()], [*records, {**records[0], "id": "copy"}], batch_size=6)
    assert not run.failures
    assert (len(seen), run.results.cells[0].marks) == (5, ["supervised", "cross-validated"])
    assert [line["id"] for line in predictions(run)["Spy.jsonl"]] == [
        *(record["id"] for record in records),
        "copy",
    ]


def test_the_seed_deals_the_folds():
    for seed in (0, 0, 1):
        kb.compare([Spy()], sample_records(), seed=seed)
    assert seen[:5] == seen[5:10] != seen[10:]


def test_training_items_that_repeat_evaluated_ones_are_dropped_and_counted():
    records, train = sample_records(), sample_records(split="train")
    reworded = {
        **records[1],
        "id": "near",
        "title": "",
        "text": records[1]["text"][0].upper().replace(" THE ", " A ", 1),
    }
    run = kb.compare([Spy()], records, train=[*train, {**records[0], "id": "same"}, reworded])
    assert run.results.cells[0].dropped_from_training == 2
    assert [document.id for document in seen[0]] == [record["id"] for record in train]


def test_training_on_the_evaluated_data_is_a_failure_and_not_a_score():
    run = kb.compare(["kea"], sample_records(), train=sample_records())
    assert "repeat evaluated ones" in run.failures["data", "kea"]


def test_corpus_statistics_come_without_gold_from_the_background_the_training_split_or_the_texts():
    records = sample_records()
    runs = [
        kb.compare([Spy(reads="texts")], "sample_keyphrases", background=records[:3]),
        kb.compare([Spy(reads="texts")], "sample_keyphrases"),
        kb.compare([Spy(reads="texts")], records),
    ]
    assert [run.results.cells[0].fitted_on for run in runs] == [
        "data",
        "sample_keyphrases/train",
        "the evaluated texts",
    ]
    assert len(seen[0]) == 3
    assert all(document.keyphrases is None for documents in seen for document in documents)


def test_a_method_that_can_learn_works_without_any_gold():
    run = kb.compare(
        ["coverage"], [{"text": record["text"]} for record in sample_records("summaries")], task="summaries"
    )
    assert all(line["summary"] for line in predictions(run)["coverage.jsonl"])


@pytest.mark.parametrize("seed", range(5))
def test_overlap_finds_light_edits_and_excerpts_but_not_texts_of_the_same_words(seed):
    chance = random.Random(seed)
    words = [f"w{chance.randrange(300)}" for _ in range(200)]
    overlap = Overlap([Document("test", (" ".join(words),))], "keyphrases")
    edited = ["changed" if place % 25 == 0 else word for place, word in enumerate(words)]
    for text, repeats in (
        (edited, True),
        (words[50:90], True),
        (chance.sample(words, 200), False),
        ([], False),
    ):
        assert overlap.repeats(Document("train", (" ".join(text),))) is repeats


def test_the_pairs_that_leak_into_lcsts_are_found(shared):
    from keybench.data.catalog.named_sets import load_dataset
    from keybench.data.read.user import read_documents

    test = load_dataset("lcsts").documents
    overlap, train = Overlap(test, "summaries"), read_documents(shared / "data/local/lcsts/part2.jsonl")
    kept = [document for document in train if not overlap.repeats(document)]
    assert not {each.sources for each in kept} & {each.sources for each in test}
    assert not {each.summaries for each in kept} & {each.summaries for each in test}
    assert 67 <= len(train) - len(kept) < 150


def test_a_large_stream_is_read_once_and_not_held(monkeypatch):
    monkeypatch.setattr(material, "_CHARACTERS_IN_MEMORY", 100)
    documents = [
        Document(str(number), ("Tides.",), sections=(("Body", "tide " * 30),), keyphrases=(("tide",),))
        for number in range(2500)
    ]
    passes = []
    stream = material.Stream(lambda: passes.append(1) or iter(documents))
    large = material.Material(Source("long", stream), "keyphrases", ())
    assert list(zip(large.documents, large.documents, strict=True)) == [(each, each) for each in documents]
    assert (large.size, large.is_small, len(passes)) == (2500, False, 1)


def test_only_the_sample_that_a_method_takes_of_a_large_set_is_tagged(monkeypatch):
    tagged, tag = [], Analyzer.tag
    monkeypatch.setattr(
        Analyzer, "tag", lambda self, corpus: tagged.extend(corpus.items) or tag(self, corpus)
    )
    monkeypatch.setattr(material, "_CHARACTERS_IN_MEMORY", 100)
    kb.fit("topical_pagerank", "sample_keyphrases", sample=3)
    assert len(tagged) == 3


def test_tags_beyond_those_held_come_from_the_cache(monkeypatch):
    whole = kb.fit("ranksvm", "sample_keyphrases", cache=False).state.to_bytes()
    monkeypatch.setattr(analysis, "_TAG_BYTES_KEPT", 0)
    assert kb.fit("ranksvm", "sample_keyphrases").state.to_bytes() == whole


def test_a_fit_on_a_named_set_gives_the_model_that_a_run_scores(shared):
    run = kb.compare(["kea"], "inspec", cache=False)
    kb.fit("kea", "inspec", cache=False).save("kea.npz")
    assert Path("kea.npz").read_bytes() == (run.folder / "models/inspec/kea.npz").read_bytes()


def test_a_stopped_fit_finds_its_checkpoints_again():
    @dataclass(frozen=True)
    class Resumes(Spy):
        version = "1"

        def fit(self, training):
            if not (training.workspace / "step").exists():
                (training.workspace / "step").write_text("7")
                raise KeyboardInterrupt
            return kb.State(step=(training.workspace / "step").read_text())

    with pytest.raises(KeyboardInterrupt):
        kb.fit(Resumes(), "sample_keyphrases")
    assert kb.fit(Resumes(), "sample_keyphrases").state == {"step": "7"}
