"""Whatever a run decided is stated in its report, in every format and by every route."""

import html
import json
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import keybench as kb
from keybench.report.markdown import markdown
from tests.report.runs import reported, run_of

TEXT = "Приливные турбины работают в открытом море и дают городу энергию."
METHODS = """
import keybench as kb

def flaky(text):
    if "один" in text:
        raise ValueError("refused")
    return "1. приливные турбины\\n2. море"

class Tuned(kb.TextMethod):
    tuned_on = ("inspec",)

    def answer(self, texts, context):
        return [["море"]]
"""


def plain(text):
    return " ".join(html.unescape(text).split())


@pytest.fixture
def statements(cli):
    """What a run with many decisions says in the terminal, its two files, and Python."""
    rows = [
        f'"{TEXT} Это номер {number}.\nКлючевые слова: приливные турбины; море",приливные турбины; море'
        for number in ("один", "два", "три")
    ]
    Path("data.csv").write_bytes("\n".join(["abstract,author keywords", *rows]).encode("koi8-r"))
    Path("theirs.txt").write_text("**море**; город\nморе\nморе\n", "utf-8")
    Path("deciding.py").write_text(METHODS, "utf-8")
    words = ["methods=[deciding:flaky,deciding:Tuned]", "limit=2", "allow_missing=true", "--language", "ru"]
    status, out, error = cli("score", "theirs.txt", *words, "--data", "data.csv", "--out", "run")
    assert status == 0, error
    texts = [Path("run/report.md").read_text("utf-8"), repr(kb.load_run("run"))]
    return [*map(plain, [out, Path("run/report.html").read_text("utf-8"), *map(MarkdownIt().render, texts)])]


def test_the_report_states_each_decision(statements):
    record = json.loads(Path("run/run.json").read_text("utf-8"))
    recorded = [note for each in (*record["datasets"], *record["cells"]) for note in each["notes"]]
    recorded += [flag for cell in record["cells"] for flag in cell["flags"]]
    expected = [
        "author keywords",
        "koi8",
        "by their order",
        "1 of the 2 answers were cleaned",
        "flaky: answer cleaned in 1 document",
        "list of keywords",
        "limit=2",
        "Tuned on the training or dev splits of inspec",
    ]
    for text in statements:
        assert [part for part in (*expected, *map(plain, recorded)) if part.lower() not in text.lower()] == []


def test_a_note_on_all_seeds_or_all_methods_is_given_once(cli):
    Path("paper/sample_keyphrases").mkdir(parents=True)
    for system, answer in [("a@1", "x"), ("a@2", "**x**"), ("b", "x"), ("c", "x"), ("d", "x")]:
        Path(f"paper/sample_keyphrases/{system}.txt").write_text(f"{answer}\n" * 20)
    text = plain(cli("score", "paper", "--out", "run")[1])
    assert text.count("by their order") == 1
    assert "All 4 methods: The predictions were paired" in text
    assert "a: Seed 2: 20 of the 20 answers were cleaned" in text


def test_what_training_sampled_is_stated():
    cells = {
        "a": {
            "fitted_on": "big",
            "report": {"notes": ["Trained on a seeded sample of 9 of the 90 documents."]},
        }
    }
    text = markdown(reported(run_of({"d": {"a": [0.1]}}, cells=cells)))
    assert "a: fitted on big." in text
    assert "a: Trained on a seeded sample of 9 of the 90 documents." in text


@pytest.mark.parametrize("sweep", [[], ["-m", "methods.singlerank.window=2,5"]])
def test_without_the_cache_a_report_writes_nothing_there(sweep, cli):
    words = ["datasets=[sample_keyphrases]", "methods=[tfidf,singlerank]", "cache=false", *sweep]
    assert cli("run", *sorted(words), "--out", "run")[0] == 0
    assert cli("report", "run", "report.plots=false")[0] == 0
    assert not Path("cache/report").exists()
    assert cli("report", "run", "report.plots=false", "cache=true")[0] == 0
    assert Path("cache/report").exists()
