import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import keybench as kb
from keybench.digests import digest
from keybench.engine import housekeeping
from keybench.engine.cache import Entry, LimitedCache

pytestmark = pytest.mark.usefixtures("workdir")
VERSION, KEY, BLOCK = "results/0123456789abcdef", digest(0), 4096
OURS = {
    "results": [f"{VERSION}/{KEY}", f"results/{KEY[:2]}/{KEY[2:]}", f"report/{KEY}"],
    "checkpoints": [f"{VERSION}/checkpoints/{KEY[:32]}/model.safetensors"],
    "downloads": [f"downloads/{KEY[:16]}-test.jsonl", "nltk_data/corpora/wordnet.zip"],
    "answers": [
        f"answers/{KEY[:32]}.jsonl",
        f"answers/metric-{KEY}.jsonl",
        f"answers/states/{KEY}",
        f"{VERSION}/answers/{KEY[:32]}.jsonl",
    ],
}
USERS = ["notes.txt", "results/run/scores.csv", f"{VERSION}/mine", "answers/a.jsonl", "downloads/paper.pdf"]


def age(path, days):
    os.utime(path, (time.time() - days * housekeeping.DAY,) * 2)


def write(*names, days=0):
    for name in names:
        (path := Path("cache", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("x")
        age(path, days)


def left():
    return {path.relative_to("cache").as_posix() for path in Path("cache").rglob("[!.]*") if path.is_file()}


def put(cache, number):
    cache.put(digest(number), Entry({}, random.Random(number).randbytes(3000)))


@pytest.fixture
def filled():
    write(*USERS, *(name for names in OURS.values() for name in names))
    return left()


def test_sizes_are_by_kind_and_leave_out_a_users_files(filled, cli):
    assert kb.cache_sizes() == {kind: BLOCK * len(names) for kind, names in OURS.items()}
    status, output, _ = cli("cache")
    assert (status, left()) == (0, filled)
    assert next(line for line in output.splitlines() if line.startswith("answers")).split()[1:3] == [
        "16.4",
        "kB",
    ]


@pytest.mark.parametrize(
    ("words", "gone"),
    [
        (["clear"], ["results"]),
        (["prune", "--to", "0"], ["results"]),
        (["prune"], []),
        (["clear", "answers"], ["answers"]),
        (["clear", *OURS], OURS),
    ],
)
def test_only_what_is_asked_for_goes(filled, cli, words, gone):
    assert cli("cache", *words)[0] == 0
    assert filled - left() == {name for kind in gone for name in OURS[kind]}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["clear", "results", "answer"], "Did you mean 'answers'?"),
        (["prune", "--to", "500"], "a size with its unit"),
        (["prune", "--days", "-1"], "0 or more"),
        (["prune", "answers"], "takes a kind"),
        (["clear", "--days", "30"], "are for `keybench cache prune`"),
    ],
)
def test_a_slip_removes_nothing(filled, cli, words, message):
    status, _, errors = cli("cache", *words)
    assert (status, message in errors, left()) == (2, True, filled)


def test_a_missing_cache_is_empty_and_is_not_made(cli):
    assert [cli("cache", action)[0] for action in ("show", "prune", "clear")] == [0, 0, 0]
    assert not Path("cache").exists()


def test_pruning_by_age_takes_abandoned_trainings_whole_and_spares_a_write_in_progress():
    trainings = [f"{VERSION}/checkpoints/{digest(number)[:32]}" for number in range(2)]
    old = [f"report/{digest(1)}", f"{trainings[0]}/data"]
    write(*old, f"{trainings[1]}/data", *OURS["answers"], days=40)
    write(f"report/{digest(2)}", f"{trainings[1]}/model", days=2)
    before = left()
    assert kb.prune_cache(days=7) == 2 * BLOCK
    assert before - left() == set(old)
    assert not Path("cache", trainings[0]).exists()
    write(part := f"report/.{KEY[:32]}.part")
    kb.prune_cache(0)
    assert Path("cache", part).exists()


def test_past_the_limit_the_least_recently_used_results_go_and_no_answers(monkeypatch):
    monkeypatch.setenv("KEYBENCH_CACHE_LIMIT", f"{10 * BLOCK}B")
    write(*OURS["answers"], *OURS["downloads"], *USERS, days=400)
    others, cache = left(), LimitedCache(VERSION)
    for number in range(10):
        put(cache, number)
        age(cache.folder / digest(number), 20 - number)
    assert cache.get(digest(0)).content == random.Random(0).randbytes(3000)
    put(cache, 10)
    assert [number for number in range(11) if digest(number) not in cache] == [1, 2, 3]
    assert others <= left()


def test_what_an_earlier_version_left_counts_towards_the_limit(monkeypatch):
    monkeypatch.setenv("KEYBENCH_CACHE_LIMIT", f"{3 * BLOCK}B")
    write(*(f"results/ab/{digest(number)[2:]}" for number in range(9)), days=1)
    put(LimitedCache(VERSION), 0)
    assert kb.cache_sizes()["results"] == 3 * BLOCK


def test_a_write_below_the_limit_does_not_search_the_cache(monkeypatch):
    put(cache := LimitedCache(VERSION), 0)
    monkeypatch.setattr(housekeeping, "cached_files", None)
    put(cache, 1)
    assert digest(1) in cache


def test_runs_that_share_a_full_cache_read_no_wrong_entry(monkeypatch, caplog):
    monkeypatch.setenv("KEYBENCH_CACHE_LIMIT", f"{20 * BLOCK}B")

    def run(start):
        cache = LimitedCache(VERSION)
        for number in range(start, start + 100):
            put(cache, number)
            entry = cache.get(digest(number - 5))
            assert entry is None or entry.content == random.Random(number - 5).randbytes(3000)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, range(10, 50, 10)))
    put(LimitedCache(VERSION), 0)
    assert 0 < kb.cache_sizes()["results"] <= 20 * BLOCK
    assert not caplog.records


def test_a_run_with_no_room_gives_the_same_scores_and_keeps_paid_answers(monkeypatch):
    calls = []

    @kb.method(version="1")
    def paid(text):
        calls.append(text)
        return text.split()[:5]

    first = kb.compare([paid, "tfidf"], "sample_keyphrases")
    asked = len(calls)
    monkeypatch.setenv("KEYBENCH_CACHE_LIMIT", "0")
    second = kb.compare([paid, "tfidf", "rake"], "sample_keyphrases")
    assert (len(calls), kb.cache_sizes()["results"]) == (asked, 0)
    assert second.scores[second.scores.method != "rake"].value.tolist() == first.scores.value.tolist()


def test_everything_that_a_run_leaves_in_the_cache_is_of_a_known_kind(cli):
    assert cli("run", "methods=[tfidf,kea]", "--out", "r")[0] == 0
    assert left()
    kb.clear_cache(*OURS)
    assert not left()


def test_a_bad_limit_is_refused_before_any_work(cli, monkeypatch):
    monkeypatch.setenv("KEYBENCH_CACHE_LIMIT", "lots")
    status, _, errors = cli("run", "methods=[tfidf]", "--out", "r")
    assert (status, "KEYBENCH_CACHE_LIMIT must be a size" in errors) == (2, True)
