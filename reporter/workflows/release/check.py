"""`check --release` and `render --release`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from reporter.checks.release.release_log import UNRELEASED
from reporter.checks.release.releases import ReleaseStanding, standing_of
from reporter.git.program import Repository
from reporter.git.store import Store
from reporter.model.config import CONFIG_FILE, RepoConfig
from reporter.model.errors import ReporterError, did_you_mean
from reporter.render.release import ReleaseView
from reporter.render.results import Checked, ReleaseResult, Result
from reporter.storage.files import find_bundles
from reporter.workflows.check.bundle_check import Terms, in_folder, jobs_for
from reporter.workflows.check.committed import default_folders
from reporter.workflows.check.everything import all_evidence
from reporter.workflows.check.parallel import check_all
from reporter.workflows.check.settings import ConfigFiles
from reporter.workflows.release import clone
from reporter.workflows.release.spans import is_release
from reporter.workflows.release.survey import HistorySurvey, Placed


def check_release(
    name: str,
    paths: Sequence[Path],
    terms: Terms,
    config_file: Path | None,
    stack: ExitStack,
    show: Callable[[str], None],
    note: Callable[[str], None],
) -> list[Result]:
    """The bundles that count for it, and then the release itself."""
    start, settings = paths[0] if paths else Path(), ConfigFiles(config_file)
    setting = settings.at(start)
    config = setting.config if setting else RepoConfig()
    name = name.removeprefix("refs/tags/")
    placed = Placed([], clone.planned(config, [each.name for each in config.releases if each.name == name]))
    if config.release_tags and (repository := Repository.around(start)):
        show("Reading the history")
        folders = find_bundles(paths or default_folders(repository.root), required=False)
        survey = HistorySurvey(Store(repository), setting, stack, terms.on_compile)
        placed = survey.of_release(name, list(map(in_folder, folders)))
    log = placed.logs[0] if placed.logs else None
    if not (log and log.commit):
        bundles = stack.enter_context(all_evidence(paths, note, required=not config.release_tags))
        placed = replace(placed, bundles=bundles)
    results = list(check_all(jobs_for(placed.bundles, replace(terms, summaries=True), settings, start), show))
    summaries = [each.summary for each in results if isinstance(each, Checked) and each.summary]
    if config.release_tags and not log and all(name != each.name for each in config.releases):
        _require_a_tag(name, placed.other_tags, config, is_named=any(each.release == name for each in summaries))
    standing = standing_of(log.name if log else name, summaries, config, placed.logs)
    findings = standing.findings
    release = ReleaseResult(
        name=ReleaseView(standing).title,
        file=setting.file if setting else Path(CONFIG_FILE),
        findings=findings,
        fails=any((terms.strict) or each.severity == "error" for each in findings),
        standing=standing,
    )
    return [*_counting(results, standing, strict=terms.strict), release]


def _require_a_tag(name: str, tags: list[str], config: RepoConfig, *, is_named: bool) -> None:
    if not is_release(name, config.release_tags):
        if not is_named:
            problem = f"There is no release `{name}`: it does not match `release_tags`, and is not listed."
            raise ReporterError(problem, did_you_mean(name, [*tags, UNRELEASED]))
    elif not is_named:
        raise ReporterError(
            f"This clone has no tag `{name}`.", f"{clone.FETCH_TAGS} {did_you_mean(name, tags)}".strip()
        )


def _counting(results: Sequence[Result], standing: ReleaseStanding, *, strict: bool) -> Iterator[Result]:
    """A change's bundle fails only if it blocks the release. An unreadable one stays, if it may belong to it."""
    coverage, listed = standing.coverage, {each.name for each in standing.current}
    changes = coverage.changes if coverage else []
    shipped = {each.change.evidence for each in changes if each.state != "reverted"}
    blocking = {each.change.evidence for each in changes if each.blocks and each.change.fit != "other code"}
    if coverage and coverage.run:
        (shipped if coverage.is_tested else blocking).add(coverage.run.name)
    for each in results:
        if not isinstance(each, Checked):
            yield from [each] if each.name in blocking or not (each.stored and coverage) else ()
        elif each.name in listed or (each.name in blocking and each.fails):
            yield each
        elif (each.name in shipped or each.name in blocking) and coverage:
            fails = each.name in blocking or (strict and each.fails)
            kept = [finding for finding in each.findings if fails or finding.standing != "error"]
            yield replace(each, fails=fails, findings=kept, shortfall=None, text=each.text if fails else "")
