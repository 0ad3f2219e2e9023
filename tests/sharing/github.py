"""A runner that takes the action's last step as GitHub would, and a stand-in for what only its API has."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from tempfile import mkdtemp
from urllib.parse import parse_qs, urlsplit

from ruamel.yaml import YAML

ROOT = Path(__file__).parents[2]
ACTION = YAML(typ="safe").load(ROOT / "action.yml")
MARKER = "<!-- reporter: evidence -->"
BOT = {"type": "Bot", "login": "github-actions[bot]"}


def junit(failing=False):
    failure = '<failure message="assert 1 == 3"/>' if failing else ""
    cases = f'<testcase classname="tests.test_cart" name="test_total">{failure}</testcase><testcase name="test_tax"/>'
    return f'<testsuite name="pytest" tests="2" failures="{int(failing)}">{cases}</testsuite>'


class Api(HTTPServer):
    """It lies under /api/v3, as on Enterprise Server. The token `reads` cannot write, and `personal` is a user's."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.authorizations, self.runs, self.rerun = [], [], []
        self.url, self.comments, self.pulls = f"http://127.0.0.1:{self.server_port}/api/v3", [], {}

    def add_comment(self, user, body):
        self.comments.append({"id": len(self.comments), "user": user, "body": body})

    def answer(self, method, path, query, token, body):
        user = {"type": "User", "login": "keeper"} if token == "personal" else BOT
        if token not in ("writes", "reads", "personal"):
            return 401, {}
        if path == "/api/v3/user" or (method != "GET" and token == "reads"):
            return (200, user) if token == "personal" else (403, {})
        match method, *path.removeprefix("/api/v3/repos/owner/shop/").split("/"):
            case "GET", "issues", "7", "comments":
                size, page = int(query.get("per_page", [30])[0]), int(query.get("page", [1])[0])
                more = {"Link": '<?page=next>; rel="next"'} if size * page < len(self.comments) else {}
                return 200, self.comments[size * (page - 1) : size * page], *more.items()
            case "POST", "issues", "7", "comments":
                self.add_comment(user, body["body"])
                return 201, {}
            case "PATCH", "issues", "comments", number:
                self.comments[int(number)] |= body
                return 200, {}
            case "GET", "pulls", number if int(number) in self.pulls:
                return 200, self.pulls[int(number)]
            case "GET", "actions", "runs":
                runs = [run for run in self.runs if [run["head_sha"]] == query["head_sha"]]
                return 200, {"workflow_runs": [run | {"status": run["states"].pop(0)} for run in runs]}
            case "GET", "actions", "runs", number, "jobs":
                return 200, {"jobs": next(run["jobs"] for run in self.runs if run["id"] == int(number))}
            case "POST", "actions", "jobs", number, "rerun":
                self.rerun.append(int(number))
                return 201, {}
            case "GET", "commits", commit, "pulls":
                return 200, [each for each in self.pulls.values() if each.get("merge_commit_sha") == commit]
        return 404, {}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, token = urlsplit(self.path), self.headers.get("Authorization", "").removeprefix("Bearer ")
        self.server.authorizations.append(self.headers.get_all("Authorization"))
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        status, answer, *headers = self.server.answer(self.command, address.path, parse_qs(address.query), token, body)
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_POST = do_PATCH = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Api() as api:
        threading.Thread(target=api.serve_forever, args=(0.01,), daemon=True).start()
        yield api
        api.shutdown()


class Runner:
    """Installing takes too long for a test, so the step's outputs are given: those of this environment."""

    def __init__(self, forge, api):
        self.forge, self.api = forge, api
        self.steps = {
            "python": {"outputs": {"python-path": sys.executable}},
            "install": {"outputs": {"reporter": shutil.which("reporter", path=Path(sys.executable).parent)}},
        }

    def open_pull_request(self, author, source="owner/shop", body=None):
        author.git("push", "-q", "-f", self.forge.origin, "HEAD:refs/pull/7/head")
        head = {"sha": author.git("rev-parse", "HEAD"), "repo": {"full_name": source}}
        self.api.pulls[7] = {"number": 7, "head": head, "base": {"ref": "main"}, "body": body, "state": "open"}
        return {"pull_request": self.api.pulls[7]}

    def run(self, workspace, name, event, *, env=None, **inputs):
        temp = Path(mkdtemp(dir=self.forge.folder))
        defaults = {key: each["default"] for key, each in ACTION["inputs"].items()}
        inputs = defaults | {"token": "writes", "leaks": "false"} | inputs
        context = {"inputs": inputs, "steps": self.steps, "github": {"event": event, "token": "reads"}}
        chosen = ACTION["runs"]["steps"][-1]
        variables = {key: _value(expression, context) for key, expression in chosen["env"].items()} | {
            "RUNNER_TEMP": str(temp),
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(temp / "event.json"),
            "GITHUB_REF": event.get("ref", "refs/pull/7/merge"),
            "GITHUB_SHA": workspace.git("rev-parse", "HEAD"),
            "GITHUB_REPOSITORY": "owner/shop",
            "GITHUB_SERVER_URL": self.forge.folder.as_uri(),
            "GITHUB_API_URL": self.api.url,
            "GITHUB_RUN_ID": "42",
            "GITHUB_OUTPUT": str(temp / "output"),
            "GITHUB_STEP_SUMMARY": str(temp / "summary"),
            "no_proxy": "127.0.0.1",
        }
        (temp / "event.json").write_text(json.dumps(event))
        (temp / "output").touch()
        (temp / "summary").touch()
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", chosen["run"]]
        env = os.environ | variables | (env or {})
        done = subprocess.run(shell, cwd=workspace.root, env=env, capture_output=True, text=True)
        done.summary, done.outputs = ((temp / each).read_text("utf-8") for each in ("summary", "output"))
        print(done.stdout, done.stderr)
        return done


def _value(expression, context):
    for key in re.fullmatch(r"\$\{\{ ([\w.-]+) \}\}", expression)[1].split("."):
        context = (context or {}).get(key)
    return "" if context is None else str(context)
