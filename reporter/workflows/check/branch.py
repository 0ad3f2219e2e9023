"""`check --against`: which bundles a branch brings, and under which settings they are checked."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from reporter.checks.change import trailers
from reporter.checks.change.committed import BranchReview
from reporter.checks.change.surroundings import REPO_MISSING, missing, outdated, withdrawn
from reporter.checks.change.weakened import weakened_findings
from reporter.checks.rule import Finding, Passed
from reporter.git import transfer
from reporter.git.base import Base
from reporter.git.store import Store
from reporter.model.change import BranchChange
from reporter.model.code import path_digest
from reporter.model.roles import needs_testing
from reporter.model.snapshot import Snapshot, Target
from reporter.model.weakening import Weakening
from reporter.render.results import Result
from reporter.workflows.check.bundle_check import Job, Terms, in_folder
from reporter.workflows.check.committed import Committed, default_folders
from reporter.workflows.check.gate import Gate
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
) -> BranchPlan:
    """With no paths, the stored evidence counts beside what is committed in the usual folder."""
    # 1. Find the evidence. Beside a committed bundle, stored evidence counts only if it is work on this very code.
    base = Base.find(paths[0] if paths else Path(), against)
    root, settings = base.repository.root, ConfigFiles(config, base)
    committed = Committed.find(paths or default_folders(root), base, settings)
    search = None if paths else StoredSearch(base, stack, note)
    stored = search.run() if search else StoredEvidence()
    if committed.states and not (stored.is_current and any(found.change.contributions for found in stored.counted)):
        stored = replace(stored, counted=[], is_current=False)

    # 2. Read the target and the gate. The paths given count beside a bundle's own folder, which its author chooses.
    target = branch_target(base, [*(found.change for found in stored.counted), *committed.states])
    given = [settings.at(path) for path in paths or (Path(), root, *default_folders(root))]
    gate = Gate.of_branch(base, "HEAD", [*given, *committed.settings.values()], base.changed, note)
    review = BranchReview(target, base.before, gate.required, committed.folders, list(committed.witnesses.values()))
    code, required = list(filter(needs_testing, review.diff)), [path for path in review.diff if path in gate.required]
    gate = replace(gate, required=required)

    # 3. Give each bundle its job.
    jobs = [Job(file, terms, gate) for file in stored.unsound]
    if stored.counted:
        own_terms = replace(terms, require_pass=terms.require_pass and bool(code))
        jobs.insert(0, _stored_job(stored, target, own_terms, gate, stack))
    is_vouched = bool(jobs)
    for file, setting in committed.settings.items():
        is_new = file in committed.witnesses
        observed = review.of_bundle(list(committed.witnesses).index(file)) if is_new else ()
        kept = (seen for seen in observed if not (is_vouched and _is_about(seen, REPO_MISSING.id)))
        own_gate = replace(gate, configs=configs_of([*given, setting]), committed=is_new)
        jobs.append(Job(in_folder(file), terms, own_gate, tuple(kept)))

    # 4. Tell what no bundle does.
    known = [weakening for witness in committed.witnesses.values() for weakening in witness.weakenings]
    loose = [] if stored.counted else list(weakened_findings(_unrecorded(target, known)))
    loose += [withdrawn(stored.withdrawn)] if stored.withdrawn and not stored.counted else []
    if not is_vouched and not committed.witnesses:
        loose += _absence(required, code, terms, search.store if search else None, stored, note)
    findings = trailers.waived(loose, gate.waivers)
    fails = any(not finding.waived and (terms.strict or finding.severity == "error") for finding in findings)
    file = next((found.file for found in given if found), paths[0] if paths else root)
    return BranchPlan(jobs, [Result(name="This branch", file=file, findings=findings, fails=fails)] if findings else [])


def _stored_job(stored: StoredEvidence, target: Target, terms: Terms, gate: Gate, stack: ExitStack) -> Job:
    counted = stored.counted
    target = redacted(target, (config.redact for config in gate.configs if config.redact), terms.on_compile)
    required = set(map(path_digest, gate.required))
    asked_for = [
        difference.path
        for difference in target.compare(Snapshot.of(counted[0].change))
        if difference.path and difference.kind != "layout"
        if difference.digest in required or (terms.require_pass and needs_testing(difference.path))
    ]
    observed = (outdated(counted[0].change, asked_for), *([withdrawn(stored.withdrawn)] if stored.withdrawn else ()))
    if len(counted) == 1:
        return Job(counted[0].file, terms, gate, observed, target)
    file = as_one([found.file for found in counted], [found.bundle for found in counted], target, stack)
    return Job(file, terms, gate, observed)


def _is_about(observed: object, rule: str) -> bool:
    return isinstance(observed, Finding | Passed) and observed.rule == rule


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
    elif is_unfetched:
        lack = "this clone has fetched no stored evidence: if some was pushed, run `reporter fetch` first"
    if required or (code and terms.require_pass):
        yield missing(required or code, "evidence" if required else "a pass", lack)
    elif code and is_unfetched:
        note("This clone has fetched no stored evidence. If some was pushed, run `reporter fetch` first.")
