import math

import pytest

from keybench.models.chat import Sampling, TooLongError
from keybench.models.chat_settings import ChatSettings
from tests import tiny_models

torch = pytest.importorskip("torch")

ASKED = [
    [{"role": "user", "content": text}]
    for text in ("the moon and the tide of the sea", "wind", "river power")
]


@pytest.fixture(scope="module", params=["chat", "t5"])
def chat(request, tmp_path_factory):
    spread = {"initializer_range": 0.5} if request.param == "chat" else {"initializer_factor": 3.0}
    folder = getattr(tiny_models, request.param)(tmp_path_factory.mktemp("model"), window=64, **spread)
    return ChatSettings(model=folder).chat()


def test_an_answer_is_the_same_alone_and_among_others(chat):
    together = chat.replies(ASKED, Sampling(6))
    assert together == [chat.replies([messages], Sampling(6))[0] for messages in ASKED]
    assert len({reply.samples[0]["text"] for reply in together}) > 1
    assert all(each.output_tokens == 6 for each in together if each.samples[0]["ending"] == "cut off")
    assert all(each.samples[0]["ending"] == "complete" for each in together if each.output_tokens < 6)
    assert together[0].input_tokens - together[1].input_tokens == 7


def test_samples_follow_from_the_seed_alone(chat):
    before, sampling = torch.get_rng_state(), Sampling(6, 2.0, samples=3)
    reply = chat.replies(ASKED, sampling)[1]
    assert torch.equal(torch.get_rng_state(), before)
    assert len({sample["text"] for sample in reply.samples}) == 3
    assert (
        [reply] == chat.replies(ASKED[1:2], sampling) != chat.replies(ASKED[1:2], sampling._replace(seed=1))
    )


def test_the_greedy_token_is_the_likeliest_alternative(chat):
    [tokens] = chat.replies(ASKED, Sampling(2, alternatives=1000))[1].tokens
    assert [token["alternatives"][0][0] for token in tokens] == [token["text"] for token in tokens] != []
    assert sum(math.exp(value) for _, value in tokens[0]["alternatives"]) == pytest.approx(1, abs=1e-4)


def test_a_prompt_past_the_window_is_named(chat):
    with pytest.raises(TooLongError) as raised:
        chat.replies([ASKED[0], [{"role": "user", "content": "tide " * 200}]], Sampling(6))
    assert raised.value.index == 1
    assert 0.2 < raised.value.share < 0.35
