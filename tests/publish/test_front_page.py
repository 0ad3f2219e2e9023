import re

from tests.releases.conftest import forge, project, run  # noqa: F401
from tests.releases.project import SETTINGS


def test_it_opens_with_the_releases_that_are_judged(project):  # noqa: F811
    project.change("Leave the old tags alone", {"reporter.yaml": f"{SETTINGS}releases_after: v1.0.1\n"}).tag("v1.0.1")
    for number in (1, 2):
        project.squash(project.work(("Mend", project.rate(number, 100))), f"Mend rate {number}")
    project.change("Hotfix", {"src/hotfix.py": "on = True\n"}).tag("v1.1.0")
    pages = project.pages()
    first_row = next(line for line in pages["."].splitlines() if line.startswith("| ["))
    assert all(words in first_row for words in ("[v1.1.0]", "✗ no", "Hotfix", "2 tested", "1 without evidence"))
    assert re.findall(r'rp-(\w+)" style="flex-grow: (\d)', first_row) == [("good", "2"), ("bad", "1")]
    assert ("v1.0.0" in pages["."], "v1.0.0" in pages["releases"]) == (False, True)
    assert project.reporter("site", "-o", project.root.parent / "html").code == 0
