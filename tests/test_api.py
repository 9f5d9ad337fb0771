import io
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hydra import initialize

import keybench as kb
from keybench.data.model import Document
from tests.helpers import sample_records

pytestmark = pytest.mark.usefixtures("workdir")
TEXTS = [record["text"][0] for record in sample_records()]


def test_a_corpus_and_its_texts_give_the_same_phrases():
    assert kb.extract(kb.analyze(TEXTS), "tfidf") == kb.extract(pd.Series(TEXTS), "tfidf")


def test_a_bare_string_is_one_text_and_no_texts_give_no_results():
    assert kb.extract(TEXTS[0]) == kb.extract(TEXTS[:1])
    assert kb.extract([]) == kb.summarize([]) == []


def test_a_missing_text_is_named():
    with pytest.raises(kb.InputError, match="Text 2 is nan"):
        kb.extract(["Rain.", float("nan")])


def test_a_corpus_keeps_its_language():
    with pytest.raises(kb.InputError, match="language 'en', not"):
        kb.extract(kb.analyze(TEXTS), language="de")


def test_threads_get_the_serial_results():
    methods = ["topicrank", "singlerank", "tfidf", "yake"] * 2
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda name: kb.extract(TEXTS, name), methods)) == [
            kb.extract(TEXTS, name) for name in methods
        ]


def test_compare_takes_functions_frames_and_variants_inside_a_hydra_application():
    def first_word(text):
        return text.split()[:1]

    frame = pd.DataFrame({"text": ["Tides rise.", "Moons wane."], "keywords": [["tide"], ["sun"]]})
    with initialize(version_base="1.3"):
        run = kb.compare(
            [first_word, "baselines", {"method": "singlerank", "window": 3}], frame, metrics=["P@1"]
        )
    assert list(run.scores.method) == ["first_word", "first_phrases", "tfidf", "singlerank"]
    assert run.per_document.query("method == 'first_word'").value.tolist() == [1, 0]
    assert r"first\_word" in run.to_latex()


def test_a_function_is_never_cached():
    answers = iter([["tide"], ["rock"]])
    data = [{"text": "Tides rise.", "keyphrases": ["tide"]}]

    def changing(text):
        return next(answers)

    assert [kb.compare([changing], data, metrics=["P@1"]).scores.value[0] for _ in range(2)] == [1, 0]


def test_list_order_is_the_ranking_whatever_the_scores():
    data = [{"text": "Tides and rocks.", "keyphrases": ["tide"]}]
    run = kb.compare(
        {"scored": lambda text: [("tide", 0.01), ("rock", 0.9)]},
        data,
        predictions={"held": [["tide", "rock"]]},
        metrics=["P@1"],
    )
    assert run.scores.value.tolist() == [1, 1]


def test_a_function_may_return_its_phrases_as_one_string():
    documents = [{"text": "The tide and the moon.", "keyphrases": ["tide", "moon"]}]
    run = kb.compare({"joined": lambda text: "tide; moon"}, documents, metrics=["F1@M"])
    assert run.scores.value.tolist() == [1]


@pytest.mark.parametrize("outputs", [[["tide"], ["extra"]], [], [{"tide", "moon"}]])
def test_held_predictions_must_fit_the_documents(outputs):
    with pytest.raises(kb.InputError, match="held"):
        kb.compare(datasets=[{"text": "Tides.", "keyphrases": ["tide"]}], predictions={"held": outputs})


def test_a_saved_run_opens_whole():
    run = kb.compare(["tfidf", "lead"], out="r", report={"plots": False})
    loaded = kb.load_run("r")
    assert loaded.scores.equals(run.scores)
    assert loaded.per_document.equals(run.per_document)
    assert (loaded.results.cells, loaded.results.examples) == (run.results.cells, run.results.examples)


def test_a_model_is_saved_and_loaded(workdir):
    model = kb.fit("kea", "sample_keyphrases")
    model.save("kea.npz")
    assert kb.extract(TEXTS, workdir / "kea.npz") == kb.extract(TEXTS, model)


def test_loading_a_model_never_unpickles(workdir):
    class Planted:
        def __reduce__(self):
            return open, (str(workdir / "ran"), "w")

    archive = io.BytesIO()
    np.savez(archive, weights=np.array([Planted()], object))
    for content in (archive.getvalue(), pickle.dumps(Planted())):
        (workdir / "m.npz").write_bytes(content)
        with pytest.raises(kb.InputError, match="not a keybench model"):
            kb.load_model("m.npz")
    assert not (workdir / "ran").exists()


def test_a_function_scores_as_its_output_does_however_long():
    output = ["rock"] * 60 + [f"thing {number}" for number in range(60)] + ["tide"]
    data = [{"text": "Tides.", "keyphrases": ["tide"]}]
    run = kb.compare({"function": lambda text: output}, data, predictions={"held": [output]}, metrics=["R@M"])
    assert run.scores.value.tolist() == [1, 1]


def test_held_predictions_may_come_by_id():
    data = [{"id": name, "text": "Text.", "summary": f"about {name}"} for name in "ab"]
    run = kb.compare(
        datasets=data, predictions={"held": {"b": "about b", "a": "about a"}}, metrics=["ROUGE-1-F"]
    )
    assert run.scores.value[0] == 1
    with pytest.raises(kb.InputError, match="ids that the data doesn't: 'c'"):
        kb.compare(datasets=data, predictions={"held": {"a": "x", "c": "y"}})
    partly = kb.compare(
        datasets=data, predictions={"held": {"a": "about a"}}, metrics=["ROUGE-1-F"], allow_missing=True
    )
    assert partly.scores.value[0] == 0.5


def test_training_data_need_not_have_the_datas_column_names():
    data = [{"Body text": "The tide rises.", "keyphrases": ["tide"]}]
    train = [{"text": "A moon shines on rocks.", "keyphrases": ["moon"]}]
    assert not kb.compare(["kea"], data, train=train, read={"text": "Body text"}).failures


def test_one_metric_never_changes_another():
    with pytest.raises(kb.InputError, match="top=200"):
        kb.compare(["tfidf"], metrics=["MAP", "P@200"])


def test_other_data_never_replaces_a_kept_run():
    kb.compare(["tfidf"], sample_records(), out="r", report={"plots": False})
    with pytest.raises(kb.InputError, match="different configuration"):
        kb.compare(["tfidf"], sample_records()[:3], out="r")


def test_a_summary_never_holds_the_title_even_from_a_corpus():
    records = [{"title": "The answer", "text": "Cats purr. Dogs bark."}]
    assert (
        kb.summarize(kb.analyze(records), "lead")
        == kb.summarize(records, "lead")
        == ["Cats purr.\nDogs bark."]
    )


@pytest.mark.parametrize("method", ["textrank", "coverage", "random", "mmr"])
def test_a_scrap_that_fits_is_no_summary(method):
    text = "The river " + "and the town " * 20 + "flooded the river town. See more."
    assert kb.summarize([text], method, words=20)[0].startswith("The river and")


def test_a_method_in_a_bundle_and_by_name_is_one_row():
    assert [cell.method for cell in kb.compare(["baselines", "tfidf"]).results.cells] == [
        "first_phrases",
        "tfidf",
    ]


def test_the_runs_seed_reaches_a_method_that_has_one():
    first, second = (kb.compare(["random"], seed=seed).scores.value[0] for seed in (0, 1))
    assert first != second


@pytest.mark.parametrize("wrap", [lambda table: table, lambda table: {"mine": table}, lambda table: [table]])
def test_a_dict_of_columns_scores_as_its_rows_do(wrap):
    records = sample_records()
    columns = {name: [record[name] for record in records] for name in records[0]}
    by_rows = kb.compare(["yake"], {"abstracts": records}).scores
    assert set(by_rows.dataset) == {"abstracts"}
    assert kb.compare(["yake"], wrap(columns)).scores.value.equals(by_rows.value)


def test_sections_count_towards_a_documents_limit():
    with pytest.raises(kb.InputError, match="characters"):
        kb.extract([Document("a", ("Tides.",), sections=(("Body", "tide " * 1_000_001),))], "yake")


@pytest.mark.parametrize(
    ("method", "change"),
    [
        ("kea", {"gold_count": True}),
        ("ranksvm", {"features": {"syntactic": False}}),
        ("ranksvm", {"c": 100}),
        ("tfidf", {"candidates": {"kind": "ngrams"}}),
    ],
)
def test_what_a_model_was_trained_with_cannot_change(method, change):
    with pytest.raises(kb.InputError, match=f"{next(iter(change))} was fixed"):
        kb.extract(TEXTS, kb.fit(method, "sample_keyphrases"), **change)


@pytest.mark.parametrize(
    ("method", "change"),
    [
        ("kea", {"drop_contained": False}),
        ("kpminer", {"least_count": 1, "cutoff": 20, "alpha": 1, "sigma": 2, "refined": 3}),
        ("fusion", {"k": 2, "short": 10, "long": 100}),
        ("single_tpr", {"candidates": {"kind": "ngrams"}, "window": 2, "damping": 0.5}),
        ("community_cluster", {"relatedness": "pmi", "max_terms": 10, "cut": False}),
        ("centroid", {"position": 0, "first_sentence": 0, "redundancy": 0}),
        ("coverage", {"word_weight": 2, "threshold": 0.1, "shortlist": 4, "min_words": 3}),
        ("stack_decoder", {"linear": 0, "similarity": "tfidf", "threshold": 0.05, "shortlist": 4}),
    ],
)
def test_a_change_that_a_model_allows_gives_what_training_with_it_does(method, change):
    task = "summaries" if method in ("centroid", "coverage", "stack_decoder") else "keyphrases"
    apply, texts = kb.summarize if task == "summaries" else kb.extract, sample_records(task)
    model, trained_so = (kb.fit(method, f"sample_{task}", **given) for given in ({}, change))
    assert apply(texts, model, **change) == apply(texts, trained_so) != apply(texts, model)
