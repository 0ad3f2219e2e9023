"""Which later run put a failure right: one that covers it, or that takes in the tests that failed."""

import posixpath
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from reporter.checks.case import Case, view
from reporter.checks.chronology import Place
from reporter.checks.runs.code_changes import changes_around
from reporter.checks.runs.format1 import is_format1
from reporter.checks.runs.other_code import runs_on_other_code
from reporter.checks.runs.runs import VerificationRun
from reporter.checks.runs.scopes import ANY_TOOL, Scope, enclosing, folder_of, is_broad, resolve, scopes
from reporter.model.verification import MAX_FAILURES

_PASSES_SEARCHED = 30
_ALTERNATIVES = re.compile(r"\\?\|| or ")
_WILDCARDS = re.compile(r"\.[*+]|[\^$()*]")


@view
def cleared_by(case: Case) -> dict[VerificationRun, VerificationRun]:
    """For each failed run that was put right, the first later passing run that shows it."""
    return {
        failed: min(found, key=_end)
        for failed, (covering, retry) in _later_passes(case).items()
        if (found := [run for run in (covering, retry and _after_a_change(case, failed, retry)) if run])
    }


def passed_alone(case: Case, failed: VerificationRun) -> VerificationRun | None:
    """A later, narrower run in which its failing tests passed. On the same code, they are flaky and not mended."""
    return _later_passes(case)[failed][1]


def _after_a_change(case: Case, failed: VerificationRun, retry: VerificationRun) -> VerificationRun | None:
    return retry if changes_around(case, failed).could_mend(failed.start, retry.end) else None


@view
def _later_passes(case: Case) -> dict[VerificationRun, tuple[VerificationRun | None, VerificationRun | None]]:
    later, found = _LaterPasses(), {}
    nearest: dict[str, deque[VerificationRun]] = defaultdict(lambda: deque(maxlen=_PASSES_SEARCHED))
    for run, scope in reversed(scopes(case).items()):
        older = is_format1(run.command)
        if run in runs_on_other_code(case) and not older:
            continue
        if run.result == "passed":
            later.add(run, scope)
            nearest[scope.tool].appendleft(run)
        elif run.result == "failed":
            passes = () if older else nearest[scope.tool]
            found[run] = later.settling(run, scope) or _restart(run, passes), _retry(run, passes)
    return found


def _restart(failed: VerificationRun, passes: Iterable[VerificationRun]) -> VerificationRun | None:
    """Its runner counts its tests, as a later run shows. So one that printed nothing of them never got to a test."""
    each = failed.verification
    if each.summary or each.complaint or each.cut or failed.command.output_partial:
        return None
    return next((run for run in passes if run.verification.summary and run.verification.tool == each.tool), None)


def _retry(failed: VerificationRun, passes: Iterable[VerificationRun]) -> VerificationRun | None:
    """The run by which every failing test had passed."""
    summary = failed.verification.summary
    if not summary or not (summary.failed_in or 0 < len(summary.failures) < MAX_FAILURES):
        return None
    retries = [
        next((run for run in passes if _takes_in(run, failed, place, _failures_in(place, summary.failures))), None)
        for place in summary.failed_in or [""]
    ]
    return max(filter(None, retries), key=_end) if all(retries) else None


def _failures_in(place: str, names: list[str]) -> list[str]:
    """Some runners start a test's name with its file."""
    return [name for name in names if place in name] or names


def _takes_in(run: VerificationRun, failed: VerificationRun, place: str, names: list[str]) -> bool:
    """Whether a run asks for the named tests of a file or a package."""
    each, folder = run.verification, folder_of(failed)
    targets = [resolve(folder_of(run), path) for path in each.paths] or [folder_of(run)]
    if not all(any(_holds(target, folder, place, name) for target in targets) for name in names or [""]):
        return False
    further = [text.partition(" ")[2] for text in each.filters if text not in failed.verification.filters]
    if not names:  # It did not build or load, so a pass of any of its tests shows that it now does.
        return not further or not (failed.verification.summary and failed.verification.summary.failed)
    return all(_selects(pattern, name) for pattern in further for name in names)


def _holds(target: str, folder: str, place: str, name: str) -> bool:
    path, _, test = target.partition("::")
    if path in enclosing(folder):
        return True
    within = path.removeprefix(f"{folder}/")
    reaches = within in (place or name) or bool(place and path.endswith(f"/{posixpath.normpath(place)}"))
    return reaches and test in name


def _selects(pattern: str, name: str) -> bool:
    """Read as plain words with alternatives: a pattern from the evidence is never compiled."""
    alternatives = (_WILDCARDS.split(each) for each in _ALTERNATIVES.split(pattern))
    return any(any(words) and all(word in name for word in words) for words in alternatives)


class _LaterPasses:
    """The nearest passing run for each thing that can be run, while the runs are read from last to first."""

    def __init__(self) -> None:
        self._by_target: dict[tuple[str, str, tuple[str, ...]], dict[str, VerificationRun]] = defaultdict(dict)
        self._broad: dict[tuple[str, str], VerificationRun] = {}

    def add(self, run: VerificationRun, scope: Scope) -> None:
        for target in scope.targets:
            self._by_target[scope.kind, target, scope.filters][scope.tool] = run
        if is_broad(run.verification):
            self._broad[scope.kind, scope.tool] = self._broad[scope.kind, ANY_TOOL] = run

    def settling(self, run: VerificationRun, scope: Scope) -> VerificationRun | None:
        nearest = [min(self._covering(scope, each), key=_end, default=None) for each in scope.targets]
        found = [max(filter(None, nearest), key=_end)] if all(nearest) else []
        broad = self._broad.get((scope.kind, scope.tool))
        if broad and not scope.filters and _stands_in(broad, run):
            found.append(broad)
        return min(found, key=_end, default=None)

    def _covering(self, scope: Scope, target: str) -> Iterator[VerificationRun]:
        for holder in enclosing(target):
            for filters in {scope.filters, ()}:
                for tool, run in self._by_target.get((scope.kind, holder, filters), {}).items():
                    if tool == scope.tool or ANY_TOOL in {tool, scope.tool}:
                        yield run


def _end(run: VerificationRun) -> Place:
    return run.end


def _stands_in(broad: VerificationRun, failed: VerificationRun) -> bool:
    """A run that never got to a test was started wrongly, and `pytest tests` may be all that `pytest` finds."""
    before, after = failed.verification.summary, broad.verification.summary
    if before is None or not (before.passed or before.failed):
        return failed.verification.kind == "test"
    same_place = folder_of(broad) == folder_of(failed) and is_broad(failed.verification)
    return same_place and after is not None and after.total >= before.total
