"""The summary, values and excerpts."""

import re

import markdown
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from reporter import api
from reporter.model.bundle import Bundle
from tests.authoring.pages import at, authored, page
from tests.manifests import refusal, write_manifest
from tests.world import Agent

P95 = {"p95": at("$.p95")}
SECRET = "Xk4" + "vq81LmZp"


def session(folder, *runs):
    agent = Agent()
    for run in runs:
        agent.runs(*run)
    return [agent.save(folder).name]


@pytest.mark.parametrize(
    "notes",
    [
        "It took {{ p95 }} ms.",
        "It took\n{{p95}}\nms.",
        "## Took {{ p95 }}",
        "| a |\n|-|\n| {{ p95 }} |",
        "- **{{ p95 }}**",
    ],
)
def test_a_value_stands_anywhere_and_leads_to_its_source(tmp_path, notes):
    report, findings = page(tmp_path, notes, values=P95)
    (anchor,) = re.findall(r"\[412\]\(#(e\d+)\)", report)
    assert re.search(rf'<a id="{anchor}"></a>.*bench.json#/p95.*\n\n```text\n"p95": 412', report)
    assert not findings


def test_a_name_in_code_stays_and_one_in_a_link_is_no_second_link(tmp_path):
    report, _ = page(tmp_path, "`{{ p95 }}`, [{{ p95 }} ms](https://e.com), wow!{{ p95 }}", values=P95)
    assert "&#123;&#123; p95" in report
    assert "[412 ms](https://e.com), wow&#33;[412](#e" in report


@pytest.mark.parametrize(
    ("path", "cause"),
    [("$.p99", "nothing at that path"), ("$.runs[*].ms", "`400`, `900`"), ("$.long", "too long for a sentence")],
)
def test_a_value_without_one_answer_is_unproven(tmp_path, path, cause):
    bench = {"runs": [{"ms": 400}, {"ms": 900}], "long": "a\nb"}
    report, findings = page(tmp_path, "It took {{ v }} ms.", bench, values={"v": at(path)})
    assert cause in findings["assertion.unproven"]
    assert "It took [❌ `v`](#e" in report


def test_equal_values_are_one_and_make_no_pass(tmp_path):
    verdict = api.check(api.collect(authored(tmp_path, "{{ v }}", {"a": [4, 4.0]}, values={"v": at("$.a[*]")})))
    assert (verdict.findings, verdict.outcome) == ([], "unknown")


def test_a_pattern_gives_its_group_from_every_run(tmp_path):
    values = {"n": {"command": "cov*", "text": r"total (\d+)%"}}
    once = session(tmp_path, ("cov", "total 81%"), ("cov -v", "a\ntotal 81%"))
    assert "Cover is [81](#e" in page(tmp_path, "Cover is {{ n }}%.", sources=once, values=values)[0]
    twice = session(tmp_path, ("cov", "total 81%\ntotal 64%"))
    assert "`81`, `64`" in page(tmp_path, "Cover is {{ n }}%.", sources=twice, values=values)[1]["assertion.unproven"]


@pytest.mark.parametrize(
    "selector",
    [
        at("$.db_password"),
        {"source": "bench.json", "text": r'password": "(\w{6})'},
        {"command": "login", "text": r"PASSWORD=(\w{6})"},
        {"command": "env", "text": r"REGION=(\w+)"},
        at("$.env.REGION"),
    ],
    ids=str,
)
def test_a_value_gives_away_no_part_of_what_is_masked(tmp_path, selector):
    sources = session(tmp_path, ("login", f"DB_PASSWORD={SECRET}"), ("env", "REGION=moonbase\nA_B=1\nC_D=2"))
    bench = {"db_password": SECRET, "env": {"REGION": "marsbase"}}
    bundle = api.collect(authored(tmp_path, "It is {{ v }}.", bench, sources, values={"v": selector}))
    resolved = bundle.evidence.resolutions[0].model_dump_json()
    assert not re.search(f"{SECRET[:6]}|moonbase|marsbase", resolved)
    assert re.search(r"It is \[\S*(secret-1|hidden)\S*\]\(#e", api.render(bundle))


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*"`[]()|*!\\ ", "<img src=x>", "](https://e.com)", "{{ v }}", "\0001\0"]), max_size=6))
def test_a_value_stays_text(tmp_path, pieces):
    bench = {"v": "a" + "".join(pieces)}
    report, _ = page(tmp_path, "| h |\n|-|\n| {{ v }} end |", bench, values={"v": at("$.v")})
    row = report.partition("## Notes")[2].partition("## Evidence")[0]
    for html in (MarkdownIt().enable("table").render(row), markdown.markdown(row, extensions=["tables"])):
        assert re.search(r'<td><a href="#e\d+"><code>[^<]*</code></a> end</td>', html)


def test_the_summary_is_checked_with_its_values(tmp_path):
    keys = {"sources": session(tmp_path, ("pytest", "4 passed in 0.1s")), "summary": "All {{ n }} tests pass."}
    report, findings = page(tmp_path, values={"n": at("$.config.workers")}, **keys)
    assert not findings
    assert "**The author:** All [4](#e" in report.partition("\n## ")[0]
    _, findings = page(tmp_path, values={"n": at("$.p95")}, **keys)
    assert any("The summary says" in each and "412" in each for each in findings.values())


def test_the_comment_has_the_summary_and_no_dead_link(tmp_path, cli):
    api.save(api.collect(authored(tmp_path, summary="It took {{ p95 }} ms.", values=P95)), tmp_path)
    assert "It took 412 ms." in cli("render", tmp_path, "--format", "pr").out


def test_excerpts_are_shown_once_and_claim_nothing(tmp_path):
    (tmp_path / "app.log").write_text("ok\nWARN one\nok\nWARN two\n")
    sources = [*session(tmp_path, ("make all", "built zebra")), {"path": "app.log", "kind": "text"}]
    excerpts = {"c": at("$.config"), "m": {"command": "make*"}, "w": {"source": "app.log", "text": "^WARN"}}
    report, findings = page(tmp_path, "{{ c }}\n\n{{ m }}\n\n{{ w }}\n", sources=sources, excerpts=excerpts)
    notes = report.partition("## Notes")[2].partition("## Evidence")[0]
    assert all(each in notes for each in ('"workers": 4', "$ make all\nbuilt zebra", "WARN one\nWARN two"))
    assert (findings, report.count("built zebra"), "Assertions" in report) == ({}, 1, False)


def test_an_excerpt_that_finds_nothing_is_unproven(tmp_path):
    _, findings = page(tmp_path, "{{ c }}", excerpts={"c": at("$.nothing")})
    assert "The excerpt `c` is unproven" in findings["assertion.unproven"]


def test_an_assertion_inside_a_sentence_gives_its_words_and_its_mark(tmp_path):
    claims = [{"id": "a", "says": "It is fast.", "found": at("$.p95", at_most=100)}]
    assert "So: It is fast [❌](#e" in page(tmp_path, "So: {{ a }}.", assertions=claims)[0]


@pytest.mark.parametrize(
    ("notes", "keys", "message"),
    [
        ("One\ntwo {{ p59 }}", {"values": P95}, "notes.md, line 2: no value, excerpt or assertion has the name `p59`"),
        (
            "See {{ c }}",
            {"excerpts": {"c": at("$")}},
            "line 1: the excerpt `c` stands inside other text. Give it a line",
        ),
        ("", {"summary": "{{ p96 }}", "values": P95}, "evidence.yaml, line 3: no value, excerpt or assertion"),
        ("", {"summary": "![a](a.png)"}, "line 3: the summary cannot show `a.png`"),
        ("", {"values": P95, "excerpts": P95}, "line 4: a value has the name `p95` too"),
        ("", {"values": {"a b": at("$")}}, "line 3: `a b` cannot be a name"),
        ("", {"values": {"v": at("p95")}}, "line 3: `at` is not a JSONPath"),
    ],
)
def test_a_mistake_is_refused_with_its_line(tmp_path, notes, keys, message):
    assert message in refusal(authored(tmp_path, notes, **keys))


def test_braces_in_a_sentence_are_still_text_without_the_new_keys(tmp_path):
    assert "&#123;&#123; user &#125;&#125;" in page(tmp_path, "The template has {{ user }}.")[0]


@pytest.mark.parametrize("path", ["$.p99", "$.runs[*].ms"])
def test_a_reader_that_ignores_the_role_fails_the_bundle_too(tmp_path, path):
    bundle = api.collect(authored(tmp_path, "{{ v }}", values={"v": at(path)}))
    older = api.check(Bundle.parse(bundle.data.replace(b'"role"', b'"unknown"')))
    assert "assertion.failed" in {each.rule for each in older.errors}


@pytest.mark.parametrize(
    ("summary", "cure"), [("{{ p95 }} ms", "put it in quotes"), ("a" * 2001, "Move the rest")], ids=["braces", "long"]
)
def test_a_summary_that_cannot_be_read_says_what_to_do(tmp_path, summary, cure):
    assert cure in refusal(write_manifest(tmp_path, f"summary: {summary}\n"))
