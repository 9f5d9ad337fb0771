"""`embedrank`, `keybert`, `promptrank` and `mderank`."""

import time

import numpy as np
import pytest

import keybench as kb
from keybench.data.catalog.named_sets import load_documents
from keybench.data.tasks import Budget
from keybench.errors import InputError
from keybench.methods.keyphrase.embedrank import EmbedRank
from keybench.methods.keyphrase.fusion import Fusion
from keybench.methods.keyphrase.keybert import KeyBert
from keybench.methods.keyphrase.mderank import MdeRank
from keybench.methods.keyphrase.promptrank import PromptRank
from keybench.methods.keyphrase.shared.diversity import marginal_relevance
from tests import tiny_models
from tests.helpers import corpus_of, predict
from tests.tiny_models import transformers

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
TEXT = (
    "Wind power is cheap. The sea has Wave power, and the moon drives wave power in a seawall near the river."
)
OTHER = "A very long noun phrase changes the water."


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return tiny_models.encoder(tmp_path_factory.mktemp("bert"), window=128)


@pytest.fixture(scope="module")
def t5(tmp_path_factory):
    return tiny_models.t5(tmp_path_factory.mktemp("t5"), window=128)


@pytest.fixture(params=[EmbedRank, KeyBert, MdeRank, PromptRank])
def method(request, bert, t5):
    return request.param(model=t5 if request.param is PromptRank else bert)


def scores(method, text, **arguments):
    return {phrase.text: phrase.score for phrase in predict(method, [text], **arguments)[0]}


def places(text):
    candidates = PromptRank().candidates.select(corpus_of([text]))
    return dict(zip(candidates.texts, (candidates.position - 1).tolist(), strict=True))


def test_a_document_scores_the_same_in_any_batch(method):
    *_, empty, stop_words, together = predict(method, [OTHER, "", "It is so.", TEXT])
    assert (empty, stop_words) == ([], [])
    assert {each.text: each.score for each in together} == pytest.approx(scores(method, TEXT), 1e-5, 1e-5)
    assert predict(method, ["", " . "]) == [[], []]


def test_phrases_are_ranked_with_spans_that_point_at_them(method):
    [phrases] = predict(method, [TEXT])
    assert len(phrases) > 4
    assert [each.score for each in phrases] == sorted((each.score for each in phrases), reverse=True)
    assert all(TEXT[slice(*span)].lower() == each.text.lower() for each in phrases for span in each.spans)


def test_a_text_that_is_not_read_in_full_is_flagged(method):
    short, long = predict(method, [TEXT, "The sea and the wind. " * 40 + "Energy is water."])
    assert (short.flags, long.flags) == ((), () if type(method) is EmbedRank else ("input truncated",))


def test_another_language_works_with_a_model_for_it(method):
    assert "潮汐" in scores(method, "潮汐由月亮引起。潮汐可以发电。", language="zh")


def test_the_english_default_refuses_other_languages():
    with pytest.raises(InputError, match="is for English"):
        predict(PromptRank(), ["潮汐由月亮引起。"], language="zh")


@pytest.mark.parametrize("name", ["keybert", "pretrained", "fusion"])
def test_a_model_that_cannot_be_loaded_fails_and_never_scores_as_empty(tmp_path, name):
    model = {"model": str(tmp_path)}
    settings = {"members": [{"name": "embedrank", **model}]} if name == "fusion" else model
    methods = {"broken": {"method": name, **settings}, "tfidf": "tfidf"}
    run = kb.compare(methods, [{"text": TEXT, "keyphrases": ["wave power"]}], allow_missing=True)
    assert set(run.scores["method"]) == {"tfidf"}


def test_loading_is_not_timed_and_cached_answers_need_none(bert, monkeypatch):
    loads = []
    monkeypatch.setattr(MdeRank, "warm_up", lambda *_: loads.append(time.sleep(1.5)))
    data = [{"text": "The tide.", "keyphrases": ["tide"]}]
    MdeRank(model=bert).loaded("en")
    runs = [kb.compare([MdeRank(model=bert)], data) for _ in range(2)]
    assert len(loads) == 1
    assert runs[0].results.cells[0].wall_seconds < 1.5


def test_a_model_can_be_a_member_of_fusion(bert):
    fused = scores(Fusion(members=({"name": "embedrank", "model": bert},)), TEXT)
    assert list(fused) == list(scores(EmbedRank(model=bert), TEXT))


def test_marginal_relevance_prefers_a_phrase_unlike_those_chosen():
    vectors = np.array([[1, 0], [0.8, 0.6], [0, 1]])
    order, values = zip(*marginal_relevance(vectors, np.array([0.9, 0.8, 0.3]), 0.5, 0.0), strict=True)
    assert order == (0, 2, 1)
    assert values == pytest.approx([0.45, 0.15, 0.4 - 0.5 * 0.8])


def test_embedrank_gives_the_models_cosines(hub_model):
    model = pytest.importorskip("sentence_transformers").SentenceTransformer(hub_model(MINILM))
    text = "Volcanoes erupt when hot magma rises. The lava and the ash reach the village."
    found = scores(EmbedRank(), text)
    expected = model.similarity(model.encode([text]), model.encode(list(found)))[0].tolist()
    assert list(found.values()) == pytest.approx(expected, abs=1e-5)


def test_embedrank_reads_beyond_the_models_window(hub_model):
    hub_model(MINILM)
    opening = "The bank raised the interest rate. " * 40  # 280 tokens, for a window of 256
    found = scores(EmbedRank(), opening + "The volcano threw out lava. " * 150)
    assert found["volcano"] > found["interest rate"]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({}, {}),
        ({"min_words": 2, "max_words": 3}, {"keyphrase_ngram_range": (2, 3)}),
        ({"diversity": 0.7}, {"use_mmr": True, "diversity": 0.7}),
    ],
)
def test_keybert_gives_the_packages_phrases(hub_model, ours, theirs):
    package = pytest.importorskip("keybert").KeyBERT(hub_model(MINILM))
    texts = [each.text for each in load_documents("sample_keyphrases", "test")][:3]
    texts.append(" ".join(texts) * 2 + " Über_all: 3D, x-rays and Ärzte.")
    found = predict(KeyBert(**ours), texts, budget=Budget(8, "phrases"))
    for phrases, expected in zip(found, package.extract_keywords(texts, top_n=8, **theirs), strict=True):
        assert [each.text for each in phrases] == [phrase for phrase, _ in expected]
        assert [each.score for each in phrases] == pytest.approx([score for _, score in expected], abs=1e-4)


def test_promptrank_equals_a_pass_for_each_candidate(t5):
    from tests.naive_rankers import promptrank

    network, tokenizer = (
        transformers.AutoModelForSeq2SeqLM.from_pretrained(t5),
        tiny_models.tokenizer(128, "$A [SEP]"),
    )
    expected = promptrank(network, tokenizer, TEXT, places(TEXT))
    assert scores(PromptRank(model=t5), TEXT) == pytest.approx(expected, rel=1e-5)


def test_promptrank_equals_it_with_a_real_model(hub_model):
    from tests.naive_rankers import promptrank

    name = hub_model("google-t5/t5-small")
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(name)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    expected = promptrank(network, tokenizer, TEXT, places(TEXT))
    assert scores(PromptRank(model=name), TEXT) == pytest.approx(expected, rel=1e-5)
    expected = promptrank(network, tokenizer, TEXT.lower(), places(TEXT), neighbours=True)
    found = scores(PromptRank(model=name, lower_case=True, neighbours=True), TEXT)
    assert found == pytest.approx(expected, rel=1e-5)


def test_promptrank_ranks_the_opening_as_if_it_were_all(t5):
    whole = scores(
        PromptRank(model=t5, opening=9), "Wind power is cheap. The seawall has wave power. The sea rose."
    )
    assert whole == scores(PromptRank(model=t5), "Wind power is cheap. The seawall has wave power.")


def test_promptrank_without_positions_rates_a_phrase_alike_wherever_it_stands(t5):
    plain, weighted = (scores(PromptRank(model=t5, position_penalty=each), TEXT) for each in (None, 0.0))
    expected = {phrase: plain[phrase] * place / len(TEXT.split()) for phrase, place in places(TEXT).items()}
    assert weighted == pytest.approx(expected)


def test_mderank_equals_a_pass_for_each_candidate(bert):
    from tests.naive_rankers import mderank

    expected = mderank(
        transformers.AutoModel.from_pretrained(bert), tiny_models.tokenizer(128), TEXT, places(TEXT)
    )
    assert scores(MdeRank(model=bert), TEXT) == pytest.approx(expected, abs=1e-6)


def test_mderank_leaves_out_the_phrases_beyond_its_window(bert):
    assert set(scores(MdeRank(model=bert), "The sea and the wind. " * 40 + "The moon rose.")) == {
        "sea",
        "wind",
    }
