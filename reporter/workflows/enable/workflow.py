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

RUNS_CHECK = re.compile(rb"(?m)^[^#\n]*\breporter check\b")

_USES = re.compile(rb"(?m)^([ -]*uses: *[\"']?)([^\s\"']+)")
_NAMED_REPORTER = re.compile(rb"/(?:evidence-)?reporter(?:@|$)")
_WITH_OUR_INPUTS = re.compile(rb"uses: *[\"']?([^\s@]+@).*\n\s*with:[\s{]*(?:require-pass|adopt|recheck):")
# Committed workflows may still name this account, which is a stranger's.
_PLACEHOLDER = b"OWNER/reporter@"
_LABEL_STEP = "If no runner of yours has the label `ubuntu-latest`, change `runs-on` in {}."
_BY_HAND = "`reporter fetch --against origin/BASE && reporter check --against origin/BASE`"


@dataclass(frozen=True)
class WorkflowPlan:
    action: str | None = None
    """What follows `uses:` in this project, if that is known."""
    edits: list[PlannedWrite] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    """What is left for the user to do."""
    has_old_artifacts: bool = False


def plan_workflow(
    repository: Repository, remote: str | None, kind: ForgeKind | None, named: str | None
) -> WorkflowPlan:
    """A workflow that is there keeps its action, so that teammates on other commits don't keep changing it."""
    root, forge = repository.root, find_forge(repository, remote, kind)
    used, unsafe = _actions_used(root), unsafe_workflows(root)
    has_old_artifacts = bool(forge and forge.has_old_artifacts)
    if checking_workflows(root) and not unsafe and not named:
        kept = next((actions[0].decode(errors="replace") for actions in used.values()), None)
        return WorkflowPlan(kept, has_old_artifacts=has_old_artifacts)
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
        for new in [_repinned(file.read_bytes(), used[file], action.encode())]
    ]
    steps = []
    if not checking_workflows(root):
        if (file := project_file(root, name := f"{forge.folder}/{WORKFLOW_NAME}")).exists():
            return WorkflowPlan(steps=[f"No workflow was written, since {name} is another of yours. Rename that."])
        text = evidence_workflow(action, _trunk(repository))
        edits.append(PlannedWrite(file, text.encode(), f"checks each pull request with {action}, and comments on it"))
        steps += [] if forge.kind == ForgeKind.GITHUB else [_LABEL_STEP.format(name)]
    return WorkflowPlan(action, edits, steps, has_old_artifacts)


def remove_workflow(repository: Repository) -> Iterator[PlannedWrite]:
    """One that the user has edited is theirs."""
    for file, actions in _actions_used(repository.root).items():
        written = evidence_workflow(actions[0].decode(errors="replace"), _trunk(repository))
        if file.read_bytes().replace(b"\r\n", b"\n") == written.encode():
            yield PlannedWrite(project_file(repository.root, file.relative_to(repository.root).as_posix()), None, "")


def checking_workflows(root: Path) -> list[Path]:
    used = _actions_used(root)
    return [file for file in workflow_files(root) if file in used or RUNS_CHECK.search(file.read_bytes())]


def unsafe_workflows(root: Path) -> list[Path]:
    return [file for file, used in _actions_used(root).items() if any(use.startswith(_PLACEHOLDER) for use in used)]


def _actions_used(root: Path) -> dict[Path, list[bytes]]:
    """Find reporter's action in each workflow. A copy may have any name, which the workflow of `enable` then shows."""
    texts = {file: file.read_bytes() for file in workflow_files(root)}
    own = (text for file, text in texts.items() if file.name == WORKFLOW_NAME)
    places = tuple(place for text in own for place in _WITH_OUR_INPUTS.findall(text))
    used: dict[Path, list[bytes]] = {}
    for file, text in texts.items():
        for _, action in _USES.findall(text):
            if _NAMED_REPORTER.search(action) or action.startswith(places):
                used.setdefault(file, []).append(action)
    return used


def _repinned(text: bytes, old: list[bytes], new: bytes) -> bytes:
    return _USES.sub(lambda found: found[1] + new if found[2] in old else found[0], text)


def _trunk(repository: Repository) -> str:
    with suppress(ReporterError):
        found = default_branch(repository, "HEAD")
        return found if repository.commit(f"refs/heads/{found}") else found.partition("/")[2]
    return repository.line("branch", "--show-current") or "main"
