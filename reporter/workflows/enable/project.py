"""What `enable` puts into the project's own files, and `disable` takes out."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reporter.git.program import Repository
from reporter.model.config import CONFIG_FILE
from reporter.model.errors import ReporterError
from reporter.sources.agents.hooks import AgentHooks
from reporter.storage.config import parse_config
from reporter.workflows.enable.edits import PlannedWrite, content, line_end, project_file
from reporter.workflows.enable.json_settings import with_hooks, without_hooks
from reporter.workflows.enable.release_tags import release_settings

_CONFIG = b"# The settings of reporter. The agents' hooks act only in a repository that has this file.\n"
_REMARK = "# Each tag that matches gets a page. Those up to `releases_after` are listed, and not judged."


def user_has(agent: AgentHooks, root: Path) -> bool:
    return bool(shutil.which(agent.name)) or (Path.home() / agent.home).is_dir() or (root / agent.file).exists()


def add_hooks(agent: AgentHooks, root: Path) -> PlannedWrite:
    file = project_file(root, agent.file)
    return PlannedWrite(file, with_hooks(content(file) or b"", agent), f"hooks for {agent.title}")


def remove_hooks(agent: AgentHooks, root: Path) -> Iterator[PlannedWrite]:
    old = content(root / agent.file)
    if old and b"reporter" in old:
        new = without_hooks(old, agent)
        yield PlannedWrite(project_file(root, agent.file), new, f"no hooks of reporter's for {agent.title}")


def was_enabled(repository: Repository, agents: Iterable[AgentHooks], has_push_hook: bool) -> bool:
    """Say whether the team has had its chance to keep `release_tags`, so that a file without it is their choice."""
    if (text := content(repository.root / CONFIG_FILE)) is None:
        return False
    hooked = any(b"reporter hook" in (content(repository.root / agent.file) or b"") for agent in agents)
    history = repository.attempt("log", "-1", "--format=%H", "-Grelease_tags", "--", CONFIG_FILE).stdout
    return bool(has_push_hook or hooked or history or _CONFIG.strip() in text or b"release_tags" in text)


def add_config(repository: Repository, releases: Sequence[str]) -> Iterator[PlannedWrite]:
    """`releases` are lines for its end. A file that cannot take them there, as one in braces, is left alone."""
    root, old = repository.root, content(repository.root / CONFIG_FILE)
    if releases:
        with suppress(ReporterError):
            start = old or _CONFIG
            body = start.removesuffix(line_end(start))
            new = body + _as_ending(releases, start) + start[len(body) :]
            if parse_config(new, CONFIG_FILE).releases_after:
                what = f"a page for each tag, with `{releases[0]}` and `{releases[1]}`. Only later tags are judged"
                yield PlannedWrite(project_file(root, CONFIG_FILE), new, what)
                return
    if old is None:
        yield PlannedWrite(project_file(root, CONFIG_FILE), _CONFIG, "the place for the team's settings")


def remove_config(repository: Repository) -> Iterator[PlannedWrite]:
    """A setting is the team's, unless it is just what `enable` would write now."""
    old = new = content(repository.root / CONFIG_FILE) or b""
    if _REMARK.encode() in old and (releases := release_settings(repository)):
        new = old.replace(_as_ending(releases, old), b"")
    if (is_ours := new.replace(b"\r\n", b"\n") == _CONFIG) or new != old:
        yield PlannedWrite(project_file(repository.root, CONFIG_FILE), None if is_ours else new, "no `release_tags`")


def _as_ending(lines: Sequence[str], text: bytes) -> bytes:
    return b"".join(line_end(text) + os.fsencode(line) for line in (_REMARK, *lines))
