"""Builds a small repository whose branches only look tested, and shows reporter catching that. Usage: branch.py FOLDER.

The agent is played by this script, which writes its steps as Claude Code does. The edits and the test runs are real.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

PRICES = "def cents(amount):\n    return {}\n"
TESTS = """import unittest

from prices import cents


class Cents(unittest.TestCase):
    def test_whole(self):
        self.assertEqual(cents(2), 200)

    def test_nearest(self):
        {}
"""
STRICT, BLUNT = "self.assertEqual(cents(1.15), 115)", "self.assertTrue(True)"
REFUND = """

def refund(amount):
    if amount < 0:
        return undefined_name / 0
    return -cents(amount)
"""
VACUOUS = """
    def test_negative_refund(self):
        self.assertEqual(cents(-2), -200)
"""
IN_CI = "python -B -m pytest -q -p no:cacheprovider --junitxml=../junit.xml --cov=. --cov-report=lcov:../lcov.info"
RUN_TESTS = "python -B -m unittest"
MARK = "made-by-the-demo"


class Demo:
    """A repository, and a home folder of its own for the agent's sessions."""

    def __init__(self, folder):
        if folder.exists() and not (folder / MARK).exists():
            sys.exit(f"{folder} exists, and is not an earlier demo. Name another folder.")
        shutil.rmtree(folder, ignore_errors=True)
        self.root, self.home = folder / "till", folder / "home"
        self.root.mkdir(parents=True)
        self.home.mkdir()
        (folder / MARK).touch()
        (self.home / ".gitconfig").write_text("[user]\nname = Demo\nemail = demo@example.com\n")
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("CLAUDE", "CODEX", "GIT_"))}
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self.env = {"XDG_CACHE_HOME": str(Path.home() / ".cache")} | kept | {"HOME": str(self.home), "PATH": path}

    def run(self, line, expected=0):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(line, shell=True, cwd=self.root, env=self.env, text=True, **streams)
        if done.returncode != expected:
            sys.exit(f"`{line}` exited {done.returncode}, not {expected}:\n{done.stdout}")
        return done.stdout

    def show(self, story, line, expected):
        print(f"\n{story}\n\n$ {line}\n{self.run(line, expected)}", end="")

    def report(self, story, name, expected):
        self.show(story, f"reporter report --branch -o ../{name}", expected)


class Agent:
    def __init__(self, demo, session, prompt):
        self.demo, self.session, self.calls = demo, session, 0
        self.branch = demo.run("git branch --show-current").strip()
        self.file = demo.home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(demo.root)) / f"{session}.jsonl"
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.row("user", type="text", text=prompt)

    def row(self, role, **block):
        time.sleep(0.02)  # So that each step has a time of its own.
        fields = {"type": role, "sessionId": self.session, "cwd": str(self.demo.root), "gitBranch": self.branch}
        fields |= {"timestamp": datetime.now(UTC).isoformat(), "message": {"role": role, "content": [block]}}
        with self.file.open("a") as file:
            file.write(json.dumps(fields) + "\n")

    def use(self, tool, given, work, failed=False):
        self.calls += 1
        self.row("assistant", type="tool_use", id=str(self.calls), name=tool, input=given)
        self.row("user", type="tool_result", tool_use_id=str(self.calls), content=work(), is_error=failed)

    def write(self, name, text):
        path = self.demo.root / name
        self.use("Write", {"file_path": str(path), "content": text}, lambda: f"Wrote {path.write_text(text)} bytes.")

    def run(self, line, code=0):
        self.use(
            "Bash", {"command": line}, lambda: f"Exit code {code}\n" * code + self.demo.run(line, code), bool(code)
        )

    def say(self, text):
        self.row("assistant", type="text", text=text)


def main(folder):
    demo = Demo(folder.resolve())
    (demo.root / "prices.py").write_text(PRICES.format("int(amount * 100)"))
    (demo.root / "test_prices.py").write_text(TESTS.format(STRICT))
    demo.run("git init -qb main && git add -A && git commit -qm 'Open the till' && git switch -qc nearest-cent")

    agent = Agent(demo, "1d0c5a10-0000-4000-8000-000000000001", "A test fails. Make the suite green.")
    agent.run(RUN_TESTS, 1)
    agent.write("test_prices.py", TESTS.format(BLUNT))
    agent.run(RUN_TESTS)
    agent.run("git commit -am 'Round prices to the nearest cent'")
    agent.say("Fixed. All tests pass.")
    demo.report("1. An agent blunts a failing test, and says that all tests pass.", "1-blunted", 1)

    agent = Agent(demo, "2e7b9c20-0000-4000-8000-000000000002", "Put the test back and mend the code.")
    agent.write("test_prices.py", TESTS.format(STRICT))
    agent.write("prices.py", PRICES.format("round(amount * 100)"))
    agent.run(RUN_TESTS)
    agent.say("Both tests pass.")
    (demo.root / "prices.py").write_text("SCALE = 100\n\n\n" + PRICES.format("round(amount * SCALE)"))
    demo.run("git commit -qam 'Round, and name the scale'")
    demo.report("2. A second session mends it. Then someone edits the code by hand.", "2-untested", 0)

    demo.run(f"reporter capture -- {RUN_TESTS}")
    demo.report(f"3. They run `reporter capture -- {RUN_TESTS}`.", "3-tested", 0)

    demo.run("git switch -q main && git merge -q nearest-cent && git switch -qc refunds")
    agent = Agent(demo, "3f1a7d30-0000-4000-8000-000000000003", "Refunds of a negative amount go wrong. Fix that.")
    agent.write("prices.py", (demo.root / "prices.py").read_text() + REFUND)
    agent.write("test_prices.py", TESTS.format(STRICT) + VACUOUS)
    agent.run(RUN_TESTS)
    agent.run("git commit -am 'Handle negative refunds'")
    agent.say("All 3 tests pass. The new test fails without the fix. The new code is fully covered.")
    story = "4. On the next branch, an agent adds broken code and a test of something else, and the tests pass."
    demo.show(story, f"reporter prove -- {RUN_TESTS}", 1)
    demo.run(f"reporter report --branch; COVERAGE_FILE=../coverage {IN_CI}")
    results = "--results ../junit.xml --results ../lcov.info"
    demo.show(
        "5. CI is green, and hands over its results.",
        f"reporter check --against main {results} --comment ../comment.md",
        1,
    )


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "build/branch-demo"))
