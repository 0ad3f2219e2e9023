"""The evidence of a branch as this clone has it: for `report --branch`, a push, `status` and the end of a turn."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from reporter.checks.cited_edits import missed_by_the_runs
from reporter.checks.verdict import Verdict
from reporter.collect.branch.gather import BranchSubject
from reporter.collect.collector import Options, collect
from reporter.git.base import Base
from reporter.git.branch import BranchRange, default_branch
from reporter.git.program import GitError, Repository
from reporter.model.bundle import Bundle
from reporter.model.config import RepoConfig, shares_all
from reporter.model.declarations import Waiver
from reporter.model.errors import ReporterError
from reporter.share.bundle import shared_bundle
from reporter.storage.config import load_config
from reporter.workflows.check.committed import default_folders
from reporter.workflows.check.gate import Gate
from reporter.workflows.check.settings import ConfigFiles
from reporter.workflows.release.clone import release_before
from reporter.workflows.report import options_under


def report_branch(
    repository: Repository,
    *,
    commit: str | None = None,
    branch: str | None = None,
    against: str | None = None,
    inputs: Sequence[Path] = (),
    results: Sequence[str] = (),
    for_a_folder: bool = False,
    on_compile: Callable[[], None] | None = None,
) -> Bundle:
    """Collect for the working tree or, given a commit, for that commit of a branch that need not be checked out.

    A bundle for a folder is whole, and its author reads it before sharing it. One for git holds what `share` allows,
    and no waiver: it is found again after an amend, which might take that back.
    """
    if not against and not commit:
        against = release_before(repository, load_config(repository.root))
    branch_range = BranchRange.find(repository, commit, branch, against)
    configs = _configs(branch_range)
    options = replace(options_under(configs), subject=BranchSubject(branch_range, results), on_compile=on_compile)
    if for_a_folder:
        granted = _gate(repository, branch_range.against, branch_range.tip, ()).waivers
        waivers = [Waiver(rule=rule, reason=reason) for rule, reason in granted.items()]
        return collect(list(inputs), replace(options, waivers=waivers))
    options = replace(options, prompts=options.prompts or "omit")
    if shares_all(configs):
        return collect(list(inputs), options)
    policies = [config.policy for config in configs if config.policy]
    options = replace(options, excerpted=missed_by_the_runs if options.excerpted else None)
    return shared_bundle(collect(list(inputs), options), branch_range.base_tree, policies)


def branch_options(branch_range: BranchRange) -> Options:
    return replace(options_under(_configs(branch_range)), subject=BranchSubject(branch_range))


def _configs(branch_range: BranchRange) -> list[RepoConfig]:
    """Read the settings of the working tree, the base, the branch and the default branch. The strictest holds.

    Code that is older than a setting, such as an old tag, must not share what the setting keeps private.
    """
    repository, tip = branch_range.repository, branch_range.tip
    own = load_config(Path.cwd()) if branch_range.uncommitted else _config_at(repository, tip, tip)
    configs = [load_config(repository.root), _config_at(repository, branch_range.against, tip), own]
    try:
        trunk = default_branch(repository, tip)
    except GitError:
        raise
    except ReporterError:  # The repository has no default branch, so the base is all that there is.
        return configs
    if trunk != branch_range.against:
        configs.append(_config_at(repository, trunk, trunk).model_copy(update={"assertions": []}))
    return configs


def branch_verdict(bundle: Bundle, repository: Repository, *, require_pass: bool = False) -> Verdict:
    """Judge a branch's bundle under the gate that `check --against` will find."""
    change = bundle.evidence.records.change
    assert change
    gate = _gate(repository, change.against, change.commit, [file.path for file in change.files])
    return replace(gate, require_pass=require_pass).verdict(bundle)


def _gate(repository: Repository, against: str, head: str, changed: Sequence[str]) -> Gate:
    base = Base.find(repository.root, against, head)
    settings = ConfigFiles(None, base)
    files = map(settings.at, (repository.root, *default_folders(repository.root)))
    return Gate.of_branch(base, head, files, changed, lambda _: None)


def _config_at(repository: Repository, ref: str, head: str) -> RepoConfig:
    found = ConfigFiles(None, Base.find(repository.root, ref, head)).at(repository.root)
    return found.config if found else RepoConfig()
