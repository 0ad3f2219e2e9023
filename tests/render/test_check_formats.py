import json
import re
from pathlib import Path
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from reporter import api
from reporter.checks.catalogue import TEST_EMPTY, TIME_ORDER
from reporter.checks.rule import Finding
from reporter.model.base import Ref
from reporter.model.evidence import Records
from reporter.model.provenance import Damage
from reporter.render import check_sarif
from reporter.render.check_github import github_lines
from reporter.render.check_junit import junit_lines
from reporter.render.check_sarif import sarif_lines
from reporter.render.check_text import json_lines
from reporter.render.results import Place, Result, Unreadable
from tests.git_world import Repo, sealed

hostile = st.lists(
    st.sampled_from(["\n::error::x", "##[group]", "]]>", "\0", "\x1b]0;", "\ud800", "\uffff", "%0A", "\r"]) | st.text()
).map("".join)


def result(*findings, name="evidence/a"):
    return Result(name=name, file=Path("bundle.json"), findings=list(findings), fails=True)


def at(path):
    return lambda result, finding: Place(path, 3)


def commands(lines):
    return [line for line in "\n".join(lines).splitlines() if line.lstrip().startswith("::")]


def test_an_annotation_escapes_its_properties_and_its_message():
    finding = TEST_EMPTY.broken("100% idle.", Ref(source="s.jsonl", line=7))
    title = f"test.empty%3A {TEST_EMPTY.summary}"
    assert commands(github_lines([result(finding)], at("a,b:c.md"))) == [
        f"::warning file=a%2Cb%3Ac.md,line=3,title={title}::evidence/a: 100%25 idle. (s.jsonl:7)"
    ]


def test_annotations_stop_at_githubs_limit():
    results = [result(TIME_ORDER.broken("Late."), TEST_EMPTY.broken("Idle.")) for _ in range(12)]
    *annotations, notice = commands(github_lines(results, at("a")))
    assert [line.split()[0] for line in annotations] == ["::error"] * 10 + ["::warning"] * 10
    assert "::4 more" in notice


@given(hostile)
def test_no_text_breaks_a_format_or_commands_the_runner(text):
    results = [
        result(TIME_ORDER.broken(text), name=text),
        Unreadable(name=text, file=Path(), findings=[], fails=True, problem=f"Torn: {text}"),
    ]
    github, junit, sarif, plain = (
        "\n".join(lines)
        for lines in (
            github_lines(results, at("a")),
            junit_lines(results),
            sarif_lines(results, at("a")),
            json_lines(results),
        )
    )
    assert len(commands([github])) == 2
    suite = ElementTree.fromstring(junit.encode())
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("2", "1", "1")
    assert len(json.loads(sarif)["runs"][0]["results"]) == 1
    assert json.loads(plain)["findings"][0]["message"] == text
    assert not re.search(r"##\[|\x1b", github + junit + sarif + plain)


def test_sarif_describes_its_rules_and_raises_no_alert_for_what_is_waived():
    open_one = Finding("test.empty", "warning", "See [a](b) {0}.")
    waived = Finding("time.order", "error", "Late.", waiver="Known.")
    run = json.loads("\n".join(sarif_lines([result(open_one, waived)], at("my run/report.md"))))["runs"][0]
    (found,) = run["results"]
    assert [each["id"] for each in run["tool"]["driver"]["rules"]] == ["test.empty"]
    assert found["message"]["text"] == r"evidence/a: See \[a\](b) {{0}}."
    assert found["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": "my%20run/report.md"}
    (note,) = run["invocations"][0]["toolExecutionNotifications"]
    assert note["message"]["text"] == "evidence/a: time.order is waived (Known.): Late."


def test_past_its_limit_sarif_keeps_the_errors(monkeypatch):
    monkeypatch.setattr(check_sarif, "MAX_RESULTS", 1)
    results = [result(TEST_EMPTY.broken("Idle."), TIME_ORDER.broken("Late."))]
    run = json.loads("\n".join(sarif_lines(results, at("a"))))["runs"][0]
    assert [each["ruleId"] for each in run["results"]] == ["time.order"]
    assert "left out" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_annotations_point_at_files_that_git_has(cli, tmp_path, monkeypatch):
    repo = Repo(tmp_path).write({"evidence/a/run.jsonl": "x\n" * 9})
    api.save(sealed(Records(damage=[Damage(ref=Ref(source="run.jsonl", line=7), reason="torn")])), "evidence/a")
    monkeypatch.chdir("evidence")

    def annotated():
        return re.findall(r"^::warning (?:file=(.*),line=(\d+),)?", cli("check", "a", "--format", "github").out, re.M)

    assert annotated() == [("evidence/a/run.jsonl", "7")]
    repo.write({".gitignore": "*.jsonl"})
    [(file, line)] = annotated()
    assert "source.damaged" in (tmp_path / file).read_text().split("\n")[int(line) - 1]
    repo.write({".gitignore": "*.jsonl\n*.md"})
    assert annotated() == [("evidence/a/bundle.json", "1")]
    repo.write({".gitignore": "evidence"})
    assert annotated() == [("", "")]
