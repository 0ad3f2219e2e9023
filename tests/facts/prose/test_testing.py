"""What a text says of how the change is tested."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reporter.facts.prose.claims import find_claims, find_note_claims
from reporter.facts.prose.descriptions import description_claims
from reporter.model.claims import OF_TESTING

either_reader = pytest.mark.parametrize("read", [find_claims, description_claims])


def firm(text, read=description_claims):
    return [claim for claim in read(text) if claim.subject in OF_TESTING and not claim.tentative]


@either_reader
@pytest.mark.parametrize(
    ("text", "subject", "amount"),
    [
        ("I added 3 tests.", "added", 3),
        ("I mended the total and added three unit tests for it.", "added", 3),
        ("I've also added a regression test.", "added", None),
        ("I added a test case.", "added", None),
        ("- Added tests covering refunds", "added", None),
        ("Two tests were added.", "added", 2),
        ("All 6 new tests pass.", "added", 6),
        ("The new test fails without the fix.", "proof", None),
        ("`test_rounds` failed before this change.", "proof", None),
        ("Without the fix, the new test fails.", "proof", None),
        ("I confirmed that the regression test fails on `main`.", "proof", None),
        ("There is a regression test (verified to fail without the fix).", "proof", None),
        ("I added `test_rounds`, which fails without the fix.", "proof", None),
        ("Verified this test fails against the old code.", "proof", None),
        ("The test went red, then green.", "proof", None),
        ("The test was red before the fix and is green now.", "proof", None),
        ("The test passes with the fix and fails without it.", "proof", None),
        ("The test passes with the fix, fails without it.", "proof", None),
        ("Verified they fail against the unpatched parser.", "proof", None),
        ("The added test fails if we revert this change.", "proof", None),
        ("I added test coverage for refunds.", "added", None),
        ("This test would fail without the fix.", "proof", None),
        ("Verified that reverting the fix makes the test fail.", "proof", None),
        ("Every new line is tested.", "coverage", 100),
        ("There is a new test. It fails with the patch reverted.", "proof", None),
        ("The new code is fully covered by tests.", "coverage", 100),
        ("The code is fully covered.", "coverage", 100),
        ("Every changed line is covered.", "coverage", 100),
        ("The tests cover every line of the new code.", "coverage", 100),
        ("The change has full test coverage.", "coverage", 100),
        ("Patch coverage: 87.5%", "coverage", 87.5),
        ("Coverage of the new code is 90%.", "coverage", 90),
        ("95% of the changed lines are covered.", "coverage", 95),
        ("Coverage rose from 70% to 80%.", "coverage", 80),
        ("No existing test was changed.", "untouched", None),
        ("No existing tests were modified or removed.", "untouched", None),
        ("I did not change any existing test.", "untouched", None),
        ("I didn\u2019t touch the tests.", "untouched", None),
        ("The existing tests pass unchanged.", "untouched", None),
        ("I changed no existing test, and only added one.", "untouched", None),
        ("Existing tests are untouched.", "untouched", None),
        ("I fixed it without modifying any existing tests.", "untouched", None),
    ],
)
def test_a_claim(read, text, subject, amount):
    assert [(claim.subject, claim.amount) for claim in firm(text, read)] == [(subject, amount)]


@either_reader
@pytest.mark.parametrize(
    "text",
    [
        "I will add 3 tests.",
        "I have not added tests.",
        "No tests were added.",
        "Should I have added 3 tests?",
        "I added 2 test files.",
        "I added a test helper.",
        "The added tests are slow.",
        "I added tests in a separate pull request.",
        "- [ ] I added 3 tests",
        "- [x] Tests were added / updated",
        "> I added 3 tests.",
        'The issue says "I added 3 tests".',
        "## Next steps\n\n- Added tests for refunds",
        "The new test should fail without the fix.",
        "Make sure that the new test fails without the fix.",
        "There are 2 tests, one of which fails without the fix.",
        "We need a test that would fail without the fix.",
        "Removing the cache makes the test fail.",
        "The new test does not fail without the fix.",
        "The upload fails without this change.",
        "The tax test also fails on main.",
        "Two tests fail on master.",
        "If the new test fails without the fix, merge it.",
        "The change is covered by existing tests.",
        "The tests cover the edge cases.",
        "The edge cases are fully covered.",
        "The new code is not fully covered.",
        "The new code is fully covered, except for the fallback.",
        "We require 100% coverage.",
        "Goal: 100% coverage of the new code.",
        "Do not change any existing test.",
        "No existing test was changed except `test_tax`.",
        "The other tests are untouched.",
        "The tax tests are untouched.",
        "I did not change the test runner.",
        "I updated the tax test. The existing tests are unchanged.",
        "Try to fix it without changing the tests.",
    ],
)
def test_no_claim(read, text):
    assert firm(text, read) == []


def test_only_a_terse_text_tells_of_deeds_in_the_imperative():
    assert [claim.amount for claim in firm("Fix the total and add 2 tests")] == [2]
    assert firm("Add 2 tests.", find_claims) == firm("Release 1.2\n\n- Add 2 tests") == []


@pytest.mark.parametrize(
    ("text", "extent", "scope"),
    [
        ("100% coverage of the diff.", "part", []),
        ("Coverage is 100%.", "all", []),
        ("All tests pass with 100% coverage.", "all", []),
        ("`src/cart.py` is fully covered.", "plain", ["`src/cart.py`"]),
        ("The new code in `src/cart.py` is fully covered.", "part", ["`src/cart.py`"]),
        ("100% coverage of the parser.", "plain", []),
        ("90% branch coverage of the new code.", "plain", []),
    ],
)
def test_what_is_said_to_be_covered(text, extent, scope):
    assert [(claim.extent, claim.scope) for claim in firm(text)] == [(extent, scope)]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Without the fix, the new test fails. Lint is clean.", {("proof", True), ("lint", True)}),
        ("The new test fails on master and passes with the fix.", {("proof", True), ("test", True)}),
        ("I added a test that fails without the fix.", {("added", True), ("proof", True)}),
        ("The tax test fails on master. Lint is clean.", {("test", False), ("lint", True)}),
    ],
)
def test_a_failure_without_the_change_is_no_admission(text, said):
    assert {(claim.subject, claim.success) for claim in find_claims(text)} == said


def test_the_notes_are_not_held_to_them():
    assert find_note_claims("I added 3 tests.") == []


WORDS = "I added 3 new tests test that fails without the fix , and passes with it no existing changed 100% 9.5% fully "
WORDS += "covered coverage of code `a.py` ( ) : red then green on main is not"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=14))
def test_any_words_are_read_and_a_question_claims_nothing(words):
    text = " ".join(words)
    assert all(claim.success and claim.sentence in text for claim in firm(text))
    assert firm(f"{text}?") == []
