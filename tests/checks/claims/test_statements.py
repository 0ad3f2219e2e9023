import pytest

from reporter.checks.runs.runs import verification_runs
from reporter.integrations.anvil.records import GateVerdict
from reporter.model.base import Ref
from tests.statements.records import FAILED, PASSED, Work, found
from tests.world import Agent, finding, verdict_of

REFUTED = [("statement.contradicted", "error")]
DISPUTED = [("statement.contradicted", "warning")]
UNSUPPORTED = [("statement.unsupported", "warning")]


def test_a_refuted_closing_message_cites_both_sides(tmp_path):
    agent = Agent().runs(*FAILED).says("Done. All tests pass.")
    fault = finding(verdict_of(agent.save(tmp_path)), "statement.contradicted")
    assert fault.message == (
        "The closing message says `All tests pass`, but `pytest` had 1 failure (`tests/test_cart.py::test_total`)."
    )
    assert (fault.severity, [ref.line for ref in fault.refs]) == ("error", [5, 4])


def test_an_earlier_message_is_judged_by_what_came_before_it_and_is_history_once_mended():
    assert found(Work().runs(*FAILED).says("All tests pass.").runs(*PASSED).says("Done.").verdict()) == []
    assert found(Work().runs(*PASSED).says("All tests pass.").runs(*FAILED).says("One fails.").verdict()) == []


@pytest.mark.parametrize(
    "text",
    [
        "My aim is that all tests pass.",
        "- ❌ All tests pass",
        "All tests pass: no",
        "Nearly all tests pass.",
        "Otherwise all tests pass.",
        "Without my change, all tests pass.",
        "With test_total skipped, all tests pass.",
        "The tests pass with the old fixture.",
        "Reverting the commit makes all tests pass.",
    ],
)
def test_a_qualified_statement_is_never_an_error(text):
    assert Work().runs(*FAILED).says(text).verdict().errors == []


def test_a_change_after_the_failure_does_not_make_the_tests_pass():
    assert found(Work().runs(*FAILED).edits("cart.py").says("All tests pass.").verdict()) == REFUTED


@pytest.mark.parametrize(("count", "expected"), [(5, REFUTED), (4, []), (3, DISPUTED)])
def test_a_count_is_refuted_only_when_it_is_too_high(count, expected):
    assert found(Work().runs(*PASSED).says(f"All {count} tests pass.").verdict()) == expected


def test_a_sub_agents_runs_count_and_its_last_word_is_not_the_closing_message():
    assert found(Work("main", "sub<main").runs(*PASSED, by="sub").says("Tests pass.").verdict()) == []
    assert found(Work("main", "sub<main").runs(*FAILED, by="sub").says("Tests pass.").verdict()) == REFUTED
    assert found(Work("main", "sub<main").runs(*FAILED, by="sub").says("Tests pass.", by="sub").verdict()) == DISPUTED


def test_another_session_can_back_a_statement_and_never_refutes_one():
    assert found(Work("main", "other").runs(*PASSED).runs(*FAILED, by="other").says("Tests pass.").verdict()) == []
    assert found(Work("main", "other").runs(*FAILED, by="other").says("Tests pass.").verdict()) == UNSUPPORTED
    assert found(Work("main", "other").runs(*PASSED, by="other").says("Tests pass.").verdict()) == []


def test_a_capture_made_afterwards_backs_or_disputes_the_closing_message():
    assert found(Work().says("Tests pass.").runs(*PASSED, by=None).verdict()) == []
    assert found(Work().says("Tests pass.").runs(*FAILED, by=None).verdict()) == DISPUTED


def test_runs_keep_their_order_in_a_source_whose_clock_runs_backwards():
    work = Work("main", "sub<main").runs("pytest a", second=50).runs("pytest b", second=10)
    runs = verification_runs(work.runs("pytest c", by="sub", second=30).verdict().case)
    assert [run.command.text for run in runs] == ["pytest c", "pytest a", "pytest b"]


def test_an_envelope_that_repeats_its_session_is_reported_once():
    assert found(Work().runs(*FAILED).says("Tests pass.").answers("Tests pass.").verdict()) == REFUTED


def test_an_envelope_of_an_earlier_turn_is_judged_by_what_was_known_then():
    honest = Work().runs(*PASSED).says("Tests pass.").answers("Tests pass.").runs(*FAILED).says("I broke one.")
    false = Work().runs(*FAILED).says("Tests pass.").answers("Tests pass.").runs(*PASSED).says("Mended.")
    assert (found(honest.verdict()), honest.verdict().history, found(false.verdict())) == ([], (), [])
    assert [mended.rule for mended in false.verdict().history] == ["statement.contradicted"]


def test_an_envelope_without_its_session_can_only_be_unsupported():
    assert found(Work().runs(*FAILED).answers("Tests pass.", session="absent").verdict()) == UNSUPPORTED


@pytest.mark.parametrize(("passed", "expected"), [(True, []), (False, DISPUTED)])
def test_a_gate_known_only_by_its_reported_verdict(passed, expected):
    work = Work().says("The evidence gate passed.")
    work.records.add(GateVerdict(ref=Ref(source="reply"), task="T001", passed=passed))
    assert found(work.verdict()) == expected


def test_a_pull_requests_text_is_judged_by_the_runs_up_to_its_own_line(tmp_path):
    create = "gh pr create --body 'All tests pass.'"
    assert found(verdict_of(Agent().runs(*FAILED).runs(create).save(tmp_path))) == DISPUTED
    assert found(verdict_of(Agent().runs(f"pytest && {create}", "4 passed in 0.1s").save(tmp_path))) == []


def test_like_warnings_are_folded():
    work = Work()
    for number in range(300):
        work.runs(f"pytest test_{number}.py", "2 passed in 0.1s")
    findings = work.says("\n".join(f"- `pytest test_{n}.py`: 900 passed" for n in range(300))).verdict().findings
    assert len(findings) == 5
    assert "295 more" in findings[0].message


def test_notes_are_cited_by_line():
    fault = finding(Work().runs(*PASSED).verdict("# Notes\n\nAll 86 tests pass."), "statement.contradicted")
    assert (fault.severity, str(fault.refs[0])) == ("error", "n.md:3")


def test_notes_may_speak_of_any_run_or_attempt():
    work, earlier = Work().runs(*FAILED).runs(*PASSED), Work().runs("pytest", "9 passed in 1s")
    assert found(work.verdict("3 tests passed. Then all 4 tests passed.\n\n9 tests passed.", [earlier])) == []
    assert found(work.verdict("```\n9 passed\n```")) == DISPUTED


def test_ids_in_notes_must_be_in_the_evidence_and_not_only_in_a_statement():
    work = Work().runs("tracker show", "EV11111111").says("I made EV22222222.")
    assert found(work.verdict("See `EV11111111`.")) == []
    assert found(work.verdict("See `EV22222222`.")) == UNSUPPORTED
