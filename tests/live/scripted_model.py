"""An OpenAI-style chat server on loopback that plays a script: one step for each reply that it has given."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def calls(tool, **arguments):
    function = {"name": tool, "arguments": json.dumps(arguments)}
    return {"tool_calls": [{"index": 0, "type": "function", "function": function}]}


def runs(command):
    return calls("exec", command=command, yieldMs=120_000)


def says(text):
    return {"content": text}


def _chunks(script, request):
    done = sum(message["role"] == "assistant" for message in request["messages"])
    step = script[min(done, len(script) - 1)]
    if "tool_calls" in step:
        step = {"tool_calls": [each | {"id": f"call_{done}"} for each in step["tool_calls"]]}
    reply = {"id": f"reply-{done}", "object": "chat.completion.chunk", "created": 0, "model": request["model"]}
    ending = "tool_calls" if "tool_calls" in step else "stop"
    read = 1000 + 100 * done
    yield reply | {"choices": [{"index": 0, "delta": {"role": "assistant"} | step, "finish_reason": None}]}
    yield reply | {"choices": [{"index": 0, "delta": {}, "finish_reason": ending}]}
    yield reply | {"choices": [], "usage": {"prompt_tokens": read, "completion_tokens": 20, "total_tokens": read + 20}}


@contextmanager
def scripted_model(script):
    """Serve the script, and give the base URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for data in (*map(json.dumps, _chunks(script, request)), "[DONE]"):
                self.wfile.write(f"data: {data}\n\n".encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
