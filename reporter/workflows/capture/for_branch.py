"""Runs `capture` with no `-o`: the run is redacted and kept under the git directory, with the content that it saw."""

import os
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from reporter.facts.shell.line import analyse
from reporter.git.run_notes.notes import store_capture
from reporter.git.run_notes.tree_state import tree_state
from reporter.git.run_notes.worktree import Worktree, enabled_worktree, worktree_at
from reporter.model.capture import Capture, Proving
from reporter.model.errors import ReporterError
from reporter.redact.redactor import Redactor
from reporter.workflows.capture import require_names, run_recorded, serialised
from reporter.workflows.capture.process import Finished, held_signals


class KeptRun(NamedTuple):
    finished: Finished
    file: Path


def record_for_branch(
    argv: Sequence[str], variables: Sequence[str], timeout: float | None, on_compile: Callable[[], None]
) -> Finished:
    require_names(variables)
    if not (worktree := enabled_worktree(Path.cwd()) or worktree_at(Path.cwd())):
        problem = "This folder is in no git repository, so there is no branch to record for."
        raise ReporterError(problem, "Name a file for the record with -o.")
    worktree.write("captures/.writable")  # If it is not, that must be known before an hour of tests.
    with held_signals() as signals:
        return keep_run(worktree, argv, variables, timeout, signals, on_compile).finished


def keep_run(
    worktree: Worktree,
    argv: Sequence[str],
    variables: Sequence[str],
    timeout: float | None,
    signals: list[int],
    on_compile: Callable[[], None],
    *,
    proving: Proving | None = None,
) -> KeptRun:
    before = tree_state(worktree.root)
    finished, record = run_recorded(argv, variables, timeout, signals)
    after = tree_state(worktree.root)
    record = _redacted(record.model_copy(update={"proving": proving}), Redactor(on_compile=on_compile))
    return KeptRun(finished, store_capture(worktree, serialised(record), shlex.join(record.argv), before, after))


def _redacted(record: Capture, redactor: Redactor) -> Capture:
    """The folder stays as it is, to place the run in its worktree. It is masked when a bundle takes it."""
    redactor.learn_name("user", record.user or "")
    redactor.learn_name("host", record.host or "")
    redactor.learn_environment(os.environ)
    text, output = shlex.join(record.argv), record.stdout
    if (line := analyse(text)).dumps_environment and not line.runs:
        output, _ = redactor.deny_environment(output)
    # In the shape of a bundle's command, where a flag or a variable's name shows its value to be a secret.
    masked = redactor.redact({"text": text, "output": output} | record.model_dump(include={"argv", "env", "stderr"}))
    return record.model_copy(
        update={key: masked[key] for key in ("argv", "env", "stderr")} | {"stdout": masked["output"]}
    )
