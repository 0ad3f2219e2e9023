"""Whether any test notices the change.

Invariant: only a run of the base's source with the branch's tests shows that, whoever made it and however.
"""

from bisect import bisect_right
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from reporter.checks.case import Case, view
from reporter.checks.chronology import chronology
from reporter.checks.phrases import SETS_UP
from reporter.checks.runs.drift import is_part_of_the_code, unseen_by
from reporter.checks.runs.mending import cleared_by
from reporter.checks.runs.reach import reaches, would_run
from reporter.checks.runs.runs import Run, verification_runs
from reporter.checks.runs.scopes import REPOSITORY, covers, is_broad, scopes, takes_in
from reporter.checks.runs.standing import last_of_each_scope, runs_of_tests, standing
from reporter.checks.tested.results import TestRow, WithoutChange, own_results, result_in
from reporter.model.change import ChangedTest
from reporter.model.printed_names import WORD, Title, means
from reporter.model.roles import is_under_test, role
from reporter.model.session import Command
from reporter.text.argv import settings_of

ONLY_UNLOADED = ", but only as code could not be imported, compiled or found"
"""Follows the words for a failure that was no assertion's, which is the weaker proof."""


class Proof(NamedTuple):
    ending: WithoutChange = "unknown"
    run: Run | None = None
    """The run without the change."""


@view
def proof(case: Case) -> Proof:
    """A failure counts only if the change puts it right, and a pass only if the run took in all the change's tests."""
    runs = _runs_without_the_change(case)
    if failed := [run for run in runs if run.result == "failed" and _is_mended_by_the_change(case, run)]:
        return Proof("failed", min(failed, key=lambda run: run.verification.unloaded))
    tests = [row for row in own_results(case) if row.result not in ("not run", "skipped")]
    for run in (run for run in runs if run.result == "passed"):
        reached = (reaches(case, run, path) for path in under_test(case))
        is_wide_enough = tests or (_has_these_tests(case, run) and is_broad(run.verification) and all(reached))
        if is_wide_enough and all(_ending(case, run, row) == "passed" for row in tests):
            return Proof("passed", run)
    return Proof()


@view
def changed_tests(case: Case) -> list[TestRow]:
    """List the tests that the change adds, changes or removes, each with its result with and without the change."""
    return [row._replace(without_change=_without_change(case, row)) for row in own_results(case)]


def _without_change(case: Case, row: TestRow) -> WithoutChange:
    endings = (_ending(case, run, row) for run in _runs_without_the_change(case) if row.test.change != "removed")
    return next((ending for ending in endings if ending != "unknown"), "unknown")


@view
def under_test(case: Case) -> list[str]:
    """List the changed files that a test could notice."""
    files = case.records.change.files if case.records.change else []
    paths = (file.path for file in files if not file.only_tests)
    return [path for path in paths if _is_source(case, path) and is_part_of_the_code(case, path)]


def _is_source(case: Case, path: str) -> bool:
    return is_under_test(path) or path in _swapped(case)


@view
def _swapped(case: Case) -> set[str]:
    """List what `prove` took back. It reads the files, and so knows source that is named as a test is."""
    trials = [run for run in verification_runs(case) if run.command.proving]
    return {
        found.path
        for first, second in pairwise(trials)
        if (first.command.proving, second.command.proving, first.clone) == ("without", "with", second.clone)
        if case.target and first.snapshot and second.snapshot
        for found in case.target.compare(first.snapshot, second.snapshot)
    }


@view
def _runs_without_the_change(case: Case) -> list[Run]:
    """List them, the latest first. A failure that went away with no change to the source came of something else."""
    runs = verification_runs(case)
    if not under_test(case):  # No snapshot holds Markdown, so only `prove` is known to have run without that.
        files = case.records.change.files if case.records.change else []
        is_markdown = any(role(file.path) == "documentation" and is_under_test(file.path) for file in files)
        runs = [run for run in runs if is_markdown and run.command.proving == "without"]
    runs = [run for run in runs if _is_without_the_change(case, run) and not _was_set_up_anew(case, run)]
    # A newer base may have brought the fix, so a run on an older one needs its counterpart there.
    bases = {(), *map(_base_of, _runs_with_the_change(case))}
    runs = [run for run in runs if _base_of(run) in bases]
    passes = last_of_each_scope(case, [run for run in runs if run.result == "passed" and _has_these_tests(case, run)])
    scope = scopes(case)
    return [
        run
        for run in reversed(runs)
        if not any(later.start > run.start and covers(scope[later], scope[run]) for later in passes)
    ]


def _is_without_the_change(case: Case, run: Run) -> bool:
    if not run.snapshot or run.verification.kind != "test" or run.result not in ("passed", "failed"):
        return False
    names = case.target.snapshot.files if case.target else {}
    # Evidence that was taken against another base, as a stacked branch's is, lists files that are as on this one.
    shipped = ((names.get(digest, file), file) for digest, file in run.snapshot.files.items())
    paths = ((now.path, file) for now, file in shipped if now is file or file.blob != now.before or file.unsure)
    source = [path for path, file in paths if path and _is_source(case, path) and (file.unsure or not file.only_tests)]
    # `prove` leaves in place a new script that its command starts.
    script = {word.rpartition("/")[2] for word in run.verification.text.split()[:2]} if run.command.proving else set()
    return not any(is_part_of_the_code(case, path) and path.rpartition("/")[2] not in script for path in source)


def _was_set_up_anew(case: Case, failed: Run) -> bool:
    """Tell whether variables, packages or services changed before the pass. Between the runs of `prove`, none do."""
    if failed.command.proving or not (passed := cleared_by(case).get(failed)):
        return False
    start, commands = chronology(case).start, _setting_up(case)
    first, last = (bisect_right(commands, run.start, key=start) for run in (failed, passed))
    steps = {step for command in commands[first:last] for step in SETS_UP.findall(command.text)}
    # A shared bundle has a digest in the place of a line's variables.
    variables = {(settings_of(run.verification.text), run.command.variant) for run in (failed, passed)}
    is_one_agents = failed.command.by == passed.command.by == "agent"
    return not steps.issubset(SETS_UP.findall(failed.command.text)) or (is_one_agents and len(variables) > 1)


@view
def _setting_up(case: Case) -> list[Command]:
    return sorted(
        (command for command in case.records.commands if SETS_UP.search(command.text)), key=chronology(case).start
    )


@view
def _has_these_tests(case: Case, run: Run) -> bool:
    """Tell whether it saw the test files, and their data, as they are now."""
    assert run.snapshot
    return all(found.kind == "base" or _is_source(case, found.path) for found in unseen_by(case, run.snapshot))


def _is_mended_by_the_change(case: Case, failed: Run) -> bool:
    scope, summary = scopes(case), failed.verification.summary
    passes = [run for run in _runs_with_the_change(case) if _base_of(run) == _base_of(failed)]
    is_green_now = any(run.result == "passed" and covers(scope[run], scope[failed]) for run in passes)
    if noticing := [own for own in own_results(case) if _ending(case, failed, own) == "failed"]:
        standing_tests = [own.test for own in noticing if own.result != "failed"]
        endings = (result_in(case, run, test) for test in standing_tests for run in passes)
        return bool(standing_tests) and (is_green_now or any(found and found.ending == "passed" for found in endings))
    # A session's run may have failed for want of a package, which was then installed.
    is_telling = failed.command.by == "capture" or bool(summary and summary.failed)
    is_failing_still = any(covers(scope[failed], scope[run]) for run in standing(case).failing)
    return is_telling and _has_these_tests(case, failed) and is_green_now and not is_failing_still


@view
def _runs_with_the_change(case: Case) -> list[Run]:
    """List those that saw all of it, on this base or an older one."""
    seen = ((run, unseen_by(case, run.snapshot)) for run in runs_of_tests(case) if run.snapshot)
    return [run for run, unseen in seen if all(found.kind == "base" for found in unseen)]


def _base_of(run: Run) -> tuple[str, ...]:
    """Give what tells an older base from this one, which has nothing."""
    return tuple(run.snapshot.behind) if run.snapshot else ()


def _ending(case: Case, run: Run, row: TestRow) -> WithoutChange:
    if run.verification.unloaded and not _has_these_tests(case, run):
        return "unknown"  # The test's own file may have lacked an import.
    if result := result_in(case, run, row.test):
        return result.ending if result.ending == "passed" or result.ending == "failed" else "unknown"
    is_spared = run.result == "passed" or _only_others_failed(case, run, row.test)
    return "passed" if is_spared and _has_these_tests(case, run) and _ran(case, run, row) else "unknown"


def _only_others_failed(case: Case, run: Run, test: ChangedTest) -> bool:
    """Tell whether it got as far as the same command does with the change, and named each failure as another's."""
    summary, scope = run.verification.summary, scopes(case)
    if not (summary and summary.counted and not summary.errors and len(summary.failures) == summary.failed > 0):
        return False
    totals = (now.verification.summary for now in _runs_with_the_change(case) if scope[now] == scope[run])
    words = Title(test.path, test.scope, test.name).own_words
    alike = min((_failures_by_word(case, run).get(word, []) for word in words), key=len, default=summary.failures)
    could_be_it = (test.name in name or means(name, test.path, test.scope, test.name) for name in alike)
    return any(now and now.total == summary.total for now in totals) and not any(could_be_it)


@view
def _failures_by_word(case: Case, run: Run) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name in run.verification.summary.failures if run.verification.summary else ():
        for word in set(WORD.findall(name)):
            found[word].append(name)
    return found


def _ran(case: Case, run: Run, row: TestRow) -> bool:
    """Tell whether a quiet run took in a test: it asked for it, and nothing suggests that the runner passes it over."""
    test, asked, summary = row.test, run.verification, run.verification.summary
    place = "::".join([f"{REPOSITORY}/{test.path}", *test.scope, test.name])
    is_asked_for = all(test.name in option for option in asked.filters) and takes_in(scopes(case)[run].targets, place)
    if not (is_asked_for and reaches(case, run, test.path) and would_run(run, test.path)) or is_under_test(test.path):
        return False
    result, skipped = row.result, summary.skipped if summary else None
    return result in ("passed", "unknown") if skipped == 0 else result == "passed" and not test.may_be_skipped
