"""Finds the modules of a package, so that a reader, a rule or a report section is added by one new file."""

from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType


def modules_of(package: str) -> list[ModuleType]:
    """Import every module of a package and of the packages in it, in order of name.

    One whose name begins with an underscore is left out, so that a helper with slow imports loads only when needed.
    """
    names = sorted(found.name for found in walk_packages(import_module(package).__path__, f"{package}."))
    return [import_module(name) for name in names if "._" not in name]
