"""`check --release`: only that release's current bundles count, and its required tasks must have passed."""

from collections.abc import Iterable
from pathlib import Path

from reporter.checks.repository.releases import counts_towards, release_findings
from reporter.model.config import CONFIG_FILE, RepoConfig
from reporter.render.results import Checked, Result
from reporter.workflows.check.settings import Setting


def release_results(name: str, results: Iterable[Result], setting: Setting | None, *, strict: bool) -> list[Result]:
    """An unreadable bundle stays, since it may belong to the release."""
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
