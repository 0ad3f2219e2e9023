"""What `enable` puts into the project's own files, and `disable` takes out."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from reporter.git.branch import default_branch
from reporter.git.program import Repository
from reporter.model.config import CONFIG_FILE
from reporter.model.errors import ReporterError
from reporter.sources.agents.hooks import AgentHooks
from reporter.workflows.ci_workflow import RUNS_REPORTER, github_workflows
from reporter.workflows.enable.edits import PlannedWrite, content, project_file
from reporter.workflows.enable.json_settings import has_hooks, with_hooks, without_hooks

_CONFIG = b"# The settings of reporter. The agents' hooks act only in a repository that has this file.\n"
_ON_GITHUB = re.compile(r"(?im)^\S+\s+(?:\w+://)?(?:[^/@\s]+@)?[\w.-]*(?:github|\.ghe\.com)[\w.-]*[:/]")


def user_has(agent: AgentHooks, root: Path) -> bool:
    return bool(shutil.which(agent.name)) or (Path.home() / agent.home).is_dir() or (root / agent.file).exists()


def is_set_up(agent: AgentHooks, root: Path) -> bool:
    if (data := content(root / agent.file)) is None:
        return False
    return isinstance(agent.settings, str) or has_hooks(data, agent, agent.settings)


def add_hooks(agent: AgentHooks, root: Path) -> PlannedWrite:
    file = project_file(root, agent.file)
    old = content(file)
    if isinstance(agent.settings, str):
        new = agent.settings.encode() if old is None else old
    else:
        new = with_hooks(old or b"", agent, agent.settings)
    return PlannedWrite(file, new, f"hooks for {agent.title}")


def remove_hooks(agent: AgentHooks, root: Path) -> Iterator[PlannedWrite]:
    old = content(root / agent.file)
    if old and b"reporter" in old:
        new = None if isinstance(agent.settings, str) else without_hooks(old, agent, agent.settings)
        yield PlannedWrite(project_file(root, agent.file), new, f"no hooks of reporter's for {agent.title}")


def add_config(root: Path) -> Iterator[PlannedWrite]:
    if not (root / CONFIG_FILE).exists():
        yield PlannedWrite(project_file(root, CONFIG_FILE), _CONFIG, "the place for the team's settings")


def remove_config(root: Path) -> Iterator[PlannedWrite]:
    """One that holds a setting is the team's."""
    if (content(root / CONFIG_FILE) or b"").replace(b"\r\n", b"\n") == _CONFIG:
        yield PlannedWrite(project_file(root, CONFIG_FILE), None, "")


def on_github(repository: Repository) -> bool:
    # As it was typed, too: `url.insteadOf` may lead to a mirror.
    with suppress(ReporterError):
        typed = repository.line("config", "--get-regexp", r"^remote\..*\.url$")
        return bool(_ON_GITHUB.search(f"{typed}\n{repository.line('remote', '--verbose')}"))
    return False


def checking_workflows(root: Path) -> list[Path]:
    files = sorted(root.glob(".github/workflows/*.y*ml"))
    return [file for file in files if RUNS_REPORTER.search(content(file) or b"")]


def add_workflows(repository: Repository) -> Iterator[PlannedWrite]:
    if on_github(repository) and not checking_workflows(repository.root):
        for name, text in _workflows(repository).items():
            if not (file := project_file(repository.root, name)).exists():
                yield PlannedWrite(file, text, "checks each pull request, and comments on it")


def remove_workflows(repository: Repository) -> Iterator[PlannedWrite]:
    """One that the user has edited is theirs."""
    for name, text in _workflows(repository).items():
        if (content(repository.root / name) or b"").replace(b"\r\n", b"\n") == text:
            yield PlannedWrite(project_file(repository.root, name), None, "")


def _workflows(repository: Repository) -> dict[str, bytes]:
    trunk = repository.line("branch", "--show-current") or "main"
    with suppress(ReporterError):
        found = default_branch(repository, "HEAD")
        trunk = found if repository.commit(f"refs/heads/{found}") else found.partition("/")[2]
    return {str(name): text.encode() for name, text in github_workflows(trunk).items()}
