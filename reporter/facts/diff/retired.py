"""Finds what a change took out of the product. A test that goes with its code asks for no less than before."""

import re
from collections.abc import Sequence
from functools import cached_property

from reporter.facts.diff.change import Revision
from reporter.facts.diff.inventory import Inventory, read_inventory
from reporter.facts.diff.syntax import Syntax
from reporter.model.packages import MANIFESTS
from reporter.model.roles import role

_OF_TESTS = re.compile(r"test|spec|e2e|integration|acceptance|cypress|playwright|smoke", re.IGNORECASE)


class RetiredCode:
    """It reads the product's files only when asked, as most changes lose no test."""

    def __init__(self, files: Sequence[Revision]) -> None:
        self._product = [file for file in files if role(file.path_before or file.path_after or "") != "test"]
        self._deleted = {file.path_before for file in files if file.after is None}
        self._kept = [file.path_after for file in files if file.path_after]

    def explains(self, path: str, words: frozenset[str]) -> bool:
        """Say whether a test in this file, with these names and literals, was about something that is gone."""
        if path in self._deleted and path.startswith(self._gone_packages):
            return True
        names, modules = self._gone
        return not names.isdisjoint(words) or (path in self._deleted and _subject(path) in modules)

    @cached_property
    def _gone_packages(self) -> tuple[str, ...]:
        """List the folders that were deleted with their manifest. A suite's own package takes no product with it."""
        places = ((path or "").rpartition("/") for path in self._deleted)
        # A setup.py often goes because the pyproject.toml beside it has taken over.
        folders = (f"{folder}/" for folder, _, name in places if folder and name in MANIFESTS.keys() - {"setup.py"})
        apart = (folder for folder in folders if not any(path.startswith(folder) for path in self._kept))
        return tuple(folder for folder in apart if not _OF_TESTS.search(folder.split("/")[-2]))

    @cached_property
    def _gone(self) -> tuple[set[str], set[str]]:
        remaining: set[str] = set()
        for file in self._product:
            if found := read_inventory(file.path_after, file.after):
                remaining.update(found.source.uses, [_subject(found.source.path)])
        names, modules = set[str](), set[str]()
        for file in self._product:
            if found := read_inventory(file.path_before, file.before):
                offered = _offered(found)
                names |= offered
                if file.after is None and 2 * len(offered & remaining) <= len(offered):
                    modules.add(_subject(found.source.path))
        return (names | modules) - remaining, modules


def _offered(found: Inventory) -> set[str]:
    own = {word for unit in found.units if unit.role == "test" for word in (unit.name, *unit.body.words)}
    used = {unit.name for unit in found.units if not unit.is_test_code}
    names = {node.value for node in found.source.root.walk() if _is_offered(node)} - own
    # Short names are mostly local, and meet by chance.
    return {name for name in names | used if len(name) > 2}


def _is_offered(node: Syntax) -> bool:
    """It may be a function, class, field, option or constant."""
    parent = node.parent
    if not parent or node.children or parent.type in ("method_invocation", "keyword_argument"):
        return False
    return node.field == "name" or (node.field == "left" and node.shape.isupper())


def _subject(path: str) -> str:
    """Name the module that a file is, or tests."""
    return re.sub(r"^test_|_test$|Tests?$", "", path.rpartition("/")[2].partition(".")[0])
