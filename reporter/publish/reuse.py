"""Has MkDocs build only the pages that changed, and keeps each page's text for the search index.

It is handed to the build and not named in the config, so the project stays one that any generator builds.
"""

import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

from reporter.publish.cache import Cache
from reporter.publish.search import PageText, page_text

_LINK = re.compile(r'(?:href|src)="([^"#:]+)')


@dataclass(frozen=True)
class BuiltPage:
    html: str
    text: PageText
    anchors: list[str]
    links: list[str]
    """The site's files that it leads to. If one is gone, the page is built again, for the strict build to refuse."""


class Reuse(BasePlugin):  # type: ignore[no-untyped-call, type-arg]
    """With `independent`, a page depends on nothing but its own Markdown and the config, and so can be reused."""

    def __init__(self, cache: Cache, settings: str, *, independent: bool) -> None:
        self._cache, self._settings, self._independent = cache, settings, independent
        self._addresses: set[str] = set()
        self._keys: dict[str, str] = {}
        self.texts: dict[str, PageText] = {}

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        self._addresses = {file.dest_uri for file in files}
        if not self._independent:
            return
        in_navigation = {name for item in config.nav or () for name in item.values()}
        for file in (page for page in files.documentation_pages() if page.src_uri not in in_navigation):
            key = self._keys[file.src_uri] = self._cache.key(self._settings, file.src_uri, file.content_bytes)
            if (built := self._cache.get(key, BuiltPage)) and self._addresses.issuperset(built.links):
                self._restore(file, built, config)

    def _restore(self, file: File, built: BuiltPage, config: MkDocsConfig) -> None:
        file.inclusion = InclusionLevel.EXCLUDED  # Links to it are still resolved and checked.
        Page(None, file, config).present_anchor_ids = set(built.anchors)
        self.texts[file.url] = built.text
        Path(file.abs_dest_path).parent.mkdir(parents=True, exist_ok=True)
        Path(file.abs_dest_path).write_bytes(built.html.encode())

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        self.texts[page.url] = page_text(str(page.title), html)
        page.meta["search"] = {"exclude": True}  # The search plugin would parse all of it again.

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> None:
        # An anchor on another page is checked only while this one is built.
        if (key := self._keys.get(page.file.src_uri)) and set(page.links_to_anchors or ()) <= {page.file}:
            folder = posixpath.dirname(page.file.dest_uri)
            links = {posixpath.normpath(f"{folder}/{link}") for link in _LINK.findall(page.content or "")}
            anchors = sorted(page.present_anchor_ids or ())
            self._cache.put(key, BuiltPage(output, self.texts[page.url], anchors, sorted(links & self._addresses)))
