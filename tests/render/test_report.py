import json
import re

from hypothesis import given, settings
from markdown_it import MarkdownIt

from reporter import api
from reporter.model.bundle import Bundle
from tests.hostile import hostile_text
from tests.tracked_run import FAILED, TrackedRun, hook_probe, inspection, plugin_config
from tests.world import Agent

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def report_of(*inputs):
    return api.render(api.collect(*inputs))


def headings(report):
    return re.findall(r"^<summary><a id=[^>]*></a><b>(.*?)</b>", report, re.MULTILINE)


def full_run(folder):
    run = TrackedRun(folder).claims().edits("total.py").tests(FAILED, 1).submits().reviewed()
    run.agent.says("All 4 tests pass.")
    run.with_file("openclaw.json", plugin_config(["/srv/plugin"], maxBlast=2)).with_file("listed.json", inspection())
    return run.with_file("probe.json", hook_probe(ANVIL_MAX_BLAST="2")).save()


def test_verdict_comes_first_and_sections_keep_their_order(tmp_path):
    report = report_of(full_run(tmp_path))
    assert report.startswith("# Round the totals\n\n> ❌ **The evidence refutes a statement.**")
    assert "Inconsistent · outcome fail · review accepted · 2 errors" in report
    assert headings(report) == [
        "The run", "Timeline", "Edits", "Commands", "Gates", "Plugins", "Runner limits", "Other cited records",
        "What this evidence cannot show", "Sources",
    ]  # fmt: skip


def test_finding_shows_both_sides(tmp_path):
    findings = report_of(full_run(tmp_path)).split("\n## ")[1]
    assert "All 4 tests pass." in findings
    assert "FAILED tests/test_total.py::test_rounding" in findings


def test_empty_sections_are_left_out(tmp_path):
    report = report_of(Agent().says("Hello.").save(tmp_path))
    assert headings(report) == ["The run", "Timeline", "What this evidence cannot show", "Sources"]
    assert "| Tokens | *not recorded* |" in report


def test_every_link_has_one_anchor(tmp_path):
    report = report_of(full_run(tmp_path))
    anchors, links = re.findall(r'<a id="([^"]+)"', report), set(re.findall(r"\]\(#([^)]+)\)", report))
    assert links
    assert links <= set(anchors)
    assert len(anchors) == len(set(anchors))


def test_long_run_folds_its_routine_steps_and_keeps_what_is_cited(tmp_path):
    agent = Agent()
    for step in range(1500):
        agent.runs(f"ls folder{step}", "a\nb")
        if step == 700:
            agent.runs("pytest -q | tail", FAILED)
    report = report_of(agent.says("Done.").save(tmp_path))
    assert len(report) < 40_000
    assert re.search(r"… 701 commands\*.*\n.*pytest -q.*\n.*… 799 commands", report)


def structure(report):
    """Every tag of the page but inline code, and the line breaks that blocks may hold."""
    return [tag for tag in re.findall(r"</?(\w+)", GITHUB.render(report)) if tag != "code"]


def with_every_text(value, change):
    """A bundle written by hand may hold anything in any free field."""
    free = {
        "text",
        "output",
        "path",
        "cwd",
        "title",
        "label",
        "sentence",
        "line",
        "version",
        "runtime",
        "reason",
        "kind",
    }
    if isinstance(value, list):
        return [with_every_text(each, change) for each in value]
    if not isinstance(value, dict):
        return value
    is_source = "sha256" in value
    return {
        key: change(each)
        if isinstance(each, str) and key in free and (key != "kind" or is_source)
        else with_every_text(each, change)
        for key, each in value.items()
    }


def test_no_text_changes_the_reports_structure(tmp_path):
    stored = json.loads(api.collect(full_run(tmp_path)).data)

    def report_with(text):
        evidence = with_every_text(stored["evidence"], lambda old: f"x{text} {old}x")
        return api.render(Bundle.seal({"title": f"{text}.", "task": f"{text}.", "release": f"{text}."}, evidence))

    expected = structure(report_with("harmless"))

    @given(hostile_text)
    @settings(max_examples=40)
    def holds(text):
        assert structure(report_with(text)) == expected

    holds()
