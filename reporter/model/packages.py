"""The packages of a project, and the languages whose tests are run apart."""

import re
from collections.abc import Iterable
from typing import Literal

from reporter.model.base import Record

Language = Literal["python", "javascript", "go", "rust", "jvm"]

_SUFFIXES: dict[Language, tuple[str, ...]] = {
    "python": (".py", ".pyi", ".pyx"),
    "javascript": (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte"),
    "go": (".go",),
    "rust": (".rs",),
    "jvm": (".java", ".kt", ".kts", ".scala", ".groovy"),
}

RUNNER_LANGUAGES: dict[str, Language] = {
    "python": "python",
    "javascript": "javascript",
    "go": "go",
    "cargo": "rust",
    "maven": "jvm",
    "gradle": "jvm",
}
"""The language whose tests each family of runners runs."""

MANIFESTS: dict[str, Language] = {
    "package.json": "javascript",
    "deno.json": "javascript",
    "pyproject.toml": "python",
    "setup.py": "python",
    "Cargo.toml": "rust",
    "go.mod": "go",
    "pom.xml": "jvm",
    "build.gradle": "jvm",
    "build.gradle.kts": "jvm",
}
WORKSPACE_MEMBER = re.compile(r"(?:.*/)?(?:packages|apps|crates|services|libs|plugins)/[^/]+(?=/)")
"""A folder that is a package by custom, with or without a manifest."""


class Package(Record):
    """A folder whose tests can be run by themselves. The root is "."."""

    folder: str
    language: Language | None = None
    name: str | None = None
    """What a workspace calls it."""
    has_tests: bool = True
    uses: list[str] = []
    """The folders of the packages that its manifest names."""


def language_of(path: str) -> Language | None:
    return next((language for language, suffixes in _SUFFIXES.items() if path.endswith(suffixes)), None)


def holds(folder: str, path: str) -> bool:
    return folder in (".", path) or path.startswith(f"{folder}/")


def package_of(path: str, packages: Iterable[Package], language: Language | None) -> Package | None:
    """Give the nearest package of that language around a path, or else the nearest of any."""
    around = (package for package in packages if holds(package.folder, path))
    return max(
        around, key=lambda found: (found.language == language, len(found.folder.removeprefix("."))), default=None
    )
