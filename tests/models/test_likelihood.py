import numpy as np
import pytest

from keybench.models.settings import ModelSettings
from tests import tiny_models
from tests.tiny_models import torch


@pytest.mark.parametrize("make", [tiny_models.t5, tiny_models.bart, tiny_models.pegasus])
def test_a_tree_gives_what_a_pass_for_each_target_gives(make, tmp_path):
    from keybench.models.likelihood import log_probabilities

    model = ModelSettings(make(tmp_path, window=24)).transformer("seq2seq")
    [source], _ = model.encode(["the tide and the moon"])
    random = np.random.default_rng(0)
    targets = [random.integers(5, 8, length).tolist() for length in [*random.integers(1, 9, 30), 24]]
    *found, empty = log_probabilities(model, model.token_states([source])[0], [*targets, []])
    assert len(empty) == 0
    for target, values in zip(targets, found, strict=True):
        logits = model.network(input_ids=torch.tensor([source]), labels=torch.tensor([target])).logits[0]
        assert values == pytest.approx(logits.log_softmax(-1)[range(len(target)), target].numpy(), abs=1e-5)
