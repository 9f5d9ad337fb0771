import csv
import math

import numpy as np
import pytest

import keybench as kb
from keybench.data.catalog.named_sets import load_dataset

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

NAMES = ["BERTScore-P", "BERTScore-R", "BERTScore-F"]
SUMMARIES = ["the tide and the moon", "wind power", "sea water of the river"]
REFERENCES = [
    ["the moon", "tide of the sea and wave"],
    ["wave energy"],
    ["the river", "water", "the sea wind"],
]


def bertscore(model, summaries=SUMMARIES, gold=REFERENCES, language="en", **parameters):
    values = {"model": model, "layer": 1} | parameters
    return kb.score(summaries, gold, NAMES, language=language, metric={"bertscore": values})


def naive(folder, layer, idf, combine):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModel.from_pretrained(folder)
    every = [tokenizer(text).input_ids for own in REFERENCES for text in own]

    def tokens(text):
        ids = tokenizer(text).input_ids
        states = network(torch.tensor([ids]), output_hidden_states=True).hidden_states[layer][0].detach()
        return list(zip(ids, states, strict=True))

    def side(own, other):
        weights = [
            math.log((len(every) + 1) / (sum(token in ids for ids in every) + 1)) if idf else 1
            for token, _ in own[1:-1]
        ]
        best = [max(torch.cosine_similarity(a, b, dim=0).item() for _, b in other) for _, a in own[1:-1]]
        return np.average(best, weights=weights)

    def triple(summary, reference):
        precision, recall = side(tokens(summary), tokens(reference)), side(tokens(reference), tokens(summary))
        return precision, recall, 2 * precision * recall / (precision + recall)

    return np.array(
        [combine([triple(s, r) for r in own], axis=0) for s, own in zip(SUMMARIES, REFERENCES, strict=True)]
    )


@pytest.mark.parametrize(
    ("layer", "idf", "references"), [(1, False, "max"), (2, True, "max"), (1, True, "mean")]
)
def test_it_equals_a_naive_version(tiny, layer, idf, references):
    found = bertscore(tiny("encoder"), layer=layer, idf=idf, references=references)
    assert found.to_numpy() == pytest.approx(
        naive(tiny("encoder"), layer, idf, getattr(np, references)), abs=1e-5
    )


def test_it_equals_the_package_on_dialogsum_and_rescales_by_its_baseline(shared, hub_model):
    folder, items = shared / "reference" / "bertscore", 30
    summaries = (folder / "dialogsum-bart.txt").read_text("utf-8").splitlines()[:items]
    references = [document.summaries for document in load_dataset("dialogsum").documents[:items]]
    with (folder / "dialogsum-bart-first100.csv").open() as file:
        expected = np.array([row[1:] for row in list(csv.reader(file))[1 : items + 1]], dtype=float)
    model = hub_model("FacebookAI/roberta-base")
    table = bertscore(model, summaries, references, layer=None)
    assert table.to_numpy() == pytest.approx(expected, abs=1e-5)
    assert table.attrs["signature"]["BERTScore-F"].endswith("|layer:10|idf:no|rescale:no|refs:max")
    baseline = np.array([0.8146725, 0.8146619, 0.814463])
    rescaled = bertscore(model, summaries, references, layer=None, rescale=True)
    assert rescaled.to_numpy() == pytest.approx((expected - baseline) / (1 - baseline), abs=1e-4)


def test_layout_is_no_part_of_a_summary_and_an_empty_one_scores_zero(tiny):
    found = bertscore(tiny("encoder"), ["the tide\n the moon", " ", "moon \ud83d"], ["the tide the moon"] * 3)
    assert found.to_numpy()[:2] == pytest.approx(np.array([[1, 1, 1], [0, 0, 0]]), abs=1e-6)


def test_idf_of_a_single_reference_still_gives_a_copy_full_marks(tiny):
    assert bertscore(tiny("encoder"), ["the tide"], ["the tide"], idf=True).to_numpy() == pytest.approx(1)


def test_texts_past_the_window_are_cut_and_counted_even_from_the_cache(tiny):
    for _ in range(2):
        table = bertscore(tiny("encoder"), ["sea " * 62 + "moon", "sea " * 62], ["sea " * 62] * 2)
        assert table.to_numpy() == pytest.approx(1)
        assert list(table.attrs["notes"].values()) == [1]


def test_each_text_is_encoded_once_and_a_new_system_costs_only_its_own(tiny, encoded, workdir):
    systems = {"one": ["tide", "moon"], "two": ["tide", "sea"]}
    bertscore(tiny("encoder"), systems, ["wind", "wave"])
    assert len(encoded) == 5
    bertscore(tiny("encoder"), systems, ["wind", "wave"], references="mean", baseline=[0.1, 0.1, 0.1])
    assert len(encoded) == 5
    bertscore(tiny("encoder"), systems | {"three": ["tide", "river"]}, ["wind", "wave"])
    assert len(encoded) == 7


def test_the_cache_tells_idf_over_other_references_apart(tiny):
    one, other = (
        bertscore(tiny("encoder"), ["the tide", "sea"], ["the moon", second], idf=True).iloc[0, 2]
        for second in ("the sea", "moon sea")
    )
    assert one != other


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"layer": None}, "metric.bertscore.layer=N"),
        ({"layer": 3}, "no layer 3"),
        ({"rescale": True}, "no baseline"),
        ({"baseline": [0.5]}, "three numbers"),
    ],
)
def test_what_it_cannot_know_is_asked_for(tiny, parameters, message):
    with pytest.raises(kb.InputError, match=message):
        bertscore(tiny("encoder"), **parameters)


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "roberta-large|rev:000000000000|layer:17"),
        ("zh", "chinese|rev:000000000000|layer:8"),
        ("de", "multilingual-cased|rev:000000000000|layer:9"),
    ],
)
def test_the_language_chooses_the_model_of_the_paper(language, expected):
    from keybench.metrics.batch import Setup
    from keybench.metrics.protocols import SummaryProtocol, signature
    from keybench.metrics.semantic.bertscore import BertScore

    choices = BertScore(revision="0" * 40, rescale=True).choices(Setup(SummaryProtocol(), language))
    assert expected in signature(choices)
