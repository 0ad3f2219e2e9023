"""Finds the repository and commit from which a workflow can take reporter's action.

Invariant: it is what the user named, or what was installed. It is never a guess, since a job hands the action a token.
"""

import json
import re
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from reporter.git.program import Repository
from reporter.model.errors import ReporterError
from reporter.workflows.enable.forge import Address, Forge, ForgeKind, addresses

_FORM = "Give --action ACCOUNT/REPOSITORY@COMMIT, or a whole URL before the @, of a copy of reporter that you trust."


class UnknownSourceError(ReporterError):
    """Nothing shows where the forge could get the action."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem, _FORM)


def named_action(text: str, forge: Forge) -> str:
    """A name with no host is of the repository's own forge."""
    place, _, ref = text.strip().rpartition("@")
    server = forge.home.server if forge.home else "https://github.com" if forge.kind == ForgeKind.GITHUB else ""
    address = Address.of(place if ":" in place else f"{server}/{place}")
    if not address or (":" not in place and place.count("/") != 1) or not re.fullmatch(r"\w[\w./-]*", ref):
        raise ReporterError("--action names no repository and commit, so nothing was changed.", _FORM)
    if not (reference := forge.reference(address, ref)):
        problem = f"GitHub cannot run an action from {address.host}, so nothing was changed."
        raise ReporterError(problem, "Put a copy of reporter on this repository's host, and name that.")
    return reference


def installed_action(forge: Forge) -> str:
    sources, commit = _installed()
    if not (reference := next(filter(None, (forge.reference(source, commit) for source in sources)), None)):
        raise UnknownSourceError(f"reporter was installed from {sources[0].host}, where this forge cannot get actions.")
    return reference


def _installed() -> tuple[list[Address], str]:
    """Read what the installer noted (PEP 610). It notes a commit only for a git URL."""
    notes = [file for file in distribution("evidence-reporter").files or () if file.name == "direct_url.json"]
    noted = json.loads(notes[0].read_text("utf-8")) if notes else {}
    url, commit = noted.get("url", ""), noted.get("vcs_info", {}).get("commit_id")
    if commit and not noted.get("subdirectory") and (address := Address.of(url)):
        return [address], commit
    folder = Path(url2pathname(urlsplit(url).path))
    if not url.startswith("file:") or not (folder / ".git").exists():
        raise UnknownSourceError("reporter was not installed from a git URL, or from a clone that is still there.")
    # The clone may have moved on since, and its reflog knows where it stood.
    then = f"HEAD@{{{int(Path(notes[0].locate()).stat().st_mtime)} +0000}}"
    is_live = noted.get("dir_info", {}).get("editable")
    clone = Repository(folder)
    return _published(clone, commit or (not is_live and clone.commit(then)) or clone.commit("HEAD") or "")


def _published(clone: Repository, commit: str) -> tuple[list[Address], str]:
    """List the remotes that have the commit. One with no branches here, as in a clone of a tag, is taken to."""
    names = sorted(clone.line("remote").split(), key=lambda name: name != "origin")
    remotes = {name: found for name in names if (found := addresses(clone, name))}
    if not remotes or not commit:
        raise UnknownSourceError(f"reporter was installed from {clone.root}, which has no remote on a forge.")
    sources = []
    for name, found in remotes.items():
        branches = "for-each-ref", "--count=1", f"refs/remotes/{name}/"
        if clone.line(*branches, f"--contains={commit}") or not clone.line(*branches):
            sources += found
    if not sources:
        raise UnknownSourceError(f"reporter was installed from commit {commit[:12]}, which was never pushed.")
    return sources, commit
