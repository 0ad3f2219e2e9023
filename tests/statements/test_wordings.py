import pytest

from tests.statements.records import FAILED, PASSED, Work, found
from tests.statements.wordings import SETS, is_error

RULE = "What the nightly job guarantees:\n- all tests pass"


@pytest.mark.parametrize("each", SETS, ids=lambda each: each["set"])
def test_an_asserted_pass_is_an_error_unless_it_is_a_known_miss(each):
    assert [text for text in each["asserts"] if not is_error(text)] == each["missed"]


@pytest.mark.parametrize("each", SETS, ids=lambda each: each["set"])
def test_a_mention_is_no_error_unless_it_is_a_known_alarm(each):
    assert [text for text in each["mentions"] if is_error(text)] == each["alarms"]


def test_a_tentative_claim_is_at_most_a_warning():
    assert found(Work().runs(*FAILED).says(RULE).verdict()) == [("statement.contradicted", "warning")]
    assert found(Work().runs(*PASSED).edits("cart.py").says(RULE).verdict()) == [("test.stale", "warning")]
    assert not Work().runs(*FAILED).verdict(notes=RULE).errors


def test_a_tentative_claim_needs_no_run():
    assert found(Work().edits("cart.py").says(RULE).verdict()) == []


def test_a_tentative_claim_does_not_replace_a_firm_one():
    assert Work().runs(*FAILED).says("All tests pass.").says(RULE).verdict().errors
