"""The Python API: collect, check and render, as the commands do."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from reporter.checks.judge import judge
from reporter.checks.rule import Finding
from reporter.checks.verdict import Verdict
from reporter.model.bundle import REPORT_FILE, Bundle
from reporter.model.errors import ReporterError, full_disk
from reporter.render.report import render_report
from reporter.storage.files import load_bundle, write_bundle
from reporter.workflows.check.gate import Gate
from reporter.workflows.check.settings import ConfigFiles, configs_of

__all__ = ["Bundle", "Finding", "ReporterError", "Verdict", "check", "collect", "load", "render", "save"]


@contextmanager
def _redacting_errors() -> Iterator[None]:
    """An error may quote raw input, and its traceback ends in a log. Its cause goes, unless that is a full disk."""
    try:
        yield
    except ReporterError as error:
        from reporter.redact.redactor import redact_message

        error.args = error.problem, error.cure = redact_message(error.problem), redact_message(error.cure)
        raise error from error.__cause__ if full_disk(error) else None


@_redacting_errors()
def collect(*inputs: Path | str, session: str | None = None) -> Bundle:
    """Read files, folders or one manifest into a redacted bundle. `session` picks one from a database.

    The reporter.yaml that is nearest to the first input holds, and so does the working folder's.
    """
    from reporter.collect import collector  # 0.15 s, which a caller that only reads bundles is spared.
    from reporter.workflows.report import options_for

    paths = list(map(Path, inputs))
    folder = paths[0] if paths else Path()
    return replace(collector.collect(paths, options_for(folder, session)), folder=folder)


@_redacting_errors()
def load(path: Path | str) -> Bundle:
    """Open a stored bundle, given its file or its folder."""
    return load_bundle(path)


@_redacting_errors()
def check(bundle: Bundle, *, latest_rules: bool = False) -> Verdict:
    """Run the rules, and those of the nearest reporter.yaml. With `latest_rules`, newer ones count in full."""
    return Gate(configs_of([ConfigFiles().at(bundle.folder or Path())]), latest_rules=latest_rules).verdict(bundle)


def render(bundle: Bundle) -> str:
    """The Markdown report, which shows what the bundle holds by itself."""
    return render_report(bundle, judge(bundle))


@_redacting_errors()
def save(bundle: Bundle, folder: Path | str) -> Verdict:
    """Write bundle.json, report.md and any images into a folder, and return the verdict that the report shows."""
    verdict = judge(bundle)
    write_bundle(Path(folder), bundle, {REPORT_FILE: render_report(bundle, verdict).encode()})
    return verdict
