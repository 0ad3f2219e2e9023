"""Renders a page's folds and long lists with a native CommonMark engine, which our Markdown is written for as well.

They are most of the site, and MkDocs's own engine would spend most of the build on them. It keeps the rest of the
page, and any block with a link that does not plainly name a file of the site. So the build is as strict as ever.
"""

import posixpath
import re
from collections.abc import Iterator

import pyromark
from markdown.extensions.toc import slugify, strip_tags, unique  # type: ignore[import-untyped]
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

_STRUCTURE = re.compile(
    r"""^(?: (?P<fence>`{3,}+|~{3,}+) .*? ^(?P=fence)[`~]*$
          | (?P<list><div\ class="rp-table\b .*? ^</div>$)
          | (?P<opens><details\b)
          | (?P<closes></details>$) )""",
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
_ADDRESS = re.compile(r'(<(?:a href|img src)=")([^"#][^"]*)')
_MARKDOWN_INSIDE = re.compile(r'(<\w+[^<>]*) markdown="1"')
_PLACE = re.compile(r'<div data-block="(\d+)"></div>')
_HEADING = re.compile(r"<h(\d)>(.*?)</h\1>")
_ANCHOR = re.compile(r'<\w+ (?:[^<>]* )?id="([^"]+)"')
_CITATION = re.compile(r'<a href="#([^"]+)"')


class Blocks(BasePlugin):  # type: ignore[no-untyped-call, type-arg]
    def __init__(self) -> None:
        self._rendered: list[str] = []

    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        self._rendered, parts, done = [], [], 0
        for start, end in _outermost_blocks(markdown):
            html = pyromark.html(markdown[start:end], options=pyromark.Options.ENABLE_TABLES)
            if linked := _with_built_addresses(html, page, files):
                parts += [markdown[done:start], f'<div data-block="{len(self._rendered)}"></div>']
                self._rendered.append(_MARKDOWN_INSIDE.sub(r"\1", linked))
                done = end
        return "".join([*parts, markdown[done:]])

    @event_priority(50)
    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        blocks = "".join(self._rendered)
        anchors = page.present_anchor_ids = {*(page.present_anchor_ids or ()), *_ANCHOR.findall(blocks)}
        if page.links_to_anchors is not None:
            cited = {anchor: f"#{anchor}" for anchor in _CITATION.findall(blocks)}
            page.links_to_anchors.setdefault(page.file, {}).update(cited)

        def with_anchor(heading: re.Match[str]) -> str:
            anchor = unique(slugify(strip_tags(heading[2]), "-"), anchors)
            return f'<h{heading[1]} id="{anchor}">{heading[2]}</h{heading[1]}>'

        return _PLACE.sub(lambda place: _HEADING.sub(with_anchor, self._rendered[int(place[1])]), html)


def _with_built_addresses(html: str, page: Page, files: Files) -> str | None:
    folder, built = posixpath.dirname(page.file.src_uri), {}
    for address in {address for _, address in _ADDRESS.findall(html)}:
        if not (file := files.get_file_from_path(posixpath.normpath(posixpath.join(folder, address)))):
            return None
        built[address] = file.url_relative_to(page.file)
    return _ADDRESS.sub(lambda found: found[1] + built[found[2]], html)


def _outermost_blocks(markdown: str) -> Iterator[tuple[int, int]]:
    """Captured text in a code fence opens and closes none."""
    opened: list[int] = []
    for found in _STRUCTURE.finditer(markdown):
        if found["list"] and not opened:
            yield found.span()
        elif found["opens"]:
            opened.append(found.start())
        elif found["closes"] and opened:
            start = opened.pop()
            if not opened:
                yield start, found.end()
