import gzip
import json
import re
import threading

import pytest

import keybench as kb
from keybench.data.model import Document
from keybench.data.tasks import Budget
from keybench.errors import InputError
from keybench.methods.registry import create_method
from keybench.methods.state import State
from keybench.methods.text import Answer
from keybench.models.chat import Reply
from tests.helpers import predict, sample_records, training_of
from tests.mock_server import choice, completion, failure, in_turn, serving

pytest.importorskip("openai")

KEY = "made-up-key-0123456789"
TEXT = "Tidal turbines turn ocean currents into electricity."


def llm(server, task="keyphrases", **parameters):
    return create_method(task, "llm", {"model": "m", "base_url": server.base_url, **parameters})


def asked(request):
    return request["messages"][-1]["content"]


def answer(method, text):
    return method.answer([text], method.context("en", Budget(9, "words"), State()))[0]


def run_words(server, *more):
    method = ["methods=[llm]", "methods.llm.model=m", f"methods.llm.base_url={server.base_url}"]
    return ["run", "datasets=[sample_keyphrases]", "limit=6", *method, *more]


def test_keyphrases_are_asked_for_as_json_and_an_empty_text_costs_no_call():
    with serving(lambda request: '{"keyphrases": ["tidal turbines", "electricity"]}') as server:
        phrases, nothing = predict(llm(server, count=7), [TEXT, " "])
    assert ([phrase.text for phrase in phrases], nothing) == (["tidal turbines", "electricity"], [])
    [request] = server.requests
    assert TEXT in asked(request)
    assert "up to 7 keyphrases" in asked(request)
    assert (request["temperature"], request["response_format"]["type"]) == (0, "json_schema")


def test_a_summary_is_asked_for_within_the_budget():
    with serving(lambda request: "Tides make power. So it goes.") as server:
        [summary] = predict(llm(server, "summaries"), [TEXT], budget=Budget(1, "sentences"))
    assert summary.text == "Tides make power."
    assert "at most 1 sentence," in asked(server.requests[0])
    assert "response_format" not in server.requests[0]


@pytest.mark.parametrize(
    ("template", "sent"),
    [
        ('{count} terms of "{text}", as {"terms": []}', '10 terms of "a {count} b", as {"terms": []}'),
        ("List the terms.", "List the terms.\n\na {count} b"),
    ],
)
def test_a_template_is_filled_once(template, sent, tmp_path):
    (tmp_path / "prompt.txt").write_text(template)
    with serving(lambda request: "tide") as server:
        predict(llm(server, prompt=template, system="Be brief."), ["a {count} b"])
        predict(llm(server, prompt_file=tmp_path / "prompt.txt"), ["a {count} b"])
    assert list(map(asked, server.requests)) == [sent, sent]
    assert server.requests[0]["messages"][0] == {"role": "system", "content": "Be brief."}


@pytest.mark.parametrize(
    ("template", "cure"), [("Terms of {txt}", "Did you mean 'text'"), ("prompt.txt", "set prompt_file")]
)
def test_a_mistaken_template_is_refused(template, cure):
    with pytest.raises(InputError, match=cure):
        create_method("keyphrases", "llm", {"prompt": template})


def test_examples_are_a_seeded_choice_of_the_short_training_documents():
    documents = [
        Document("", (f"Text {n}.",), keyphrases=((f"gold {n}", "other"), ("tide",))) for n in range(30)
    ]
    documents += [Document("", (f"Long {n}. " * 500,), keyphrases=(("long",),)) for n in range(30)]
    with serving(lambda request: "tide") as server:
        method = llm(server, examples=2, prompt="{text}")
        state = method.fit(training_of(documents))
        predict(method, [TEXT], state)
        assert state == method.fit(training_of(documents[::-1]))
        assert state != llm(server, examples=2, seed=1).fit(training_of(documents))
        with pytest.raises(InputError, match="has 1 labelled documents"):
            method.fit(training_of(documents[:1]))
    question, gold, _, _, last = (message["content"] for message in server.requests[0]["messages"])
    assert json.loads(gold) == {"keyphrases": [f"gold {question[5:-1]}", "tide"]}
    assert last == TEXT


@pytest.mark.parametrize("train", [None, sample_records()])
def test_no_document_is_shown_its_own_gold(train, workdir):
    evaluated = sample_records()[:5]
    with serving(lambda request: "tide") as server:
        method = {
            "method": "llm",
            "model": "m",
            "base_url": server.base_url,
            "examples": 3,
            "prompt": "{text}",
        }
        kb.compare({"llm": method}, {"mine": evaluated}, train=train)
    assert len(server.requests) == 5
    questions = set(map(asked, server.requests))
    for request in server.requests:
        shown = {message["content"] for message in request["messages"][:-1:2]}
        assert len(shown) == 3
        assert not shown & (questions if train else {asked(request)})


def test_a_text_past_the_window_is_truncated_and_counted_or_refused():
    def narrow(request):
        return failure(400, "Over the maximum context length.") if len(asked(request)) > 1000 else "tide"

    long = "tide " * 600
    with serving(narrow) as server:
        assert answer(llm(server), long).flags == ("input truncated",)
        assert 700 < len(asked(server.requests[-1])) <= 1000
        assert answer(llm(server, max_characters=12, prompt="{text}"), long).flags == ("input truncated",)
        assert asked(server.requests[-1]) == "tide tide"
        assert answer(llm(server), TEXT).flags == ()
        for parameters in ({}, {"max_characters": 12}):
            with pytest.raises(InputError, match="too_long=truncate"):
                answer(llm(server, too_long="fail", **parameters), long)
        with pytest.raises(InputError, match="No room is left"):
            answer(llm(server, prompt="Think. " * 200), long)


def test_a_model_that_reasons_gets_more_tokens_unless_the_user_set_them():
    def reasoning(request):
        return completion(choice(None, "length") if request["max_tokens"] < 2000 else "tide")

    with serving(reasoning) as server:
        assert answer(llm(server), TEXT) == Answer([{"text": "tide", "ending": "complete"}], 200, 20)
        assert answer(llm(server, max_tokens=50), TEXT).output == [{"text": "", "ending": "cut off"}]
    assert len(server.requests) == 3


def test_samples_are_drawn_warm_and_vote():
    with serving(in_turn("tide; moon", "sea; tide", "sea; tide")) as server:
        [phrases] = predict(llm(server, samples=3), [TEXT])
    assert [phrase.text for phrase in phrases] == ["tide", "sea"]
    assert [(request["temperature"], request["seed"]) for request in server.requests] == [
        (0.7, n) for n in range(3)
    ]


def test_as_many_calls_are_in_flight_as_allowed(workdir):
    all_there = threading.Barrier(16, timeout=20)
    with serving(lambda request: f"phrase {all_there.wait()}") as server:
        found = kb.extract(
            [f"Text {n}." for n in range(32)], "llm", model="m", base_url=server.base_url, concurrency=16
        )
    assert sorted(phrases[0].text for phrases in found) == sorted([f"phrase {n}" for n in range(16)] * 2)


def test_a_run_pays_for_each_answer_once_and_stores_no_key(cli, workdir, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    busy, wrong = failure(429, headers={"Retry-After": 0}), failure(401, f"Incorrect API key: {KEY}")
    refusal = completion(choice("", "content_filter"))
    with serving(in_turn("tide", busy, refusal, wrong, "tide; moon")) as server:
        failed, *said = cli(*run_words(server, "methods.llm.concurrency=1", "--out", "first"))
        assert (failed != 0, len(server.requests)) == (True, 4)
        assert "OPENAI_API_KEY" in "".join(said)
        status, *more = cli(*run_words(server, "--out", "second"))
        assert (status, len(server.requests)) == (0, 4 + 4)
        assert "answer refused" in "".join(more)
        prices = "methods.llm.input_price=1000", "methods.llm.output_price=10000"
        monkeypatch.setenv("OTHER_NAME", KEY)
        prices += ("methods.llm.key_variable=OTHER_NAME",)
        assert cli(*run_words(server, *prices, "metrics=[F1@5]", "--out", "third"))[0] == 0
        assert len(server.requests) == 8
    assert re.search(r'"cost": 1\.2', (workdir / "third" / "run.json").read_text())
    assert KEY not in "".join([*said, *more])
    for path in filter(lambda path: path.is_file(), workdir.rglob("*")):
        assert KEY.encode() not in (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes())


@pytest.mark.parametrize("status", [401, 402, 404])
def test_a_fault_of_the_set_up_is_never_scored_as_empty_answers(status, workdir):
    with serving(lambda request: failure(status)) as server:
        method = {"model": "m", "base_url": server.base_url, "concurrency": 1}
        run = kb.compare({"llm": method, "tfidf": "tfidf"}, "sample_keyphrases", limit=3, allow_missing=True)
    assert (len(server.requests), len(run.failures), set(run.scores["method"])) == (1, 1, {"tfidf"})


def test_a_run_folder_cannot_choose_the_variable_that_is_sent(cli, monkeypatch):
    monkeypatch.setenv("PRIVATE", KEY)
    with serving(lambda request: "tide") as server:
        assert cli(*run_words(server, "methods.llm.key_variable=PRIVATE", "--out", "theirs"))[0] == 0
        server.requests.clear()
        again = "run", "--from", "theirs", "cache=false", f"methods.llm.base_url={server.base_url}"
        status, *said = cli(*again, "--out", "mine")
    assert (status, server.requests) == (2, [])
    assert "key_variable= again" in "".join(said)


def test_neither_a_run_folder_nor_a_saved_model_sends_anything(cli, workdir):
    with serving(lambda request: "tide") as server:
        assert cli(*run_words(server, "--out", "theirs"))[0] == 0
        kb.fit("llm", "sample_keyphrases", model="m", base_url=server.base_url, examples=1).save("theirs.npz")
        server.requests.clear()
        status, *said = cli("run", "--from", "theirs", "cache=false", "--out", "mine")
        assert status == 2
        assert "base_url" in "".join(said)
        with pytest.raises(InputError, match="base_url"):
            kb.extract(TEXT, kb.load_model("theirs.npz"))
        assert server.requests == []
        [[phrase]] = kb.extract(TEXT, kb.load_model("theirs.npz"), base_url=server.base_url)
        assert (phrase.text, len(server.requests[0]["messages"])) == ("tide", 3)


def test_a_local_model_cuts_only_the_text_that_is_past_its_window(tmp_path):
    from tests import tiny_models

    method = create_method(
        "keyphrases", "llm", {"model": tiny_models.chat(tmp_path), "prompt": "{text}", "max_tokens": 4}
    )
    short, long = method.answer(["tide " * 9, "tide " * 900], method.context("en", None, State()))
    assert (short.flags, long.flags) == ((), ("input truncated",))
    assert short.input_tokens < 30 < 200 < long.input_tokens <= 256 - 4


def test_a_local_model_runs_in_the_thread_that_ctrl_c_reaches(workdir, monkeypatch):
    from tests import tiny_models

    threads = set()

    def replies(self, conversations, sampling):
        threads.add(threading.current_thread())
        return [Reply([{"text": "tide", "ending": "complete"}], [])] * len(conversations)

    monkeypatch.setattr("keybench.models.local_chat.LocalChat.replies", replies)
    kb.extract(
        [f"The tide and the moon, {n}." for n in range(40)], "llm", model=tiny_models.chat(workdir / "chat")
    )
    assert threads == {threading.current_thread()}


def test_a_prompt_file_that_has_only_moved_is_not_asked_again(cli, workdir):
    with serving(lambda request: "tide") as server:
        for name, prompt, calls in (("a", "Terms of", 6), ("b", "Terms of", 6), ("c", "Topics of", 12)):
            (workdir / name).write_text(f"{prompt} {{text}}")
            assert cli(*run_words(server, f"methods.llm.prompt_file={name}", "report.plots=false"))[0] == 0
            assert len(server.requests) == calls
