"""Times `report --branch` in a repository of 20,000 files, with and without 2,000 sessions of other projects."""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import uuid
from datetime import UTC, datetime
from pathlib import Path

REPORTER = Path(sys.executable).with_name("reporter")
FILES, OTHER_SESSIONS, OTHER_PROJECTS, RUNS = 20_000, 2_000, 100, 5
LIMIT = 1.5
SYSTEM_PROMPT = "You are a coding agent. " * 800
"""Codex puts its instructions into the first row, which is read to learn a session's folder."""


def git(root, *arguments):
    identity = ("-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0")
    subprocess.run(["git", "-C", root, *identity, *arguments], check=True, capture_output=True)


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    path.write_text("".join(json.dumps({"timestamp": now} | row) + "\n" for row in rows))


def claude_session(home, project, path, text):
    name = str(uuid.uuid4())
    calls = [("Write", {"file_path": f"{project}/{path}", "content": text}), ("Bash", {"command": "pytest -q"})]
    messages = [("user", "Mend it.")]
    for tool, given in calls:
        messages.append(("assistant", [{"type": "tool_use", "id": tool, "name": tool, "input": given}]))
        messages.append(("user", [{"type": "tool_result", "tool_use_id": tool, "content": "2 passed in 0.01s"}]))
    messages.append(("assistant", [{"type": "text", "text": "Both tests pass."}]))
    shared = {"sessionId": name, "cwd": str(project), "gitBranch": "work"}
    folder = home / ".claude/projects" / "".join(each if each.isalnum() else "-" for each in str(project))
    rows = ({"type": role, "message": {"role": role, "content": content}} | shared for role, content in messages)
    write_rows(folder / f"{name}.jsonl", rows)


def codex_session(home, project):
    name = str(uuid.uuid4())
    header = {"id": name, "cwd": str(project), "base_instructions": {"text": SYSTEM_PROMPT}}
    items = [
        {"type": "function_call", "name": "exec_command", "arguments": '{"cmd": "pytest -q"}', "call_id": "1"},
        {
            "type": "function_call_output",
            "call_id": "1",
            "output": "Process exited with code 0\nOutput:\n2 passed in 1s",
        },
    ]
    rows = [{"type": "session_meta", "payload": header}, *({"type": "response_item", "payload": e} for e in items)]
    write_rows(home / f".codex/sessions/{datetime.now(UTC):%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S}-{name}.jsonl", rows)


def build(work):
    """A branch with two sessions of each agent, in two homes. The others are too recent to be passed over."""
    root, quiet, crowded = work / "shop", work / "quiet", work / "crowded"
    for number in range(FILES):
        (path := root / f"src/part{number // 100}/file{number}.py").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"NUMBER = {number}\n")
    for arguments in ("init -b main", "add -A", "commit -m Start", "switch -c work"):
        git(root, *arguments.split())
    for name in ("src/part0/file0.py", "src/part1/file100.py"):
        (root / name).write_text(text := "NUMBER = -1\n")
        for home in (quiet, crowded):
            claude_session(home, root, name, text)
            codex_session(home, root)
    git(root, "commit", "-am", "Mend it")
    for number in range(OTHER_SESSIONS // 2):
        project = work / f"projects/other{number % OTHER_PROJECTS}"
        claude_session(crowded, project, "main.py", "x = 1\n")
        codex_session(crowded, project)
    return root, quiet, crowded


def cpu_seconds(root, home):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("CLAUDE", "CODEX"))}
    env = {"XDG_CACHE_HOME": str(Path.home() / ".cache")} | kept | {"HOME": str(home)}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [REPORTER, "report", "--branch", "--require-pass", "-o", home / "out"]
    subprocess.run(command, cwd=root, env=env, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert len(json.loads((home / "out/bundle.json").read_bytes())["evidence"]["records"]["sessions"]) == 4
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    with tempfile.TemporaryDirectory() as folder:
        root, *homes = build(Path(folder).resolve())
        turns = [[cpu_seconds(root, home) for home in homes] for _ in range(RUNS)]
    quiet, crowded = map(statistics.median, zip(*turns, strict=True))
    print(f"| `report --branch`, {FILES:,} files, 4 sessions | {quiet:.2f} s |")
    print(f"| The same, beside {OTHER_SESSIONS:,} sessions of other projects | {crowded:.2f} s |")
    if crowded > LIMIT * quiet:
        sys.exit(f"That is {crowded / quiet:.2f} times as long, and the limit is {LIMIT}.")


if __name__ == "__main__":
    main()
