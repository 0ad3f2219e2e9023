"""Finds the agents that have hooks."""

from contextlib import suppress

from reporter.extensions import load
from reporter.git.run_notes.worktree import Worktree
from reporter.model.errors import ReporterError, did_you_mean
from reporter.sources.agents.hooks import AgentHooks


def all_agents() -> list[AgentHooks]:
    return [hooks for _, hooks in _discovered().values()]


def agent_named(name: str, remember_in: Worktree | None = None) -> AgentHooks:
    """Reading the entry points takes longer than a whole hook may, so the notes can remember its module."""
    known = _discovered()
    if name not in known:
        cure = did_you_mean(name, known) or f"It knows {', '.join(known)}."
        raise ReporterError(f"This reporter has no hooks for an agent `{name}`.", cure)
    module, hooks = known[name]
    if remember_in:
        with suppress(OSError):
            remember_in.write(f"agents/{name}", module.encode())
    return hooks


def _discovered() -> dict[str, tuple[str, AgentHooks]]:
    found = ((module.__name__, getattr(module, "HOOKS", None)) for module in load("hooks"))
    return {hooks.name: (module, hooks) for module, hooks in found if isinstance(hooks, AgentHooks)}
