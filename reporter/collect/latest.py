"""Finds the newest session of a project, with its Anvil state, so that an engineer needs no paths."""

import hashlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from reporter.collect.homes import Found, Home, Wanted, homes
from reporter.model.errors import ReporterError

_ANVIL_LOG = "events.jsonl"
_ANVIL_EVIDENCE = (_ANVIL_LOG, ".evidence-buffer", "proofs")


@dataclass(frozen=True)
class Latest:
    inputs: list[Path]
    session: str | None
    """What to give as `--session`, where an input holds several."""
    description: str


def find_latest(project: Path, home: Path, environ: Mapping[str, str]) -> Latest:
    """`project` is the project's folder, or any folder inside it."""
    project, home = project.resolve(), home.resolve()
    places = homes(home, environ)
    files = [(changed, path, place) for place in places for changed, path in place.files()]
    files.sort(key=lambda each: each[:2], reverse=True)
    root = _repository(project, home)
    newest = _newest(files, _inside(root or project))
    if not newest and not root:  # Nothing marks where the project begins, but a session that began above here does.
        newest = _newest(files, _above(project, home))
    if not newest:
        folders = ", ".join(dict.fromkeys(str(place.folder) for place in places))
        raise ReporterError(
            f"No session of OpenClaw, Claude Code or Codex that began in {root or project} was found in {folders}.",
            "Run this in the folder where the agent worked, or name the session's file. "
            "OPENCLAW_STATE_DIR, CLAUDE_CONFIG_DIR and CODEX_HOME say where else to look.",
        )
    found, place = newest
    companions = place.companions(place, found)
    anvil = _anvil_state([Path(found.cwd), project, root or project], home, environ)
    evidence = [anvil / name for name in _ANVIL_EVIDENCE if (anvil / name).exists()] if anvil else []
    inputs = [found.path, *companions, *evidence]
    return Latest(inputs, found.id if found.in_store else None, _describe(found, len(companions), anvil))


def _newest(files: list[tuple[float, Path, Home]], wanted: Wanted) -> tuple[Found, Home] | None:
    newest, newest_time = None, -1.0
    for changed, path, place in files:
        if changed <= newest_time:
            break
        if (found := place.glance(path, wanted)) and min(found.active, changed) > newest_time:
            newest, newest_time = (found, place), min(found.active, changed)
    return newest


def _repository(folder: Path, home: Path) -> Path | None:
    """The working tree that holds a folder. A home folder under version control is no project."""
    trees = (each for each in (folder, *folder.parents) if (each / ".git").exists())
    return next((each for each in trees if each == folder or not home.is_relative_to(each)), None)


def _inside(root: Path) -> Wanted:
    return cache(lambda cwd: Path(cwd).is_absolute() and _real(cwd).is_relative_to(root))


def _above(project: Path, home: Path) -> Wanted:
    folders = {each for each in project.parents if not home.is_relative_to(each)}
    return cache(lambda cwd: Path(cwd).is_absolute() and _real(cwd) in folders)


def _real(folder: str) -> Path:
    return Path(os.path.realpath(folder.replace("\0", "")))


def _anvil_state(folders: list[Path], home: Path, environ: Mapping[str, str]) -> Path | None:
    """Anvil's folder for the project: where ANVIL_ROOT says, else under the home folder or in the project."""
    if root := environ.get("ANVIL_ROOT", "").strip():
        bases = [home / root[2:] if root.startswith("~/") else Path(root)]
    else:
        local = [each.resolve() for each in folders]
        shared = [_workspace(_main_tree(each, home), home) for each in local]
        in_project = environ.get("ANVIL_STATE_LAYOUT", "").strip().lower() == "local"
        bases = local if in_project else [*shared, *local]
    return next((base / ".anvil" for base in bases if (base / ".anvil" / _ANVIL_LOG).is_file()), None)


def _main_tree(folder: Path, home: Path) -> Path:
    """All worktrees of a repository share the state of its main one."""
    tree = _repository(folder, home) or folder
    if (link := tree / ".git").is_file():
        git_folder = (tree / link.read_text("utf-8", "replace").removeprefix("gitdir:").strip()).resolve()
        if git_folder.parent.name == "worktrees" and git_folder.parents[1].name == ".git":
            return git_folder.parents[2]
    return tree


def _workspace(root: Path, home: Path) -> Path:
    """Early versions named a workspace after the project's folder alone, and Anvil still prefers such a one."""
    workspaces, name = home / ".anvil" / "workspaces", root.name or "project"
    keyed = f"{re.sub(r'[^A-Za-z0-9_-]', '-', name)}-{hashlib.sha256(os.fsencode(root)).hexdigest()[:8]}"
    return workspaces / (name if (workspaces / name / ".anvil" / "state.db").exists() else keyed)


def _describe(found: Found, companions: int, anvil: Path | None) -> str:
    when = f"{datetime.fromtimestamp(found.active, UTC):%Y-%m-%d %H:%M} UTC"
    extras = [f"{companions} more of its files"] if companions else []
    extras.append(f"Anvil's state in {anvil}" if anvil else "no Anvil state")
    return (
        f"Took {found.runtime} session {found.id}, last active {when}, from {found.path}, with {' and '.join(extras)}."
    )
