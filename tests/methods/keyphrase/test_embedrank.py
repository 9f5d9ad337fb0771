import json
import shutil

import numpy as np
import pytest

from keybench.errors import InputError
from keybench.methods.keyphrase.embedrank import EmbedRank, marginal_relevance
from keybench.models import encoder
from tests.helpers import predict

TEXT = "Volcanoes erupt when hot magma rises. The lava and the ash reach the village."


@pytest.fixture(scope="module")
def folder():
    pytest.importorskip("sentence_transformers")
    try:
        return encoder.model_folder("sentence-transformers/all-MiniLM-L6-v2", None)
    except InputError:
        pytest.skip("needs the model all-MiniLM-L6-v2")


def scores(method, text):
    return {phrase.text: phrase.score for phrase in predict(method, [text])[0]}


def test_marginal_relevance_prefers_a_phrase_unlike_those_chosen():
    vectors = np.array([[1, 0], [0.8, 0.6], [0, 1]])
    values = marginal_relevance(vectors, np.array([0.9, 0.8, 0.3]), 0.5)
    assert values == pytest.approx([0.45, 0.4 - 0.5 * 0.8, 0.15])


def test_scores_are_the_models_cosines(folder):
    from sentence_transformers import SentenceTransformer

    found, model = scores(EmbedRank(), TEXT), SentenceTransformer(str(folder))
    expected = model.similarity(model.encode([TEXT]), model.encode(list(found)))[0].tolist()
    assert list(found.values()) == pytest.approx(expected, abs=1e-5)
    assert next(iter(found)) in ("Volcanoes", "hot magma")


def test_a_document_scores_the_same_in_any_batch(folder):
    other = "A very long noun phrase changes the padding."
    assert predict(EmbedRank(), [other, "", TEXT])[2] == predict(EmbedRank(), [TEXT])[0]


def test_text_beyond_the_models_window_counts(folder):
    opening = "The bank raised the interest rate. " * 40  # 280 tokens, for a window of 256
    found = scores(EmbedRank(), opening + "The volcano threw out lava. " * 150)
    assert found["volcano"] > found["interest rate"]


def test_a_models_own_code_is_never_run(folder, tmp_path):
    copy, trace = tmp_path / "model", tmp_path / "ran"
    shutil.copytree(folder, copy, symlinks=False)
    method = EmbedRank(model=str(copy))
    before = method.outside_inputs()
    assert scores(method, TEXT) == scores(EmbedRank(), TEXT)
    (copy / "own.py").write_text(f"open({str(trace)!r}, 'w').close()\nclass Own: ...\n")
    (copy / "modules.json").write_text(json.dumps([{"idx": 0, "name": "0", "path": "", "type": "own.Own"}]))
    with pytest.raises(InputError, match="own code"):
        scores(method, TEXT)
    assert not trace.exists() and method.outside_inputs() != before


def test_a_missing_folder_is_named(folder, tmp_path):
    with pytest.raises(InputError, match="absent' is not a folder"):
        scores(EmbedRank(model=str(tmp_path / "absent")), TEXT)
