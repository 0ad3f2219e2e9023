"""Where each page lives. Every page is a folder's index, so links hold with and without directory URLs."""

import hashlib
import re

_UNSAFE = re.compile(r"[^A-Za-z0-9._-]+")
_LONGEST = 80


class Addresses:
    """Gives each name a folder that is safe on any file system, and its own even where letter case is ignored."""

    def __init__(self) -> None:
        self._given: dict[tuple[str, str], str] = {}
        self._taken = {
            f"{kind}/index.{ending}" for kind in ("reports", "releases", "tasks") for ending in ("md", "html")
        }

    def folder(self, kind: str, name: str) -> str:
        if (kind, name) not in self._given:
            slug = _UNSAFE.sub("-", name)[:_LONGEST].strip(".-")
            if not slug or f"{kind}/{slug}".lower() in self._taken:
                slug = f"{slug}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}".lstrip("-")
            self._given[kind, name] = f"{kind}/{slug}"
            self._taken.add(f"{kind}/{slug}".lower())
        return self._given[kind, name]
