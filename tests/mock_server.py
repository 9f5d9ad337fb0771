"""An OpenAI-compatible server on loopback, whose answers a test decides."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Response(NamedTuple):
    body: object  # a JSON value, or bytes
    status: int = 200
    headers: tuple = ()


def choice(text, finish_reason="stop", **fields):
    return {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason, **fields}


def completion(*choices):
    """Each choice is a text, or comes from `choice`. The call takes 100 tokens, and each choice 10."""
    listed = [choice(each) if isinstance(each, str) else each for each in choices]
    return Response(
        {"choices": listed, "usage": {"prompt_tokens": 100, "completion_tokens": 10 * len(listed)}}
    )


def failure(status, message="Something went wrong.", headers=None, **fields):
    return Response({"error": {"message": message, **fields}}, status, tuple((headers or {}).items()))


def in_turn(*responses):
    """Answers with each response once, and then always with the last."""
    left = list(responses)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.received.append((self.path, self.headers))
        response = self.server.respond(request)
        body, status, headers = completion(response) if isinstance(response, str) else response
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(ConnectionError):  # the client has stopped waiting
            self.send_response(status)
            for name, value in (
                {"Content-Type": "application/json", "Content-Length": len(content)} | dict(headers)
            ).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *arguments):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def serving(respond):
    """`respond` turns a request's JSON into a text or a `Response`.

    The server has a `base_url`, the `requests` so far, and the path and headers of each in `received`.
    """
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.respond, server.requests, server.received = respond, [], []
        server.base_url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
