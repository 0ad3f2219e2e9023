import re

import pytest

from reporter import api
from reporter.render.headline import headline
from tests.agents import Claude
from tests.workers import WORKER, capture, exec_envelope, failed_exec, save
from tests.world import PROJECT, Agent, verdict_of

PASSED, FAILED = "4 passed in 0.10s", "FAILED tests/test_total.py::test_sum\n1 failed, 3 passed in 0.10s"


def screen(tmp_path, agent):
    return api.render(api.collect(agent.save(tmp_path))).split("\n## ")[0]


def row(text, start):
    [found] = [line for line in text.split("\n") if line.startswith(f"| {start}")]
    return re.sub(r"(?: ·)? \[[\w ]+\]\(#[\w-]+\)", "", found)


def work():
    return Agent().edits("total.py")


@pytest.mark.parametrize(
    ("agent", "tone", "words"),
    [
        (work().runs("pytest", PASSED), "pass", "4 tests passed. The agent ran `pytest` on the final code."),
        (work().runs("pytest", FAILED, 1).edits("total.py").runs("pytest", PASSED), "pass", "4 tests passed."),
        (work().runs("pytest", PASSED).runs("pytest -k sum", "1 passed in 0.1s"), "pass", "4 tests passed."),
        (work().runs("pytest", PASSED).edits("README.md"), "pass", "4 tests passed."),
        (work().runs("pytest", PASSED).edits("total.py"), "warning", "No passing run saw this code."),
        (work().runs("pytest", PASSED).edits("total.py").says("All tests pass."), "fail", "Run the tests again."),
        (
            work().runs("pytest", PASSED).edits("total.py").runs("pytest -k sum", "1 passed in 0.1s"),
            "warning",
            "1 test passed, a part of the suite.",
        ),
        (work().runs("pytest", FAILED, 1), "fail", "Tests are failing. `pytest` had 1 failure"),
        (work().says("Done."), "warning", "No tests ran. 1 file was changed."),
        (Agent().runs("ls").says("Done."), "unknown", "No tests ran. The agent ran 1 command. No file was changed."),
        (Agent().says("All tests pass."), "warning", "No tests ran. The closing message says"),
        (work().runs("ruff check .", "Found 2 errors.", 1).runs("pytest", PASSED), "fail", "`ruff check .` failed"),
        (work().runs("ruff check .", "", 1).runs("pytest", FAILED, 1), "fail", "`ruff check .` failed too."),
        (work().runs("ruff check .", "", 1).edits("a.py").runs("ruff check .").runs("pytest", PASSED), "pass", ""),
        (
            work().runs("flake8", "", 1).edits("a.py").runs("ruff check .").runs("pytest", PASSED),
            "warning",
            "`flake8` failed earlier, and never ran again.",
        ),
        (work().runs("pytest", PASSED).runs("npm publish", "", 1), "fail", "`npm publish` failed when last run."),
        (work().runs("pytest", PASSED).runs("npm publish", "", 1).runs("npm publish"), "pass", ""),
        (Agent().runs("go test ./... | tail -2", "ok  \tshop/a\t0.1s\nok  \tshop/b\t0.1s"), "pass", "at least 2 pack"),
        (Agent().runs("go test ./...", "ok  \tshop/a\t0.1s\nok  \tshop/b\t0.1s"), "pass", "The tests of 2 packages"),
    ],
)
def test_headline_is_the_most_important_true_thing(tmp_path, agent, tone, words):
    found = headline(verdict_of(agent.save(tmp_path)))
    assert (found.tone, words in str(found)) == (tone, True), found


@pytest.mark.parametrize(
    ("document", "tone"),
    [
        (capture(WORKER, exec_envelope()), "unknown"),
        (exec_envelope("All tests pass."), "warning"),
        (failed_exec(), "fail"),
        (capture(["ls"], "total.py"), "unknown"),
    ],
)
def test_what_merely_ended_is_never_green(tmp_path, document, tone):
    bundle = api.collect(save(tmp_path, document))
    assert headline(api.check(bundle)).tone == tone
    assert "✅" not in api.render(bundle).split("\n## ")[0]


def test_terminal_and_comment_give_the_reports_headline(cli, tmp_path):
    done = cli("report", work().runs("pytest", PASSED).edits("total.py").save(tmp_path / "raw"), "-o", "out")
    said = "`total.py` changed after the last passing run of `pytest`. Run the tests again."
    comment = cli("render", "out", "--format", "pr", "--report-url", "https://example.test/a b").out
    assert all(said in text for text in (done.out, comment, (tmp_path / "out/report.md").read_text()))
    assert "[Read the whole report](https://example.test/a%20b)" in comment


def test_each_file_has_its_lines_and_whether_it_was_tested(tmp_path):
    agent = work().edits(f"{PROJECT}/total.py").edits("run.sh").edits("/tmp/try.py").runs("pytest", PASSED)
    text = screen(tmp_path, agent.edits("tax.py").edits("README.md"))
    assert re.findall(r"^\| `(\S+)` \| (\S+) \| OpenClaw · \[\d edits?\]\S+ \| (.*) \|", text, re.MULTILINE) == [
        ("tax.py", "+1", "❌ no"),
        ("run.sh", "+1", "➖ not by these tests"),
        ("total.py", "+2", "✅ yes"),
        ("README.md", "+1", "➖ not needed"),
    ]
    assert "1 file outside the project" in text


def test_every_file_of_a_large_change_is_on_the_page(tmp_path):
    agent = Agent()
    for number in range(60):
        agent.edits(f"part{number}.py")
    report = api.render(api.collect(agent.runs("pytest", PASSED).save(tmp_path)))
    assert all(report.count(f"| `part{number}.py` |") == 1 for number in range(60))
    assert report.index("| `pytest` |") < report.index("| `part0.py` |") < report.index("[35 more files]")


def test_statements_stand_beside_their_evidence(tmp_path):
    agent = work().runs("pytest", FAILED, 1).runs("ruff check .", "All checks passed!")
    text = screen(tmp_path, agent.says("## Result\n\n- ✅ **Ruff is clean.**\n- All tests pass."))
    assert row(text, "Ruff") == "| Ruff is clean | `ruff check .`: clean | ✅ |"
    assert row(text, "All").endswith("| ❌ |")
    assert text.index("| All") < text.index("| Ruff")


def test_like_runs_are_one_row_with_their_series(tmp_path):
    agent = work().runs("pytest", FAILED, 1)
    for _ in range(7):
        agent.edits("total.py").runs("pytest", PASSED)
    assert row(screen(tmp_path, agent), "`pytest`") == "| `pytest` | 4 passed | ❌ ✅\N{MULTIPLICATION SIGN}7 |"


@pytest.mark.parametrize(
    ("prompts", "title"),
    [
        (["hi", "Could you please round the totals? They are off."], "Round the totals"),
        (["Carry out this plan:\n\n# Plan: **Round** the totals\n\nFirst, read."], "Round the totals"),
        (["why is `total` off by a cent?"], "Why is `total` off by a cent?"),
        ([], "Claude Code session in shop"),
    ],
)
def test_title_says_what_the_work_was(tmp_path, prompts, title):
    agent = Claude()
    for each in prompts:
        agent.hears(each)
    assert screen(tmp_path, agent.says("Done.")).startswith(f"# {title}\n")


def test_byline_has_time_at_work_and_the_cache_apart(tmp_path):
    usage = {"input_tokens": 900, "output_tokens": 300, "cache_read_input_tokens": 1_240_000}
    agent = Claude().hears("Round the totals.").runs("ls").says("Done.", message={"usage": usage})
    assert "Claude Code (`claude-small`) · 3 s of work · 1.2k tokens, and 1.2M read from cache · 2026-07-05" in screen(
        tmp_path, agent
    )


def test_a_long_request_is_cut_between_words_and_leads_to_the_rest(tmp_path):
    agent = Claude().hears("## Task\n\n**Round** a_b[0] " + "carefully " * 200 + "lastword").says("Done.")
    report = api.render(api.collect(agent.save(tmp_path)))
    asked = re.search(r"\*\*Asked:\*\* (.*) \[Read on\]\(#(e\d+)\)", report)
    assert asked[1].startswith("Task: Round `a_b[0]` carefully")
    assert asked[1].endswith(" carefully…")
    assert report.partition(f'<a id="{asked[2]}">')[2].split("```")[1].count("carefully") == 200


def test_findings_from_the_settings_say_so(cli, tmp_path):
    cli("report", work().runs("pytest", PASSED).save(tmp_path / "raw"), "-o", "evidence/a")
    assert "reporter.yaml" not in cli("render", "evidence", "--format", "pr").out
    (tmp_path / "evidence/reporter.yaml").write_text("policy: {model: mock/large}")
    assert "1 finding comes from the repository's `reporter.yaml`" in cli("render", "evidence", "--format", "pr").out
    # What the page advises gives its verdict, and the bundle alone does not.
    assert cli("check", "evidence/a").code == 1
    (tmp_path / "evidence/reporter.yaml").rename(tmp_path / "evidence/a/reporter.yaml")
    assert cli("check", "evidence/a").code == 1


@pytest.mark.parametrize("padding", ["", " More words." * 40])
def test_a_refuted_sentence_is_marked_even_after_it_was_made_good(tmp_path, padding):
    agent = work().runs("pytest", FAILED, 1).says(f"All tests pass.{padding}").hears("They do not.")
    report = api.render(
        api.collect(agent.edits("total.py").runs("pytest", PASSED).says("They pass now.").save(tmp_path))
    )
    marked = [line for line in report.split("\n") if "The evidence refutes this." in line]
    assert len(marked) == report.count("All tests pass.") == 1 + bool(padding)
    assert not any("They pass now" in line for line in marked)


def test_an_untested_edit_is_told_once_on_the_first_screen(tmp_path):
    text = screen(tmp_path, work().runs("pytest", PASSED).edits("total.py").says("Done."))
    assert (text.count("changed after the last passing run"), "(#finding-1)" in text) == (1, True)
