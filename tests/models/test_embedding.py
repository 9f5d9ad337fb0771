import json

import numpy as np
import pytest

from keybench.errors import InputError
from keybench.models.settings import ModelSettings
from tests import tiny_models

library = pytest.importorskip("sentence_transformers")

TEXTS = ["tide", "The moon and the SEA", "", "wave power " * 30, "tide"]


def saved(tmp_path, pooling, dense=False, **arguments):
    from sentence_transformers.sentence_transformer import modules

    encoder = modules.Transformer(tiny_models.encoder(tmp_path / "encoder"), max_seq_length=20)
    layers = [encoder, modules.Pooling(16, pooling), *[modules.Dense(16, 8)] * dense]
    model = library.SentenceTransformer(modules=layers, **arguments)
    model.save(str(tmp_path / "model"), create_model_card=False)
    return model, tmp_path / "model"


@pytest.mark.parametrize(
    "layout",
    [
        {"pooling": "mean"},
        {"pooling": "cls"},
        {"pooling": "max"},
        {"pooling": "lasttoken"},
        {"pooling": "mean", "dense": True},
        {"pooling": "mean", "prompts": {"query": "water "}, "default_prompt_name": "query"},
    ],
)
def test_vectors_are_those_of_sentence_transformers(tmp_path, layout):
    model, folder = saved(tmp_path, **layout)
    encoder = ModelSettings(str(folder)).sentence_encoder()
    for _ in ("new", "remembered"):
        assert encoder.embed(TEXTS) == pytest.approx(model.encode(TEXTS, normalize_embeddings=True), abs=1e-5)


def test_a_long_text_is_the_weighted_mean_of_its_windows(tmp_path):
    encoder = ModelSettings(tiny_models.encoder(tmp_path, window=5)).sentence_encoder()
    expected = [3, 2] @ encoder.embed(["tide moon sea", "wave power"])
    [found] = encoder.embed_whole(["tide moon sea wave power"])
    assert found == pytest.approx(expected / np.linalg.norm(expected))


def test_a_tokenizer_without_offsets_has_windows_too(tmp_path):
    encoder = ModelSettings(tiny_models.bytes_t5(tmp_path, window=5)).sentence_encoder()
    expected = encoder.embed(["tide", "moon"]).sum(axis=0)
    assert encoder.embed_whole(["tidemoon"])[0] == pytest.approx(expected / np.linalg.norm(expected))


def test_an_onnx_export_gives_the_same_vectors(hub_model):
    pytest.importorskip("onnxruntime")
    exported, original = (
        ModelSettings(hub_model(f"{owner}/all-MiniLM-L6-v2")).sentence_encoder().embed(TEXTS)
        for owner in ("Xenova", "sentence-transformers")
    )
    assert exported == pytest.approx(original, abs=1e-5)


def test_a_damaged_onnx_file_is_named(tmp_path):
    pytest.importorskip("onnxruntime")
    tiny_models.encoder(tmp_path)
    (tmp_path / "model.safetensors").rename(tmp_path / "model.onnx")
    with pytest.raises(InputError, match=r"model\.onnx is damaged"):
        ModelSettings(str(tmp_path)).sentence_encoder()


def test_a_models_own_layers_are_never_run(tmp_path):
    folder, trace = tiny_models.encoder(tmp_path), tmp_path / "ran"
    (tmp_path / "own.py").write_text(f"open({str(trace)!r}, 'w').close()\nclass Own: ...\n")
    (tmp_path / "modules.json").write_text(
        json.dumps([{"idx": 0, "name": "0", "path": "", "type": "own.Own"}])
    )
    with pytest.raises(InputError, match="no code of its own"):
        ModelSettings(folder).sentence_encoder()
    assert not trace.exists()


def test_a_pickled_layer_is_refused(tmp_path):
    _, folder = saved(tmp_path, "mean", dense=True)
    (folder / "2_Dense" / "model.safetensors").rename(folder / "2_Dense" / "pytorch_model.bin")
    with pytest.raises(InputError, match="Pickles"):
        ModelSettings(str(folder)).sentence_encoder()
