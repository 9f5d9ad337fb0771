import pytest
import yaml

from keybench.errors import InputError
from keybench.files import bundled
from keybench.metrics.evaluator import Evaluator
from keybench.metrics.families import FAMILIES
from keybench.metrics.names import DEFAULT_METRICS, family_of, largest_cutoff
from keybench.metrics.protocols import DESCRIPTIONS, PROTOCOLS
from keybench.metrics.registry import choose
from keybench.parameters import configure, parameter_names

CHANGES = {
    "present": {
        "stem": False,
        "match": "approximate",
        "precision_over": "k",
        "average": "pooled",
        "gold": "absent",
        "filter_predictions": False,
        "without_gold": "zero",
        "tokens": "generation",
        "max_phrases": 3,
    },
    "unicode": {
        "tokenizer": "rouge155",
        "stem": False,
        "remove_stop_words": True,
        "multi_reference": "mean",
        "sentences": "lines",
        "max_words": 5,
        "max_bytes": 5,
    },
}


def test_every_listed_metric_is_known():
    for family in FAMILIES:
        assert family_of(family.listed.replace("@k", "@7").replace("-n", "-3")) == family


@pytest.mark.parametrize(
    ("name", "nearest"),
    [
        ("f1@15", "F1@15"),
        ("F@5", "F1@5"),
        ("F1", "F1@10"),
        ("present-f1@5", "present-F1@5"),
        ("P@0", "P@10"),
        ("rouge2", "ROUGE-2-F"),
        ("ROUGE-L", "ROUGE-L-F"),
    ],
)
def test_an_unknown_metric_gets_the_nearest_name(name, nearest):
    with pytest.raises(InputError, match=f"Did you mean '{nearest}'"):
        choose([name])


def test_cutoffs_and_scales():
    assert largest_cutoff(["P@5", "nDCG@20", "F1@M", "ROUGE-30-F"]) == 20
    assert largest_cutoff(["MAP"]) == 0
    assert [each.metric.scale for each in choose(["BLEU", "NIST", "pair-NIST@5"])] == [100, 1, 1]


@pytest.mark.parametrize(("task", "name"), [("keyphrases", "present"), ("summaries", "unicode")])
def test_every_choice_shows_in_the_signature(task, name):
    base, metric = PROTOCOLS[task][name], DEFAULT_METRICS[task][0]
    assert list(CHANGES[name]) == parameter_names(base)
    protocols = [
        base,
        *(configure(base, {field: value}, "protocol") for field, value in CHANGES[name].items()),
    ]
    assert len({Evaluator(each, [metric], "en").signature(metric) for each in protocols}) == len(protocols)


def test_every_preset_has_a_description_and_a_config_file():
    names = {name for presets in PROTOCOLS.values() for name in presets}
    files = {
        path.stem: yaml.safe_load(path.read_text())["name"]
        for path in (bundled("conf") / "protocol").iterdir()
    }
    assert set(DESCRIPTIONS) == names
    assert files == {"default": None} | {name: name for name in names}
