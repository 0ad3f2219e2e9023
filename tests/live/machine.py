"""A throwaway home with a small project, its Anvil task and an OpenClaw gateway."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

TEST_COMMAND = "python3 -m pytest -q"
MODEL = "mock/scripted"
ANVIL_WAS_SLOW = "schema_probe_failed"
"""Anvil's start-up probe times out on a busy machine, and a later try works."""

_NO_OUTSIDE_CALLS = ("CI", "DO_NOT_TRACK", "OPENCLAW_NO_AUTO_UPDATE", "OPENCLAW_DISABLE_BONJOUR", "OPENCLAW_OFFLINE")
_SECONDS_TO_START = 300
_TRIES = 5
_PROJECT = {
    ".gitignore": "__pycache__/\n.pytest_cache/\n",
    "price.py": "def cents(amount):\n    return int(amount * 100)\n",
    "test_price.py": (
        "from price import cents\n\n\n"
        "def test_whole_amount():\n    assert cents(2) == 200\n\n\n"
        "def test_nearest_cent():\n    assert cents(0.29) == 29\n"
    ),
}
_PRD = f"""# Project: Shop

## Summary

Prices are kept in whole cents.

## Goals

- No price loses a cent.

## Requirements

- R001: An amount is rounded to the nearest cent.

## Features

### F001: Rounding

**Requirements:** R001

## Tasks

### T001: Round to the nearest cent

**Feature:** F001
**Priority:** medium
**Likely files:** price.py

An amount of 0.29 must become 29 cents.

**Acceptance criteria:**

- The tests pass.

**Verification:**

- `{TEST_COMMAND}`
"""


class Machine:
    def __init__(self, home, programs):
        self.home, self.project = home, home / "shop"
        self.env = {"HOME": str(home), "TMPDIR": str(home / "tmp"), "PATH": programs.path, "LANG": "C.UTF-8"}
        self.env |= dict.fromkeys(_NO_OUTSIDE_CALLS, "1")
        self._tools = programs.folder / "anvil/bin"
        for folder in (self.project, home / "tmp", home / ".openclaw"):
            folder.mkdir(parents=True)

    def run(self, *argv):
        for _ in range(_TRIES):
            done = subprocess.run(
                argv, cwd=self.project, env=self.env, stdin=subprocess.DEVNULL, capture_output=True, text=True
            )
            if not done.returncode:
                return
            if ANVIL_WAS_SLOW not in done.stderr:
                break
        raise SystemExit(f"{' '.join(map(str, argv))} exited {done.returncode}:\n{done.stdout}{done.stderr}")

    @property
    def anvil_state(self):
        return next(self.home.glob(".anvil/workspaces/*/.anvil"))

    def plan_the_task(self):
        for name, text in _PROJECT.items():
            (self.project / name).write_text(text)
        self.run("git", "init", "-q", "-b", "main")
        self.run("git", "add", ".")
        self.run("git", "-c", "user.name=live", "-c", "user.email=live@example.org", "commit", "-qm", "Start")
        self.run("anvil", "init", "--name", "shop", "--force")  # A first try may have left its folder.
        (self.anvil_state / "prd.md").write_text(_PRD)
        for step in ("prd parse", "prd review", "prd review --approve", "plan", "score", "review tasks"):
            self.run("anvil", *step.split())

    @contextmanager
    def gateway(self, model_url):
        port, log = _free_port(), self.home / "gateway.log"
        plugin = shutil.copytree(Path(__file__).with_name("plugin"), self.home / "proof-capture")
        (self.home / ".openclaw/openclaw.json").write_text(json.dumps(self._config(port, model_url, plugin), indent=2))
        with log.open("wb") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            gateway = subprocess.Popen(
                ["openclaw", "gateway", "run"], cwd=self.home, env=self.env, start_new_session=True, **streams
            )
        try:
            deadline = time.monotonic() + _SECONDS_TO_START
            while not _is_ready(port):
                if gateway.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"The gateway did not start:\n{log.read_text()}")
                time.sleep(1)
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(gateway.pid, signal.SIGKILL)
            gateway.wait()

    def _config(self, port, model_url, plugin):
        provider, name = MODEL.split("/")
        model = {"id": name, "name": name, "contextWindow": 131_072, "compat": {"supportsUsageInStreaming": True}}
        route = {"baseUrl": model_url, "apiKey": secrets.token_hex(), "api": "openai-completions", "models": [model]}
        off = {"enabled": False}
        return {
            "update": {"checkOnStart": False},
            "telemetry": off,
            "discovery": {"mdns": {"mode": "off"}},
            "logging": {"file": str(self.home / "openclaw.log")},
            "gateway": {
                "mode": "local",
                "bind": "loopback",
                "port": port,
                "auth": {"mode": "token", "token": secrets.token_hex()},
                "controlUi": off,
            },
            "models": {"mode": "replace", "providers": {provider: route}, "catalogRefresh": off},
            "agents": {
                "defaults": {
                    "workspace": str(self.project),
                    "model": {"primary": MODEL},
                    "skipBootstrap": True,
                    "heartbeat": {"every": "0m"},
                    "utilityModel": "",
                    "skills": [],
                }
            },
            "plugins": {"allow": [plugin.name], "load": {"paths": [str(plugin)]}, "slots": {"memory": "none"}},
            "tools": {"allow": ["edit", "exec"], "exec": {"mode": "full", "pathPrepend": [str(self._tools)]}},
        }


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _is_ready(port):
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", "/readyz")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()
