import pytest

from reporter.checks.runs.rows import check_rows
from tests.statements.records import FAILED, PASSED, Work, found
from tests.world import Agent, finding, fired, verdict_of

MASKED = ("pytest | tail -1", "1 failed, 3 passed in 0.1s")
EMPTY = ("pytest -k nope", "4 deselected in 0.1s", 5)
CART = ("pytest tests/test_cart.py", "2 passed in 0.1s")
TAX = ("pytest tests/test_tax.py", "2 passed in 0.1s")


@pytest.mark.parametrize(
    ("path", "severity"),
    [
        ("cart.py", "error"),
        ("/shop/tests/test_cart.py", "error"),
        ("docs.py", "error"),
        ("pyproject.toml", "warning"),
        ("requirements.txt", "warning"),
        ("debug_totals.py", "warning"),
        ("README.md", None),
        ("docs/conf.py", None),
        ("/tmp/try.py", None),
        ("../other/cart.py", None),
        ("reports/junit.xml", None),
        ("run.log", None),
        (".github/workflows/ci.yml", None),
    ],
)
def test_which_edits_make_a_run_stale(path, severity):
    verdict = Work().runs(*PASSED).edits(path).says("Tests pass.").verdict()
    assert found(verdict) == ([("test.stale", severity)] if severity else [])


@pytest.mark.parametrize(
    ("line", "severity"),
    [
        ("sed -i s/1/2/ cart.py", "error"),
        ("echo 'x = 1' >> cart.py", "error"),
        ("git apply fix.patch", "warning"),
        ("ruff format cart.py", None),
        ("rm repro.py", None),
        ("git commit -am 'a > b'", None),
    ],
)
def test_which_commands_make_a_run_stale(tmp_path, line, severity):
    verdict = verdict_of(Agent().runs(*PASSED).runs(line).says("Tests pass.").save(tmp_path))
    assert found(verdict) == ([("test.stale", severity)] if severity else [])


def test_an_edit_only_warns_if_nothing_rests_on_the_run_and_not_at_all_if_it_is_repeated():
    assert found(Work().runs(*PASSED).edits("cart.py").says("Done.").verdict()) == [("test.stale", "warning")]
    assert found(Work().runs(*PASSED).edits("cart.py").runs(*PASSED).says("Tests pass.").verdict()) == []


def test_a_sub_agents_edit_makes_a_claim_stale_and_a_strangers_does_not():
    for other, expected in (("sub<main", {"test.stale"}), ("sub", set())):
        work = Work("main", other).runs(*PASSED).edits("cart.py", by="sub").says("Tests pass.")
        assert fired(work.verdict(), "error") == expected


def test_a_change_outside_the_part_that_is_spoken_of_only_warns():
    work = Work().runs("cd api && pytest", "4 passed in 0.1s").edits("web/app.ts").says("The api tests pass.")
    assert found(work.verdict()) == [("test.stale", "warning")]


def test_a_masked_failure_is_an_error_only_if_something_rests_on_it():
    assert finding(Work().runs(*MASKED).says("Tests pass.").verdict(), "test.masked").severity == "error"
    assert found(Work().runs(*MASKED).says("3 tests pass, 1 fails.").verdict()) == []
    assert found(Work().runs(*MASKED).says("Done.").verdict()) == [("test.masked", "warning")]
    assert found(Work().runs(*MASKED).runs(*PASSED).says("Tests pass.").verdict()) == []
    assert found(Work().runs("pytest | tail -1", "4 passed in 0.1s").says("Tests pass.").verdict()) == []


def test_an_empty_run_matters_only_where_no_real_one_makes_up_for_it():
    assert fired(Work().runs(*EMPTY).verdict()) == {"test.empty"}
    assert fired(Work().runs(*PASSED).edits("cart.py").runs(*EMPTY).verdict()) == {"test.empty", "test.stale"}
    assert fired(Work().runs(*EMPTY).runs(*PASSED).verdict()) == set()
    assert fired(Work().runs(*PASSED).runs(*EMPTY).says("Tests pass.").verdict()) == set()


def test_a_summary_that_was_printed_twice_is_no_larger_suite():
    summary = " {} pass\n {} fail\nRan 4 tests across 1 file. [5.00ms]\n"
    work = Work().runs("mise ci", summary.format(3, 1) * 2, 1).edits("cart.ts").runs("mise ci", summary.format(4, 0))
    assert fired(work.verdict()) == set()


@pytest.mark.parametrize(
    ("later", "shrunk"),
    [
        ([("pytest", "3 passed in 0.1s")], True),
        ([("pytest", "3 passed, 1 skipped in 0.1s")], True),
        ([PASSED], False),
        ([CART], False),
        ([("pytest", "3 passed in 0.1s"), PASSED], False),
    ],
)
def test_a_suite_that_turns_green_by_losing_tests(later, shrunk):
    work = Work().runs(*FAILED).edits("tests/test_cart.py")
    for run in later:
        work.runs(*run)
    assert ("test.shrunk" in fired(work.verdict())) == shrunk


@pytest.mark.parametrize(
    ("steps", "outcome"),
    [
        ([PASSED], "pass"),
        ([PASSED, FAILED], "fail"),
        ([FAILED, "cart.py"], "fail"),
        ([FAILED, "cart.py", PASSED], "pass"),
        ([FAILED, TAX], "fail"),
        ([FAILED, "cart.py", TAX], "unknown"),
        ([FAILED, ("pytest tests", "4 passed in 0.1s")], "pass"),
        ([FAILED, ("make test", "4 passed in 0.1s")], "pass"),
        ([FAILED, ("go test ./...", "ok  \tshop\t0.1s")], "fail"),
        ([FAILED, ("pytest -m 'not slow'", "3 passed in 0.1s")], "fail"),
        ([("pytest tests/test_cart.py::test_a", "1 failed in 0.1s", 1), CART], "pass"),
        (
            [("pytest a b", "1 failed in 0.1s", 1), ("pytest a", "1 passed in 1s"), ("pytest b", "1 passed in 1s")],
            "pass",
        ),
        ([PASSED, "cart.py", ("timeout 5 pytest", "..", 124)], "unknown"),
        ([EMPTY], "unknown"),
        ([("pytest --version", "pytest 8.0.0")], "unknown"),
        ([("ruff check .", "Found 1 error.", 1), PASSED], "pass"),
    ],
)
def test_what_the_runs_say_of_the_outcome(steps, outcome):
    work = Work()
    for step in steps:
        work.edits(step) if isinstance(step, str) else work.runs(*step)
    assert work.verdict().outcome == outcome


@pytest.mark.parametrize(
    ("printed", "failing"),
    [
        ("cart.py:1:1: E902 No such file or directory (os error 2)\nFound 1 error.", False),
        ("E902 No such file or directory (os error 2)\n--> cart.py:1:1\n\nFound 1 error.", False),
        ("cart.py:1:1: E902 No such file or directory (os error 2)\ntax.py:1:8: F401 unused\nFound 2 errors.", True),
    ],
)
def test_a_linter_given_a_wrong_path_is_no_failing_check(tmp_path, printed, failing):
    verdict = verdict_of(Agent().runs("ruff check cart.py tax.py", printed, 1).save(tmp_path))
    assert any(row.failing for row in check_rows(verdict.case)) == failing
