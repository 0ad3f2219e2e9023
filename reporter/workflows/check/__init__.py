"""`reporter check`: bundles, together with their reports, their settings, and their branch or release."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path

from reporter.checks.repository.releases import counts_towards, release_findings
from reporter.model.config import CONFIG_FILE, RepoConfig
from reporter.model.errors import ReporterError
from reporter.render.results import Checked, Result
from reporter.workflows.check.bundle_check import Job, Terms
from reporter.workflows.check.everything import all_evidence
from reporter.workflows.check.parallel import check_all
from reporter.workflows.check.settings import Setting, Settings, configs_of


@contextmanager
def check_bundles(
    paths: list[Path],
    terms: Terms,
    show: Callable[[str], None],
    note: Callable[[str], None],
    config: Path | None = None,
    against: str | None = None,
    release: str | None = None,
) -> Iterator[Iterable[Result]]:
    """With no paths, the stored evidence. What can be refused is refused at once, and the results follow one by one."""
    if against is not None and release is not None:
        raise ReporterError("--against checks a branch's bundles, and --release a release's.", "Give one of them.")
    with ExitStack() as stack:
        if against is not None:
            from reporter.workflows.check.branch import plan_branch  # It loads the parsers of tests.

            plan = plan_branch(paths, terms, config, against, stack, note)
            yield chain(plan.results, _checked(plan.jobs, show))
            return
        settings, bundles = Settings(config), stack.enter_context(all_evidence(paths, note))
        places = (Path() if each.stored else each.file.parent for each in bundles)
        jobs = [Job(each, terms, configs_of([settings.at(place)])) for each, place in zip(bundles, places, strict=True)]
        results = _checked(jobs, show)
        setting = settings.at(paths[0] if paths else Path()) if release is not None else None
        yield results if release is None else _of_release(release, results, setting, strict=terms.strict)


def _checked(jobs: list[Job], show: Callable[[str], None]) -> Iterator[Result]:
    for done, result in enumerate(check_all(jobs), 1):
        show(f"Checked {done:,} of {len(jobs):,} bundles")
        yield result


def _of_release(name: str, results: Iterable[Result], setting: Setting | None, *, strict: bool) -> list[Result]:
    """Only the release's current bundles count. An unreadable one stays, since it may belong to the release."""
    summaries, members = [], []
    for result in results:
        summary = result.summary if isinstance(result, Checked) else None
        summaries += [summary] if summary else []
        members += [result] if not summary or summary.release == name else []
    findings = release_findings(name, summaries, setting.config if setting else RepoConfig())
    counting = counts_towards(name, summaries)
    release = Result(
        name=f"Release {name}",
        file=setting.file if setting else Path(CONFIG_FILE),
        findings=findings,
        fails=any(strict or each.severity == "error" for each in findings),
    )
    return [*(each for each in members if not isinstance(each, Checked) or each.name in counting), release]
