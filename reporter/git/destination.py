"""Knows the one remote that a clone shares its evidence with, and the one address at which a remote gets it.

The choice lies in the remote's own section of the clone's config, so it follows a rename and ends with the remote.
"""

import re
from typing import NamedTuple

from reporter.git.program import Repository
from reporter.git.refs import CHOSEN, Remotes, plain
from reporter.model.errors import ReporterError, did_you_mean


class PushUrls(NamedTuple):
    """A second push URL is often a public mirror, so only one gets evidence."""

    first: str
    """The one that is fetched from, or else the first that is listed."""
    others: list[str]
    is_plain: bool
    """The remote has one URL for everything, so its name will do, with all its settings."""


def propose(repository: Repository, name: str | None) -> str | None:
    """Take the remote that is named, or was chosen before, or that branches go to. None if there is no remote."""
    remotes = Remotes.of(repository)
    if name is not None and name not in remotes.urls:
        cure = did_you_mean(name, remotes.urls) or "Give a name that `git remote` lists."
        raise ReporterError(f"`{name}` is no remote, so nothing was changed.", cure)
    only = next(iter(remotes.urls)) if len(remotes.urls) == 1 else None
    choices = (name, remotes.chosen, repository.lookup("config", "remote.pushDefault"), "origin", only)
    found = next((choice for choice in choices if choice in remotes.urls), None)
    if remotes.urls and not found:
        problem = "Nothing shows which remote should get the evidence, so nothing was changed."
        raise ReporterError(problem, f"Give --remote with one of {', '.join(remotes.urls)}.")
    return found


def choose(repository: Repository, name: str | None) -> bool:
    """Record the choice, or with None take it back. Return whether that changed anything."""
    if (before := Remotes.of(repository).chosen) == name:
        return False
    if before:
        repository.run("config", "--local", "--unset-all", f"remote.{before}.{CHOSEN}")
    if name:
        repository.run("config", "--local", f"remote.{name}.{CHOSEN}", "true")
    return True


def push_urls(repository: Repository, name: str) -> PushUrls:
    rows = re.findall(rf"(?m)^{re.escape(name)}\t(.*) \((?:fetch|push)\)", repository.line("remote", "--verbose"))
    fetched, *pushed = rows
    first, *others = sorted(pushed, key=lambda url: plain(url) != plain(fetched))
    return PushUrls(first, others, pushed == [fetched])


def is_chosen(repository: Repository, remotes: Remotes, remote: str) -> bool:
    """Say whether a name or a URL leads to the chosen remote."""
    if not (chosen := remotes.chosen) or remote == chosen:
        return bool(chosen)
    url = push_urls(repository, remote).first if remote in remotes.urls else remote
    return plain(url) in {plain(remotes.urls[chosen]), plain(push_urls(repository, chosen).first)}
