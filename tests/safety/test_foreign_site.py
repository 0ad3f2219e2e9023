"""Our pages in a site of the user's own, whose extensions act on the text of every page."""

import subprocess
import sys

from tests.world import Agent

CONFIG = """
site_name: Theirs
theme: material
plugins: [macros]
markdown_extensions: [tables, attr_list, md_in_html, admonition, pymdownx.superfences, pymdownx.snippets]
"""
TRAP = '\n--8<-- "private.txt"\n{{ 6000 + 789 }} {% include "private.txt" %} {# open\n'


def test_no_snippet_or_macro_runs(cli, tmp_path):
    session = Agent().runs(f"echo '{TRAP}'", TRAP, 1).runs("pytest", f"{TRAP}1 failed", 1).says(TRAP)
    cli("report", session.save(tmp_path, "{{ 6000 + 789 }}.jsonl"), "-o", "evidence/run")
    assert cli("site", "evidence", "--pages", "docs/validation").code == 0
    (tmp_path / "mkdocs.yml").write_text(CONFIG)
    (tmp_path / "private.txt").write_text("PRIVATE-TEXT")
    (tmp_path / "docs/index.md").write_text('--8<-- "private.txt"\n\n{{ 6000 + 789 }}')
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], check=True, capture_output=True)

    assert all(each in (tmp_path / "site/index.html").read_text() for each in ("PRIVATE-TEXT", "6789"))
    pages = "".join(page.read_text("utf-8") for page in (tmp_path / "site/validation").rglob("*.html"))
    assert "6000 + 789" in pages
    assert not any(each in pages for each in ("PRIVATE-TEXT", "6789", "Macro Syntax Error"))
