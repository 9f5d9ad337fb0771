"""The downloader, against a server of the test's own."""

import hashlib
import logging
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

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
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(self.server.body)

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
    [(200, CONTENT.upper(), "SHA-256"), (404, b"", "404")],
    ids=["corrupt", "not found"],
)
def test_a_failed_download_leaves_nothing_and_can_be_repeated(server, cache, status, body, message):
    server.status, server.body = status, body
    with pytest.raises(InputError, match=f"(?i){PATH}.*{message}"):
        fetch(PATH, SHA256)
    assert not [path for path in cache.rglob("*") if path.is_file()]
    server.status, server.body = 200, CONTENT
    assert fetch(PATH, SHA256).read_bytes() == CONTENT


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
