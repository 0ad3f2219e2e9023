"""Where Anvil keeps a project's state."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from reporter.collect.inputs.latest import project_state, repository_of

_ANVIL_LOG = "events.jsonl"
_ANVIL_EVIDENCE = (_ANVIL_LOG, ".evidence-buffer", "proofs")


@project_state
def anvils_files(folders: list[Path], home: Path, environ: Mapping[str, str]) -> Iterator[tuple[str, list[Path]]]:
    if state := _anvil_state(folders, home, environ):
        yield f"Anvil's state in {state}", [state / name for name in _ANVIL_EVIDENCE if (state / name).exists()]
    else:
        yield "no Anvil state", []


def _anvil_state(folders: list[Path], home: Path, environ: Mapping[str, str]) -> Path | None:
    """Anvil's folder for the project: where ANVIL_ROOT says, else under the home folder or in the project."""
    if root := environ.get("ANVIL_ROOT", "").strip():
        bases = [home / root[2:] if root.startswith("~/") else Path(root)]
    else:
        local = [folder.resolve() for folder in folders]
        shared = [_workspace(_main_tree(folder, home), home) for folder in local]
        in_project = environ.get("ANVIL_STATE_LAYOUT", "").strip().lower() == "local"
        bases = local if in_project else [*shared, *local]
    return next((base / ".anvil" for base in bases if (base / ".anvil" / _ANVIL_LOG).is_file()), None)


def _main_tree(folder: Path, home: Path) -> Path:
    """All worktrees of a repository share the state of its main one."""
    tree = repository_of(folder, home) or folder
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
