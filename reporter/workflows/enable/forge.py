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
# These are github.com too: its other doors, and the aliases in ssh's settings for a second account.
_GITHUB_COM = re.compile(r"(?:ssh\.|www\.)?github\.com(?:[-_][\w-]+)?|[\w-]*github[\w-]*")


class Address(NamedTuple):
    """This is a repository on a forge, with no user or password."""

    server: str
    name: str

    @classmethod
    def of(cls, url: str) -> "Address | None":
        """Read any form of git URL. It is None for a folder, and for what a workflow could not hold unquoted."""
        found = re.fullmatch(r"([\w.-]+)(:\d+)?((?:/[\w.~-]+)*?)/([\w.-]+/[\w.-]+)", plain(url))
        if not found or ":" not in url:
            return None
        host = "github.com" if _GITHUB_COM.fullmatch(found[1].lower()) else found[1].lower()
        scheme = re.match(r"https?://", url)
        server = (
            f"{scheme[0]}{host}{found[2] or ''}" if scheme else f"https://{host}"
        )  # A port of ssh's is no web port.
        return cls(server + found[3], found[4])

    @property
    def host(self) -> str:
        return re.split("[/:]", self.server)[3]


class Forge(NamedTuple):
    kind: ForgeKind
    home: Address | None
    folder: str
    """Where it looks for workflows. To start a folder that it prefers would turn off the team's own."""

    def reference(self, action: Address, ref: str) -> str | None:
        """Give what follows `uses:`. GitHub would take the name of a repository elsewhere for one of its own."""
        if self.kind != ForgeKind.GITHUB:
            return f"{action.server}/{action.name}@{ref}"
        return f"{action.name}@{ref}" if action.host == (self.home.host if self.home else "github.com") else None


def find_forge(repository: Repository, remote: str | None, named: ForgeKind | None = None) -> Forge | None:
    """The name of a host tells, or else a folder of workflows that only one forge reads."""
    names = dict.fromkeys([*filter(None, [remote]), *repository.line("remote").split()])
    homes = [address for name in names for address in addresses(repository, name)]
    told = ((kind, home) for home in homes for kind, pattern in _HOSTS.items() if pattern.search(home.host))
    present = [kind for kind, folder in _FOLDERS.items() if (repository.root / folder).is_dir()]
    own = next((kind for kind in present if kind != ForgeKind.GITHUB), None)
    first = next(iter(homes), None)
    kind, home = (named or own, first) if named or own else next(told, (None, None))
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
