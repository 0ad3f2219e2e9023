"""What is waived for each change: by its own commits, and by a release in reporter.yaml."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from reporter.checks.change import trailers
from reporter.checks.release.release_log import GrantedWaiver
from reporter.git.graph import CommitText
from reporter.git.history import trailers_in
from reporter.model.config import ReleaseWaiver
from reporter.workflows.release.changes import GitChange

Mask = Callable[[str], str]


def named_changes(waiver: ReleaseWaiver, changes: Sequence[GitChange]) -> list[GitChange]:
    """Find the change that has the commit. A merge that was taken apart names all its parts."""
    listed = [change for change in changes if any(commit.startswith(waiver.change) for commit in change.line)]
    return listed or [change for change in changes if any(own.startswith(waiver.change) for own in change.commits)]


def granted_waivers(
    changes: Sequence[GitChange],
    texts: Mapping[str, CommitText],
    written: Iterable[ReleaseWaiver],
    unwaivable: Collection[str],
) -> dict[GitChange, list[GrantedWaiver]]:
    found = {}
    for change in changes:
        given = trailers_in(*(texts[commit].message for commit in change.commits))
        found[change] = [GrantedWaiver(rule, reason) for rule, reason in trailers.granted(given, unwaivable).items()]
    for waiver in written:
        if not trailers.refusal(rule := waiver.rule.lower(), unwaivable, by_a_release=True):
            for change in named_changes(waiver, changes):
                found[change].append(GrantedWaiver(rule, waiver.reason, waiver.by))
    return found


def masked_waivers(waivers: Iterable[GrantedWaiver], mask: Mask) -> tuple[GrantedWaiver, ...]:
    return tuple(waiver._replace(reason=mask(waiver.reason)) for waiver in waivers)


def reasons(waivers: Iterable[GrantedWaiver]) -> dict[str, str]:
    """Give the reason for each rule, as a report shows it."""
    return {rule: f"{reason} (waived by {by} for the release)" if by else reason for rule, reason, by in waivers}
