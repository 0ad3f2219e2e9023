"""What the runs of one piece of work had shown at any point in it."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property, lru_cache

from reporter.checks.case import Case, view
from reporter.checks.chronology import Place, lead_sessions
from reporter.checks.runs.code_changes import NO_CHANGES, Changes, code_changes
from reporter.checks.runs.mending import cleared_by
from reporter.checks.runs.other_code import runs_on_other_code
from reporter.checks.runs.runs import BY_END, Run, verification_runs
from reporter.checks.runs.scopes import Scope, is_broad, scopes
from reporter.model.verification import Verification

_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_IN_EVERY_NAME = {"test", "spec", "py", "js", "ts", "go", "src", "the", "and", "k", "m", "t", "e", "run"}


@lru_cache(maxsize=4096)
def name_parts(text: str) -> frozenset[str]:
    """The telling words of a path, a test's name or a phrase: `TestCartTotals` and "cart total" have the same."""
    parts = _NAME_PART.findall(re.sub("(?i)e2e|end-to-end", " endtoend ", text))
    return frozenset(part.lower().removesuffix("s") for part in parts) - _IN_EVERY_NAME - {"", "j"}


def spelling(verification: Verification) -> Hashable:
    """Give a key that is equal for two ways to type one command."""
    return verification.tool, tuple(verification.paths), tuple(verification.filters)


class History:
    """The runs that could show something, in the order in which they ended, indexed so that no question scans them."""

    def __init__(self, case: Case, runs: Iterable[Run], changes: Changes = NO_CHANGES) -> None:
        self.runs = sorted(runs, key=BY_END)
        self.changes = changes
        self.scopes = scopes(case)
        self._cleared = cleared_by(case)

    def latest(self, key: Hashable, before: Place) -> Run | None:
        """Find the last run to have ended at a place, of those that `_keys` files under a key."""
        runs = self._index.get(key)
        index = bisect_right(runs, before, key=BY_END) if runs else 0
        return runs[index - 1] if runs and index else None

    def settled(self, run: Run, before: Place) -> Run:
        """Give the run itself, or the one that had cleared its failure by then."""
        passing = self._cleared.get(run)
        return passing if passing and passing.end <= before else run

    def open_failure(self, kind: str, before: Place) -> Run | None:
        """Find the last failed run that nothing had cleared."""
        last = self.latest(kind, before)
        failed = self._tallies[last][0] if last else None
        return failed if failed and self.settled(failed, before) is failed else None

    def passed_in_all(self, before: Place) -> int:
        """Sum the passing tests over the last run of each scope. No true count is higher."""
        last = self.latest("test", before)
        return self._tallies[last][1] if last else 0

    @cached_property
    def _index(self) -> dict[Hashable, list[Run]]:
        index = defaultdict(list)
        for run in self.runs:
            for key in _keys(run):
                index[key].append(run)
        return index

    @cached_property
    def _tallies(self) -> dict[Run, tuple[Run | None, int]]:
        failures: dict[str, list[Run]] = defaultdict(list)
        counts: dict[Scope, int] = {}
        tallies, total = {}, 0
        for run in self.runs:
            stack = failures[run.verification.kind]
            if run.result == "failed" and not tests_passed(run):
                stack.append(run)
            while stack and (passing := self._cleared.get(stack[-1])) and passing.end <= run.end:
                stack.pop()
            if summary := run.verification.summary:
                total += summary.passed - counts.get(self.scopes[run], 0)
                counts[self.scopes[run]] = summary.passed
            tallies[run] = (stack[-1] if stack else None, total)
        return tallies


def tests_passed(run: Run) -> bool:
    """Tell whether the tests passed, even if the command failed for another reason, such as coverage."""
    summary = run.verification.summary
    return run.result == "passed" or bool(run.result == "failed" and summary and summary.passed and not summary.broken)


def _keys(run: Run) -> Iterator[Hashable]:
    check = run.verification
    kind, summary = check.kind, check.summary
    if run.result == "empty":
        yield "empty"
        return
    yield from ("checks", kind, spelling(check), ("tool", check.tool))
    if run.result == "passed":
        yield "passed", kind
    if is_broad(check):
        yield "broad", kind
    if check.everything:
        yield "everything"
    if check.paths or check.filters:
        yield from (("word", kind, word) for word in name_parts(" ".join((*check.paths, *check.filters))))
    if check.directory:
        yield from (("word", kind, word) for word in name_parts(check.directory.rpartition("/")[2]))
    if summary and summary.counted:
        counts = {summary.passed, *summary.parts, *(() if summary.broken else (summary.total,))}
        yield from (("count", count) for count in counts)


@view
def histories(case: Case) -> dict[str | None, History]:
    """Give the history of each lead session. Runs of no session, such as captures, are under None."""
    leads, aside = lead_sessions(case), runs_on_other_code(case)
    runs: dict[str | None, list[Run]] = {lead: [] for lead in (None, *leads.values())}
    for run in verification_runs(case):
        if run.result != "idle" and run not in aside:
            runs[leads.get(run.command.session)].append(run)
    changes = code_changes(case) if verification_runs(case) else {}
    return {lead: History(case, own, changes.get(lead, NO_CHANGES)) for lead, own in runs.items()}


@view
def whole_history(case: Case) -> History:
    return History(case, (run for history in histories(case).values() for run in history.runs))
