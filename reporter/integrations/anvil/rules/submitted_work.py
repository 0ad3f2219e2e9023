"""A submission's commands and files are only the agent's word. A session that covers the work shows what it did."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase

from reporter.checks.case import Case, check, view
from reporter.checks.catalogue import CROSS_UNWITNESSED
from reporter.checks.rule import Observation, Rule, Severity, first_few, quote
from reporter.integrations.anvil.records import Submission
from reporter.integrations.anvil.rules.session_index import commands_of, edits_of
from reporter.integrations.anvil.rules.work import works
from reporter.model.order import not_after
from reporter.model.session import Command, Edit

CROSS_UNDECLARED = Rule(
    "cross.undeclared",
    "warning",
    "A changed file was left out of the submission",
    "Between the claim and the submission, the session changed a file in the project that the submission does "
    "not list.",
    "List the file in the submission, or undo the change.",
)

_CHANGE_NO_FILE = {
    "anvil", "cat", "cd", "date", "diff", "echo", "env", "false", "find", "git", "grep", "head", "ls", "mkdir",
    "printenv", "printf", "pwd", "rg", "sleep", "sort", "tail", "test", "true", "wc", "which",
}  # fmt: skip
_NOT_THE_WORK = re.compile(r"(^|/)(\.anvil|\.git|__pycache__|node_modules)/|\.(log|tmp|bak)$")


@dataclass(frozen=True)
class _Covered:
    """A submission whose claim and submit commands are both in the sessions."""

    submission: Submission
    claimed: Command
    submitted: Command
    severity: Severity | None
    """A warning where part of the sessions is lost."""


@view
def _covered(case: Case) -> list[_Covered]:
    records, found = case.records, []
    whole = not any(session.lossy or case.damaged(session.ref.source) for session in records.sessions)
    for work in works(case):
        claimed, submitted = work.lease and work.lease.command, work.submission and work.submission.command
        if work.submission and claimed and submitted and claimed.session and submitted.session:
            found.append(_Covered(work.submission.record, claimed, submitted, None if whole else "warning"))
    return found


@check
def submitted_commands_were_run(case: Case) -> Iterator[Observation]:
    for work in _covered(case):
        proved = [proof.command for proof in work.submission.proofs if proof.command]
        for text in dict.fromkeys([*work.submission.commands, *proved]):
            yield CROSS_UNWITNESSED.expect(
                commands_of(case).ran(text, work.submitted),
                f"The submission says that {quote(text)} was run, and the session that made it has no such command.",
                work.submission.ref,
                work.submitted.ref,
                severity=work.severity,
            )


@check
def submitted_files_were_changed(case: Case) -> Iterator[Observation]:
    for work in _covered(case):
        for file in work.submission.files:
            if any(_lists(file, _in_project(edit, work)) for edit in edits_of(case).before(work.submitted, file)):
                yield CROSS_UNWITNESSED.passed()
                continue
            unknown = [command for command in _opaque_commands(case) if not_after(command, work.submitted)]
            named = any(command.unseen_edits or posixpath.basename(file) in command.text for command in unknown)
            yield CROSS_UNWITNESSED.expect(
                named,
                f"The submission lists {quote(file)} as changed, and the session that made it shows no such change.",
                work.submission.ref,
                work.submitted.ref,
                severity="warning" if unknown else work.severity,
            )


@view
def _opaque_commands(case: Case) -> list[Command]:
    return [command for command in case.records.commands if command.unseen_edits or _may_change_files(command)]


def _may_change_files(command: Command) -> bool:
    """Whether it runs a program of which we cannot say what it writes."""
    return len(set(command.programs) - _CHANGE_NO_FILE) > len(command.verifications) or any(
        run.kind == "build" for run in command.verifications
    )


@check
def changed_files_were_submitted(case: Case) -> Iterator[Observation]:
    removals = {command.ref for command in case.records.commands if "rm" in command.programs}
    for work in _covered(case):
        left_out: dict[str, Edit] = {}
        for edit in edits_of(case).between(work.claimed, work.submitted):
            path = _in_project(edit, work)
            if edit.ref in removals and path in left_out:
                del left_out[path]  # A scratch file: written, then removed.
                continue
            outside = path.startswith(("/", "~", "..", "$")) or _NOT_THE_WORK.search(path)
            if not outside and not any(_lists(file, path) for file in work.submission.files):
                left_out.setdefault(path, edit)
        evidence = quote(work.submission.id)
        message = f"The session changed {first_few(left_out)}, which evidence {evidence} does not list."
        cited = [edit.ref for edit in left_out.values()][:2]
        yield CROSS_UNDECLARED.expect(not left_out, message, *cited, work.submission.ref)


def _in_project(edit: Edit, work: _Covered) -> str:
    """An edit's path from the folder in which the work was submitted, if it lies under it."""
    path, cwd, project = (text.replace("\\", "/") for text in (edit.path, edit.cwd or "", work.submitted.cwd or ""))
    whole = posixpath.normpath(path if path.startswith(("~", "$")) or path[1:2] == ":" else posixpath.join(cwd, path))
    return whole.removeprefix(f"{project.rstrip('/')}/") if project else whole


def _lists(submitted: str, path: str) -> bool:
    """Whether an entry of a submission means this file. Either may be relative to a folder above the other's."""
    entry = posixpath.normpath(submitted.replace("\\", "/"))
    return (
        entry == "."
        or f"/{entry}/" in f"/{path}/"
        or f"/{path}/" in f"/{entry}/"
        or fnmatchcase(path, entry)
        or fnmatchcase(entry, path)
    )
