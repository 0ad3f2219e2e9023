"""Finds a project's latest session, and what other systems keep about it, so that an engineer needs no paths."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from reporter.collect.inputs.intent import ProjectSession, WorkingTrees, choose
from reporter.collect.inputs.walk import real_folder
from reporter.extensions import Hook
from reporter.model.errors import ReporterError
from reporter.sources.agents.stores import SessionStore, Wanted, stores_for

project_state = Hook[[list[Path], Path, Mapping[str, str]], tuple[str, list[Path]]]("readers")
"""Given a project's folders, the home folder and the environment: a few words on what was found, and its files."""


@dataclass(frozen=True)
class Latest:
    inputs: list[Path]
    session: str | None
    """What to give as `--session`, where an input holds several."""
    description: str


def find_latest(project: Path, home: Path, environ: Mapping[str, str]) -> Latest:
    """`project` is the project's folder, or any folder inside it."""
    project, home = project.resolve(), home.resolve()
    places = stores_for(project, home, environ)
    root = repository_of(project, home)
    trees = WorkingTrees(root or project, is_repository=bool(root))
    sessions, unreadable = _sessions(places, trees.hold)
    if not sessions and not root:  # Nothing marks where the project begins, but a session that began above here does.
        sessions, unreadable = _sessions(places, _above(project, home))
    if not sessions:
        runtimes, folders, settings = (
            ", ".join(dict.fromkeys(str(getattr(place, key)) for place in places if getattr(place, key)))
            for key in ("runtime", "folder", "setting")
        )
        raise ReporterError(
            f"No session of {runtimes} that began in {root or project} was found in {folders}.{unreadable}",
            f"Run this where the agent worked, or name the session's file. {settings} say where else to look.",
        )
    chosen, remark = choose(sessions, trees, environ)
    found, companions = chosen.stored, chosen.companions
    states = dict(project_state.ask([Path(found.cwd), project, root or project], home, environ))
    inputs = [found.path, *companions, *(path for paths in states.values() for path in paths)]
    description = f"{_describe(chosen, list(states))} {remark}".rstrip() + unreadable
    return Latest(inputs, found.id if found.in_store else None, description)


def _sessions(places: list[SessionStore], wanted: Wanted) -> tuple[list[ProjectSession], str]:
    """The newest first, and a sentence for each agent whose store is damaged."""
    damage: list[str] = []
    found = [
        ProjectSession(place, stored) for place in places for stored in place.readable_sessions(wanted, damage.append)
    ]
    found.sort(key=lambda session: (session.stored.active, session.stored.path), reverse=True)
    return found, "".join(f" {sentence}" for sentence in damage)


def repository_of(folder: Path, home: Path) -> Path | None:
    """The working tree that holds a folder. A home folder under version control is no project."""
    trees = (tree for tree in (folder, *folder.parents) if (tree / ".git").exists())
    return next((tree for tree in trees if tree == folder or not home.is_relative_to(tree)), None)


def _above(project: Path, home: Path) -> Wanted:
    folders = {folder for folder in project.parents if not home.is_relative_to(folder)}
    return cache(lambda cwd: real_folder(cwd) in folders)


def _describe(chosen: ProjectSession, states: list[str]) -> str:
    found, companions = chosen.stored, len(chosen.companions)
    when = f"{datetime.fromtimestamp(found.active, UTC):%Y-%m-%d %H:%M} UTC"
    branch = f" on the branch {chosen.branch}" if chosen.branch else ""
    extras = [f"{companions} more of its files"] if companions else []
    beside = f", with {' and '.join([*extras, *states])}" if extras or states else ""
    return f"Took {chosen.name}, last active {when}{branch}, from {found.path}{beside}."
