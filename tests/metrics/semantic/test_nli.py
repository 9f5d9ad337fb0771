import numpy as np
import pytest

import keybench as kb

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

SOURCE = ["The tide of the sea.", "Wind and water power.", "The river and the moon."]
SUMMARY = ["Wave energy of the sea.", "The wind and the tide."]


def nli(model, summaries, source, **parameters):
    sources = [source] * len(summaries)
    return kb.score(summaries, sources=sources, metrics="NLI", metric={"nli": {"model": model, **parameters}})


def naive(folder, premises, claims, entailment, contradiction):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    scores = []
    for claim in claims:
        rows = [
            network(**tokenizer(each, claim, return_tensors="pt")).logits[0].softmax(0) for each in premises
        ]
        scores.append(
            max(row[entailment].item() for row in rows) - max(row[contradiction].item() for row in rows)
        )
    return np.mean(scores)


@pytest.mark.parametrize(
    ("labels", "given", "places"),
    [
        (("contradiction", "entailment", "neutral"), None, (1, 0)),
        (("CONTRADICTION", "NEUTRAL", "ENTAILMENT"), None, (2, 0)),
        (("SUPPORTS", "REFUTES", "NOT ENOUGH INFO"), None, (0, 1)),
        (("LABEL_0", "LABEL_1", "LABEL_2"), ["neutral", "contradiction", "entailment"], (2, 1)),
    ],
)
def test_it_equals_a_naive_version_in_any_order_of_labels(tiny, labels, given, places):
    model = tiny("classifier", labels=labels)
    table = nli(model, [" ".join(SUMMARY), "\n".join(SUMMARY), SUMMARY[1]], " ".join(SOURCE), labels=given)
    expected = [naive(model, SOURCE, claims, *places) for claims in (SUMMARY, SUMMARY, SUMMARY[1:])]
    assert table["NLI"].tolist() == pytest.approx(expected, abs=1e-5)


def test_a_worked_example(tiny, monkeypatch, workdir):
    from keybench.models.transformer import Transformer

    # Contradiction, entailment and neutral, for each sentence of the source in turn.
    by_claim = [
        [[0.1, 0.8, 0.1], [0.3, 0.1, 0.6], [0, 0, 1]],
        [[0.1, 0.2, 0.7], [0, 0.1, 0.9], [0.9, 0, 0.1]],
    ]

    def probabilities(_, pairs):
        rows = [by_claim[SUMMARY.index(claim)][SOURCE.index(premise)] for premise, claim in pairs]
        return np.array(rows), [False] * len(pairs)

    monkeypatch.setattr(Transformer, "label_probabilities", probabilities)
    table = nli(tiny("classifier"), [" ".join(SUMMARY)], " ".join(SOURCE))
    assert table["NLI"].item() == pytest.approx(((0.8 - 0.3) + (0.2 - 0.9)) / 2)


def test_short_and_late_sentences_are_left_out_and_the_rest_is_counted(tiny):
    model = tiny("classifier")
    summaries = [f"The sea. {SUMMARY[0]}", "The sea.", "", "wave " * 70]
    table = nli(model, summaries, " ".join(["The moon.", *SOURCE]), source_sentences=2)
    expected = [naive(model, SOURCE[:2], [claim], 1, 0) for claim in (SUMMARY[0], "The sea.")]
    assert table["NLI"].tolist()[:3] == pytest.approx([*expected, -1], abs=1e-5)
    assert table.attrs["notes"] == {
        "NLI read only the source's first 2 sentences": 4,
        "NLI cut a pair of sentences at its model's window": 1,
        "NLI gave an empty summary the lowest score": 1,
    }


def test_unnamed_labels_are_not_guessed(tiny):
    with pytest.raises(kb.InputError, match=r"metric\.nli\.labels"):
        nli(tiny("classifier", labels=("LABEL_0", "LABEL_1", "LABEL_2")), SUMMARY, SOURCE[0])


def test_a_swapped_name_number_or_negation_scores_below_the_faithful_summary(hub_model):
    source = (
        "Maria Keller opened a bakery in Lyon last spring. The bakery employs 12 people. "
        "It made a profit in its first year. A second shop is planned."
    )
    faithful = "Maria Keller opened a bakery in Lyon. It has 12 employees and made a profit."
    swaps = [("Maria Keller", "John Smith"), ("12", "40"), ("made a profit", "did not make a profit")]
    summaries = [faithful, *(faithful.replace(*swap) for swap in swaps)]
    true, *altered = nli(hub_model("cross-encoder/nli-MiniLM2-L6-H768"), summaries, source)["NLI"]
    assert true > max(altered) + 0.1
