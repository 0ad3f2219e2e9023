"""Says what is certain of a test that a run does not name. Each doubt here spares someone a false alarm."""

import posixpath
import re
from collections.abc import Collection, Iterator

from reporter.facts.diff.unit import Unit
from reporter.facts.own_results.project import Project
from reporter.model.packages import MANIFESTS, language_of
from reporter.model.printed_names import ANYTHING, Title, place_of

_SELECTS_NOTHING = re.compile(
    r"[^@#]|@(?:\w+\.)*(?:parametrize|asyncio|anyio|usefixtures|filterwarnings|patch|skip|xfail|Test|Nested|Disabled)\b"
    r"|#\[(?:(?:\w+::)*test\b|cfg\(test\)|should_panic|ignore)"
)
_RUN_APART = re.compile(
    r"e2e|integration|acceptance|smoke|cypress|playwright|browser|bench|perf|manual|example|fixture|testdata|conftest"
    r"|\.cy\.|(?-i:IT\.java)|_(?:windows|linux|darwin|[a-z]*bsd|js|wasm|amd64|arm64|386)_test\.go",
    re.IGNORECASE,
)
_SKIPS = re.compile(r"(?i:skip|todo)|\bx(?:it|test|describe)\b|Disabled|[iI]gnore")
_CONDITIONS = re.compile("if_|elif_|else_|switch_|try_|for_|while_|ternary|binary")


def is_always_skipped(unit: Unit) -> bool:
    marks = (skip.where.text for skip in unit.skips if skip.always and skip.what.startswith("is skipped"))
    return any(_SKIPS.search(mark) and "xfail" not in mark for mark in marks)


def is_unconditional(unit: Unit) -> bool:
    """Tell whether a runner that takes in its file would name it, whatever the platform, the options and the marks."""
    source, groups = unit.node.source, unit.lineage[1:-1]
    marks = (mark.shape for outer in unit.lineage for mark in outer.marks)
    title = Title(unit.path, unit.scope, unit.name)
    node, around = unit.node, []
    while node.parent:
        node = node.parent
        is_callback = node.type == "arguments" and not any(node.parent is group.node for group in groups)
        around.append("if_" if is_callback else node.type)
    return not (
        not source.sound
        or any(group.role != "group" for group in groups)
        or any(not skip.always or "build tag" in skip.what for skip in unit.skips)
        or not all(map(_SELECTS_NOTHING.match, marks))
        or any(map(_CONDITIONS.match, around))
        or ANYTHING in title.own
        or re.search(r"[@#]\w", " ".join([*unit.scope, unit.name]))
        or source.uses.keys() & {"pytestmark", "__test__", "@playwright/test"}
        or any(node.type == "inner_attribute_item" and "cfg" in node.words for node in source.root.children)
        or (title.language == "go" and unit.name.startswith("Example"))
        or (title.language == "python" and not all("test" in group.name.lower() for group in groups))
    )


def is_collected(unit: Unit, runner: str) -> bool:
    """Tell whether a runner that is given its file runs it. Python's each take only some classes and functions."""
    bases = [group.body.parent.shape_of("superclasses") for group in unit.lineage[1:-1] if group.body.parent]
    is_case = len(bases) == 1 and "TestCase" in bases[0]
    is_pytests = all(name.startswith("Test") for name in unit.scope) and not unit.node.source.uses["__init__"]
    return is_unconditional(unit) and (not unit.path.endswith(".py") or is_case or (runner == "pytest" and is_pytests))


def surroundings(project: Project, path: str, added: Collection[Unit]) -> list[Unit] | None:
    """List the older tests that a run must name to have taken in this file, or None if that would not show it.

    The list is empty if the project had no test in this language.
    """
    language = language_of(path)

    def older(files: Collection[str]) -> list[Unit]:
        files = [file for file in files if language != "rust" or b"test]" in project.read(file)]
        return [unit for file in files for unit in project.tests(file) if unit not in added]

    tests, folder = older([path]), path
    others = [file for file in project.test_files if language_of(file) == language]
    if not tests and any(_gates(project, path, others)):
        return None
    while not tests and folder:
        if _RUN_APART.search(posixpath.basename(folder)) or any(f"{folder}/{m}" in project.paths for m in MANIFESTS):
            return None
        folder = posixpath.dirname(folder)
        within = [file for file in others if not folder or file.startswith(f"{folder}/")]
        tests = older([file for file in within if posixpath.dirname(file) == folder]) or older(within)
    sure = [unit for unit in tests if is_collected(unit, "pytest") and not unit.skips]
    return sure if sure or not tests else None


def _gates(project: Project, path: str, others: list[str]) -> Iterator[object]:
    """A Rust module may be declared under a feature."""
    name = re.escape(place_of(path.removesuffix("/mod.rs"))[-1]).encode(errors="replace")
    gate = re.compile(rb"#\[cfg\((?!test\))[^\n]*+\s*+(?:pub\S*+ )?mod %b;" % name)
    return (gate.search(project.read(file)) for file in others if file.endswith(".rs"))
