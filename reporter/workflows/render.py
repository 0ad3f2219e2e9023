"""`reporter render`: the reports of some bundles, or of the branch that is checked out."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from reporter.checks.change.surroundings import REPO_WITHDRAWN
from reporter.checks.judge import judge
from reporter.git.base import Base
from reporter.git.branch import BranchRange
from reporter.git.store import Store
from reporter.model.errors import ReporterError
from reporter.render.report import render_report
from reporter.workflows.check.branch import plan_branch
from reporter.workflows.check.bundle_check import Terms, verdict_on
from reporter.workflows.check.everything import all_evidence
from reporter.workflows.check.given import Given


def base_to_render(given: Given) -> str | None:
    """Give the default branch, or None if nothing here differs from it, and so all the evidence is meant."""
    repository = Store.at(Path()).repository
    against = BranchRange.find(repository).against
    return against if given or Base.find(repository.root, against).changed else None


def reports(paths: list[Path], against: str | None, note: Callable[[str], None], given: Given) -> Iterator[str]:
    """A branch's report also has what the check of the branch finds, such as code that changed since."""
    if against is None:
        with all_evidence(paths, note) as bundles:
            yield from (render_report(bundle, judge(bundle)) for bundle in (file.load() for file in bundles))
        return
    with ExitStack() as stack:
        plan = plan_branch(paths, Terms(), None, against, stack, note, given)
        if not (jobs := plan.jobs):
            if any(found.rule == REPO_WITHDRAWN.id for result in plan.results for found in result.findings):
                raise ReporterError("The evidence for this branch was withdrawn.", "Run the tests in a new session.")
            cure = "Get what was pushed with `reporter fetch`, or make a bundle with `reporter report --branch`."
            raise ReporterError(f"No evidence is about what this branch changes since `{against}`.", cure)
        yield from (render_report(*verdict_on(job)) for job in jobs)
