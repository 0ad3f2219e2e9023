"""What the test runs show of the code that is judged.

Invariants: a run vouches only for the code that it saw and the packages that it tested, and no clock decides between
two clones that disagree about the same code. Only CI's run of that code does.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from reporter.checks.case import Case, Outcome, Signal, check, outcome, view
from reporter.checks.catalogue import TEST_DISPUTED
from reporter.checks.chronology import END_OF_TIME, Place, chronology
from reporter.checks.grouping import grouped
from reporter.checks.rule import Observation, first_few, quote
from reporter.checks.runs.code_changes import Change, all_changes, changed, changes_around
from reporter.checks.runs.drift import OTHER_CODE, drift, gravity, is_fresh, is_part_of_the_code, saw_the_same
from reporter.checks.runs.history import whole_history
from reporter.checks.runs.mending import cleared_by, passed_alone, retried
from reporter.checks.runs.reach import reaches, would_run
from reporter.checks.runs.runs import BY_END, BY_START, Run
from reporter.checks.runs.scopes import covers, is_broad, resolve, scopes
from reporter.model.change import GIT
from reporter.model.session import Edit

NO_TEST_RAN = "no test ran"
_NAMED = 3


class StaleRun(NamedTuple):
    """The last passing run of some code that has changed since."""

    run: Run
    changes: list[Change]
    """The gravest first."""
    narrower: Run | None = None
    """A run of a part of its tests, which has passed since."""

    @property
    def clause(self) -> str:
        kind = self.changes[0].kind
        paths = list(dict.fromkeys(change.path for change in self.changes if change.kind == kind and change.path))
        files = first_few(paths, _NAMED, "file") if paths else "other code"
        return f"{changed(kind, files)} after the last passing run of {self.run.name}"


@dataclass(frozen=True)
class Standing:
    failing: list[Run]
    """The failures that hold for this code."""
    doubted: dict[Run, str]
    """The failures that nothing put right and that may no longer hold, each with the reason."""
    disputed: dict[Run, Run]
    """The failures of this code, each with another clone's pass of the same tests."""
    vouching: list[Run]
    """The last pass of each scope, if it saw this code."""
    stale: list[StaleRun]
    unreached: list[str]
    """The changed files that no passing run ever tested."""
    widest: Run | None
    """The passing run to name."""

    @cached_property
    def open_failures(self) -> set[Run]:
        return {*self.failing, *self.doubted, *self.disputed}

    @property
    def outdated(self) -> list[StaleRun]:
        """Give the stale runs that leave some code with no passing run at all."""
        return [stale for stale in self.stale if not stale.narrower]

    @property
    def telling_run(self) -> Run | None:
        """Give the run to put in a headline: a failure that stands, or else the widest pass."""
        return self.failing[-1] if self.failing else self.widest


@view
def runs_of_tests(case: Case) -> list[Run]:
    """A run that was made outside the repository says nothing of a branch."""
    runs = (run for run in whole_history(case).runs if run.verification.kind == "test")
    return [run for run in runs if run.snapshot or not case.records.change]


@view
def runs_in_ci(case: Case) -> list[Run]:
    """List CI's runs of the tests on the code that is judged."""
    return [run for run in runs_of_tests(case) if run.in_ci and is_fresh(case, run)]


def results_of_ci(case: Case) -> Run | None:
    """Give the run that CI's result files stand for. It is of the whole suite, which a capture need not be."""
    return next((run for run in runs_in_ci(case) if run.command.by == "ci"), None)


@view
def standing(case: Case) -> Standing:
    return _standing(case, runs_of_tests(case))


@view
def standing_before_ci(case: Case) -> Standing:
    own = [run for run in runs_of_tests(case) if not run.in_ci]
    return _standing(case, own) if len(own) < len(runs_of_tests(case)) else standing(case)


def _standing(case: Case, runs: list[Run]) -> Standing:
    # 1. Which passes saw this code?
    passes = [run for run in runs if run.result == "passed"]
    vouching = last_of_each_scope(case, [run for run in passes if not run.snapshot or is_fresh(case, run)])
    vouching = [run for run in vouching if is_fresh(case, run)]

    # 2. Which failures do they leave open?
    failing, doubted, disputed = [], {}, {}
    is_decided = any(run.result == "failed" and run in runs for run in runs_in_ci(case))
    for run in (run for run in runs if run.result == "failed" and not is_put_right(case, run, vouching)):
        if not is_decided and (rival := _rival(case, run, vouching)):
            disputed[run] = rival
        elif doubt := _doubt(case, run):
            doubted[run] = doubt
        else:
            failing.append(run)

    # 3. Which changed files do they leave untested?
    older = [run for run in reversed(last_of_each_scope(case, passes)) if not is_fresh(case, run)]
    left = [path for path in changed_code(case) if not any(_speaks_for(case, run, path) for run in vouching)]
    last_to_test = grouped(left, lambda path: next((run for run in older if _speaks_for(case, run, path)), None))
    outdated = [run for run in last_to_test if run] or ([] if vouching else older[:1])
    stale = [_stale(case, run) for run in outdated] or list(_wider_than_since(case, older, vouching))
    widest = _widest(case, vouching or older[:1], [*failing, *doubted])
    return Standing(failing, doubted, disputed, vouching, stale, last_to_test[None], widest)


@view
def changed_code(case: Case) -> list[str]:
    """List the files that need a run: from the repository's root, or with no repository by their whole paths."""
    if any(run.snapshot for run in runs_of_tests(case)) and case.target:
        return [file.path for file in case.target.code.files if file.path and is_part_of_the_code(case, file.path)]
    edits = (change.step for change in all_changes(case) if change.kind == "code" and isinstance(change.step, Edit))
    return list(dict.fromkeys(resolve(edit.cwd, edit.path) for edit in edits))


def _speaks_for(case: Case, run: Run, path: str) -> bool:
    return reaches(case, run, path) and (run.snapshot is not None or would_run(run, path))


def last_of_each_scope(case: Case, runs: list[Run]) -> list[Run]:
    return sorted({(run.clone, scopes(case)[run]): run for run in runs}.values(), key=BY_END)


def is_put_right(case: Case, failed: Run, vouching: list[Run]) -> bool:
    """Of this code, only a later pass in the same clone puts a failure right. Of other code, any pass of this does.

    CI's pass of this code puts right whatever failed elsewhere.
    """
    mender, scope = cleared_by(case).get(failed), scopes(case)[failed]
    if not failed.snapshot:
        return mender is not None
    if not failed.in_ci and any(run.in_ci and covers(scopes(case)[run], scope) for run in vouching):
        return True
    if not is_fresh(case, failed):
        if failed.command.by == "ci":  # Its results do not say which runner gave them.
            return any(is_broad(run.verification) for run in vouching)
        alike = [run for run in vouching if scopes(case)[run].tool == scope.tool]
        return bool(mender or any(covers(scopes(case)[run], scope) for run in vouching) or retried(failed, alike))
    later = (run for run in vouching if run.clone == failed.clone and run.end > failed.end)
    passes = [*(run for run in later if covers(scopes(case)[run], scope)), *filter(None, [mender])]
    return any(is_fresh(case, run) and not _ran_fewer(run, failed) for run in passes)


def _ran_fewer(passing: Run, failed: Run) -> bool:
    after, before = passing.verification.summary, failed.verification.summary
    return bool(after and before and after.counted and before.counted and after.passed < before.passed + before.failed)


def _rival(case: Case, failed: Run, vouching: list[Run]) -> Run | None:
    """Give another clone's pass of the same tests on the same code, unless they have failed there since."""
    scope = scopes(case)
    for run in vouching if failed.snapshot and is_fresh(case, failed) else ():
        if run.clone != failed.clone and covers(scope[run], scope[failed]):
            since = (later for later in runs_of_tests(case) if later.clone == run.clone and later.end > run.end)
            if not any(later.result == "failed" and saw_the_same(case, later, run) for later in since):
                return run
    return None


def _doubt(case: Case, failed: Run) -> str | None:
    """Say why a failure that nothing put right may no longer hold."""
    passing = whole_history(case).latest(("passed", "test"), END_OF_TIME)
    if failed.snapshot:
        if not is_fresh(case, failed):
            return f"then {_stale(case, failed).changes[0].clause}"
    elif passing and changes_around(case, failed).first(failed.start, passing.end):
        return "no run since the next change covers it"
    if failed.verification.hook and _last_through_hooks(case).get(failed.verification.hook, failed.end) > failed.end:
        return f"a later {quote(failed.verification.hook)} went through its hooks"
    if (retry := passed_alone(case, failed)) and (not failed.snapshot or is_fresh(case, retry)):
        return "what failed then passed on its own"
    is_followed = passing and passing.clone == failed.clone and passing.start > failed.start
    return "a later run passed" if is_followed and not failed.verification.summary else None


@view
def _last_through_hooks(case: Case) -> dict[str, Place]:
    """Their output may have been cut away, or they may have been taken out, so this is no pass."""
    done = (
        (chronology(case).end(command), f"git {effect.kind}")
        for command in case.records.commands
        for effect in command.effects
        if effect.ended == "done" and not effect.skips_hooks
    )
    return {hook: place for place, hook in sorted(done)}


def _stale(case: Case, run: Run, narrower: Run | None = None) -> StaleRun:
    changes = (found for found in drift(case, run) if found.kind in OTHER_CODE)
    return StaleRun(run, sorted(changes, key=gravity), narrower)


def _wider_than_since(case: Case, older: list[Run], vouching: list[Run]) -> Iterator[StaleRun]:
    """One file's tests say little of the whole suite."""
    scope = scopes(case)
    for run in sorted(older, key=width, reverse=True)[:1]:
        narrower = next((other for other in reversed(vouching) if covers(scope[run], scope[other])), None)
        if narrower and width(run) > width(narrower) and not any(covers(scope[new], scope[run]) for new in vouching):
            yield _stale(case, run, narrower)


def _widest(case: Case, passes: list[Run], failures: list[Run]) -> Run | None:
    scope, last = scopes(case), max(failures, key=BY_START, default=None)
    undone = {run for run in passes if last and last.start > run.start and covers(scope[run], scope[last])}
    passes = [run for run in reversed(passes) if run not in undone] or passes[-1:]
    widest = max(passes, key=lambda run: (run.command.by == "ci", width(run)), default=None)
    return widest and next(run for run in passes if covers(scope[run], scope[widest]))


def width(run: Run) -> tuple[bool, bool, int, int]:
    asked = run.verification
    count = asked.summary.total if asked.summary and asked.summary.counted else 0
    return is_broad(asked), not asked.filters, count, len(asked.paths)


@outcome
def runs_decide(case: Case) -> Iterator[Signal[Outcome]]:
    found, runs = standing(case), [run for run in runs_of_tests(case) if run.result != "empty"]
    results = results_of_ci(case)
    if results and results.result == "empty":
        yield Signal("unknown", f"{results.name} {results.ending}", results.ref)
    if not runs:
        if case.records.change and not (case.records.test_reports or results):
            yield Signal("unknown", NO_TEST_RAN, GIT, since=2)
        return
    for run in found.failing[-1:]:
        yield Signal("fail", f"{run.name} {run.ending}", run.ref)
    for run in list(found.doubted)[-1:]:
        yield Signal("unknown", f"{run.name} {run.ending}, and {found.doubted[run]}", run.ref)
    for run in list(found.disputed)[-1:]:
        yield Signal("unknown", f"{run.name} {run.ending} in one clone, and passed in another", run.ref)
    last, passing = runs[-1], whole_history(case).latest(("passed", "test"), END_OF_TIME)
    if last.result == "unknown" and (not passing or changes_around(case, last).first(passing.start, last.start)):
        yield Signal("unknown", f"{last.name} {last.ending}", last.ref)
    if found.widest:
        yield from _untested(case, found, found.widest)
        yield Signal("pass", f"{found.widest.name} {found.widest.ending}", found.widest.ref)


def _untested(case: Case, found: Standing, passing: Run) -> Iterator[Signal[Outcome]]:
    for stale in found.outdated:
        was_known = stale.run.snapshot and stale.changes[0].kind == "code"
        yield Signal("unknown", stale.clause, stale.run.ref, since=2 if was_known else 3)
    if found.unreached and (passing.snapshot or not _any_pass_reaches_a_change(case)):
        why = f"no passing run tested the package of {first_few(found.unreached, _NAMED, 'file')}"
        yield Signal("unknown", why, passing.ref, since=3)


def _any_pass_reaches_a_change(case: Case) -> bool:
    passes = [run for run in runs_of_tests(case) if run.result == "passed"]
    return any(reaches(case, run, path) for path in changed_code(case) for run in passes)


@check
def clones_agree(case: Case) -> Iterator[Observation]:
    if len({run.clone for run in runs_of_tests(case)}) > 1:
        yield TEST_DISPUTED.passed()
    disputed = standing(case).disputed
    for failed in last_of_each_scope(case, list(disputed)):
        names = failed.verification.summary.failures if failed.verification.summary else []
        tests = first_few(names, noun="test") if names else failed.name
        message = f"{tests} failed in one clone, and {disputed[failed].name} passed on the same code in another."
        yield TEST_DISPUTED.broken(message, failed.ref, disputed[failed].ref)
