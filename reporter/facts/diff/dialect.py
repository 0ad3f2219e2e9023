"""Defines what the shared reader has to be told about a language."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from reporter.facts.diff.syntax import Syntax

NEVER = re.compile(r"(?!)")
Role = Literal["test", "group", "helper"]


@dataclass(frozen=True)
class Definition:
    """This is a test, a group of tests or any other function. Its marks are its decorators, attributes or modifiers."""

    name: str
    role: Role
    body: Syntax
    marks: Sequence[Syntax] = ()


@dataclass(frozen=True)
class Dialect:
    """Patterns are searched in the `shape` of a node."""

    definition: Callable[[Syntax], Definition | None]
    assertion: re.Pattern[str]
    """A call or statement that checks something."""
    failure: re.Pattern[str]
    """One that just fails, so that the condition around it is what checks."""

    directive: re.Pattern[str]
    """Searched in comments, and the start of the code after them: those that a compiler or a runner obeys."""
    skip_mark: re.Pattern[str] = NEVER
    conditional_skip_mark: re.Pattern[str] = NEVER
    focus_mark: re.Pattern[str] = NEVER
    expecting_mark: re.Pattern[str] = NEVER
    """A mark that makes the test expect an error."""
    skip_call: re.Pattern[str] = NEVER
    conditional_skip_call: re.Pattern[str] = NEVER
    file_skip: re.Pattern[str] = NEVER
    """Searched in each line: one that keeps the whole file from running."""
    file_name: re.Pattern[str] = re.compile("")
    """The files that the runner collects by default."""
    case_mark: re.Pattern[str] = NEVER
    """A mark that is one case."""
    table_mark: re.Pattern[str] = NEVER
    """A mark that holds or names a table of cases."""
    optional_semicolons: bool = False
    inline_tests: bool = False
