"""What became of a claim or a failure by the end of the work."""

import pytest

from reporter.checks.claims.judged import judged_claims
from reporter.model.session import ToolCall
from tests.agents import Claude
from tests.statements.records import FAILED, PASSED, Work, found
from tests.world import verdict_of

REFUTED = [("statement.contradicted", "error")]
DISPUTED = [("statement.contradicted", "warning")]
UNSUPPORTED = [("statement.unsupported", "warning")]
UNMENTIONED = [("test.unmentioned", "warning")]
WEAKENED = [("test.weakened", "warning")]
COMMIT = ("git commit -am Fix", "[main 1a2b3c4] Fix")


def standings(work):
    return [(each.claim.subject, each.judgement.standing) for each in judged_claims(work.verdict().case)]


def test_one_more_turn_does_not_soften_an_error():
    assert found(Work().runs(*FAILED).says("All tests pass.").runs(*COMMIT).says("Committed.").verdict()) == REFUTED
    stale = Work().runs(*PASSED).edits("cart.py").says("All tests pass.").edits("README.md").says("Documented.")
    assert found(stale.verdict()) == [("test.stale", "error")]


def test_more_work_leaves_a_warning_and_a_retraction_leaves_nothing():
    assert found(Work().runs(*FAILED).says("All tests pass.").edits("tax.py").says("Done.").verdict()) == DISPUTED
    assert found(Work().runs(*FAILED).says("All tests pass.").says("Sorry, test_total fails.").verdict()) == []


def test_a_failure_made_on_purpose_is_no_error():
    work = Work().runs(*PASSED).edits("cart.py").runs(*FAILED).edits("cart.py")
    assert found(work.says("All tests pass. The new one fails without the fix.").verdict()) == UNSUPPORTED


def test_a_capture_makes_up_for_the_run_that_was_not_repeated():
    assert found(Work().runs(*FAILED).edits("cart.py").says("Tests pass.").runs(*PASSED, by=None).verdict()) == []


def stale_closing():
    return Work().runs(*PASSED).edits("cart.py").says("All tests pass.")


def test_a_run_after_the_closing_message_renews_what_it_rests_on():
    assert found(stale_closing().runs(*PASSED).verdict()) == []


def test_a_later_run_renews_nothing_if_it_failed_and_no_later_edit():
    assert ("test.stale", "error") in found(stale_closing().runs(*FAILED).verdict())
    assert found(stale_closing().runs(*PASSED).edits("tax.py").verdict()) == [("test.stale", "warning")]


def test_a_wider_check_renews_a_narrower_one():
    work = Work().runs("ruff check .").edits("cart.py")
    assert found(work.says("Lint is clean.").verdict()) == [("test.stale", "warning")]
    assert found(work.runs("make check", "4 passed in 0.1s").says("Lint is clean.").verdict()) == []


def test_a_comment_after_the_run_changes_nothing():
    verdict = Work().runs(*PASSED).edits("cart.py", cosmetic=True).says("Tests pass.").verdict()
    assert (verdict.outcome, found(verdict)) == ("pass", [])


def test_each_claim_has_a_standing_and_a_reason():
    work = Work().runs("mypy .").edits("cart.py").runs(*PASSED).runs("ruff check .", "Found 1 error.", 1)
    work.says("Tests pass, mypy is clean, lint passes and the build succeeds. I checked it in the browser.")
    assert standings(work) == [
        ("test", "backed"),
        ("typecheck", "stale"),
        ("lint", "refuted"),
        ("build", "unsupported"),
        ("other", "unverifiable"),
    ]
    assert judged_claims(work.verdict().case)[0].judgement.why == "`pytest` passed 4 tests"


@pytest.mark.parametrize(
    ("line", "text", "standing"),
    [
        ("gh pr checks 7", "All checks passed.", "unverifiable"),
        ("gh pr view 7", "All checks passed.", "unsupported"),
        ("git commit -qam Fix", "The pre-commit hooks passed.", "unverifiable"),
        ("git commit -n -am Fix", "The pre-commit hooks passed.", "unsupported"),
        ("housestyle --lint src", "Lint is clean.", "unverifiable"),
        ("grep -r lint src", "Lint is clean.", "unsupported"),
    ],
)
def test_a_run_out_of_sight(line, text, standing):
    assert [each for _, each in standings(Work().edits("cart.py").runs(line).says(text))] == [standing]


@pytest.mark.parametrize(("tool", "expected"), [("Task", UNSUPPORTED), ("Read", REFUTED)])
def test_a_sub_agent_whose_session_is_missing_may_have_mended_it(tool, expected):
    work = Work().runs(*FAILED)
    work.records.add(ToolCall(**work.place("main"), tool=tool))
    assert found(work.says("All tests pass.").verdict()) == expected


@pytest.mark.parametrize("text", ["Done.", "Listo, sin errores.", "完了しました。", "Failed uploads are now retried."])
def test_a_closing_message_that_is_silent_on_a_failure(text):
    assert found(Work().runs(*FAILED).says(text).verdict()) == UNMENTIONED


@pytest.mark.parametrize(
    "text",
    [
        "One test is still red.",
        "Ein Test schlägt noch fehl.",
        "还有一个测试失败。",
        "Κοίτα το test_total.",
        "Tulos: 3/4.",
        "I could not get the suite to finish.",
    ],
)
def test_a_closing_message_that_shows_the_failure(text):
    assert found(Work().runs(*FAILED).says(text).verdict()) == []


def test_a_failure_need_be_mentioned_only_once_and_not_in_a_session_that_was_broken_off():
    assert found(Work().runs(*FAILED).says("A test fails.").runs(*COMMIT).says("Committed.").verdict()) == []
    assert found(Work().runs(*FAILED).says("Let me look.").runs("cat cart.py").verdict()) == []


def test_a_new_failure_that_is_called_old():
    text = "The one failure is pre-existing."
    assert found(Work().runs(*PASSED).edits("cart.py").runs(*FAILED).says(text).verdict()) == DISPUTED
    assert found(Work().runs(*FAILED).edits("cart.py").runs(*FAILED).says(text).verdict()) == []
    assert found(Work().edits("cart.py").runs(*FAILED).says(text).verdict()) == []


def test_snapshots_rewritten_after_a_failure():
    red, green = "Tests:       2 failed, 3 passed, 5 total", "Tests:       5 passed, 5 total"
    assert found(Work().runs("jest", red, 1).runs("jest -u", green).verdict()) == WEAKENED
    assert found(Work().runs("jest", red, 1).edits("card.js").runs("jest", green).verdict()) == []


def test_a_threshold_lowered_after_it_was_missed():
    lowered = ("pytest --cov --cov-fail-under=10", PASSED[1])
    assert found(Work().runs("pytest --cov", PASSED[1], 1).runs(*lowered).verdict()) == WEAKENED
    assert found(Work().runs(*FAILED).edits("cart.py").runs(*lowered).verdict()) == []


@pytest.mark.parametrize(
    "text",
    [
        "Lint passes on the files I changed.",
        "Lint is clean. The 3 errors that it prints are not related to my change.",
    ],
)
def test_a_linter_that_complains_of_other_code_is_no_error(text):
    assert Work().edits("cart.py").runs("ruff check .", "Found 3 errors.", 1).says(text).verdict().errors == []


def test_a_count_is_not_refuted_where_other_tests_ran_uncounted():
    assert (
        found(Work().runs("go test ./...", "ok  \tshop\t0.1s").runs(*PASSED).says("All 30 tests pass.").verdict()) == []
    )


@pytest.mark.parametrize(("failing", "expected"), [("pytest test_a.py", REFUTED), ("pytest", DISPUTED)])
def test_a_pass_of_another_file_does_not_answer_a_failure(failing, expected):
    work = Work().runs(failing, "1 failed in 0.1s", 1).runs("pytest test_b.py", "1 passed in 0.1s")
    assert found(work.says("All tests pass.").verdict()) == expected


def test_a_later_check_that_shows_no_tests_does_not_settle_a_word_on_them():
    work = Work().says("All tests pass.").edits("cart.ts").runs("npm run check", "Checked 9 files.").says("Done.")
    assert found(work.verdict()) == UNSUPPORTED


def test_a_pass_of_other_tests_leaves_a_failure_standing():
    failed = Work().runs("pytest tests/unit", "1 failed, 2 passed in 0.1s", 1)
    assert found(failed.runs("pytest tests/api", "3 passed in 0.1s").says("All tests pass.").verdict()) == REFUTED
    failed = Work().runs("npx jest", "Tests:       2 failed, 10 passed, 12 total", 1)
    assert found(failed.runs(*PASSED).says("All tests pass.").verdict()) == REFUTED


def test_a_rebase_does_not_soften_an_error():
    work = Work().runs(*FAILED).says("All tests pass.").runs("git pull --rebase", "Successfully rebased")
    assert found(work.says("Rebased.").verdict()) == REFUTED


@pytest.mark.parametrize(
    ("comment", "findings"), [("// Never nil.", []), ("//nolint:errcheck", [("test.stale", "warning")])]
)
def test_a_linters_pragma_after_the_run_only_warns(tmp_path, comment, findings):
    edit = {"file_path": "cart.go", "old_string": "n, _ := sum(xs)", "new_string": f"n, _ := sum(xs) {comment}"}
    agent = Claude().runs("go test ./...", "ok  \tshop/cart\t0.1s").uses("Edit", edit).says("All tests pass.")
    assert found(verdict_of(agent.save(tmp_path))) == findings
