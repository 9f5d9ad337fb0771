"""`llm` against `transformers serve`, on loopback."""

import socket
import subprocess
import sys
import time

import pytest

import keybench as kb
from keybench.data.tasks import Budget
from keybench.methods.registry import create_method
from keybench.methods.state import State

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TEXT = "Tidal turbines turn ocean currents into electricity. Salt water corrodes tidal turbines."
STARTING_SECONDS = 300


@pytest.fixture(scope="module")
def base_url(hub_model, tmp_path_factory):
    for module in ("openai", "fastapi", "uvicorn"):
        pytest.importorskip(module)
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", hub_model(MODEL)]
    command += ["--host", "127.0.0.1", "--port", str(port), "--dtype", "float32", "--device", "cpu"]
    log = tmp_path_factory.mktemp("server") / "log"
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + STARTING_SECONDS
            while not is_open(port):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_keyphrases(base_url, workdir):
    shown = [
        {
            "text": "Wind farms make cheap power. Birds avoid wind farms.",
            "keyphrases": ["wind farms", "cheap power", "birds"],
        },
        {"text": "Honey bees pollinate apple trees in spring.", "keyphrases": ["honey bees", "apple trees"]},
    ]
    records = [
        {"text": TEXT, "keyphrases": ["tidal turbines", "ocean currents", "salt water", "electricity"]}
    ]
    method = {"method": "llm", "model": MODEL, "base_url": base_url, "examples": 2, "max_tokens": 30}
    run = kb.compare({"llm": method}, {"tides": records}, train=shown, metrics=["F1@5"])
    assert not run.failures
    assert run.scores["value"].item() > 0


def test_a_summary_is_that_of_the_same_model_in_this_process(base_url):
    def answer(**parameters):
        method = create_method("summaries", "llm", {"model": MODEL, "max_tokens": 12, **parameters})
        context = method.context("en", Budget(8, "words"), State())
        [given] = method.answer([TEXT], context)
        return given, method.read(given.output, TEXT, context).text

    served, summary = answer(base_url=base_url)
    assert 3 < len(summary.split()) <= 8
    assert "turbines" in summary
    assert (served, summary) == answer()
