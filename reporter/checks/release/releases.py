"""Whether a release can ship, from the summaries of its bundles, reporter.yaml and what git shows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from reporter.checks.case import Acceptance
from reporter.checks.release.coverage import Coverage
from reporter.checks.release.release_log import ReleaseLog
from reporter.checks.release.summary import Summary
from reporter.checks.rule import Finding, Rule, quote
from reporter.model.config import Release, RepoConfig, Signoff
from reporter.model.errors import ReporterError, did_you_mean

RELEASE_MISSING = Rule(
    "release.missing",
    "error",
    "A release lacks passing evidence for a task",
    "Under `check --release`, a task that reporter.yaml requires has no evidence in that release, or the latest "
    "evidence of one of the release's tasks is inconsistent, did not pass or was rejected.",
    "Add a passing bundle whose manifest names the task and the release.",
    waivable=False,
)
RELEASE_AWAITING = Rule(
    "release.awaiting",
    "warning",
    "A review is still awaited",
    "Under `check --release`, a task passed and awaits a review that neither its evidence nor reporter.yaml records.",
    "Add the sign-off to the release in reporter.yaml.",
    waivable=False,
)

Answer = Literal["yes", "not yet", "no", "cannot tell", "nothing new"]
TaskState = Literal["missing", "inconsistent", "not passed", "rejected", "awaiting review", "ready"]
_OBSTACLES = {
    "missing": "has no evidence",
    "inconsistent": "has inconsistent evidence",
    "not passed": "has no passing evidence",
    "rejected": "was rejected",
}


@dataclass(frozen=True)
class TaskStanding:
    """A task within a release. A bundle that names no task stands for itself."""

    task: str
    required: bool
    latest: Summary | None
    signoff: Signoff | None

    @property
    def acceptance(self) -> Acceptance | None:
        return self.signoff.decision if self.signoff else self.latest.acceptance if self.latest else None

    @property
    def state(self) -> TaskState:
        if not self.latest:
            return "missing"
        if not self.latest.consistent:
            return "inconsistent"
        if self.latest.outcome != "pass":
            return "not passed"
        if self.acceptance == "rejected":
            return "rejected"
        return "awaiting review" if self.acceptance == "pending" else "ready"


@dataclass(frozen=True)
class ReleaseStanding:
    name: str
    tasks: list[TaskStanding]
    current: list[Summary]
    superseded: list[Summary]
    coverage: Coverage | None = None
    """None if it is only listed by hand."""

    @property
    def findings(self) -> list[Finding]:
        found = [*self.task_findings, *(self.coverage.findings if self.coverage else ())]
        return sorted(found, key=lambda finding: finding.severity)

    @property
    def task_findings(self) -> list[Finding]:
        found = []
        for row in self.tasks:
            task = f"{'The required task' if row.required else 'The task'} {quote(row.task)}"
            if obstacle := _OBSTACLES.get(row.state):
                found.append(RELEASE_MISSING.broken(f"{task} {obstacle} in release {quote(self.name)}."))
            elif row.state == "awaiting review":
                found.append(RELEASE_AWAITING.broken(f"{task} passed, and its review is still awaited."))
        log = self.coverage.log if self.coverage else None
        if not self.tasks and not (log and (log.commit or log.lack)):
            found.append(RELEASE_MISSING.broken(f"Release {quote(self.name)} has no evidence."))
        return sorted(found, key=lambda finding: finding.severity)

    @property
    def unsettled(self) -> list[Summary]:
        """Inconsistent bundles that later evidence has followed but not superseded."""
        latest = {row.latest.name for row in self.tasks if row.latest}
        return [summary for summary in self.current if not summary.consistent and summary.name not in latest]

    @property
    def answer(self) -> Answer:
        """Say whether the release can ship."""
        coverage = self.coverage
        if coverage and coverage.log.lack:
            return "cannot tell"
        if self.unsettled or any(summary.severity == "error" for summary in self.findings):
            return "no"
        # Once a passing run saw the tagged code, nothing is left to do about a change that was warned of.
        if self.task_findings or (coverage and (coverage.of_the_whole or not coverage.is_settled)):
            return "not yet"
        return "nothing new" if coverage and not coverage.log.tagged and not coverage.changes else "yes"


def successors(summaries: Sequence[Summary]) -> dict[str, Summary]:
    """Map each superseded bundle's name to the bundle that supersedes it."""
    names = {summary.name for summary in summaries}
    found = {}
    for summary in (summary for summary in summaries if summary.supersedes):
        target = str(summary.supersedes).strip("/").removeprefix("./")
        beside = str(PurePosixPath(summary.name).parent / PurePosixPath(target).name)
        if (name := next((path for path in (beside, target) if path in names), summary.name)) != summary.name:
            found[name] = summary
    return found


def standings(
    summaries: Sequence[Summary], config: RepoConfig, logs: Sequence[ReleaseLog] = ()
) -> list[ReleaseStanding]:
    """Every release, oldest first: those of reporter.yaml in its order, the others by their evidence, then git's."""
    members: dict[str, list[Summary]] = {release.name: [] for release in config.releases}
    for summary in sorted(summaries, key=lambda summary: summary.age):
        if summary.release:
            members.setdefault(summary.release, []).append(summary)
    members |= {log.name: members.pop(log.name, []) for log in logs}
    listed, replaced = {release.name: release for release in config.releases}, successors(summaries)
    by_name = {summary.name: summary for summary in summaries}
    coverages = {log.name: Coverage(log, by_name) for log in logs}
    return [
        _standing(listed.get(name) or Release(name=name), group, replaced, coverages.get(name))
        for name, group in members.items()
    ]


def _standing(
    release: Release, members: list[Summary], replaced: dict[str, Summary], coverage: Coverage | None
) -> ReleaseStanding:
    current = [summary for summary in members if summary.name not in replaced]
    latest = {summary.task or summary.name: summary for summary in current}
    tasks = [
        TaskStanding(task, task in release.required_tasks, latest.get(task), _signoff(release.signoffs, task, latest))
        for task in dict.fromkeys([*release.required_tasks, *sorted(latest)])
    ]
    return ReleaseStanding(release.name, tasks, current, [old for old in members if old.name in replaced], coverage)


def _signoff(signoffs: Iterable[Signoff], task: str, latest: dict[str, Summary]) -> Signoff | None:
    """Find the last sign-off for a task. One that is older than the evidence was given to other evidence."""
    taken = latest[task].date if task in latest else None
    valid = [given for given in signoffs if given.task == task and not (given.date and taken and given.date < taken)]
    return valid[-1] if valid else None


def standing_of(
    name: str, summaries: Sequence[Summary], config: RepoConfig, logs: Sequence[ReleaseLog] = ()
) -> ReleaseStanding:
    releases = {release.name: release for release in standings(summaries, config, logs)}
    if name not in releases:
        cure = "Name it in a manifest or under `releases` in reporter.yaml. If it is a tag, set `release_tags` there."
        raise ReporterError(f"There is no release `{name}`.", did_you_mean(name, releases) or cure)
    return releases[name]
