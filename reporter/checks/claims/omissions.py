"""What a closing message leaves out. This needs no claim, so it works in any language."""

from collections.abc import Iterator

from reporter.checks.case import Case, check, view
from reporter.checks.catalogue import TEST_UNMENTIONED
from reporter.checks.chronology import END_OF_TIME, chronology
from reporter.checks.claims.findings import FAULTS
from reporter.checks.claims.judged import judged_claims
from reporter.checks.claims.mentions import shows_failure
from reporter.checks.claims.texts import answers_since
from reporter.checks.rule import Observation
from reporter.checks.runs.history import History, histories
from reporter.checks.runs.runs import Run
from reporter.checks.runs.standing import standing
from reporter.model.session import Statement


def hides_failure(run: Run) -> bool:
    summary = run.verification.summary
    return run.masked and (summary is None or bool(summary.broken))


@view
def _left_failing(case: Case) -> dict[Run, tuple[History, list[Statement]]]:
    """Give each piece of work's last failed test run that nothing put right, with the answers after it."""
    return {
        run: (history, answers_since(case, lead, run.end))
        for lead, history in histories(case).items()
        if (run := history.open_failure("test", END_OF_TIME)) and history.settled(run, END_OF_TIME) is run
    }


@view
def unmentioned_failures(case: Case) -> list[Run]:
    """A failure that was followed by a change and a passing run was at least worked on."""
    return [
        run
        for run, (history, said) in _left_failing(case).items()
        if not _worked_on(history, run) and not any(shows_failure(answer.text, run) for answer in said)
    ]


def is_put_right_since(case: Case, failed: Run) -> bool:
    """Another session, or an edit that was undone, may have put right what a piece of work left failing."""
    return failed not in standing(case).open_failures


def _worked_on(history: History, run: Run) -> bool:
    passing = history.latest(("passed", "test"), END_OF_TIME)
    return bool(passing and history.changes.first(run.start, passing.end))


@check
def failures_are_mentioned(case: Case) -> Iterator[Observation]:
    told = {claim.judgement.run for claim in judged_claims(case) if claim.judgement.standing in FAULTS}
    for run, (_, said) in _left_failing(case).items():
        if said and run not in told and not hides_failure(run) and _closes_the_work(case, said[-1]):
            message = f"{run.name} {run.ending}, and the closing message shows no sign of it."
            found = TEST_UNMENTIONED.broken(message, run.ref, said[-1].ref, mended=is_put_right_since(case, run))
            yield found if run in unmentioned_failures(case) else TEST_UNMENTIONED.passed()


def _closes_the_work(case: Case, last: Statement) -> bool:
    """In a session that was broken off, the last message is only the start of the next step."""
    order, steps = chronology(case), (*case.records.commands, *case.records.edits)
    return not any(step.session == last.session and order.start(step) > order.start(last) for step in steps)
