"""`span_ranker` and `sentence_ranker`."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import keybench as kb
from keybench.data.model import Document
from keybench.data.tasks import Budget
from keybench.errors import InputError
from keybench.methods.neural.windows import Choices, cuts, windows_of
from keybench.methods.registry import create_method
from tests import tiny_models
from tests.helpers import corpus_of, predict, training_of, write_jsonl
from tests.methods.neural.toys import watched, weights
from tests.tiny_models import torch

ONE_SENTENCE = Budget(1, "sentences")
WORDS = ["tide", "sea", "wave", "power", "water", "river", "energy", "wind"]


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return tiny_models.encoder(tmp_path_factory.mktemp("bert"))


def marked(count, seed=0, sentences=4):
    """Sentences of like words and lengths, of which one has "moon". It is the summary, and "moon" the keyphrase."""
    rng, documents = random.Random(seed), []
    for number in range(count):
        lines = [[*rng.sample(WORDS, 4), rng.choice("bcdfg")] for _ in range(sentences)]
        chosen = rng.randrange(sentences)
        lines[chosen][rng.randrange(4)] = "moon"
        texts = [f"{' '.join(line).capitalize()}!" for line in lines]
        gold = {"summaries": (texts[chosen],), "keyphrases": (("moon",),)}
        documents.append(Document(f"d{number}", (" ".join(texts),), **gold))
    return documents


def ranker(task, model, **parameters):
    name = "span_ranker" if task == "keyphrases" else "sentence_ranker"
    return create_method(task, name, {"model": model, "learning_rate": 0.003, **parameters})


@pytest.fixture(scope="module")
def trained(bert):
    methods = ranker("keyphrases", bert, epochs=1), ranker("summaries", bert, epochs=5, dropout=0)
    return {each.task: (each, each.fit(training_of(marked(200), each.task))) for each in methods}


@given(st.lists(st.integers(1, 30), min_size=1, max_size=12), st.integers(1, 20))
def test_windows_divide_only_the_sentences_that_are_too_long(lengths, room):
    bounds = np.cumsum([0, *lengths])
    found = cuts(bounds[:-1], int(bounds[-1]), room)
    assert (found[0], found[-1]) == (0, bounds[-1])
    assert all(0 < size <= room for size in np.diff(found))
    assert all(lengths[np.searchsorted(bounds, cut) - 1] > room for cut in set(found) - set(bounds))


def test_each_span_points_at_its_own_pieces():
    tokenizer = tiny_models.tokenizer(64)
    corpus = corpus_of(["The seawall holds. Wave power 42 is cheap! " * 3, "", "Moon (and tide)."])
    tokens = np.arange(len(corpus.start))
    windows = list(
        windows_of(Choices(corpus, np.zeros((len(tokens), 0)), tokens, tokens + 1, tokens), tokenizer, 24)
    )
    read = [
        tokenizer.decode(window.pieces[first : last + 1])
        for window in windows
        for first, last in zip(window.first, window.last, strict=True)
    ]
    assert read == [text.lower() for text in corpus.texts_of(tokens, tokens + 1)]
    assert np.concatenate([window.choice for window in windows]).tolist() == tokens.tolist()
    assert len(windows) > 3
    assert all(len(each.pieces) <= 24 and each.pieces[0] == tiny_models.CLS for each in windows)


def test_a_phrase_has_the_mean_odds_of_its_occurrences():
    from keybench.methods.neural.span_network import pooled

    odds = torch.tensor([1.0, 1e-30, 3.0, 5.0]).log()
    assert pooled(odds, torch.tensor([0, 1, 0, 2]), 3).exp().tolist() == pytest.approx([2, 1e-30, 5], 1e-4, 0)


def test_the_encoder_learns_what_no_feature_shows(trained):
    method, state = trained["summaries"]
    documents = marked(20, seed=1)
    summaries = predict(method, documents, state, budget=ONE_SENTENCE)
    assert sum("moon" in summary.text.lower() for summary in summaries) >= 18  # 5 by chance


def test_a_keyphrase_is_found_far_past_the_first_window(trained):
    method, state = trained["keyphrases"]
    text = "Wave power b! River water c! " * 60 + "Tide moon sea wind d!"
    [phrases] = predict(method, [text], state)
    assert (phrases[0].text, phrases[0].spans) == ("moon", ((len(text) - 16, len(text) - 12),))


def test_a_score_hardly_depends_on_the_batch(trained):
    method, state = trained["keyphrases"]
    texts = [*marked(2, seed=1), *marked(1, seed=2, sentences=30)]
    for text, together in zip(texts, predict(method, texts, state), strict=True):
        [alone] = predict(method, [text], state)
        assert [each.score for each in alone] == pytest.approx([each.score for each in together], abs=1e-4)


ODD = ["", " . ", "Volcanoes.", "\u200b\x00 [SEP] tide \ud800 moon", "x" * 3000, "潮汐 🌊 moon"]


def test_odd_texts(trained):
    method, state = trained["keyphrases"]
    found = [[phrase.text for phrase in phrases] for phrases in predict(method, ODD, state)]
    assert (found[:3], found[3][0], found[5][0]) == ([[], [], ["Volcanoes"]], "moon", "moon")
    method, state = trained["summaries"]
    assert [summary.text for summary in predict(method, ODD, state)][:3] == ["", "", "Volcanoes."]


def test_a_summary_leaves_out_a_near_repeat(trained):
    method, state = trained["summaries"]
    text = "The moon pulls ocean tides. Rivers give power. The moon pulls ocean tides daily. Waves are high."
    for threshold, moons in ((0.5, 1), (1.0, 2)):
        [summary] = predict(
            replace(method, threshold=threshold), [text], state, budget=Budget(4, "sentences")
        )
        assert summary.text.count("moon") == moons


@pytest.mark.parametrize("architecture", ["t5", "bart", "chat"])
def test_other_kinds_of_model_serve_as_the_encoder(architecture, tmp_path):
    method = ranker("summaries", getattr(tiny_models, architecture)(tmp_path), epochs=1, window=16)
    state = method.fit(training_of(marked(8), "summaries"))
    [summary] = predict(method, marked(1, seed=1), state, budget=ONE_SENTENCE)
    assert len(summary.text.split()) == 5


def test_only_the_layers_that_learn_are_stored(bert):
    for layers, stored in ((0, set()), (1, {"1"}), (9, {"0", "1"})):
        state = ranker("summaries", bert, layers=layers, epochs=1).fit(training_of(marked(4), "summaries"))
        assert {name.split(".")[4] for name in state if name.startswith("network.encoder")} == stored


def test_chinese(bert):
    topics = ["潮汐", "海浪", "风力", "河流", "月球", "电网"]
    documents = [
        Document("", (f"本文研究{each}。结果表明方法有效。",), keyphrases=((each,),)) for each in topics
    ]
    method = ranker("keyphrases", bert, epochs=10, patience=10)
    state = method.fit(training_of(documents, language="zh"))
    assert predict(method, ["本文研究火山。结果表明方法有效。"], state, "zh")[0][0].text == "火山"


@pytest.mark.parametrize("task", ["keyphrases", "summaries"])
def test_gold_that_matches_nothing_is_refused(task, bert):
    documents = [replace(each, keyphrases=(("zebra",),), summaries=("Zebra.",)) for each in marked(4)]
    with pytest.raises(InputError, match="nothing to learn from"):
        ranker(task, bert).fit(training_of(documents, task))


def test_a_model_needs_the_very_encoder_that_it_started_from(trained, tmp_path):
    method, state = trained["summaries"]
    other = tiny_models.encoder(tmp_path / "other", initializer_range=0.1)
    with pytest.raises(InputError, match="doesn't hold the files of"):
        predict(replace(method, model=other), ["Tide."], state)
    moved = tiny_models.encoder(tmp_path / "moved")
    assert predict(replace(method, model=moved), marked(2), state) == predict(method, marked(2), state)


def records(task):
    return [{"id": each.id, "text": each.sources[0], task: each.gold(task)} for each in marked(40)]


@pytest.mark.parametrize(
    ("task", "name", "command"),
    [("keyphrases", "span_ranker", "extract"), ("summaries", "sentence_ranker", "summarize")],
)
def test_train_goes_on_after_ctrl_c_and_saves_a_model(task, name, command, bert, cli, workdir):
    write_jsonl("train.jsonl", records(task))
    train = ["train", "train.jsonl", "--method", name, "--set", f"model={bert}", "--set", "epochs=2"]
    with watched() as every_step:
        assert cli(*train, "--out", "unbroken.npz", "--no-cache")[0] == 0
    with watched(interrupt_after=13):
        assert cli(*train, "--out", "resumed.npz")[0] == 130
    with watched() as steps:
        assert cli(*train, "--out", "resumed.npz")[0] == 0
    assert len(steps) == len(every_step) - 13
    assert weights(kb.load_model("resumed.npz").state) == weights(kb.load_model("unbroken.npz").state)
    assert not list(workdir.rglob("*.safetensors"))
    status, output, _ = cli(command, "train.jsonl", "--model", "resumed.npz", "--json")
    assert (status, len([json.loads(line) for line in output.splitlines()])) == (0, 40)


def test_a_run_goes_on_after_ctrl_c(bert, cli):
    write_jsonl("train.jsonl", records("keyphrases"))
    run = [
        "run",
        "datasets=[sample_keyphrases]",
        "limit=2",
        "--train",
        "train.jsonl",
        "methods=[span_ranker]",
    ]
    run += [f"methods.span_ranker.model={bert}", "methods.span_ranker.epochs=1", "--out", "run"]
    with watched(interrupt_after=7):
        assert cli(*run)[0] == 130
    with watched() as steps:
        assert cli(*run)[0] == 0
    assert len(steps) == 10 - 7
