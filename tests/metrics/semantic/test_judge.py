import math

import pytest

import keybench as kb
from keybench.metrics.semantic.verdicts import Scale, Verdict
from tests.mock_server import choice, completion, failure, in_turn, serving

pytest.importorskip("openai")
pytestmark = pytest.mark.usefixtures("workdir")


def judge(
    server, summaries=("The sea rose.",), source="The sea rose at night.", metrics="judge", **parameters
):
    metric = {"judge": {"model": "mock", "base_url": server.base_url, **parameters}}
    return kb.score(summaries, sources=[source] * len(summaries), metrics=metrics, metric=metric)


def with_probabilities(*tokens):
    """A token is a text, or {text: probability} with the chosen one first."""
    options = [each if isinstance(each, dict) else {each: 1} for each in tokens]
    content = [
        {
            "token": next(iter(each)),
            "top_logprobs": [{"token": t, "logprob": math.log(p)} for t, p in each.items()],
        }
        for each in options
    ]
    return completion(choice("".join(token["token"] for token in content), logprobs={"content": content}))


def prompt_of(request):
    return request["messages"][0]["content"]


def test_the_score_is_the_expectation_at_the_token_of_the_rating():
    rating = {" 4": 0.5, "5": 0.2, "4": 0.1, "The": 0.1, "9": 0.1}
    with serving(
        lambda _: with_probabilities("Score (", "1", "-", {"5": 0.5, "1": 0.5}, "):", rating)
    ) as server:
        table = judge(server)
    assert table["judge"].item() == pytest.approx((4 * 0.6 + 5 * 0.2) / 0.8)
    assert not table.attrs["notes"]


def test_without_probabilities_it_takes_the_stated_rating_or_the_mean_of_samples():
    with serving(in_turn("4", completion("5", "2", "No idea."))) as server:
        stated, sampled = judge(server), judge(server, samples=3)
    assert (stated["judge"].item(), sampled["judge"].item()) == (4, 3.5)
    assert "for want of its probabilities" in str(stated.attrs["notes"])
    assert "left out a sample" in str(sampled.attrs["notes"])


@pytest.mark.parametrize(
    ("text", "rating"),
    [
        ("4", 4),
        ("**3**.", 3),
        ("4/5", 4),
        ("4.5", 4.5),
        ("I would say 2 out of 5.", 2),
        ("On a scale of 1 to 5, I rate it 3, since 2 facts are wrong.", 3),
        ("2\n\nIt gets 3 of the 4 names wrong.", 2),
        ("3 - some of it is wrong", 3),
        ("<think>Perhaps 2, or 3.</think>\n5", 5),
        ("评分：4分", 4),
        ("<think>Perhaps 2", None),
        ("The summary has 3 sentences and", None),
        ("3 or 4", None),
        ("Coherence: 2, fluency: 5", None),
        ("7", None),
        ("8/10", None),
        ("", None),
    ],
)
def test_a_rating_is_read_only_where_it_is_plain(text, rating):
    reading = Scale(1, 5).read(Verdict(text, []))
    assert (reading and reading.value) == rating


def test_an_answer_without_a_rating_is_refused_and_then_not_paid_for_again():
    with serving(lambda _: "I can't say.") as server:
        with pytest.raises(kb.InputError, match=r"no rating from 1 to 5 for the document '0'.*unrated"):
            judge(server)
        table = judge(server, unrated="middle")
    assert (table["judge"].item(), len(server.requests)) == (3, 1)
    assert list(table.attrs["notes"].values()) == [1]


def test_only_new_summaries_are_sent_and_passing_faults_are_retried():
    with serving(in_turn(failure(429, headers={"Retry-After": "0"}), "3")) as server:
        assert judge(server, ["One.", "One.", ""])["judge"].tolist() == [3, 3, 1]
        judge(server, ["One.", "Two."], concurrency=2)
    assert len(server.requests) == 3


def test_the_signature_follows_the_aspect_and_the_prompt_and_holds_no_address():
    with serving(lambda request: "5" if "fluency" in prompt_of(request) else "2") as server:
        table = judge(server, metrics=["judge-fluency", "judge-consistency"])
        own = judge(server, ["A {source}."], prompt="Is {summary} {fine}?")
    assert table.iloc[0].tolist() == [5, 2]
    assert prompt_of(server.requests[-1]) == "Is A {source}. {fine}?"
    signatures = [*table.attrs["signature"].values(), own.attrs["signature"]["judge"]]
    assert len({each.partition("prompt:")[2] for each in signatures}) == 3
    assert signatures[0].startswith("model:mock|aspect:fluency|scale:1-5|")
    assert "127.0.0.1" not in str(signatures)


def test_a_source_past_the_window_loses_its_end_and_is_counted():
    def respond(request):
        return failure(400, "maximum context length") if len(prompt_of(request)) > 2000 else "4"

    with serving(respond) as server:
        table = judge(server, source="The sea rose. " * 300)
    assert "Summary:\nThe sea rose.\n" in prompt_of(server.requests[-1])
    assert table.attrs["notes"]["judge cut the source at its model's window"] == 1


def test_an_unknown_aspect_needs_criteria_and_there_is_no_default_model():
    with serving(lambda _: "4") as server:
        with pytest.raises(kb.InputError, match=r"metric\.judge\.criteria"):
            judge(server, aspect="wit")
        judge(server, aspect="wit", criteria="A witty summary amuses.")
    assert "A witty summary amuses." in prompt_of(server.requests[0])
    with pytest.raises(kb.InputError, match="No language model is named"):
        kb.score(["One."], sources=["Two."], metrics="judge")
