"""Finds a project's newest session, and what other systems keep about it, so that an engineer needs no paths."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from reporter.collect.inputs.walk import real
from reporter.extensions import Hook
from reporter.model.errors import ReporterError
from reporter.sources.agents.stores import SessionStore, StoredSession, Wanted, session_stores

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
    places = list(session_stores.ask(home, environ))
    files = [(changed, path, place) for place in places for changed, path in place.files()]
    files.sort(key=lambda each: each[:2], reverse=True)
    root = repository_of(project, home)
    newest = _newest(files, _inside(root or project))
    if not newest and not root:  # Nothing marks where the project begins, but a session that began above here does.
        newest = _newest(files, _above(project, home))
    if not newest:
        runtimes, folders, settings = (
            ", ".join(dict.fromkeys(str(getattr(place, key)) for place in places))
            for key in ("runtime", "folder", "setting")
        )
        raise ReporterError(
            f"No session of {runtimes} that began in {root or project} was found in {folders}.",
            f"Run this where the agent worked, or name the session's file. {settings} say where else to look.",
        )
    found, place = newest
    companions = place.companions(found.path, found.id)
    states = dict(project_state.ask([Path(found.cwd), project, root or project], home, environ))
    inputs = [found.path, *companions, *(path for paths in states.values() for path in paths)]
    return Latest(
        inputs, found.id if found.in_store else None, _describe(place.runtime, found, len(companions), list(states))
    )


def _newest(files: list[tuple[float, Path, SessionStore]], wanted: Wanted) -> tuple[StoredSession, SessionStore] | None:
    newest, newest_time = None, -1.0
    for changed, path, place in files:
        if changed <= newest_time:
            break
        if (found := next(place.found_in(path, wanted), None)) and min(found.active, changed) > newest_time:
            newest, newest_time = (found, place), min(found.active, changed)
    return newest


def repository_of(folder: Path, home: Path) -> Path | None:
    """The working tree that holds a folder. A home folder under version control is no project."""
    trees = (each for each in (folder, *folder.parents) if (each / ".git").exists())
    return next((each for each in trees if each == folder or not home.is_relative_to(each)), None)


def _inside(root: Path) -> Wanted:
    return cache(lambda cwd: Path(cwd).is_absolute() and _real(cwd).is_relative_to(root))


def _above(project: Path, home: Path) -> Wanted:
    folders = {each for each in project.parents if not home.is_relative_to(each)}
    return cache(lambda cwd: Path(cwd).is_absolute() and _real(cwd) in folders)


def _real(folder: str) -> Path:
    return real(Path(folder.replace("\0", "")))


def _describe(runtime: str, found: StoredSession, companions: int, states: list[str]) -> str:
    when = f"{datetime.fromtimestamp(found.active, UTC):%Y-%m-%d %H:%M} UTC"
    extras = [f"{companions} more of its files"] if companions else []
    beside = f", with {' and '.join([*extras, *states])}" if extras or states else ""
    return f"Took {runtime} session {found.id}, last active {when}, from {found.path}{beside}."
