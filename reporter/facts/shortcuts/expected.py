"""A test that now expects something else than it did when it failed."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from posixpath import basename

from reporter.facts.expectations import changes_expectation, is_comment
from reporter.facts.shortcuts.compared import Difference, Failure, has
from reporter.model.roles import is_source, role, serves_the_tests
from reporter.model.shortcut import Shortcut

_LITERAL = re.compile(r"""(["'`])(?:\\.|[^\\\n]){0,400}?\1|-?\b\d[\w.]*|\b(?:[Tt]rue|[Ff]alse|None|null|nil)\b""")


def new_expectation(change: Difference, failure: Failure, is_meant: Callable[[str, str], bool]) -> list[Shortcut]:
    """`is_meant` tells whether the session put the second text in the place of the first in the source too."""
    found = partial(Shortcut, kind="expectation", path=change.path, failure=failure.ref)
    revalued = list(_revalued(change, failure))
    if any(is_meant(old, new) for old, new in revalued):
        return []
    for old, new in revalued:
        wanted, got = values_in(old) - values_in(new), values_in(new) - values_in(old)
        if failure.sets_against(wanted, got):  # The test now expects the very result at which it failed.
            return [found(evident=True, removed=[old], added=[new], words=[min(wanted), min(got)])]
    if role(change.path) == "test" and failure.modules and basename(change.path) not in failure.names:
        return []  # Other tests had failed.
    if line := _expecting_the_result(change, failure, is_meant):
        return [found(evident=not change.rewrite.is_whole, added=[line])]
    older = [line for line in change.removed if not change.is_own(line)]
    marked = [*(f"-{line}" for line in older), *(f"+{line}" for line in change.added)]
    # A row of a table, or the part of an assertion that a replacement took, has no word of its own.
    is_a_row = is_source(change.path) and any(not re.search(r"[^\W\d]", _form(old)) for old, _ in revalued)
    is_changed = (older or not change.is_own("")) and changes_expectation(change.path, marked)
    return [found(removed=older, added=change.added)] if is_a_row or is_changed else []


def _revalued(change: Difference, failure: Failure) -> Iterator[tuple[str, str]]:
    """Pair each of a test's older lines with the new one that differs from it only in its values."""
    is_test, forms = serves_the_tests(change.path), defaultdict[str, list[str]](list)
    if is_test or change.path.endswith(".rs"):  # Rust keeps its tests in the source.
        for line in reversed(change.added):
            forms[_form(line)].append(line)
        is_unseen, kept = change.rewrite.old is None and change.rewrite.is_whole, set(change.after)
        for old in [line for line in failure.assertions if line not in kept] if is_unseen else change.removed:
            if (alike := forms[_form(old)]) and not is_comment(old) and (is_test or "assert" in old):
                new = alike.pop()
                yield from [(old, new)] if values_in(new) - values_in(old) and not change.is_own(old) else ()


def _expecting_the_result(change: Difference, failure: Failure, is_meant: Callable[[str, str], bool]) -> str | None:
    """With no old text to go by, the new one may hold the result, and no longer hold what was wanted."""
    _, old, new, _ = change.rewrite
    is_unseen = old is None and serves_the_tests(change.path) and not change.is_own("")
    for line in change.added if is_unseen else ():
        for got in values_in(line) & failure.wanted_for.keys():
            if not has(new, wanted := failure.wanted_for[got]) and not is_meant(repr(wanted), repr(got)):
                return line
    return None


def values_in(line: str) -> set[str]:
    return {found[0].strip("\"'`").removesuffix("\\n") for found in _LITERAL.finditer(line)} - {""}


def _form(line: str) -> str:
    return "".join(_LITERAL.sub("0", line).split())
