"""Answers an agent's call. Whatever goes wrong is noted for `status`, and the agent goes on.

Most calls are on a command that runs no test, and need nothing more. So each further step is imported as it is taken.
"""

import json
from codecs import BOM_UTF8
from contextlib import suppress
from importlib import import_module

from reporter.git.run_notes.health import note_firing, note_trouble
from reporter.git.run_notes.worktree import Worktree, enabled_worktree
from reporter.sources.agents.hooks import AgentHooks, Payload, ShellEvent
from reporter.workflows.hook.lines import guess, shows_a_summary


def answer(name: str, payload: bytes) -> Payload | None:
    """What to print, if anything. It never raises."""
    worktree = None
    try:
        with suppress(FileNotFoundError):  # The agent may have deleted the folder that it started us in.
            worktree = enabled_worktree(".")
        agent = _agent(name, worktree)
        given = json.loads(payload.lstrip(BOM_UTF8) or "{}")  # PowerShell may put several marks before it.
        # Cursor runs Claude Code's hooks beside its own, and hands them its own payload or none.
        if not given or ("cursor_version" in given and agent.name != "cursor"):
            return None
        event = agent.event(given)
        worktree = (event and enabled_worktree(event.cwd)) or worktree
        if worktree:
            note_firing(worktree, agent.name)
        if isinstance(event, ShellEvent):
            return _on_command(agent, event)
        if event and worktree:
            from reporter.workflows.hook.turn_end import end_turn

            return end_turn(agent, event, worktree)
    except Exception as error:
        if worktree:
            with suppress(Exception):
                from reporter.workflows.hook.trouble import harmless

                note_trouble(worktree, f"The hook for {name}: {harmless(error)}")
    return None


def _agent(name: str, worktree: Worktree | None) -> AgentHooks:
    if worktree and (module := worktree.read(f"agents/{name}")):
        with suppress(ImportError, AttributeError):  # An upgrade may have moved it.
            if isinstance(hooks := import_module(module).HOOKS, AgentHooks):
                return hooks
    from reporter.workflows.hook.agents import agent_named

    return agent_named(name, remember_in=worktree)


def _on_command(agent: AgentHooks, event: ShellEvent) -> Payload | None:
    line = guess(event.line, event.cwd)
    wrapped = event.moment == "after" and line.possible and shows_a_summary(event.output)
    if folders := [*line.likely, *(line.possible if wrapped else ())]:
        from reporter.workflows.hook.noting import note_run

        note_run(agent.name, event._replace(background=event.background or line.background), folders)
    if not agent.runs_git_hooks and "git" in event.line and "push" in event.line:
        from reporter.workflows.hook.agent_push import around_push

        if (said := around_push(event)) and agent.tell:
            return agent.tell(said)
    return None
