"""`check --release` and `render --release`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from reporter.checks.release.release_log import UNRELEASED
from reporter.checks.release.releases import ReleaseStanding
from reporter.checks.release.rules import RELEASE_INCOMPLETE
from reporter.checks.release.standings import standing_of
from reporter.checks.rule import first_few
from reporter.git.program import Repository
from reporter.git.store import Store
from reporter.model.config import CONFIG_FILE, RepoConfig
from reporter.model.errors import ReporterError, did_you_mean
from reporter.render.release import ReleaseView
from reporter.render.results import Checked, ReleaseResult, Result, Unreadable
from reporter.storage.files import find_bundles
from reporter.storage.located import TAKE_IT_BACK
from reporter.workflows.check.bundle_check import Terms, in_folder, jobs_for
from reporter.workflows.check.committed import default_folders
from reporter.workflows.check.everything import all_evidence
from reporter.workflows.check.parallel import check_all
from reporter.workflows.release import clone
from reporter.workflows.release.placing import Placed
from reporter.workflows.release.results import results_of_release
from reporter.workflows.release.settings import settings_for_releases
from reporter.workflows.release.spans import is_release
from reporter.workflows.release.survey import HistorySurvey


def check_release(
    name: str,
    paths: Sequence[Path],
    terms: Terms,
    config_file: Path | None,
    results_given: Sequence[str],
    stack: ExitStack,
    show: Callable[[str], None],
    note: Callable[[str], None],
) -> list[Result]:
    """Give the results of the bundles that count for it, and then that of the release itself."""
    start = paths[0] if paths else Path()
    repository = Repository.around(start)
    settings, setting = settings_for_releases(repository, paths[0] if paths else None, config_file, note)
    config = setting.config if setting else RepoConfig()
    name = name.removeprefix("refs/tags/")
    is_listed = config.release(name) is not None
    placed, tags = Placed([], clone.planned(config, [name] if is_listed else [])), []
    if config.release_tags and repository:
        show("Reading the history")
        folders = find_bundles(paths or default_folders(repository.root), required=False)
        survey = HistorySurvey(Store(repository), setting, stack, terms.on_compile)
        placed = survey.of_release(name, list(map(in_folder, folders))) or placed
        tags = [tag.name for tag in survey.tags]
    log = placed.logs[0] if placed.logs else None
    if not (log and log.commit):
        bundles = stack.enter_context(all_evidence(paths, note, required=not config.release_tags))
        placed = replace(placed, bundles=bundles)
    if results_given:  # They take the place of whatever else was run on this code, as CI's do on a branch.
        run = results_of_release(results_given, log, repository, config, stack, terms.on_compile)
        placed = replace(placed, bundles=[*placed.bundles, run], logs=[replace(placed.logs[0], runs=(run.name,))])
    results = list(check_all(jobs_for(placed.bundles, replace(terms, summaries=True), settings, start), show))
    summaries = [result.summary for result in results if isinstance(result, Checked) and result.summary]
    if config.release_tags and not (log or is_listed or any(summary.release == name for summary in summaries)):
        raise _no_such_release(name, tags, config)
    standing = standing_of(log.name if log else name, summaries, config, placed.logs)
    if unread := [result.name for result in results if isinstance(result, Unreadable) and not result.stored]:
        problem = f"{first_few(unread, 3, 'bundle')} cannot be read, and may belong to it."
        standing = replace(standing, around=[*standing.around, RELEASE_INCOMPLETE.broken(problem, severity="error")])
    file, findings = setting.file if setting else Path(CONFIG_FILE), standing.findings
    fails = any(finding.standing == "error" or (terms.strict and not finding.waived) for finding in findings)
    title = ReleaseView(standing).title
    release = ReleaseResult(name=title, file=file, findings=findings, fails=fails, standing=standing)
    return [*_counting(results, standing, strict=terms.strict), release]


def _no_such_release(name: str, tags: list[str], config: RepoConfig) -> ReporterError:
    if is_release(name, config.release_tags):
        cure = f"{clone.FETCH_TAGS} {did_you_mean(name, tags)}".strip()
        return ReporterError(f"This clone has no tag `{name}`.", cure)
    problem = f"There is no release `{name}`: it does not match `release_tags`, and is not listed."
    return ReporterError(problem, did_you_mean(name, [*tags, UNRELEASED]))


def _counting(results: Sequence[Result], standing: ReleaseStanding, *, strict: bool) -> Iterator[Result]:
    """A change's bundle fails only if it blocks the release. An unreadable one stays, if it may belong to it."""
    coverage, listed = standing.coverage, {summary.name for summary in standing.current} - standing.settled.keys()
    shipped = {row.change.evidence for row in standing.changes if row.state != "reverted"}
    blocking = {row.change.evidence for row in standing.changes if row.blocks and row.change.fit != "other code"}
    if coverage and coverage.run:
        (shipped if coverage.is_tested else blocking).add(coverage.run.name)
    for result in results:
        if not isinstance(result, Checked):
            if isinstance(result, Unreadable) and (result.name in blocking or not (result.stored and coverage)):
                # The release says what to do, and never advises erasing evidence.
                yield replace(result, problem=result.problem.partition(TAKE_IT_BACK)[0].strip())
        elif result.name in listed or (result.name in blocking and result.fails):
            yield result
        elif result.name in shipped or result.name in blocking:
            fails = result.name in blocking or (strict and result.fails)
            kept = [finding for finding in result.findings if fails or finding.standing != "error"]
            yield replace(result, fails=fails, findings=kept, shortfall=None, text=result.text if fails else "")
