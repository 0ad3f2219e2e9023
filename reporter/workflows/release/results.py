"""CI's results, as the run of the release that is checked out."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from reporter.checks.release.release_log import ReleaseLog
from reporter.checks.rule import first_few, quote
from reporter.git.base import Base
from reporter.git.program import Repository
from reporter.model.bundle import BUNDLE_FILE
from reporter.model.config import RepoConfig
from reporter.model.errors import ReporterError
from reporter.model.roles import needs_testing, serves_the_tests
from reporter.storage.located import BundleFile
from reporter.workflows.check.given import Given
from reporter.workflows.check.job import job_bundle


def results_of_release(
    results: Sequence[str],
    log: ReleaseLog | None,
    repository: Repository | None,
    config: RepoConfig,
    stack: ExitStack,
    on_compile: Callable[[], None] | None,
) -> BundleFile:
    """Nothing in a result file says which code was tested, so the working tree must be the release's."""
    if not (repository and log and log.commit):
        cure = "Set `release_tags` in reporter.yaml, and check out the tag."
        raise ReporterError("--results are those of a tag's code, and this release is no tag here.", cure)
    base = Base.find(repository.root, "HEAD")
    if base.tip != log.commit:
        problem = f"{quote(log.name)} is not checked out, so the results are of other code."
        raise ReporterError(problem, f"Run the tests and this check at commit {log.commit[:12]}.")
    if edited := [path for path in base.changed if needs_testing(path) or serves_the_tests(path)]:
        files = first_few(edited, 3, "file")
        problem = f"{files} is not as {quote(log.name)} has it, so the results are of other code."
        raise ReporterError(problem, "Run the tests and this check in a clean checkout.")
    bundle = job_bundle(base, Given(results), [config], [], on_compile, needs_coverage=False)
    assert bundle
    file = Path(stack.enter_context(TemporaryDirectory(prefix="reporter-")), BUNDLE_FILE)
    file.write_bytes(bundle.data)
    return BundleFile("results", file, stored=True, place=log.name)
