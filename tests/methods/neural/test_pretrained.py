import json
import re

import pytest

from keybench.data.tasks import Budget
from keybench.errors import InputError
from keybench.methods.base import Summary
from keybench.methods.neural.pretrained import Pretrained, PretrainedKeyphrases
from keybench.methods.state import State
from tests import tiny_models
from tests.helpers import predict
from tests.tiny_models import torch, transformers

NEWS = (
    "The harbour bridge reopened on Monday after six months of repairs. Engineers replaced its cables and "
    "painted the towers. The mayor said that the work had cost less than planned. Ferries will keep running. "
    "Shops on both banks lost a third of their trade while the bridge was closed. The council has promised them "
    "a cut in taxes. A second bridge, further up the river, will close for similar work next spring."
)
TEXTS = ["the tide and the moon", "wave power " * 9, "sea"]


def answers(method, texts, words=100):
    return method.answer(texts, method.context("en", Budget(words, "words"), State()))


def read(hypotheses, budget, language="en"):
    """A hypothesis that ends in ~ was cut off."""
    output = [{"text": text.rstrip("~"), "is_cut_off": text.endswith("~")} for text in hypotheses]
    return Pretrained().read(output, "", Pretrained().context(language, budget, State()))


def scripted(folder, tokens):
    """A model that writes these different tokens, and ends."""
    tiny_models.bart(folder, d_model=128, tie_word_embeddings=False, init_std=1e-4, forced_eos_token_id=None)
    model = transformers.BartForConditionalGeneration.from_pretrained(folder).requires_grad_(False)
    model.model.decoder.embed_tokens.weight.copy_(torch.eye(len(tiny_models.VOCABULARY), 128))
    ids = [tiny_models.VOCABULARY.index(token) for token in ("[SEP]", *tokens, "[SEP]")]
    model.lm_head.weight[ids[1:], ids[:-1]] = 1
    model.save_pretrained(folder)
    return str(folder)


def test_t5_writes_whole_sentences_near_the_budget(hub_model):
    method = Pretrained(model=hub_model("google-t5/t5-small"), beam=2, max_input=128)
    short, cut, empty = predict(method, [NEWS, NEWS * 2, " "], budget=Budget(20, "words"))
    [long] = predict(method, [NEWS * 2], budget=Budget(45, "words"))
    assert empty == Summary("")
    assert 10 <= len(short.text.split()) <= 20 < len(long.text.split()) <= 45
    assert all(line.endswith(".") for each in (short, cut, long) for line in each.text.splitlines())


@pytest.mark.parametrize(
    ("hypotheses", "budget", "expected"),
    [
        (
            ["Dams broke. Farms were lost. Help came late."],
            Budget(7, "words"),
            "Dams broke.\nFarms were lost.",
        ),
        (["Dams broke. Farms were~"], Budget(7, "words"), "Dams broke."),
        (["Dams broke. A~"], Budget(7, "words"), "Dams broke."),
        (["Dams broke in the north"], Budget(7, "words"), "Dams broke in the north"),
        (["Dams broke. Dams broke. Help came."], Budget(2, "sentences"), "Dams broke.\nHelp came."),
        (["All of the dams broke.", "Dams broke.", "Help came."], Budget(3, "words"), "Dams broke."),
        (
            ["Rain. It went on and on.", "The dams broke.", "All the dams broke."],
            Budget(4, "words"),
            "The dams broke.",
        ),
    ],
)
def test_a_summary_ends_with_a_sentence(hypotheses, budget, expected):
    assert read(hypotheses, budget) == Summary(expected)


def test_a_sentence_that_cannot_fit_is_cut_and_flagged():
    assert read(["All of the dams broke."], Budget(3, "words")) == Summary("All of the", ("cut off",))
    assert read(["大坝垮了。农场被淹了。"], Budget(8, "characters"), "zh") == Summary("大坝垮了。")


@pytest.mark.parametrize("make", [tiny_models.bart, tiny_models.t5])
@pytest.mark.parametrize("beams", [1, 3])
def test_a_batch_gives_what_the_library_writes_for_each_text_with_the_models_settings(tmp_path, make, beams):
    folder = make(tmp_path)
    (tmp_path / "generation_config.json").unlink()
    config = json.loads((tmp_path / "config.json").read_text())
    own = {
        "num_beams": beams,
        "no_repeat_ngram_size": 2,
        "min_length": 4,
        "max_length": 12,
        "forced_eos_token_id": 3,
    }
    (tmp_path / "config.json").write_text(json.dumps(config | own))
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    method = Pretrained(model=folder, min_length=3, max_length=10)
    for text, answer in zip(TEXTS, answers(method, TEXTS), strict=True):
        expected = tokenizer.decode(
            model.generate(**tokenizer(text, return_tensors="pt"))[0], skip_special_tokens=True
        )
        assert len(answer.output) == beams
        assert re.sub(r"[\s#]", "", answer.output[0]["text"]) == re.sub(r"[\s#]", "", expected)


def test_lengths_follow_the_budget_unless_they_are_set(tmp_path):
    folder, text = scripted(tmp_path, tiny_models.WORDS[:6]), "sea " * 60

    def tokens(budget, **settings):
        return answers(Pretrained(model=folder, **settings), [text], budget)[0].output_tokens

    assert tokens(2) == 4
    assert tokens(8) == tokens(20, min_length=0) == 6
    assert 14 <= tokens(20) <= 26
    assert tokens(20, max_length=3) == 3
    assert tokens(2, min_length=9) == 9


def test_inputs_and_outputs_keep_within_the_models_positions(tmp_path):
    method = Pretrained(model=tiny_models.bart(tmp_path, window=16), max_input=999, min_length=99)
    fits, too_long = answers(method, ["sea " * 14, "sea " * 15])
    assert (fits.flags, too_long.flags, fits.output_tokens) == ((), ("input truncated",), 14)


@pytest.mark.parametrize("separator", [";", "[MASK]"])
def test_a_generator_gives_keyphrases_and_no_half_of_one(tmp_path, separator):
    folder = scripted(tmp_path, ["wave", "power", separator, "sea", "water"])
    whole, empty = predict(PretrainedKeyphrases(model=folder), ["the tide", ""])
    assert ([phrase.text for phrase in whole], empty) == (["wave power", "sea water"], [])
    [cut] = answers(PretrainedKeyphrases(model=folder, max_length=4), ["the tide"])
    assert (cut.output, cut.flags) == ("wave power", ("cut off",))


def test_the_citation_is_the_models(tmp_path):
    assert Pretrained().cited() == ("lewis2020",)
    assert Pretrained(model=tiny_models.t5(tmp_path / "t5")).cited() == ("raffel2020",)
    assert Pretrained(model=tiny_models.chat(tmp_path / "other")).cited() == ()
    assert Pretrained(model=str(tmp_path)).cited() == ()


def test_a_model_must_be_named_for_other_languages_and_for_keyphrases():
    with pytest.raises(InputError, match="is for English"):
        predict(Pretrained(), ["潮汐由月亮引起。"], language="zh")
    with pytest.raises(InputError, match="no default model"):
        predict(PretrainedKeyphrases(), ["The tide."])
