"""The workflow that `enable` puts into the project, and `disable` takes out."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from reporter.git.branch import default_branch
from reporter.git.program import Repository
from reporter.model.errors import ReporterError
from reporter.workflows.enable.action_source import UnknownSourceError, installed_action, named_action
from reporter.workflows.enable.edits import PlannedWrite, project_file
from reporter.workflows.enable.forge import ForgeKind, find_forge, workflow_files
from reporter.workflows.enable.workflow_text import WORKFLOW_NAME, evidence_workflow

RUNS_CHECK = re.compile(rb"\breporter check\b")

_USES = re.compile(rb"(?m)^[ -]*uses: *[\"']?([^\s\"']+)")
_NAMED_REPORTER = re.compile(rb"/(?:evidence-)?reporter(?:@|$)")
# Committed workflows may still name this account, which is a stranger's.
_PLACEHOLDER = b"OWNER/reporter@"
_BY_HAND = "`reporter fetch --against origin/BASE && reporter check --against origin/BASE`"


@dataclass(frozen=True)
class WorkflowPlan:
    action: str | None = None
    """What follows `uses:` in this project, if that is known."""
    edits: list[PlannedWrite] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    """What is left for the user to do."""


def plan_workflow(
    repository: Repository, remote: str | None, kind: ForgeKind | None, named: str | None
) -> WorkflowPlan:
    """A workflow that is there keeps its action, so that teammates on other commits don't keep changing it."""
    root, forge = repository.root, find_forge(repository, remote, kind)
    used = _actions_used(root)
    unsafe = [file for file, action in used.items() if action.startswith(_PLACEHOLDER)]
    if checking_workflows(root) and not unsafe and not named:
        return WorkflowPlan(next((action.decode(errors="replace") for action in used.values()), None))
    warnings = [f"Delete {file.relative_to(root).as_posix()}: it gives a stranger's action a token." for file in unsafe]
    if not forge:
        choices = f"Give --forge with one of {', '.join(ForgeKind)}."
        if named:
            raise ReporterError("Nothing shows which forge this repository is on, so nothing was changed.", choices)
        step = f"No workflow was written, since the forge is not known. {choices} Or have CI run {_BY_HAND}."
        return WorkflowPlan(steps=[*warnings, step])
    try:
        action = named_action(named, forge) if named else installed_action(forge)
    except UnknownSourceError as error:
        return WorkflowPlan(steps=[*warnings, f"No workflow was written: {error}"])
    edits = [
        PlannedWrite(project_file(root, file.relative_to(root).as_posix()), new, f"it uses {action}")
        for file in (used if named else unsafe)
        for new in [file.read_bytes().replace(used[file], action.encode())]
    ]
    if not checking_workflows(root):
        if (file := project_file(root, name := f"{forge.folder}/{WORKFLOW_NAME}")).exists():
            return WorkflowPlan(steps=[f"No workflow was written, since {name} is another of yours. Rename that."])
        text = evidence_workflow(action, _trunk(repository))
        edits.append(PlannedWrite(file, text.encode(), f"checks each pull request with {action}, and comments on it"))
    return WorkflowPlan(action, edits)


def remove_workflow(repository: Repository) -> Iterator[PlannedWrite]:
    """One that the user has edited is theirs."""
    for file, action in _actions_used(repository.root).items():
        written = evidence_workflow(action.decode(errors="replace"), _trunk(repository))
        if file.read_bytes().replace(b"\r\n", b"\n") == written.encode():
            yield PlannedWrite(project_file(repository.root, file.relative_to(repository.root).as_posix()), None, "")


def checking_workflows(root: Path) -> list[Path]:
    used = _actions_used(root)
    return [file for file in workflow_files(root) if file in used or RUNS_CHECK.search(file.read_bytes())]


def _actions_used(root: Path) -> dict[Path, bytes]:
    """Find reporter's action in each workflow. A copy may have any name, which the workflow of `enable` then shows."""
    texts = {file: file.read_bytes() for file in workflow_files(root)}
    found = {file: _USES.findall(text) for file, text in texts.items()}
    ours = (found[file] for file, text in texts.items() if file.name == WORKFLOW_NAME and b"name: Evidence" in text)
    places = tuple(action.rpartition(b"@")[0] + b"@" for uses in ours for action in uses if b"actions/" not in action)
    return {
        file: action
        for file, uses in found.items()
        for action in uses
        if _NAMED_REPORTER.search(action) or action.startswith(places)
    }


def _trunk(repository: Repository) -> str:
    with suppress(ReporterError):
        found = default_branch(repository, "HEAD")
        return found if repository.commit(f"refs/heads/{found}") else found.partition("/")[2]
    return repository.line("branch", "--show-current") or "main"
