import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest

from keybench.config.scoring import evaluator_for, require_applied, require_trusted, scoring_config
from keybench.config.settings import Settings
from keybench.data.model import Dataset, Document, System
from keybench.errors import InputError
from keybench.metrics.aggregate import total
from keybench.metrics.base import Metric
from keybench.metrics.contract import check_metric
from keybench.metrics.function import metric
from keybench.metrics.values import Values

DOCUMENTS = [
    Document(
        "a", ("The tide turns.",), "Tides", keyphrases=(("tide", "tides"), ("moon",)), summaries=("Tide.",)
    ),
    Document("b", ("Owls hunt.",), keyphrases=(("owls",),), summaries=("Owls hunt.",)),
]
PHRASES = Dataset("own", DOCUMENTS, "keyphrases")
SUMMARIES = replace(PHRASES, task="summaries")
UNLABELLED = replace(PHRASES, documents=[document.without_gold() for document in DOCUMENTS])
OUTPUTS = {"keyphrases": [["tide", "sun", "sun"], ["owls"]], "summaries": ["The tide turns.", "Owls."]}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KEYBENCH_CACHE", str(tmp_path / "cache"))


def prepared(*metrics, data=PHRASES, **settings):
    return evaluator_for(Settings(metrics=metrics, **settings), data, None)[1]


def values(*metrics, data=PHRASES, outputs=None, system="mine", **settings):
    """The last metric's values by document."""
    evaluator = prepared(*metrics, data=data, **settings)
    tally = evaluator.evaluate(data.documents, {system: outputs or OUTPUTS[data.task]})[system]
    return tally.rows(evaluator.metrics[-1])[:, 0].tolist()


def length(document, prediction, extra=0):
    return len(prediction) + extra


def found(document, prediction):
    return len(set(prediction) & set(document.keyphrases))


def test_a_function_sees_the_gold_and_what_the_methods_read():
    assert values(found) == [1, 1]
    seen = []
    values(lambda document, prediction: seen.append((document.text, document.summaries)) or 0, data=SUMMARIES)
    assert seen[0] == ("The tide turns.", ["Tide."])


def test_a_decorated_function_is_still_a_function():
    assert metric(task="summaries")(length)(None, "abc") == 3


def test_parameters_are_set_by_family_and_enter_the_signature():
    own, given = metric(version="2")(length), {"metric": {"length": {"extra": 10}}}
    assert values(own, **given) == [13, 11]
    assert prepared(own, data=SUMMARIES, **given).signature("length") == "version:2|extra:10"


def test_a_secret_parameter_is_neither_signed_nor_stored():
    def judged(document, prediction, api_key=""):
        return len(api_key)

    given = {"metric": {"judged": {"api_key": "sk-0123456789"}}}
    assert values(judged, **given) == [13, 13]
    shown = (
        prepared(judged, **given).signature("judged"),
        scoring_config(Settings(metrics=(judged,), **given)),
    )
    assert "sk-" not in str(shown)


@dataclass
class Short(Metric):
    most: int = 3
    aggregation = "ratio"

    def score(self, document, prediction):
        return sum(len(phrase) <= self.most for phrase in prediction), len(prediction)


class PlainShort(Metric):
    name, aggregation, score = "Short", "ratio", Short.score

    def __init__(self, most=3):
        self.most = most


@pytest.mark.parametrize("own", [Short, Short(), PlainShort, f"{__name__}:Short"])
@pytest.mark.parametrize(("given", "share"), [({}, 0.5), ({"Short": {"most": 4}}, 1)])
def test_a_class_pools_its_counts(own, given, share):
    evaluator = prepared(own, metric=given)
    tally = evaluator.evaluate(DOCUMENTS, {"": OUTPUTS["keyphrases"]})[""]
    assert total(evaluator.aggregation("Short"), tally.rows("Short")) == share


def test_a_batch_gets_lists_and_may_be_async():
    sizes = []

    @metric(batch=8)
    async def lengths(documents, predictions):
        sizes.append(len(documents))
        return np.array([len(each) for each in predictions])

    assert (values(lengths), sizes) == ([3, 1], [2])


def test_a_metric_cannot_change_what_the_next_one_sees():
    assert values(lambda document, prediction: prediction.clear() or 0, length) == [3, 1]


def test_a_prefix_narrows_gold_and_predictions_for_a_users_metric():
    assert values(length, "present-length") == [1, 1]
    assert values(f"absent-{__name__}:length") == [2]  # the second document has no absent gold


def test_a_version_caches_by_document_code_and_parameters():
    calls = []

    def made(source="len(prediction)", version="1"):
        scope = {"calls": calls, "__name__": "mine"}
        exec(f"def own(document, prediction, p=0):\n calls.append(1)\n return {source}", scope)
        return metric(version=version)(scope["own"])

    def calls_for(own, **settings):
        calls.clear()
        values(own, **settings)
        return len(calls)

    assert [calls_for(made()), calls_for(made())] == [2, 0]
    assert calls_for(made(), outputs=[["other"], ["owls"]]) == 1
    other_gold = [replace(DOCUMENTS[0], keyphrases=(("sea",),)), DOCUMENTS[1]]
    assert calls_for(made(), data=replace(PHRASES, documents=other_gold)) == 1
    assert calls_for(made(), cache=False) == calls_for(made(), metric={"own": {"p": 1}}) == 2
    assert calls_for(made("0")) == calls_for(made(version="2")) == 2
    assert calls_for(made(version=None)) == calls_for(made(version=None)) == 2


def test_without_gold_only_the_metrics_that_read_none_run():
    assert values("F1@5", length, data=UNLABELLED) == [3, 1]
    with pytest.raises(InputError, match=r"'found'.* document 'a': it reads the gold keyphrases"):
        values(found, data=UNLABELLED)
    with pytest.raises(InputError, match="F1@5 needs gold"):
        require_applied(Settings(metrics=("F1@5",)), [prepared("F1@5", data=UNLABELLED)])


def test_a_metric_of_the_source_alone_scores_unlabelled_documents_too():
    partly = replace(PHRASES, documents=[DOCUMENTS[0], UNLABELLED.documents[1]])
    assert values(length, data=partly) == [3]
    assert values(metric(needs="source")(length), data=partly) == [3, 1]


def test_reading_the_text_of_gold_without_any_is_an_error():
    alone = replace(PHRASES, documents=[replace(each, title="", sources=()) for each in DOCUMENTS])
    with pytest.raises(InputError, match="reads the text"):
        values(lambda document, prediction: len(document.text), data=alone)


@pytest.mark.parametrize("bad", [math.nan, math.inf, None, "0.5", [1, 2], {"f": 1}, KeyError("no")])
def test_a_bad_value_names_the_metric_the_method_and_the_document(bad):
    def own(document, prediction):
        if document.id == "b" and isinstance(bad, Exception):
            raise bad
        return bad if document.id == "b" else 1

    with pytest.raises(InputError, match="metric 'own': scoring 'mine', it failed on document 'b'"):
        values(own)


def test_a_wrong_count_is_refused():
    with pytest.raises(InputError, match=r"'mine'.*'a', 'b'.* list of 2"):
        values(metric(batch=2)(lambda documents, predictions: [1]))


def test_nan_in_an_array_of_rows_names_the_document():
    class Arrays(Metric):
        def rows(self, batch):
            return [[1, math.nan]]

    with pytest.raises(InputError, match="'Arrays': scoring 'mine', it failed on document 'b'"):
        values(Arrays)


@pytest.mark.parametrize(
    ("metrics", "given", "message"),
    [
        ([metric(direction="low")(length)], {}, "Did you mean 'lower'"),
        ([metric(task="summary")(length)], {}, "Did you mean 'summaries'"),
        ([metric(scale=0)(length)], {}, "scale"),
        ([metric(name="MAP")(length), "MAP"], {}, "Two different metrics"),
        (["no_such_module:mine"], {}, "can't be imported"),
        (["present-BLEU"], {}, "keyphrase metric"),
        ([5], {}, "a name, a function"),
        ([lambda prediction: 0], {}, "a document and a prediction"),
        ([length], {"length": {"extr": 1}}, "Did you mean 'extra'"),
        ([length], {"bertscore": {"model": "x"}}, "no metric of this run"),
        (["MAP"], {"MAP": {"name": "MRR"}}, "Unknown parameter"),
    ],
)
def test_a_wrong_declaration_is_refused_before_any_work(metrics, given, message):
    with pytest.raises(InputError, match=message):
        prepared(*metrics, metric=given)


def test_a_protocol_field_that_no_metric_follows_is_refused():
    settings = Settings(metrics=("BLEU",), protocol={"multi_reference": "mean"})
    with pytest.raises(InputError, match="multi_reference changes none"):
        require_applied(settings, [evaluator_for(settings, SUMMARIES, None)[1]])


@pytest.mark.parametrize(
    "saved",
    [
        {"metrics": ["F1@5", "os:system"]},
        {"metrics": "present-os:system"},
        scoring_config(Settings(metrics=(length,))),
        {"metric": {"judge": {"base_url": "example.org"}}},
    ],
)
def test_a_run_folder_brings_neither_code_nor_an_address(saved, tmp_path):
    with pytest.raises(InputError, match="a run folder never"):
        require_trusted(saved, tmp_path)


TABLE = pd.DataFrame({"method": "mine", "id": ["b", "a"], "value": [2.0, 0.5]})


@pytest.mark.parametrize(
    "save",
    [
        lambda path: TABLE.to_csv(path),
        lambda path: TABLE.rename(columns={"method": "System", "value": "human"}).to_csv(
            path, sep=";", encoding="utf-8-sig"
        ),
        lambda path: pd.concat([TABLE.assign(dataset="own"), TABLE.assign(dataset="other", value=9)]).to_csv(
            path
        ),
        lambda path: pd.concat([TABLE.assign(metric="human"), TABLE.assign(metric="F1", value=9)]).to_parquet(
            path
        ),
    ],
)
def test_a_file_of_values_is_a_metric(save, tmp_path):
    save(path := tmp_path / "human.csv")
    assert values(str(path)) == [0.5, 2]
    assert prepared(str(path), metric={"human": {"direction": "lower"}}).facts("human").sign == -1


def test_values_come_from_python_too_and_by_seed():
    assert values(Values("human", TABLE)) == values(Values("human", {"mine": {"a": 0.5, "b": 2}})) == [0.5, 2]
    assert values(Values("human", TABLE.assign(seed=13)), system=System("mine", 13)) == [0.5, 2]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE[:1], "no value for 'mine' on document 'a'"),
        (pd.concat([TABLE, TABLE]), "second value"),
        (TABLE.assign(value=[1, math.nan]), "'mine' on document 'a' must be a finite number"),
        (TABLE.drop(columns="method"), "needs a method"),
    ],
)
def test_gaps_in_given_values_are_refused(table, message):
    with pytest.raises(InputError, match=message):
        values(Values("human", table))


@pytest.mark.parametrize(
    "own", ["F1@5", "absent-MAP", "pair-BLEU@5", "ROUGE-Lsum-F", "BLEU", "NIST", length, Short]
)
def test_sound_metrics_keep_the_contract(own):
    check_metric(own)


def test_the_contract_finds_a_crash_on_empty_output_and_values_that_depend_on_the_batch():
    with pytest.raises(InputError, match=r"'silent'.*ZeroDivisionError"):
        check_metric(lambda document, prediction: 1 / len(prediction))
    with pytest.raises(AssertionError, match="alone"):
        check_metric(metric(batch=8)(lambda documents, predictions: [len(documents)] * len(documents)))


def test_values_that_name_no_data_set_serve_only_one():
    own = Values("human", TABLE)
    with pytest.raises(InputError, match="`dataset` column"):
        require_applied(Settings(metrics=(own,)), [prepared(own), prepared(own)])


def test_a_signature_is_short_and_the_same_in_every_process():
    def own(document, prediction, stop=frozenset("ba"), split=lambda text: text, prompt="Rate\nthis."):
        return 0

    signature = prepared(own, data=SUMMARIES).signature("own")
    assert signature.index("a") < signature.index("b")
    assert "0x" not in signature
    assert "Rate" not in signature


def test_a_parameter_that_is_named_like_a_secret_brings_no_stale_value():
    @metric(version="1")
    def looked_up(document, prediction, key="a"):
        return len(key)

    assert values(looked_up) == [1, 1]
    assert values(looked_up, metric={"looked_up": {"key": "abc"}}) == [3, 3]
