"""The Python API: collect, check and render, as the commands do."""

from pathlib import Path

from reporter.checks.cited_edits import cited_edits
from reporter.checks.engine import all_rules, assess
from reporter.checks.rule import Finding
from reporter.checks.verdict import Verdict
from reporter.model.bundle import REPORT_FILE, Bundle
from reporter.model.errors import ReporterError
from reporter.render.report import render_report
from reporter.storage.files import load_bundle, write_bundle

__all__ = ["Bundle", "Finding", "ReporterError", "Verdict", "check", "collect", "load", "render", "save"]


def collect(*inputs: Path | str, session: str | None = None) -> Bundle:
    """Read files, folders or one manifest into a redacted bundle. `session` picks one from a database."""
    from reporter.collect import collector  # 0.15 s, which a caller that only reads bundles is spared.

    options = collector.Options(session=session, excerpted=cited_edits, known_rules=list(all_rules()))
    return collector.collect([Path(each) for each in inputs], options)


def load(path: Path | str) -> Bundle:
    """Open a stored bundle, given its file or its folder."""
    return load_bundle(path)


def check(bundle: Bundle, *, latest_rules: bool = False) -> Verdict:
    """Run the rules. With `latest_rules`, those newer than the bundle count in full."""
    return assess(bundle).verdict(latest_rules=latest_rules)


def render(bundle: Bundle) -> str:
    """The Markdown report."""
    return render_report(bundle, check(bundle))


def save(bundle: Bundle, folder: Path | str) -> Verdict:
    """Write bundle.json, report.md and any images into a folder, and return the verdict that the report shows."""
    verdict = check(bundle)
    write_bundle(Path(folder), bundle, {REPORT_FILE: render_report(bundle, verdict).encode()})
    return verdict
