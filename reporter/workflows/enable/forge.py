"""Works out, from the clone alone, which forge runs a repository's workflows and how they name an action."""

import re
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from reporter.git.program import Repository
from reporter.git.refs import plain


class ForgeKind(StrEnum):
    GITHUB = "github"
    GITEA = "gitea"
    FORGEJO = "forgejo"


# Forgejo reads the first of these that exists, Gitea the first from its own on, and GitHub only its own.
_FOLDERS = {kind: f".{kind}/workflows" for kind in (ForgeKind.FORGEJO, ForgeKind.GITEA, ForgeKind.GITHUB)}
_HOSTS = {
    ForgeKind.GITHUB: re.compile(r"github|\.ghe\.com$"),
    ForgeKind.FORGEJO: re.compile(r"forgejo|^codeberg\.org$"),
    ForgeKind.GITEA: re.compile(r"gitea"),
}
_HOSTED_BY_GITHUB = re.compile(r"^github\.com$|\.ghe\.com$")
_GITHUB_DOORS = ("ssh.github.com", "www.github.com")
# The names that people give github.com in ssh's settings, for a second account.
_GITHUB_ALIAS = re.compile(r"github\.com(?:[-_][\w-]+|\.[\w-]{3,})|[\w-]*github[\w-]*")


class Address(NamedTuple):
    """This is a repository on a forge, with no user or password."""

    server: str
    name: str

    @classmethod
    def of(cls, url: str) -> "Address | None":
        """Read any form of git URL. None for a folder, an alias in ssh's settings, or what YAML would need quoted."""
        found = re.fullmatch(r"([\w.-]+)(:\d+)?((?:/[\w.~-]+)*?)/([\w.-]+/[\w.-]+)", plain(url))
        if not found or ":" not in url:
            return None
        host, scheme = found[1].lower(), re.match(r"https?://", url)
        if host in _GITHUB_DOORS or (not scheme and _GITHUB_ALIAS.fullmatch(host)):
            host = "github.com"
        if not scheme and "." not in host:
            return None
        # A port of ssh's is no web port.
        server = f"{scheme[0]}{host}{found[2] or ''}" if scheme else f"https://{host}"
        return cls(server + found[3], found[4])

    @property
    def host(self) -> str:
        return re.split("[/:]", self.server)[3]


class Forge(NamedTuple):
    kind: ForgeKind
    home: Address | None
    folder: str
    """Where it looks for workflows. To start a folder that it prefers would turn off the team's own."""

    @property
    def has_old_artifacts(self) -> bool:
        """From v4 on, the actions for artifacts refuse every server that GitHub does not host itself."""
        return self.kind != ForgeKind.GITHUB or bool(self.home and not _HOSTED_BY_GITHUB.search(self.home.host))

    def reference(self, action: Address, ref: str) -> str | None:
        """Give what follows `uses:`. GitHub would take the name of a repository elsewhere for one of its own."""
        if self.kind != ForgeKind.GITHUB:
            return f"{action.server}/{action.name}@{ref}"
        return f"{action.name}@{ref}" if action.host == (self.home.host if self.home else "github.com") else None


def find_forge(repository: Repository, remote: str | None, named: ForgeKind | None = None) -> Forge | None:
    """The remote's host tells, or a folder of workflows that only one forge reads. A mirror on GitHub has those too."""
    names = [*filter(None, [remote]), *repository.line("remote").split()]
    homes = next(filter(None, (addresses(repository, name) for name in names)), [])
    told = ((kind, home) for home in homes for kind, pattern in _HOSTS.items() if pattern.search(home.host))
    kind, home = next(told, (None, next(iter(homes), None)))
    present = [kind for kind, folder in _FOLDERS.items() if (repository.root / folder).is_dir()]
    if kind != ForgeKind.GITHUB:
        kind = next((other for other in present if other != ForgeKind.GITHUB), kind)
    kind = named or kind
    if not kind:
        return None
    read = list(_FOLDERS)[list(_FOLDERS).index(kind) :]
    return Forge(kind, home, _FOLDERS[next((other for other in read if other in present), kind)])


def addresses(repository: Repository, remote: str) -> list[Address]:
    """Give a remote's URL as it was typed, too: `url.insteadOf` may lead to a mirror."""
    urls = repository.lookup("config", f"remote.{remote}.url"), repository.line("remote", "get-url", "--", remote)
    return [address for url in urls if url and (address := Address.of(url))]


def workflow_files(root: Path) -> list[Path]:
    return [file for folder in _FOLDERS.values() for file in sorted(root.glob(f"{folder}/*.y*ml")) if file.is_file()]
