"""Checks one stored bundle in its surroundings. All that it takes and gives can pass between processes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from reporter.checks.case import Outcome, Signal
from reporter.checks.catalogue import INTEGRITY_DIGEST, NOTES_LINK
from reporter.checks.change.joining import aimed_at
from reporter.checks.change.surroundings import compare_report, incomparable_report
from reporter.checks.judge import Assessment, assess
from reporter.checks.rule import Observation, quote
from reporter.checks.verdict import Verdict
from reporter.model.bundle import BUNDLE_FILE, REPORT_FILE, Bundle
from reporter.model.errors import ReporterError, describe
from reporter.model.snapshot import Target
from reporter.model.version import TOOL_VERSION
from reporter.render.brief import Brief
from reporter.render.report import render_report
from reporter.render.results import Checked, Unreadable
from reporter.render.summary import summarise
from reporter.render.terminal import verdict_text
from reporter.render.verdict_json import verdict_json
from reporter.storage.images import image_faults
from reporter.storage.located import BundleFile
from reporter.workflows.check.gate import Gate
from reporter.workflows.check.settings import ConfigFiles, configs_of


@dataclass(frozen=True)
class Terms:
    """What was asked of every bundle."""

    strict: bool = False
    require_pass: bool = False
    latest_rules: bool = False
    leaks: bool = False
    colour: bool = False
    verbose: bool = False
    briefs: bool = False
    summaries: bool = False
    reports: bool = False
    """Render the whole report of each bundle that is stored or under review, for a comment to link to."""
    on_compile: Callable[[], None] | None = None


@dataclass(frozen=True)
class Job:
    bundle: BundleFile
    terms: Terms
    gate: Gate = field(default_factory=Gate)
    observed: tuple[Observation | Signal[Outcome], ...] = ()
    """What is known of it from the branch."""
    target: Target | None = None
    """The code to judge it on, if not its own."""


def jobs_for(bundles: Iterable[BundleFile], terms: Terms, settings: ConfigFiles, start: Path = Path()) -> list[Job]:
    """Make a job for each bundle, under the reporter.yaml nearest to it or, for a stored one, to `start`."""
    at = cache(settings.at)
    return [
        Job(file, terms, Gate(configs_of([at(start if file.stored else file.file.parent)]), file.waivers))
        for file in bundles
    ]


def in_folder(file: Path) -> BundleFile:
    return BundleFile(_name_of(file), file)


def _path_of(file: Path) -> Path:
    """A bundle goes by its folder."""
    return file.parent if file.name == BUNDLE_FILE else file


def _name_of(file: Path) -> str:
    """Give a bundle's path for logs and CI reports, without the user's home in it."""
    path = _path_of(file)
    for folder, sign in ((Path.cwd(), ""), (Path("~").expanduser(), "~")) if path.is_absolute() else ():
        if folder.name and path.is_relative_to(folder):
            return (sign / path.relative_to(folder)).as_posix()
    return path.as_posix()


def check_bundle(job: Job) -> Checked | Unreadable:
    """Whatever goes wrong with one bundle must not hide the others' results."""
    try:
        return _checked(job)
    except Exception as error:
        if job.terms.verbose and not isinstance(error, ReporterError | OSError):
            raise
        problem = describe(error, Path(job.bundle.name) if job.bundle.stored else job.bundle.file)
    from reporter.redact.redactor import redact_message  # 0.03 s, which a sound bundle is spared.

    name, file, stored = job.bundle.name, job.bundle.file, job.bundle.stored
    return Unreadable(name=name, file=file, stored=stored, findings=[], fails=True, problem=redact_message(problem))


def _checked(job: Job) -> Checked:
    bundle, verdict = verdict_on(job)
    name, file, stored, terms = job.bundle.name, job.bundle.file, job.bundle.stored, job.terms
    place = job.bundle.place
    return Checked(
        name=name,
        file=file,
        stored=stored,
        findings=verdict.findings,
        fails=verdict.fails(strict=terms.strict, require_pass=terms.require_pass),
        shortfall=verdict.short_of_a_pass if terms.require_pass else None,
        text=verdict_text(f"{name} ({place})" if place else name, verdict, terms.colour),
        entry=verdict_json(name if stored else _path_of(file).as_posix(), verdict) | {"stored": stored, "place": place},
        supersedes=bundle.declarations.supersedes,
        brings_results=job.gate.brings_results,
        brief=Brief.of(file, bundle, verdict) if terms.briefs else None,
        summary=summarise(job.bundle, bundle, verdict) if terms.summaries else None,
        report=render_report(bundle, verdict) if terms.reports and (stored or job.gate.under_review) else None,
    )


def verdict_on(job: Job) -> tuple[Bundle, Verdict]:
    """Give the bundle as it was judged, and the verdict."""
    terms, written = job.terms, job.bundle.load()
    bundle, assessed = written, cache(lambda: assess(written))
    # A release's page is made from the bundles, so a report.md has no part in its answer.
    observed = [*job.observed, *(() if terms.summaries else _report(written, assessed, job))]
    observed += _images(written, has_report=job.bundle.file.with_name(REPORT_FILE).is_file())
    if terms.leaks:
        from reporter.workflows.check.leaks import rescan  # Redaction takes 0.03 s to load.

        leaks, bundle = rescan(bundle, terms.on_compile)
        observed += leaks
    if job.target:
        bundle = aimed_at(bundle, job.target)
    gate = replace(job.gate, stored=job.bundle.stored, require_pass=terms.require_pass, latest_rules=terms.latest_rules)
    return bundle, gate.verdict(bundle, observed, assessed() if bundle is written else None)


def _images(bundle: Bundle, *, has_report: bool) -> Iterator[Observation]:
    """A bundle.json that was downloaded alone lacks its images, and is none the less true."""
    for name, fault in image_faults(bundle):
        if fault == "changed":
            yield INTEGRITY_DIGEST.broken(f"The image {quote(name)} is not the one that was collected.")
        else:
            message = f"The image {quote(name)} is not beside the bundle."
            yield NOTES_LINK.broken(message, severity="error" if has_report else "warning")


def _report(bundle: Bundle, assessed: Callable[[], Assessment], job: Job) -> Iterator[Observation]:
    file = job.bundle.file.with_name(REPORT_FILE)
    # An edited bundle is reported as that, and its report is not to blame.
    if job.bundle.file.name != BUNDLE_FILE or not bundle.intact or not file.is_file():
        return
    if bundle.content.tool_version == TOOL_VERSION:
        stored = file.read_text("utf-8-sig", errors="replace")
        yield compare_report(stored, render_report(bundle, assessed().verdict()))
    elif job.gate.under_review:
        yield incomparable_report(bundle.content.tool_version)
