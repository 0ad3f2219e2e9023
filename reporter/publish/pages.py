"""Writes the Markdown pages of a validation site."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from reporter.checks.release.release_log import ReleaseLog
from reporter.checks.release.releases import ReleaseStanding
from reporter.checks.release.standings import standings
from reporter.checks.release.summary import Summary
from reporter.model.bundle import SIGNATURE_FILE
from reporter.model.config import RepoConfig
from reporter.publish.addresses import Addresses
from reporter.publish.cache import Cache
from reporter.publish.listing import Listing
from reporter.publish.releases import overview_pages
from reporter.publish.reports import Reports
from reporter.render import wording
from reporter.render.escape import Markdown, text
from reporter.render.templating import TEMPLATES, environment
from reporter.storage.located import BundleFile

DEFAULT_NAME = "Validation reports"

_ASSETS = ("reporter.css", "reporter.js", "search.js", "iframe-worker.js")
_TONES = {
    "good": ("✓", {"consistent", "pass", "accepted", "ready", "tested", "mended", "yes"}),
    "bad": ("✗", {"inconsistent", "fail", "failed", "rejected", "missing", "not passed", "no", "error"}),
    "wait": ("!", {"pending", "awaiting review", "not yet", "warning", "cannot tell", "doubted", "waived"}),
}
_PAGE = "index.md"


@dataclass(frozen=True)
class Look:
    """What the user may choose about the pages."""

    name: str = DEFAULT_NAME
    templates: Path | None = None
    standalone: bool = True
    """False for pages that go into a site of the user's, whose navigation must stay."""


def tone(state: str) -> str:
    return next((name for name, (_, states) in _TONES.items() if state in states), "plain")


def pill(state: str | None, like: str | None = None) -> Markdown:
    """A status as a word with a sign, so that colour is never the only cue. It may take another's tone."""
    if not state:
        return Markdown("")
    shade = tone(like or state)
    sign = _TONES[shade][0] if shade in _TONES else "·"
    return Markdown(f'<span class="rp-pill rp-{shade}">{sign} {text(state)}</span>')


class Pages:
    """Add the bundles one by one, so that only their summaries stay in memory; then finish."""

    def __init__(self, folder: Path, config: RepoConfig, look: Look, cache: Cache) -> None:
        self.summaries: list[Summary] = []
        self._judged_again: list[Summary] = []
        self._folder, self._config, self._look = folder, config, look
        self._jinja = environment(look.templates)
        self._addresses = Addresses()
        self._headline_tones: dict[str, str] = {}
        self._doubted: set[str] = set()
        self._reports = Reports(config, look.templates, cache)

    def add(self, located: BundleFile) -> None:
        """If it fails, nothing of the bundle is left behind."""
        report, files = self._reports.read(located)
        if located.only_for:
            self._judged_again.append(report.summary)
            return
        self.summaries.append(report.summary)
        self._headline_tones[located.name] = report.tone
        if report.is_doubted:
            self._doubted.add(located.name)
        folder = self._folder / self._addresses.folder("reports", located.name)
        for name, data in {_PAGE: report.body.encode(), **files}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)

    def releases(self, logs: Sequence[ReleaseLog]) -> list[ReleaseStanding]:
        return standings([*self.summaries, *self._judged_again], self._config, logs)

    def finish(self, releases: Sequence[ReleaseStanding], retold: Mapping[str, str]) -> None:
        listing = Listing(self.summaries, releases, self._doubted, retold)
        shared = {"listing": listing, "releases": releases[::-1]}
        for summary in self.summaries:
            self._write_report(summary, shared)
        for address, template, variables in overview_pages(listing, releases, self._addresses):
            self._write(address, template, shared, **variables)
        for asset in _ASSETS:
            self._copy_asset(asset)

    def _copy_asset(self, name: str) -> None:
        places = (root / "site" / "assets" / name for root in (self._look.templates, TEMPLATES) if root)
        (self._folder / "assets").mkdir(exist_ok=True)
        shutil.copyfile(next(place for place in places if place.is_file()), self._folder / "assets" / name)

    def _write_report(self, summary: Summary, shared: Mapping[str, object]) -> None:
        address = self._addresses.folder("reports", summary.name)
        body = self._folder / address / _PAGE
        top, _, rest = body.read_bytes().decode().partition("\n\n## ")
        signed = (body.parent / SIGNATURE_FILE).exists()
        self._write(
            address, "report", shared, report=summary, top=Markdown(top), rest=Markdown(f"## {rest}"), signed=signed
        )

    def _write(self, address: str, template: str, shared: Mapping[str, object], **variables: object) -> None:
        root = "../" * len(Path(address).parts)

        def link(kind: str) -> Callable[..., Markdown]:
            return lambda name, file="index.md": Markdown(f"{root}{self._addresses.folder(kind, name)}/{file}")

        page = self._jinja.get_template(f"site/{template}.md.j2").render(
            {**shared, **variables},
            root=Markdown(root),
            look=self._look,
            pill=pill,
            tone=tone,
            headline_tones=self._headline_tones,
            test_counts=wording.totals,
            report_link=link("reports"),
            release_link=link("releases"),
            task_link=link("tasks"),
        )
        (self._folder / address).mkdir(parents=True, exist_ok=True)
        (self._folder / address / _PAGE).write_bytes(page.encode())
