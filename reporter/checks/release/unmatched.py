"""Decisions that name nothing. A slip of the pen must not turn a rejection into a Yes."""

import re
from collections.abc import Collection, Iterable, Iterator

from reporter.checks.catalogue import WAIVER_UNUSED
from reporter.checks.change.trailers import refusal
from reporter.checks.release.coverage import Coverage
from reporter.checks.release.release_log import ReleaseLog
from reporter.checks.release.rules import RELEASE_UNMATCHED
from reporter.checks.rule import Finding, quote
from reporter.model.config import Release
from reporter.model.errors import did_you_mean


def unmatched_signoffs(release: Release, tasks: Collection[str], log: ReleaseLog | None) -> Iterator[Finding]:
    for signoff in release.signoffs:
        subject = f"The {'rejection' if signoff.decision == 'rejected' else 'sign-off'} by {quote(signoff.by)} names"
        if signoff.task and signoff.task not in tasks:
            cure = did_you_mean(signoff.task, tasks) or "Correct it in reporter.yaml, or remove it."
            yield RELEASE_UNMATCHED.broken(f"{subject} the task {quote(signoff.task)}, which is not in it. {cure}")
        elif log and log.commit and signoff.commit and signoff.commit not in log.named_commits:
            message = f"{subject} the commit {signoff.commit[:12]}, which this clone does not have."
            if signoff.decision == "rejected":
                yield RELEASE_UNMATCHED.broken(f"{message} Correct it, or fetch that commit.")
            else:
                yield RELEASE_UNMATCHED.broken(message, severity="warning")


def unmatched_waivers(release: Release, coverage: Coverage | None) -> Iterator[Finding]:
    if coverage and not (coverage.log.commit and coverage.log.is_judged):
        return  # Its changes were not read.
    for waiver in release.waivers:
        subject = f"The waiver of {quote(waiver.rule)} for the change {waiver.change[:12]}"
        if not coverage:
            yield RELEASE_UNMATCHED.broken(f"{subject} does not count: no tag shows this release's changes.")
        elif waiver.change in coverage.log.unmatched_waivers:
            cure = "Correct it in reporter.yaml, or remove it."
            yield RELEASE_UNMATCHED.broken(f"{subject} names no change of this release. {cure}")
        elif flaw := refusal(waiver.rule.lower(), coverage.unwaivable, by_a_release=True):
            yield RELEASE_UNMATCHED.broken(f"{subject} does not count: {flaw}")


def idle_waivers(coverage: Coverage) -> Iterator[Finding]:
    of_the_runs = {finding.rule for run in coverage.runs for finding in run.called_out if finding.waived}
    for standing in coverage.changes:
        used = of_the_runs | {finding.rule for finding in standing.waived}
        for waiver in (waiver for waiver in standing.change.waivers if waiver.by and waiver.rule not in used):
            subject = f"The waiver of {quote(waiver.rule)} for the change {standing.change.commit[:8]}"
            yield WAIVER_UNUSED.broken(f"{subject} covers no finding.")


def misspelt_releases(name: str, without_evidence: Iterable[Release]) -> Iterator[Finding]:
    """Find the decisions that were meant for this release, and stand under a name that no tag or bundle has."""
    for other in without_evidence:
        has_terms = other.signoffs or other.waivers or other.required_signoffs or other.required_tasks
        if has_terms and other.name != name and _bare(other.name) == _bare(name):
            message = f"reporter.yaml has terms for {quote(other.name)}, which is no tag and has no evidence."
            yield RELEASE_UNMATCHED.broken(f"{message} Did you mean {quote(name)}?")


def _bare(name: str) -> tuple[list[str], str]:
    """Give what is left of a name when its case, its marks and a last zero are set aside."""
    text = re.sub(r"(?<=\d\.)o\b", "0", name.casefold())
    words = [word for word in re.findall(r"[^\W\d_]+", text) if word not in ("refs", "tags", "release", "version", "v")]
    return words, re.sub(r"(?:\.0+)+$", "", ".".join(re.findall(r"\d+", text)))
