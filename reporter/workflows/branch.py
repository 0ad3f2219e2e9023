"""The evidence of a branch as this clone has it: for `report --branch`, a push, `status` and the end of a turn."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from reporter.checks.cited_edits import cited_edits
from reporter.checks.rule import all_rules
from reporter.checks.verdict import Verdict
from reporter.collect.branch.gather import BranchSubject
from reporter.collect.collector import Options, collect
from reporter.git.base import Base
from reporter.git.branch import BranchRange
from reporter.git.program import GitError, Repository
from reporter.model.bundle import Bundle
from reporter.model.config import RepoConfig
from reporter.model.declarations import Waiver
from reporter.model.errors import ReporterError
from reporter.model.redaction import Prompts, RedactOptions, strictest
from reporter.model.team_rules import distinct
from reporter.storage.config import load_config
from reporter.workflows.check.committed import default_folders
from reporter.workflows.check.gate import Gate
from reporter.workflows.check.settings import ConfigFiles
from reporter.workflows.release.clone import release_before


def repository_here() -> Repository:
    try:
        return Repository.at(Path.cwd())
    except GitError as error:
        raise ReporterError(f"--branch needs a git repository around {Path.cwd()}.", error.problem) from error


def report_branch(
    repository: Repository,
    *,
    commit: str | None = None,
    branch: str | None = None,
    against: str | None = None,
    inputs: Sequence[Path] = (),
    prompts_by_default: Prompts = "all",
    with_waivers: bool = False,
    on_compile: Callable[[], None] | None = None,
) -> Bundle:
    """Collect for the working tree or, given a commit, for that commit of a branch that need not be checked out.

    A bundle that is stored in git is found again after an amend, so it holds no waiver that the amend might take back.
    """
    if not against and not commit:
        against = release_before(repository, load_config(repository.root))
    branch_range = BranchRange.find(repository, commit, branch, against)
    options = branch_options(branch_range)
    granted = _gate(repository, branch_range.against, branch_range.tip, ()).waivers if with_waivers else {}
    waivers = [Waiver(rule=rule, reason=reason) for rule, reason in granted.items()]
    prompts = options.prompts or prompts_by_default
    return collect(list(inputs), replace(options, waivers=waivers, prompts=prompts, on_compile=on_compile))


def branch_options(branch_range: BranchRange) -> Options:
    """A branch that is older than a setting must not share what the setting keeps private, so its base's hold too."""
    repository = branch_range.repository
    configs = [load_config(repository.root), _config_at(repository, branch_range.against, branch_range.tip)]
    is_checked_out = branch_range.uncommitted
    configs += [
        load_config(Path.cwd()) if is_checked_out else _config_at(repository, branch_range.tip, branch_range.tip)
    ]
    redactions = [config.redact for config in configs if config.redact]
    return Options(
        subject=BranchSubject(branch_range),
        prompts=strictest(*(config.prompts for config in configs)),
        redact=RedactOptions(
            replace={old: new for options in reversed(redactions) for old, new in options.replace.items()},
            keep_env=configs[0].redact.keep_env if configs[0].redact else [],
        ),
        excerpted=cited_edits if all(config.edit_excerpts for config in configs) else None,
        team_rules=distinct(rule for config in configs for rule in config.assertions),
        test_commands=list(dict.fromkeys(glob for config in configs for glob in config.test_commands)),
        known_rules=list(all_rules()),
    )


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
