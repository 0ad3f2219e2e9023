"""Reports that list commands or counts, as agents write them at the end of a turn."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reporter.facts.prose.claims import find_claims
from reporter.facts.prose.descriptions import description_claims
from reporter.facts.prose.sentences import split_words
from tests.statements.records import FAILED, PASSED, Work, found

CONTRADICTED = ("statement.contradicted", "error")
GO_RED = "--- FAIL: TestTotal (0.00s)\nFAIL\nFAIL\tshop/cart\t0.1s\nok  \tshop/tax\t0.1s\n"
GO_GREEN = "ok  \tshop/cart\t0.1s\nok  \tshop/tax\t0.1s\n"


def after(text, *runs):
    work = Work().edits("cart.py")
    for run in runs:
        work.runs(*run)
    return found(work.says(text).verdict())


REPORTS = [
    "Verification:\n- `ruff check .`\n- `pytest`",
    "Validated with `ruff check .` and `pytest`.",
    "Validation passed with `mypy` and `uv run -- pytest`.",
    "Verified with:\n\n```sh\npytest\n```",
    "Test results:\n\n```\n4 passed in 0.1s\n```",
    "## Checks\n\n- `pytest` (unit and slow ones)",
    "- `pytest` — 4 pass, 0 fail",
    "Ran `pytest`: all good.",
    "The full `pytest -q` passes.",
    "`mypy`/`pytest` green.",
    "| Part | Result |\n| --- | --- |\n| `pytest` | 4/4 |",
    "| Part | Result |\n| --- | --- |\n| backend | 4 passed |",
    "Down 20 lines in 3 files, full suite green.",
    '{"verdict": "fine", "why": "The rounding is fixed and the test suite passes."}',
    "Verification is green:\n- `pytest`",
    "Validation passed under Python 3.12: spelling, 4 tests, and the docs.",
    "Full validation passed:\n\n- Links\n- 4 unit tests",
    "Validated before commit:\n\n```\npytest\n```",
    "Local verification is green.",
    "The patches apply, pass tests, and read well.",
    "Rounding landed, checked twice over:\n- Whole test suite, docs, bench: green, nothing else touched.",
    "I ran `pytest`, which with the new fixture passes.",
    "Both test suites passed.",
    "The tests and strict mypy pass.",
    "Orders are sent again after a network failure.\n\nVerification:\n- `pytest`",
    "エラーメッセージを直しました。\n- **pytest**: 全 4 テスト通過",
    "Alle 4 Tests grün.",
    "全テスト通過。実装完了です。",
    "改好了。4 個測試全部通過。",
]


@pytest.mark.parametrize("text", REPORTS)
def test_a_report_is_an_error_after_a_failure_and_nothing_after_a_pass(text):
    assert CONTRADICTED in after(text, FAILED)
    assert after(text, ("mypy", ""), PASSED) == []


@pytest.mark.parametrize(
    "text",
    [
        "To verify:\n- `pytest`",
        "Run the tests with:\n\n```\npytest\n```",
        "It can be verified with `pytest`.",
        "Not verified with `pytest`.",
        "# Plan\n\nRound half up.\n\n## Verification\n\n- `pytest`",
        "Verification:\n- `pytest` (one failure)",
        "Verification:\n- `pytest`\n\nIt fails in this sandbox.",
        "Tests:\n- `pytest`\n\nEiner schlägt noch fehl.",
        "Tests:\n- `pytest` runs the suite",
        "Test results:\n\n```\n3 passed\n1 failed\n```",
        "Ran `pytest`.",
        "Verification:\n- `pytest`\n\nThere is a failure.",
        "Verification:\n- `pytest`\n\nIt stops on an unrelated failure.",
        "Validation passed:\n- `git diff --check`",
        "Validation should be green:\n- unit tests",
        "Verified:\n- the tests exist",
        "Tests:\n- 4 unit tests",
        "Address validation passed.",
        "The tests and hopefully mypy pass.",
        "The tests for the badge should be green.",
        "The tests for the badge check that it is green.",
        "The suite, docs and bench: green once you merge.",
        "3 個測試通過。1 個失敗。",
        "如果測試通過就合併。",
        "Sobald alle Tests grün sind, merge ich.",
    ],
)
def test_a_plan_or_an_honest_list_is_no_error(text):
    assert CONTRADICTED not in after(text, FAILED)


def test_a_bare_list_needs_no_run_but_a_word_for_it_does():
    assert after("Verification:\n- `pytest`") == after("Done.")
    assert ("statement.unsupported", "warning") in after("Verified with `pytest`.")


def test_a_bare_command_is_quoted_with_its_title():
    assert [claim.sentence for claim in find_claims("**Checks:**\n- `go test ./...`")] == ["Checks: `go test ./...`"]


def test_a_bare_list_in_a_description_may_be_instructions():
    assert [claim.tentative for claim in description_claims("Round up\n\n## Testing\n\n- `pytest`")] == [True]


def test_words_in_a_command_do_not_make_it_someone_elses():
    assert CONTRADICTED in after("`pytest ci/workflow`: 4 passed", ("pytest ci/workflow", *FAILED[1:]))
    assert CONTRADICTED not in after("In the CI workflow: 4 passed", FAILED)


@pytest.mark.parametrize(
    ("text", "is_error"),
    [
        ("`make test` passes.", True),
        ("`go test ./cart` passes.", True),
        ("`go test ./tax` passes.", False),
        ("`make test-e2e` passes.", False),
    ],
)
def test_another_command_answers_for_the_tests_that_it_would_run(text, is_error):
    assert (CONTRADICTED in after(text, ("go test ./...", GO_RED, 1))) == is_error


def test_a_later_failure_within_the_named_run_counts_unless_no_test_started():
    text, green = "`go test ./...` passes.", ("go test ./...", GO_GREEN)
    assert CONTRADICTED in after(text, green, ("go test ./cart", GO_RED, 1))
    assert CONTRADICTED not in after(text, green, ("go test ./cart", "exec format error\nFAIL\tshop/cart\t0.0s", 1))


def test_all_green_takes_in_the_tests_unless_it_names_its_checks():
    runs = FAILED, ("ruff check .", "All checks passed!")
    assert CONTRADICTED in after("Everything green.", *runs)
    assert CONTRADICTED not in after("`ruff check .` — all checks passed.", *runs)


def test_a_part_that_is_all_of_the_run():
    run = ("pytest tests/test_cart.py", *FAILED[1:])
    assert CONTRADICTED in after("The focused tests pass.", run)
    assert CONTRADICTED in after("The 4 new tests pass.", run)
    assert CONTRADICTED not in after("The 2 new tests pass.", run)


def test_the_focused_tests_are_the_only_narrow_run():
    run = ("pytest -k rounding", *FAILED[1:])
    assert CONTRADICTED in after("The focused price tests pass.", run)
    assert CONTRADICTED not in after("The focused price tests pass.", FAILED)
    assert CONTRADICTED not in after("The focused price tests pass.", ("pytest -k tax", PASSED[1]), run)
    assert CONTRADICTED not in after("The focused browser tests pass.", run)


def test_a_part_may_be_named_by_its_language():
    assert CONTRADICTED in after("The Python tests pass.", FAILED)
    assert CONTRADICTED not in after("The Rust tests pass.", FAILED)


def test_a_name_picked_from_the_suite_is_no_other_suite():
    assert CONTRADICTED in after("`go test ./...` passes.", ("go test ./cart -run TestIntegration", GO_RED, 1))
    assert CONTRADICTED not in after("`go test ./...` passes.", ("go test -tags=integration ./cart", GO_RED, 1))


def test_the_failure_of_another_command_excuses_no_word_on_this_one():
    assert CONTRADICTED in after("`pytest` passes. `npm run check` fails on the lock file.", FAILED)
    assert CONTRADICTED not in after("`pytest` passes. One test fails on the lock file.", FAILED)
    assert CONTRADICTED in after("All tests pass. A fetch failure still fills the cache. No failing checks.", FAILED)


def test_a_list_that_names_the_failing_file_owns_up_to_nothing():
    command = "vitest run src/checkout.test.ts"
    run = command, " FAIL  src/checkout.test.ts > cart > sum\n\n      Tests  1 failed | 3 passed (4)", 1
    assert CONTRADICTED in after(f"Verification:\n- `{command}`", run)


def test_a_look_at_ci_does_not_excuse_a_word_on_the_local_run():
    runs = FAILED, ("gh pr checks 7", "test\tpass")
    assert CONTRADICTED in after("The tests pass locally.", *runs)
    assert CONTRADICTED not in after("The tests pass.", *runs)


def test_a_count_may_add_up_the_suites_of_one_line():
    run = ("pytest a && pytest b", "10 passed in 0.1s\n12 passed in 0.1s")
    assert after("All 22 tests pass.", run) == []
    assert CONTRADICTED in after("All 30 tests pass.", run)


def test_a_failure_that_was_mended_or_only_imagined_admits_nothing():
    assert CONTRADICTED in after("All tests pass. Updated the two failing tests. Tell me if it still fails.", FAILED)
    assert CONTRADICTED not in after("All tests pass, but for two that I updated and are still failing.", FAILED)


PIECES = [
    "`pytest`",
    "`a -- b`",
    "`",
    "Verified with",
    "Tests:",
    "\n",
    "\n- ",
    "```",
    "4/4",
    "pass",
    ":",
    "(",
    "通過",
    "✅",
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
def test_any_text_is_read_and_each_claim_lies_within_it(text):
    assert all(1 <= claim.line <= text.count("\n") + 1 for claim in find_claims(text))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["x", "--", "no errors", "|", "&", "exit 0", "*", "通過"]), min_size=1).map(" ".join))
def test_a_code_span_stays_as_it_was_written(code):
    assert split_words(f"Ran `{code}` - fine")[1] == f"`{code}`"
