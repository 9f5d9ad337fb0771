"""A server on this machine that answers the Hugging Face client as the hub does for data sets."""

import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

_API = re.compile(r"/api/datasets/([^/]+/[^/]+)(?:/(revision|tree)/([^/]+))?")
_FILE = re.compile(r"/datasets/([^/]+/[^/]+)/resolve/([^/]+)/(.+)")


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.commits, self.downloads, self.failures = {}, [], []

    def push(self, repository, files, revision="main"):
        """`files` are bytes by path. Returns the commit."""
        commit = hashlib.sha1(repr((len(self.commits), repository, revision)).encode()).hexdigest()
        self.commits[repository, revision] = self.commits[repository, commit] = (
            commit,
            {".gitattributes": b"*.parquet filter=lfs\n", **files},
        )
        return commit


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        api, file = _API.fullmatch(path), _FILE.fullmatch(path)
        if not (api or file):
            return self._send(404)
        if self.server.failures:
            return self._send(self.server.failures.pop(), headers={"Retry-After": "0"})
        repository, revision = (api[1], api[3] or "main") if api else (file[1], file[2])
        if (repository, unquote(revision)) not in self.server.commits:
            is_known = (repository, "main") in self.server.commits
            return self._send(
                404, headers={"X-Error-Code": "RevisionNotFound" if is_known else "RepoNotFound"}
            )
        commit, files = self.server.commits[repository, unquote(revision)]
        if file:
            content = files[unquote(file[3])]
            self.server.downloads += [unquote(file[3])] * (self.command == "GET")
            return self._send(200, content, {"X-Repo-Commit": commit, "ETag": f'"{_blob(content)}"'})
        tree = [
            {"type": "file", "path": name, "size": len(each), "oid": _blob(each)}
            for name, each in files.items()
        ]
        return self._send(
            200, json.dumps(tree if api[2] == "tree" else {"id": repository, "sha": commit}).encode()
        )

    def do_HEAD(self):
        self.do_GET()

    def _send(self, status, content=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    def log_message(self, *arguments):
        pass


def _blob(content):
    return hashlib.sha1(content).hexdigest()


@contextmanager
def serving():
    with Hub() as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        yield hub
        hub.shutdown()
