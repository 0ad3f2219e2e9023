"""Finds the agents that have hooks."""

from contextlib import suppress
from importlib import import_module

from reporter.model.errors import ReporterError, did_you_mean
from reporter.sources.agents.hooks import AgentHooks
from reporter.storage.run_notes.worktree import Worktree


def all_agents() -> list[AgentHooks]:
    return [hooks for _, hooks in _discovered().values()]


def agent_named(name: str, worktree: Worktree | None = None) -> AgentHooks:
    """The notes remember its module: reading the entry points takes longer than a whole hook may."""
    if worktree and name.isidentifier() and (module := worktree.read(f"agents/{name}")):
        with suppress(ImportError, AttributeError, ValueError):
            if isinstance(hooks := import_module(module).HOOKS, AgentHooks) and hooks.name == name:
                return hooks
    known = _discovered()
    if name not in known:
        cure = did_you_mean(name, known) or f"It knows {', '.join(known)}."
        raise ReporterError(f"This reporter has no hooks for an agent `{name}`.", cure)
    if worktree:
        with suppress(OSError):
            worktree.write(f"agents/{name}", known[name][0].encode())
    return known[name][1]


def _discovered() -> dict[str, tuple[str, AgentHooks]]:
    from reporter.extensions import load

    found = ((module.__name__, getattr(module, "HOOKS", None)) for module in load("hooks"))
    return {hooks.name: (module, hooks) for module, hooks in found if isinstance(hooks, AgentHooks)}
