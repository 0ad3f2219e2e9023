"""What the page, the notes and the check say, also in a clone that lacks something."""

import subprocess
from datetime import date

import pytest
from markdown_it import MarkdownIt

from reporter.checks.release.release_log import ReleasedChange, ReleaseLog
from reporter.checks.release.standings import standing_of
from reporter.model.config import RepoConfig
from reporter.render.release import release_notes
from tests.forge import FIX, Clone
from tests.releases.project import SETTINGS

TAX = {"src/tax.py": "rate = 2\n"}
LISTED = "releases: [{name: v1.1.0, required_tasks: [totals]}]\n"


def clone_of(project, *options):
    root = project.root.parent / "ci"
    subprocess.run(["git", "clone", "-q", *options, project.root.as_uri(), root], check=True)
    return Clone(root)


def test_the_page_the_notes_and_the_check_agree(project):
    project.squash(project.work(("Fix", FIX)), "Fix").tag("v1.1.0").change("Hotfix", TAX).tag("v1.2.0")
    project.change("Later", {"src/cart.py": "total = 2\n"}).work(("Idea", {"src/idea.py": "x = 1\n"}))
    project.squash(project.work(("Explain", {"README.md": "# Better\n"})), "Explain")
    pages = project.change("Untested", {"src/cart.py": "total = 3\n"}).pages()
    for name, answer in {"v1.0.0": "No", "v1.1.0": "Yes", "v1.2.0": "No", "Unreleased": "No"}.items():
        check, notes = project.reporter("check", "--release", name), project.reporter("render", "--release", name)
        assert (check.code, notes.code) == (answer == "No", 0)
        assert all(f"Can we ship? {answer}." in each for each in (pages[f"releases/{name}"], check.out, notes.out))
    page = pages["releases/v1.2.0"]
    assert page.index("Can we ship") < page.index("Hotfix") < page.index("--against v1.1.0") < page.index("## Changes")
    assert pages["."].count("not merged</span>") == 1
    assert project.reporter("check").out.count("(not merged)") == 1


def test_subjects_and_tag_names_are_redacted_and_stay_text(project):
    secret = "gh" + "p_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hI6"
    name = "v2<img/src=x>|`"
    project.change(f"Use {secret} | <script>x</script> [a](b) @team {{{{ y }}}} \x1b[2J", TAX).tag(name)
    outputs = [project.reporter(*each, "--release", name).out for each in (["check"], ["check", "--format=json"])]
    written = [project.reporter("render", "--release", name).out, *project.pages().values()]
    assert not [each for each in (*outputs, *written) if secret in each or "\x1b" in each]
    for html in map(MarkdownIt("commonmark").enable("table").render, written):
        assert not any(each in html for each in ("<script>x", "<img", 'href="b"'))
    assert not any("{{" in each for each in written)


@pytest.mark.parametrize(
    ("options", "code", "advice"),
    [(["--depth=1"], 2, "--unshallow"), (["--no-tags"], 2, "git fetch --tags"), ([], 1, "reporter fetch")],
)
def test_a_clone_that_lacks_something_says_what_to_fetch(project, run, options, code, advice):
    ci = clone_of(project.squash(project.work(("Fix", FIX)), "Fix").tag("v1.1.0"), *options)
    if options:
        run(ci, "fetch")
    done = run(ci, "check", "--release", "v1.1.0")
    assert (done.code, advice in done.out + done.err) == (code, True)
    assert advice in run(ci, "site", "--pages", "../pages").err
    pages = [each.read_text("utf-8") for each in (ci.root.parent / "pages/releases").glob("*/index.md")]
    assert pages
    assert all(advice in each and "ship? Yes" not in each for each in pages)


def test_a_run_of_its_own_does_not_stand_in_for_a_fetch(project, run):
    ci = clone_of(project.change("Hotfix", TAX).tag("v1.1.0")).tested()
    assert run(ci, "report", "--branch", *ci.captures).code == 0
    assert "Not yet" in run(ci, "check", "--release", "v1.1.0").out
    assert run(ci, "fetch").code == 0
    assert "ship? Yes" in run(ci, "check", "--release", "v1.1.0").out


def test_the_first_release_gets_a_run_of_its_own(project):
    found = project.test(against=None).release("v1.0.0")
    assert (found["answer"], found["previous"], len(found["changes"])) == ("yes", None, 2)


@pytest.mark.parametrize(("settings", "answer"), [(SETTINGS, "no"), ("require_evidence: [src/]\n", "yes")])
def test_a_listed_release_is_held_against_its_tag_only_with_release_tags(project, settings, answer):
    (project.root.parent / "evidence.yaml").write_text(
        f"task: totals\nrelease: v1.1.0\nsources: [{project.tested().captures[0].name}]\n"
    )
    assert project.reporter("report", "../evidence.yaml", "-o", "evidence/totals").code == 0
    project.change("List it", {"reporter.yaml": settings + LISTED})
    assert project.release()["answer"] == ("not yet" if settings == SETTINGS else "yes")
    found = project.change("Hotfix", TAX).tag("v1.1.0").release()
    assert (found["answer"], found["tasks"][0]["state"]) == (answer, "ready")
    assert f"ship? {answer.capitalize()}." in project.pages("evidence")["releases/v1.1.0"]


def test_notes_are_made_to_fit():
    changes = [ReleasedChange("commit", f"{n:040x}", f"Change {n}", date(2026, 1, 1), (), ("a",)) for n in range(300)]
    standing = standing_of("v1", [], RepoConfig(), [ReleaseLog("v1", True, "a" * 40, changes=tuple(changes))])
    notes = release_notes(standing, 12_000)
    assert len(notes) <= 12_000 < len(release_notes(standing))
    assert "earlier changes are not listed" in notes


def test_runs_that_are_judged_together_share_a_row(project):
    project.squash(project.work(("Fix", FIX)), "Fix").tag("v1.1.0").test(against=None)
    index = project.pages()["."]
    assert (index.count("✓ pass"), index.count(f"includes [{project.entry.name}]")) == (2, 1)


def test_a_releases_own_run_is_named_after_it_and_a_branchs_after_its_commit(project):
    project.squash(project.work(("Fix", FIX)), "Fix")
    branch = project.entry.name
    pages = project.change("Hotfix", TAX).tag("v1.1.0").test(against=None).pages()
    assert "\n# v1.1.0 as a whole\n" in pages[f"reports/{project.entry.name}"]
    assert "\n# Fix\n" in pages[f"reports/{branch}"]
    assert "[v1.1.0 as a whole](" in pages["."]


@pytest.mark.parametrize(("before", "rows"), [("push", 1), ("tag", 2), ("own run", 2)])
def test_a_merge_that_is_pushed_with_direct_work_shares_its_row(project, before, rows):
    start = project.head()
    project.merge(project.work(("Fix", FIX)), "Merge the fix")
    branch = project.entry.name
    if before == "tag":
        project.tag("v1.0.1")
    project.change("Hotfix", TAX).tag("v1.1.0").tested().store_report("v1.0.0" if before == "own run" else start)
    index = project.pages()["."]
    assert (index.count("✓ pass"), f"includes [{branch}]" in index) == (rows, rows == 1)
