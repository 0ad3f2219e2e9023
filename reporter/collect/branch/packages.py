"""Finds the packages that some paths lie in, by their manifests."""

import posixpath
import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from reporter.collect.branch.versions import Versions
from reporter.facts.diff.change import text_of
from reporter.git.working_tree import readable_name
from reporter.model.change import GIT
from reporter.model.packages import MANIFESTS, WORKSPACE_MEMBER, Language, Package, language_of
from reporter.model.roles import role

_NAME = re.compile(r"""(?:^|[{,])\s*"?name"?\s*[:=]\s*["']([^"'\s]+)["']""", re.MULTILINE)

Key = tuple[str, Language]


def packages_around(versions: Versions, paths: Iterable[str]) -> list[Package]:
    names = versions.files.paths
    wanted = {str(folder) for path in map(PurePosixPath, paths) for folder in (path, *path.parents)}
    manifests = _manifests(names)
    tested = {_nearest(path, manifests) for path in names if role(path) == "test"}
    texts = {
        key: text_of(versions.now(path)) if path else "" for key, path in sorted(manifests.items()) if key[0] in wanted
    }
    called = {key: found[1] for key, text in texts.items() if (found := _NAME.search(text))}
    return [
        Package(
            ref=GIT,
            folder=readable_name(key[0]),
            language=key[1],
            name=called.get(key),
            has_tests=key in tested or key[1] == "rust",  # Its tests may lie among its code.
            uses=[readable_name(other[0]) for other, name in called.items() if other != key and _names(text, name)],
        )
        for key, text in texts.items()
    ]


def _manifests(names: Collection[str]) -> dict[Key, str | None]:
    """In Go each folder of source is a package, with no manifest of its own."""
    found: dict[Key, str | None] = {}
    for path in sorted(names):
        folder, name = posixpath.split(path)
        if name.endswith(".go"):
            found.setdefault((folder or ".", "go"), None)
        elif name in MANIFESTS:
            found[folder or ".", MANIFESTS[name]] = path
    # With no manifest to go by, a folder such as `services/cart` is a package if it has tests.
    for path in sorted(names):
        member = WORKSPACE_MEMBER.match(path)
        language = language_of(path) if member and member[0].count("/") == 1 else None
        if member and language and role(path) == "test" and not _nearest(path, found):
            found[member[0], language] = None
    return found


def _nearest(path: str, packages: Collection[Key]) -> Key | None:
    language, folder = language_of(path), path
    while folder and language:
        folder = posixpath.dirname(folder)
        if (folder or ".", language) in packages:
            return folder or ".", language
    return None


def _names(manifest: str, package: str) -> bool:
    return bool(re.search(rf"""(?:^|["']){re.escape(package)}(?![\w./-])""", manifest, re.MULTILINE))
