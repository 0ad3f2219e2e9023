"""`reporter report --branch`: one bundle for all the work since a branch left its base."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from reporter.checks.cited_edits import cited_edits
from reporter.checks.engine import all_rules, assess
from reporter.checks.verdict import Verdict
from reporter.collect.branch.gather import BranchSubject
from reporter.collect.collector import Options, collect
from reporter.git.branch import BranchRange
from reporter.git.contents import contents_of
from reporter.git.history import waivers
from reporter.git.program import GitError, Repository
from reporter.model.bundle import Bundle
from reporter.model.config import CONFIG_FILE, RepoConfig
from reporter.model.declarations import Waiver
from reporter.model.errors import ReporterError
from reporter.model.redaction import Prompts, RedactOptions, strictest
from reporter.model.team_rules import distinct
from reporter.storage.config import load_config, parse_config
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
    """Of the working tree or, given a commit, of that commit of a branch that need not be checked out.

    A bundle that is stored in git is found again after an amend, so it holds no waiver that the amend might take back.
    """
    if not against and not commit:
        against = release_before(repository, load_config(repository.root))
    branch_range = BranchRange.find(repository, commit, branch, against)
    # A branch that is older than a setting must not share what the setting keeps private.
    configs = [load_config(repository.root), _config_at(repository, branch_range.against)]
    configs += [_config_at(repository, branch_range.tip)] if commit else [load_config(Path.cwd())]
    redactions = [each.redact for each in configs if each.redact]
    options = Options(
        subject=BranchSubject(branch_range),
        prompts=strictest(*(each.prompts for each in configs)) or prompts_by_default,
        redact=RedactOptions(
            replace={old: new for each in reversed(redactions) for old, new in each.replace.items()},
            keep_env=configs[0].redact.keep_env if configs[0].redact else [],
        ),
        waivers=_waivers(repository, branch_range.against, branch_range.base, branch_range.tip) if with_waivers else (),
        excerpted=cited_edits if all(each.edit_excerpts for each in configs) else None,
        team_rules=distinct(rule for each in configs for rule in each.assertions),
        known_rules=list(all_rules()),
        on_compile=on_compile,
    )
    return collect(list(inputs), options)


def branch_verdict(bundle: Bundle, repository: Repository) -> Verdict:
    """That of a bundle for git, with the waivers that `check --against` will find in the branch's commits."""
    assessment, change = assess(bundle), bundle.evidence.records.change
    assert change
    found = _waivers(repository, change.against, change.base, change.commit)
    declared = bundle.declarations.model_copy(update={"waivers": [*bundle.declarations.waivers, *found]})
    return replace(assessment, case=replace(assessment.case, declarations=declared)).verdict()


def _waivers(repository: Repository, against: str, base: str, tip: str) -> list[Waiver]:
    found = waivers(repository, base, tip)
    unwaivable = _config_at(repository, against).unwaivable if found else []
    return [each for each in found if not any(fnmatchcase(each.rule, pattern) for pattern in unwaivable)]


def _config_at(repository: Repository, ref: str) -> RepoConfig:
    with contents_of(repository) as contents:
        blob = contents.blob(ref, CONFIG_FILE)
        return parse_config(contents.whole(blob), f"{ref}:{CONFIG_FILE}") if blob else RepoConfig()
