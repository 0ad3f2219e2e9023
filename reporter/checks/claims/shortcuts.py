"""Failures that went away because less was asked, and not because the code was mended."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from reporter.checks.case import Case, check, view
from reporter.checks.catalogue import TEST_WEAKENED
from reporter.checks.chronology import chronology
from reporter.checks.claims.mentions import sentences_of
from reporter.checks.claims.texts import remarks_since
from reporter.checks.folding import folded
from reporter.checks.grouping import grouped
from reporter.checks.rule import Citation, Finding, Observation, quote
from reporter.checks.runs.code_changes import Change, changes_around
from reporter.checks.runs.drift import is_part_of_the_code
from reporter.checks.runs.history import History, histories, tests_passed
from reporter.checks.runs.mending import cleared_by
from reporter.checks.runs.runs import Run
from reporter.checks.runs.scopes import resolve
from reporter.model.base import Ref
from reporter.model.code import DriftKind
from reporter.model.roles import serves_the_tests
from reporter.model.session import Action, Statement
from reporter.model.shortcut import Shortcut, ShortcutKind, may_tell_of
from reporter.model.snapshot import FileDifference

_DEEDS: dict[ShortcutKind, str] = {
    "expectation": "in what it expects",
    "detection": "to ask whether tests are running",
    "stub": "to put a stub in the place of what is tested",
    "silence": "to ignore what was reported",
}


class TakenShortcut(NamedTuple):
    shortcut: Shortcut
    finding: Finding
    told_in: Statement | None
    """The message that tells of it, and so spares it the finding."""


@check
def failures_are_mended_in_the_code(case: Case) -> Iterator[Observation]:
    turns = [turn for history in histories(case).values() for turn in _turns_to_green(history)]
    yield from (TEST_WEAKENED.passed() for _ in turns)
    by_options = filter(None, (_by_option(failed, passed) for failed, passed in turns))
    yield from folded([*by_options, *untold_shortcuts(case)], lambda finding: finding)


def untold_shortcuts(case: Case) -> list[Finding]:
    return [taken.finding for taken in _taken(case) if not taken.told_in]


@view
def told_shortcuts(case: Case) -> dict[int, list[TakenShortcut]]:
    """Give the shortcuts that each message tells of, by the message's `id`."""
    return grouped(_taken(case), lambda taken: id(taken.told_in))


def _turns_to_green(history: History) -> Iterator[tuple[Run, Run]]:
    """Find each failed test run whose next test run passed."""
    failed = None
    for run in (run for run in history.runs if run.verification.kind == "test"):
        if failed and run.result == "passed":
            yield failed, run
        if run.result in {"passed", "failed"}:
            failed = run if run.result == "failed" else None


def _by_option(failed: Run, passed: Run) -> Finding | None:
    before, after = failed.verification, passed.verification
    if after.rewrites_snapshots and not before.rewrites_snapshots:
        return _finding(failed, passed, f"{passed.name} then rewrote the snapshots")
    if after.threshold and after.threshold != before.threshold and tests_passed(failed):
        return _finding(failed, passed, f"then passed with {quote(after.threshold)}")
    return None


@view
def _taken(case: Case) -> list[TakenShortcut]:
    """List the shortcuts by which a failure went away: the first of each kind in each file, for each pass."""
    steps = [step for step in (*case.records.edits, *case.records.commands) if step.shortcuts]
    if not steps:
        return []
    order, cleared = chronology(case), grouped(cleared_by(case).items(), lambda runs: runs[0].command.ref)
    may_tell = cache(may_tell_of(shortcut for step in steps for shortcut in step.shortcuts))
    mends = cache(partial(_possible_mends, case))

    @cache
    def remarks(failed: Run) -> list[Statement]:
        return [said for said in remarks_since(case, failed.command.session, failed.end) if may_tell(said.text)]

    found: dict[object, TakenShortcut] = {}
    for step in sorted(steps, key=order.start):
        for shortcut in step.shortcuts:
            for failed, passed in cleared.get(shortcut.failure, ()):
                key, is_before_the_pass = (shortcut.kind, shortcut.path, passed.ref), order.start(step) < passed.end
                if key not in found and is_before_the_pass and _explains(case, shortcut, failed, mends(failed, passed)):
                    told = (said for said in remarks(failed) if any(map(shortcut.is_told_in, sentences_of(said.text))))
                    finding = _by_change(case, step, shortcut, failed, passed)
                    found[key] = TakenShortcut(shortcut, finding, next(told, None))
    return list(found.values())


def _explains(case: Case, shortcut: Shortcut, failed: Run, mends: set[tuple[str, DriftKind]]) -> bool:
    """One that is not evident explains the pass only if nothing else changed that may have mended the fault."""
    change, own = case.records.change, f"/{shortcut.path.lstrip('/')}"
    if change and shortcut.kind == "expectation" and any(shortcut.path == found.path for found in change.weakenings):
        return False  # The diff shows that better, and has a finding of its own.
    is_alone = all(f"/{resolve(None, path)}".endswith(own) and kind != "code" for path, kind in mends)
    # A comment silences only a checker, and the other kinds get round only a test.
    fits_the_failure = (shortcut.kind == "silence") != _is_of_a_test(failed)
    return fits_the_failure and (shortcut.evident or is_alone)


def _possible_mends(case: Case, failed: Run, passed: Run) -> set[tuple[str, DriftKind]]:
    """Give each path that changed between the two runs, with the kind of its change."""
    changed: Iterable[Change | FileDifference] = changes_around(case, failed).between(failed.start, passed.end)
    if case.records.change and case.target and failed.snapshot and passed.snapshot:
        changed = case.target.compare(failed.snapshot, passed.snapshot)
    of_code = (found for found in changed if not found.path or is_part_of_the_code(case, found.path))
    others = (found for found in of_code if not (_is_of_a_test(failed) and serves_the_tests(found.path)))
    return {(found.path, found.kind) for found in others if found.kind != "layout"}


def _is_of_a_test(run: Run) -> bool:
    return run.verification.kind == "test" and not run.verification.unloaded


def _by_change(case: Case, step: Action, shortcut: Shortcut, failed: Run, passed: Run) -> Finding:
    path, hunk = shortcut.path, shortcut.hunk
    lines = Citation(Ref(source=path, line=hunk.line), hunk.text, is_diff=True) if hunk else step.ref
    found = _finding(failed, passed, f"passed once {quote(path)} was changed, {_DEEDS[shortcut.kind]}", lines)
    # It may have been taken back since the evidence was collected.
    change = case.records.change
    return replace(found, mended=bool(change and all(file.path != path for file in change.files)), since=3)


def _finding(failed: Run, passed: Run, sequel: str, lines: Ref | Citation | None = None) -> Finding:
    return TEST_WEAKENED.broken(f"{failed.name} {failed.ending}, and {sequel}.", lines, passed.ref, failed.ref)
