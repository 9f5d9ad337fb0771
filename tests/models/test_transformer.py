import json

import numpy as np
import pytest

from keybench.errors import InputError
from keybench.models.settings import ModelSettings
from tests import tiny_models
from tests.tiny_models import torch, transformers

TEXTS = ["tide", "moon", "the moon and the sea", "", "wave power " * 90, "seawall of the river"]


def edit_config(folder, changes):
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | changes))


@pytest.mark.parametrize("architecture", ["BertModel", "RobertaModel", "XLMRobertaModel", "ElectraModel"])
@pytest.mark.parametrize("layers", [None, 1])
def test_token_states_are_those_of_each_text_alone(tmp_path, architecture, layers):
    folder = tiny_models.encoder(tmp_path, architecture=architecture)
    model, plain = (
        ModelSettings(folder).transformer("encoder", layers=layers),
        transformers.AutoModel.from_pretrained(folder),
    )
    rows, is_cut = model.encode(TEXTS)
    assert model.window == len(rows[4]) == (63 if "Roberta" in architecture else 64)
    assert is_cut == [False, False, False, False, True, False]
    for row, states in zip(rows, model.token_states(rows), strict=True):
        expected = plain(torch.tensor([row]), output_hidden_states=True).hidden_states[layers or -1][0]
        assert torch.allclose(states, expected, atol=1e-5)


def test_pairs_are_classified_as_each_alone(tmp_path):
    folder = tiny_models.classifier(tmp_path)
    model = ModelSettings(folder).transformer("classifier")
    plain = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    pairs = [(text, "the tide") for text in TEXTS]
    found, is_cut = model.label_probabilities(pairs)
    assert is_cut == [False, False, False, False, True, False]
    for pair, probabilities in zip(pairs, found, strict=True):
        logits = plain(**model.tokenizer(*pair, truncation=True, return_tensors="pt")).logits
        assert probabilities == pytest.approx(logits.softmax(-1)[0].detach().numpy(), abs=1e-5)


def test_a_process_holds_one_copy_of_a_model(tmp_path):
    folder = tiny_models.encoder(tmp_path)
    assert ModelSettings(folder).transformer("encoder") is ModelSettings(folder).transformer("encoder")


def test_lower_precision_is_a_choice(tmp_path):
    folder = tiny_models.encoder(tmp_path, dtype="bfloat16")
    exact, rough = (
        ModelSettings(folder, **settings).transformer("encoder").pooled([[2, 8, 9, 3]], "mean")
        for settings in ({}, {"precision": "bfloat16"})
    )
    assert 1e-5 < np.abs(exact - rough).max() < 0.1


def test_a_device_that_is_not_there_is_named(tmp_path):
    with pytest.raises(InputError, match="can't use the device 'cuda:99'"):
        ModelSettings(tiny_models.encoder(tmp_path), device="cuda:99").transformer("encoder")


@pytest.mark.parametrize(
    ("lost", "message"),
    [("model.safetensors", "Pickles"), ("config.json", "can't be loaded"), ("tokenizer*", "tokenizer")],
)
def test_an_incomplete_folder_is_refused(tmp_path, lost, message):
    tiny_models.bart(tmp_path)
    torch.save({}, tmp_path / "pytorch_model.bin")
    for path in tmp_path.glob(lost):
        path.unlink()
    with pytest.raises(InputError, match=message):
        ModelSettings(str(tmp_path)).transformer("seq2seq")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model_type": "homemade", "auto_map": {"AutoConfig": "own.Config"}}, "needs code of its own"),
        ({"auto_map": {"AutoModel": "own.OwnBartModel"}}, "needs code of its own"),
        ({"model_type": "bert"}, "holds a bert model"),
        ({"encoder_layers": 3}, "lacks the weights"),
        ({"d_model": 8}, "can't be loaded"),
    ],
)
def test_an_unsuitable_model_is_refused(tmp_path, changes, message):
    tiny_models.bart(tmp_path)
    (tmp_path / "own.py").write_text("raise SystemExit('the code ran')")
    edit_config(tmp_path, changes)
    with pytest.raises(InputError, match=message):
        ModelSettings(str(tmp_path)).transformer("seq2seq")


def test_a_model_whose_code_the_library_has_taken_in_is_loaded(tmp_path):
    tiny_models.bart(tmp_path)
    edit_config(tmp_path, {"auto_map": {"AutoModel": "modeling_bart.BartModel"}})
    assert ModelSettings(str(tmp_path)).transformer("seq2seq").window == 64


def test_a_tokenizer_of_bytes_needs_no_files_and_has_no_offsets(tmp_path):
    tiny_models.bytes_t5(tmp_path)
    model = ModelSettings(str(tmp_path)).transformer("seq2seq")
    assert model.pieces(["ab"]) == [[100, 101]]
    with pytest.raises(InputError, match="doesn't say where"):
        model.encode_with_offsets("ab")


def test_generation_settings_are_read_from_config_json_where_it_alone_has_them(tmp_path):
    tiny_models.bart(tmp_path)
    (tmp_path / "generation_config.json").unlink()
    edit_config(tmp_path, {"num_beams": 3, "no_repeat_ngram_size": 2})
    settings = ModelSettings(str(tmp_path)).transformer("seq2seq").network.generation_config
    assert (settings.num_beams, settings.no_repeat_ngram_size) == (3, 2)
