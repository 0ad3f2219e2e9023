"""A real repository under a clock of our own, and agents that really edit it. Their test runs are scripted."""

import json
import os
import shutil
import subprocess
import time
from contextlib import chdir
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count

from reporter.collect.collector import collect
from reporter.git.branch import BranchRange
from reporter.git.program import Repository
from reporter.git.run_notes.notes import RunNote, line_digest, write_note
from reporter.git.run_notes.tree_state import tree_state
from reporter.git.run_notes.worktree import worktree_at
from reporter.workflows.branch import branch_options, branch_verdict
from tests.world import iso, write_lines

CART = "def total(prices):\n    return sum(prices)\n"
FIXED = "def total(prices):\n    return round(sum(prices), 2)\n"
BROKEN = "def total(prices):\n    return max(prices)\n"
TESTS = "from shop.cart import total\n\n\ndef test_empty():\n    assert total([]) == 0\n"
CENTS = "\n\ndef test_cents():\n    assert total([0.1, 0.2]) == 0.3\n"
PASSED = "..\n2 passed in 0.01s"
FAILED = ".F\nFAILED tests/test_cart.py::test_cents - assert 0.30000000000000004 == 0.3\n1 failed, 1 passed in 0.02s"
START = {"shop/cart.py": CART, "shop/tax.py": "RATE = 0\n", "tests/test_cart.py": TESTS, "README.md": "# Shop\n"}


class Clock:
    def __init__(self, pace):
        self.now, self.pace = time.time() // 1 - 40_000.0, pace

    def tick(self):
        self.now += self.pace
        return self.now


class Shop:
    """One checkout. With `hooks`, the agents' test runs are noted."""

    _sessions = count(1)

    def __init__(self, root, home, clock, hooks=False):
        self.root, self.home, self.clock, self.hooks = root, home, clock, hooks

    def start(self, files=START):
        self.root.mkdir(exist_ok=True)
        self.sh("git init -q")
        for name, text in files.items():
            self.write(name, text)
        return self.commit("Open the shop")

    def beside(self, root):
        return Shop(root, self.home, self.clock, self.hooks)

    def shell(self, line):
        now = self.clock.tick()
        dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{int(now)} +0000")
        done = subprocess.run(line, shell=True, cwd=self.root, env=os.environ | dates, capture_output=True, text=True)
        for folder, folders, names in os.walk(self.root):
            folders[:] = set(folders) - {".git"}
            for path in (f"{folder}/{name}" for name in names):
                if os.lstat(path).st_mtime > now:
                    os.utime(path, (now, now), follow_symlinks=False)
        if (index := self.root / ".git/index").exists():  # Git trusts the time of a file that is older than this.
            os.utime(index, (now, now))
        return done

    def sh(self, line):
        done = self.shell(line)
        assert done.returncode == 0, done.stdout + done.stderr
        return self

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        os.utime(self.root / name, (self.clock.tick(),) * 2)
        return self

    def commit(self, subject="Round the total"):
        return self.sh(f"git add -A && git commit -q --allow-empty -m '{subject}'")

    def branch(self, name="cents", start=""):
        return self.sh(f"git switch -q -c {name} {start}")

    def switch(self, name):
        return self.sh(f"git switch -q {name}")

    def wait(self, seconds):
        self.clock.now += seconds
        return self

    @property
    def current(self):
        return Repository(self.root).line("branch", "--show-current")

    def claude(self, prompt="Totals have too many digits."):
        return ClaudeCode(self, f"{next(self._sessions):08x}-0000-4000-8000-000000000000").ask(prompt)

    def codex(self, prompt="Totals have too many digits."):
        return CodexCli(self, f"{next(self._sessions):08x}-0000-7000-8000-000000000000").ask(prompt)

    def bundle(self, commit=None, branch=None, against="main"):
        """What `status` collects."""
        with chdir(self.root):
            options = branch_options(BranchRange.find(Repository(self.root), commit, branch, against))
            return collect([], replace(options, for_this_machine=True))

    def records(self, **options):
        return self.bundle(**options).evidence.records

    def verdict(self, require_pass=False, **options):
        return branch_verdict(self.bundle(**options), Repository(self.root), require_pass=require_pass)

    def taken(self, **options):
        """All the text that the bundle would hold."""
        return self.records(**options).model_dump_json()

    def remove(self):
        shutil.rmtree(self.root)


class Worker:
    def __init__(self, shop, name):
        self.shop, self.id, self.rows, self.cwd = shop, name, [], str(shop.root)

    def add(self, row):
        at = self.shop.clock.tick()
        self.rows.append(row | {"timestamp": iso(datetime.fromtimestamp(at, UTC))})
        write_lines(self.file, self.rows)
        return self

    def run(self, line):
        def work():
            done = self.shop.shell(line)
            return done.returncode, done.stdout + done.stderr

        return self.command(line, f"call_{len(self.rows)}", work)

    def test(self, output=PASSED, line="pytest -q", meanwhile=None):
        call = f"call_{len(self.rows)}"

        def state():
            return tree_state(self.shop.root)._replace(at=self.shop.clock.tick()) if self.shop.hooks else None

        def work():
            before = state()
            if meanwhile:
                self.shop.sh(meanwhile)
            if before:
                where = str(self.shop.root)
                note = RunNote("agent", self.id, call, line_digest(line), where, str(self.file), False, before, state())
                write_note(worktree_at(where), note)
            return int("failed" in output), output

        return self.command(line, call, work)

    def fix(self):
        return self.write("shop/cart.py", FIXED).write("tests/test_cart.py", TESTS + CENTS)


class ClaudeCode(Worker):
    extra = {}

    def __init__(self, shop, name):
        super().__init__(shop, name)
        self.file = (
            shop.home / ".claude/projects" / "".join(c if c.isalnum() else "-" for c in self.cwd) / f"{name}.jsonl"
        )

    def row(self, role, content):
        ids = {"uuid": f"{id(self)}-{len(self.rows)}", "parentUuid": self.rows[-1].get("uuid") if self.rows else None}
        where = {"sessionId": self.id, "cwd": self.cwd, "gitBranch": self.shop.current}
        return self.add({"type": role, "message": {"role": role, "content": content}} | ids | where | self.extra)

    def ask(self, text):
        return self.row("user", text)

    def say(self, text):
        return self.row("assistant", [{"type": "text", "text": text}])

    def titled(self, title):
        return self.add({"type": "custom-title", "customTitle": title, "sessionId": self.id})

    def use(self, tool, given, call, work):
        self.row("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": given}])
        code, text = work()
        text = f"Exit code {code}\n{text}" if code else text
        return self.row("user", [{"type": "tool_result", "tool_use_id": call, "content": text, "is_error": bool(code)}])

    def command(self, line, call, work):
        return self.use("Bash", {"command": line}, call, work)

    def write(self, path, text):
        given = {"file_path": str(self.shop.root / path), "content": text}
        return self.use("Write", given, f"call_{len(self.rows)}", lambda: (0, self.shop.write(path, text) and "Done"))

    def edit(self, path, old, new):
        text = (self.shop.root / path).read_bytes().decode().replace(old, new)
        given = {"file_path": str(self.shop.root / path), "old_string": old, "new_string": new}
        return self.use("Edit", given, f"call_{len(self.rows)}", lambda: (0, self.shop.write(path, text) and "Done"))

    def sub_agent(self, name, prompt):
        helper = ClaudeCode(self.shop, self.id)
        helper.file = self.file.with_suffix("") / f"subagents/agent-{name}.jsonl"
        helper.extra = {"isSidechain": True, "agentId": name}
        return helper.ask(prompt)


class CodexCli(Worker):
    """It records its branch only as it starts."""

    def __init__(self, shop, name):
        super().__init__(shop, name)
        self.file = shop.home / f".codex/sessions/2026/07/05/rollout-2026-07-05T09-00-00-{name}.jsonl"
        header = {"id": name, "cwd": self.cwd, "cli_version": "0.118.0", "git": {"branch": shop.current}}
        self.add({"type": "session_meta", "payload": header})

    def item(self, kind, **fields):
        return self.add({"type": "response_item", "payload": {"type": kind, **fields}})

    def ask(self, text):
        return self.item("message", role="user", content=[{"type": "input_text", "text": text}])

    def say(self, text):
        return self.item("message", role="assistant", content=[{"type": "output_text", "text": text}])

    def command(self, line, call, work):
        self.item("function_call", name="exec_command", arguments=json.dumps({"cmd": line}), call_id=call)
        code, text = work()
        output = f"Chunk ID: 1a\nWall time: 0.1 seconds\nProcess exited with code {code}\nOutput:\n{text}"
        return self.item("function_call_output", call_id=call, output=output)

    def write(self, path, text):
        call, lines = f"call_{len(self.rows)}", "".join(f"+{line}\n" for line in text.splitlines())
        patch = f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch"
        self.item("custom_tool_call", name="apply_patch", input=patch, call_id=call)
        self.shop.write(path, text)
        done = json.dumps(
            {"output": f"Success. Updated the following files:\nA {path}\n", "metadata": {"exit_code": 0}}
        )
        return self.item("custom_tool_call_output", call_id=call, output=done)
