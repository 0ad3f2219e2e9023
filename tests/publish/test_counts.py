"""The figures, the marks and the Tasks page agree on what passed."""

import re
import shutil
from pathlib import Path

import pytest

from tests.publish.world import add_bundle, two_releases
from tests.tracked_run import TrackedRun

EXAMPLES = Path(__file__).parents[2] / "evidence"


@pytest.fixture
def pages(cli, tmp_path):
    def read(address=""):
        assert cli("site", "evidence", "--pages", "docs", "--allow-inconsistent").code == 0
        return (tmp_path / "docs" / address / "index.md").read_text("utf-8")

    return read


def figures(page):
    return {words: int(number) for number, words in re.findall(r"<b>(\d+)</b> ([^<]+)", page)}


def marks(page, words):
    row = next(line for line in page.splitlines() if line.startswith("|") and words in line.partition("<span")[0])
    return re.findall(r"rp-pill[^>]*>. ([^<]+)", row)


def sign_off(root, decision):
    signoff = f"{{task: totals, by: qa, decision: {decision}}}"
    (root / "reporter.yaml").write_text(f"releases: [{{name: v1, signoffs: [{signoff}]}}]")


def test_the_figures_add_up_and_count_only_a_real_pass(pages, tmp_path):
    evidence = two_releases(tmp_path)
    for untested_or_rejected in ("llm-task", "proposal-veto", "worker-smoke"):
        (evidence / untested_or_rejected).mkdir()
        shutil.copy(EXAMPLES / untested_or_rejected / "bundle.json", evidence / untested_or_rejected)
    index = pages()
    others = {"failed, and say so": 1, "rejected": 1, "doubted or unknown": 1, "inconsistent": 0}
    assert figures(index) == {"current reports": 6, "passed": 2, "sound, with no test": 1, **others}
    assert "not counted: 1 superseded." in index
    assert len(re.findall(r"rp-pill[^>]*>. pass<", index)) == 2
    assert marks(index, "llm-task") == ["consistent", "doubted"]


@pytest.mark.parametrize(("review", "signoff"), [("accepted", "rejected"), ("rejected", "accepted")])
def test_a_sign_off_replaces_the_reports_own_review(cli, pages, tmp_path, review, signoff):
    run = TrackedRun.honest(tmp_path / "raw").reviewed(review).save()
    (run / "evidence.yaml").write_text("sources: [session.jsonl, events.jsonl]\ntask: totals\nrelease: v1\n")
    cli("report", run, "-o", "evidence/run")
    sign_off(tmp_path, signoff)
    index, passed = pages(), signoff == "accepted"
    assert figures(index)["passed"] == passed
    assert marks(index, "reports/run/") == ["consistent", "pass" if passed else "doubted", signoff]


def test_a_task_stands_as_in_the_newest_release_that_has_it(pages, tmp_path):
    (tmp_path / "reporter.yaml").write_text("releases: [{name: v1}, {name: v2, required_tasks: [tax, refunds]}]")
    runs = [("totals", "v2", True), ("totals", "v1", False), ("tax", "v1", False)]
    runs += [("fees", "v1", True), ("fees", "v2", False), ("loose", "null", False)]
    for day, (task, release, failing) in enumerate(runs, start=1):
        add_bundle(tmp_path, f"run{day}", f"task: {task}\nrelease: {release}\ndate: 2026-06-0{day}", failing=failing)
    tasks = pages("tasks")
    assert {task: marks(tasks, task) for task in ("totals", "tax", "refunds", "fees", "loose")} == {
        "totals": ["not passed"],
        "tax": ["missing"],
        "refunds": ["missing"],
        "fees": ["awaiting review"],
        "loose": ["pass"],
    }


def test_a_task_whose_inconsistent_report_still_blocks_is_not_shown_as_ready(pages, tmp_path):
    manifest = "task: totals\nrelease: v1\ndate: 2026-06-0"
    add_bundle(tmp_path, "false", f"{manifest}1", failing=True, closing="All tests pass.")
    add_bundle(tmp_path, "later", f"{manifest}2")
    sign_off(tmp_path, "accepted")
    assert (marks(pages(), "[v1]"), marks(pages("tasks"), "totals")) == (["no"], ["inconsistent"])
