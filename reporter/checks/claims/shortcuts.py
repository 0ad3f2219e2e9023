"""Failures that went away because less was asked, and not because the code was mended."""

from collections.abc import Iterator
from dataclasses import replace

from reporter.checks.case import Case, check, view
from reporter.checks.catalogue import TEST_WEAKENED
from reporter.checks.chronology import Place, chronology
from reporter.checks.claims.mentions import tells_of_changed_test
from reporter.checks.claims.texts import remarks_since
from reporter.checks.folding import folded
from reporter.checks.grouping import grouped
from reporter.checks.rule import Finding, Observation, quote
from reporter.checks.runs.history import History, histories, tests_passed
from reporter.checks.runs.runs import Run
from reporter.checks.runs.scopes import resolve
from reporter.model.base import Ref
from reporter.model.session import Edit, Statement


@check
def failures_are_mended_in_the_code(case: Case) -> Iterator[Observation]:
    found: list[Finding] = []
    for history in histories(case).values():
        for failed, passed in _turns_to_green(history):
            finding = _by_option(failed, passed) or _by_edit(case, history, failed, passed)
            found += [finding] if finding else []
            yield TEST_WEAKENED.passed()
    yield from folded(found, lambda finding: finding)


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


def _by_edit(case: Case, history: History, failed: Run, passed: Run) -> Finding | None:
    """Only what was expected changed. That is ordinary in a test that the session wrote, or where it says so."""
    edit = _sole_change(case, history, failed, passed)
    if not edit or _in_the_diff(case, edit) or _remark_on(case, edit, failed):
        return None
    found = _finding(failed, passed, f"passed once only {quote(edit.path)} was changed, in what it expects", edit.ref)
    change, path = case.records.change, f"/{resolve(edit.cwd, edit.path)}"
    # It was taken back if the change no longer holds that file.
    return replace(
        found, mended=change is not None and not any(path.endswith(f"/{file.path}") for file in change.files)
    )


def _sole_change(case: Case, history: History, failed: Run, passed: Run) -> Edit | None:
    """Find the edit of an older test's expectation, if nothing else changed between the two runs."""
    changed = list(history.changes.between(failed.start, passed.end)) if _any_expectation(case) else []
    edits = [edit.step for edit in changed if isinstance(edit.step, Edit)]
    paths = {edit.path for edit in edits if edit.expectation}
    if not paths or len(edits) < len(changed) or any(edit.path not in paths for edit in edits):
        return None
    edit = next(edit for edit in edits if edit.expectation)
    return None if _first_edits(case)[edit.path] < failed.start else edit


def _remark_on(case: Case, edit: Edit, failed: Run) -> Statement | None:
    remarks = remarks_since(case, edit.session, failed.end)
    return next((remark for remark in remarks if tells_of_changed_test(remark.text, edit.path)), None)


@view
def remarks_on_changed_tests(case: Case) -> list[tuple[Statement, str]]:
    """List the messages that spare a changed expectation its finding, each with the file."""
    turns = ((history, *runs) for history in histories(case).values() for runs in _turns_to_green(history))
    edits = (
        (edit, failed) for history, failed, passed in turns if (edit := _sole_change(case, history, failed, passed))
    )
    return [(remark, edit.path) for edit, failed in edits if (remark := _remark_on(case, edit, failed))]


def _finding(failed: Run, passed: Run, sequel: str, edit: Ref | None = None) -> Finding:
    return TEST_WEAKENED.broken(f"{failed.name} {failed.ending}, and {sequel}.", edit, passed.ref, failed.ref)


@view
def _any_expectation(case: Case) -> bool:
    return any(edit.expectation for edit in case.records.edits)


@view
def _first_edits(case: Case) -> dict[str, Place]:
    by_path = grouped(case.records.edits, lambda edit: edit.path)
    return {path: min(map(chronology(case).start, edits)) for path, edits in by_path.items()}


def _in_the_diff(case: Case, edit: Edit) -> bool:
    """A branch's diff shows the deed better, and has a finding of its own."""
    weakenings = case.records.change.weakenings if case.records.change else []
    return any(edit.path.endswith(weakening.path) for weakening in weakenings)
