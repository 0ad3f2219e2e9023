"""The quick way to render folds and lists gives the page that MkDocs would, and fails the build as it would."""

from html.parser import HTMLParser
from pathlib import Path

import pytest

from reporter import api
from reporter.model.errors import ReporterError
from reporter.publish import build
from reporter.publish.blocks import Blocks
from reporter.publish.cache import Cache
from reporter.publish.pages import Look
from reporter.publish.site import publish
from reporter.storage.config import load_config
from tests.world import Agent

EXAMPLES = Path(__file__).parents[2] / "evidence"
HOSTILE = '</details>\n<details markdown="1">\n```\n<div data-block="0"></div>\n<h3>x</h3> <script>x</script> [a](b.md)'


class Reading(HTMLParser):
    """What a reader gets of an article: its elements, anchors, links and words."""

    def __init__(self, file):
        super().__init__()
        self.parts = []
        html = file.read_text("utf-8").partition("<article")[2].partition("</article>")[0]
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        if ("class", "headerlink") not in attrs:
            self.parts.append((tag, sorted(each for each in attrs if each[0] in ("id", "href", "class", "markdown"))))

    def handle_data(self, data):
        self.parts += data.replace("¶", "").split()


def test_pages_read_as_mkdocs_alone_renders_them(tmp_path, monkeypatch):
    for example in EXAMPLES.glob("*/bundle.json"):
        api.save(api.load(example), tmp_path / "evidence" / example.parent.name)
    session = Agent().runs(f"pytest # {HOSTILE}", f"{HOSTILE}\n1 failed in 0.1s", 1).says(f"All tests pass. {HOSTILE}")
    api.save(api.collect(session.save(tmp_path)), tmp_path / "evidence/hostile")

    def built(name):
        root = tmp_path / name
        publish(tmp_path / "evidence", root, load_config(tmp_path), Look(), allow_inconsistent=True)
        return {each.relative_to(root): Reading(each).parts for each in root.rglob("index.html")}

    quick = built("quick")
    monkeypatch.delattr(Blocks, "on_page_markdown")
    plain = built("plain")
    assert len(plain) > 3
    for name, parts in plain.items():
        assert quick[name] == parts, name


@pytest.mark.parametrize(("link", "holds"), [("#here", True), ("#a-title", True), ("#gone", False), ("gone.md", False)])
def test_link_in_a_fold_is_checked(tmp_path, link, holds):
    (tmp_path / "docs").mkdir()
    fold = f'<details markdown="1">\n<summary><a id="here"></a>S</summary>\n\n### A title\n\n[x]({link})\n\n</details>'
    (tmp_path / "docs/index.md").write_text(f"# T\n\n[y](#here)\n\n{fold}\n")
    if holds:
        build.build(tmp_path, Look(), Cache(tmp_path, None))
        assert f'<a href="{link}">x</a>' in (tmp_path / "site/index.html").read_text("utf-8")
    else:
        with pytest.raises(ReporterError, match="gone"):
            build.build(tmp_path, Look(), Cache(tmp_path, None))
