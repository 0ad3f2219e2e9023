"""Knows where a project's tests are, and under which names a runner would print them. It parses only what is asked."""

import posixpath
import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cache
from typing import NamedTuple

from reporter.facts.diff.inventory import read_inventory
from reporter.facts.diff.unit import Unit
from reporter.model.packages import language_of
from reporter.model.printed_names import ANYTHING, Place, Title, place_of, rust_target, shared_end
from reporter.model.roles import role

Key = tuple[str, tuple[str, ...], str]

_MANIFESTS = {
    "go": ("go.mod", re.compile(rb'(?m)^[ \t]*+module[ \t]++"?([^\s"]++)')),
    "rust": ("Cargo.toml", re.compile(rb'(?m)^name *= *"([^"]++)')),
}


class KnownTest(NamedTuple):
    """A test that several classes inherit is known under the title of each."""

    unit: Unit
    title: Title


def key_of(unit: Unit) -> Key:
    return unit.path, unit.scope, unit.name


def declared_name(language: str, manifest: bytes) -> str | None:
    """Read the name of a Go module or a Rust crate."""
    found = _MANIFESTS[language][1].search(manifest.removeprefix(BOM_UTF8))
    return found and found[1].decode(errors="replace")


class Project:
    def __init__(self, paths: Collection[str], read: Callable[[str], bytes]) -> None:
        self.paths, self.read = paths, read
        self.test_files = [path for path in sorted(paths) if path.endswith(".rs") or role(path) == "test"]
        self.units, self.files_at, self._root = cache(self._units), cache(self._files_at), cache(self._root_of)
        self._places: dict[str, list[tuple[Place, str]]] = defaultdict(list)
        for path in self.test_files:
            for place in filter(None, {place_of(path), self._package(path)}):
                self._places[place[-1]].append((place, path))

    def tests(self, path: str) -> list[Unit]:
        return [unit for unit in self.units(path) if unit.role == "test"]

    def known_tests(self, path: str, lenders: Collection[Unit]) -> Iterator[KnownTest]:
        """`lenders` are classes, of any file, whose tests this file's may inherit."""
        for unit in self.tests(path):
            scope = [ANYTHING if outer.role == "helper" else outer.name for outer in unit.lineage[1:-1]]
            is_of_a_suite = path.endswith(".go") and unit.lineage[1].node.type == "method_declaration"
            yield KnownTest(unit, Title(path, [ANYTHING] * is_of_a_suite + scope, unit.name))
        if heirs := [unit for unit in self.units(path) if _bases(unit)]:
            imported = [unit for unit in lenders if heirs[0].node.source.uses[place_of(unit.path)[-1]]]
            classes = {unit.name: unit for unit in (*imported, *self.units(path)) if unit.role == "group"}
            members = defaultdict[Unit | None, list[Unit]](list)
            for unit in (unit for file in {path, *(unit.path for unit in imported)} for unit in self.units(file)):
                members[unit.outer].append(unit)
            for heir in heirs:
                lineage = [heir]
                for ancestor in lineage:
                    lineage += [base for name in _bases(ancestor) if (base := classes.get(name, heir)) not in lineage]
                nearest = {unit.name: unit for ancestor in reversed(lineage) for unit in members[ancestor]}
                lent = (unit for unit in nearest.values() if unit.role == "test" and unit.outer is not heir)
                yield from (KnownTest(unit, Title(path, [*heir.scope, heir.name], unit.name)) for unit in lent)

    def _units(self, path: str) -> list[Unit]:
        inventory = read_inventory(path, self.read(path)) if path in self.paths else None
        return inventory.units if inventory else []

    def _files_at(self, place: Place, folder: str) -> frozenset[str]:
        """Give the files that a place fits best. Of namesakes, those in the folder of the run come first."""
        scores = {
            path: (size, path.startswith(f"{folder}/"), bool(folder) and known == (*place_of(f"{folder}/"), *place))
            for known, path in self._places.get(place[-1], ())
            if (size := shared_end(place, known))
        }
        best = max(scores.values(), default=None)
        return frozenset(path for path, score in scores.items() if score == best)

    def _package(self, path: str) -> Place:
        """Go's runners name a package by its import path, and Rust's name a binary."""
        language, folder = language_of(path), posixpath.dirname(path)
        if language not in _MANIFESTS:
            return ()
        root, name = self._root(folder, language)
        if language == "go":
            return place_of(f"{name}/{folder.removeprefix(root)}/")
        return ((rust_target(path)[0] or name).replace("-", "_"),)

    def _root_of(self, folder: str, language: str) -> tuple[str, str]:
        manifest = posixpath.join(folder, _MANIFESTS[language][0])
        if manifest in self.paths and (name := declared_name(language, self.read(manifest))):
            return folder, name
        return self._root(posixpath.dirname(folder), language) if folder else ("", "")


def _bases(unit: Unit) -> list[str]:
    definition = unit.body.parent if unit.role == "group" else None
    bases = [*definition.items("superclasses"), *definition.items("superclass")] if definition else []
    return [re.split(r"[\[<(]", base.shape)[0].rpartition(".")[2] for base in bases]
