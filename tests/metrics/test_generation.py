import pytest

from keybench.data.catalog.named_sets import load_dataset
from keybench.errors import InputError
from keybench.metrics.aggregate import total
from keybench.metrics.evaluator import Evaluator
from keybench.metrics.names import PROTOCOL_METRICS
from keybench.metrics.protocols import PROTOCOLS
from tests.metrics.test_keyphrase_scores import document, evaluator, one, score

# Present F1@5 and F1@M, then absent, from Chan et al.'s evaluate_prediction.py.
PUBLISHED = {
    "inspec": {
        1234: [24.550, 29.199, 1.248, 2.314],
        5678: [24.627, 29.622, 1.142, 2.108],
        9527: [26.586, 31.403, 1.122, 1.966],
    },
    "semeval": {
        1234: [28.205, 32.340, 1.854, 2.708],
        5678: [29.372, 33.763, 2.221, 3.338],
        9527: [28.377, 32.540, 2.102, 3.087],
    },
    "nus": {1234: [37.801, 44.057, 1.434, 2.353], 5678: [36.463, 42.176, 2.469, 3.896]},
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_catseqtgs_outputs_get_the_scores_of_its_authors_script(shared, name):
    data = load_dataset(f"{name}_gen")
    scorer = Evaluator(
        PROTOCOLS["keyphrases"]["generation"], PROTOCOL_METRICS["generation"], "en", data.gold_stemmer
    )
    for seed, expected in PUBLISHED[name].items():
        lines = (shared / "reference" / "generation" / f"{name}-{seed}.txt").read_text().splitlines()
        tally = scorer.evaluate(data.documents, {"": [line.split(";") for line in lines]})[""]
        found = [100 * total(scorer.aggregation(metric), tally.rows(metric)) for metric in scorer.metrics]
        assert found == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize(
    ("ordinary", "tokenised"),
    [
        ("Real-Time Systems", "real time systems"),
        ("3-D models", "<digit> d models"),
        ("COVID–19", "covid <digit>"),
        ("Moore’s law", "moore ' s law"),
        ("Moore's law", "moore 's law"),
        ("TCP/IP", "tcp ip"),
        ("support vector machine (SVM)", "support vector machine ( svm )"),
        ("IEEE 802.11", "ieee 802.11"),
        ("H.264", "h.264"),
        ("neural networks.", "neural networks"),
    ],
)
def test_ordinary_and_tokenised_text_match_each_other(ordinary, tokenised):
    for gold, predicted in (ordinary, tokenised), (tokenised, ordinary):
        for text in f"We study {ordinary}, again.", f"we study {tokenised} , again .":
            assert score("present-F1@M", [document([gold], text)], [[predicted]], protocol="generation") == 1


@pytest.mark.parametrize("spoilt", ["a , b", "a, b", "u . s", "<unk> model", "<peos>"])
def test_a_phrase_with_a_comma_a_stop_or_an_unknown_word_costs_nothing(spoilt):
    assert one("P@M", ["tide"], [spoilt, "tide"], protocol="generation") == 1


def test_only_the_first_200_phrases_count():
    assert one("R@M", ["tide"], ["moon"] * 199 + ["tide"], protocol="generation") == 1
    assert one("R@M", ["tide"], ["moon"] * 200 + ["tide"], protocol="generation") == 0


def test_a_document_without_gold_in_a_part_counts_as_zero():
    documents = [document(["tide"], "The tide."), document(["moon"], "The sun.")]
    assert score("absent-R@M", documents, [["tide"], ["moon"]], protocol="generation") == 0.5


@pytest.mark.parametrize("part", ["present", "absent"])
@pytest.mark.parametrize("metric", ["F1@1", "MAP", "R-precision", "pair-overlap@2"])
def test_a_prefix_does_what_the_protocol_of_its_name_does(part, metric):
    documents = [
        document(["tide", "full moon", "sun"], "The tide and the sun."),
        document(["rock"], "A rock."),
    ]
    predictions = [["moon", "sun", "full moon", "and", "tide"], ["sea", "rock"]]
    other = "absent" if part == "present" else "present"
    prefixed = f"{part}-{metric}"
    assert score(prefixed, documents, predictions, protocol=other) == score(
        metric, documents, predictions, protocol=part
    )
    assert evaluator([prefixed]).signature(prefixed) == evaluator([metric], part).signature(metric)


@pytest.mark.parametrize(("metric", "protocol"), [("absent-F1@5", "standard"), ("F1@5", "present")])
def test_parts_are_refused_without_the_text(metric, protocol):
    with pytest.raises(InputError, match="needs the source text"):
        evaluator([metric], protocol).check([document(["tide"])])
