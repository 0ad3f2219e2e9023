"""Which later run put a failure right: one that covers it, or that takes in the tests that failed."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile

from reporter.checks.case import Case, view
from reporter.checks.runs.code_changes import changes_around
from reporter.checks.runs.drift import saw_the_same
from reporter.checks.runs.other_code import runs_on_other_code
from reporter.checks.runs.runs import BY_END, Run
from reporter.checks.runs.scopes import ANY_TOOL, Scope, covers, enclosing, is_broad, located, resolve, scopes, takes_in

_SUITE_DEPTH = 3
_ALTERNATIVES = re.compile(r"\\?\|| or ")
_LEAVE_OUT = {"--ignore", "--ignore-glob", "--deselect", "--testPathIgnorePatterns"}
_WILDCARDS = re.compile(r"\.[*+]|[\^$()*]")


@view
def cleared_by(case: Case) -> dict[Run, Run]:
    """Give for each failed run that was put right the first later passing run, of the same clone, that shows it."""
    return {
        failed: min(found, key=BY_END)
        for failed, (covering, retry) in _later_passes(case).items()
        if (found := [run for run in (covering, retry and after_a_change(case, failed, retry)) if run])
    }


def passed_alone(case: Case, failed: Run) -> Run | None:
    """Give a later, narrower run in which its failing tests passed. On the same code, they are flaky and not mended."""
    return _later_passes(case)[failed][1]


def after_a_change(case: Case, failed: Run, retry: Run) -> Run | None:
    if failed.snapshot and retry.snapshot:
        return None if saw_the_same(case, failed, retry) else retry
    return retry if changes_around(case, failed).first(failed.start, retry.end) else None


@view
def _later_passes(case: Case) -> dict[Run, tuple[Run | None, Run | None]]:
    found: dict[Run, tuple[Run | None, Run | None]] = {}
    next_failure: dict[tuple[str | None, str], Run] = {}
    later: dict[str | None, _LaterPasses] = defaultdict(_LaterPasses)
    for run, scope in reversed(scopes(case).items()):
        if run in runs_on_other_code(case):
            continue
        passes = later[run.clone]
        if run.result == "passed":
            passes.add(run, scope)
        elif run.result == "failed":
            covering = passes.settling(run, scope) or _restart(run, passes.nearest(scope, None))
            retry = retried(run, passes.nearest(scope, covering))
            if (
                not retry
                and (narrower := next_failure.get((run.clone, scope.tool)))
                and _reproduces(case, narrower, run)
            ):
                retry = found[narrower][0] or found[narrower][1]
            found[run], next_failure[run.clone, scope.tool] = (covering, retry), run
    return found


def _reproduces(case: Case, narrower: Run, failed: Run) -> bool:
    """A part of the same code that has as many failures has the same ones, whether or not they were named."""
    part, whole = narrower.verification.summary, failed.verification.summary
    if not (part and whole and part.counted and 0 < whole.broken == part.broken and part.total < whole.total):
        return False
    return covers(scopes(case)[failed], scopes(case)[narrower]) and not after_a_change(case, failed, narrower)


def _restart(failed: Run, passes: Iterable[Run]) -> Run | None:
    """Find a pass whose runner counts its tests, which shows that a failure with no count never got to a test."""
    check = failed.verification
    if check.summary or check.complaint or check.cut or failed.command.output_partial:
        return None
    return next((run for run in passes if run.verification.summary and run.verification.tool == check.tool), None)


def retried(failed: Run, passes: Iterable[Run]) -> Run | None:
    """Give the run by which every failing test had passed. That takes their files, or all their names."""
    summary = failed.verification.summary
    if not summary or not (summary.failed_in or 0 < summary.failed <= len(summary.failures)):
        return None
    left = {place: _failures_in(place, summary.failures) for place in summary.failed_in or [""]}
    for run in passes:
        if not (left := {place: names for place, names in left.items() if not _takes_in(run, failed, place, names)}):
            return run
    return None


def _failures_in(place: str, names: list[str]) -> list[str]:
    """Some runners start a test's name with its file."""
    return [name for name in names if place in name] or names


def _takes_in(run: Run, failed: Run, place: str, names: list[str]) -> bool:
    """Whether a run asks for the named tests of a file or a package."""
    check, folder = run.verification, located(failed)
    if check.spared_packages and check.summary and place not in check.summary.line.split():
        return False  # Its line names the one package that it tested.
    targets = [located(run, path) for path in check.paths or [""]]
    if not all(any(_holds(target, folder, place, name) for target in targets) for name in names or [""]):
        return False
    options = [text.partition(" ") for text in check.filters if text not in failed.verification.filters]
    left_out = [value.removeprefix("./") for option, _, value in options if option in _LEAVE_OUT]
    if any(not place or _selects(pattern.partition("::")[0], place) for pattern in left_out):
        return False
    further = [value for option, _, value in options if option not in _LEAVE_OUT]
    if not names:  # It did not build or load, so a pass of any of its tests shows that it now does.
        return not further or not (failed.verification.summary and failed.verification.summary.failed)
    return all(_selects(pattern, name) for pattern in further for name in names)


def _holds(target: str, folder: str, place: str, name: str) -> bool:
    path, _, test = target.partition("::")
    if path in enclosing(folder):
        return True
    if "*" in path:
        return bool(place) and takes_in([path], resolve(folder, place))
    within = path.removeprefix(f"{folder}/")
    reaches = within in (place or name) or bool(place and path.endswith(f"/{posixpath.normpath(place)}"))
    return reaches and test in name


def _selects(pattern: str, name: str) -> bool:
    """Read as plain words with alternatives: a pattern from the evidence is never compiled."""
    alternatives = (_WILDCARDS.split(option) for option in _ALTERNATIVES.split(pattern))
    return any(any(words) and all(word in name for word in words) for words in alternatives)


class _LaterPasses:
    """The nearest passing run for each thing that can be run, while the runs are read from last to first."""

    def __init__(self) -> None:
        self._by_target: dict[tuple[str, str, tuple[str, ...]], dict[str, Run]] = defaultdict(dict)
        self._broad: dict[tuple[str, str], Run] = {}
        self._by_scope: dict[str, dict[Scope, Run]] = defaultdict(dict)
        self._by_task: dict[tuple[str, tuple[str, ...], tuple[str, ...]], Run] = {}
        self._globs: set[str] = set()

    def nearest(self, scope: Scope, before: Run | None) -> Iterator[Run]:
        """Give the next pass of each scope of its tool, the nearest first."""
        passes = reversed(self._by_scope[scope.tool].values())
        return takewhile(lambda run: not before or run.start < before.start, passes)

    def add(self, run: Run, scope: Scope) -> None:
        self._by_scope[scope.tool].pop(scope, None)
        self._by_scope[scope.tool][scope] = run
        self._by_task[run.verification.tool, scope.targets, scope.filters] = run
        self._globs.update(target for target in scope.targets if "*" in target)
        for target in scope.targets:
            self._by_target[scope.kind, target, scope.filters][scope.tool] = run
        if is_broad(run.verification):
            self._broad[scope.kind, scope.tool] = self._broad[scope.kind, ANY_TOOL] = run

    def settling(self, run: Run, scope: Scope) -> Run | None:
        nearest = [min(self._covering(scope, target), key=BY_END, default=None) for target in scope.targets]
        found = [max(filter(None, nearest), key=BY_END)] if all(nearest) else []
        broad = self._broad.get((scope.kind, scope.tool))
        if broad and not scope.filters and _stands_in(broad, run):
            found.append(broad)
        # A `check` that stops at the linter is a run of tests once it gets further.
        if run.verification.everything and scope.kind != "test":
            found += filter(None, [self._by_task.get((run.verification.tool, scope.targets, scope.filters))])
        return min(found, key=BY_END, default=None)

    def _covering(self, scope: Scope, target: str) -> Iterator[Run]:
        for holder in (*enclosing(target), *(glob for glob in self._globs if takes_in([glob], target))):
            # By custom, `test:unit` runs the folder of that name.
            suites = ((f"test:{folder}",) for folder in target.removeprefix(holder).split("/")[:_SUITE_DEPTH])
            for filters in {scope.filters, (), *suites}:
                for tool, run in self._by_target.get((scope.kind, holder, filters), {}).items():
                    if tool == scope.tool or ANY_TOOL in {tool, scope.tool}:
                        yield run


def _stands_in(broad: Run, failed: Run) -> bool:
    """A run that never got to a test was started wrongly, and `pytest tests` may be all that `pytest` finds."""
    before, after = failed.verification.summary, broad.verification.summary
    if before is None or not (before.passed or before.failed):
        return failed.verification.kind == "test"
    same_place = located(broad) == located(failed) and is_broad(failed.verification)
    return same_place and after is not None and after.total >= before.total
