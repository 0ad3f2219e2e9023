"""Finds what the core and the integrations add: record kinds, readers, rules and report sections.

An integration is a package named by an entry point in the group `reporter.integrations`. Each of its parts is a module
or a package of a known name, and is imported only when a command needs that part.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import find_spec
from pkgutil import walk_packages
from types import ModuleType
from typing import Generic, Literal, ParamSpec, TypeVar

Part = Literal["records", "readers", "rules", "report", "suggestions", "hooks"]
Question = ParamSpec("Question")
Item = TypeVar("Item")

_CORE: dict[Part, str] = {
    "readers": "reporter.sources",
    "hooks": "reporter.sources.agents",
    "rules": "reporter.checks",
    "report": "reporter.render.sections",
}


@cache
def integrations() -> list[str]:
    """List the names of the installed integrations' packages."""
    return sorted({entry.module for entry in entry_points(group="reporter.integrations")})


@cache
def load(part: Part) -> list[ModuleType]:
    """Import the modules of one part: the core's, then each integration's."""
    # An agent's hooks lie beside its reader, which takes far longer to import.
    core = modules_of(_CORE[part], ".hooks" if part == "hooks" else "") if part in _CORE else []
    names = (f"{package}.{part}" for package in integrations())
    return [*core, *(module for name in names if find_spec(name) for module in modules_of(name))]


def defined(part: Part, kind: type[Item]) -> list[Item]:
    """List each object of a kind that a module of the part has at its top level."""
    found = (value for module in load(part) for value in vars(module).values())
    return list(dict.fromkeys(value for value in found if isinstance(value, kind)))


def modules_of(name: str, suffix: str = "") -> list[ModuleType]:
    """Import a module and those inside it whose names end with `suffix`, in order of name.

    One whose name begins with `_` is left out.
    """
    top = import_module(name)
    inside = sorted(found.name for found in walk_packages(getattr(top, "__path__", []), f"{name}."))
    return [top, *(import_module(module) for module in inside if module.endswith(suffix) and "._" not in module)]


class Hook(Generic[Question, Item]):
    """Asks a question that any module of a part may answer, by decorating a function with the hook."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self._functions: list[Callable[Question, Iterable[Item]]] = []

    def __call__(self, function: Callable[Question, Iterable[Item]]) -> Callable[Question, Iterable[Item]]:
        self._functions.append(function)
        # The same order, whichever was imported first. The core has the last word.
        self._functions.sort(
            key=lambda answer: (answer.__module__.startswith(tuple(_CORE.values())), answer.__module__)
        )
        return function

    def ask(self, *arguments: Question.args, **options: Question.kwargs) -> Iterator[Item]:
        load(self._part)
        for function in self._functions:
            yield from function(*arguments, **options)
