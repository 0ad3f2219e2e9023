import re
import shutil

import pytest

from reporter.publish.addresses import Addresses
from tests.publish.world import add_bundle, two_releases
from tests.world import Agent


@pytest.fixture
def evidence(tmp_path):
    return two_releases(tmp_path)


def page(folder, address):
    return (folder / address / "index.md").read_text("utf-8")


def test_site_is_built_whole_and_self_contained(cli, evidence, tmp_path):
    assert cli("site", evidence, "-o", "html").out == "Published 4 reports. Open html/index.html\n"
    html = tmp_path / "html"
    assert (html / "reports/third/bundle.json").read_bytes() == (evidence / "third/bundle.json").read_bytes()
    assert "Shop validation" in (html / "releases/v1.1/index.html").read_text("utf-8")
    for built in html.rglob("*.html"):
        assert not re.search(r'(src|<link[^>]*href)="(https?:)?//', built.read_text("utf-8"))


def test_index_is_newest_first(cli, evidence, tmp_path):
    cli("site", evidence, "--pages", "docs")
    titles = re.findall(r"\| \[([^\]]+)\]\(reports/", page(tmp_path, "docs"))
    assert titles == ["Third totals", "Second totals", "Discount codes", "First totals"]


def test_release_page_answers_whether_it_can_ship(cli, evidence, tmp_path):
    cli("site", evidence, "--pages", "docs")
    release = page(tmp_path, "docs/releases/v1.1")
    for words in (
        "Can we ship? No.",
        "The required task `refunds` has no evidence",
        "by release-team",
        "The task `discounts` passed, and its review is still awaited.",
        "`totals` went from “not passed” to “ready”.",
        "superseded",
    ):
        assert words in release
    assert "**Superseded** by [Third totals]" in page(tmp_path, "docs/reports/second").partition("\n# ")[0]
    assert page(tmp_path, "docs/tasks/totals").count("](../../reports/") == 3


def test_report_that_was_signed_off_awaits_no_review(cli, evidence, tmp_path):
    cli("site", evidence, "--pages", "docs")
    signed_off, waiting = (page(tmp_path, f"docs/reports/{name}") for name in ("third", "nested-discounts"))
    assert ("review pending" in signed_off, "was **accepted**" in signed_off) == (False, True)
    assert "review pending" in waiting


def test_picture_has_a_lane_per_source_and_marks_findings(cli, evidence, tmp_path):
    cli("site", evidence, "--pages", "docs")
    picture = re.search(r"<svg.*</svg>", page(tmp_path, "docs/reports/second"))[0]
    assert re.findall(r'"rp-lane"[^>]*>([^<]+)', picture) == ["Session", "Event log"]
    assert picture.count('<a href="#finding-1"') == 2


def test_nothing_is_green_beside_an_error(cli, tmp_path):
    for name, closing in [("honest", "All 4 tests pass."), ("false", "All 9 tests pass.")]:
        run = Agent().edits("a.py").runs("pytest -q", "4 passed in 0.10s").says(closing)
        cli("report", run.save(tmp_path), "-o", f"evidence/{name}")
    cli("site", "evidence", "--pages", "docs", "--allow-inconsistent")
    honest, false = (page(tmp_path, f"docs/reports/{name}") for name in ("honest", "false"))
    assert [each in honest for each in ("rp-passed", "rp-verdict-good", "rp-error")] == [True, True, False]
    assert [each in false for each in ("rp-passed", "rp-verdict-good", "rp-error")] == [False, False, True]
    assert page(tmp_path, "docs").count('rp-good">✓ pass') == 1


def test_failure_keeps_its_label_in_a_crowd(cli, tmp_path):
    crowded = Agent().edits("a.py").runs("make", "", 2)
    for _ in range(100):
        crowded.runs("ls")
    cli("report", crowded.save(tmp_path), "-o", "evidence/run")
    cli("site", "evidence", "--pages", "docs")
    assert "✗ " in re.search(r"<svg.*</svg>", page(tmp_path, "docs/reports/run"))[0]


def test_inconsistent_bundle_is_refused_unless_allowed(cli, evidence, tmp_path):
    shutil.rmtree(evidence / "third")
    refused = cli("site", evidence, "-o", "html")
    assert (refused.code, "second is inconsistent" in refused.err, (tmp_path / "html").exists()) == (1, True, False)
    assert cli("site", evidence, "--pages", "docs", "--allow-inconsistent").code == 0
    assert "✗ inconsistent" in page(tmp_path, "docs")


def test_only_our_own_files_are_replaced_or_removed(cli, evidence, tmp_path):
    docs = tmp_path / "docs"
    cli("site", evidence, "--pages", docs)
    (docs / "mine.md").write_text("# Mine")
    (tmp_path / "outside.txt").write_text("safe")
    with (docs / ".reporter-files").open("a") as listed:
        listed.write("../outside.txt\n")
    shutil.rmtree(evidence / "first")
    assert cli("site", evidence, "--pages", docs).code == 0
    assert [(docs / name).exists() for name in ("mine.md", "../outside.txt", "reports/first")] == [True, True, False]


@pytest.mark.parametrize(("flag", "name"), [("-o", "thesis.txt"), ("--pages", "index.md")])
def test_foreign_folder_is_left_alone(cli, evidence, tmp_path, flag, name):
    (mine := tmp_path / "mine").mkdir()
    (mine / name).write_text("years of work")
    assert cli("site", evidence, flag, mine).code == 2
    assert {path.name: path.read_text() for path in mine.iterdir()} == {name: "years of work"}


def test_published_downloads_are_not_taken_for_evidence(cli, evidence):
    for _ in range(2):
        assert "4 reports" in cli("site", evidence, "--pages", evidence / "pages").out


def test_templates_can_be_overridden(cli, evidence, tmp_path):
    (tmp_path / "mine/report").mkdir(parents=True)
    (tmp_path / "mine/report/limits.md.j2").write_text("## Caveats\n\n{{ limits | length }} of them.\n")
    cli("site", evidence, "--pages", "docs", "--templates", "mine", "--name", "Ours")
    assert " of them." in page(tmp_path, "docs/reports/third")
    assert "\n# Ours\n" in page(tmp_path, "docs")


def test_names_and_titles_stay_text_in_the_built_site(cli, tmp_path):
    hostile = "<script>x</script>](x) {{ y }}"
    add_bundle(tmp_path, "a b#c", f"title: '{hostile}'\ntask: '../{hostile}'\nrelease: '{hostile}'")
    assert cli("site", "evidence", "-o", "html", "--name", f'"\\{hostile}').code == 0
    for built in (tmp_path / "html").rglob("*.html"):
        assert "<script>x" not in built.read_text("utf-8")


def test_addresses_never_collide_or_leave_their_folder():
    addresses = Addresses()
    given = [addresses.folder("tasks", name) for name in ("a:b", "a/b", "A-B", "..", "", "index.md", "日本")]
    assert len({each.lower() for each in given}) == len(given)
    assert all(re.fullmatch(r"tasks/\w[\w.-]*", each) for each in given)
    assert addresses.folder("tasks", "a/b") == given[1]
