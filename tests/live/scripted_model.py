"""A model on loopback that plays a script, in every wire protocol that has a module in `protocols/`."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit
from uuid import uuid4

from reporter.extensions import modules_of
from tests.live.script import Call, Say

PROTOCOLS = modules_of("tests.live.protocols")[1:]


@dataclass(frozen=True)
class Reply:
    """A step, with what a protocol needs to send it."""

    step: Say | Call
    number: int
    output_tokens: int = 20
    id: str = field(default_factory=lambda: uuid4().hex[:20])

    @property
    def input_tokens(self):
        return 1000 + 100 * self.number


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.left = list(script)
        self.requests = []
        """Each request that got a step of the script."""
        self._replies, self._lock = 0, threading.Lock()

    def reply_to(self, request):
        with self._lock:
            self._replies += 1
            if not _offers_tools(request):  # An aside, such as a request for the session's title.
                return Reply(Say("Rounding"), self._replies)
            self.requests.append(request)
            return Reply(self.left.pop(0) if self.left else Say("The script has ended."), self._replies)


def _offers_tools(request):
    """Codex may list them among the input."""
    return any(isinstance(each, dict) and each.get("tools") for each in (request, *request.get("input", ())))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        path, body = urlsplit(self.path).path, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        protocol = next((each for each in PROTOCOLS if each.serves(path)), None)
        if not protocol:
            self.send_error(404)
            return
        request = json.loads(body)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in protocol.events(self.server.reply_to(request), request):
            name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
            self.wfile.write(f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


@contextmanager
def scripted_model(script):
    """Serve a script of `Say` and `Call` steps."""
    with ScriptedModel(script) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()
