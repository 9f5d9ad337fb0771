"""Runs each page's commands and code, in order, in an empty folder."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import keybench as kb
from tests.docs_tables import DOCS, TABLES, current_page
from tests.mock_server import serving

PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- (not run|file: \S+) -->\n)?```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def steps(page):
    blocks = BLOCK.findall(page.read_text("utf-8"))
    return [
        block
        for block in blocks
        if block[0].startswith("file") or (not block[0] and block[1] in ("sh", "python"))
    ]


@pytest.mark.parametrize("page", list(filter(steps, PAGES)), ids=lambda page: page.name)
def test_the_examples_work(page, workdir, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    code = []
    for mark, language, text in steps(page):
        if mark:
            file = Path(mark.removeprefix("file: "))
            file.parent.mkdir(exist_ok=True, parents=True)
            file.write_text(text, "utf-8")
        elif language == "python":
            code.append(text)
        else:
            done = subprocess.run(["bash", "-euo", "pipefail", "-c", text], capture_output=True, text=True)
            assert done.returncode == 0, f"{text}\n{done.stderr}"
    if code:
        done = subprocess.run([sys.executable, "-c", "\n".join(code)], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr


def test_the_example_of_a_users_model_asks_once_for_each_document(cli, shared, hub_model, monkeypatch):
    hub_model("google/flan-t5-small")
    (_, _, module), (_, _, command) = BLOCK.findall((DOCS / "adding-a-method.md").read_text("utf-8"))[:2]
    Path("my_model.py").write_text(module)
    monkeypatch.setattr(sys, "path", [*sys.path])
    words = shlex.split(command.replace("limit=50", "limit=3"))[1:]
    assert cli(*words, "--out", "first")[0] == 0
    assert kb.load_run("first").scores.metric.tolist() == ["F1@5", "invented"] * 2
    monkeypatch.setattr(sys.modules["my_model"].model, "generate", None)  # a call would now fail
    assert cli(*words, "metrics=[F1@M]", "--out", "second")[0] == 0
    del sys.modules["my_model"]


def test_the_gate_on_a_prompt_fails_when_the_prompt_gets_worse(cli):
    pytest.importorskip("openai")
    section = (DOCS / "ci.md").read_text("utf-8").partition("## A gate on a prompt")[2]
    (_, _, prompt), (_, _, commands) = BLOCK.findall(section)[:2]
    Path("eval.jsonl").write_text(
        '{"id": "tides", "text": "Tidal power is clean.", "keyphrases": ["tidal power"]}'
    )
    Path("prompt.txt").write_text(prompt)
    with serving(lambda request: "tidal power" if "index terms" in str(request) else "wind") as server:
        lines = commands.replace("\\\n", "").replace("http://localhost:8000/v1", server.base_url).splitlines()
        run, update, check = (shlex.split(line, comments=True)[1:] for line in lines)
        assert [cli(*words)[0] for words in (run, update, run, check)] == [0] * 4
        assert len(server.requests) == 1
        Path("prompt.txt").write_text(prompt.replace("index terms", "words"))
        assert cli(*run)[0] == 0
    status, verdict = cli(*check)[:2]
    assert status == 1
    assert "since the baseline: 'prompt'" in verdict
    assert "Worst documents: tides" in verdict


@pytest.mark.parametrize("name", TABLES)
def test_the_generated_tables_are_current(name):
    assert (DOCS / f"{name}.md").read_text("utf-8") == current_page(name), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
