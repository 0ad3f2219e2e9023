"""Turns reporter on and off in a repository, and says what it did."""

import os
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reporter.git import destination, transfer
from reporter.git.program import Repository
from reporter.git.run_notes.worktree import worktree_at
from reporter.model.config import CONFIG_FILE
from reporter.sources.agents.hooks import AgentHooks
from reporter.storage.config import load_config
from reporter.workflows.enable import project
from reporter.workflows.enable.edits import PlannedWrite
from reporter.workflows.enable.forge import ForgeKind
from reporter.workflows.enable.push_hook import BY_HAND, PushHook
from reporter.workflows.enable.release_tags import release_settings
from reporter.workflows.enable.results_advice import results_advice
from reporter.workflows.enable.workflow import checking_workflows, plan_workflow, remove_workflow
from reporter.workflows.hook.agents import agent_named, all_agents

_SHARED = (
    "Unless reporter.yaml says `share: all`, a report holds only this, with secrets masked:",
    "- of each test, lint or build: how it was called, its result and summary, and each failed test with one line",
    "- of any other command: the program's name and exit code",
    "- of an agent's messages: the sentences that claim or admit something",
    "- the paths of the changed files",
)
_WITHOUT_TAGS = '`release_tags: "v*"`, and `releases_after: NEWEST-TAG` if there are releases that this clone lacks'
_PROMPTS = {
    "omit": "What you type at an agent is not shared.",
    "first": "Of what you type at an agent, each session's first prompt is shared (`prompts: first`).",
    "all": "All that you type at an agent is shared too (`prompts: all`).",
}


def enable_here(names: Sequence[str], remote: str | None, forge: ForgeKind | None, action: str | None) -> Iterator[str]:
    repository = Repository.at(Path())
    root, push_hook = repository.root, PushHook.of(repository)
    remote, config = destination.propose(repository, remote), load_config(root)
    named = [agent_named(name) for name in dict.fromkeys(name.lower() for name in names)]
    agents = named or [agent for agent in all_agents() if project.user_has(agent, root)]
    edits = [project.add_hooks(agent, root) for agent in agents]
    has_releases = config.release_tags or config.releases_after or config.releases
    releases = [] if has_releases else release_settings(repository)
    is_first = not project.was_enabled(repository, all_agents(), push_hook.installed)
    workflow = plan_workflow(repository, remote, forge, action)
    edits += [*project.add_config(repository, releases if is_first else []), *workflow.edits]
    edits = [edit for edit in edits if edit.needed]

    yield from _applied(edits, root)
    is_new_choice = destination.choose(repository, remote)
    if hook_edit := push_hook.install():
        yield f"Added reporter to {_name(hook_edit.file, root)}: it {hook_edit.what}."
        edits += [] if push_hook.private or not hook_edit.file.is_relative_to(root) else [hook_edit]
    elif not edits and not is_new_choice:
        yield "Nothing changed." if push_hook.obstacle else "Nothing changed: reporter is already enabled here."
    worktree = worktree_at(root)
    for agent in agents:
        agent_named(agent.name, worktree)  # So that the first hook is as quick as the rest.

    yield ""
    if remote:
        url = transfer.shown(destination.push_urls(repository, remote).first)
        yield f"From now on, a push to {remote} shares a report of each branch with all who can read {url}."
        yield "No other remote gets one. `reporter enable --remote NAME` chooses another."
    else:
        yield "This clone has no remote, so nothing is shared yet. Add one, and run `reporter enable` again."
    yield from _SHARED
    yield _PROMPTS[config.prompts or "omit"]
    yield "`reporter render` shows a report, `reporter withdraw` takes it back, and `git push --no-verify` sends none."
    steps = [*workflow.steps, *_next_steps(repository, agents, edits, push_hook)]
    if (edits or hook_edit) and not has_releases and not load_config(root).release_tags:
        lines = " and ".join(f"`{line}`" for line in releases) or _WITHOUT_TAGS
        steps.append(f"For a page and a verdict for each tag, add to {CONFIG_FILE}: {lines}.")
    if steps:
        yield from ("", "Next:", *(f"- {step}" for step in steps))
    if edits or hook_edit:
        yield from results_advice(root, workflow)


def disable_here() -> Iterator[str]:
    repository = Repository.at(Path())
    root, push_hook = repository.root, PushHook.of(repository)
    # First, because to stop sharing must not wait for a file that has to be mended.
    if was_sharing := destination.choose(repository, None):
        yield "A push from this clone no longer shares evidence."
    if hook_edit := push_hook.remove():
        yield f"Took reporter out of {_name(hook_edit.file, root)}."
    edits = [edit for agent in all_agents() for edit in project.remove_hooks(agent, root)]
    edits += [*project.remove_config(repository), *remove_workflow(repository)]
    edits = [edit for edit in edits if edit.needed]
    workflows = checking_workflows(root)
    yield from _applied(edits, root)
    own = [push_hook.file] if push_hook.installed else []
    for file in (*own, *filter(Path.exists, workflows)):
        yield f"{_name(file, root)} still runs reporter. It is not as `enable` wrote it, so it is left to you."
    if edits:
        yield "Commit these changes. Each teammate's clone goes on sharing until they run `reporter disable` in it."
    is_changed = edits or hook_edit or was_sharing
    yield "The stored evidence is kept." if is_changed else "Nothing changed: reporter is not enabled here."


def _applied(edits: Iterable[PlannedWrite], root: Path) -> Iterator[str]:
    for edit in edits:
        verb = "Changed" if edit.file.exists() else "Wrote"
        edit.apply()
        if edit.data is None:
            with suppress(OSError):
                os.removedirs(edit.file.parent)
            yield f"Removed {_name(edit.file, root)}."
        else:
            yield f"{verb} {_name(edit.file, root)}: {edit.what}."


def _next_steps(
    repository: Repository, agents: list[AgentHooks], edits: list[PlannedWrite], push_hook: PushHook
) -> Iterator[str]:
    root = repository.root
    names = [_name(edit.file.resolve(), root) for edit in edits]
    ignored = [name for name in names if repository.attempt("check-ignore", "--", name).returncode == 0]
    if shared := [os.path.relpath(root / name) for name in names if name not in ignored]:
        yield f"Commit the settings: git add {shlex.join(shared)}"
        yield "Each teammate runs `reporter enable` once in their clone. Until then, nothing of theirs is shared."
    yield from (f"Git ignores {name}, so no other clone or worktree gets it." for name in ignored)
    if push_hook.obstacle and not push_hook.installed:
        yield (
            f"No pre-push hook was added, because {push_hook.obstacle}. Have {push_hook.file} end with `{BY_HAND}`, "
            "or run `reporter report --branch && reporter push` yourself."
        )
    yield from (agent.advice for agent in agents if agent.advice)
    if not agents:
        yield "No agent was found. Name one with --agent, or record your tests with `reporter capture -- COMMAND`."
    elif not (program := shutil.which("reporter")):
        yield "Put `reporter` on PATH: the agents' hooks do nothing without it."
    elif "VIRTUAL_ENV" in os.environ and Path(program).is_relative_to(sys.prefix):
        yield "Start agents with this environment active, or their hooks will not find `reporter`."


def _name(file: Path, root: Path) -> str:
    return file.relative_to(root).as_posix() if file.is_relative_to(root) else str(file)
