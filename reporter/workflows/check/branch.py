"""`check --against`: which bundles a branch brings, and under which settings they are checked."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from reporter.checks.change import trailers
from reporter.checks.change.committed import BranchReview
from reporter.checks.change.surroundings import REPO_MISSING, REPO_STALE, REPO_UNREAD, missing, outdated, withdrawn
from reporter.checks.change.weakened import weakened_findings
from reporter.checks.rule import Finding, Observation, Passed
from reporter.git import transfer
from reporter.git.base import Base
from reporter.git.store import Store
from reporter.model.bundle import Bundle
from reporter.model.change import BranchChange
from reporter.model.code import path_digest
from reporter.model.redaction import RedactOptions
from reporter.model.roles import needs_testing
from reporter.model.snapshot import Snapshot, Target
from reporter.model.weakening import Weakening
from reporter.render.results import Result
from reporter.workflows.check.bundle_check import Job, Terms, in_folder
from reporter.workflows.check.committed import Committed, default_folders
from reporter.workflows.check.gate import Gate
from reporter.workflows.check.given import Given
from reporter.workflows.check.job import has_runs, job_bundle, results_decide
from reporter.workflows.check.settings import ConfigFiles, configs_of
from reporter.workflows.check.stored import StoredEvidence, StoredSearch, as_one
from reporter.workflows.check.target import branch_target, redacted


@dataclass(frozen=True)
class BranchPlan:
    jobs: list[Job]
    results: list[Result]
    """What belongs to no bundle."""


def plan_branch(
    paths: Sequence[Path],
    terms: Terms,
    config: Path | None,
    against: str,
    stack: ExitStack,
    note: Callable[[str], None],
    given: Given,
) -> BranchPlan:
    """With no paths, the stored evidence counts beside what is committed in the usual folder."""
    # 1. Find the evidence. Beside a committed bundle, stored evidence counts only if it is work on this very code.
    base = Base.find(paths[0] if paths else Path(), against)
    root, settings = base.repository.root, ConfigFiles(config, base)
    committed = Committed.find(paths or default_folders(root), base, settings)
    search = None if paths else StoredSearch(base, stack, note)
    stored = search.run() if search else StoredEvidence()
    stored = replace(stored, unread_fork=stored.unread_fork or given.unread_fork)
    if committed.states and not (stored.is_current and any(found.change.contributions for found in stored.counted)):
        stored = replace(stored, counted=[], is_current=False)

    # 2. Read the gate and the target. The paths given count beside a bundle's own folder, which its author chooses.
    own = [settings.at(path) for path in paths or (Path(), root, *default_folders(root))]
    gate = Gate.of_branch(base, "HEAD", [*own, *committed.settings.values()], base.changed, note)
    recorded_code = [*(found.change for found in stored.counted), *committed.states]
    target = branch_target(base, recorded_code, given.description, finds_comments=bool(gate.coverage))
    review = BranchReview(target, base.before, gate.required, committed.folders, list(committed.witnesses.values()))
    code, required = list(filter(needs_testing, review.diff)), [path for path in review.diff if path in gate.required]
    gate = replace(gate, required=required)

    # 3. Give each bundle its job. What this job brings and what is stored are judged as one.
    known = [part for found in stored.counted for part in found.change.contributions]
    needs_coverage = bool(gate.coverage and code)
    brought = job_bundle(base, given, gate.configs, known, terms.on_compile, needs_coverage=needs_coverage)
    adds_to_it = has_runs(brought) or given.results or needs_coverage
    if committed.witnesses and not (adds_to_it or any(said.claims for said in target.statements or ())):
        brought = None  # The committed bundle is the change's entry, and the description adds nothing to it.
    jobs = [Job(file, terms, gate) for file in stored.unsound]
    is_vouched = bool(jobs or stored.counted or has_runs(brought))
    if stored.counted or brought:
        is_alone = is_vouched or not committed.witnesses
        own_terms = replace(terms, require_pass=terms.require_pass and bool(code) and is_alone)
        own_gate = replace(gate, required=required if is_alone else (), brings_results=True)
        jobs.insert(0, _change_job(stored, brought, target, own_terms, own_gate, stack))
    met = {REPO_MISSING.id} if is_vouched else set()
    met |= {REPO_STALE.id} if committed.witnesses and results_decide(brought) else set()
    for file, setting in committed.settings.items():
        is_new = file in committed.witnesses
        observed = review.of_bundle(list(committed.witnesses).index(file)) if is_new else ()
        kept = (seen for seen in observed if not (isinstance(seen, Finding | Passed) and seen.rule in met))
        own_gate = replace(gate, configs=configs_of([*own, setting]), committed=is_new)
        jobs.append(Job(in_folder(file), terms, own_gate, tuple(kept)))

    # 4. Tell what no bundle does.
    loose: list[Finding] = []
    if not (stored.counted or brought):
        recorded = [weakening for witness in committed.witnesses.values() for weakening in witness.weakenings]
        loose += weakened_findings(_unrecorded(target, recorded))
        loose += _gaps(stored)
        if not is_vouched and not committed.witnesses:
            loose += _absence(required, code, terms, search.store if search else None, stored, note)
    findings = trailers.waived(loose, gate.waivers)
    fails = any(not finding.waived and (terms.strict or finding.severity == "error") for finding in findings)
    file = next((found.file for found in own if found), paths[0] if paths else root)
    return BranchPlan(jobs, [Result(name="This branch", file=file, findings=findings, fails=fails)] if findings else [])


def _change_job(
    stored: StoredEvidence, brought: Bundle | None, target: Target, terms: Terms, gate: Gate, stack: ExitStack
) -> Job:
    counted = stored.counted
    target = redacted(target, RedactOptions.of_all(config.redact for config in gate.configs), terms.on_compile)
    observed: list[Observation] = [*_gaps(stored)]
    if counted and not has_runs(brought):
        observed.append(outdated(counted[0].change, _unseen(counted[0].change, target, terms, gate)))
    if len(counted) == 1 and not brought:
        return Job(counted[0].file, terms, gate, tuple(observed), target)
    # This job's results come first, so that they take the place of those stored for the same commit.
    bundles = [*filter(None, [brought]), *(found.bundle for found in counted)]
    return Job(as_one([found.file for found in counted], bundles, target, stack), terms, gate, tuple(observed))


def _gaps(stored: StoredEvidence) -> Iterator[Finding]:
    """Tell of evidence that the branch had, or may have, and that the verdict lacks."""
    if stored.withdrawn:
        yield withdrawn(stored.withdrawn)
    if stored.unread_fork:
        yield REPO_UNREAD.broken("The fork's evidence could not be read, so this verdict does not rest on it.")


def _unseen(recorded: BranchChange, target: Target, terms: Terms, gate: Gate) -> list[str]:
    """List the files that need evidence, and are not as they were when it was taken."""
    required = set(map(path_digest, gate.required))
    return [
        difference.path
        for difference in target.compare(Snapshot.of(recorded))
        if difference.path and difference.kind != "layout"
        if difference.digest in required or (terms.require_pass and needs_testing(difference.path))
    ]


def _unrecorded(target: Target, recorded: Iterable[Weakening]) -> list[Weakening]:
    """A bundle's own rule reports what the bundle records, and knows more: whether the test was failing."""
    assert isinstance(target.code, BranchChange)
    known = {(found.kind, found.path, found.title, found.what) for found in recorded}
    return [found for found in target.code.weakenings if (found.kind, found.path, found.title, found.what) not in known]


def _absence(
    required: list[str],
    code: list[str],
    terms: Terms,
    store: Store | None,
    stored: StoredEvidence,
    note: Callable[[str], None],
) -> Iterator[Finding]:
    lack = "no stored evidence is about it" if store else "it brings no new bundle"
    is_unfetched = bool(store and not stored.withdrawn and not transfer.has_fetched(store, for_a_branch=True))
    if stored.withdrawn:
        lack = "its evidence was withdrawn"
    elif stored.unread_fork:
        lack = "the fork's could not be read"
    elif is_unfetched:
        lack = "this clone has fetched no stored evidence: if some was pushed, run `reporter fetch` first"
    if required or (code and terms.require_pass):
        yield missing(required or code, "evidence" if required else "a pass", lack)
    elif code and is_unfetched:
        note("This clone has fetched no stored evidence. If some was pushed, run `reporter fetch` first.")
