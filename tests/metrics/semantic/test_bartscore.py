import pytest

import keybench as kb

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

SOURCES = ["the tide and the moon of the sea", "wind power " * 40]
SYSTEMS = {
    "one": ["the tide", "wind " * 70],
    "two": ["the tide and sea", ""],
    "three": ["moon", "wind power"],
}


def bartscore(model, summaries=SYSTEMS, sources=SOURCES, language="en", **parameters):
    metric = {"bartscore": {"model": model, **parameters}}
    return kb.score(summaries, sources=sources, metrics="BARTScore", language=language, metric=metric)


@pytest.mark.parametrize("kind", ["bart", "t5"])
def test_it_is_minus_the_models_own_loss_on_texts_cut_at_the_window(tiny, kind):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny(kind))
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(tiny(kind))

    def ids(text):
        return tokenizer(text, truncation=True, return_tensors="pt").input_ids

    expected = [
        -network(ids(source), labels=ids(summary)).loss.item()
        for summaries in SYSTEMS.values()
        for source, summary in zip(SOURCES, summaries, strict=True)
    ]
    table = bartscore(tiny(kind))
    assert table["BARTScore"].tolist() == pytest.approx(expected, abs=1e-5)
    assert [list(notes.values()) for notes in table.attrs["notes"].values()] == [[1, 1], [1], [1]]


def test_a_source_is_encoded_once_for_all_systems_and_never_for_cached_ones(tiny, encoded, workdir):
    assert bartscore(tiny("bart")).equals(bartscore(tiny("bart")))
    assert len(encoded) == 2


def test_detokenizing_enters_the_signature_and_joins_punctuation(tiny, monkeypatch, workdir):
    pytest.importorskip("sacremoses")
    from keybench.models.transformer import Transformer

    read, encode = [], Transformer.encode
    monkeypatch.setattr(Transformer, "encode", lambda self, texts: read.extend(texts) or encode(self, texts))
    table = bartscore(tiny("bart"), ["It 's high .\nSo ."], ["The sea ( salt ) , rising ."], detokenize=True)
    assert read == ["The sea (salt), rising.", "It's high. So."]
    assert "detok:moses" in table.attrs["signature"]["BARTScore"]


def test_the_english_model_is_not_used_for_another_language():
    with pytest.raises(kb.InputError, match=r"only English.*metric\.bartscore\.model"):
        bartscore(None, language="de")
