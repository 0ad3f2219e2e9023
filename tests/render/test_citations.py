import re
from pathlib import Path

import pytest

from reporter import api
from reporter.checks.judge import assess
from reporter.model.bundle import Bundle, stored_form
from reporter.render.page import Page
from reporter.render.report import render_report
from tests.world import Agent

STORED = sorted((Path(__file__).parents[1] / "stored/format1").rglob("bundle.json"))


def target(report, line_start):
    """The excerpt that the timeline's row links to."""
    anchor = re.search(rf"^- \S+ {re.escape(line_start)}.*\(#(e\d+)\)$", report, re.MULTILINE)[1]
    return report.partition(f'<a id="{anchor}">')[2].split("```")[1]


def without_parts(value):
    if isinstance(value, dict):
        return {key: without_parts(each) for key, each in value.items() if key != "part"}
    return [without_parts(each) for each in value] if isinstance(value, list) else value


@pytest.mark.parametrize("as_format_1", [False, True])
def test_steps_of_one_line_each_lead_to_their_own(tmp_path, as_format_1):
    calls = [{"type": "toolCall", "id": name, "name": "exec", "arguments": {"command": f"ls {name}"}} for name in "ab"]
    agent = Agent().replies({"type": "text", "text": "Looking " + "around " * 30}, *calls, stopReason="toolUse")
    agent.gets("exec", "apple", call="a").gets("exec", "banana", call="b")
    bundle = api.collect(agent.says("Done.").save(tmp_path))
    if as_format_1:
        bundle = Bundle.seal({}, without_parts(stored_form(bundle.evidence)))
    report = api.render(bundle)
    assert target(report, "`ls a`") == "text\n$ ls a\napple\n"
    assert target(report, "`ls b`") == "text\n$ ls b\nbanana\n"
    assert target(report, "Said: “Looking").count("around") == 30


def test_a_run_that_the_first_screen_cites_is_shown_however_early(tmp_path):
    agent = Agent().runs("pytest", "early bird\n4 passed in 0.10s")
    for number in range(120):
        agent.runs("go build ./...", f"warning {number}")
    report = api.render(api.collect(agent.save(tmp_path)))
    anchor = re.search(r"\| `pytest` .*\(#(e\d+)\)", report)[1]
    assert "early bird" in report.partition(f'<a id="{anchor}">')[2].split("```")[1]
    assert report.count("early bird") == 1


def test_like_steps_are_one_row(tmp_path):
    agent = Agent()
    for _ in range(20):
        agent.runs("cat a | wc -l", "7")
    report = api.render(api.collect(agent.save(tmp_path)))
    assert "`cat a | wc -l` → exit 0 (20 times)" in report
    assert report.count("$ cat a") == 1
    assert "&#" not in report


@pytest.mark.parametrize("file", STORED, ids=lambda each: each.parent.name)
def test_first_screen_of_a_format_1_bundle_has_no_dead_link(file, monkeypatch):
    cited, link = [], Page.link_citations

    def watching(page, written):
        cited.extend(re.findall("\0\\d+\0", written.split("\n## ")[0]))
        assert all(link(page, each).endswith(")") for each in cited)
        return link(page, written)

    monkeypatch.setattr(Page, "link_citations", watching)
    bundle = api.load(file)
    report = render_report(bundle, assess(bundle).verdict())
    assert re.match(r"# .+\n\n> \S+ \*\*", report)
    assert set(re.findall(r"\]\(#([^)]+)\)", report.split("\n## ")[0])) <= set(re.findall('id="([^"]+)"', report))
