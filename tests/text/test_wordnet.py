"""WordNet's download, through a proxy that the test runs."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import keybench as kb
from keybench.text import wordnet


def test_wordnet_is_fetched_through_a_proxy(workdir, monkeypatch):
    buffer, asked = io.BytesIO(), []
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("wordnet/README", "words")
    content = buffer.getvalue()

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    with HTTPServer(("127.0.0.1", 0), Proxy) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        for name, value in {"http_proxy": address, "no_proxy": "", "NO_PROXY": ""}.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("KEYBENCH_MIRROR", f"{address}/mirror")
        monkeypatch.setattr(wordnet, "SHA256", hashlib.sha256(content).hexdigest())
        folder = wordnet._downloaded()
    assert asked == [f"{address}/mirror/{wordnet.ARCHIVE}"]  # only a proxy is sent the whole address
    assert (folder / "corpora" / "wordnet.zip").read_bytes() == content


def test_a_failed_download_names_a_cure_that_needs_no_network(workdir, monkeypatch):
    monkeypatch.setenv("KEYBENCH_MIRROR", str(workdir))
    with pytest.raises(kb.InputError, match="set NLTK_DATA"):
        wordnet._downloaded()
