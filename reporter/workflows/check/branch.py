"""`check --against`: which bundles a branch brings, and under which settings they are checked."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from reporter.checks.branch.weakened import weakened_findings
from reporter.checks.repository import trailers
from reporter.checks.repository.branch import missing, stale
from reporter.checks.repository.surroundings import REPO_MISSING
from reporter.checks.rule import Finding, Observation
from reporter.git import history
from reporter.git.base import Base
from reporter.git.store import Store
from reporter.model.roles import needs_testing
from reporter.model.weakening import Weakening
from reporter.render.results import Result
from reporter.workflows.check.bundle_check import Job, Terms, in_folder
from reporter.workflows.check.committed import Committed, default_folders
from reporter.workflows.check.settings import Settings, configs_of
from reporter.workflows.check.stored import StoredEvidence, StoredSearch
from reporter.workflows.check.weakenings import weakenings_of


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
    base = Base.find(paths[0] if paths else Path(), against)
    root, settings = base.repository.root, Settings(config, base)
    # The paths given count beside a bundle's own folder, since its author chooses that folder.
    given = [settings.at(path) for path in paths or (Path(), root, *default_folders(root))]
    committed = Committed.find(paths or default_folders(root), base, settings, given)
    store = None if paths else Store(base.repository)
    stored = StoredSearch(store, base, stack, note, committed.branch.required).run() if store else StoredEvidence()
    has_work = any(each.change.contributions for each in stored.counted)
    if stored.present and committed.is_tied and (stored.present.moved or not has_work):
        stored = StoredEvidence(unsound=stored.unsound)
    is_vouched = bool(stored.present or stored.unsound)

    configs = configs_of([*given, *committed.settings.values()])
    waivers = _waivers(base, [pattern for each in configs for pattern in each.unwaivable], note)
    code = [path for path in committed.review.diff if needs_testing(path)]
    known = [*committed.weakenings, *(stored.present.change.weakenings if stored.present else ())]
    loose: list[Observation] = list(weakened_findings(_unrecorded(weakenings_of(base, note), known)))

    if stored.present and not has_work and committed.required:
        loose.append(missing(committed.required, "evidence", "its report holds no session and no captured run"))

    jobs = [Job(each, terms, configs) for each in stored.unsound]
    if stored.present and stored.file:
        observed = (stale(stored.present.change.state, stored.present.moved), *loose)
        own_terms = replace(terms, require_pass=terms.require_pass and bool(code))
        jobs, loose = [Job(stored.file, own_terms, configs, observed, waivers), *jobs], []
    for file, setting in committed.settings.items():
        kept = (each for each in committed.observed(file) if not is_vouched or each.rule != REPO_MISSING.id)
        inherited = file not in committed.witnesses
        jobs.append(Job(in_folder(file), terms, configs_of([*given, setting]), tuple(kept), waivers, inherited))
    if not is_vouched and not committed.witnesses:
        loose += _absence(committed.required, code if terms.require_pass else [], store)
        if code and store and not store.copies and not committed.required and not terms.require_pass:
            note("This clone holds no stored evidence. If some was pushed, run `reporter fetch` first.")

    findings = trailers.waived((each for each in loose if isinstance(each, Finding)), waivers)
    fails = any(not each.waived and (terms.strict or each.severity == "error") for each in findings)
    file = next((each.file for each in given if each), paths[0] if paths else root)
    return BranchPlan(jobs, [Result(name="This branch", file=file, findings=findings, fails=fails)] if findings else [])


def _waivers(base: Base, unwaivable: list[str], note: Callable[[str], None]) -> dict[str, str]:
    written = history.waiver_trailers(base.repository, base.merge_base, "HEAD")
    for refusal in trailers.refusals(written, unwaivable):
        note(refusal)
    return trailers.granted(written, unwaivable)


def _unrecorded(found: Iterable[Weakening], recorded: Iterable[Weakening]) -> list[Weakening]:
    """A bundle's own rule reports what the bundle records, and knows more: whether the test was failing."""
    known = {(each.kind, each.path, each.title, each.what) for each in recorded}
    return [each for each in found if (each.kind, each.path, each.title, each.what) not in known]


def _absence(required: list[str], to_pass: list[str], store: Store | None) -> Iterator[Observation]:
    lack = "no stored evidence is about it" if store else "it brings no new bundle"
    if store and not store.copies:
        lack = "this clone holds no stored evidence: if some was pushed, run `reporter fetch` first"
    if required or to_pass:
        yield missing(required or to_pass, "evidence" if required else "a pass", lack)
