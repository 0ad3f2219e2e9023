"""Prints the table of the hooks' speed, and exits 1 if one misses its target. It takes about a minute."""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from inputs import write_session
from run import PARSE_ONLY, REPORTER

from reporter.git.run_notes.health import troubles
from reporter.git.run_notes.notes import read_notes
from reporter.git.run_notes.worktree import worktree_at

FILES, MEGABYTES, RUNS = 20_000, 20, 11
HOOK = (REPORTER, "hook", "claude")
REFUTED = "All 31 tests pass."
"""The session's last run passed 30."""


def make_repository(root):
    for number in range(FILES):
        file = root / f"src/package{number // 100}/part{number}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"VALUE = {number}\n")
        os.utime(file, (0, 1e9))  # Git reads again each file that is as young as its index.
    commit = "git -c user.name=bench -c user.email=bench@example.org -c gc.auto=0 commit -qm Start"
    setup = (
        f"git init -q -b main && '{REPORTER}' enable --agent claude && git add -A && {commit} && git switch -qc work"
    )
    subprocess.run(setup, shell=True, cwd=root, check=True, capture_output=True)
    for name in ("src/package0/part0.py", "src/package0/part1.py", "src/new.py", "notes.txt"):
        (root / name).write_text("VALUE = None\n")


def cpu(root, command, payload=None, answer=b""):
    """The time of one run, with that of its children."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, cwd=root, input=json.dumps(payload).encode(), capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert answer in done.stdout, done
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(root, session):
    """The median of each kind of work. They take turns, so that a busy moment slows them all alike."""
    about = {"session_id": "bench", "cwd": str(root), "transcript_path": str(session)}
    command = about | {"hook_event_name": "PreToolUse", "tool_name": "Bash"}
    stop = about | {"hook_event_name": "Stop", "stop_hook_active": False}
    work = {
        "python": ((sys.executable, "-c", "pass"),),
        "status": (("git", "status"),),
        "parse": ((sys.executable, "-c", PARSE_ONLY, session),),
        "start": ((REPORTER, "--version"),),
        "report": ((REPORTER, "report", session, "-o", root.parent / "out"),),
        "other": (HOOK, command | {"tool_input": {"command": "grep -rn total src tests | head"}}),
        "test": (HOOK, command | {"tool_input": {"command": "python -m pytest -q"}}),
        "quiet": (HOOK, stop | {"last_assistant_message": "Done."}),
        "false": (HOOK, stop | {"last_assistant_message": REFUTED}, b"statement.contradicted"),
    }
    rounds = [{name: cpu(root, *each) for name, each in work.items()} for _ in range(RUNS)]
    assert (sum(bool(note.before) for note in read_notes(root)), troubles(worktree_at(root))) == (RUNS, [])
    return {name: statistics.median(each[name] for each in rounds) for name in work}


def main(folder):
    os.environ.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache"))
    os.environ["HOME"] = str(folder)
    make_repository(folder / "shop")
    write_session(folder / "session.jsonl", MEGABYTES)
    took = measure(folder / "shop", folder / "session.jsonl")
    turn = "3 times a `json.loads` loop, and `reporter --version`", 3 * took["parse"] + took["start"]
    rows = [
        ("A command that is no test, lint or build", took["other"], "3 times `python -c pass`", 3 * took["python"]),
        ("A test command", took["test"], "That, and 3 times `git status`", 3 * (took["python"] + took["status"])),
        ("The end of a turn that changes and claims nothing", took["quiet"], *turn),
        ("The end of a turn with a false claim", took["false"], "`reporter report` on that session", took["report"]),
    ]
    print("| Hook on | CPU | Target | Which is |\n|---|--:|---|--:|")
    for name, seconds, target, most in rows:
        print(f"| {name} | {1000 * seconds:,.0f} ms | {target} | {1000 * most:,.0f} ms |")
    print(", ".join(f"{name} {1000 * seconds:,.0f} ms" for name, seconds in took.items()), file=sys.stderr)
    return any(seconds > most for _, seconds, _, most in rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary).resolve()))
