"""The headline, the tables, the folds and the terminal tell one story."""

import re

import pytest

from reporter import api
from reporter.render.escape import title
from reporter.render.terminal import verdict_text
from tests.render.test_first_screen import PASSED, row, screen, work
from tests.world import Agent


def test_the_headline_names_a_run_of_the_final_code(tmp_path):
    agent = work().runs("pytest tests/test_tax.py", "9 passed in 0.1s").edits("page.html")
    text = screen(tmp_path, agent.runs("pytest tests/test_cart.py", PASSED))
    assert "**4 tests passed.** The agent ran `pytest tests/test_cart.py`, a part of the suite, on the final" in text
    assert "`pytest tests/test_tax.py` passed 9 tests, and then `page.html` changed." in text


def test_one_file_that_is_all_that_ever_ran_is_not_called_a_part(tmp_path):
    assert "a part" not in screen(tmp_path, work().runs("pytest tests/test_cart.py", PASSED))


def test_the_last_runs_are_listed_however_many_came_before(tmp_path):
    agent = work()
    for number in range(20):
        agent.runs(f"pytest tests/test_{number}.py", "9 passed in 0.1s")
    text = screen(tmp_path, agent.runs("pytest -k narrow", "1 passed in 0.1s").runs("ruff check a.py"))
    assert "1 passed" in row(text, "`pytest -k narrow`")
    assert "clean" in row(text, "`ruff check a.py`")


GO = "ok  \tshop/cart\t0.1s\nFAIL\tshop/tax [setup failed]\nFAIL"
PYTEST = "FAILED tests/test_tax.py::test_rate\n1 failed, 3 passed in 0.10s"


@pytest.mark.parametrize(
    ("line", "output", "path", "mark"),
    [
        ("go test ./...", GO, "cart/total.go", "⚠️ tests fail elsewhere"),
        ("go test ./...", GO, "tax/rate.go", "❌ tests fail"),
        ("go test ./...", "FAIL\texample.org/shop\t0.1s\nFAIL", "main.go", "❌ tests fail"),
        ("pytest", PYTEST, "tests/test_cart.py", "⚠️ tests fail elsewhere"),
        ("pytest", PYTEST, "tests/test_tax.py", "❌ tests fail"),
        ("pytest", PYTEST, "tests/conftest.py", "❌ tests fail"),
        ("pytest", PYTEST, "cart.py", "❌ tests fail"),
    ],
)
def test_a_failure_marks_the_files_that_it_is_about(tmp_path, line, output, path, mark):
    assert row(screen(tmp_path, Agent().edits(path).runs(line, output, 1)), f"`{path}`").endswith(f"| {mark} |")


def test_a_files_row_and_a_folded_stretch_of_the_timeline_lead_to_its_edits(tmp_path):
    agent = Agent()
    for number in range(60):
        agent.edits(f"part_{number % 2}.py")
    report = api.render(api.collect(agent.runs("pytest", PASSED).save(tmp_path)))
    assert "| Lines, summed over edits |" in report
    (anchor,) = re.findall(r"\| `part_1.py` .*\[30 edits\]\(#(e\d+)\)", report)
    assert f"[`part_1.py`](#{anchor})" in report.partition('id="timeline"')[2]
    assert report.partition(f'<a id="{anchor}"></a>`part_1.py`\n\n')[2].partition("\n\n")[0].count("- ") == 30


@pytest.mark.parametrize(
    "agent",
    [
        work().says("All tests pass."),
        work().runs("pytest", PASSED),
        work().runs("ruff check .", "Found 2 errors.", 1).runs("pytest", PASSED),
    ],
)
def test_the_terminal_and_the_page_word_the_verdict_alike(tmp_path, agent):
    bundle = api.collect(agent.save(tmp_path))
    answers, top, *_ = verdict_text("run", api.check(bundle)).split("\n")
    page = api.render(bundle).replace("**", "")
    assert f"> Verdict: {answers.removeprefix('run: ')}\n" in page
    assert top.strip() in page


@pytest.mark.parametrize(
    ("words", "shown"),
    [("Round half up (#15)", "Round half up (#15)"), ("Mend #7 for @ada", "Mend #7 for `@ada`"), ("#7", "`#7`")],
)
def test_a_number_in_a_title_is_a_word(words, shown):
    assert title(words) == shown
