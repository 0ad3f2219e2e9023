"""The evidence that the checking job itself brings: CI's results, the captures that it made, and the description."""

from collections.abc import Callable, Sequence

from reporter.checks.case import Case
from reporter.checks.runs.standing import results_of_ci
from reporter.collect.branch.candidates import stored_capture
from reporter.collect.branch.gather import JobSubject
from reporter.collect.collector import Options, collect
from reporter.git.base import Base
from reporter.git.branch import BranchRange
from reporter.git.run_notes.notes import stored_captures
from reporter.model.bundle import Bundle
from reporter.model.change import Contribution
from reporter.model.config import RepoConfig, shares_all
from reporter.model.redaction import RedactOptions
from reporter.share.bundle import shared_bundle
from reporter.workflows.check.given import Given


def has_runs(brought: Bundle | None) -> bool:
    """Tell whether the job brings results or a capture, and not only a description."""
    return bool(brought and brought.evidence.records.changes[0].contributions)


def results_decide(brought: Bundle | None) -> bool:
    """Tell whether the job's results show how the tests end. Those of a suite that ran nothing do not."""
    run = results_of_ci(Case(brought.evidence.records)) if brought else None
    return bool(run and run.result != "empty")


def job_bundle(
    base: Base,
    given: Given,
    configs: Sequence[RepoConfig],
    stored: Sequence[Contribution],
    on_compile: Callable[[], None] | None,
    *,
    needs_coverage: bool,
) -> Bundle | None:
    """Collect what the stored evidence lacks. The settings are the base's, since the branch's are not trusted."""
    known = {contribution.key for contribution in stored}
    has_captures = any(stored_capture(file).key not in known for file in stored_captures(base.repository.root))
    is_wanted = bool(given.description) or needs_coverage
    if not (given.results or has_captures or (is_wanted and not stored)):
        return None
    branch_range = BranchRange.find(base.repository, against=base.tip)
    options = Options(
        subject=JobSubject(branch_range, given.results, stored),
        redact=RedactOptions.of_all(config.redact for config in configs),
        test_commands=[glob for config in configs for glob in config.test_commands],
        on_compile=on_compile,
    )
    bundle = collect([], options)
    if not (is_wanted or given.results or has_runs(bundle)):
        return None
    return bundle if shares_all(configs) else shared_bundle(bundle, branch_range.base_tree)
