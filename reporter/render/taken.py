"""What a branch's bundle took in. Backticks mark code."""

from collections.abc import Iterator

from reporter.checks.rule import plural, quote
from reporter.checks.runs.standing import results_of_ci, standing
from reporter.checks.verdict import Verdict
from reporter.model.change import BranchChange, Contribution

_CONTRIBUTIONS = 20
_OBSERVED = "The tested code was observed as the tests ran."
_INFERRED = "Which code was tested is inferred, not observed."


def what_was_taken(change: BranchChange) -> Iterator[str]:
    """Yield a sentence on the change, and one on the sessions and captures."""
    yield _size(change)
    sessions = [part for part in change.contributions if part.name != "capture"]
    taken = [*map(_taken, sessions[:_CONTRIBUTIONS])]
    taken += [plural(len(sessions) - len(taken), "more session")] if sessions[_CONTRIBUTIONS:] else []
    taken += [plural(captures, "capture")] if (captures := len(change.contributions) - len(sessions)) else []
    yield (
        f"Took {', '.join(taken)}."
        if taken
        else "No session or capture worked on it. `reporter capture -- COMMAND` records a test run."
    )


def branch_in_short(verdict: Verdict) -> str:
    """Say how big the branch is, how the code of its last pass is known, and whether it has a history."""
    case, change = verdict.case, verdict.case.records.change
    assert change
    lines = [_size(change)]
    if (run := standing(case).widest) and not results_of_ci(case):
        lines.append(_OBSERVED if run.observed else _INFERRED)
    if verdict.history:
        lines.append(f"{plural(len(verdict.history), 'earlier finding was', 'earlier findings were')} mended since.")
    return " ".join(lines)


def _size(change: BranchChange) -> str:
    name = quote(change.branch) if change.branch else f"Commit {quote(change.commit[:12])}"
    against = change.against[:12] if change.against == change.base else change.against
    commits = plural(len(change.commits) + change.earlier_commits, "commit")
    uncommitted = sum(file.uncommitted for file in change.files)
    rest = f", {uncommitted:,} with changes that are not committed" if uncommitted else ""
    return f"{name} against {quote(against)}: {commits}, {plural(len(change.files), 'file')}{rest}."


def _taken(session: Contribution) -> str:
    return f"{session.name} (only its steps for this branch)" if session.partial else session.name
