"""Edits that no passing run saw. Whether one is a finding depends on who made it, and on what the team asks for."""

from collections.abc import Iterable, Iterator

from reporter.checks.case import Case
from reporter.checks.catalogue import TEST_STALE
from reporter.checks.change.surroundings import REPO_MISSING, REPO_STALE, missing
from reporter.checks.rule import Citation, Finding, Observation, sentence
from reporter.checks.runs.code_changes import Change
from reporter.checks.runs.revisions import lines_since
from reporter.checks.runs.standing import StaleRun, standing
from reporter.checks.settings import Settings
from reporter.model.change import GIT

_CITED, _LISTED = 3, 20


def untested_edits(case: Case, settings: Settings, observed: Iterable[Observation]) -> Iterator[Observation]:
    """What rests on an older run has a finding of its own, among those `observed`, and is not told again."""
    found = standing(case)
    if found.widest and found.widest.snapshot:
        yield TEST_STALE.passed()
    rules = (TEST_STALE.id, REPO_STALE.id)
    told = [seen for seen in observed if isinstance(seen, Finding) and seen.rule in rules and not seen.mended]
    for stale in () if found.failing else found.stale:  # A failure of this very code is an honest record.
        is_asked_for = not stale.narrower and any(_is_asked_for(change, settings) for change in stale.changes)
        same = [finding for finding in told if finding.rule == REPO_STALE.id or stale.run.ref in finding.refs]
        if is_asked_for and not any(finding.severity == "error" for finding in same):
            yield _finding(case, stale, is_error=True)
        elif not same and any(change.step for change in stale.changes) and (stale.run.snapshot or not stale.narrower):
            yield _finding(case, stale, is_error=False)


def required_evidence(case: Case, settings: Settings) -> Iterator[Observation]:
    change = case.records.change
    if change and (paths := [file.path for file in change.files if file.path_digest in settings.required]):
        lack = "the evidence holds no session, no captured run and no results of CI"
        yield REPO_MISSING.passed() if change.contributions else missing(paths, "evidence", lack)


def _is_asked_for(change: Change, settings: Settings) -> bool:
    return settings.require_pass or (
        change.kind == "code" and (settings.committed or change.digest in settings.required)
    )


def _finding(case: Case, stale: StaleRun, *, is_error: bool) -> Finding:
    steps = list(dict.fromkeys(change.step.ref for change in stale.changes if change.step))
    message = stale.clause
    if stale.narrower:
        message += f", and only {stale.narrower.name} has passed since"
    elif not steps and stale.changes[0].kind == "code":
        message += ", and no session shows the edit"
    is_inferred = stale.run.snapshot and not stale.run.observed
    listing = "\n".join(change.path for change in stale.changes[:_LISTED] if change.path)
    lines = lines_since(case, stale.run)
    return TEST_STALE.broken(
        sentence(message) + " This is inferred: no hook noted the code that it saw." * bool(is_inferred),
        *steps[:_CITED],
        stale.run.ref,
        *lines,
        Citation(GIT, listing) if stale.run.snapshot and listing and len(lines) < len(stale.changes) else None,
        severity="error" if is_error else "warning",
        since=2 if stale.run.snapshot and stale.changes[0].kind == "code" else 3,
    )
