"""Surveys the whole change at once: which test became which, and what was gained."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator

from reporter.facts.diff.change import Revision, text_of
from reporter.facts.diff.inventory import Inventory, read_inventory
from reporter.facts.diff.languages import language_of
from reporter.facts.diff.unit import Unit
from reporter.model.limits import MAX_SOURCE_BYTES
from reporter.model.roles import role

_INLINE_TEST = re.compile(rb"#\[[\w:]*(?:test|quickcheck)")
_ALIKE = 0.6
"""The share of a test's names and literals that must turn up again for it to count as kept."""
_COMMON = 50
"""A word in more new tests than this says nothing about which is which."""


def mostly_in(words: frozenset[str], *others: frozenset[str] | set[str]) -> bool:
    return sum(any(word in other for other in others) for word in words) >= _ALIKE * len(words)


def _alike(old: Unit, new: Unit, ignored: frozenset[str]) -> bool:
    had, has = old.words - ignored, new.words - ignored
    has_its_title = len(old.title_terms) > 1 and old.title_terms <= new.title_terms and old.subjects <= new.calls
    if has_its_title and 3 * len(had & has) >= len(had):
        return True
    keeps_title = mostly_in(old.title_terms, new.title_terms)
    return bool(had and has) and mostly_in(has, had) and (keeps_title or has <= had or mostly_in(had, has))


def _is_read(path: str | None, data: bytes | None, found: Inventory | None) -> bool:
    return found.has_all_cases if found else not (path and data and language_of(path))


def _had_tests(file: Revision, old: Inventory | None) -> bool:
    """With no parse, its own name must say so: a folder of tests also holds data and copied libraries."""
    if old:
        return any(unit.role == "test" for unit in old.units)
    return role((file.path_before or "").rpartition("/")[2]) == "test"


class Survey:
    def __init__(self, files: Iterable[Revision]) -> None:
        self.files = [file for file in files if file.before != file.after or file.path_before != file.path_after]
        self.renamed = {file.path_before: file.path_after for file in self.files if file.path_after}
        self.old: list[Inventory] = []
        self.new: dict[str, Inventory] = {}
        self.gained: set[str] = set()
        """Names and literals that a test, a helper in use or a table has now, and did not have."""
        self.unread: list[str] = []
        """The files that had tests, and of which one side could not be read whole."""
        for file in self.files:
            self._read(file)
        self.old_units = [unit for found in self.old for unit in found.units]
        self.new_units = [unit for found in self.new.values() for unit in found.units]
        self.called = {name for unit in self.new_units for name in unit.calls}
        self.successor: dict[Unit, Unit] = {}
        self._pair()
        self.gained_expectations: set[str] = set()
        self.grown: dict[Unit, frozenset[str]] = {}
        """The tests and helpers in use that are new or check more than they did, with the words that each gained."""
        self._note_gains()

    def _read(self, file: Revision) -> None:
        paths = [path for path in (file.path_before, file.path_after) if path]
        may_be_inline = any(path.endswith(".rs") for path in paths)
        is_inline = may_be_inline and any(_INLINE_TEST.search(data) for data in (file.before, file.after) if data)
        if not is_inline and "test" not in map(role, paths):
            return
        old = read_inventory(file.path_before, file.before)
        new = read_inventory(file.path_after, file.after)
        is_read = _is_read(file.path_before, file.before, old) and _is_read(file.path_after, file.after, new)
        if not is_read and file.before != file.after and _had_tests(file, old):
            self.unread.append(paths[-1])
        if new:
            self.new[new.source.path] = new
        if file.after and file.path_after and language_of(file.path_after) and not (new and new.source.sound):
            # What cannot be parsed may still hold the tests.
            self.gained.update(re.findall(r"\w+", text_of(file.after[:MAX_SOURCE_BYTES])))
            if not new:
                return
        if old:
            self.old.append(old)

    def _pair(self) -> None:
        keys: list[Callable[[Unit, str | None], Hashable]] = [
            lambda unit, path: (path, unit.scope, unit.name, unit.body.shape),
            lambda unit, path: (path, unit.scope, unit.name),
            lambda unit, _: unit.body.shape,
            lambda unit, path: (path, unit.name),
        ]
        for key in keys:
            waiting: dict[Hashable, deque[Unit]] = defaultdict(deque)
            for unit in self._unclaimed():
                waiting[unit.role, key(unit, unit.path)].append(unit)
            for unit in self.old_units:
                if unit not in self.successor and (same := waiting.get((unit.role, key(unit, self.path_now(unit))))):
                    self.successor[unit] = same.popleft()
        self._pair_by_likeness()

    def _pair_by_likeness(self) -> None:
        holders: dict[str, list[Unit]] = defaultdict(list)
        for unit in self._unclaimed():
            for word in {*unit.words, *unit.title_terms} if unit.role == "test" else ():
                holders[word].append(unit)
        taken: set[Unit] = set()
        for unit in self.old_units:
            if unit.role != "test" or unit in self.successor:
                continue
            telling = (holders[word] for word in sorted(unit.words | unit.title_terms) if len(holders[word]) <= _COMMON)
            votes = Counter(other for others in telling for other in others if other not in taken)
            for other, _ in votes.most_common(1):
                if _alike(unit, other, frozenset()) or _alike(unit, other, unit.local_names | other.local_names):
                    self.successor[unit] = other
                    taken.add(other)

    def _unclaimed(self) -> Iterator[Unit]:
        claimed = set(self.successor.values())
        return (unit for unit in self.new_units if unit not in claimed)

    def _note_gains(self) -> None:
        earlier = {new: old for old, new in self.successor.items()}
        for unit in self.new_units:
            old = earlier.get(unit)
            self.gained.update(*({row.words for row in unit.rows} - {row.words for row in (old.rows if old else ())}))
            if not self.is_in_use(unit):
                continue
            had = {check.shape for check in old.expectations} if old else set()
            fresh = [check for check in unit.live_expectations if check.shape not in had]
            self.gained_expectations.update(check.shape for check in fresh)
            self.gained.update(*(check.words for check in fresh))
            if not old or not any(check.idle for check in unit.expectations):
                words = unit.words - old.words if old else unit.words
                self.gained |= words
                if not old or len(unit.rows) > len(old.rows) or len(unit.expectations) > len(old.expectations):
                    tests_its_title = not old and any(check.is_firm for check in fresh)
                    self.grown[unit] = words | {unit.name} if tests_its_title else words

    def is_in_use(self, unit: Unit) -> bool:
        if unit.role == "test":
            return not unit.never_runs
        is_named = unit.name in self.called or unit.node.source.uses[unit.name] > 1
        return unit.role == "helper" and is_named and unit.is_test_code

    def path_now(self, unit: Unit) -> str:
        return self.renamed.get(unit.path) or unit.path
