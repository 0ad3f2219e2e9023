"""`reporter hook`. It runs on each command of an agent, so `main` comes here without loading Typer."""

import json
import os
import sys

from reporter.git.run_notes.worktree import enabled_worktree
from reporter.workflows.hook.answer import answer


def hook(agent: str) -> None:
    """What the agent of this name calls, with its payload on standard input. Git calls `hook pre-push REMOTE URL`.

    `reporter enable` sets both up, and `reporter status` shows what went wrong. It exits 0, except to stop a push that
    would take the evidence refs along, or files that `prove` swapped.
    """
    if not sys.stdin or sys.stdin.isatty():
        print("reporter: `hook` is for agents and git to call. `reporter enable` sets that up.", file=sys.stderr)
    elif reply := answer(agent, sys.stdin.buffer.read()):
        print(json.dumps(reply))


def pre_push(remote: str = "origin") -> None:
    from reporter.cli.output import warn
    from reporter.workflows.hook.pre_push import before_push

    if worktree := enabled_worktree("."):
        refs = "" if sys.stdin.isatty() else os.fsdecode(sys.stdin.buffer.read())
        before_push(worktree, remote, refs, lambda text: warn(f"reporter: {text}"))
