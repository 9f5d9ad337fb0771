import json
import random
from dataclasses import replace

import pytest

torch = pytest.importorskip("torch")

from keybench.errors import InputError  # noqa: E402
from keybench.methods.neural.categories import classification_scores, fit_categories  # noqa: E402
from keybench.methods.neural.classifier import Labeller, SentenceCNN  # noqa: E402
from keybench.methods.neural.settings import Classifier  # noqa: E402
from keybench.methods.neural.summarizers import TsSeq2Seq  # noqa: E402
from keybench.methods.neural.tokens import END, PAD  # noqa: E402
from keybench.models.runtime import initialized  # noqa: E402
from tests.helpers import predict, training_of  # noqa: E402
from tests.methods.neural.toys import TINY, filler, pair  # noqa: E402

SMALL = Classifier(filters=16, embedding=16, width=2, dropout=0.0, epochs=10)
CLUES = {"sport": "goal", "money": "bank"}


def news(count=150):
    rng = random.Random(0)
    return [
        pair(f"{filler(rng)} {clue} {filler(rng)}", f"{category} news", category)
        for _ in range(count)
        for category, clue in CLUES.items()
    ]


def test_the_classifier_averages_its_sentences_and_ignores_padding():
    network = initialized(lambda: SentenceCNN(9, 3, Classifier(filters=5, embedding=4)), 0).cpu().double()
    network.filters.bias.data += 1  # so that a window of padding alone could win the maximum
    one, other = [4, END], [5, 6, 7, 8, 20, END]
    both, short = network(torch.tensor([one + other, one + [PAD] * len(other)]))
    assert torch.allclose(short, network(torch.tensor([one]))[0])
    assert torch.allclose(both, (short + network(torch.tensor([other]))[0]) / 2)


def test_scores_by_category_match_a_worked_example():
    accuracy, table = classification_scores(["a", "a", "a", "b", "c"], ["a", "a", "b", "b", "b"])
    assert accuracy == 0.6
    assert table == [
        {"category": "a", "P": 1, "R": pytest.approx(2 / 3), "F": 0.8, "texts": 3},
        {"category": "b", "P": pytest.approx(1 / 3), "R": 1, "F": 0.5, "texts": 1},
        {"category": "c", "P": 0, "R": 0, "F": 0, "texts": 1},
    ]


def test_gold_categories_are_kept_and_the_others_predicted():
    state = fit_categories(SMALL, training_of(news(), "summaries"))
    assert state["report"]["notes"][0].endswith("validation texts is 100.0%.")
    labeller = Labeller.restore(state, "en", SMALL)
    texts, gold = ["the goal", "the goal", "old bank", "old bank"], [None, "money", None, "weather"]
    assert labeller.complete(texts, gold) == ["sport", "money", "money", "money"]
    assert labeller.predict([""])[0] in CLUES


def test_a_classifier_from_the_users_file_labels_pairs_that_have_no_category(tmp_path):
    path = tmp_path / "labelled.jsonl"
    rows = [{"text": document.sources[0], "category": document.category} for document in news()]
    path.write_text("\n".join(map(json.dumps, rows)))
    method = TsSeq2Seq(**TINY, epochs=2, classifier=replace(SMALL, file=path))
    state = method.fit(training_of([replace(document, category=None) for document in news(80)], "summaries"))
    assert "texts of labelled.jsonl" in state["report"]["notes"][0]
    assert [summary.text for summary in predict(method, ["big goal", "big bank"], state)] == [
        "sport news",
        "money news",
    ]


@pytest.mark.parametrize(
    ("settings", "message"), [(SMALL, "at least 2 categories"), (Classifier(data="thucnews"), "is in 'zh'")]
)
def test_english_pairs_without_categories_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        fit_categories(settings, training_of([pair("a b", "a"), pair("c d", "c")], "summaries"))


def test_chinese_pairs_without_categories_are_labelled_from_thucnews(shared):
    settings = Classifier(filters=16, embedding=16, width=2, epochs=1)
    state = fit_categories(settings, training_of([pair("球队获胜", "获胜")], "summaries", "zh"))
    table = state["report"]["tables"]["Classifier by category"]
    assert [row["texts"] for row in table] == [1000] * 10
    assert sum(row["R"] for row in table) / 10 > 0.2  # twice chance
