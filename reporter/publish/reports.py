"""What the site takes from one bundle, worked out once and then kept in the cache."""

import base64
import gzip
from dataclasses import dataclass, replace
from pathlib import Path

from reporter.checks.judge import judge
from reporter.checks.release.standings import standings
from reporter.checks.release.summary import Summary
from reporter.checks.settings import Settings
from reporter.model.bundle import BUNDLE_FILE, SIGNATURE_FILE
from reporter.model.config import RepoConfig
from reporter.publish.cache import Cache
from reporter.publish.picture import picture
from reporter.render.headline import headline
from reporter.render.lead import Tone, is_doubted_pass
from reporter.render.report import render_report
from reporter.render.summary import summarise
from reporter.render.templating import environment
from reporter.storage.images import checked_images
from reporter.storage.located import BundleFile


@dataclass(frozen=True)
class Rendered:
    summary: Summary
    tone: Tone
    is_doubted: bool
    """Its headline does not trust its pass. The review is left aside, since a sign-off may replace that."""
    body: str
    has_images: bool


class Reports:
    def __init__(self, config: RepoConfig, templates: Path | None, cache: Cache) -> None:
        self._config, self._templates, self._cache = config, templates, cache
        self._settings = config.model_dump_json()
        if templates:  # The cache's keys name the templates as they are now, not as this process once compiled them.
            environment.cache_clear()

    def read(self, located: BundleFile) -> tuple[Rendered, dict[str, bytes]]:
        """The report, and the files that go beside its page."""
        data = located.load().data if located.problem else located.file.read_bytes()
        key = self._cache.key(self._settings, repr(replace(located, file=Path())), data)
        if not (rendered := self._cache.get(key, Rendered)):
            rendered = self._render(located)
            if not rendered.has_images:  # They lie beside the bundle, so its bytes do not say all.
                self._cache.put(key, rendered)
        files, signature = {BUNDLE_FILE: data}, located.file.with_name(SIGNATURE_FILE)
        if signature.is_file() and not signature.is_symlink():
            files[SIGNATURE_FILE] = signature.read_bytes()
        files |= {f"{name}.js": _download_script(download) for name, download in files.items()}
        if rendered.has_images:
            files |= checked_images(located.load())
        return rendered, files

    def _render(self, located: BundleFile) -> Rendered:
        bundle, config = located.load(), self._config
        verdict = judge(bundle, Settings.of([located.config or config], located.waivers, stored=located.stored))
        summary = summarise(located, bundle, verdict)
        unreviewed = replace(verdict, acceptance_signals=[])
        tone = headline(unreviewed).tone
        is_doubted = is_doubted_pass(verdict.outcome, tone)
        if verdict.acceptance == "pending" and _is_signed_off(summary, config):  # The page's banner tells of that.
            verdict = unreviewed
        drawing = picture(verdict, environment(self._templates))
        body = render_report(bundle, verdict, self._templates, drawing, located.title)
        tone = headline(verdict).tone if verdict.acceptance else tone
        return Rendered(summary, tone, is_doubted, body, bool(bundle.declarations.images))


def _is_signed_off(summary: Summary, config: RepoConfig) -> bool:
    return any(task.latest and task.signoff for release in standings([summary], config) for task in release.tasks)


def _download_script(data: bytes) -> bytes:
    """A page on file:// can neither read nor download the file beside it, but it can load a script."""
    return b'document.currentScript.dataset.gzip = "%b";\n' % base64.b64encode(gzip.compress(data, 3, mtime=0))
