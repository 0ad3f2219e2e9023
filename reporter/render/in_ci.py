"""What the first screen says of CI's run, and of the author's runs beside it. Backticks mark code."""

from collections.abc import Iterator

from reporter.checks.case import Case
from reporter.checks.rule import first_few, sentence
from reporter.checks.runs.runs import Run
from reporter.checks.runs.standing import runs_in_ci, standing_before_ci
from reporter.render.escape import one_line
from reporter.render.last_runs import name_of

_FAILURES, _FLAKY, _WIDTH = 8, 3, 160


def place_of(case: Case) -> str:
    change = case.records.change
    if change and change.on_newer_base:
        return "in CI, on a merge with the base"
    return "in CI on this code" if change and any(file.uncommitted for file in change.files) else "in CI on this commit"


def beside_ci(case: Case) -> Iterator[str]:
    """Yield sentences on the flaky tests, and on a run of the author's that ended the other way."""
    if not (runs := runs_in_ci(case)):
        return
    if flaky := [name for run in runs if run.verification.summary for name in run.verification.summary.flaky]:
        yield f"Flaky, and passed only on a retry: {first_few(flaky, _FLAKY, 'test')}."
    own = standing_before_ci(case)
    if any(run.result == "failed" for run in runs):
        other = own.widest if not own.failing and not _has_own_edits_since(case) else None
    else:
        other = next(reversed(own.failing), None)
    if other:
        yield sentence(f"{name_of(case, other)} {other.ending} in the author's clone")


def _has_own_edits_since(case: Case) -> bool:
    return any(change.kind != "base" for stale in standing_before_ci(case).outdated for change in stale.changes)


def failures_in_ci(case: Case) -> tuple[list[tuple[str, str]], int]:
    """Give the first failing tests, each with its message if that was kept, and how many more there are."""
    rows = [(name, _message(run, name)) for run in runs_in_ci(case) for name in _failures(run)[:_FAILURES]]
    return rows[:_FAILURES], sum(len(_failures(run)) for run in runs_in_ci(case)) - len(rows[:_FAILURES])


def _failures(run: Run) -> list[str]:
    return run.verification.summary.failures if run.verification.summary else []


def _message(run: Run, name: str) -> str:
    return one_line(run.command.output.partition(f"FAILED {name} - ")[2].partition("\n")[0], _WIDTH)
