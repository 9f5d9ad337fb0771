"""A user's costly method: its calls, its cache and its failures."""

import asyncio
import importlib
import re
import sys
import threading
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError

import numpy as np
import pytest

import keybench as kb
from keybench import retries
from keybench.engine import resources
from tests.helpers import read_jsonl, sample_records

pytestmark = pytest.mark.usefixtures("workdir")
RECORDS = [{"id": f"d{n}", "text": f"Tide{n} and the moon.", "keyphrases": [f"tide{n}"]} for n in range(12)]
asked = []
faults = {}


@pytest.fixture(autouse=True)
def _fresh(monkeypatch):
    asked.clear()
    faults.clear()
    monkeypatch.setattr(retries, "_back_off", lambda state: 0)


def first_word(text):
    asked.append(text)
    if faults.get(text):
        raise faults[text].pop(0)
    return [text.split()[0]]


cached_word = kb.method(version="1")(first_word)


@kb.method(version="1", batch=4)
def first_words(texts, place=0):
    return [first_word(text) and [text.split()[place]] for text in texts]


def compare(method, records=RECORDS, **settings):
    return kb.compare([method], records, **{"metrics": ["P@1"]} | settings)


def failure(method, **settings):
    run = compare(method, **settings)
    assert run.scores.empty
    [message] = run.failures.values()
    return message


def too_many_requests(**headers):
    return HTTPError("http://127.0.0.1/", 429, "Too Many Requests", headers, None)


def test_a_version_turns_the_cache_on():
    for method, calls in ((first_word, 24), (kb.method(first_word), 24), (cached_word, 12)):
        asked.clear()
        assert [compare(method).scores.value[0] for _ in range(2)] == [1, 1]
        assert len(asked) == calls


def test_more_documents_another_metric_or_an_upgrade_repeat_no_call(monkeypatch):
    compare(first_words, limit=5)
    compare(first_words, metrics=["F1@100", "MAP"])
    monkeypatch.setattr(resources, "versions", lambda: {"keybench": "9"})
    run = compare({"method": first_words, "batch": 2, "concurrency": 3}, RECORDS[::-1])
    assert (len(asked), run.scores.value[0]) == (12, 1)


def test_a_parameter_or_a_new_version_asks_again():
    assert compare(first_words).scores.value[0] == 1
    assert compare({"method": first_words, "place": 1}).scores.value[0] == 0
    assert compare(partial(first_words, place=2)).scores.value[0] == 0
    compare(cached_word)
    compare(kb.method(version="2")(first_word))
    assert len(asked) == 5 * 12


MODULE = """
import keybench as kb
PLACE = 0
SETTINGS = dict(skip=0)
def words(text):
    return text.split()
@kb.method(version="1")
def mine(text):
    return [words(text)[PLACE + SETTINGS["skip"]]]
"""


@pytest.mark.parametrize(
    "edit",
    [("[PLACE +", "[1 +"), ("PLACE = 0", "PLACE = 1"), ("skip=0", "skip=1"), ("split()", "split()[1:]")],
)
def test_an_edit_to_the_function_or_what_it_names_brings_no_stale_answer(workdir, monkeypatch, edit):
    values = []
    for number, source in enumerate((MODULE, MODULE.replace(*edit))):
        Path(f"v{number}").mkdir()
        Path(f"v{number}/edited.py").write_text(source)
        monkeypatch.syspath_prepend(f"{workdir}/v{number}")
        values.append(compare(importlib.reload(importlib.import_module("edited")).mine).scores.value[0])
    assert values == [1, 0]


def test_closures_of_one_function_keep_their_own_answers():
    def word_at(place):
        return kb.method(version="1")(lambda text: [text.split()[place]])

    assert [compare(word_at(place)).scores.value[0] for place in (0, 1)] == [1, 0]


def test_passing_faults_are_tried_again_when_the_server_says(monkeypatch):
    faults[RECORDS[3]["text"]] = [
        too_many_requests(**{"Retry-After": "0.3"}),
        TimeoutError(),
        ConnectionResetError(),
    ]
    run = compare(cached_word)
    assert (run.scores.value[0], len(asked)) == (1, 15)
    assert run.results.cells[0].wall_seconds >= 0.3


@pytest.mark.parametrize("method", [cached_word, first_words])
@pytest.mark.parametrize("settings", [{}, {"cache": False, "out": "run", "report": {"plots": False}}])
def test_a_lasting_fault_names_its_document_and_keeps_the_rest(method, settings):
    faults[RECORDS[6]["text"]] = [KeyError("choices")] * 2
    assert "document 'd6': KeyError: 'choices'" in failure(method, **settings)
    faults.clear()
    asked.clear()
    assert compare(method, **settings).scores.n[0] == 12
    assert asked == [record["text"] for record in RECORDS[6:]]


def test_a_fault_that_never_passes_ends_the_attempts():
    faults[RECORDS[0]["text"]] = [too_many_requests()] * 99
    assert "429" in failure(cached_word)
    assert len(asked) == retries.ATTEMPTS


def test_allow_missing_scores_a_failed_document_as_empty_and_counts_it():
    faults[RECORDS[6]["text"]] = [ValueError("blocked")] * 2
    run = compare(first_words, allow_missing=True)
    assert (run.scores.value[0], run.scores.n[0]) == (pytest.approx(11 / 12), 12)
    assert run.results.cells[0].flags == {"no answer, scored as empty": 1}
    assert compare(first_words).scores.value[0] == 1


@dataclass(frozen=True)
class Fussy(kb.KeyphraseMethod):
    def score(self, corpus, candidates, state):
        assert not any("Tide7" in item.text for item in corpus.items), "too long"
        return 1 / candidates.position


def test_a_method_of_whole_batches_names_the_document_too():
    assert "document 'd7': AssertionError: too long" in failure(Fussy)
    assert compare(Fussy, allow_missing=True).results.cells[0].flags == {"no answer, scored as empty": 1}


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (
            kb.method(batch=4)(lambda texts: [["a"]]),
            "documents 'd0', 'd1', 'd2', 'd3': it must return a list of 4",
        ),
        (kb.method(batch=4)(lambda texts: "abcd"), "not 'abcd'"),
        (lambda text: None, "document 'd0': it must return a text, or a list of phrases"),
        (lambda text: {"a", "b"}, "document 'd0'"),
        (lambda text: [1.5, 2], "document 'd0'"),
        (lambda text: kb.Answer(["a"], cost=float("nan")), "cost must be a number"),
    ],
)
def test_a_wrong_output_names_the_document(method, message):
    assert message in failure(method)


@pytest.mark.parametrize(
    "output",
    [
        "1. {}\n2. sea",
        "Keywords: {}; sea",
        '```json\n["{}"]\n```',
        ["1. {}", "2. sea"],
        [("{}", np.float32(0.5))],
    ],
)
def test_a_raw_answer_scores_as_it_would_from_a_file(output):
    def filled(text, form=output):
        if isinstance(form, str | np.floating):
            return form.format(text.split()[0]) if isinstance(form, str) else form
        return type(form)(filled(text, part) for part in form)

    outputs = [filled(record["text"]) for record in RECORDS]
    run = kb.compare([lambda text: filled(text)], RECORDS, predictions={"file": outputs}, metrics=["P@1"])
    assert run.scores.value.tolist() == [1, 1]


def test_raw_answers_are_kept_and_the_cleaned_ones_counted():
    [cell] = (run := compare(lambda text: "Sure! Here are the keywords:\n- tide\n- moon")).results.cells
    assert cell.flags == {"answer cleaned": 12}
    assert read_jsonl(cell.predictions)[0]["raw"].startswith("Sure!")
    assert not run.failures


@pytest.mark.parametrize("is_async", [False, True])
def test_calls_overlap_up_to_the_concurrency_and_no_further(is_async):
    barrier, flying, most = threading.Barrier(4, timeout=20), [], []

    def plain(text):
        flying.append(text)
        most.append(len(flying))
        barrier.wait()
        flying.remove(text)
        return [text.split()[0]]

    async def waiting(text):
        return await asyncio.to_thread(plain, text)

    async def in_a_notebook():
        return compare(kb.method(concurrency=4)(waiting if is_async else plain))

    assert (asyncio.run(in_a_notebook()).scores.value[0], max(most)) == (1, 4)


def test_time_on_the_clock_calls_tokens_and_cost_are_those_of_the_first_run():
    @kb.method(version="1", batch=3)
    def paid(texts):
        time.sleep(0.05)
        return [kb.Answer(["tide"], input_tokens=10, output_tokens=2, cost=0.5) for _ in texts]

    first, second = (compare(paid).results.cells[0] for _ in range(2))
    assert (first.calls, first.input_tokens, first.output_tokens, first.cost) == (4, 120, 24, 6)
    assert (second.calls, second.cost, second.wall_seconds) == (4, 6, first.wall_seconds)
    assert first.wall_seconds >= 0.2


@dataclass(frozen=True)
class Remembers(kb.TextMethod):
    task = "keyphrases"
    version = "1"
    batch = 5

    def fit(self, training):
        asked.append("fit")
        return kb.State(phrases=[phrase[0] for each in training.documents for phrase in each.keyphrases])

    def answer(self, texts, context):
        return [context.state["phrases"] for _ in texts]


def test_a_text_method_is_fitted_once_and_never_on_the_document_that_it_answers():
    train = [{"text": "Other words.", "keyphrases": ["tide0"]}]
    assert [compare(Remembers, train=train).scores.value[0] for _ in range(2)] == [pytest.approx(1 / 12)] * 2
    assert asked == ["fit"]
    assert compare(Remembers, metrics=["R@M"]).scores.value[0] == 0


def test_a_summarizer_is_asked_again_for_another_budget_only_if_it_reads_it():
    @kb.method(version="1")
    def opening(text, context):
        return " ".join(text.split()[: context.budget.size])

    records = sample_records("summaries")[:2]
    for words in (5, 9):
        run = kb.compare([opening, cached_word], records, budget={"words": words})
        assert run.results.cells[0].mean_length == words
    assert len(asked) == 2


def test_a_versioned_class_whose_arguments_are_hidden_is_refused():
    class Hidden(Remembers):
        def __init__(self, temperature):
            self.temperature = temperature

    with pytest.raises(kb.InputError, match="@dataclass"):
        compare(Hidden(0.7))


def test_extract_shares_a_runs_answers():
    compare(first_words)
    assert [phrase.text for [phrase] in kb.extract(RECORDS[:2], first_words)] == ["Tide0", "Tide1"]
    assert len(asked) == 12


def test_a_line_that_a_kill_cut_short_costs_one_batch(workdir):
    compare(first_words)
    [file] = (workdir / "cache/answers").glob("*.jsonl")
    file.write_bytes(file.read_bytes()[:-20])
    for _ in range(2):
        assert (compare(first_words).scores.value[0], len(asked)) == (1, 16)


class Picker:
    def __init__(self, place):
        self.place, self.calls = place, 0

    def pick(self, text):
        self.calls += 1
        return [text.split()[self.place]]


class CallablePicker(Picker):
    __call__ = Picker.pick


def with_list(place):
    places = [place]
    return lambda text: [text.split()[places[0]]]


def with_model(place):
    pipeline = SimpleNamespace(model=SimpleNamespace(weights=np.array([place])))
    return lambda text: [text.split()[pipeline.model.weights[0]]]


def with_pattern(place):
    return re.compile([r"^\w+", r"\w+\.$"][place]).findall


def in_a_notebook(place):
    cells = {"__name__": "notebook", "SETTINGS": {"place": place}}
    return eval("lambda text: [text.split()[SETTINGS['place']]]", cells)


@pytest.mark.parametrize(
    "make",
    [lambda place: Picker(place).pick, CallablePicker, with_list, with_model, with_pattern, in_a_notebook],
)
def test_functions_that_hold_different_objects_keep_their_own_answers(make):
    methods = [kb.method(version="1")(make(place)) for place in (0, 1)]
    assert [compare(method).scores.value[0] for method in methods] == [1, 0]


def test_an_object_that_counts_its_calls_is_not_asked_again():
    first, second = Picker(0), Picker(0)
    for picker in (first, first, second):
        compare(kb.method(version="1")(picker.pick))
    assert (first.calls, second.calls) == (12, 0)


def test_a_method_that_exits_fails_like_any_other():
    assert "sys.exit(0)" in failure(lambda text: sys.exit(0))


@pytest.mark.parametrize("secret", ["sk-0123456789", "hunter2"])
def test_a_secret_default_is_hidden_in_a_failure(secret):
    def guarded(text, password=secret):
        raise ValueError(f"{password} is wrong")

    with pytest.raises(kb.InputError, match=r"\*\*\* is wrong"):
        kb.extract("The tide turns.", method=guarded)
    assert "*** is wrong" in failure(guarded)


def test_seeds_may_be_a_range():
    assert compare(lambda text, seed: [text.split()[seed]], seeds=range(2)).scores.value[0] == 0.5


class Memory(kb.TextMethod):
    task = "keyphrases"

    def fit(self, training):
        self.known = {document.text: document.keyphrases[0] for document in training.documents}

    def answer(self, texts, context):
        return [self.known.get(text, []) for text in texts]


class GrowingMemory(Memory):
    def __init__(self):
        self.known = {}

    def fit(self, training):
        self.known.update({document.text: document.keyphrases[0] for document in training.documents})


class ReturnedMemory(Memory):
    def fit(self, training):
        return super().fit(training) or self


@pytest.mark.parametrize("method", [Memory, GrowingMemory, ReturnedMemory])
def test_a_fit_that_keeps_the_gold_of_other_folds_on_its_object_is_refused(method):
    assert "must return what it learns" in failure(method)


def test_a_parameter_may_be_an_object():
    @dataclass(frozen=True)
    class Wrapper(kb.TextMethod):
        version = "1"
        model: object = None
        weight: float = np.float64(1)

        def answer(self, texts, context):
            return list(map(self.model.pick, texts))

    assert [compare(Wrapper(Picker(place))).scores.value[0] for place in (0, 1)] == [1, 0]


def test_folds_may_not_save_their_models_over_each_other():
    class Saved(kb.TextMethod):
        def fit(self, training):
            Path("model.txt").write_text(" ".join(each.keyphrases[0][0] for each in training.documents))
            return kb.State(path="model.txt")

        def answer(self, texts, context):
            return [Path(context.state["path"]).read_text().split() for _ in texts]

    assert "saves every fold's model to model.txt" in failure(Saved)


HOLDER = """
import time
import keybench as kb
class Model:
    def __init__(self, place):
        self.place, self.started, self.calls = place, time.time(), 0
    def pick(self, text):
        self.calls += 1
        return [text.split()[self.place]]
MODEL = Model(0)
@kb.method(version="1")
def mine(text):
    return MODEL.pick(text)
"""


@pytest.mark.parametrize(
    ("edit", "calls"),
    [(("", ""), 0), (("Model(0)", "Model(1)"), 12), (("= place,", "= place + 1,"), 12)],
)
def test_a_modules_object_counts_by_the_code_that_makes_it(workdir, monkeypatch, edit, calls):
    for number, source in enumerate((HOLDER, HOLDER.replace(*edit))):
        Path(f"v{number}").mkdir()
        Path(f"v{number}/holder.py").write_text(source)
        monkeypatch.syspath_prepend(f"{workdir}/v{number}")
        module = importlib.reload(importlib.import_module("holder"))
        compare(module.mine)
    assert calls == module.MODEL.calls
