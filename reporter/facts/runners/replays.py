"""Tells when a run's result is of earlier code: a cache replayed it, or nothing was built for it.

Go's and Bazel's caches are left alone. They find a test's inputs for themselves, where these are told by a project.
"""

from collections.abc import Sequence
from typing import Literal

from reporter.facts.runners.output import line_pattern

_WITHOUT_BUILDING = {"--no-build", "--skip-build", "--no-compile", "--no-rebuild", "surefire:test"}
_SOME = "[1-9][0-9]{0,5}"
_ALL_CACHED = (
    rf"Cached: ++(?P<turbo>{_SOME}) cached, (?P=turbo) total"
    rf"| *+Nx read the output from the cache [^\n0-9]{{1,60}}(?P<nx>{_SOME}) out of (?P=nx) tasks"
    rf"|(?P<gradle>{_SOME}) actionable tasks?: (?P=gradle) up-to-date"
)
_EACH_TASK = (
    r"(?:\S{1,200}+ )?cache (?:(hit)|miss|bypass), ",
    r"> Task \S{0,200}:(?:test|\w{1,60}Test)( UP-TO-DATE| FROM-CACHE)?$",
)


def reused(argv: Sequence[str], text: str) -> Literal["result", "build"] | None:
    """`text` is the run's `plain` output. Where only some tasks were replayed, the others are those of the change."""
    if argv[0] in {"dotnet", "swift", "mix", "mvn", "mvnw", "gradle", "gradlew"} and _WITHOUT_BUILDING & set(argv):
        return "build"
    if "ache" not in text and "Task :" not in text and "actionable" not in text:  # a quick no for most output
        return None
    hits = (line_pattern(task).findall(text) for task in _EACH_TASK)
    return "result" if line_pattern(_ALL_CACHED).search(text) or any(found and all(found) for found in hits) else None
