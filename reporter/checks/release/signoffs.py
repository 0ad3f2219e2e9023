"""Which of a release's sign-offs count. The others stay in its history."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from reporter.checks.release.release_log import ReleaseLog
from reporter.checks.release.summary import Summary
from reporter.model.config import AddedSignoff, Signoff

_NOW = datetime.datetime.max.replace(tzinfo=datetime.UTC)
_A_SECOND = datetime.timedelta(seconds=1)
"""A commit's time has no fractions."""


@dataclass(frozen=True)
class Decision:
    signoff: Signoff
    lapse: str | None = None
    """Why it no longer counts, as a clause."""


def decisions(signoffs: Sequence[Signoff], latest: Mapping[str, Summary], log: ReleaseLog | None) -> list[Decision]:
    """Oldest first. Of one person's decisions on one thing the last counts, and nobody overrules another."""
    ordered = sorted(signoffs, key=_when)
    found, decided = [], set[tuple[str | None, str]]()
    for signoff in reversed(ordered):
        subject = signoff.task, signoff.by.casefold()
        lapse = _of_other_code(signoff, log) or _of_other_evidence(signoff, latest, log)
        found.append(Decision(signoff, lapse or ("a later decision replaced it" if subject in decided else None)))
        decided |= set() if lapse else {subject}
    return found[::-1]


def standing_on(task: str | None, given: Iterable[Decision]) -> list[Signoff]:
    """List those that count for a task or, with None, for the whole release."""
    return [decision.signoff for decision in given if not decision.lapse and decision.signoff.task == task]


def _when(signoff: Signoff) -> tuple[datetime.date, datetime.datetime]:
    """A date may put one earlier than its commit, and never later. One that is not committed is being given now."""
    added_at = (signoff.added_at if isinstance(signoff, AddedSignoff) else None) or _NOW
    return min(signoff.date or datetime.date.max, added_at.date()), added_at


def _of_other_code(signoff: Signoff, log: ReleaseLog | None) -> str | None:
    if not signoff.commit:
        return None
    if not log or not log.commit:
        return "there is no tag to hold its commit against" if signoff.decision == "accepted" else None
    if log.named_commits.get(signoff.commit) == log.commit:
        return None
    return f"it was for commit {signoff.commit[:8]}, and the release is now {log.commit[:8]}"


def _of_other_evidence(signoff: Signoff, latest: Mapping[str, Summary], log: ReleaseLog | None) -> str | None:
    """A rejection of the whole is not outgrown. Nor does a later run of the same code undo an acceptance of it."""
    is_rejection = signoff.decision == "rejected"
    if signoff.task:
        reports, changed_at = [latest[signoff.task]] if signoff.task in latest else [], None
    else:
        reports, changed_at = list(latest.values()), log.changed_at if log and not signoff.commit else None
    if (is_rejection and not signoff.task) or not (reports or changed_at):
        return None
    if not signoff.date:
        is_undatable = isinstance(signoff, AddedSignoff) and not is_rejection
        return "it has no date, and this clone lacks the commit that added it" if is_undatable else None
    if changed_at and _precedes(signoff, changed_at.date(), changed_at):
        return "the code changed after it"
    is_older = any(report.date and _precedes(signoff, report.date, report.ended_at) for report in reports)
    return "later evidence came after it" if is_older else None


def _precedes(signoff: Signoff, day: datetime.date, moment: datetime.datetime | None) -> bool:
    assert signoff.date
    added_at = signoff.added_at if isinstance(signoff, AddedSignoff) and not signoff.had_a_date else None
    return signoff.date < day or bool(added_at and moment and added_at + _A_SECOND <= moment)
