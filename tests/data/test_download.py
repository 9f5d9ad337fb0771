"""The downloader, against a server of the test's own."""

import hashlib
import logging
import threading
import traceback
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from keybench import retries
from keybench.data.catalog.download import fetch
from keybench.data.catalog.manifest import manifest
from keybench.data.catalog.storage import downloaded
from keybench.errors import InputError
from keybench.progress import display

CONTENT = b"tide and moon\n" * 20_000
SHA256 = hashlib.sha256(CONTENT).hexdigest()
PATH = "owner/repo/commit/data.txt"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        status, body = (
            self.server.faults.pop() if self.server.faults else (self.server.status, self.server.body)
        )
        self.send_response(status)
        self.send_header("Retry-After", "7")
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KEYBENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def server(cache, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.body = [], 200, CONTENT
        server.faults, server.waits = [], []
        monkeypatch.setattr(retries, "retrying", partial(retries.retrying, server.waits.append))
        monkeypatch.setenv("KEYBENCH_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_file_is_downloaded_once(server):
    assert fetch(PATH, SHA256).read_bytes() == fetch(PATH, SHA256).read_bytes() == CONTENT
    assert server.requests == [f"/{PATH}"]


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [(200, CONTENT[:100_000], "try again"), (200, CONTENT.upper(), "SHA-256"), (404, b"", "404")],
    ids=["cut off", "corrupt", "not found"],
)
def test_a_failed_download_leaves_nothing_and_can_be_repeated(server, cache, status, body, message):
    server.status, server.body = status, body
    with pytest.raises(InputError, match=f"(?i){PATH}.*{message}"):
        fetch(PATH, SHA256)
    assert not [path for path in cache.rglob("*") if path.is_file()]
    server.status, server.body = 200, CONTENT
    assert fetch(PATH, SHA256).read_bytes() == CONTENT


@pytest.mark.parametrize(
    "fault", [(429, b""), (503, b""), (200, CONTENT[:100_000])], ids=["429", "503", "cut off"]
)
def test_a_passing_fault_is_tried_again_after_the_wait_that_the_server_asks_for(server, fault):
    server.faults = [fault]
    assert fetch(PATH, SHA256).read_bytes() == CONTENT
    assert len(server.waits) == 1
    assert fault[0] == 200 or server.waits == [7]


@pytest.mark.parametrize(
    ("status", "body"), [(404, b""), (503, b""), (200, CONTENT.upper())], ids=["404", "503", "corrupt"]
)
@pytest.mark.parametrize("password", ["hunter2", "hun@ter2", "hun%2Fter2"])
def test_a_mirrors_password_is_never_shown(server, monkeypatch, caplog, status, body, password):
    monkeypatch.setenv("KEYBENCH_MIRROR", f"http://me:{password}@127.0.0.1:{server.server_port}")
    server.status, server.body = status, body
    with pytest.raises(InputError, match=r"127\.0\.0\.1") as caught:
        fetch(PATH, SHA256)
    assert "ter2" not in "".join(traceback.format_exception(caught.value)) + caplog.text


def test_a_damaged_cached_file_is_replaced(server):
    fetch(PATH, SHA256).write_bytes(b"damaged")
    assert fetch(PATH, SHA256).read_bytes() == CONTENT


def test_the_bar_runs_to_its_end(server):
    steps = []

    @contextmanager
    def record(label, total):
        yield lambda step: steps.append(step / total)

    token = display.set(record)
    fetch(PATH, SHA256)
    display.reset(token)
    assert len(steps) > 1
    assert sum(steps) == pytest.approx(1)


def test_terms_are_shown_on_the_first_download_only(server, caplog):
    facts = replace(manifest("inspec"), files={"owner/repo/commit": {"a.txt": SHA256, "b.txt": SHA256}})
    with caplog.at_level(logging.INFO, "keybench"):
        for name in ("a.txt", "b.txt", "a.txt"):
            downloaded(facts, name)
    assert caplog.text.count(facts.terms) == 1


def test_a_mirror_may_be_a_folder(cache, tmp_path, monkeypatch):
    monkeypatch.setenv("KEYBENCH_MIRROR", str(tmp_path))
    with pytest.raises(InputError, match="No such file"):
        fetch(PATH, SHA256)
    (tmp_path / PATH).parent.mkdir(parents=True)
    (tmp_path / PATH).write_bytes(CONTENT)
    assert fetch(PATH, SHA256).read_bytes() == CONTENT
