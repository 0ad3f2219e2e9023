"""Finds what a change took out of the product. A test that goes with its code asks for no less than before."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from reporter.facts.diff.inventory import Inventory, read_inventory
from reporter.facts.diff.survey import Survey
from reporter.facts.diff.syntax import STRINGS, Syntax, terms_of
from reporter.facts.diff.unit import Unit
from reporter.model.packages import MANIFESTS
from reporter.model.roles import role

_OF_TESTS = re.compile(r"test|spec|e2e|integration|acceptance|cypress|playwright|smoke", re.IGNORECASE)
_EXAMPLE = re.compile(r"(?:example|sample|demo)s?[/_.]")
_KEY = re.compile(r"[\w./:-]{3,80}")
"""A name, or a string that works like one. A message that is gone calls for another expected value, and no less."""
_USES = ("function", "macro", "constructor", "type")


class RetiredCode:
    """It reads the product's files only when asked, as most changes lose no test.

    A word is a name or a literal, and a term is a part of one. Each pair of lists is the product before and after.
    """

    def __init__(self, survey: Survey) -> None:
        self._survey, files = survey, survey.files
        paths = {file.path_before or file.path_after or "": file for file in files}
        # An example that goes takes nothing out of what it showed.
        tests_examples = any(role(path) == "test" and _EXAMPLE.search(path) for path in paths)
        product = (path for path in paths if role(path) != "test" and (tests_examples or not _EXAMPLE.match(path)))
        self._product = [paths[path] for path in product]
        self._deleted = {file.path_before for file in files if file.after is None}
        self._kept = [file.path_after for file in files if file.path_after]

    def explains(self, unit: Unit, words: frozenset[str]) -> bool:
        """Say whether these names and literals of a test are about something that left the product and the tests."""
        now = self._survey.new.get(self._survey.path_now(unit))
        words -= unit.local_names
        if not now:
            # With the whole file gone, a plain word such as "type" proves nothing.
            return any(word in self._undefined or len(terms_of(word)) > 1 for word in words & self._gone)
        return any(word not in now.source.uses and (word in self._gone or word in self._undefined) for word in words)

    def has_less_of(self, terms: frozenset[str]) -> bool:
        return bool(terms) and 2 * len(terms & self.lessened) >= len(terms)

    def takes_along(self, test: Unit) -> bool:
        """Say whether a whole test went with its package, its module, or something that it uses or is named after."""
        if test.path in self._deleted:
            subject, modules = terms_of(_subject(test.path)), map(terms_of, self._gone_modules)
            if test.path.startswith(self._gone_packages) or any(module <= subject for module in modules):
                return True
        title, path = terms_of(*test.scope, test.name), self._survey.path_now(test)
        named = (terms for term in title for terms in self._gone_by_term.get(term, ()) if terms <= title)
        is_named = any(not all((path, term) in self._in_titles for term in terms) for terms in named)
        return is_named or self.explains(test, test.body.words | test.words)

    @cached_property
    def _in_titles(self) -> set[tuple[str, str]]:
        tests = (unit for unit in self._survey.new_units if unit.role != "helper")
        return {(unit.path, term) for unit in tests for term in unit.title_terms}

    @cached_property
    def _gone_by_term(self) -> dict[str, set[frozenset[str]]]:
        """One word meets a title by chance, unless it was the name of a function or a class."""
        found: dict[str, set[frozenset[str]]] = {}
        for word in self._gone | self._undefined:
            if len(terms := terms_of(word)) > (word not in self._undefined):
                found.setdefault(max(terms), set()).add(terms)
        return found

    @cached_property
    def lessened(self) -> frozenset[str]:
        """Give the terms that the product has less often. Its messages count if it says nothing new in their place."""
        return _fewer((w for w in side.elements() if self.only_shrank or _KEY.fullmatch(w)) for side in self._words)

    @cached_property
    def thinned(self) -> frozenset[str]:
        """Give the same with its calls and all its messages. Alone, that is too little to excuse a test."""
        return _fewer((node.value for node in side if not node.children) for side in self._nodes)

    @cached_property
    def undecided(self) -> frozenset[str]:
        """Give the terms that fewer conditions and errors have, and that did not just move out of them."""
        fewer = _fewer((word for node in side if _decides(node) for word in node.words) for side in self._nodes)
        return fewer & self.thinned

    @cached_property
    def only_shrank(self) -> bool:
        return self._words[1] < self._words[0]

    @cached_property
    def _words(self) -> list[Counter[str]]:
        return [Counter(node.value for node in side if not (node.children or _is_called(node))) for side in self._nodes]

    @cached_property
    def _nodes(self) -> list[list[Syntax]]:
        return [[node for found in side for node in _walk(found)] for side in (self._before, self._after)]

    @cached_property
    def _gone_packages(self) -> tuple[str, ...]:
        """List the folders that were deleted with their manifest. A suite's own package takes no product with it."""
        places = ((path or "").rpartition("/") for path in self._deleted)
        # A setup.py often goes because the pyproject.toml beside it has taken over.
        folders = (f"{folder}/" for folder, _, name in places if folder and name in MANIFESTS.keys() - {"setup.py"})
        apart = (folder for folder in folders if not any(path.startswith(folder) for path in self._kept))
        return tuple(folder for folder in apart if not _OF_TESTS.search(folder.split("/")[-2]))

    @cached_property
    def _before(self) -> list[Inventory]:
        return [found for file in self._product if (found := read_inventory(file.path_before, file.before))]

    @cached_property
    def _after(self) -> list[Inventory]:
        return [found for file in self._product if (found := read_inventory(file.path_after, file.after))]

    @cached_property
    def _undefined(self) -> set[str]:
        """Give the functions and classes of which there is one fewer."""
        had, has = (Counter(name for found in side for name in _defined(found)) for side in (self._before, self._after))
        return set(filter(_KEY.fullmatch, had - has))

    @cached_property
    def _gone_modules(self) -> set[str]:
        """Name each deleted file, unless most of what it defined was only moved."""
        deleted = ((found.source.path, _defined(found)) for found in self._before if found.source.path in self._deleted)
        gone = (path for path, names in deleted if 2 * len(self._undefined.intersection(names)) >= len(set(names)))
        return set(filter(terms_of, map(_subject, gone)))

    @cached_property
    def _gone(self) -> set[str]:
        """Give what a file no longer mentions, unless another has taken it up."""
        now = {found.source.path: {node.value for node in _leaves(found)} for found in self._after}
        gone, arrived = set(self._gone_modules), dict(now)
        for found in self._before:
            path, leaves = self._survey.renamed.get(found.source.path) or "", list(_leaves(found))
            gone |= {node.value for node in leaves if _is_offered(node)} - now.get(path, set())
            arrived[path] = now.get(path, set()) - {node.value for node in leaves}
        defined = {name for found in self._after for name in _defined(found)}
        return set(filter(_KEY.fullmatch, gone.difference(*arrived.values()) - defined))


def _fewer(sides: Iterable[Iterable[str]]) -> frozenset[str]:
    had, has = (Counter(term for word in side for term in terms_of(word)) for side in sides)
    return frozenset(filter(str.isalpha, had - has))


def _defined(found: Inventory) -> list[str]:
    return [unit.name for unit in found.units if not unit.is_test_code]


def _walk(found: Inventory) -> Iterator[Syntax]:
    """Leave out a file's own tests, and its imports and exports: code that is no longer exported is still there."""
    tests, pending = {unit.node for unit in found.units if unit.is_test_code}, [found.source.root]
    while pending:
        node = pending.pop()
        is_export = node.type == "export_clause" or (node.type == "assignment" and node.shape_of("left") == "__all__")
        if node not in tests and "import" not in node.type and not is_export:
            pending += node.children
            yield node


def _leaves(found: Inventory) -> Iterator[Syntax]:
    return (node for node in _walk(found) if not node.children)


def _decides(node: Syntax) -> bool:
    return node.field == "condition" or node.type in ("raise_statement", "throw_statement")


def _is_called(node: Syntax) -> bool:
    """A call that is gone says nothing of what it called."""
    parent = node.parent
    is_method = parent and node.field != "object" and (parent.field in _USES or parent.type == "method_invocation")
    return node.field in _USES or bool(is_method)


def _is_offered(node: Syntax) -> bool:
    """It may be a function, class, field, option or constant."""
    if not (parent := node.parent) or parent.type == "keyword_argument" or _is_called(node):
        return False
    is_member = parent.field == "left" and node.field in ("attribute", "property", "field")
    is_declared = node.field == "name" or (node.field == "left" and (node.shape.isupper() or bool(parent["type"])))
    return is_member or is_declared or node.type in STRINGS


def _subject(path: str) -> str:
    """Name the module that a file is, or tests."""
    return re.sub(r"^test_|_test$|Tests?$", "", path.rpartition("/")[2].partition(".")[0])
