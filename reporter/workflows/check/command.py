"""`reporter check`: bundles, together with their reports, their settings, and their branch or release."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path

from reporter.checks.release.superseding import superseded, supersedes_nothing
from reporter.git.store import Store
from reporter.model.errors import ReporterError
from reporter.render.results import Checked, Result
from reporter.workflows.check.bundle_check import Terms, jobs_for
from reporter.workflows.check.everything import all_evidence
from reporter.workflows.check.given import Given
from reporter.workflows.check.parallel import check_all
from reporter.workflows.check.settings import ConfigFiles


@contextmanager
def check_bundles(
    paths: list[Path],
    terms: Terms,
    show: Callable[[str], None],
    note: Callable[[str], None],
    config: Path | None,
    against: str | None,
    release: str | None,
    given: Given,
) -> Iterator[Iterable[Result]]:
    """With no paths, the stored evidence. What can be refused is refused at once, and the results follow one by one."""
    if against is not None and release is not None:
        raise ReporterError("--against checks a branch's bundles, and --release a release's.", "Give one of them.")
    if (given.description or given.unread_fork) and against is None:
        raise ReporterError("--description and --unread-fork are about a branch.", "Give --against and its base too.")
    if given.results and against is None and release is None:
        raise ReporterError("--results are about a branch or a release.", "Give --against or --release too.")
    with ExitStack() as stack:
        if against is not None:
            from reporter.workflows.check.branch import plan_branch  # It loads the parsers of tests.

            plan = plan_branch(paths, terms, config, against, stack, note, given)
            yield chain(plan.results, check_all(plan.jobs, show))
            return
        if release is not None:
            from reporter.workflows.release.check import check_release  # It loads redaction.

            yield check_release(release, paths, terms, config, given.results, stack, show, note)
            return
        settings, bundles = ConfigFiles(config), stack.enter_context(all_evidence(paths, note))
        if any(bundle.stored for bundle in bundles):
            from reporter.workflows.release.survey import HistorySurvey

            bundles = HistorySurvey(Store.at(Path()), settings.at(Path()), stack, terms.on_compile).of_bundles(bundles)
        results = check_all(jobs_for(bundles, terms, settings), show)
        yield _noting_loose_ends(results, {bundle.name for bundle in bundles}, note)


def _noting_loose_ends(results: Iterable[Result], names: set[str], note: Callable[[str], None]) -> Iterator[Result]:
    """It is no finding, since a bundle that was superseded may well have been deleted since."""
    for result in results:
        old = result.supersedes if isinstance(result, Checked) else None
        if old and not superseded(result.name, old, names) and not (result.file.parent.parent / old).is_dir():
            note(supersedes_nothing(result.name, old, names).message)
        yield result
