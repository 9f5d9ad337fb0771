import random
from dataclasses import replace

import numpy as np
import pytest

from keybench.errors import InputError
from keybench.methods.neural.examples import Example, Examples
from keybench.methods.neural.summarizers import CopyNet
from keybench.methods.neural.tokens import END, PAD, RESERVED
from tests.helpers import training_of
from tests.methods.neural.toys import TINY, filler, greetings, pair, watched, weights

torch = pytest.importorskip("torch")

METHOD = CopyNet(**TINY | {"dropout": 0.3}, epochs=3)


def fit(method=METHOD, **fields):
    return method.fit(training_of(greetings(80), "summaries", **fields))


@pytest.mark.parametrize("optimizer", ["adam", "rmsprop"])
def test_a_resumed_training_equals_an_unbroken_one(optimizer, tmp_path):
    method = replace(METHOD, optimizer=optimizer)
    with watched(interrupt_after=9), pytest.raises(KeyboardInterrupt):
        fit(method, workspace=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["summarizer.safetensors"]
    with watched() as steps:
        resumed = fit(method, workspace=tmp_path)
    unbroken = fit(method)
    assert len(steps) == 15 - 9  # from the middle of the second epoch of five steps
    assert weights(resumed) == weights(unbroken)
    assert resumed["report"] == unbroken["report"]


@pytest.mark.parametrize(("seconds", "kept"), [(0, 7), (1e9, 5)])
def test_an_interruption_inside_a_step_falls_back_on_the_last_checkpoint(
    seconds, kept, tmp_path, monkeypatch
):
    from torch.optim.optimizer import register_optimizer_step_post_hook

    monkeypatch.setattr("keybench.methods.neural.training.CHECKPOINT_SECONDS", seconds)

    def interrupt(*arguments):
        if len(steps) == 7:
            raise KeyboardInterrupt

    hook = register_optimizer_step_post_hook(interrupt)
    with hook, watched() as steps, pytest.raises(KeyboardInterrupt):
        fit(workspace=tmp_path)
    with watched() as steps:
        resumed = fit(workspace=tmp_path)
    assert len(steps) == 15 - kept
    assert weights(resumed) == weights(fit())


def test_the_seed_alone_decides_the_result_and_global_state_is_left_alone():
    threads, before = torch.get_num_threads(), torch.get_rng_state()
    first = weights(fit(seed=1))
    assert torch.equal(torch.get_rng_state(), before)
    with torch.random.fork_rng():
        torch.manual_seed(99)
        torch.set_num_threads(threads + 1)
        again = weights(fit(seed=1))
        assert torch.get_num_threads() == threads + 1
        torch.set_num_threads(threads)
    assert first == again != weights(fit(seed=2))


def test_training_stops_early_and_keeps_the_best_epoch():
    rng = random.Random(0)
    noise = training_of([pair(filler(rng, 8), filler(rng)) for _ in range(40)], "summaries")
    method = CopyNet(**TINY, epochs=50, patience=2)
    state = method.fit(noise)
    losses = state["report"]["curves"]["Summarizer loss"]["validation"]
    best = int(np.argmin(losses)) + 1
    assert len(losses) == best + 2 < 50
    assert weights(state) == weights(replace(method, epochs=best).fit(noise))


def test_references_of_one_text_stay_on_one_side_and_only_training_tokens_are_kept():
    examples = Examples((Example([f"t{n // 2}"], [f"r{n}"]) for n in range(400)), vocabulary=1000)
    trained, held_out = set(examples.train // 2), set(examples.validation // 2)
    assert (len(trained), len(held_out), trained & held_out) == (190, 10, set())
    assert set(examples.vocabulary) == {*RESERVED, *(f"t{n}" for n in trained)}


def test_batches_hold_each_row_once_with_little_padding():
    rng = random.Random(0)
    lengths = [rng.randint(1, 100) for _ in range(1000)]
    examples = Examples((Example([str(n)] * length, ["y"]) for n, length in enumerate(lengths)), vocabulary=5)
    batches = examples.batches(examples.train, 16, np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == examples.train.tolist()
    sources = [examples.read(rows).source for rows in batches]
    assert (sources[0] == END).argmax(1).tolist() == [lengths[row] for row in batches[0]]
    assert sum((source == PAD).sum() for source in sources) < 0.03 * sum(lengths)


def test_the_embedding_starts_from_the_given_vectors(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("3 4\ndog 0 3 0 4\nzebra 1 1 1 1\ncat 5 0 0 0\n")
    state = fit(CopyNet(units=8, vectors=path, epochs=1, learning_rate=1e-8))
    assert state["summarizer.embed.weight"][state["vocabulary"].index("dog")] == pytest.approx(
        [0, 0.6, 0, 0.8], abs=1e-5
    )
    with pytest.raises(InputError, match="has 4 dimensions, but `embedding` is 16"):
        fit(replace(METHOD, vectors=path))
